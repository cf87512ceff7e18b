"""The one record that every report renders. Nothing in it comes from a hidden case."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from fitlings.authoring import Case, Row
from fitlings.course.suite import Brief
from fitlings.runner.protocol import Frame


class Status(StrEnum):
    PASSED = "passed"
    WRONG = "wrong"
    TODO = "todo"
    ERROR = "error"
    TIMEOUT = "timeout"


class GroupResult(NamedTuple):
    name: str
    failure: str
    """The kind of failure, in words of the engine's own; empty if the group passed."""


@dataclass(frozen=True)
class Failure:
    """One failing call in full, or why no call could be made."""

    title: str
    message: str
    case: Case | None = None
    got: Any = None
    rows: tuple[Row, ...] = ()
    frames: tuple[Frame, ...] = ()
    output: str = ""


@dataclass(frozen=True)
class Result:
    brief: Brief
    status: Status
    share: float = 0.0
    """The part of the points that was earned, from 0 to 1."""
    location: str = ""
    mistake: str | None = None
    hint: str = ""
    failure: Failure | None = None
    public: tuple[GroupResult, ...] = ()
    themes: tuple[GroupResult, ...] = ()
    themes_are_hidden: bool = True

    @property
    def name(self) -> str:
        return self.brief.name

    @property
    def max_score(self) -> float:
        return self.brief.points

    @property
    def score(self) -> float:
        return round(self.max_score * self.share, 4)
