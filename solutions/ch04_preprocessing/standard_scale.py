from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from fitlings import exercise

from .._shared.draws import Args, Rng
from . import _scalers
from ._scalers import RULE, Scaler, Statistic, one_if_constant, one_if_zero, unguarded


@exercise(
    compare=RULE,
    hints=[
        "There are two steps: learn two numbers a column from X_train, then apply them to X.",
        "axis=0 gives one statistic a column, and broadcasting applies them to every row.",
        "Find the constant columns by comparing each column's largest and smallest value, and "
        "put 1 in place of their deviations before you divide.",
    ],
)
def standard_scale(X_train: NDArray[np.float64], X: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return X standardised, column by column, with statistics learnt from X_train alone.

        result = (X - mean) / std

    std is the population standard deviation, which divides by n and not by n - 1.
    A column whose training values are all equal is shifted by its mean and divided
    by 1. Beware: rounding makes the computed std of [0.1, 0.1, 0.1] 1e-17, not 0,
    while a column that really varies may be as small as 1e-20 (or as large as 1e6).
    A column near 1e6 may have a spread as small as 0.1 (the rounding of
    mean(x²) - mean(x)² is forgiven there).

    X_train: shape (n, d). X: shape (m, d). Returns a new array of shape (m, d).

    >>> X_train = np.array([[1.0, 7.0], [5.0, 7.0]])
    >>> np.round(standard_scale(X_train, np.array([[6.0, 9.0]])), 4).tolist()
    [[1.5, 2.0]]
    """
    ### BEGIN SOLUTION
    # Compare the values themselves: their computed deviation need not be exactly 0.
    is_constant = X_train.min(axis=0) == X_train.max(axis=0)
    deviation = np.where(is_constant, 1.0, X_train.std(axis=0))
    scaled: NDArray[np.float64] = (X - X_train.mean(axis=0)) / deviation
    return scaled
    ### END SOLUTION


_right = Scaler(partial(np.mean, axis=0), partial(np.std, axis=0), one_if_constant)
_usual = [replace(_right, divisor=divisor) for divisor in (one_if_zero, unguarded)]

standard_scale.case(
    "two columns", X_train=[[1, 10], [1, 20], [5, 20], [5, 70]], X=[[7, 30], [0, 10], [4, 90]]
)
standard_scale.case("one new row", X_train=[[0], [4]], X=[[5]])
standard_scale.case("square tables", X_train=[[1, 2], [5, 8]], X=[[2, 11], [9, 5]])
standard_scale.case("a constant column", X_train=[[3, 0], [3, 4]], X=[[3, 1], [5, 8], [0, 2]])
standard_scale.case("a constant column of 0.1", X_train=[[0.1], [0.1], [0.1]], X=[[0.1], [2.1]])
standard_scale.case("values under 1", X_train=[[0.25], [0.75]], X=[[0.5], [0.625]])
standard_scale.case("a tiny spread", X_train=[[0], [1e-20]], X=[[0], [1e-20]])
_scalers.add_cases(standard_scale, _right)


@standard_scale.hidden(draws=3)
def a_constant_column_of_decimals(rng: Rng) -> Args:
    # Three equal values have one sum in any order, so every way of averaging rounds alike.
    inexact = [value for value in (np.arange(1, 200) / 10).tolist() if 3 * value / 3 != value]
    args = _scalers.tables(rng, 3, 2)
    args["X_train"][:, rng.integers(2)] = rng.choice(inexact)
    return args


_scalers.add_mistakes(standard_scale, _right, _usual[:1])
_add = partial(_scalers.add_mistake, standard_scale)


def _with_spread(spread: Statistic) -> list[Scaler]:
    return [replace(scaler, spread=spread) for scaler in (_right, *_usual)]


_add(
    "deviation_compared_with_zero",
    "The computed deviation of equal values need not be exactly 0. Ask whether the values "
    "themselves are all equal.",
    _usual[0],
)
_add(
    "sample_deviation",
    "Your deviation divides by n - 1. The population deviation divides by n.",
    *_with_spread(partial(np.std, axis=0, ddof=1)),
)
_add(
    "divided_by_the_variance",
    "You divide by the variance. How is the standard deviation related to it?",
    *_with_spread(partial(np.var, axis=0)),
)
_add(
    "squares_not_averaged",
    "The deviation is the root of the MEAN squared distance. You take the root of the sum.",
    *_with_spread(lambda X: X.std(axis=0) * np.sqrt(len(X))),
)
_add(
    "wrong_spread",
    "You divide by another measure of spread than the standard deviation.",
    *_with_spread(partial(np.ptp, axis=0)),
    *_with_spread(lambda X: np.abs(X - X.mean(axis=0)).mean(axis=0)),
)
_add(
    "wrong_centre",
    "You subtract the median or the minimum. Standardising subtracts the mean.",
    replace(_right, centre=partial(np.median, axis=0)),
    replace(_right, centre=partial(np.min, axis=0)),
)
