"""Running one submission. One child serves it all, and is replaced after a crash or a timeout."""

import pickle
import shutil
import signal
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Iterable
from contextlib import ExitStack
from typing import Self

from fitlings.errors import CourseError
from fitlings.runner.launch import Child, Launcher
from fitlings.runner.protocol import (
    Fault,
    Frame,
    Kind,
    Setup,
    Task,
    read_frame,
    write_frame,
)
from fitlings.runner.replies import Run, Transcript
from fitlings.runner.submission import Submission
from fitlings.runner.watchdog import Watchdog

START_SECONDS = 120
LOAD_SECONDS = 5
MAX_FATAL_STATEMENTS = 5


class Session(ABC):
    def __init__(
        self, submission: Submission, wanted: Iterable[str], allowed_imports: Iterable[str]
    ) -> None:
        self._setup = Setup(submission, frozenset(wanted), frozenset(allowed_imports), {})

    @abstractmethod
    def run(self, task: Task) -> Run: ...

    def close(self) -> None:  # noqa: B027
        """End whatever is still running."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class ChildSession(Session):
    def __init__(
        self,
        submission: Submission,
        wanted: Iterable[str],
        allowed_imports: Iterable[str],
        launcher: Launcher,
    ) -> None:
        super().__init__(submission, wanted, allowed_imports)
        self._launcher = launcher
        self._running: tuple[Child, Watchdog] | None = None
        self._cleanup = ExitStack()
        self._exit_code = 0
        self._unloadable: dict[str, Fault] = {}

    def run(self, task: Task) -> Run:
        home = self._setup.submission.home(task.chapter, task.name)
        path = home.path if home else ""
        while path not in self._unloadable:
            transcript, used = Transcript(task), self._running is not None
            fault = self._attempt(task, transcript)
            if fault is None:
                return transcript.run
            fatal, statement = self._setup.fatal, transcript.statement
            if statement and statement not in fatal and len(fatal) < MAX_FATAL_STATEMENTS:
                fatal[statement] = fault._replace(
                    frames=fault.frames or (Frame(*statement, "", ""),)
                )
            elif transcript.found:
                return transcript.cut_short(fault)
            elif not used:  # in a used child, an earlier exercise may have done the damage
                self._unloadable[path] = fault
        return Run(fault=self._unloadable[path])

    def close(self) -> None:
        self._running = None
        self._cleanup.close()

    def _attempt(self, task: Task, transcript: Transcript) -> Fault | None:
        """Fill in the transcript. If the child does not live to finish it, say why."""
        child, watchdog = self._running or self._start()
        garbled = False
        try:
            watchdog.allow(LOAD_SECONDS)
            write_frame(child.requests, pickle.dumps(task))
            while not transcript.is_complete:
                loading = not transcript.found
                transcript.add(read_frame(child.replies, transcript.room))
                if loading and transcript.found:
                    watchdog.allow(task.seconds)
        except (EOFError, OSError):
            pass
        except ValueError:
            garbled = True
        else:
            watchdog.rest()
            if watchdog.verdict:
                self.close()
            return None
        self.close()
        if watchdog.error:
            raise CourseError(f"The grader cannot measure its child process: {watchdog.error!r}")
        if garbled:
            return Fault(
                Kind.CRASH, "Your code sent back too much data, or data that is unreadable."
            )
        fault = watchdog.verdict or Fault(Kind.CRASH, _cause_of_death(self._exit_code))
        return fault._replace(frames=transcript.last_words[0])

    def _start(self) -> tuple[Child, Watchdog]:
        child = self._launcher.start()
        scratch = tempfile.mkdtemp(prefix="fitlings-", dir=self._launcher.scratch_root)
        self._cleanup.callback(shutil.rmtree, scratch, ignore_errors=True)
        self._cleanup.callback(self._reap, child)
        watchdog = Watchdog(child, scratch)
        self._cleanup.callback(watchdog.close)
        watchdog.allow(START_SECONDS)
        try:
            write_frame(child.requests, pickle.dumps(self._setup._replace(scratch=scratch)))
            read_frame(child.replies)
        except (EOFError, OSError):
            self.close()
            raise CourseError("The process that runs students' code did not start.") from None
        self._running = child, watchdog
        return self._running

    def _reap(self, child: Child) -> None:
        self._exit_code = child.close()


def _cause_of_death(exit_code: int) -> str:
    if exit_code >= 0:
        return f"Your code ended the Python process (exit code {exit_code}) instead of returning."
    return f"Your code crashed the Python process: {signal.strsignal(-exit_code)}."
