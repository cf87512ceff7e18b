from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from fitlings import exercise

from . import _scalers
from ._scalers import RULE, Scaler, unguarded


@exercise(
    compare=RULE,
    hints=[
        "In each column, the smallest training value should become 0 and the largest 1.",
        "axis=0 gives one minimum and one maximum a column. Take both from X_train.",
        "Work out each column's range, put 1 in place of a range of 0, and only then divide.",
    ],
)
def min_max_scale(X_train: NDArray[np.float64], X: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return X scaled, column by column, so that the range of X_train becomes [0, 1].

        result = (X - min) / (max - min)

    min and max come from X_train alone. Do not clip: a value beyond the training
    range lands outside [0, 1]. A column whose training values are all equal is
    shifted by min and divided by 1. Columns range from 1e-20 to 1e6 in size.
    A column near 1e6 may have a spread as small as 0.1.

    X_train: shape (n, d). X: shape (m, d). Returns a new array of shape (m, d).

    >>> X_train = np.array([[1.0, 7.0], [5.0, 7.0]])
    >>> np.round(min_max_scale(X_train, np.array([[6.0, 9.0]])), 4).tolist()
    [[1.25, 2.0]]
    """
    ### BEGIN SOLUTION
    low, high = X_train.min(axis=0), X_train.max(axis=0)
    scaled: NDArray[np.float64] = (X - low) / np.where(high == low, 1.0, high - low)
    return scaled
    ### END SOLUTION


_right = Scaler(partial(np.min, axis=0), partial(np.ptp, axis=0))
_bare = replace(_right, divisor=unguarded)

min_max_scale.case("two columns", X_train=[[1, 10], [2, 50], [5, 20]], X=[[2, 30], [4, 50]])
min_max_scale.case("beyond the training range", X_train=[[2], [4], [10]], X=[[0], [14]])
min_max_scale.case("square tables", X_train=[[-1, 2], [-5, 7]], X=[[-2, 3], [-4, 6]])
min_max_scale.case("a constant column", X_train=[[3, 0], [3, 4]], X=[[3, 1], [5, 3], [0, 2]])
min_max_scale.case("values under 1", X_train=[[0.25], [0.75]], X=[[0.5], [0.625]])
min_max_scale.case("a tiny range", X_train=[[0], [4e-20]], X=[[1e-20], [4e-20]])
_scalers.add_cases(min_max_scale, _right)

_scalers.add_mistakes(min_max_scale, _right, [_bare])
_add = partial(_scalers.add_mistake, min_max_scale)
_add(
    "clipped",
    "A value beyond the training range belongs outside [0, 1]. Do not clip it.",
    lambda train, X: np.clip(_right(train, X), 0, 1),
    lambda train, X: np.clip(_bare(train, X), 0, 1),
    lambda train, X: _right(train, np.clip(X, train.min(axis=0), train.max(axis=0))),
)
_add(
    "divided_by_the_maximum",
    "You divide by the maximum. After the shift, how large is the largest training value?",
    replace(_right, spread=partial(np.max, axis=0)),
    replace(_right, spread=partial(np.max, axis=0), divisor=_scalers.one_if_constant),
)
_add(
    "wrong_centre",
    "Which training value should become 0? Subtract that one.",
    replace(_right, centre=partial(np.mean, axis=0)),
    replace(_right, centre=partial(np.max, axis=0)),
)
_add(
    "wrong_spread",
    "You divide by the standard deviation. This scaler divides by the range.",
    replace(_right, spread=partial(np.std, axis=0)),
)
_add(
    "range_reversed",
    "Your minimum and maximum have changed places somewhere.",
    replace(_right, spread=lambda X: -np.ptp(X, axis=0)),
    lambda train, X: _right(-train, -X),
)
_add(
    "scaled_to_minus_one_and_one",
    "You send the training range to [-1, 1]. It should go to [0, 1].",
    lambda train, X: 2 * _right(train, X) - 1,
)
