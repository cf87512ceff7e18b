"""What the text alone says about each answer: enough to tell which ones a save can have changed."""

import hashlib
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from fitlings.course.suite import Course
from fitlings.judge.result import Status
from fitlings.runner.child.statements import select
from fitlings.runner.submission import SourceFile, Submission
from fitlings.study.outline import extent, outline, parse, split_lines


class Work(NamedTuple):
    own: str = ""
    """A digest of the function's own lines; empty if it is nowhere to be found."""
    needs: str = ""
    """A digest of all the code that can decide its verdict."""
    status: Status | None = Status.TODO
    """The verdict, where it is plain without running anything."""


def survey(course: Course, submission: Submission) -> dict[str, Work]:
    homes: dict[SourceFile | None, list[str]] = {}
    for chapter in course.chapters:
        for name in chapter.exercises:
            homes.setdefault(submission.home(chapter.name, name), []).append(name)
    found = dict.fromkeys(course.names, Work())
    for file, names in homes.items():
        if file:
            found |= _survey_file(file, tuple(names), digest(_imported(file, submission)))
    return found


def digest(texts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()[:16]


@lru_cache(maxsize=256)
def _survey_file(file: SourceFile, names: tuple[str, ...], imported: str) -> dict[str, Work]:
    text = _text(file)
    lines = split_lines(text)
    statements = parse(lines)
    blocks = outline(lines, names)
    found = {}
    for name in names:
        own = [line for b in blocks if b.name == name for line in lines[b.start : b.stop]]
        needed, status = [text], None
        if file.is_notebook:  # its cells fail one by one, and may hold magics
            pass
        elif isinstance(statements, list):
            chosen = select(statements, [name])
            needed = [line for statement in chosen for line in lines[extent(statement)]]
            makers = [s for s in chosen if s.binds & {name, "*"}]
            if all(s.is_stub for s in makers) and (makers or name not in text):
                status = Status.TODO
        else:
            status = Status.ERROR
        found[name] = Work(digest(own) if own else "", digest([imported, *needed]), status)
    return found


def _imported(file: SourceFile, submission: Submission) -> list[str]:
    """The text of the student's other files that `file` may import, directly or not."""
    reached = [file]
    for each in reached:
        words = set(re.findall(r"\w+", _text(each)))
        reached += [f for f in submission.files if f.module in words and f not in reached]
    return [_text(each) for each in reached[1:]]


def _text(file: SourceFile) -> str:
    return "\n".join(cell.text for cell in file.cells)
