"""Preprocessing: scaling, encoding and filling gaps

Each function must return its result and leave its arguments unchanged.
Check your answers with: pytest grader/ -k ch04_preprocessing
"""

import numpy as np
from numpy.typing import NDArray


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
    raise NotImplementedError  # replace this line with your code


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
    raise NotImplementedError  # replace this line with your code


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
    raise NotImplementedError  # replace this line with your code


def one_hot_encode(train_values: NDArray[np.str_], values: NDArray[np.str_]) -> NDArray[np.float64]:
    """Return one row for each of `values`, with a 1 in the column of its category.

    There is one column for each distinct string in train_values, in the order that
    sorted() gives: "10" before "9", and "Pike" before "eel". Strings match only if
    they are exactly equal. All other entries are 0, so a value that is not in
    train_values gets a row of zeros.

    train_values: shape (n,). values: shape (m,). Returns shape (m, categories), as
    floats, integers or booleans.

    >>> train_values = np.array(["red", "blue", "red"])
    >>> encoded = one_hot_encode(train_values, np.array(["red", "green", "blue"]))
    >>> np.array(encoded, dtype=int).tolist()
    [[0, 1], [0, 0], [1, 0]]
    """
    raise NotImplementedError  # replace this line with your code


def label_encode(labels: NDArray[np.str_]) -> tuple[NDArray[np.int64], NDArray[np.str_]]:
    """Return (codes, classes), which turn string labels into the integers 0, 1, 2, ...

    classes holds each distinct label once, in the order that sorted() gives: "10"
    before "9", and "Pike" before "eel". Case and spaces count.
    codes[i] is the position of labels[i] in classes.

    labels: shape (n,). codes: shape (n,). classes: shape (number of classes,).

    >>> codes, classes = label_encode(np.array(["red", "blue", "red"]))
    >>> [int(code) for code in codes], [str(name) for name in classes]
    ([1, 0, 1], ['blue', 'red'])
    """
    raise NotImplementedError  # replace this line with your code


def impute(
    X_train: NDArray[np.float64], X: NDArray[np.float64], strategy: str
) -> NDArray[np.float64]:
    """Return the table X with each NaN replaced by a statistic of that column of X_train.

    strategy says which statistic of the column's known (not NaN) training values:

        "mean"           their mean
        "median"         their median; for an even count, midway between the middle two
        "most_frequent"  the commonest value; on a tie, the smallest of those tied

    X_train: shape (n, d). X: shape (m, d). Both may hold NaN, but no column of
    X_train is all NaN. Values range from 1e-12 to 1e6 in size, and may be 0,
    negative or fractional; only exactly equal ones are the same value.
    Returns shape (m, d), with the known values of X as they were.

    >>> X_train = np.array([[1.0], [np.nan], [2.0], [9.0]])
    >>> np.round(impute(X_train, np.array([[np.nan], [7.0]]), "mean"), 4).tolist()
    [[4.0], [7.0]]
    """
    raise NotImplementedError  # replace this line with your code


def function_transform(
    X: NDArray[np.float64], func: np.ufunc, columns: list[int]
) -> NDArray[np.float64]:
    """Return the table X with `func` applied to the listed columns.

    X: shape (n, d), on any scale. The caller's array must not change.
    func: an elementwise NumPy function, such as np.log or np.sqrt. It is defined on
    the listed columns, but perhaps not on the others.
    columns: distinct positions from 0 to d - 1, in any order; there may be none.
    Returns shape (n, d), with every column in its old place.

    >>> X = np.array([[4.0, -9.0, 16.0]])
    >>> np.round(function_transform(X, np.sqrt, [2, 0]), 4).tolist()
    [[2.0, -9.0, 4.0]]
    """
    raise NotImplementedError  # replace this line with your code
