"""Rules for splits and trees. They look each split up in a recorded table, and search for none.

The facts of a set of rows are a dict:

costs      (d, n): `costs[f, i]` is the size-weighted child impurity when the i + 1 rows that are
           lowest in feature f go left; inf where that leaves a side empty
good       a split is a best one if its cost is at most this
gains      whether a best split lowers the impurity at all
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from fitlings import Case, Close, Diagnosis, Mismatch, Row, Rule, conform
from fitlings.authoring.values import describe, is_numeric

NO_LABELS = Diagnosis(
    "no_labels_not_handled", "What does your formula give for an empty y? See the docstring."
)
EMPTY_SIDE = Diagnosis(
    "empty_side",
    "Your split sends every row the same way. Skip each threshold that leaves a side empty, and "
    "look at what the docstring wants when no threshold is left.",
)
STRICT = Diagnosis(
    "strict_threshold",
    "Your threshold would be right for <. But a row that equals the threshold goes left.",
)
NO_GAIN = Diagnosis(
    "needs_a_gain",
    "A split that lowers the impurity by nothing is still a split, even if all of y is equal. "
    "What does your best score start from, and when do you give up?",
)
NOT_NONE = Diagnosis(
    "no_split_not_handled",
    "When every column is constant there is no candidate at all. Return a plain None then.",
)
EXTRA_ITEMS = Diagnosis(
    "extra_items", "Return just the pair (feature, threshold), without the impurity."
)
TOO_DEEP = Diagnosis(
    "too_deep",
    "Your tree splits at max_depth. The root is at depth 0, so max_depth=0 is a single leaf. "
    "Check the comparison, and that both recursive calls count one more level.",
)
STOPS_EARLY = Diagnosis(
    "stops_too_early",
    "You make a leaf where a split is due. Only max_depth (the root is at depth 0), equal "
    "targets or constant columns stop the growth: a small node, or a gain of nothing, does not.",
)
PURE_SPLIT = Diagnosis(
    "pure_node_split",
    "You split a node whose targets are all equal. Compare the targets themselves: their "
    "computed variance need not be exactly 0.",
)
NOT_BEST = Diagnosis(
    "not_a_best_split",
    "A node does not use a best split for the rows that reach it. Check the criterion, the "
    "weighting of the two sides, and which rows each recursive call gets.",
)
WRONG_LEAF = Diagnosis(
    "wrong_leaf_value",
    "A leaf holds the wrong value. It comes from the rows that reach it: their most common "
    'label for "gini" (the smallest on a tie), their mean for "mse".',
)
WRONG_FORM = Diagnosis(
    "wrong_node_form",
    'Every node is a dict: a leaf has only the key "value", and any other node has exactly '
    '"feature", "threshold", "left" and "right".',
)
_SPLIT_KEYS = {"feature", "threshold", "left", "right"}


@dataclass(frozen=True, kw_only=True)
class Impurity(Close):
    def check(self, got: Any, case: Case) -> None:
        try:
            super().check(got, case)
        except Mismatch as wrong:
            if not len(case.args["y"]):
                wrong.diagnosis = NO_LABELS
            raise


@dataclass(frozen=True, kw_only=True)
class BestSplit(Rule):
    parts: tuple[str, ...] = ("feature", "threshold")

    def check(self, got: Any, case: Case) -> None:
        X, rows = case.args["X"], [Row("result", got, case.expected)]
        if case.expected is None:
            if got is not None:
                is_split = _cost(got, case) is not None
                message = "Every column is constant, so your result should be None."
                raise Mismatch(message, rows, diagnosis=EMPTY_SIDE if is_split else NOT_NONE)
            return
        if got is None or (isinstance(got, tuple | list) and all(item is None for item in got)):
            diagnosis = None if case.facts["gains"] else NO_GAIN
            raise Mismatch("You found no split, but there is one.", rows, diagnosis=diagnosis)
        if isinstance(got, tuple | list) and len(got) > 2 and _cost(got[:2], case) is not None:
            message = f"Your result is {describe(got)}, but should be (feature, threshold)."
            raise Mismatch(message, rows, kind="shape", diagnosis=EXTRA_ITEMS)
        _check_split(got, case.expected, X, case.facts)

    def same(self, got: Any, other: Any, case: Case) -> bool:
        yours, theirs = _cost(got, case), _cost(other, case)
        if yours is None or theirs is None:
            return got is other or super().same(got, other, case)
        return math.isclose(yours, theirs)


class _Fault(NamedTuple):
    mismatch: Mismatch
    detail: float
    """A cost or a leaf's value: it tells two faults of one kind apart."""


@dataclass(frozen=True, kw_only=True)
class GreedyTree(Rule):
    """The facts map `node_key` to the facts of each set of rows that a right tree can hold.

    Beside those of a split, they have the `value` of a leaf, its `tolerance`, whether the rows
    are `pure`, and one best `split` or None.
    """

    def check(self, got: Any, case: Case) -> None:
        for fault in _faults(got, case):
            raise fault.mismatch

    def same(self, got: Any, other: Any, case: Case) -> bool:
        """Faults are compared, not trees, since two trees may settle their ties differently."""
        yours, theirs = (
            {(fault.mismatch.diagnosis, f"{fault.detail:.6g}") for fault in _faults(tree, case)}
            for tree in (got, other)
        )
        return yours == theirs


def node_key(reached: Any) -> str:
    """A name for the rows that a boolean mask selects."""
    return np.packbits(reached).tobytes().hex()


def _faults(tree: Any, case: Case) -> Iterator[_Fault]:
    """The shallowest fault on each path from the root."""
    X = case.args["X"]
    pending = [(tree, "tree", 0, np.ones(len(X), bool))]
    for node, label, depth, reached in pending:
        if fault := _node_fault(node, label, depth, reached, case):
            yield fault
        elif "value" not in node:
            left = X[:, int(node["feature"])] <= float(node["threshold"])
            pending += [
                (node[side], f'{label}["{side}"]', depth + 1, reached & goes)
                for side, goes in [("left", left), ("right", ~left)]
            ]


def _node_fault(node: Any, label: str, depth: int, reached: Any, case: Case) -> _Fault | None:
    facts = case.facts[node_key(reached)]

    def fault(message: str, diagnosis: Diagnosis | None, *rows: Row, detail: float = 0) -> _Fault:
        where = f"\nThe rows of X that reach it: {np.flatnonzero(reached).tolist()}" * bool(depth)
        return _Fault(Mismatch(f"At {label}: {message}{where}", rows, diagnosis=diagnosis), detail)

    if not isinstance(node, dict):
        return fault(f"This is {describe(node)}, but should be a dict.", WRONG_FORM)
    stop = _reason_to_stop(facts, depth, case.args["max_depth"])
    if node.keys() == {"value"}:
        if not stop:
            message = "This is a leaf, but should be split."
            return fault(message, STOPS_EARLY, Row("node", node, facts["split"]))
        value, row = node["value"], Row("value", node["value"], facts["value"])
        if not _is_number(value):
            return fault(f"The value is {describe(value)}, not a number.", WRONG_LEAF, row)
        if abs(value - facts["value"]) <= facts["tolerance"]:
            return None
        return fault("The leaf's value is wrong.", WRONG_LEAF, row, detail=value)
    if node.keys() != _SPLIT_KEYS:
        wanted = ["value"] if stop else sorted(_SPLIT_KEYS)
        return fault("The keys are wrong.", WRONG_FORM, Row("keys", list(node), wanted))
    if stop:
        return fault(f"This is split, but should be a leaf: {stop[0]}.", stop[1])
    split, X = (node["feature"], node["threshold"]), case.args["X"][reached]
    try:
        _check_split(split, facts["split"], X, facts)
    except Mismatch as wrong:
        cost = _cost(split, Case({"X": X}, None, facts)) or 0
        diagnosis = wrong.diagnosis if wrong.diagnosis is STRICT else NOT_BEST
        return fault(wrong.message, diagnosis, *wrong.rows, detail=cost)
    return None


def _reason_to_stop(facts: Any, depth: int, max_depth: int) -> tuple[str, Diagnosis] | None:
    if depth == max_depth:
        return "it is at max_depth", TOO_DEEP
    if facts["pure"]:
        return "its targets are all equal", PURE_SPLIT
    return None if facts["split"] else ("every column is constant in its rows", EMPTY_SIDE)


def _check_split(got: Any, best: Any, X: Any, facts: Any) -> None:
    feature, threshold = _read_split(got, X)
    cost = _recorded(facts, feature, X[:, feature] <= threshold)
    if cost <= facts["good"]:
        return
    rows = [Row("feature", feature, best[0]), Row("threshold", threshold, best[1])]
    is_strict = _recorded(facts, feature, X[:, feature] < threshold) <= facts["good"]
    if cost == math.inf:
        message = "Your split leaves one side empty."
        raise Mismatch(message, rows, diagnosis=STRICT if is_strict else EMPTY_SIDE)
    rows.append(Row("weighted impurity", cost, float(facts["costs"].min())))
    message = "Another split has a lower impurity. The one shown is best; any as good passes."
    raise Mismatch(message, rows, diagnosis=STRICT if is_strict else None)


def _read_split(got: Any, X: Any) -> tuple[int, float]:
    feature, threshold = conform(got, (0, 0.0), ("feature", "threshold"))
    if feature not in range(X.shape[1]):
        message = f"Your feature should be the index of a column, from 0 to {X.shape[1] - 1}."
        raise Mismatch(f"{message} Your (feature, threshold) is {(feature, threshold)!r:.60}.")
    if not _is_number(threshold):
        raise Mismatch("Your threshold is far too large.")
    return int(feature), float(threshold)


def _cost(got: Any, case: Case) -> float | None:
    """The recorded cost of a split, or None if `got` is no split."""
    X = case.args["X"]
    try:
        feature, threshold = _read_split(got, X)
    except Mismatch:
        return None
    return _recorded(case.facts, feature, X[:, feature] <= threshold)


def _recorded(facts: Any, feature: int, left: Any) -> float:
    # No row on the left wraps round to the last entry, which has none on the right.
    return float(facts["costs"][feature, np.count_nonzero(left) - 1])


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and is_numeric(value)
