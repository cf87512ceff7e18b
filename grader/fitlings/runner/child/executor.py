"""Carrying out a task: find the function, call it on each case, report plain data."""

import io
import pickle
import random
import sys
import warnings
from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import Any

import numpy as np
import numpy.random  # NumPy would load it on first use, in each forked child anew

from fitlings import plain
from fitlings.runner.calls import invoke
from fitlings.runner.child.loader import Loader
from fitlings.runner.protocol import OUTPUT_CHARACTERS, Fault, Harness, Kind, Outcome, Setup, Task


class Output(io.TextIOBase):
    """Keeps the start of what one call prints."""

    def __init__(self) -> None:
        self.start(0)

    def start(self, limit: int) -> None:
        self._text, self._limit = "", limit

    @property
    def is_full(self) -> bool:
        return not self._limit or len(self._text) > self._limit

    def write(self, text: str) -> int:
        if not self.is_full:
            self._text += text[: self._limit + 1]
        return len(text)

    def close(self) -> None:
        """Stay open: one answer that closes stdout must not break the prints of the next."""

    def text(self) -> str:
        if len(self._text) <= self._limit:
            return self._text
        return f"{self._text[: self._limit]}\n[output cut after {self._limit} characters]"

    def print(self, *values: object, **options: Any) -> None:
        """Stands in for `print`, so that a debug print in a hot loop costs no time limit."""
        if not self.is_full or options.get("file") not in (None, self):
            print(*values, **options)


class Executor:
    def __init__(
        self, setup: Setup, send: Callable[[bytes], None], escapes: tuple[type, ...] = ()
    ) -> None:
        """`escapes` are the exceptions that end the whole run instead of failing one call."""
        self._send = send
        self._escapes = escapes
        self.loader = Loader(setup, lambda *place: self.say("statement", *place))
        self.output = Output()
        self.first_error: BaseException | None = None

    def say(self, *message: object) -> None:
        self._send(plain.dumps(list(message)))

    def run(self, task: Task) -> None:
        self.output.start(0)
        self.first_error = None
        function = self.loader.find(task.chapter, task.name)
        if isinstance(function, Fault):
            self.say("absent", function)
            return
        self.say("found", self.loader.locate(function))
        harness = _load_harness(task.harness) if task.harness else None
        # The same marks on every run, even for an answer that draws from a global generator.
        random.seed(0)
        np.random.seed(0)
        # One answer that turns warnings into errors must not fail the next.
        with np.errstate(), warnings.catch_warnings():
            for group in pickle.loads(task.groups):
                outcomes = [self._call(function, args, harness, task.keep_output) for args in group]
                self._send(b'["group",[%b]]' % b",".join(outcomes))

    def _call(
        self, function: Callable[..., Any], args: Any, harness: Any, keep_output: bool
    ) -> bytes:
        self.output.start(OUTPUT_CHARACTERS if keep_output else 0)
        try:
            value, modified = invoke(function, args, harness)
            # Encoded at once: the next call may reuse the array that this one returned.
            encoded = plain.dumps([value, None, modified, self.output.text()])
            if len(encoded) > plain.MAX_BYTES:
                raise plain.NotPlainError(f"it is larger than {plain.MAX_BYTES >> 20} MiB")
        except plain.NotPlainError as error:
            fault = Fault(Kind.CRASH, f"Your result cannot be right: {error}.")
        except BaseException as error:
            if isinstance(error, self._escapes):
                raise
            self.first_error = self.first_error or error
            fault = self.loader.fault(error)
        else:
            return encoded
        return plain.dumps(list(Outcome(None, fault, -1, self.output.text())))


@cache
def _load_harness(harness: Harness) -> Any:
    module = sys.modules["harness"] = ModuleType("harness")
    exec(compile(harness.source, "<harness>", "exec"), vars(module))
    return vars(module)[harness.function]
