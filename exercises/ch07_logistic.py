"""Logistic and softmax regression

Each function must return its result and leave its arguments unchanged.
Check your answers with: pytest grader/ -k ch07_logistic
"""

import numpy as np
from numpy.typing import NDArray


def sigmoid(z: float | NDArray[np.float64]) -> float | NDArray[np.float64]:
    """Turn log-odds into probabilities, element by element.

        sigmoid(z) = 1 / (1 + exp(-z))

    z: a float, or an array of any shape, with values from -1000 to 1000.
    Returns a number for a float, and otherwise a new array of z's shape.
    A 0-d array counts as a number.

    Every value must be within 1e-12 of the truth, so 0 at -1000 and 1 at 1000, never NaN.
    An overflow warning costs nothing.

    >>> np.round(sigmoid(np.array([-1000.0, 0.0, 2.0])), 4).tolist()
    [0.0, 0.5, 0.8808]
    """
    raise NotImplementedError  # replace this line with your code


def logit(p: float | NDArray[np.float64]) -> float | NDArray[np.float64]:
    """Turn probabilities into log-odds, element by element: the inverse of the sigmoid.

        logit(p) = ln(p / (1 - p))

    p: a float, or an array of any shape, with values from 0 to 1, both included.
    Returns a number for a float, and otherwise a new array of p's shape.
    A 0-d array counts as a number.

    The result is -inf at 0 and inf at 1, for a plain float too. It is finite everywhere
    else, even at 1e-300, so do not clip p. Each value must be within a millionth of its
    size, or within 1e-9. A warning costs nothing.

    >>> np.round(logit(np.array([0.0, 0.2, 0.9, 1.0])), 4).tolist()
    [-inf, -1.3863, 2.1972, inf]
    """
    raise NotImplementedError  # replace this line with your code


def log_loss(y: NDArray[np.int64], logits: NDArray[np.float64]) -> float:
    """Return the mean binary cross-entropy, where p = sigmoid(logits):

        mean(-y * ln(p) - (1 - y) * ln(1 - p))

    y: shape (n,), of 0s and 1s. logits: shape (n,), from -1000 to 1000. Returns a float.

    The result may be off by 1e-5 of its size, or by 1e-9, for extreme logits too: a logit of
    1000 costs 0 if y is 1, and 1000 if y is 0. So clipping p, or adding to it, is wrong.

    >>> round(float(log_loss(np.array([1, 0]), np.array([0.0, 1000.0]))), 2)  # (ln 2 + 1000) / 2
    500.35
    """
    raise NotImplementedError  # replace this line with your code


def logistic_regression(
    X: NDArray[np.float64], y: NDArray[np.int64], alpha: float
) -> tuple[NDArray[np.float64], float]:
    """Fit logistic regression. Return (coef, intercept), the w and b that minimise

        log_loss(y, X @ w + b) + alpha * sum(w²) / 2

    where log_loss is the mean over the rows, as in the exercise of that name.

    X: shape (n, d), n <= 20, d <= 3, no column of ones. y: shape (n,), of 0s and 1s; both occur.
    0.1 <= alpha <= 2. coef: shape (d,). intercept: a float, which is not penalised.

    The features are of order 1, but neither centred nor standardised. Do not rescale them.
    Any solver passes if its objective is within 0.01% of the lowest. Enough for that: 2,000
    gradient steps from zeros, of any fixed size from 0.1 to 0.5.

    >>> coef, intercept = logistic_regression(np.array([[0.0], [2.0]]), np.array([0, 1]), 0.27)
    >>> np.round(coef, 1).tolist(), round(float(intercept), 1)
    ([1.0], -1.0)
    """
    raise NotImplementedError  # replace this line with your code


def softmax(logits: NDArray[np.float64]) -> NDArray[np.float64]:
    """Turn each row of logits into probabilities that add up to 1.

        result[i, k] = exp(logits[i, k]) / sum(exp(logits[i, :]))

    logits: shape (n, classes), classes >= 2, from -1000 to 1000. Returns a new array of that shape.

    Each value may be off by 1e-6 of its size, or by 1e-9, for extreme logits too. One row may
    be near 1000 and the next near -1000, and one row may hold both.

    >>> np.round(softmax(np.array([[0.0, 1.0], [1000.0, 1000.0]])), 3).tolist()
    [[0.269, 0.731], [0.5, 0.5]]
    """
    raise NotImplementedError  # replace this line with your code


def cross_entropy(y: NDArray[np.int64], logits: NDArray[np.float64]) -> float:
    """Return the mean cross-entropy, where p = softmax(logits), row by row:

        mean over the rows i of -ln(p[i, y[i]])

    y: shape (n,), class indices from 0 to classes - 1; some classes may not occur.
    logits: shape (n, classes), classes >= 2, from -1000 to 1000. Returns a float.

    The result may be off by 1e-5 of its size, or by 1e-9, on rows of any mix of scales:
    a true class 2000 below the best costs 2000. So clipping p, or adding to it, is wrong.

    >>> logits = np.array([[0.0, 0.0], [1000.0, 0.0]])
    >>> round(float(cross_entropy(np.array([0, 1]), logits)), 2)  # (ln 2 + 1000) / 2
    500.35
    """
    raise NotImplementedError  # replace this line with your code


def softmax_regression(
    X: NDArray[np.float64], y: NDArray[np.int64], alpha: float
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Fit softmax regression. Return (coef, intercept), the W and b that minimise

        cross_entropy(y, X @ W.T + b) + alpha * sum(W²) / 2

    where cross_entropy is the mean over the rows, as in the exercise of that name.

    X: shape (n, d), n <= 20, d <= 3, no column of ones. y: shape (n,), holding every index from
    0 to classes - 1, with 2 to 4 classes. 0.1 <= alpha <= 2.
    coef: shape (classes, d), for two classes too. intercept: shape (classes,); it is not
    penalised, so adding one number to all of it gives another right answer.

    The features are of order 1, but neither centred nor standardised. Do not rescale them.
    Any solver passes if its objective is within 0.01% of the lowest. Enough for that: 2,000
    gradient steps from zeros, of any fixed size from 0.1 to 0.5.

    >>> coef, b = softmax_regression(np.array([[0.0], [2.0]]), np.array([0, 1]), 0.54)
    >>> np.round(coef, 1).tolist(), round(float(b[1] - b[0]), 1)
    ([[-0.5], [0.5]], -1.0)
    """
    raise NotImplementedError  # replace this line with your code
