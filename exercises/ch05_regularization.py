"""Regularisation: ridge, lasso and elastic net

Each function must return its result and leave its arguments unchanged.
Check your answers with: pytest grader/ -k ch05_regularization
"""

import numpy as np
from numpy.typing import NDArray


def ridge_closed_form(
    X: NDArray[np.float64], y: NDArray[np.float64], alpha: float
) -> tuple[NDArray[np.float64], float]:
    """Fit ridge regression exactly. Return (coef, intercept), the w and b that minimise

        sum((y - X @ w - b)²) + alpha * sum(w²)

    X: shape (n, d), with no constant column; d may exceed n. y: shape (n,). alpha > 0.
    coef: shape (d,). intercept: a float, which is not penalised.

    The data is not centred. X is of a size from 0.01 to 1000, and y from 1e-12 to 1e8.
    Do not rescale the columns. The system to solve is well conditioned.
    Any direct method (solve, inv, pinv, lstsq, QR, SVD) is accurate enough.

    >>> X, y = np.array([[0.0], [1.0], [2.0]]), np.array([1.0, 3.0, 5.0])
    >>> coef, intercept = ridge_closed_form(X, y, 2.0)  # least squares has slope 2
    >>> np.round(coef, 4).tolist(), round(float(intercept), 4)
    ([1.0], 2.0)
    """
    raise NotImplementedError  # replace this line with your code


def soft_threshold(z: float | NDArray[np.float64], threshold: float) -> float | NDArray[np.float64]:
    """Move each value towards 0 by `threshold`, stopping at 0. This gives lasso its zeros.

        z - threshold   where z > threshold
        z + threshold   where z < -threshold
        0               elsewhere

    z: a float, or an array of any shape, with sizes from 1e-20 to 1e7, or 0. threshold >= 0.
    Returns a number for a float, and otherwise a new array of z's shape.
    A 0-d array counts as a number.

    >>> (np.round(soft_threshold(np.array([-3.0, 0.5, 2.5]), 1.0), 6) + 0.0).tolist()
    [-2.0, 0.0, 1.5]
    """
    raise NotImplementedError  # replace this line with your code


def lasso(
    X: NDArray[np.float64], y: NDArray[np.float64], alpha: float
) -> tuple[NDArray[np.float64], float]:
    """Fit the lasso. Return (coef, intercept), the w and b that minimise

        sum((y - X @ w - b)²) / (2n) + alpha * sum(|w|)

    X: shape (n, d), with d <= 4 and d < n <= 20. y: shape (n,), not constant.
    0.05 <= alpha <= 5. coef: shape (d,). intercept: a float, which is not penalised.

    The data is of order 1, but neither centred nor standardised. Do not rescale the columns:
    none is constant, or nearly a mix of the others.
    Any solver passes if its objective is within 0.01% of the lowest. Enough for that: 2,000
    soft-thresholded gradient steps of size 0.1, or 200 rounds of coordinate descent.

    >>> X, y = np.array([[0.0], [2.0]]), np.array([1.0, 5.0])
    >>> coef, intercept = lasso(X, y, 0.5)  # least squares has slope 2
    >>> np.round(coef, 1).tolist(), round(float(intercept), 1)
    ([1.5], 1.5)
    """
    raise NotImplementedError  # replace this line with your code


def elastic_net(
    X: NDArray[np.float64], y: NDArray[np.float64], alpha: float, l1_ratio: float
) -> tuple[NDArray[np.float64], float]:
    """Fit the elastic net. Return (coef, intercept), the w and b that minimise

        sum((y - X @ w - b)²) / (2n)
            + alpha * l1_ratio * sum(|w|) + alpha * (1 - l1_ratio) * sum(w²) / 2

    X: shape (n, d), with d <= 4 and d < n <= 20. y: shape (n,), not constant.
    0.05 <= alpha <= 5. 0 <= l1_ratio <= 1, both ends included: 1 is the lasso.
    coef: shape (d,). intercept: a float, which is not penalised.

    The data is of order 1, but neither centred nor standardised. Do not rescale the columns:
    none is constant, or nearly a mix of the others.
    Any solver passes if its objective is within 0.01% of the lowest. Enough for that: 2,000
    soft-thresholded gradient steps of size 0.1, or 200 rounds of coordinate descent.

    >>> X, y = np.array([[0.0], [2.0]]), np.array([1.0, 5.0])
    >>> coef, intercept = elastic_net(X, y, 1.0, 0.5)  # least squares has slope 2
    >>> np.round(coef, 1).tolist(), round(float(intercept), 1)
    ([1.0], 2.0)
    """
    raise NotImplementedError  # replace this line with your code
