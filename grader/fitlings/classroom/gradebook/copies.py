"""The notebooks in autograded/, from which nbgrader makes feedback and the formgrader's pages.

Each is the released notebook with the student's cells put in and the results as output. So it is
valid whatever was done to the one handed in, and holds no hidden test.
"""

import json
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any

from fitlings.classroom.gradebook.site import Site
from fitlings.classroom.intake.bundle import gather
from fitlings.classroom.intake.download import Handin
from fitlings.classroom.jobs.graded import Graded
from fitlings.classroom.outputs.folder import on_disk
from fitlings.course.nbgrader_layout import cell_ids
from fitlings.errors import FitlingsError
from fitlings.files import as_text, write_atomic
from fitlings.runner.submission import NotebookCell, read_notebook

_CARRIED = ("timestamp.txt", "submission_secret.txt")
"""`nbgrader release_feedback` needs these."""
Cell = dict[str, Any]


class Copier:
    def __init__(self, site: Site, assignment: str) -> None:
        self._folder, self._assignment = site.autograded, assignment
        paths = sorted((site.release / assignment).glob("*.ipynb"))
        if not paths:
            raise FitlingsError(
                f"{site.release / assignment} holds no notebook. "
                f"Run: nbgrader generate_assignment {assignment}"
            )
        self._released = {path.name: _Released(path) for path in paths}

    def write(self, student: str, handin: Handin, graded: Graded | None) -> None:
        folder = self._folder / on_disk(student) / self._assignment
        answers = graded.answers if graded else {}
        outputs = {cell_ids(name).points: answer.text for name, answer in answers.items()}
        files = gather(handin.nodes).files
        sources = graded.submission.files if graded else ()
        for name, released in self._released.items():
            own: list[NotebookCell] = []
            # The graded notebook may have been renamed.
            for path in [*(file.path for file in sources if file.is_notebook), name]:
                with suppress(FitlingsError, KeyError):
                    if not own and (path == name or path not in self._released):
                        cells = read_notebook(path, as_text(files[path]))
                        own = cells if path == name or released.shares_cells_with(cells) else []
            write_atomic(folder / name, released.filled_in(own, outputs))
        for name in _CARRIED:
            with suppress(FitlingsError):
                if data := handin.file(name):
                    write_atomic(folder / name, data)


class _Released:
    def __init__(self, path: Path) -> None:
        text = as_text(path.read_bytes())
        self._marks = read_notebook(str(path), text)
        notebook = json.loads(text)
        self._cells: list[Cell] = notebook.pop("cells")
        self._has_ids = notebook.get("nbformat_minor", 0) >= 5
        # Lessons and their figures are most of a notebook, and are the same for everyone.
        self._rest, self._encoded = json.dumps(notebook)[1:], list(map(json.dumps, self._cells))
        self._by_id = {cell.grade_id: at for at, cell in enumerate(self._marks) if cell.grade_id}
        self._by_text = {cell.text: at for at, cell in enumerate(self._marks) if not cell.grade_id}

    def shares_cells_with(self, cells: list[NotebookCell]) -> bool:
        return any(cell.is_solution and cell.grade_id in self._by_id for cell in cells)

    def filled_in(self, own: list[NotebookCell], outputs: dict[str, str]) -> str:
        answers, added, last = dict[int, str](), defaultdict[int, list[str]](list), 0
        for number, cell in enumerate(own):
            at = self._by_id.get(cell.grade_id, self._by_text.get(cell.text))
            if at is None or (at in answers and cell.text != answers[at]):
                added[last].append(json.dumps(self._plain(cell, number)))
            elif self._marks[last := at].is_solution:
                answers[at] = _valid(cell.text)
        cells = []
        for at, (released, marks) in enumerate(zip(self._cells, self._marks, strict=True)):
            changes: Cell = {"source": answers[at]} if at in answers else {}
            if marks.grade_id in outputs:
                text = _valid(outputs[marks.grade_id])
                changes["outputs"] = [{"output_type": "stream", "name": "stdout", "text": text}]
            cells += [json.dumps(released | changes) if changes else self._encoded[at], *added[at]]
        return f'{{"cells": [{", ".join(cells)}], {self._rest}\n'

    def _plain(self, cell: NotebookCell, number: int) -> Cell:
        """One of the student's own, as code: nbgrader would run any HTML in a text cell."""
        text = _valid(cell.text)
        source = text if cell.kind == "code" else "\n".join(f"# {s}" for s in text.splitlines())
        id = {"id": f"added-by-student-{number}"} if self._has_ids else {}
        empty: Cell = {"metadata": {}, "outputs": [], "execution_count": None}
        return {**id, "cell_type": "code", "source": source, **empty}


def _valid(text: str) -> str:
    """JSON can spell half a character, on which nbgrader would stop."""
    return text.encode(errors="replace").decode()
