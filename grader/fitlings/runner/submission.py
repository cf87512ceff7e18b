"""One student's code, as text. Nothing here runs or parses it."""

import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from fitlings.errors import FitlingsError
from fitlings.files import as_text

MAX_CODE = 1 << 20
MAX_FILES = 200
MAX_CELLS = 10_000
MAX_JSON_ITEMS = 2_000_000


class NotebookCell(NamedTuple):
    kind: str
    text: str
    grade_id: str = ""
    is_solution: bool = False


class Cell(NamedTuple):
    label: str
    """What tracebacks call it: a file's path, or "work.ipynb, cell 3"."""
    text: str


class SourceFile(NamedTuple):
    module: str
    path: str
    cells: tuple[Cell, ...]
    is_notebook: bool = False

    def search(self, pattern: str) -> bool:
        return any(re.search(pattern, cell.text, re.MULTILINE) for cell in self.cells)


class Submission(NamedTuple):
    files: tuple[SourceFile, ...]
    chosen: Mapping[str, SourceFile] | None = None
    """By exercise, where a choice among competing files has been made."""

    def home(self, chapter: str, name: str) -> SourceFile | None:
        """The file that answers `name`: its chapter's, or else the first that defines it."""
        if self.chosen and name in self.chosen:
            return self.chosen[name]
        own = [file for file in self.files if file.module == chapter]
        mentioned = [file for file in own if file.search(rf"{name}\b|import \*")]
        defining = (file for file in self.files if file.search(rf"def[ \t]+{name}\b"))
        assigning = (file for file in self.files if file.search(rf"^{name}[ \t]*=(?!=)"))
        found = next(iter(mentioned), None) or next(defining, None) or next(assigning, None)
        return found or next(iter(own), None)


def python_file(path: str, text: str, module: str = "") -> SourceFile:
    return _checked(SourceFile(module or PurePath(path).stem, path, (Cell(path, text),)))


def notebook_cells(path: str, cells: Iterable[tuple[int, str]], module: str = "") -> SourceFile:
    """A notebook from its code cells, each with the number by which a student would find it."""
    labelled = tuple(Cell(f"{path}, cell {number}", text) for number, text in cells)
    return _checked(SourceFile(module or PurePath(path).stem, path, labelled, is_notebook=True))


def notebook_file(path: str, text: str, module: str = "") -> SourceFile:
    """A notebook's code, with any solution cell whose type was changed, as nbgrader has it."""
    cells = read_notebook(path, text)
    intact = {cell.grade_id for cell in cells if cell.kind == "code"}
    code = [
        (number, cell.text)
        for number, cell in enumerate(cells, 1)
        if cell.kind == "code" or (cell.is_solution and cell.grade_id not in intact)
    ]
    return notebook_cells(path, code, module)


def read_notebook(path: str, text: str) -> list[NotebookCell]:
    """Outputs and metadata need not be valid."""
    # This bounds the memory that parsing takes.
    if len(text) > MAX_JSON_ITEMS < sum(map(text.count, "[{,")):
        raise FitlingsError(f"{path} holds more than {MAX_JSON_ITEMS:,} items. Clear its outputs.")
    try:
        cells = json.loads(text)["cells"]
        if len(cells) > MAX_CELLS:
            raise FitlingsError(f"{path} holds more than {MAX_CELLS:,} cells.")
        return [_notebook_cell(cell) for cell in cells]
    except (ValueError, RecursionError) as error:
        raise FitlingsError(f"{path} is not a notebook: it is not valid JSON ({error}).") from None
    except (KeyError, TypeError, AttributeError):
        raise FitlingsError(f"{path} is not a notebook: it has no list of cells.") from None


def read_folder(folder: Path) -> Submission:
    """The Python files and notebooks directly inside `folder`, named as from this directory."""
    if not folder.is_dir():
        raise FitlingsError(f"There is no folder {folder}.")
    readers = {".py": python_file, ".ipynb": notebook_file}
    paths = [p for suffix in readers for p in sorted(folder.glob(f"[!.]*{suffix}")) if p.is_file()]
    if len(paths) > MAX_FILES:
        raise FitlingsError(f"{folder} holds more than {MAX_FILES} Python files and notebooks.")
    return Submission(tuple(readers[p.suffix](shown(p), as_text(p.read_bytes())) for p in paths))


def shown(path: Path) -> str:
    """`path` as short as it can be typed from the working directory."""
    path = path.absolute()
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def _notebook_cell(cell: Any) -> NotebookCell:
    found = NotebookCell(str(cell.get("cell_type")), "".join(cell.get("source") or ""))
    match cell:
        case {"metadata": {"nbgrader": {"grade_id": str(grade_id)} as marks}}:
            return found._replace(grade_id=grade_id, is_solution=marks.get("solution") is True)
    return found


def _checked(file: SourceFile) -> SourceFile:
    if sum(len(cell.text) + 1 for cell in file.cells) > MAX_CODE:
        raise FitlingsError(f"{file.path} holds more than {MAX_CODE >> 20} MiB of code.")
    return file
