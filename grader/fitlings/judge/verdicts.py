"""Judging single calls."""

from collections.abc import Sequence
from typing import NamedTuple

from fitlings.authoring import Case, Mismatch
from fitlings.course.suite import Group, Suite
from fitlings.errors import CourseError
from fitlings.judge.result import Failure, Status
from fitlings.runner.protocol import Kind, Outcome

_FAULT_WORDS = {
    Kind.TIMEOUT: "ran out of time",
    Kind.CRASH: "crashed",
    Kind.NOT_RUN: "not reached",
}


class Verdict(NamedTuple):
    case: Case
    outcome: Outcome
    mismatch: Mismatch | None

    @property
    def value_is_right(self) -> bool:
        return not (self.outcome.fault or self.mismatch)

    @property
    def passed(self) -> bool:
        return self.value_is_right and self.outcome.modified < 0

    @property
    def kind(self) -> str:
        """How it failed, in words that the student's code cannot choose."""
        if fault := self.outcome.fault:
            return _FAULT_WORDS.get(fault.kind) or f"raised {fault.exception}"
        if self.mismatch:
            return f"wrong {self.mismatch.kind}"
        return "" if self.passed else "changed its input"

    @property
    def status(self) -> Status:
        if fault := self.outcome.fault:
            return Status.TIMEOUT if fault.kind is Kind.TIMEOUT else Status.ERROR
        return Status.PASSED if self.passed else Status.WRONG

    def failure(self, title: str) -> Failure:
        value, fault, modified, output = self.outcome
        if fault:
            return Failure(title, fault.message, self.case, frames=fault.frames, output=output)
        messages = [self.mismatch.message] if self.mismatch else []
        if modified >= 0:
            names = dict(enumerate(self.case.args))
            messages.append(f"Your function changed its argument {names.get(modified, '')}.")
        rows = self.mismatch.rows if self.mismatch else ()
        return Failure(title, " ".join(messages), self.case, value, rows, output=output)


def judge_call(suite: Suite, case: Case, outcome: Outcome) -> Verdict:
    if outcome.fault:
        return Verdict(case, outcome, None)
    try:
        return Verdict(case, outcome, suite.rule.mismatch(outcome.value, case))
    except Exception as error:
        # The exception's own message may quote a hidden case, so only its class is named.
        raise CourseError(
            f"The rule of {suite.brief.name} raised {type(error).__name__}. This is a fault of "
            "the course, not of the answer: a rule must pass or raise Mismatch on any value."
        ) from error


def judge_groups(
    suite: Suite, groups: Sequence[Group], outcomes: Sequence[Sequence[Outcome]]
) -> list[list[Verdict]]:
    return [
        [judge_call(suite, case, outcome) for case, outcome in zip(group.cases, row, strict=True)]
        for group, row in zip(groups, outcomes, strict=True)
    ]
