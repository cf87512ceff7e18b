"""Metrics: how good is a prediction?

Each function must return its result and leave its arguments unchanged.
Check your answers with: pytest grader/ -k ch01_metrics
"""

import numpy as np
from numpy.typing import NDArray


def mean_squared_error(y_true: NDArray[np.float64], y_pred: NDArray[np.float64]) -> float:
    """Return the mean of the squared differences between targets and predictions.

        MSE = sum((y_true - y_pred)²) / n

    y_true, y_pred: shape (n,). They may be tiny (1e-10), or large (1e6) and close
    together. Returns a float, which is 0.0 for a perfect prediction.

    >>> y_true, y_pred = np.array([1.0, 2.0]), np.array([2.0, 5.0])
    >>> round(float(mean_squared_error(y_true, y_pred)), 4)  # (1 + 9) / 2
    5.0
    """
    raise NotImplementedError  # replace this line with your code


def r2_score(y_true: NDArray[np.float64], y_pred: NDArray[np.float64]) -> float:
    """Return R², the share of the targets' variation that the prediction explains.

        R² = 1 - sum((y_true - y_pred)²) / sum((y_true - mean(y_true))²)

    y_true, y_pred: shape (n,). They may be tiny (1e-11), or large (1e6) and only
    about 1 apart. Returns a float.

    R² is at most 1, and negative for a prediction that is worse than the mean.
    If all of y_true is equal (it is then a whole number), return 1.0 if y_pred
    equals it exactly, and else 0.0.

    >>> y_true, y_pred = np.array([1.0, 3.0, 5.0]), np.array([1.0, 4.0, 4.0])
    >>> round(float(r2_score(y_true, y_pred)), 4)  # 1 - 2/8
    0.75
    """
    raise NotImplementedError  # replace this line with your code


def accuracy(y_true: NDArray[np.int64], y_pred: NDArray[np.int64]) -> float:
    """Return the share of the predictions that are right.

        accuracy = (number of positions i where y_pred[i] equals y_true[i]) / n

    y_true, y_pred: class labels of shape (n,). Labels are any integers, negative
    or large (1e8), in any number of classes. Returns a float from 0 to 1.

    >>> round(float(accuracy(np.array([7, 7, 2, 5]), np.array([7, 2, 2, 5]))), 4)
    0.75
    """
    raise NotImplementedError  # replace this line with your code
