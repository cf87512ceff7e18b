from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

import fitkernels
from fitlings import exercise

from .._shared.draws import Args, Floats, Ints, Rng
from ..public.rules.trees import BestSplit
from . import _samples as samples
from ._search import Masks, Split, gini, search, shares, size, weighted
from ._split_mistakes import add_cost_mistake, add_search_mistakes, cutting_between_rows
from ._split_parts import add_edge_themes, allow_any_best_split


@exercise(
    compare=BestSplit(),
    reference=fitkernels.best_gini_split,
    hints=[
        "Only the gaps between a column's distinct values matter, so there are few splits to try.",
        "Loop over the features, and over each one's distinct values but the largest. Score each "
        "as a threshold, and remember the best so far.",
        "Start with no split and an infinite best score. For a candidate, mask the rows that go "
        "left, take the Gini impurity of each side's labels, and weight each by its side's size.",
    ],
)
def best_gini_split(X: NDArray[np.float64], y: NDArray[np.int64]) -> tuple[int, float] | None:
    """Return the (feature, threshold) whose two sides have the lowest Gini impurity.

    A row goes left when X[row, feature] <= threshold. Among the splits that
    leave neither side empty, minimise

        (n_left * gini(y_left) + n_right * gini(y_right)) / n

    where gini is 1 minus the sum of each label's squared share of that side.

    X: shape (n, d), as tiny as 1e-20 or as huge as 1e14; values may repeat. Distinct
    values differ by at least a millionth of their size. y: shape (n,), integers
    from -99 to 99.

    Any best split passes, with any threshold that gives it. A split that gains
    nothing still counts, even if all labels are equal: return None only when
    every column is constant.

    >>> X = np.array([[1.0, 10.0], [3.0, 20.0], [2.0, 30.0], [4.0, 40.0]])
    >>> feature, threshold = best_gini_split(X, np.array([7, 7, 9, 9]))
    >>> int(feature), bool(20 <= threshold < 30)
    (1, True)
    """

    ### BEGIN SOLUTION
    def size_times_gini(counts: NDArray[np.int64]) -> NDArray[np.float64]:
        sizes = counts.sum(axis=1)
        return np.asarray(sizes - (counts**2).sum(axis=1) / sizes)

    is_label = y[:, None] == np.unique(y)
    best, lowest = None, np.inf
    for feature, column in enumerate(X.T):
        order = column.argsort()
        values = column[order]
        # Row i counts each label among the i + 1 lowest values, so one sweep scores every cut.
        counts = is_label[order].cumsum(axis=0)
        (cuts,) = (values[:-1] < values[1:]).nonzero()
        if cuts.size:
            scores = size_times_gini(counts[cuts]) + size_times_gini(counts[-1] - counts[cuts])
            winner = scores.argmin()
            if scores[winner] < lowest:
                below, above = values[cuts[winner]], values[cuts[winner] + 1]
                # Halfway across the gap, unless that rounds up to the value above it.
                threshold = min(below / 2 + above / 2, np.nextafter(above, below))
                best, lowest = (feature, float(threshold)), scores[winner]
    return best
    ### END SOLUTION


allow_any_best_split(best_gini_split, gini)
best_gini_split.equivalent(
    "scores[winner] < lowest -> scores[winner] <= lowest", because="any best split passes"
)
for _total in ("counts", "(counts ** 2)"):
    best_gini_split.equivalent(
        f"{_total}.sum(axis=1) -> {_total}.mean(axis=1)",
        because="the two sizes add up to n, so every score is scaled and shifted alike",
    )

best_gini_split.case("one clean cut", X=[[4, 1.5], [1, 2.5], [3, 3.5], [2, 4.5]], y=[0, 0, 1, 1])
best_gini_split.case(
    "sides of different sizes", X=[[1], [2], [3], [4], [5], [6], [7]], y=[0, 0, 0, 0, 1, 0, 1]
)
best_gini_split.case(
    "three labels",
    X=[[0.5, 1], [0.1, 2], [0.4, 3], [0.2, 4], [0.3, 5], [0.6, 6]],
    y=[-1, 5, -1, 5, 2, -1],
)
best_gini_split.case("repeated values", X=[[1], [1], [1], [2], [2], [3]], y=[0, 0, 1, 1, 1, 0])
best_gini_split.case("a constant column", X=[[5, 2], [5, 1]], y=[0, 1])
best_gini_split.case("nothing to gain", X=[[0, 0], [0, 1], [1, 0], [1, 1]], y=[0, 1, 1, 0])
best_gini_split.case("equal labels", X=[[1], [2]], y=[3, 3])
best_gini_split.case("every column constant", X=[[2, 7], [2, 7]], y=[0, 1])


def _entropy(side: Masks, y: Ints) -> Any:
    p = shares(side, y)
    return -(p * np.log(np.where(p > 0, p, 1))).sum(axis=-1)


def _error_rate(side: Masks, y: Ints) -> Any:
    return 1 - shares(side, y).max(axis=-1)


@best_gini_split.hidden(draws=4)
def noisy_labels(rng: Rng) -> Args:
    unsorted = partial(cutting_between_rows, impurity=gini)
    return samples.defeating(lambda: samples.noisy(rng, samples.classes), gini, unsorted)


@best_gini_split.hidden(draws=3)
def close_contests(rng: Rng) -> Args:
    rivals = (partial(search, cost=weighted(rival)) for rival in (_entropy, _error_rate))
    return samples.defeating(lambda: samples.noisy(rng, samples.classes, 30), gini, *rivals)


@best_gini_split.hidden(draws=4)
def iris_as_huge_values_close_together(rng: Rng) -> Args:
    X, species = samples.flowers(rng)
    return dict(X=samples.crowded(rng, X), y=species)


@best_gini_split.hidden(draws=3)
def tiny_values_and_constant_columns(rng: Rng) -> Args:
    args = samples.two_valued(rng, samples.classes)
    return dict(args, X=samples.tiny(rng, args["X"]))


add_edge_themes(best_gini_split, gini, samples.classes)
add_search_mistakes(best_gini_split, gini)
add_cost_mistake(
    best_gini_split,
    "entropy",
    "That is the best split by entropy. Gini impurity has squares, and no logarithm.",
    weighted(_entropy),
)
add_cost_mistake(
    best_gini_split,
    "error_rate",
    "You count the rows outside each side's majority. Gini impurity uses every label's share.",
    weighted(_error_rate),
)
add_cost_mistake(
    best_gini_split,
    "shares_of_all_rows",
    "A label's share is its count on one side, over the size of that side, not over n.",
    weighted(lambda side, y: 1 - ((shares(side, y) * size(side)[..., None] / len(y)) ** 2).sum(-1)),
)
_FROM_ZERO = "Labels may be negative, far apart, and more than two. Which ones occur in y?"
add_cost_mistake(
    best_gini_split,
    "labels_assumed_from_zero",
    _FROM_ZERO,
    weighted(
        lambda side, y: 1 - (shares(side, y)[..., np.isin(np.unique(y), [0, 1])] ** 2).sum(-1)
    ),
    weighted(lambda side, y: 1 - (shares(side, y)[..., np.unique(y) >= 0] ** 2).sum(-1)),
    weighted(lambda side, y: (p := side @ y / size(side)) * (1 - p)),
    weighted(lambda side, y: (p := side @ (y == 1).astype(float) / size(side)) * (1 - p)),
)


@best_gini_split.mistake(_FROM_ZERO, name="labels_assumed_from_zero")
def counted_with_bincount(X: Floats, y: Ints) -> Split:
    split = best_gini_split(X, y)
    if split:
        np.bincount(y)
    return split
