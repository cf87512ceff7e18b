"""Rules for distances and neighbours. They read recorded distances and choices, and find none."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from fitlings import Case, Close, Diagnosis, Mismatch, Row, Rule, conform
from fitlings.authoring.rules import MAX_ROWS

NEGATIVE_ROOT = Diagnosis(
    "root_of_a_negative",
    "You get NaN for equal rows. Rounding can push |a|² + |b|² - 2 a·b just below 0: what "
    "should happen to it before the square root?",
)
NOT_SORTED = Diagnosis(
    "not_nearest_first",
    "These are the right neighbours, but the nearest must come first. Note that np.argpartition "
    "promises no order, although it often sorts a small array.",
)
REPEATED = Diagnosis(
    "neighbor_repeated",
    "You list one training row twice. Looking a distance up by its value finds the same row for "
    "equal distances: sort the indices instead.",
)
EQUAL_ROW_SKIPPED = Diagnosis(
    "equal_row_skipped",
    "A training row that equals the query is its nearest neighbour, at distance 0. Do you leave "
    "it out, or get NaN for it from the root of a number just below 0?",
)
EQUAL_DISTANCES = Diagnosis(
    "equal_distances_mishandled",
    "You go wrong where training rows are equally far away. Use exactly k rows, each of them "
    "once: not all that tie, and not one for each distinct distance.",
)
TIED_VOTE = Diagnosis(
    "tied_vote",
    "When labels tie for the most votes, the smallest of them wins, whichever is nearer or was "
    "counted first.",
)


@dataclass(frozen=True, kw_only=True)
class Distances(Close):
    """The facts are the error allowed."""

    def allowed(self, expected: Any, label: str, case: Case) -> Any:
        return case.facts

    def check(self, got: Any, case: Case) -> None:
        got = conform(got, case.expected)
        try:
            super().check(got, case)
        except Mismatch as wrong:
            if (abs(np.where(np.isnan(got), 0, got) - case.expected) <= case.facts).all():
                wrong.diagnosis = NEGATIVE_ROOT
            raise
        if (got < 0).any():
            raise Mismatch("A distance is never negative.", [Row("smallest", got.min(), 0.0)])


@dataclass(frozen=True, kw_only=True)
class NearestFirst(Rule):
    """The facts are the `distances` of all queries to all rows, and the `tolerance` of a tie."""

    def check(self, got: Any, case: Case) -> None:
        yours, right = _distances(got, case), _distances(case.expected, case)
        got, tolerance = conform(got, case.expected).astype(int), case.facts["tolerance"]
        repeats = (np.diff(np.sort(got)) == 0).any(axis=1)
        wrong = np.flatnonzero(repeats | (abs(yours - right) > tolerance).any(axis=1))
        if not wrong.size:
            return
        first = wrong[0]
        rows = [
            Row(f"result[{first}]", got[first], case.expected[first]),
            Row("their distances", yours[first], right[first]),
        ]
        diagnosis = None
        nearest_last = np.roll(np.sort(case.facts["distances"]), -1, axis=1)[:, : got.shape[1]]
        if not right[wrong, 0].any() and (abs(yours - nearest_last)[wrong] <= tolerance).all():
            diagnosis = EQUAL_ROW_SKIPPED
        elif (abs(np.sort(yours) - right) <= tolerance).all():
            diagnosis = REPEATED if repeats.any() else NOT_SORTED
        message = f"The neighbours are wrong for {len(wrong)} of {len(got)} queries."
        raise Mismatch(message, rows, diagnosis=diagnosis)

    def same(self, got: Any, other: Any, case: Case) -> bool:
        if _has_ties(case):
            return self.mismatch(other, case) is not None
        try:
            gaps = abs(_distances(got, case) - _distances(other, case))
        except Mismatch:
            return super().same(got, other, case)
        return bool((gaps <= case.facts["tolerance"]).all())


@dataclass(frozen=True, kw_only=True)
class AnyNeighbors(Rule):
    """A prediction from any k nearest rows. The facts are:

    right      a row for each query, of the predictions that some choice of neighbours gives
    tolerance  the error allowed in a prediction
    ties       whether some query has equally distant rows among its nearest
    leaders    for a vote, a row for each query of the labels that can tie for the most votes
    """

    def check(self, got: Any, case: Case) -> None:
        got, facts = conform(got, case.expected), case.facts

        def among(choices: Any) -> Any:
            return (abs(got.astype(float)[:, None] - choices) <= facts["tolerance"]).any(axis=1)

        wrong = np.flatnonzero(~among(facts["right"]))
        if not wrong.size:
            return
        allowed = facts["tolerance"] or None
        rows = [Row(f"result[{i}]", got[i], case.expected[i], allowed) for i in wrong[:MAX_ROWS]]
        message = f"The prediction is wrong for {len(wrong)} of {len(got)} queries."
        if facts["ties"]:
            message += " Any choice among equally distant rows would pass."
        if "leaders" in facts and among(facts["leaders"]).all():
            raise Mismatch(message, rows, diagnosis=TIED_VOTE)
        # A diagnosis needs every failing case to agree, so those without ties have passed.
        raise Mismatch(message, rows, diagnosis=EQUAL_DISTANCES if facts["ties"] else None)

    def same(self, got: Any, other: Any, case: Case) -> bool:
        return _has_ties(case) or super().same(got, other, case)


def _has_ties(case: Case) -> bool:
    """Two forms of one mistake may choose differently in such a case."""
    return bool(case.facts["ties"])


def _distances(got: Any, case: Case) -> Any:
    """The recorded distance of each row that `got` names."""
    got, recorded = conform(got, case.expected), case.facts["distances"]
    n = recorded.shape[1]
    invalid = np.argwhere(~((got >= 0) & (got < n) & (got == np.floor(got.astype(float)))))
    if invalid.size:
        at = tuple(invalid[0].tolist())
        message = f"Each value should be the index of a row of X_train, from 0 to {n - 1}."
        raise Mismatch(message, [Row(f"result{list(at)}", got[at], case.expected[at])])
    return np.take_along_axis(recorded, got.astype(int), axis=1)
