"""A course as recorded outputs: it grades as the live one does, and holds no code that solves.

course.json            version, title, chapters, briefs, the secret's fingerprint
suites/<name>.json.gz  cases, expected answers and the known mistakes' outputs, as plain data
public/                the course's rules, harnesses and data, verbatim
"""

import gzip
import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from fitlings import plain
from fitlings.authoring import Case, Diagnosis
from fitlings.course.config import Assignment
from fitlings.course.live import LiveCourse
from fitlings.course.mount import mount
from fitlings.course.secret import fingerprint
from fitlings.course.suite import Brief, Chapter, Course, Group, KnownMistake, Suite
from fitlings.errors import CourseError, require_version
from fitlings.files import read_tree
from fitlings.runner.protocol import Harness
from fitlings.runner.replies import read_outcome

VERSION = 1
INDEX = "course.json"
Spread = Callable[[Callable[[str], bytes], Sequence[str]], Iterable[bytes]]
"""Works as `map` does, perhaps on several cores."""


def record(
    course: LiveCourse, assignment: Assignment, *, hidden: bool, spread: Spread = map
) -> dict[str, bytes]:
    """The files of a recording: with the hidden cases, or with practice cases in their place."""

    def suite_file(name: str) -> bytes:
        suite = course.cases(name).hidden if hidden else course.cases(name).practice
        return gzip.compress(plain.dumps(_store(suite, course.package)), 1, mtime=0)

    files = read_tree(course.folder / "public", "public/")
    briefs = {}
    for name, data in zip(names := assignment.exercises, spread(suite_file, names), strict=True):
        brief = course.brief(name)
        briefs[name] = brief._replace(points=assignment.points.get(name, brief.points))._asdict()
        files[f"suites/{name}.json.gz"] = data
    chapters = [(c.name, c.title, [n for n in c.exercises if n in briefs]) for c in course.chapters]
    index = {
        "version": VERSION,
        "title": course.title,
        "assignment": assignment.name,
        "fingerprint": fingerprint(course.secret),
        "hidden": hidden,
        "allowed_imports": course.allowed_imports,
        "chapters": [chapter for chapter in chapters if chapter[2]],
        "briefs": briefs,
    }
    return {**files, INDEX: json.dumps(index, indent=1).encode()}


class RecordedCourse(Course):
    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()
        self.package = mount(self.folder)
        self._index = index = self._read(INDEX, json.loads)
        require_version(index.get("version"), VERSION, folder / INDEX)
        self.title = index["title"]
        self.assignment: str = index["assignment"]
        self.assignment_names = (self.assignment,)
        self.fingerprint: str = index["fingerprint"]
        self.allowed_imports = tuple(index["allowed_imports"])
        self.chapters = tuple(Chapter(a, b, tuple(names)) for a, b, names in index["chapters"])
        self._suites: dict[str, Suite] = {}

    def brief(self, name: str) -> Brief:
        self.chapter_of(name)
        stored = self._index["briefs"][name]
        values: Any = {k: tuple(v) if isinstance(v, list) else v for k, v in stored.items()}
        return Brief(**values)

    def suite(self, name: str) -> Suite:
        if name not in self._suites:
            self._suites[name] = self._restore(self.brief(name))
        return self._suites[name]

    def _restore(self, brief: Brief) -> Suite:
        path = f"suites/{brief.name}.json.gz"
        stored = self._read(path, lambda data: plain.loads(gzip.decompress(data)))
        module, rule_name, settings = stored["rule"]
        return Suite(
            brief=brief,
            rule=getattr(import_module(module, self.package), rule_name)(**settings),
            harness=stored["harness"] and Harness(*stored["harness"]),
            seconds=stored["seconds"],
            public=_restore_groups(stored["public"]),
            themes=_restore_groups(stored["themes"]),
            is_secret=self._index["hidden"],
            known_mistakes=cache(
                lambda: [
                    KnownMistake(Diagnosis(*diagnosis), tuple(map(read_outcome, outcomes)))
                    for diagnosis, outcomes in stored["mistakes"]
                ]
            ),
        )

    def _read(self, name: str, parse: Any) -> Any:
        try:
            return parse((self.folder / name).read_bytes())
        except (OSError, ValueError, EOFError) as error:
            raise CourseError(
                f"{self.folder / name} is missing or damaged ({error}). Get a fresh copy of it."
            ) from None


def _store(suite: Suite, package: str) -> dict[str, Any]:
    rule = suite.rule
    settings = {field.name: getattr(rule, field.name) for field in fields(rule)}
    if b'"opaque"' in plain.dumps(settings):
        raise CourseError(f"{suite.brief.name}: every field of its rule must be plain data.")
    return {
        "rule": (type(rule).__module__.removeprefix(package), type(rule).__name__, settings),
        "harness": suite.harness,
        "seconds": suite.seconds,
        "public": _store_groups(suite.public),
        "themes": _store_groups(suite.themes),
        "mistakes": [(diagnosis, [*outcomes]) for diagnosis, outcomes in suite.known_mistakes()],
    }


def _store_groups(groups: tuple[Group, ...]) -> list[Any]:
    return [(name, [(c.args, c.expected, c.facts) for c in cases]) for name, cases in groups]


def _restore_groups(stored: list[Any]) -> tuple[Group, ...]:
    return tuple(Group(name, tuple(Case(*case) for case in cases)) for name, cases in stored)
