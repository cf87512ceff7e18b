from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitlings import exercise

from .._shared.draws import Args, Floats, Ints, Rng, between, labels
from ..public.rules.trees import Impurity
from . import _samples as samples


@exercise(
    compare=Impurity(rtol=1e-6, atol=1e-9),
    hints=[
        "Only how often each label occurs matters, not what the labels are.",
        "Count each distinct label, and divide by the number of labels to get its share.",
        "np.unique can return the counts. Deal with an empty y before you use the formula.",
    ],
)
def gini(y: NDArray[np.int64]) -> float:
    """Return the Gini impurity of y: the chance that two random draws from it differ.

        gini = 1 - sum over the distinct labels of (that label's share of y)²

    y: shape (n,), integers from -1,000,000 to 1,000,000. Returns a float.

    Equal labels have impurity 0.0, and so does an empty y.

    >>> round(float(gini(np.array([7, 7, 7, 2]))), 6)  # 1 - (3/4)² - (1/4)²
    0.375
    """
    ### BEGIN SOLUTION
    if len(y) == 0:
        return 0.0
    _, counts = np.unique(y, return_counts=True)
    return float(1 - np.sum((counts / len(y)) ** 2))
    ### END SOLUTION


@gini.contract
def one_dimensional(y: Ints) -> bool:
    return y.ndim == 1


gini.case("two labels", y=[0, 1, 1, 1])
gini.case("three labels", y=[5, -2, 5, 9, 5, 9])
gini.case("equal labels", y=[4, 4, 4])
gini.case("a single label", y=[3])
gini.case("no labels", y=[])


@gini.hidden(draws=4)
def zeros_and_ones(rng: Rng) -> Args:
    return dict(y=rng.permutation([0, 1, *rng.integers(0, 2, between(rng, 8, 30))]))


@gini.hidden(draws=4)
def iris_species(rng: Rng) -> Args:
    return dict(y=samples.flowers(rng, 40)[1])


@gini.hidden(draws=4)
def negative_labels(rng: Rng) -> Args:
    return dict(y=samples.classes(rng, between(rng, 5, 30)))


@gini.hidden(draws=4)
def many_large_labels(rng: Rng) -> Args:
    return dict(y=labels(rng, between(rng, 10, 40), between(rng, 5, 12)) + 10_000)


@gini.hidden(draws=3)
def nearly_equal_labels(rng: Rng) -> Args:
    y = np.full(between(rng, 2, 60), -between(rng, 200_000, 400_000))
    y[rng.integers(len(y))] += 1
    return dict(y=y)


def _add(name: str, hint: str, *formulas: Callable[[Floats, Ints], Any]) -> None:
    """Each formula gets the labels' shares, and y, which is not empty."""

    def wrong(formula: Callable[[Floats, Ints], Any]) -> Callable[[Ints], Any]:
        return lambda y: formula(np.unique(y, return_counts=True)[1] / len(y), y) if len(y) else 0.0

    for formula in formulas:
        gini.mistake(hint, name)(wrong(formula))


_add(
    "one_minus_missing",
    "That is the chance that two draws agree. The impurity is the chance that they differ.",
    lambda p, y: p @ p,
)
_add(
    "always_zero",
    "You always get 0. The shares add up to 1: is each one squared before you add them?",
    lambda p, y: 1 - p.sum(),
)
_add(
    "shares_doubled",
    "You always get -1. Do you double the shares rather than square them? ** is the power.",
    lambda p, y: 1 - 2 * p.sum(),
)
_add(
    "counts_for_shares",
    "You square the counts. What makes a count a share?",
    lambda p, y: 1 - p @ p * len(y) ** 2,
)
_add(
    "divided_once",
    "The whole share is squared: the count, and also the n below it.",
    lambda p, y: 1 - p @ p * len(y),
)
_add(
    "divided_by_the_number_of_classes",
    "A share is a count over the length of y, not over the number of distinct labels.",
    lambda p, y: 1 - p @ p * (len(y) / len(p)) ** 2,
)
_add(
    "squares_averaged",
    "The squared shares are summed, not averaged.",
    lambda p, y: 1 - np.mean(p**2),
)
_add(
    "one_minus_inside_the_sum",
    "Subtract from 1 once, after the sum, not once for each label.",
    lambda p, y: np.sum(1 - p**2),
    lambda p, y: np.sum((1 - p) ** 2),
)
_add(
    "summed_over_rows",
    "You add a term for every item of y. There is one for each distinct label.",
    lambda p, y: 1 - np.sum(p**3) * len(y),
)
_add(
    "entropy",
    "That is the entropy. Gini impurity has squares, and no logarithm.",
    lambda p, y: -p @ np.log2(p),
    lambda p, y: -p @ np.log(p),
)
_add(
    "error_rate",
    "You use only the largest share. Every label's share counts.",
    lambda p, y: 1 - p.max(),
    lambda p, y: 1 - p.max() ** 2,
)
_add(
    "two_labels_assumed",
    "Your formula is for two labels. There may be any number, with any values.",
    lambda p, y: 2 * y.mean() * (1 - y.mean()),
    lambda p, y: 2 * np.mean(y == 1) * np.mean(y != 1),
    lambda p, y: 2 * np.mean(y == 0) * np.mean(y != 0),
    lambda p, y: 1 - np.mean(y == 0) ** 2 - np.mean(y == 1) ** 2,
    lambda p, y: 2 * p[0] * (1 - p[0]),
    lambda p, y: 2 * p[-1] * (1 - p[-1]),
    lambda p, y: 2 * p.max() * (1 - p.max()),
    lambda p, y: 2 * np.mean(y == y[0]) * np.mean(y != y[0]),
    lambda p, y: 1 - p[:2] @ p[:2],
)
_add(
    "labels_assumed_from_zero",
    "You count labels from 0 upwards, but they may be any integers. Which ones occur in y?",
    lambda p, y: 1 - np.sum((np.bincount(y) / len(y)) ** 2),
    lambda p, y: 1 - sum(np.mean(y == label) ** 2 for label in range(len(p))),
    lambda p, y: 1 - np.sum(p[np.unique(y) >= 0] ** 2),
)
_add(
    "drawn_without_replacement",
    "Your two draws never pick the same item. In the docstring's formula they may.",
    lambda p, y: (1 - p @ p) * len(y) / max(len(y) - 1, 1),
)
_add(
    "shares_floored",
    "Your shares are rounded down to 0 or 1. Divide with /, not //.",
    lambda p, y: 1 - np.floor(p).sum(),
)
_add(
    "labels_compared_with_tolerance",
    "Large labels that differ by 1 are still different labels. Compare them exactly.",
    lambda p, y: 1 - np.isclose(y[:, None], y).mean(),
    lambda p, y: 1 - sum(np.isclose(y, label).mean() ** 2 for label in np.unique(y)),
)
