"""Reading a child's replies, which the student's code can forge. Anything odd is a ValueError."""

import builtins
import re
from dataclasses import dataclass, field
from typing import Any

from fitlings import plain
from fitlings.runner.protocol import OUTPUT_CHARACTERS, Fault, Frame, Kind, Outcome, Task

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
NOT_RUN = Outcome(fault=Fault(Kind.NOT_RUN))


@dataclass
class Run:
    """What came of a task: a fault if there was nothing to call, else an outcome for each case."""

    location: str = ""
    fault: Fault | None = None
    groups: list[list[Outcome]] = field(default_factory=list)


class Transcript:
    """Builds a `Run` from a child's"""

    def __init__(self, task: Task) -> None:
        self._task = task
        self._received = 0
        self.run = Run()
        self.found = False
        self.statement: tuple[str, int] | None = None
        self.last_words: tuple[tuple[Frame, ...], str] = ((), "")

    @property
    def is_complete(self) -> bool:
        return bool(self.run.fault) or (
            self.found and len(self.run.groups) == len(self._task.sizes)
        )

    @property
    def room(self) -> int:
        return 2 * plain.MAX_BYTES - self._received

    def add(self, data: bytes) -> None:
        self._received += len(data) + 100
        match plain.loads(data):
            case ["group", list(outcomes)] if self.found:
                if len(outcomes) != self._task.sizes[len(self.run.groups)]:
                    raise ValueError("a group of the wrong size")
                self.run.groups.append([read_outcome(outcome) for outcome in outcomes])
            case ["statement", str(label), int(line)]:
                self.statement = (label, line)
            case ["found", str(location)] if not self.found:
                self.found, self.statement = True, None
                self.run.location = text(location)
            case ["absent", fault] if not self.found:
                self.run.fault = read_fault(fault)
            case ["stopped", frames, str(output)]:
                self.last_words = read_frames(frames), text(output)
            case _:
                raise ValueError("an unexpected reply")

    def cut_short(self, fault: Fault) -> Run:
        """The run, with `fault` for the group that was under way."""
        if not self.found:
            return Run(fault=fault)
        stopped = Outcome(fault=fault, output=self.last_words[1])
        for index, size in enumerate(self._task.sizes[len(self.run.groups) :]):
            self.run.groups.append([NOT_RUN if index else stopped] * size)
        return self.run


def read_outcome(data: Any) -> Outcome:
    match data:
        case [value, fault, int(modified), str(output)]:
            return Outcome(
                value, None if fault is None else read_fault(fault), modified, text(output)
            )
    raise ValueError("not an outcome")


def read_fault(data: Any) -> Fault:
    match data:
        case (str(kind), str(message), str(exception), frames, str(location)):
            known = exception.endswith(("Error", "Exit", "Interrupt", "Iteration", "Warning"))
            exception = exception if known and hasattr(builtins, exception) else "Exception"
            return Fault(Kind(kind), text(message), exception, read_frames(frames), text(location))
    raise ValueError("not a fault")


def read_frames(data: Any) -> tuple[Frame, ...]:
    if not isinstance(data, tuple) or len(data) > 20:
        raise ValueError("not a traceback")
    return tuple(map(_read_frame, data))


def text(data: str) -> str:
    """Of bounded length, and with nothing that a terminal or an encoder would act on."""
    return data and _UNPRINTABLE.sub("\ufffd", data[: OUTPUT_CHARACTERS + 100].replace("\r", ""))


def _read_frame(data: Any) -> Frame:
    match data:
        case (str(file), int(line), str(function), str(code)):
            return Frame(text(file), line, text(function), text(code))
    raise ValueError("not a frame")
