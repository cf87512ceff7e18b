"""Running the checks over exercises and secrets."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fitlings.course.live import LiveCourse
from fitlings.errors import CourseError
from fitlings.proof.mutants import Survey, survey
from fitlings.proof.verify import verify_cases, verify_texts
from fitlings.runner.launch import Launcher, best_launcher


class Proof(NamedTuple):
    name: str
    problems: list[str]
    cases: int = 0
    mistakes: int = 0
    mutants: int = 0
    equivalent: int = 0


def prove(course: LiveCourse, names: Iterable[str], secrets: int, mutants: bool) -> Iterator[Proof]:
    with best_launcher() as launcher:
        for name in names:
            try:
                yield _prove(course, name, secrets, mutants, launcher)
            except CourseError as error:  # one broken file should not hide the state of the rest
                yield Proof(name, [str(error).removeprefix(f"{course.path(name)}:").lstrip()])


def trial_secret(number: int) -> bytes:
    """The same on every machine, so that a problem found under one can be found again."""
    return f"trial secret {number}".encode()


def _prove(course: LiveCourse, name: str, secrets: int, mutants: bool, launcher: Launcher) -> Proof:
    problems = [*verify_texts(course, name, launcher), *verify_cases(course, name, launcher)]
    seen: dict[str, list[int]] = {}
    for number in range(1, secrets):
        for problem in verify_cases(course.with_secret(trial_secret(number)), name, launcher):
            seen.setdefault(problem, []).append(number)
    for problem, numbers in list(seen.items())[:10]:
        if problem not in problems:
            problems.append(
                f"under {len(numbers)} other secret(s), first number {numbers[0]}, {problem}"
            )
    found = survey(course, name, launcher) if mutants else Survey(0, 0, [])
    mistakes = {mistake.diagnosis.name for mistake in course.exercise(name).mistakes}
    cases = len(course.suite(name).cases)
    return Proof(
        name, problems + found.problems, cases, len(mistakes), found.tried, found.equivalent
    )
