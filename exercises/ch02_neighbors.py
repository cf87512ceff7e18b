"""Nearest neighbours: predict from similar rows

Each function must return its result and leave its arguments unchanged.
Check your answers with: pytest grader/ -k ch02_neighbors
"""

import numpy as np
from numpy.typing import NDArray


def pairwise_distances(A: NDArray[np.float64], B: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return the Euclidean distance from every row of A to every row of B.

        result[i, j] = sqrt(sum over the columns c of (A[i, c] - B[j, c])²)

    A: shape (n, d). B: shape (m, d). Values range from 1e-12 to 1e12 in size.
    Returns shape (n, m), even when n or m is 1.

    A distance is never NaN or negative, not even between equal rows. Distances
    are judged to a millionth of the largest norm of a row of A or B.

    >>> A = np.array([[0.0, 0.0], [3.0, 0.0]])
    >>> B = np.array([[3.0, 4.0], [3.0, 0.0], [-1.0, 0.0]])
    >>> np.round(pairwise_distances(A, B), 3).tolist()
    [[5.0, 3.0, 1.0], [4.0, 0.0, 4.0]]
    """
    raise NotImplementedError  # replace this line with your code


def nearest_neighbors(
    X_train: NDArray[np.float64], X_query: NDArray[np.float64], k: int
) -> NDArray[np.int64]:
    """Return, for each query, the indices of its k nearest training rows, nearest first.

    X_train: shape (n, d), up to a few hundred rows. X_query: shape (m, d). Values
    range from 1e-20 to 1e12 in size. 1 <= k <= n. Returns shape (m, k), even when
    m or k is 1.

    The distance is Euclidean, and indices start at 0. A training row that equals
    the query counts, at distance 0. Equally distant rows may come in any order or
    choice, but none twice. Distances count as equal within a millionth of the
    largest norm of a row of X_train or X_query.

    >>> X_train = np.array([[0.0, 0.0], [5.0, 0.0], [0.0, 2.0]])
    >>> X_query = np.array([[4.0, 0.0], [0.0, 3.0]])
    >>> np.array(nearest_neighbors(X_train, X_query, 2), dtype=int).tolist()
    [[1, 0], [2, 0]]
    """
    raise NotImplementedError  # replace this line with your code


def knn_regress(
    X_train: NDArray[np.float64], y_train: NDArray[np.float64], X_query: NDArray[np.float64], k: int
) -> NDArray[np.float64]:
    """Predict each query's target as the plain mean of its k nearest training rows' targets.

    X_train: shape (n, d). y_train: shape (n,). X_query: shape (m, d). Values range
    from 1e-20 to 1e12 in size. 1 <= k <= n. Returns shape (m,), even when m is 1.

    The distance is Euclidean. A training row that equals the query counts, at
    distance 0. Use exactly k rows: among equally distant ones, any choice passes.
    Distances count as equal within a millionth of the largest norm of a row of
    X_train or X_query.

    >>> X_train = np.array([[1.0], [2.0], [3.0], [10.0]])
    >>> y_train = np.array([10.0, 20.0, 40.0, 90.0])
    >>> np.round(knn_regress(X_train, y_train, np.array([[0.0], [50.0]]), 2), 3).tolist()
    [15.0, 65.0]
    """
    raise NotImplementedError  # replace this line with your code


def knn_classify(
    X_train: NDArray[np.float64], y_train: NDArray[np.int64], X_query: NDArray[np.float64], k: int
) -> NDArray[np.int64]:
    """Predict each query's label by a vote of its k nearest training rows, one vote each.

    X_train: shape (n, d). X_query: shape (m, d). Values range from 1e-20 to 1e12 in
    size. y_train: shape (n,), any integers, even negative. 1 <= k <= n.
    Returns shape (m,), even when m is 1.

    The label with the most votes wins; a tied vote goes to the smallest label.
    The distance is Euclidean. A training row that equals the query counts, at
    distance 0. Use exactly k rows: among equally distant ones, any choice passes.
    Distances count as equal within a millionth of the largest norm of a row of
    X_train or X_query.

    >>> X_train = np.array([[1.0], [2.0], [3.0], [10.0]])
    >>> y_train = np.array([7, 7, 5, 9])
    >>> np.array(knn_classify(X_train, y_train, np.array([[0.0], [9.0]]), 3), dtype=int).tolist()
    [7, 5]
    """
    raise NotImplementedError  # replace this line with your code
