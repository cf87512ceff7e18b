"""Linear regression: lines, planes and polynomials

Each function must return its result and leave its arguments unchanged.
Check your answers with: pytest grader/ -k ch03_linear
"""

import numpy as np
from numpy.typing import NDArray


def fit_line(x: NDArray[np.float64], y: NDArray[np.float64]) -> tuple[float, float]:
    """Return (slope, intercept) of the least-squares line through the points (x, y).

    They minimise sum((y - slope * x - intercept)²). With mx and my the two means,

        slope = sum((x - mx) * (y - my)) / sum((x - mx)²)

    and the line passes through the point (mx, my).

    x, y: shape (n,), with n ≥ 2, in any order. Values of x may repeat but are not
    all equal; those of y may be. Both range from 1e-5 to 1e4 in size, and are not
    centred, but the spread of x is at least a thousandth of its size. Any method
    that finds this line is accepted. Returns two floats.

    >>> slope, intercept = fit_line(np.array([0.0, 1.0, 2.0]), np.array([1.0, 2.0, 6.0]))
    >>> round(float(slope), 4), round(float(intercept), 4)
    (2.5, 0.5)
    """
    raise NotImplementedError  # replace this line with your code


def normal_equation(
    X: NDArray[np.float64], y: NDArray[np.float64]
) -> tuple[NDArray[np.float64], float]:
    """Fit a linear model by least squares, and return (coef, intercept).

    They minimise sum((y - X @ coef - intercept)²), with no penalty of any kind.

    X: shape (n, d), with n > d and no column of ones. y: shape (n,).
    coef: shape (d,), also when d is 1. intercept: a float.

    Features range from 1e-3 to 1e3 in size and are not centred; y is on any scale.
    There is always exactly one answer: with a column of ones added, X has a
    condition number under 1e4. inv, solve, pinv, lstsq and QR are all accepted.

    >>> X = np.array([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]])
    >>> coef, intercept = normal_equation(X, np.array([5.0, 7.0, 8.0, 10.0]))
    >>> np.round(coef, 4).tolist(), round(float(intercept), 4)
    ([2.0, 3.0], 5.0)
    """
    raise NotImplementedError  # replace this line with your code


def predict_linear(
    X: NDArray[np.float64], coef: NDArray[np.float64], intercept: float
) -> NDArray[np.float64]:
    """Return a linear model's prediction for each row of X.

        prediction[i] = X[i, 0] * coef[0] + ... + X[i, d-1] * coef[d-1] + intercept

    X: shape (n, d), on any scale, with no column of ones. coef: shape (d,).
    Returns shape (n,), also when n or d is 1. Predictions may be negative.

    >>> X = np.array([[1.0, 2.0], [3.0, 0.0], [0.0, 0.0]])
    >>> np.round(predict_linear(X, np.array([10.0, 1.0]), 0.5), 4).tolist()
    [12.5, 30.5, 0.5]
    """
    raise NotImplementedError  # replace this line with your code


def polynomial_features(
    X: NDArray[np.float64], degree: int, include_bias: bool = True
) -> NDArray[np.float64]:
    """Return every product of up to `degree` features, each once, as columns.

    Columns go by rising degree, and within a degree in dictionary order. For the
    features a, b, c and degree 3 they are

        1,  a, b, c,  aa, ab, ac, bb, bc, cc,
        aaa, aab, aac, abb, abc, acc, bbb, bbc, bcc, ccc

    The column of ones is left out if include_bias is False.

    X: shape (n, d), with d ≤ 4, from 1e-4 to 1e4 in size, zeros and negatives
    included. Columns that happen to be equal are all kept. degree: 1 to 6.
    Returns shape (n, number of terms).

    >>> np.round(polynomial_features(np.array([[2.0, 3.0]]), 2), 4).tolist()
    [[1.0, 2.0, 3.0, 4.0, 6.0, 9.0]]
    """
    raise NotImplementedError  # replace this line with your code


def gradient_descent(
    X: NDArray[np.float64], y: NDArray[np.float64], learning_rate: float, epochs: int
) -> tuple[NDArray[np.float64], float]:
    """Return (coef, intercept) after exactly `epochs` steps of gradient descent.

    The loss is mean(r²), for the residual r = X @ coef + intercept - y. Start with
    every parameter at 0. In each epoch, work out r once, on all the rows. Then
    subtract learning_rate times its gradient from each parameter:

        gradient for coef[j]   = (2/n) * sum(r * X[:, j])
        gradient for intercept = (2/n) * sum(r)

    X: shape (n, d), with d < 10, used as it is. y: shape (n,), from 1e-14 to 1e12
    in size. epochs: 1 to 100. coef: shape (d,). intercept: a float.
    learning_rate is small enough to be stable. Never stop early: the answer is
    where the steps end, not the best fit.

    >>> X, y = np.array([[1.0], [2.0]]), np.array([2.0, 4.0])
    >>> coef, intercept = gradient_descent(X, y, learning_rate=0.1, epochs=1)
    >>> np.round(coef, 4).tolist(), round(float(intercept), 4)
    ([1.0], 0.6)
    """
    raise NotImplementedError  # replace this line with your code
