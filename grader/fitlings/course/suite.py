"""All that is needed to grade an exercise, with no code that solves it."""

import pickle
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from fitlings.authoring import Case, Diagnosis, Rule
from fitlings.errors import FitlingsError, did_you_mean
from fitlings.runner.protocol import Harness, Outcome, Task


class Chapter(NamedTuple):
    name: str
    title: str
    exercises: tuple[str, ...]


class Brief(NamedTuple):
    """What a student is told about an exercise."""

    name: str
    chapter: str
    points: float
    hints: tuple[str, ...]
    imports: tuple[str, ...]
    stub: str
    parameters: tuple[str, ...]
    setup: str


class Group(NamedTuple):
    """A public case by itself, or the cases of a theme."""

    name: str
    cases: tuple[Case, ...]


class KnownMistake(NamedTuple):
    diagnosis: Diagnosis
    outcomes: Sequence[Outcome]
    """One for each of the suite's cases."""


@dataclass(frozen=True, eq=False)
class Suite:
    brief: Brief
    rule: Rule
    harness: Harness | None
    seconds: float
    public: tuple[Group, ...]
    themes: tuple[Group, ...]
    is_secret: bool
    """Whether the themes' cases are hidden ones, as opposed to practice."""
    known_mistakes: Callable[[], Sequence[KnownMistake]]
    """Worked out on first use, since a right answer never needs them."""

    @cached_property
    def cases(self) -> tuple[Case, ...]:
        return tuple(case for group in self.public + self.themes for case in group.cases)

    @cached_property
    def public_task(self) -> Task:
        return self.task(self.public)

    @cached_property
    def themes_task(self) -> Task:
        return self.task(self.themes, keep_output=not self.is_secret)

    def task(self, groups: Sequence[Group], keep_output: bool = True) -> Task:
        calls = [[tuple(case.args.values()) for case in group.cases] for group in groups]
        sizes = tuple(map(len, calls))
        chapter, name = self.brief.chapter, self.brief.name
        data = pickle.dumps(calls, 4)  # protocol 4 makes every array writable
        return Task(chapter, name, data, sizes, self.seconds, self.harness, keep_output)

    @cached_property
    def varied(self) -> frozenset[str]:
        """The themes that no one answer passes throughout. Marks begin with one of these."""
        return frozenset(
            theme.name
            for theme in self.themes
            if all(
                any(
                    self.rule.mismatch(one.expected, case)
                    for case in theme.cases
                    if case is not one
                )
                for one in theme.cases
            )
        )


class Explorer(Protocol):
    """Makes further cases of an exercise, none of which is a hidden one."""

    def draws(self, theme: str) -> Iterator[Case]: ...

    def case(self, args: dict[str, Any]) -> Case | None:
        """The case with these arguments, if the exercise's contract is known to allow them."""


class Course(ABC):
    folder: Path
    """Holds `public/`, and a folder a chapter with its `lesson.md`."""
    package: str
    """The name under which `folder` can be imported."""
    title: str
    allowed_imports: tuple[str, ...]
    assignment_names: tuple[str, ...]
    chapters: tuple[Chapter, ...]

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(name for chapter in self.chapters for name in chapter.exercises)

    def chapter_of(self, name: str) -> Chapter:
        for chapter in self.chapters:
            if name in chapter.exercises:
                return chapter
        raise FitlingsError(f"There is no exercise called {name}.{did_you_mean(name, self.names)}")

    def select(self, names: Sequence[str]) -> list[str]:
        """The exercises with these names or in these chapters; all of them if none is named."""
        chapters = {chapter.name: chapter.exercises for chapter in self.chapters}
        for name in names:
            if name not in chapters and name not in self.names:
                near = did_you_mean(name, [*self.names, *chapters])
                raise FitlingsError(f"There is no exercise or chapter called {name}.{near}")
        chosen = {each for name in names for each in chapters.get(name, [name])}
        return [name for name in self.names if name in chosen or not names]

    @abstractmethod
    def brief(self, name: str) -> Brief: ...

    @abstractmethod
    def suite(self, name: str) -> Suite:
        """The cases that count here, worked out once."""

    def hints(self, name: str) -> tuple[str, ...]:
        return self.brief(name).hints

    def preload(self, names: Iterable[str]) -> list[str]:
        """The modules that these exercises' harnesses import, for a launcher to import once."""
        sources = {harness.source for name in names if (harness := self.suite(name).harness)}
        pattern = r"^(?:from|import) (\w[\w.]*)"
        return sorted({m for source in sources for m in re.findall(pattern, source, re.MULTILINE)})

    def explorer(self, name: str) -> Explorer | None:
        return None
