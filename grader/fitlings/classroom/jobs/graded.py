"""What comes of grading one submission, and where it is kept until that submission changes."""

import hashlib
import json
import zlib
from pathlib import Path
from typing import NamedTuple

from fitlings.course.selection import FileNote
from fitlings.errors import FitlingsError, require_version
from fitlings.files import write_atomic
from fitlings.judge.result import Status
from fitlings.runner.submission import Cell, SourceFile, Submission

VERSION = 1


class Answer(NamedTuple):
    """A `Result`, rendered."""

    status: Status
    score: float
    mistake: str | None
    hint: str
    summary: str
    text: str
    card: str


class Graded(NamedTuple):
    answers: dict[str, Answer]
    files: list[FileNote]
    doubts: list[str]
    submission: Submission
    """The code as it was graded, so that `explain` needs no download."""
    fault: str = ""
    """What went wrong with the grader or the course. There are no answers then."""

    @classmethod
    def failed(cls, fault: str) -> "Graded":
        return cls({}, [], [], Submission(()), fault)


class Store:
    """A file a student, whose first line holds the format's version and what was graded."""

    def __init__(self, out: Path) -> None:
        self.folder = out / ".fitlings" / "graded"

    def knows(self, student: str) -> bool:
        return self._path(student).exists()

    def holds(self, student: str, key: str) -> bool:
        try:
            found, _ = self._read(student)
        except FitlingsError:
            return False
        return found == key

    def put(self, student: str, key: str, graded: Graded) -> None:
        files, chosen = graded.submission
        paths = {name: file.path for name, file in (chosen or {}).items()}
        data = json.dumps([*graded[:3], files, paths, graded.fault]).encode()
        header = f"{VERSION} {'' if graded.fault else key}\n"  # a fault is tried again
        write_atomic(self._path(student), header.encode() + zlib.compress(data, 1))

    def get(self, student: str) -> Graded:
        answers, notes, doubts, stored, paths, fault = json.loads(self._read(student)[1])
        files = {
            path: SourceFile(module, path, tuple(Cell(*cell) for cell in cells), is_notebook)
            for module, path, cells, is_notebook in stored
        }
        return Graded(
            {name: Answer(Status(status), *rest) for name, (status, *rest) in answers.items()},
            [FileNote(*note) for note in notes],
            doubts,
            Submission(tuple(files.values()), {name: files[path] for name, path in paths.items()}),
            fault,
        )

    def _read(self, student: str) -> tuple[str, bytes]:
        path = self._path(student)
        try:
            header, packed = path.read_bytes().split(b"\n", 1)
            version, key = header.decode().split(" ")
            require_version(int(version), VERSION, path)
            return key, zlib.decompress(packed)  # which checks its sum
        except (FileNotFoundError, ValueError, zlib.error):
            raise FitlingsError(
                f"What was graded for {student} is missing or damaged ({path}). Grade again."
            ) from None

    def _path(self, student: str) -> Path:
        return self.folder / hashlib.sha256(student.encode()).hexdigest()[:32]
