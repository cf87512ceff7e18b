from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

import fitkernels
from fitlings import exercise

from .._shared.draws import Args, Floats, Rng, log_uniform
from ..public.rules.trees import BestSplit
from . import _samples as samples
from ._search import Masks, Split, deviations, gini, search, size, split_facts, variance, weighted
from ._split_mistakes import add_cost_mistake, add_search_mistakes, cutting_between_rows
from ._split_parts import add_edge_themes, allow_any_best_split


@exercise(
    compare=BestSplit(),
    reference=fitkernels.best_mse_split,
    hints=[
        "The search is that of best_gini_split. Only the score of a side changes.",
        "A side's size times its variance is its sum of squared distances from its own mean.",
        "For each feature, and each distinct value of it but the largest, mask the rows that go "
        "left and add up that sum for both sides. Keep the lowest, starting from infinity.",
    ],
)
def best_mse_split(X: NDArray[np.float64], y: NDArray[np.float64]) -> tuple[int, float] | None:
    """Return the (feature, threshold) whose two sides have the lowest variance of y.

    A row goes left when X[row, feature] <= threshold. Among the splits that
    leave neither side empty, minimise

        (n_left * var(y_left) + n_right * var(y_right)) / n

    where var is the mean squared distance from that side's own mean (0 for one row).

    X: shape (n, d); values may repeat. y: shape (n,). Both may be as tiny as 1e-20
    or as huge as 1e14. Distinct values differ by at least a millionth of their size.

    Any best split passes, with any threshold that gives it, and the rounding of
    mean(y²) - mean(y)² is forgiven. A split that gains nothing still counts, even
    if all targets are equal: return None only when every column is constant.

    >>> X = np.array([[1.0, 10.0], [3.0, 20.0], [2.0, 30.0], [4.0, 40.0]])
    >>> feature, threshold = best_mse_split(X, np.array([1.0, 2.0, 8.0, 9.0]))
    >>> int(feature), bool(20 <= threshold < 30)
    (1, True)
    """
    ### BEGIN SOLUTION
    # With y centred, a left side that sums to s leaves -s on the right, and the split lowers
    # the weighted variance by s² / (n_left * n_right). So one running sum scores every cut.
    centred = y - y.mean()
    best, highest = None, -np.inf
    for feature, column in enumerate(X.T):
        order = column.argsort()
        values = column[order]
        (cuts,) = (values[:-1] < values[1:]).nonzero()
        if cuts.size:
            n_left = cuts + 1
            gains = centred[order].cumsum()[cuts] ** 2 / (n_left * (len(y) - n_left))
            winner = gains.argmax()
            if gains[winner] > highest:
                below, above = values[cuts[winner]], values[cuts[winner] + 1]
                # Halfway across the gap, unless that rounds up to the value above it.
                threshold = min(below / 2 + above / 2, np.nextafter(above, below))
                best, highest = (feature, float(threshold)), gains[winner]
    return best
    ### END SOLUTION


allow_any_best_split(best_mse_split, variance)
best_mse_split.equivalent(
    "gains[winner] > highest -> gains[winner] >= highest", because="any best split passes"
)

best_mse_split.case("one clean cut", X=[[4, 1.5], [1, 2.5], [3, 3.5], [2, 4.5]], y=[1, 2, 8, 9])
best_mse_split.case("sides of different sizes", X=[[1], [2], [3], [4], [5]], y=[0, 0, 0, 2, 4])
best_mse_split.case("one far target", X=[[0.4], [0.1], [0.3], [0.2]], y=[90, 10, 30, 20])
best_mse_split.case("repeated values", X=[[1], [1], [1], [2], [2], [3]], y=[0, 0, 6, 6, 6, 1])
best_mse_split.case("a constant column", X=[[5, 2], [5, 1]], y=[0.5, 1.5])
best_mse_split.case("nothing to gain", X=[[0, 0], [0, 1], [1, 0], [1, 1]], y=[2, 4, 4, 2])
best_mse_split.case("equal targets", X=[[1], [2]], y=[3, 3])
best_mse_split.case("every column constant", X=[[2, 7], [2, 7]], y=[0, 1])


def _deviation(side: Masks, y: Floats) -> Any:
    return np.sqrt(variance(side, y))


def _absolute_error(side: Masks, y: Floats) -> Any:
    return np.abs(deviations(side, y)).sum(axis=-1) / size(side)


def _sample_variance(side: Masks, y: Floats) -> Any:
    """NaN for a single row, as NumPy gives."""
    return variance(side, y) * size(side) / (size(side) - 1)


def _sample_variance_or_zero(side: Masks, y: Floats) -> Any:
    return variance(side, y) * size(side) / np.maximum(size(side) - 1, 1)


def _contest(rng: Rng, *rivals: Any) -> Args:
    searches = (partial(search, cost=weighted(rival)) for rival in rivals)
    return samples.defeating(lambda: samples.noisy(rng, samples.amounts, 14), variance, *searches)


@best_mse_split.hidden(draws=3)
def noisy_targets_and_features_close_together(rng: Rng) -> Args:
    args = _contest(rng, _deviation, _absolute_error)
    return dict(args, X=samples.crowded(rng, args["X"]))


@best_mse_split.hidden(draws=3)
def close_contests(rng: Rng) -> Args:
    return _contest(rng, _sample_variance_or_zero)


@best_mse_split.hidden(draws=3)
def iris_on_a_tiny_scale(rng: Rng) -> Args:
    def draw() -> Args:
        X = samples.tiny(rng, samples.flowers(rng)[0])
        return dict(X=X[:, :2], y=X[:, 3])

    return samples.defeating(draw, variance, partial(cutting_between_rows, impurity=variance))


@best_mse_split.hidden(draws=3)
def huge_targets_and_constant_columns(rng: Rng) -> Args:
    args = samples.two_valued(rng, samples.amounts)
    return dict(args, y=args["y"] * log_uniform(rng, 1e11, 1e12))


add_edge_themes(best_mse_split, variance, samples.amounts)
add_search_mistakes(best_mse_split, variance)
_add = partial(add_cost_mistake, best_mse_split)
_add(
    "standard_deviation",
    "You weight each side's standard deviation. The docstring wants its variance.",
    weighted(_deviation),
)
_add(
    "absolute_error",
    "You average the absolute distances from the mean. A variance averages their squares.",
    weighted(_absolute_error),
)
_add(
    "sample_variance",
    "Your variance divides by one less than the side's size. Here it divides by the size.",
    weighted(_sample_variance_or_zero),
    weighted(_sample_variance),
)
_add(
    "weighted_twice",
    "A sum of squares is already a variance times the side's size. You weight it again.",
    weighted(lambda side, y: variance(side, y) * size(side)),
)
_add(
    "gini_of_the_targets",
    "You score the sides by Gini impurity, which treats targets as labels. Use their variance.",
    weighted(gini),
)


def _add_ceiling(ceiling: float) -> None:
    @best_mse_split.mistake("A variance can be huge. What does your best score start from?")
    def best_score_starts_too_low(X: Floats, y: Floats) -> Split:
        is_reached = split_facts(X, y, variance)["good"] < ceiling
        return best_mse_split(X, y) if is_reached else None


for _ceiling in (1, 1e9):
    _add_ceiling(_ceiling)


@best_mse_split.mistake("A fixed epsilon swamps tiny variances. Compare the scores as they are.")
def epsilon_in_the_comparison(X: Floats, y: Floats) -> Split:
    return search(X, y, lambda left, y: 0) if y.var() < 1e-12 else best_mse_split(X, y)
