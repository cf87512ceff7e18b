"""Judging a closed-form ridge fit."""

from dataclasses import dataclass
from typing import Any

from fitlings import Case

from .lines import CloseFit


@dataclass(frozen=True, kw_only=True)
class RidgeFit(CloseFit):
    def same(self, got: Any, other: Any, case: Case) -> bool:
        # On wide data a wrong penalty can leave a singular system, whose solution is noise.
        rows, columns = case.args["X"].shape
        both_wrong = columns >= rows and self.mismatch(other, case) is not None
        return both_wrong or super().same(got, other, case)
