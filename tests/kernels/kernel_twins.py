"""Brute-force twins of the kernels, and the awkward data that they are compared on."""

import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import strategies as st


def clustered(rng, n, d, separation):
    return rng.normal(size=(3, d))[rng.integers(3, size=n)] * separation + rng.normal(size=(n, d))


def with_outlier(rng, n, d):
    X = rng.normal(size=(n, d))
    X[rng.integers(n), rng.integers(d)] = 10.0 ** rng.integers(3, 40)
    return X


KINDS = {
    "normal": lambda rng, n, d: rng.normal(size=(n, d)),
    "offset": lambda rng, n, d: 1e8 + rng.normal(size=(n, d)),
    "clustered": lambda rng, n, d: clustered(rng, n, d, 10.0 ** rng.integers(1, 9)),
    "whole": lambda rng, n, d: rng.integers(-2, 3, (n, d)).astype(float),
    "tenths": lambda rng, n, d: rng.integers(4, size=(n, d)) / 10,
    "sorted": lambda rng, n, d: np.sort(rng.normal(size=(n, d)), axis=0),
    "repeated rows": lambda rng, n, d: rng.normal(size=(4, d))[rng.integers(4, size=n)],
    "near twins": lambda rng, n, d: (
        rng.normal(size=(30, d))[rng.integers(30, size=n)] + 1e-7 * rng.normal(size=(n, d))
    ),
    "constant columns": lambda rng, n, d: rng.normal(size=(n, d)) * rng.integers(2, size=d),
    "uneven columns": lambda rng, n, d: rng.normal(size=(n, d)) * 10.0 ** rng.integers(-20, 20, d),
    "adjacent floats": lambda rng, n, d: 1 + rng.integers(5, size=(n, d)) * 2.0**-52,
    "heavy tails": lambda rng, n, d: rng.standard_cauchy((n, d)) ** 5,
    "outlier": with_outlier,
}
kinds = st.sampled_from(list(KINDS.values()))
generators = st.integers(0, 2**32).map(np.random.default_rng)


def squared_distances(A, B):
    total = np.zeros((len(A), len(B)))
    for a, b in zip(A.T, B.T, strict=True):
        total += np.square(a[:, None] - b)
    return total


def distances_at_any_scale(A, B):
    return np.array([[math.dist(a, b) for b in B.tolist()] for a in A.tolist()])


def neighbors(X_train, X_query, k):
    return np.argsort(squared_distances(X_query, X_train), axis=1, kind="stable")[:, :k]


def neighbors_in_fractions(X_train, X_query, k):
    def square(row, query):
        return sum((Fraction(a) - Fraction(b)) ** 2 for a, b in zip(row, query, strict=True))

    rows = range(len(X_train))
    return [sorted(rows, key=lambda i: square(X_train[i], query))[:k] for query in X_query]


def running_impurity(y, criterion):
    """Size times impurity of y[:1], y[:2] and so on, as exact fractions."""
    sizes, total, squares = Counter(), 0, 0
    for n, value in enumerate(y.tolist(), 1):
        if criterion == "gini":
            sizes[value] += 1
            yield n - Fraction(sum(size * size for size in sizes.values()), n)
        else:
            total, squares = total + Fraction(value), squares + Fraction(value) ** 2
            yield squares - total * total / n


def best_split(X, y, criterion):
    splits = []
    for feature, column in enumerate(X.T):
        order = np.argsort(column)
        values = column[order].tolist()
        left = list(running_impurity(y[order], criterion))
        right = list(running_impurity(y[order[::-1]], criterion))[::-1]
        splits += [
            (left[i] + right[i + 1], feature, values[i], values[i + 1])
            for i in range(len(y) - 1)
            if values[i] < values[i + 1]
        ]
    if not splits:
        return None
    _, feature, low, high = min(splits)
    middle = low / 2 + high / 2
    return feature, middle if low <= middle < high else low


def tree(X, y, max_depth, criterion):
    split = best_split(X, y, criterion) if max_depth and len(set(y)) > 1 else None
    if split is None:
        labels, sizes = np.unique(y, return_counts=True)
        if criterion == "gini":
            return {"value": labels[sizes.argmax()].item()}
        mean = float(sum(map(Fraction, y.tolist())) / len(y))
        return {"value": pytest.approx(mean, rel=1e-15, abs=5e-324)}
    left = X[:, split[0]] <= split[1]
    return {
        "feature": split[0],
        "threshold": split[1],
        "left": tree(X[left], y[left], max_depth - 1, criterion),
        "right": tree(X[~left], y[~left], max_depth - 1, criterion),
    }


def predictions(root, X):
    values = []
    for row in np.asarray(X).tolist():
        node = root
        while "value" not in node:
            node = node["left" if row[node["feature"]] <= node["threshold"] else "right"]
        values.append(node["value"])
    return values
