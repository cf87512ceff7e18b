"""Running a submission in this process, without limits, so that a debugger can reach it."""

import bdb
from collections.abc import Iterable

from fitlings.runner.child.executor import Executor
from fitlings.runner.protocol import Task
from fitlings.runner.replies import Run, Transcript
from fitlings.runner.session import Session
from fitlings.runner.submission import Submission


class LocalSession(Session):
    _transcript: Transcript

    def __init__(
        self, submission: Submission, wanted: Iterable[str], allowed_imports: Iterable[str]
    ) -> None:
        super().__init__(submission, wanted, allowed_imports)
        escapes = (KeyboardInterrupt, bdb.BdbQuit)
        self._executor = Executor(self._setup, lambda data: self._transcript.add(data), escapes)
        self.errors: dict[str, BaseException] = {}
        """The first exception that each function raised."""

    def run(self, task: Task) -> Run:
        self._transcript = Transcript(task)
        self._executor.run(task)
        if error := self._executor.first_error:
            self.errors.setdefault(task.name, error)
        return self._transcript.run
