"""What parent and child say to each other.

The parent is trusted, so it sends pickles. The child is not, so it sends size-capped plain data:

    ["ready"]                          set up, before any student code has run
    ["statement", label, line]         about to run this top-level statement
    ["found", location]                the function is there; one "group" follows for each group
    ["absent", fault]                  it is not
    ["group", [outcome, ...]]
    ["stopped", frames, output]        last words, when told to stop
"""

from enum import StrEnum
from typing import IO, Any, NamedTuple

from fitlings.runner.submission import Submission

MEMORY_BYTES = 1 << 30
OUTPUT_CHARACTERS = 2000


class Kind(StrEnum):
    NOT_STARTED = "not started"
    MISSING = "missing"
    EXCEPTION = "exception"
    TIMEOUT = "timeout"
    CRASH = "crash"
    NOT_RUN = "not run"


class Frame(NamedTuple):
    file: str
    line: int
    function: str
    code: str


class Fault(NamedTuple):
    """Why a call gave no value."""

    kind: Kind
    message: str = ""
    exception: str = ""
    """The nearest built-in exception class, which cannot carry a hidden case in its name."""
    frames: tuple[Frame, ...] = ()
    location: str = ""
    """Where to look when there are no frames."""


class Outcome(NamedTuple):
    value: Any = None
    fault: Fault | None = None
    modified: int = -1
    """The position of an argument that the call changed, or -1."""
    output: str = ""


class Harness(NamedTuple):
    source: str
    function: str


class Setup(NamedTuple):
    submission: Submission
    wanted: frozenset[str]
    """The names that may be called. Top-level code that none of them needs is not run."""
    allowed_imports: frozenset[str]
    fatal: dict[tuple[str, int], Fault]
    """Top-level statements that ended an earlier child."""
    scratch: str = ""


class Task(NamedTuple):
    """Calls to one function. `groups` is a pickled list of lists of argument tuples."""

    chapter: str
    name: str
    groups: bytes
    sizes: tuple[int, ...]
    seconds: float
    harness: Harness | None = None
    keep_output: bool = True


def write_frame(pipe: IO[bytes], data: bytes) -> None:
    pipe.write(len(data).to_bytes(4) + data)
    pipe.flush()


def read_frame(pipe: IO[bytes], limit: int = 1 << 32) -> bytes:
    header = pipe.read(4)
    size = int.from_bytes(header)
    if size > limit:
        raise ValueError("the frame is too large")
    data = pipe.read(size)
    if len(header) < 4 or len(data) < size:
        raise EOFError
    return data
