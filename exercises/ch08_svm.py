"""Support vector machines and kernels

Each function must return its result and leave its arguments unchanged.
Check your answers with: pytest grader/ -k ch08_svm
"""

import numpy as np
from numpy.typing import NDArray


def hinge_loss(y: NDArray[np.int64], scores: NDArray[np.float64]) -> float:
    """Return the mean hinge loss: how far the rows fall short of their margins.

        mean(max(0, 1 - y * scores))

    y: shape (n,), of -1s and +1s. scores: shape (n,), decision values of sizes up to 1e12.
    Returns a float. Even a shortfall of a millionth counts.

    >>> float(hinge_loss(np.array([1, -1]), np.array([3.0, 0.5])))  # (0 + 1.5) / 2
    0.75
    """
    raise NotImplementedError  # replace this line with your code


def margin_width(coef: NDArray[np.float64]) -> float:
    """Return the full width of a linear SVM's margin, from one side to the other.

        2 / ‖coef‖, where ‖coef‖ is the Euclidean length

    coef: shape (d,), without the intercept, and not all 0. Its length is from 1e-25 to 1e12.
    Returns a float.

    >>> round(float(margin_width(np.array([3.0, -4.0]))), 6)  # 2 / 5
    0.4
    """
    raise NotImplementedError  # replace this line with your code


def polynomial_kernel(
    A: NDArray[np.float64], B: NDArray[np.float64], degree: int, gamma: float, coef0: float
) -> NDArray[np.float64]:
    """Return the polynomial kernel of every row of A with every row of B.

        result[i, j] = (gamma * dot(A[i], B[j]) + coef0) ** degree

    A: shape (m, d). B: shape (n, d). Their sizes run from 1e-6 to 1e6. Returns shape (m, n).
    1 <= degree <= 5 and gamma > 0. coef0 may be 0 or negative, and so may the result.

    >>> A, B = np.array([[1.0, 2.0]]), np.array([[2.0, 1.0], [0.0, -4.0]])
    >>> np.round(polynomial_kernel(A, B, 3, 0.5, 1.0), 6).tolist()
    [[27.0, -27.0]]
    """
    raise NotImplementedError  # replace this line with your code


def rbf_kernel(A: NDArray[np.float64], B: NDArray[np.float64], gamma: float) -> NDArray[np.float64]:
    """Return the Gaussian (RBF) kernel of every row of A with every row of B.

        result[i, j] = exp(-gamma * ‖A[i] - B[j]‖²), with the Euclidean length

    A: shape (m, d). B: shape (n, d). gamma > 0. Returns shape (m, n).

    The values' sizes run from 1e-11 to 1e6, and gamma * ‖row‖² may reach 100,000. For that,
    direct differences and the expanded square ‖a‖² + ‖b‖² - 2 a·b are both accurate enough.

    >>> A, B = np.array([[1.0, 2.0]]), np.array([[1.0, 2.0], [2.0, 3.0]])
    >>> np.round(rbf_kernel(A, B, 0.5), 4).tolist()  # exp(0) and exp(-1)
    [[1.0, 0.3679]]
    """
    raise NotImplementedError  # replace this line with your code


def fit_svm(
    K: NDArray[np.float64], y: NDArray[np.int64], C: float
) -> tuple[NDArray[np.float64], float]:
    """Fit a soft-margin SVM from its kernel matrix. Return (alphas, bias).

    With v = alphas * y, the alphas maximise the dual, and the bias then minimises the primal:

        dual   = sum(alphas) - v @ K @ v / 2,   for 0 <= alphas <= C and sum(v) = 0
        primal = v @ K @ v / 2 + C * sum(max(0, 1 - y * (K @ v + bias)))

    K: shape (n, n), the kernel of n <= 12 distinct rows: symmetric, positive semidefinite,
    and with entries of at most 30.
    y: shape (n,), of -1s and +1s; both occur. 0.01 <= C <= 5.
    alphas: shape (n,); the support vectors are the rows with alpha > 0. bias: a float.

    A row with 0 < alpha < C lies exactly on its margin, which gives the bias. There may be
    no such row. Any bias that minimises the primal is then right, but neither an average over
    the support vectors nor the bias that SMO's last step leaves need do so.

    Any solver passes if both constraints hold to 1e-6 * C, and (primal - dual) / primal is
    under 0.01. Enough for the alphas: SMO on random pairs, until 100 passes in a row change
    nothing, or 1,000 projected gradient steps of size 1 / (the largest eigenvalue of K).

    >>> K = np.array([[1.0, 3.0], [3.0, 9.0]])  # the linear kernel of the points 1 and 3
    >>> alphas, bias = fit_svm(K, np.array([-1, 1]), 1.0)
    >>> np.round(alphas, 1).tolist(), round(float(bias))
    ([0.5, 0.5], -2)
    """
    raise NotImplementedError  # replace this line with your code


def svm_decision(
    K: NDArray[np.float64], y: NDArray[np.int64], alphas: NDArray[np.float64], bias: float
) -> NDArray[np.float64]:
    """Return a kernel SVM's decision value for each query: not its sign, but the value itself.

        result[i] = sum over j of alphas[j] * y[j] * K[i, j], plus bias

    K: shape (m, n), the kernel of m queries against n training rows.
    y: shape (n,), the training labels, -1 or +1. alphas: shape (n,), at least 0.
    Even an alpha of 1e-20 counts, since K may be as large as 1e20. Returns shape (m,).

    >>> K, y = np.array([[1.0, 0.5]]), np.array([1, -1])
    >>> np.round(svm_decision(K, y, np.array([2.0, 2.0]), 0.25), 6).tolist()  # 2 - 1 + 0.25
    [1.25]
    """
    raise NotImplementedError  # replace this line with your code
