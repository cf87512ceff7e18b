"""Judging the parts into which one quantity is split."""

from dataclasses import dataclass
from typing import Any

from fitlings.authoring import Case, Close


@dataclass(frozen=True, kw_only=True)
class CloseParts(Close):
    """A part may be found by subtraction, so it may carry the rounding error of the whole."""

    def allowed(self, expected: Any, label: str, case: Case) -> Any:
        return self.rtol * abs(expected) + self.of_largest * max(case.expected)
