"""Gathering one student's code files, within limits, and accounting for every other file."""

import hashlib
import io
from collections.abc import Iterable
from dataclasses import dataclass, field

from fitlings.classroom.intake.tree import Node, zip_nodes
from fitlings.course.nbgrader_layout import CHECK_FILES
from fitlings.course.selection import CHECKPOINTS, FileNote
from fitlings.errors import FitlingsError
from fitlings.runner.submission import MAX_FILES

MAX_CODE_BYTES = 64 << 20
MAX_ARCHIVE_BYTES = 256 << 20
MAX_ENTRIES = 50_000
MAX_DEPTH = 20
CODE_SUFFIXES = (".py", ".ipynb")
_OTHER_ARCHIVES = (".7z", ".rar", ".tar", ".gz", ".tgz", ".bz2", ".xz")
_COURSE_FILES = (*CHECK_FILES, "timestamp.txt", "submission_secret.txt")
# What a folder holds tells what it is.
_INSTALLED = {"pyvenv.cfg", "conda-meta", "site-packages"}
_GRADER = "test_exercises.py"


@dataclass
class Bundle:
    """All that grading sees of a student. Its size is bounded, so it can be sent anywhere."""

    files: dict[str, bytes] = field(default_factory=dict)
    notes: list[FileNote] = field(default_factory=list)

    def digest(self) -> str:
        sizes = [(path, len(data)) for path, data in self.files.items()]
        digest = hashlib.sha256(ascii((sizes, self.notes)).encode())
        for data in self.files.values():
            digest.update(data)
        return digest.hexdigest()

    @property
    def size(self) -> int:
        return sum(map(len, self.files.values()))


def gather(nodes: Iterable[Node]) -> Bundle:
    gatherer = _Gatherer()
    gatherer.walk(nodes, "", 0)
    return gatherer.bundle


class _Gatherer:
    """The limits are for a student's files together, so that nesting gains nothing."""

    def __init__(self) -> None:
        self.bundle = Bundle()
        self._entries = self._code_bytes = self._archive_bytes = 0

    def walk(self, nodes: Iterable[Node], prefix: str, depth: int) -> None:
        for node in nodes:
            path = prefix + node.name[:255]
            try:
                if reason := self._take(node, path, depth):
                    self.bundle.notes.append(FileNote(path, "unused", reason))
            except FitlingsError as error:
                self.bundle.notes.append(FileNote(path, "refused", str(error)))

    def _take(self, node: Node, path: str, depth: int) -> str:
        """Take what is of use in `node`, or say why nothing is."""
        if node.refusal:
            raise FitlingsError(node.refusal)
        if node.is_litter and node.name != CHECKPOINTS:
            return "a hidden or system file"
        if node.name in _COURSE_FILES:
            return "it belongs to the course"
        if node.children:
            return self._enter(node, node.children(), path, depth)
        if node.suffix == ".zip":
            return self._enter(node, self._unzip(node), path, depth)
        if node.suffix in _OTHER_ARCHIVES:
            raise FitlingsError("of archives, only .zip files are opened")
        if node.suffix not in CODE_SUFFIXES:
            return "not a Python file or a notebook"
        if len(self.bundle.files) >= MAX_FILES:
            raise FitlingsError(f"there are more than {MAX_FILES} Python files and notebooks")
        if self._code_bytes + node.size > MAX_CODE_BYTES:
            raise FitlingsError(f"code and notebooks come to over {MAX_CODE_BYTES >> 20} MiB")
        if path in self.bundle.files:
            raise FitlingsError("an earlier file has the very same name")
        self._code_bytes += node.size
        assert node.read
        self.bundle.files[path] = node.read()
        return ""

    def _enter(self, node: Node, inside: list[Node], path: str, depth: int) -> str:
        names = {child.name for child in inside}
        if names & _INSTALLED:
            return "a folder of installed packages"
        if node.name == "grader" and _GRADER in names:
            return "it belongs to the course"
        if depth >= MAX_DEPTH:
            raise FitlingsError(f"it lies more than {MAX_DEPTH} folders or archives deep")
        if node.children:
            self._count(len(inside))
        self.walk(inside, f"{path}/", depth + 1)
        return "" if inside else "it is empty"

    def _unzip(self, node: Node) -> list[Node]:
        if self._archive_bytes + node.size > MAX_ARCHIVE_BYTES:
            raise FitlingsError(f"archives come to over {MAX_ARCHIVE_BYTES >> 20} MiB")
        self._archive_bytes += node.size
        assert node.read
        data = node.read()
        self._count(data.count(b"PK\1\2"))  # zipfile would read any number of headers
        return zip_nodes(io.BytesIO(data))

    def _count(self, entries: int) -> None:
        if self._entries + entries > MAX_ENTRIES:
            raise FitlingsError(f"there are more than {MAX_ENTRIES:,} files and folders")
        self._entries += entries
