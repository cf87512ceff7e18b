"""Distance, neighbour and split kernels."""

from libc.math cimport sqrt
from libc.stdint cimport int64_t

import numpy as np


cdef matrix(value, name):
    array = np.ascontiguousarray(value, dtype=np.float64)
    if array.ndim != 2 or array.size == 0:
        raise ValueError(f"{name} must be a non-empty 2-D array, not of shape {array.shape}")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} contains NaN or infinity")
    return array


cdef squared_distances(const double[:, ::1] A, const double[:, ::1] B):
    if A.shape[1] != B.shape[1]:
        raise ValueError(f"the inputs have {A.shape[1]} and {B.shape[1]} columns")
    result = np.zeros((A.shape[0], B.shape[0]))
    cdef double[:, ::1] out = result
    cdef Py_ssize_t i, j, f
    with nogil:
        for i in range(A.shape[0]):
            for j in range(B.shape[0]):
                for f in range(A.shape[1]):
                    out[i, j] += (A[i, f] - B[j, f]) * (A[i, f] - B[j, f])
    return result


def pairwise_distances(A, B):
    """Euclidean distances between the rows of A and the rows of B."""
    return np.sqrt(squared_distances(matrix(A, "A"), matrix(B, "B")))


def nearest_neighbors(X_train, X_query, k):
    """Indices of the k nearest training rows, nearest first, ties to the lowest index."""
    squares = squared_distances(matrix(X_query, "X_query"), matrix(X_train, "X_train"))
    if not 1 <= k <= squares.shape[1]:
        raise ValueError(f"k must be from 1 to {squares.shape[1]}, not {k}")
    return np.argsort(squares, axis=1, kind="stable")[:, :k].copy()


cdef best_split(X, y, bint gini):
    cdef const double[:, ::1] x = X
    cdef const int64_t[:, ::1] order = np.argsort(X, axis=0, kind="stable")
    cdef Py_ssize_t n = x.shape[0], f, i, feature = -1
    cdef const int64_t[::1] code = np.unique(y, return_inverse=True)[1]
    cdef const int64_t[::1] total = np.bincount(code)
    cdef int64_t[::1] left = np.zeros_like(total)
    cdef const double[::1] target = np.zeros(n) if gini else y - y[0]
    cdef double mean = np.mean(target), all_squares = np.square(total).sum()
    cdef double on_left, on_right, score, best = -1, a, b, threshold = 0
    cdef int64_t c
    with nogil:
        for f in range(x.shape[1]):
            left[:] = 0
            on_left, on_right = 0, all_squares
            for i in range(1, n):
                if gini:
                    c = code[order[i - 1, f]]
                    on_left += 2 * left[c] + 1
                    on_right -= 2 * (total[c] - left[c]) - 1
                    left[c] += 1
                    score = (on_left * (n - i) + on_right * i) / (i * (n - i))
                else:
                    on_left += target[order[i - 1, f]] - mean
                    score = abs(on_left) / sqrt(i * (n - i))
                a, b = x[order[i - 1, f], f], x[order[i, f], f]
                if a < b and score > best:
                    best, feature, threshold = score, f, a / 2 + b / 2
                    if not a <= threshold < b:
                        threshold = a
    return None if feature < 0 else (feature, threshold)


cdef samples(X, y, bint gini):
    X = matrix(X, "X")
    y = np.asarray(y, dtype=None if gini else np.float64)
    if y.shape != (len(X),):
        raise ValueError(f"y must have shape ({len(X)},), not {y.shape}")
    if y.dtype.kind == "f" and not np.isfinite(y).all():
        raise ValueError("y contains NaN or infinity")
    return X, y


def best_gini_split(X, y):
    """The (feature, threshold) of least Gini impurity, or None if every column is constant."""
    X, y = samples(X, y, True)
    return best_split(X, y, True)


def best_mse_split(X, y):
    """The (feature, threshold) of least variance, or None if every column is constant."""
    X, y = samples(X, y, False)
    return best_split(X, y, False)


def fit_tree(X, y, max_depth, criterion):
    """A greedy CART tree as nested dicts."""
    if criterion not in ("gini", "mse"):
        raise ValueError(f"criterion must be 'gini' or 'mse', not {criterion!r}")
    gini = criterion == "gini"
    root = {}
    pending = [(root, 0, *samples(X, y, gini))]
    while pending:
        node, depth, X, y = pending.pop()
        values, counts = np.unique(y, return_counts=True)
        split = None if depth == max_depth or len(values) == 1 else best_split(X, y, gini)
        if split is None:
            node["value"] = (values[counts.argmax()] if gini else y[0] + (y - y[0]).mean()).item()
            continue
        node.update(feature=split[0], threshold=split[1], left={}, right={})
        goes_left = X[:, split[0]] <= split[1]
        pending.append((node["left"], depth + 1, X[goes_left], y[goes_left]))
        pending.append((node["right"], depth + 1, X[~goes_left], y[~goes_left]))
    return root


def predict_tree(tree, X):
    """The value of the leaf that each row of X reaches."""
    cdef const double[:, ::1] x = matrix(X, "X")
    cdef Py_ssize_t i, feature
    values = []
    for i in range(x.shape[0]):
        node = tree
        while "value" not in node:
            feature = node["feature"]
            if not 0 <= feature < x.shape[1]:
                raise ValueError(f"a node uses feature {feature}, but X has {x.shape[1]} columns")
            node = node["left" if x[i, feature] <= node["threshold"] else "right"]
        values.append(node["value"])
    return np.array(values)
