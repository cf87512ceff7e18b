from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitlings import exercise

from .._shared.draws import Args, Floats, Rng, between
from . import _scalers
from ._scalers import RULE, Scaler, one_if_constant, unguarded


@exercise(
    compare=RULE,
    hints=[
        "This is standardising with statistics that an outlier cannot drag away.",
        "np.percentile interpolates linearly unless told otherwise. It counts from 0 to 100, "
        "and takes an axis.",
        "Get the three quartiles of each training column. Subtract the first from the third, "
        "put 1 in place of a 0, and only then divide.",
    ],
)
def robust_scale(X_train: NDArray[np.float64], X: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return X scaled, column by column, by the median and quartiles of X_train alone.

        result = (X - median) / IQR,  where IQR = 75th percentile - 25th percentile

    The p-th percentile lies at position (n - 1) * p / 100 of the sorted column,
    interpolated linearly between its neighbours, as NumPy does by default.
    A column with an IQR of 0, which need not be constant, is shifted by its median
    and divided by 1. Columns range from 1e-20 to 1e6 in size.
    A column near 1e6 may have a spread as small as 0.1.

    X_train: shape (n, d). X: shape (m, d). Returns a new array of shape (m, d).

    >>> X_train = np.array([[1.0], [2.0], [3.0], [4.0], [100.0]])  # quartiles 2, 3, 4
    >>> np.round(robust_scale(X_train, np.array([[6.0], [2.0]])), 4).tolist()
    [[1.5], [-0.5]]
    """
    ### BEGIN SOLUTION
    lower, median, upper = np.percentile(X_train, [25, 50, 75], axis=0)
    scaled: NDArray[np.float64] = (X - median) / np.where(upper == lower, 1.0, upper - lower)
    return scaled
    ### END SOLUTION


def _between(low: float, high: float, X: Floats, method: Any = "linear") -> Any:
    return np.diff(np.percentile(X, [low, high], axis=0, method=method), axis=0)[0]


_right = Scaler(partial(np.median, axis=0), partial(_between, 25, 75))

robust_scale.case(
    "an outlier", X_train=[[1, 40], [2, 0], [3, 10], [6, 50], [88, 20]], X=[[5, 50], [1, 5]]
)
robust_scale.case("quartiles between values", X_train=[[0], [4], [8], [20]], X=[[14], [2]])
robust_scale.case("square tables", X_train=[[1, 2], [5, 10]], X=[[2, 12], [9, 4]])
robust_scale.case("a constant column", X_train=[[3, 0], [3, 4]], X=[[3, 1], [5, 8], [0, 2]])
robust_scale.case("an IQR of 0", X_train=[[2], [2], [9], [2], [2]], X=[[2], [9]])
robust_scale.case("values under 1", X_train=[[0.25], [0.75]], X=[[0.5], [0.625]])
robust_scale.case("a tiny spread", X_train=[[0], [2e-20]], X=[[0], [3e-20]])
_scalers.add_cases(robust_scale, _right)


@robust_scale.hidden(draws=3)
def a_column_constant_but_for_outliers(rng: Rng) -> Args:
    args = _scalers.tables(rng, between(rng, 9, 14), 2)
    column = np.full(len(args["X_train"]), between(rng, 2, 9))
    column[:2] += [between(rng, 20, 90), -between(rng, 1, 9)]
    args["X_train"][:, rng.integers(2)] = rng.permutation(column)
    return args


def _sorted_at(X: Floats, *positions: int) -> Any:
    return np.sort(X, axis=0)[list(positions)]


def _by_position(X: Floats) -> Any:
    return np.ptp(_sorted_at(X, len(X) // 4, 3 * len(X) // 4), axis=0)


def _by_halves(X: Floats) -> Any:
    ordered, half = np.sort(X, axis=0), len(X) // 2
    return np.median(ordered[-half:], axis=0) - np.median(ordered[:half], axis=0)


_scalers.add_mistakes(robust_scale, _right)
_add = partial(_scalers.add_mistake, robust_scale)
_add(
    "only_constant_columns_guarded",
    "A column can have an IQR of 0 without being constant. Test the IQR itself.",
    replace(_right, divisor=one_if_constant),
)
_add(
    "mean_instead_of_median",
    "An outlier drags the mean along. Which centre does this scaler subtract?",
    replace(_right, centre=partial(np.mean, axis=0)),
    Scaler(partial(np.mean, axis=0), _right.spread, unguarded),
)
_add(
    "wrong_centre",
    "Subtract the median: the 50th percentile, which for an even n lies between two values.",
    replace(_right, centre=partial(np.percentile, q=25, axis=0)),
    replace(_right, centre=lambda X: np.percentile(X, [25, 75], axis=0).mean(axis=0)),
    replace(_right, centre=lambda X: _sorted_at(X, len(X) // 2)),
)
_add(
    "wrong_spread",
    "You divide by another measure of spread than the 75th percentile minus the 25th.",
    replace(_right, spread=partial(np.std, axis=0)),
    replace(_right, spread=partial(np.ptp, axis=0)),
    replace(_right, spread=lambda X: np.median(np.abs(X - np.median(X, axis=0)), axis=0)),
    replace(_right, spread=lambda X: _between(25, 75, X) / 2),
    *(replace(_right, spread=partial(_between, *p)) for p in [(10, 90), (5, 95), (50, 75)]),
)
_add(
    "quartiles_reversed",
    "Your IQR is negative. Which quartile is subtracted from which?",
    replace(_right, spread=partial(_between, 75, 25)),
)
_add(
    "percentiles_as_fractions",
    "np.percentile counts from 0 to 100. It is np.quantile that counts from 0 to 1.",
    replace(_right, spread=partial(_between, 0.25, 0.75)),
    Scaler(partial(np.percentile, q=0.5, axis=0), partial(_between, 0.25, 0.75)),
)
_add(
    "quartiles_not_interpolated",
    "Your quartiles follow another convention. The docstring gives their position, and a "
    "position between two values is interpolated linearly.",
    replace(_right, spread=_by_position),
    replace(_right, spread=_by_halves),
    *(
        replace(_right, spread=partial(_between, 25, 75, method=method))
        for method in ("lower", "higher", "nearest", "midpoint", "weibull")
    ),
)
