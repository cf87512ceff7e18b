"""Making a lesson's figures and numbers afresh, by running code with the model answers.

They come from the chapter's experiment, and from the `show_` functions of its `_figures.py`, which
students never receive and which may use every chapter's exercises.

In `lesson.md`, `figures/<name>.png` is what `show_<name>` draws, and `3.14<!--ratio-->` is the
number called `ratio`, to as many decimals as are typed there.
"""

import re
from base64 import b64decode
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from fitlings.course.live import LiveCourse
from fitlings.course.mount import course_code
from fitlings.errors import CourseError, did_you_mean
from fitlings.files import write_atomic
from fitlings.reports.experiment import Finding, experiment_path, findings
from fitlings.reports.lesson import lesson_path, pictures, read_lesson, sections

_QUOTE = re.compile(
    r"(?P<typed>(?:(?<!\w)[−-])?\d+(?:,\d{3})*(?:\.(?P<decimals>\d+))?)<!--\s*(?P<name>\w+)\s*-->"
)


@dataclass(frozen=True)
class ModelKit:
    """A kit that has every model answer."""

    _course: LiveCourse

    def __getattr__(self, name: str) -> Any:
        return self._course.exercise(name).model


class FreshLesson(NamedTuple):
    path: Path
    text: str
    figures: dict[Path, bytes]
    stale: list[str]
    """What the files get wrong now. Pixels are not compared: they vary with matplotlib."""

    def save(self) -> None:
        for path, png in self.figures.items():
            write_atomic(path, png)
        if read_lesson(self.path) != self.text:
            write_atomic(self.path, self.text)


def refresh(course: LiveCourse, chapter: str) -> FreshLesson:
    found = _run(course, chapter)
    path = lesson_path(course, chapter)
    text = read_lesson(path)  # only now, as the author may go on typing while experiments run
    for section in sections(text):
        for name in set(section.exercises).difference(course.names):
            near = did_you_mean(name, course.names)
            raise CourseError(f"{path}: a section is for {name}, which is no exercise.{near}")

    drawn = {f"figures/{f['name']}.png": b64decode(f["png"]) for f in found if f["png"]}
    figures, stale = {}, []
    for link, file in pictures(text, path.parent).items():
        if link in drawn:
            figures[file] = drawn[link]
            stale += [] if file.is_file() else [f"{link} has no file yet"]
        elif not file.is_file():
            near = did_you_mean(link, drawn)
            raise CourseError(f"{path}: there is no {link}, and nothing draws it.{near}")

    numbers: dict[str, float] = {}
    for finding in found:
        for name in finding["numbers"].keys() & numbers.keys():
            raise CourseError(f"{path}: two findings have a number called {name}. Rename one.")
        numbers |= finding["numbers"]

    def requote(quote: re.Match[str]) -> str:
        typed, name = quote["typed"], quote["name"]
        if name not in numbers:
            near = did_you_mean(name, numbers)
            raise CourseError(f"{path}: no finding has a number called {name}.{near}")
        value = f"{numbers[name]:z,.{len(quote['decimals'] or '')}f}".replace("-", "−")
        if not _QUOTE.fullmatch(requoted := f"{value}<!--{name}-->"):
            raise CourseError(f"{path}: the number called {name} came out as {value}.")
        if value != typed:
            stale.append(f"{name} is {value}, not {typed}")
        return requoted

    return FreshLesson(path, _QUOTE.sub(requote, text), figures, stale)


def _run(course: LiveCourse, chapter: str) -> list[Finding]:
    found = []
    for path in experiment_path(course.folder, chapter), course.folder / chapter / "_figures.py":
        if path.is_file():
            parts = path.relative_to(course.folder).with_suffix("").parts
            with course_code(course.folder, path, "making the lesson's figures"):
                module = import_module(".".join([course.package, *parts]))
                found += findings(module, ModelKit(course))
    return found
