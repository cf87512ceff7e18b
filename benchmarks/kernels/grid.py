"""What is measured: for each kernel its shapes, its peers, and a brute-force judge of answers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import judges
import numpy as np
from numpy.typing import NDArray
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist
from sklearn import metrics, neighbors
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import fitkernels

try:
    from sklearnex import neighbors as intel_neighbors
except ImportError:  # it exists for x86-64 alone
    intel_neighbors = None

Array = NDArray[Any]


@dataclass
class Point:
    shape: str
    data: str
    ours: Callable[[], Any]
    peers: dict[str, Callable[[], Any]]
    share_wrong: Callable[[Any], float]


def make_rows(kind: str, n: int, d: int) -> Array:
    rng = np.random.default_rng([n, d])
    X = rng.normal(size=(n, d))
    if kind == "clustered":
        X += 30 * rng.normal(size=(10, d))[rng.integers(10, size=n)]
    elif kind == "offset":
        X += 1e6
    elif kind == "integer":
        X = rng.integers(10, size=(n, d)).astype(float)
    elif kind == "sorted":
        X = X[X[:, 0].argsort()]
    return X


def two_sets(kind: str, n: int, m: int, d: int) -> tuple[Array, Array]:
    rows = make_rows(kind, n + m, d)
    second = np.random.default_rng(0).permutation(n + m) < m
    return rows[~second], rows[second]


def make_targets(X: Array, classes: int) -> Array:
    """A noisy function of three columns, cut into classes of equal size unless `classes` is 0."""
    Z = (X[:, :3] - X[:, :3].mean(axis=0)) / X[:, :3].std(axis=0)
    y: Array = Z[:, 0] + Z[:, 1] * Z[:, -1] + np.random.default_rng(0).normal(size=len(X))
    return np.digitize(y, np.quantile(y, np.arange(1, classes) / classes)) if classes else y


def distance_points() -> Iterator[Point]:
    for kind, n, m, d in [
        ("normal", 20, 20, 2),
        ("integer", 21, 33, 128),
        ("offset", 201, 199, 16),
        ("normal", 200, 200, 512),
        ("normal", 1, 1_000_000, 3),
        ("clustered", 1, 20_000, 256),
        ("sorted", 1_000_000, 10, 8),
        ("normal", 50_000, 50, 64),
        ("integer", 2000, 2000, 2),
        ("normal", 2000, 2000, 8),
        ("offset", 2001, 1999, 31),
        ("normal", 2000, 2000, 128),
        ("clustered", 2000, 2000, 128),
        ("normal", 2000, 2000, 512),
        ("normal", 2000, 0, 256),
        ("sorted", 7000, 5000, 4),
    ]:
        A, B = two_sets(kind, n, m, d)
        B = B if m else A
        yield Point(
            f"{n:,} × {f'{m:,}' if m else 'itself'}, d={d}",
            kind,
            partial(fitkernels.pairwise_distances, A, B),
            {"cdist": partial(cdist, A, B), "sklearn": partial(metrics.pairwise_distances, A, B)},
            partial(judges.distances, A, B),
        )


def ask_estimator(module: Any, algorithm: str, X: Array, Q: Array, k: int) -> Any:
    search = module.NearestNeighbors(n_neighbors=k, algorithm=algorithm, n_jobs=-1)
    return search.fit(X).kneighbors(Q, return_distance=False)


def ask_scipy(X: Array, Q: Array, k: int) -> Any:
    tree = cKDTree(X, balanced_tree=False, compact_nodes=False)  # its quickest build
    return tree.query(Q, k, workers=-1 if len(Q) > 100 else 1)[1].reshape(len(Q), k)


def neighbor_points() -> Iterator[Point]:
    for kind, n, m, d, k in [
        ("normal", 20, 5, 2, 1),
        ("integer", 21, 21, 64, 3),
        ("offset", 1001, 199, 4, 10),
        ("normal", 1000, 1000, 32, 100),
        ("sorted", 1_000_000, 1, 2, 5),
        ("normal", 100_000, 1, 256, 100),
        ("normal", 200_000, 30, 24, 10),
        ("normal", 1_000_000, 1000, 2, 1),
        ("clustered", 1_000_000, 100_000, 3, 5),
        ("normal", 100, 200_000, 2, 1),
        ("normal", 50_000, 5000, 3, 5),
        ("integer", 50_000, 5000, 3, 100),
        ("sorted", 50_001, 4999, 5, 30),
        ("normal", 50_000, 5000, 8, 5),
        ("offset", 20_000, 2000, 11, 1),
        ("normal", 20_000, 2000, 16, 5),
        ("clustered", 20_000, 2000, 16, 10),
        ("sorted", 20_000, 2000, 16, 100),
        ("integer", 20_000, 2000, 33, 10),
        ("offset", 20_000, 2000, 64, 1),
        ("normal", 20_000, 2000, 128, 5),
        ("clustered", 20_000, 2000, 128, 5),
        ("normal", 10_000, 2000, 256, 100),
    ]:
        X, Q = two_sets(kind, n, m, d)
        peers: dict[str, Callable[[], Any]] = {}
        for name, module in [("sklearn", neighbors), ("sklearnex", intel_neighbors)]:
            if module and n * m <= 3e8:
                peers[f"{name} brute"] = partial(ask_estimator, module, "brute", X, Q, k)
            if module and d <= 8:
                peers[f"{name} tree"] = partial(ask_estimator, module, "kd_tree", X, Q, k)
        if d <= 8 or n * m * d < 1e8 or (kind == "clustered" and d <= 16):
            peers["cKDTree"] = partial(ask_scipy, X, Q, k)
        yield Point(
            f"{n:,} × {m:,}, d={d}, k={k}",
            kind,
            partial(fitkernels.nearest_neighbors, X, Q, k),
            peers,
            partial(judges.neighbors, X, Q),
        )


def fit_peer(X: Array, y: Array, depth: int | None, classes: int) -> Any:
    model = DecisionTreeClassifier if classes else DecisionTreeRegressor
    return model(max_depth=depth, random_state=0).fit(X, y)


def describe(n: int, d: int, classes: int) -> str:
    return f"{n:,} × {d}, {f'{classes} classes' if classes else 'MSE'}"


def split_points(gini: bool) -> Iterator[Point]:
    for kind, n, d, class_count in [
        ("normal", 20, 2, 2),
        ("offset", 1001, 7, 3),
        ("normal", 200, 1000, 5),
        ("clustered", 10_000, 50, 50),
        ("normal", 100_000, 20, 2),
        ("integer", 100_000, 20, 10),
        ("sorted", 1_000_000, 3, 2),
    ]:
        X, classes = make_rows(kind, n, d), class_count * gini
        y = make_targets(X, classes)
        yield Point(
            describe(n, d, classes),
            kind,
            partial(fitkernels.best_gini_split if gini else fitkernels.best_mse_split, X, y),
            {"sklearn": partial(fit_peer, X, y, 1, classes)},
            partial(judges.splits, X, y, 1),
        )


def tree_points(gini: bool) -> Iterator[Point]:
    for kind, n, d, class_count, depth in [
        ("normal", 20, 2, 2, 3),
        ("integer", 1001, 7, 3, None),
        ("normal", 200, 1000, 5, 6),
        ("clustered", 10_000, 20, 50, None),
        ("offset", 30_001, 11, 5, 8),
        ("normal", 100_000, 20, 2, 10),
        ("integer", 100_000, 20, 10, 10),
        ("sorted", 1_000_000, 3, 2, 6),
    ]:
        X, classes = make_rows(kind, n, d), class_count * gini
        y = make_targets(X, classes)
        yield Point(
            f"{describe(n, d, classes)}, depth {depth or 'any'}",
            kind,
            partial(fitkernels.fit_tree, X, y, depth, "gini" if gini else "mse"),
            {"sklearn": partial(fit_peer, X, y, depth, classes)},
            partial(judges.splits, X, y, depth or 10),
        )


def prediction_points() -> Iterator[Point]:
    for kind, n, d, classes, depth in [
        ("normal", 1, 10, 0, None),
        ("normal", 20, 2, 2, 3),
        ("integer", 1001, 7, 50, 8),
        ("normal", 1000, 10, 0, None),
        ("clustered", 20_000, 10, 0, None),
        ("offset", 30_001, 11, 5, 8),
        ("normal", 100_000, 20, 2, 10),
        ("normal", 100_000, 100, 0, 4),
        ("sorted", 1_000_000, 3, 0, 12),
        ("normal", 1_000_000, 10, 3, None),
    ]:
        X, Q = two_sets(kind, 20_000, n, d)
        model = fit_peer(X, make_targets(X, classes), depth, classes)
        tree = judges.as_dicts(model)
        yield Point(
            f"{describe(n, d, classes)}, {model.tree_.node_count:,} nodes",
            kind,
            partial(fitkernels.predict_tree, tree, Q),
            {"sklearn": partial(model.predict, Q)},
            partial(judges.predictions, tree, Q),
        )


# Each kernel's points, and the least ratio that their geometric mean should reach.
GRID: dict[str, tuple[Callable[[], Iterator[Point]], float]] = {
    "pairwise_distances": (distance_points, 2),
    "nearest_neighbors": (neighbor_points, 2),
    "best_gini_split": (partial(split_points, gini=True), 3),
    "best_mse_split": (partial(split_points, gini=False), 3),
    "fit_tree:gini": (partial(tree_points, gini=True), 10),
    "fit_tree:mse": (partial(tree_points, gini=False), 10),
    "predict_tree": (prediction_points, 1.5),
}
