"""Decision trees: one question at a time

Each function must return its result and leave its arguments unchanged.
Check your answers with: pytest grader/ -k ch09_trees
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def gini(y: NDArray[np.int64]) -> float:
    """Return the Gini impurity of y: the chance that two random draws from it differ.

        gini = 1 - sum over the distinct labels of (that label's share of y)²

    y: shape (n,), integers from -1,000,000 to 1,000,000. Returns a float.

    Equal labels have impurity 0.0, and so does an empty y.

    >>> round(float(gini(np.array([7, 7, 7, 2]))), 6)  # 1 - (3/4)² - (1/4)²
    0.375
    """
    raise NotImplementedError  # replace this line with your code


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
    raise NotImplementedError  # replace this line with your code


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
    raise NotImplementedError  # replace this line with your code


def fit_tree(
    X: NDArray[np.float64], y: NDArray[np.int64 | np.float64], max_depth: int, criterion: str
) -> dict[str, Any]:
    """Grow a decision tree greedily, and return it as nested dicts with exactly these keys.

        a split:  {"feature": int, "threshold": float, "left": tree, "right": tree}
        a leaf:   {"value": number}

    A row goes left when X[row, feature] <= threshold. With criterion
      "gini": y holds integers from -99 to 99. Split as best_gini_split does. A leaf's
              value is the most common label of its rows, the smallest on a tie.
      "mse":  y holds floats. Split as best_mse_split does. A leaf's value is the mean.

    A node is a leaf exactly when it is at max_depth (the root is at depth 0), or its
    targets are all equal, or every column is constant in its rows. Otherwise it is
    split, however few its rows and even if that gains nothing.

    X: shape (n, d). y: shape (n,). Floats may be as tiny as 1e-20 or as huge as 1e14;
    distinct values differ by at least a millionth of their size. 0 <= max_depth <= 9.
    Any tree passes in which every split is a best one for the rows that reach it.

    >>> X = np.array([[1.0], [2.0], [3.0], [4.0]])
    >>> tree = fit_tree(X, np.array([1.0, 2.0, 8.0, 9.0]), 1, "mse")
    >>> bool(2 <= tree["threshold"] < 3), round(float(tree["right"]["value"]), 3)
    (True, 8.5)
    """
    raise NotImplementedError  # replace this line with your code


def predict_tree(tree: dict[str, Any], X: NDArray[np.float64]) -> NDArray[np.int64 | np.float64]:
    """Return the value of the leaf that each row of X reaches.

        a split:  {"feature": int, "threshold": float, "left": tree, "right": tree}
        a leaf:   {"value": number}

    A row goes left when X[row, feature] <= threshold, so also when they are equal.
    The tree may be a single leaf, or up to 7 levels deep. A leaf holds a float or
    a small integer, 0 included, and one tree may hold both kinds.

    X: shape (n, d), n >= 1. Its values may be as tiny as 1e-20, or only a millionth
    of their size above a threshold. Returns shape (n,), even when n is 1.

    >>> tree = {"feature": 1, "threshold": 2.5, "left": {"value": 7}, "right": {"value": 9}}
    >>> X = np.array([[0.0, 3.0], [9.0, 2.5]])
    >>> np.array(predict_tree(tree, X), dtype=int).tolist()
    [9, 7]
    """
    raise NotImplementedError  # replace this line with your code
