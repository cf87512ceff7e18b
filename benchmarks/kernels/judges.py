"""Each judge gives the share of a sample of answers that float64 brute force finds wrong."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

Array = NDArray[Any]
Tree = dict[str, Any]


def sample(n: int, most: int) -> Array:
    return np.random.default_rng(0).permutation(n)[:most]


def distances(A: Array, B: Array, answer: Array) -> float:
    rows = sample(len(A), 100)
    return float(1 - np.isclose(answer[rows], cdist(A[rows], B), rtol=1e-10, atol=0).mean())


def neighbors(X: Array, Q: Array, answer: Array) -> float:
    """Any order among equally distant rows counts as right."""
    queries, k = sample(len(Q), 4_000_000 // len(X)), answer.shape[1]
    true = cdist(Q[queries], X)
    nearest = np.sort(np.partition(true, k - 1)[:, :k])
    given = np.take_along_axis(true, answer[queries], axis=1)
    return float(1 - np.isclose(given, nearest, rtol=1e-10, atol=0).all(axis=1).mean())


def as_dicts(model: Any) -> Tree:
    """A scikit-learn tree in the form that `fit_tree` returns."""
    nodes = model.tree_.__getstate__()["nodes"].tolist()
    values = model.tree_.value[:, 0]
    leaves = model.classes_[values.argmax(axis=1)] if hasattr(model, "classes_") else values[:, 0]

    def convert(index: int) -> Tree:
        left, right, feature, threshold, *_ = nodes[index]
        if left < 0:
            return {"value": leaves[index].item()}
        return dict(feature=feature, threshold=threshold, left=convert(left), right=convert(right))

    return convert(0)


def best_gain(X: Array, centred: Array) -> float:
    n, best = len(X), 0.0
    sizes = np.arange(1.0, n)
    for column in X.T:
        order = column.argsort()
        gains = np.square(centred[order[:-1]].cumsum(axis=0)).sum(axis=1) / (sizes * (n - sizes))
        best = gains[np.diff(column[order]) > 0].max(initial=best)
    return best


def splits(X: Array, y: Array, depth: int, answer: Any) -> float:
    """Judge the nodes down one path. Gini impurity is the variance of one-hot labels."""
    if isinstance(answer, tuple):
        answer = dict(feature=answer[0], threshold=answer[1], left={}, right={})
    node = answer if isinstance(answer, dict) else as_dicts(answer)
    targets = y[:, None] == np.unique(y) if y.dtype.kind == "i" else y[:, None]
    wrong = []
    for _ in range(depth):
        centred = targets - targets.mean(axis=0)
        best = best_gain(X, centred)
        if "value" in node:
            wrong.append(best > 1e-20)
            break
        left = X[:, node["feature"]] <= node["threshold"]
        wrong.append(best_gain(left[:, None] * 1.0, centred) < best * (1 - 1e-9))
        side, rows = ("left", left) if 0 < left.mean() <= 0.5 else ("right", ~left)
        node, X, targets = node[side], X[rows], targets[rows]
    return float(np.mean(wrong))


def predictions(tree: Tree, X: Array, answer: Array) -> float:
    wrong = []
    for i in sample(len(X), 2000):
        node = tree
        while "value" not in node:
            node = node["left" if X[i, node["feature"]] <= node["threshold"] else "right"]
        wrong.append(node["value"] != answer[i])
    return float(np.mean(wrong))
