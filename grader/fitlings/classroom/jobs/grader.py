"""The job: one student's files in, their rendered results out."""

import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from fitlings.classroom.intake.bundle import Bundle
from fitlings.classroom.jobs.graded import Answer, Graded
from fitlings.classroom.jobs.kit import Kit, engine_digest
from fitlings.course.recorded import RecordedCourse
from fitlings.course.selection import FileNote, select
from fitlings.course.suite import Course
from fitlings.errors import CourseError, FitlingsError
from fitlings.files import write_new
from fitlings.judge.grading import grade_submission
from fitlings.judge.result import Failure, Result, Status
from fitlings.reports import html
from fitlings.reports.text import as_plain, result_lines, summary
from fitlings.runner.confinement import confined_launcher
from fitlings.runner.launch import Launcher, best_launcher


def launcher_for(course: Course, names: tuple[str, ...], confined: bool) -> Launcher:
    preload = course.preload(names)
    if confined:
        return confined_launcher(course.allowed_imports, preload)
    return best_launcher(preload)


class Grader:
    def __init__(self, kit: Kit) -> None:
        if kit.engine != engine_digest():
            raise FitlingsError(
                "A worker has another version of fitlings, so its marks could differ. "
                "Install the same one everywhere, and restart the workers."
            )
        self._folder = tempfile.TemporaryDirectory(prefix="fitlings-course-")
        write_new(Path(self._folder.name), kit.recording)
        self._course = RecordedCourse(Path(self._folder.name))
        for name in self._course.names:
            self._course.suite(name)
        # They are in memory now, and a worker that is killed should leave no hidden case behind.
        shutil.rmtree(self._course.folder / "suites")
        self._launcher = launcher_for(self._course, self._course.names, kit.confined)
        self._cards = html.environment(html.SHARED_TEMPLATES).get_template("result.html").module

    def grade(self, bundle: Bundle) -> Graded:
        submission, notes, doubts = select(bundle.files, self._course)
        notes = sorted(notes + bundle.notes)
        try:
            results = grade_submission(self._course, submission, self._launcher)
        except CourseError as error:
            return Graded({}, notes, doubts, submission, str(error))
        refused = [note for note in notes if note.outcome == "refused"]
        answers = {r.name: self._answer(_with_cause(r, refused)) for r in results}
        return Graded(answers, notes, doubts + _doubts(results), submission)

    def close(self) -> None:
        self._folder.cleanup()
        self._launcher.close()

    def _answer(self, result: Result) -> Answer:
        said = result.status is not Status.PASSED and (result.failure or result.themes)
        card = str(vars(self._cards)["result_card"](result)) if said else ""
        text = as_plain(result_lines(result))
        status, score, mistake, hint = result.status, result.score, result.mistake, result.hint
        return Answer(status, score, mistake, hint, summary(result), text, card)


def _with_cause(result: Result, refused: list[FileNote]) -> Result:
    """An exercise that was not found may well be in a file that could not be read."""
    if not (refused and result.status is Status.TODO and result.failure):
        return result
    causes = [f"{note.path} was not read: {note.reason}." for note in refused[:3]]
    failure = Failure("not found", "\n".join([*causes, result.failure.message]))
    return replace(result, status=Status.ERROR, failure=failure)


def _doubts(results: list[Result]) -> list[str]:
    kinds: dict[str, list[str]] = {
        "Stopped by a limit, or crashed": [],
        "Passes every public case but earns nothing, as a table of answers would": [],
    }
    stopped, tabled = kinds.values()
    for result in results:
        failures = {group.failure for group in result.public + result.themes}
        if result.status is Status.TIMEOUT or "crashed" in failures:
            stopped.append(result.name)
        elif result.public and not result.score and not any(g.failure for g in result.public):
            tabled.append(result.name)
    return [f"{kind}: {', '.join(names)}." for kind, names in kinds.items() if names]
