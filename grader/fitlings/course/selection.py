"""Deciding which of a student's files answers each exercise. No code is run here."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from fitlings.authoring.source import import_block
from fitlings.course.suite import Course
from fitlings.errors import FitlingsError
from fitlings.files import as_text
from fitlings.runner.child.statements import split
from fitlings.runner.submission import (
    MAX_CODE,
    Cell,
    SourceFile,
    Submission,
    notebook_file,
    python_file,
)

CHECKPOINTS = ".ipynb_checkpoints"
MAX_CODE_TOGETHER = 4 * MAX_CODE
_MAX_PARSED = 100_000
"""Characters that are parsed to tell stubs from answers. Past them, all is taken for an answer."""
_DEFINED = re.compile(r"def[ \t]+(\w+)|^(\w+)[ \t]*=(?!=)", re.MULTILINE)
_IMPORT_LINE = re.compile(r"^[ \t]*(?:from|import)[ \t].*", re.MULTILINE)
_COPY_NUMBER = re.compile(r"(?:\((\d{1,4})\)|-(\d{1,4}))$")


class FileNote(NamedTuple):
    path: str
    outcome: Literal["graded", "unused", "refused"]
    reason: str = ""


class Selection(NamedTuple):
    submission: Submission
    notes: list[FileNote]
    """One for each file that was handed in."""
    doubts: list[str]
    """Choices that a person should look at."""


def select(handed_in: Mapping[str, bytes], course: Course) -> Selection:
    """`handed_in` holds Python files and notebooks, by path."""
    files, refused = _read(handed_in, course)
    files.sort(key=lambda file: _rank(file, course))
    defines = {file.path: _defined(file, course) for file in files}
    saved = [file for file in files if CHECKPOINTS not in file.path]
    doubts = []
    if any(defines[file.path] for file in saved) or not any(defines.values()):
        usable = saved
    else:
        usable = files
        doubts.append("Only one of Jupyter's checkpoints defines an exercise, so it was graded.")
    chosen, beaten = _choose(usable, defines, course)
    doubts += [
        f"{loser} and {winner} both answer {', '.join(names)}. {winner} was graded."
        for (loser, winner), names in beaten.items()
    ]
    everything = Submission(tuple(usable), chosen)
    homes = (everything.home(course.chapter_of(name).name, name) for name in course.names)
    used = _with_helpers({file.path for file in homes if file}, usable)
    notes = [
        FileNote(file.path, "graded")
        if file.path in used
        else FileNote(file.path, "unused", _why_unused(file, defines[file.path]))
        for file in files
    ]
    ready = {file.path: _after_imports(file, course) for file in usable if file.path in used}
    chosen = {name: ready[file.path] for name, file in chosen.items()}
    submission = Submission(tuple(ready.values()), chosen)
    return Selection(submission, notes + refused, doubts)


def _read(
    handed_in: Mapping[str, bytes], course: Course
) -> tuple[list[SourceFile], list[FileNote]]:
    files, refused, room = [], [], MAX_CODE_TOGETHER
    for path, data in handed_in.items():
        stem = PurePosixPath(path).stem
        chapters = [c.name for c in course.chapters if _letters(c.name) in _letters(stem)]
        read = notebook_file if path.lower().endswith(".ipynb") else python_file
        try:
            file = read(path, as_text(data), max(chapters, key=len, default=stem))
            if (size := sum(len(cell.text) for cell in file.cells)) > room:
                raise FitlingsError(f"the code comes to over {MAX_CODE_TOGETHER >> 20} MiB")
        except FitlingsError as error:
            reason = str(error).replace(f"{path} ", "it ", 1).removesuffix(".")
            reason = reason.removeprefix("it is not a notebook: ")
            refused.append(FileNote(path, "refused", reason))
        else:
            files.append(file)
            room -= size
    return files, refused


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def _rank(file: SourceFile, course: Course) -> tuple[object, ...]:
    """First comes the file that `pytest grader/` or nbgrader would have graded."""
    path = PurePosixPath(file.path)
    given = [*course.assignment_names, *(chapter.name for chapter in course.chapters)]
    copy = _COPY_NUMBER.search(path.stem)
    return (
        CHECKPOINTS in path.parts,
        not any(_letters(name) in _letters(path.stem) for name in given),
        sum(part != "exercises" for part in path.parts),
        path.stem not in given,
        -int(copy[1] or copy[2]) if copy else 0,
        file.is_notebook,
        file.path,
    )


def _defined(file: SourceFile, course: Course) -> set[str]:
    """The exercises that it defines; for a chapter's own file, those that it imports as well."""
    names = {a or b for cell in file.cells for a, b in _DEFINED.findall(cell.text)}
    own = [name for c in course.chapters if c.name == file.module for name in c.exercises]
    return (names | _imported(file).intersection(own)).intersection(course.names)


def _imported(file: SourceFile) -> set[str]:
    lines = (line for cell in file.cells for line in _IMPORT_LINE.findall(cell.text))
    return {word for line in lines for word in re.findall(r"\w+", line)}


def _choose(
    files: list[SourceFile], defines: dict[str, set[str]], course: Course
) -> tuple[dict[str, SourceFile], dict[tuple[str, str], list[str]]]:
    """Each exercise's file, and the exercises on which one file has beaten another."""
    chosen, beaten, stubs = {}, dict[tuple[str, str], list[str]](), dict[str, set[str]]()
    for name in course.names:
        chapter = course.chapter_of(name).name
        others = {each.name for each in course.chapters} - {chapter}
        rivals = [file for file in files if name in defines[file.path]]
        if len(rivals) > 1:
            stubs |= {file.path: _stubs(file) for file in rivals if file.path not in stubs}
            rivals = [file for file in rivals if name not in stubs[file.path]] or rivals[:1]
            # A copy in another chapter's file is a helper there, and a module that the
            # chapter's file imports is part of its answer. Neither is a rival.
            rivals = [file for file in rivals if file.module not in others] or rivals
            imported = _imported(rivals[0])
            rivals[1:] = [file for file in rivals[1:] if file.module not in imported]
        if rivals:
            chosen[name] = rivals[0]
        for loser in rivals[1:]:
            if [c.text for c in loser.cells] != [c.text for c in rivals[0].cells]:
                beaten.setdefault((loser.path, rivals[0].path), []).append(name)
    return chosen, beaten


def _stubs(file: SourceFile) -> set[str]:
    """The names that it defines only as untouched stubs."""
    stubs, written = set[str](), set[str]()
    cells = [cell for cell in file.cells if _DEFINED.search(cell.text)]
    for cell in cells if sum(len(cell.text) for cell in cells) <= _MAX_PARSED else []:
        try:
            for statement in split(cell, file.is_notebook):
                (stubs if statement.is_stub else written).update(statement.binds)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            written.update(a or b for a, b in _DEFINED.findall(cell.text))
    return stubs - written


def _with_helpers(paths: set[str], files: list[SourceFile]) -> set[str]:
    """These files, and those that they import in turn."""
    modules = {file.module: file for file in reversed(files)}
    waiting = [file for file in files if file.path in paths]
    while waiting:
        for module in _imported(waiting.pop()) & modules.keys():
            if modules[module].path not in paths:
                paths.add(modules[module].path)
                waiting.append(modules[module])
    return paths


def _why_unused(file: SourceFile, defined: set[str]) -> str:
    if CHECKPOINTS in file.path:
        return "one of Jupyter's checkpoints"
    if defined:
        return "another file was graded for the same exercises"
    return "it defines no exercise of this assignment, and no graded file imports it"


def _after_imports(file: SourceFile, course: Course) -> SourceFile:
    """A notebook is read as if the course's imports came first, since their cell is easily lost."""
    if not file.is_notebook:
        return file
    imports = import_block(line for name in course.names for line in course.brief(name).imports)
    return file._replace(cells=(Cell(f"{file.path}, the course's imports", imports), *file.cells))
