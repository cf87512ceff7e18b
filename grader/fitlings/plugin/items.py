"""A pytest test for each exercise."""

import os
import shlex
from bdb import BdbQuit
from collections.abc import Generator, Iterator
from functools import cached_property
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import pytest

from fitlings.course.locate import open_course
from fitlings.course.suite import Chapter
from fitlings.errors import FitlingsError
from fitlings.judge.grading import grade_exercise, open_session, uncallable
from fitlings.judge.result import Failure, Result, Status
from fitlings.plugin.progress import write_lines
from fitlings.reports.text import Line, Standing, as_plain, result_lines, summary
from fitlings.runner.launch import Launcher
from fitlings.runner.local import LocalSession
from fitlings.runner.session import Session
from fitlings.runner.submission import read_folder


def collect_chapters(
    parent: pytest.Collector, root: Path, launcher: Launcher
) -> list[pytest.Collector]:
    try:
        grader = Grader(parent.config, root, launcher)
    except FitlingsError as error:
        raise pytest.Collector.CollectError(str(error)) from None
    parent.config.pluginmanager.register(grader)
    return [
        ChapterTests.from_parent(parent, name=chapter.name, chapter=chapter, grader=grader)
        for chapter in grader.course.chapters
    ]


class Grader:
    """One course and one submission, for the length of a pytest run."""

    def __init__(self, config: pytest.Config, root: Path, launcher: Launcher) -> None:
        self._config, self._root, self._launcher = config, root, launcher
        self._folder: str | None = config.getoption("submission")
        self._explained: dict[Failure, str] = {}
        self.course = open_course(root)
        self._notes: list[str] = []
        if self._folder:
            from fitlings.plugin.handed_in import read_handed_in

            self._submission, self._notes = read_handed_in(self._folder, self.course)
        else:
            self._submission = read_folder(root / "exercises")

    @cached_property
    def session(self) -> Session:
        course = self.course
        session: Session
        if self._config.getoption("in_process") or self._config.getoption("usepdb", False):
            session = LocalSession(self._submission, course.names, course.allowed_imports)
        else:
            session = open_session(course, self._submission, self._launcher)
        self._config.add_cleanup(session.close)
        return session

    def grade(self, name: str) -> Result:
        if result := uncallable(self.session, self.course.brief(name)):
            return result
        explorer = None if isinstance(self.session, LocalSession) else self.course.explorer(name)
        return grade_exercise(self.session, self.course.suite(name), explorer)

    def lines(self, result: Result) -> list[Line]:
        """A file that cannot be loaded is explained once, not for each of its exercises."""
        if result.status is Status.ERROR and result.failure and not result.failure.case:
            first = self._explained.setdefault(result.failure, result.name)
            if first != result.name:
                return [Line(f"FAIL {result.name}: as for {first}        {result.location}", "bad")]
        return result_lines(result, self._rerun_command(result.name))

    def _rerun_command(self, name: str) -> str:
        """Selects this exercise alone, though `-k` matches any part of a name."""
        others = [other for other in self.course.names if name in other and other != name]
        chapters = [chapter.name for chapter in self.course.chapters if name in chapter.name]
        grader = Path(os.path.relpath(self._root / "grader")).as_posix()
        words = ["pytest", f"{grader}/", "-k", " and not ".join([name, *others])]
        if chapters:
            words[1:] = [f"{grader}/test_exercises.py::{self.course.chapter_of(name).name}::{name}"]
        words += ["--submission", self._folder] if self._folder else []
        return " ".join(f'"{word}"' if shlex.quote(word) != word else word for word in words)

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        write_lines(terminalreporter.write_line, [Line(note, "hint") for note in self._notes])

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, Any]:
        report = yield
        if isinstance(item, ExerciseTest) and report.when == "call" and (result := item.result):
            report.fitlings_standing = (self.course.names.index(item.name), [*Standing.of(result)])
            report.fitlings_untouched = result.status is Status.TODO and not item.has_news
        return report


class ChapterTests(pytest.Collector):
    def __init__(self, *, chapter: Chapter, grader: Grader, **node: Any) -> None:
        super().__init__(**node)
        self._chapter, self._grader = chapter, grader

    def collect(self) -> Iterator[pytest.Item]:
        for name in self._chapter.exercises:
            yield ExerciseTest.from_parent(self, name=name, grader=self._grader)


class NotPassed(Exception):
    pass


class ExerciseTest(pytest.Item):
    def __init__(self, *, grader: Grader, **node: Any) -> None:
        super().__init__(**node)
        self._grader = grader
        self.result: Result | None = None

    @property
    def has_news(self) -> bool:
        """Whether there is more to say than "not started", as for a renamed function."""
        return bool(self.result and self.result.failure and self.result.location)

    def runtest(self) -> None:
        try:
            result = self.result = self._grader.grade(self.name)
        except FitlingsError as error:
            pytest.exit(str(error), pytest.ExitCode.INTERNAL_ERROR)
        except BdbQuit:
            pytest.exit("Quitting debugger")
        self.user_properties += [("status", result.status.value), ("score", result.score)]
        self.user_properties += [("max_score", result.max_score), ("mistake", result.mistake or "")]
        if result.status is not Status.PASSED:
            session = self._grader.session
            cause = session.errors.get(self.name) if isinstance(session, LocalSession) else None
            # With the student's traceback, --pdb opens in their code.
            raise NotPassed(summary(result)).with_traceback(cause.__traceback__ if cause else None)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if not (isinstance(excinfo.value, NotPassed) and self.result):
            return super().repr_failure(excinfo, style)
        return FailureText(self._grader.lines(self.result), summary(self.result))

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


class FailureText:
    """What pytest's reporters expect of a `longrepr`."""

    def __init__(self, lines: list[Line], message: str) -> None:
        self._lines = lines
        self.reprcrash = _Crash(message=message)

    def toterminal(self, writer: Any) -> None:
        write_lines(writer.line, [Line(), *self._lines, Line()])

    def __str__(self) -> str:
        return as_plain(self._lines)


class _Crash(SimpleNamespace):
    def __str__(self) -> str:  # for --tb=line
        return str(self.message)
