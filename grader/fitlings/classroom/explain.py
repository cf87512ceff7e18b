"""`fitlings explain`: the hidden input on which one student's answer fails."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from fitlings.classroom.intake.sheets import Ids
from fitlings.classroom.jobs.graded import Store
from fitlings.classroom.jobs.grader import launcher_for
from fitlings.classroom.outputs.folder import RESULTS, read_earlier, require_same_grading
from fitlings.course.live import LiveCourse
from fitlings.course.secret import fingerprint
from fitlings.errors import FitlingsError, did_you_mean
from fitlings.judge.grading import grade_submission, open_session
from fitlings.judge.result import Failure, Result, Status
from fitlings.judge.shrink import input_size
from fitlings.judge.verdicts import judge_groups
from fitlings.reports.text import Line, points, result_lines
from fitlings.runner.launch import Launcher
from fitlings.runner.submission import Submission


def explain(
    course: LiveCourse, out: Path, typed: str, exercises: list[str], every: bool, confined: bool
) -> Iterator[Line]:
    """Runs the code that was graded again: no hidden case is ever stored with the results."""
    if not (earlier := read_earlier(out)):
        raise FitlingsError(f"{out} has no {RESULTS}. Name the --out folder of `fitlings grade`.")
    require_same_grading(earlier, out, earlier.assignment, fingerprint(course.secret))
    if (student := Ids(earlier.pages).find(typed)) is None:
        raise FitlingsError(f"{out} has no student {typed}.{did_you_mean(typed, earlier.pages)}")
    if student not in earlier.handed_in:
        raise FitlingsError(f"{student} handed in nothing.")
    graded, assignment = Store(out).get(student), course.assignment(earlier.assignment)
    names = tuple(name for name in course.select(exercises) if name in assignment.exercises)
    if not names:
        raise FitlingsError(f"{assignment.name} does not include {', '.join(exercises)}.")
    with launcher_for(course, names, confined) as launcher:
        for result in grade_submission(course, graded.submission, launcher, names):
            worth = assignment.points.get(result.name, result.max_score)
            result = replace(result, brief=result.brief._replace(points=worth))
            hidden = _hidden_failures(course, graded.submission, launcher, result)
            for failure in [*hidden, result.failure][: len(hidden) if every and hidden else 1]:
                yield from result_lines(replace(result, failure=failure))
                yield from [Line()] * bool(failure)
            if (answer := graded.answers.get(result.name)) and answer.score != result.score:
                yield Line(f"It earned {points(answer.score)} when it was graded. Grade again.")


def _hidden_failures(
    course: LiveCourse, submission: Submission, launcher: Launcher, result: Result
) -> list[Failure]:
    """The smallest failing case of each theme, the smallest of all first."""
    if result.status is Status.PASSED or all(t.failure == "not reached" for t in result.themes):
        return []
    suite, found = course.suite(result.name), []
    with open_session(course, submission, launcher) as session:
        session.run(suite.public_task)  # as in grading, since an answer may keep state
        run = session.run(suite.task(suite.themes))
    for theme, verdicts in zip(
        suite.themes,
        judge_groups(suite, suite.themes, run.groups) if run.groups else (),
        strict=False,
    ):
        if failed := [v for v in verdicts if v.kind not in ("", "not reached")]:
            found.append((min(failed, key=input_size), f"a hidden case of “{theme.name}”"))
    found.sort(key=lambda pair: input_size(pair[0]))
    return [verdict.failure(title) for verdict, title in found]
