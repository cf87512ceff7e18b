"""Judging a closed-form ridge fit."""

from dataclasses import dataclass
from typing import Any

from fitlings import Case, Close, Diagnosis, Mismatch

WRONG_INTERCEPT = Diagnosis(
    "wrong_intercept",
    "Your coef is right, but your intercept is not. With the best intercept, the residuals on "
    "the original X and y average to zero.",
)


@dataclass(frozen=True, kw_only=True)
class RidgeFit(Close):
    parts: tuple[str, ...] = ("coef", "intercept")
    atol: float = 0.0
    of_largest: float = 1e-6

    def check(self, got: Any, case: Case) -> None:
        try:
            super().check(got, case)
        except Mismatch as mismatch:
            if mismatch.kind == "value" and [row.label for row in mismatch.rows] == ["intercept"]:
                mismatch.diagnosis = WRONG_INTERCEPT
            raise

    def same(self, got: Any, other: Any, case: Case) -> bool:
        # On wide data a wrong penalty can leave a singular system, whose solution is noise.
        rows, columns = case.args["X"].shape
        both_wrong = columns >= rows and self.mismatch(other, case) is not None
        return both_wrong or super().same(got, other, case)
