"""What a worker is told of the course, and the digests that tell when a regrade is due."""

import hashlib
import io
import os
import sys
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fitlings.course.config import Assignment
from fitlings.course.live import LiveCourse
from fitlings.course.recorded import record
from fitlings.course.secret import state_folder
from fitlings.files import read_tree, write_atomic
from fitlings.runner.cores import on_every_core

_ENGINE = Path(__file__).parents[2]
_DECIDING = ("authoring", "runner", "course", "judge", "reports", "classroom/jobs")


class Kit(NamedTuple):
    """With this, a worker needs no file of the instructor's."""

    recording: dict[str, bytes]
    confined: bool
    engine: str

    def digest(self) -> str:
        """Changes with anything, other than a submission, that can change a result."""
        versions = (self.confined, self.engine, sys.version_info[:2], np.__version__)
        return _digest(self.recording, versions)


def make_kit(course: LiveCourse, assignment: Assignment, confined: bool, cores: int | None) -> Kit:
    """Recording takes seconds, so it is kept beside the secret until one of its sources changes."""
    for name in assignment.exercises:
        course.exercise(name)  # so that whatever it imports is among the loaded modules
    path, engine = state_folder(course.root) / "recordings" / assignment.name, engine_digest()
    key = _digest(read_tree(course.folder), (course.secret, engine, sorted(_loaded_files())))
    with (
        suppress(OSError, zipfile.BadZipFile, zlib.error, ValueError),
        zipfile.ZipFile(path) as kept,
    ):
        if kept.comment == key.encode():
            return Kit({name: kept.read(name) for name in kept.namelist()}, confined, engine)
    recording = record(course, assignment, hidden=True, spread=partial(on_every_core, cores=cores))
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.comment = key.encode()
        for name, data in recording.items():
            archive.writestr(name, data)
    with suppress(OSError):  # the course folder may be someone else's
        path.parent.mkdir(0o700, exist_ok=True)
        write_atomic(path, buffer.getvalue())
    return Kit(recording, confined, engine)


def engine_digest() -> str:
    paths = [*_ENGINE.glob("*.py"), *(p for part in _DECIDING for p in (_ENGINE / part).rglob("*"))]
    sources = (path for path in paths if path.suffix in (".py", ".html"))
    return _digest({path.relative_to(_ENGINE).as_posix(): path.read_bytes() for path in sources})


def _loaded_files() -> Iterator[tuple[str, int]]:
    """A reference may come from a library or from compiled kernels, which can change too."""
    for module in list(sys.modules.values()):
        with suppress(OSError, KeyError, TypeError):
            file = vars(module)["__file__"]
            yield file, os.stat(file).st_mtime_ns  # noqa: PTH116 (there are hundreds)


def _digest(files: Mapping[str, bytes], more: object = None) -> str:
    sums = sorted((name, hashlib.sha256(data).hexdigest()) for name, data in files.items())
    return hashlib.sha256(ascii((sums, more)).encode()).hexdigest()
