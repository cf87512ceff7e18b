"""Judging fitted lines and planes that have one right answer."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from fitlings.authoring import Case, Close, Diagnosis, Mismatch


@dataclass(frozen=True, kw_only=True)
class CloseFit(Close):
    """A (coefficients, intercept) pair, each to `rtol` of the largest parameter or target.

    Rounding spreads among the parameters, so one that is nearly 0 has no digits of its own.
    """

    parts: tuple[str, ...] = ("coef", "intercept")

    def allowed(self, expected: Any, label: str, case: Case) -> Any:
        coef, intercept = case.expected
        return self.rtol * max(np.abs(coef).max(), abs(intercept), np.abs(case.args["y"]).max())

    def check(self, got: Any, case: Case) -> None:
        try:
            super().check(got, case)
        except Mismatch as mismatch:
            coef, intercept = self.parts
            if mismatch.kind == "value" and [row.label for row in mismatch.rows] == [intercept]:
                mismatch.diagnosis = Diagnosis(
                    "wrong_intercept",
                    f"Your {coef} is right, and only the {intercept} is wrong. Check the line of "
                    "code that works it out.",
                )
            raise
