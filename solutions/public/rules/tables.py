"""Judging transformed tables. These rules are `Close`, and also name what a wrong table shows."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from fitlings.authoring import Case, Close, Diagnosis, conform
from fitlings.authoring.values import number_array

from .symptoms import Diagnosed

MAX_COLUMNS = 2000


@dataclass(frozen=True, kw_only=True)
class EdgeCase(Diagnosed):
    """`case.facts` marks the entries that an edge case governs. Are only those wrong?"""

    name: str
    hint: str

    def symptom(self, got: Any, case: Case) -> Diagnosis | None:
        Close.check(self, np.where(case.facts, case.expected, conform(got, case.expected)), case)
        return Diagnosis(self.name, self.hint)


@dataclass(frozen=True, kw_only=True)
class Columns(Diagnosed):
    """Tells right columns in the wrong order or number from wrong ones."""

    def symptom(self, got: Any, case: Case) -> Diagnosis | None:
        try:
            table = number_array(got)
        except ValueError:
            return None
        if table.ndim != 2 or len(table) != len(case.expected) or table.shape[1] > MAX_COLUMNS:
            return None
        yours, right = self._matches(table, case), self._matches(case.expected, case)
        surplus = yours.sum(axis=0) - right.sum(axis=0)
        if not (table.size and yours.any(axis=1).all()):
            return None
        if not surplus.any():
            hint = "You have the right columns in the wrong order. See the docstring for theirs."
            return Diagnosis("wrong_column_order", hint)
        if table.shape[1] < case.expected.shape[1] and surplus.max() <= 0:
            hint = "Each of your columns is right, but some are missing. List them by hand."
            return Diagnosis("columns_missing", hint)
        if surplus.min() >= 0:
            return Diagnosis("columns_repeated", "You have every column, but some more than once.")
        return None

    def _matches(self, table: Any, case: Case) -> Any:
        """Whether column i of `table` is expected column j."""
        return np.isclose(table[:, :, None], case.expected[:, None], self.rtol, self.atol).all(0)


@dataclass(frozen=True, kw_only=True)
class Encoded(Diagnosed):
    parts: tuple[str, ...] = ("codes", "classes")

    def symptom(self, got: Any, case: Case) -> Diagnosis | None:
        classes, expected = conform(got, case.expected)[1].tolist(), case.expected[1].tolist()
        if classes != expected == sorted(classes):
            hint = "You have the right classes, but not in sorted order. A set has no order."
            return Diagnosis("classes_not_sorted", hint)
        return None


@dataclass(frozen=True, kw_only=True)
class Filled(Diagnosed):
    """For the arguments X, in which NaN marks a gap, and `strategy`."""

    def symptom(self, got: Any, case: Case) -> Diagnosis | None:
        got, gaps = conform(got, case.expected), np.isnan(case.args["X"])
        if not np.allclose(got[~gaps], case.expected[~gaps], self.rtol, self.atol):
            return Diagnosis("known_values_changed", "Only the NaNs of X should change.")
        if np.isnan(got).any():
            hint = "Your result still holds NaN. Is each gap found, and is its filling a number?"
            return Diagnosis("gaps_remain", hint)
        # A diagnosis needs every failing case to agree, so the other strategies have passed.
        strategy = case.args["strategy"]
        hint = f'Only the strategy "{strategy}" goes wrong. Try it by hand on one short column.'
        return Diagnosis(f"wrong_{strategy}", hint)
