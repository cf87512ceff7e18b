"""The data that the split and tree exercises draw, and their contract."""

from collections.abc import Callable

import numpy as np

from .._shared.draws import Args, Floats, Rng, between, labels, log_uniform, off_centre
from ..public.datasets import iris
from ._search import Impurity, Split, Targets, is_best, split_facts

DrawTargets = Callable[[Rng, int], Targets]


def well_separated(X: Floats, y: Targets) -> bool:
    """Whether the shapes fit, and distinct values differ by at least 1e-6 (relative)."""
    if X.ndim != 2 or not X.size or y.shape != (len(X),):
        return False
    columns = (np.sort(values, axis=0) for values in (X, y))
    gaps = ((np.diff(column, axis=0), np.abs(column[1:])) for column in columns)
    return all(np.all((gap == 0) | (gap >= 2e-6 * value)) for gap, value in gaps)


def classes(rng: Rng, n: int) -> Targets:
    y = labels(rng, n, between(rng, 3, 4))
    return y - int(y.min()) - between(rng, 1, 5)  # some are always negative


def amounts(rng: Rng, n: int) -> Targets:
    return 3 * off_centre(rng, n)


def noisy(rng: Rng, targets: DrawTargets, most: int = 22) -> Args:
    n = between(rng, 10, most)
    return dict(X=off_centre(rng, n, between(rng, 2, 3)), y=targets(rng, n))


def tiny(rng: Rng, values: Floats) -> Floats:
    return values * log_uniform(rng, 1e-19, 1e-18)


def crowded(rng: Rng, X: Floats) -> Floats:
    """Columns in the same order, but huge, with neighbouring values 3 millionths apart."""
    ranks = np.column_stack([np.unique(column, return_inverse=True)[1] for column in X.T])
    return (1 + 3e-6 * ranks) * log_uniform(rng, 1e9, 1e12)


def repeated(rng: Rng, targets: DrawTargets) -> Args:
    n = between(rng, 10, 22)
    X = rng.integers(0, 4, (n, between(rng, 2, 3))) * rng.uniform(0.1, 0.4) + rng.normal()
    return dict(X=X, y=targets(rng, n))


def two_valued(rng: Rng, targets: DrawTargets) -> Args:
    """The first column is constant, and each other one has two values."""
    n, d = between(rng, 6, 14), between(rng, 2, 3)
    bits = rng.permuted(np.tile(np.arange(n) % 2, (d, 1)), axis=1).T
    bits[:, 0] = 0
    return dict(X=bits + off_centre(rng, d), y=targets(rng, n))


def gainless(rng: Rng, targets: DrawTargets) -> Args:
    """An exclusive or, after a constant column: no first split gains anything."""
    corners = rng.permutation(np.tile([[0, 0], [0, 1], [1, 0], [1, 1]], (between(rng, 1, 2), 1)))
    offsets = rng.uniform(-90, 90, 3)  # far apart, so that no one threshold suits every draw
    X = np.c_[np.zeros(len(corners)), corners] * rng.uniform(0.2, 3, 3) + offsets
    values = np.round(targets(rng, 1)) + np.array([0, between(rng, 1, 5)])
    return dict(X=X, y=values[corners.sum(axis=1) % 2])


def constant(rng: Rng, targets: DrawTargets) -> Args:
    n = between(rng, 1, 6)
    return dict(X=np.tile(off_centre(rng, between(rng, 1, 3)), (n, 1)), y=targets(rng, n))


def flowers(rng: Rng, most: int = 24) -> tuple[Floats, Targets]:
    X, species = iris()
    rows = rng.choice(len(X), between(rng, 12, most), replace=False)
    return X[rows], species[rows]


def defeating(
    draw: Callable[[], Args], impurity: Impurity, *searches: Callable[..., Split]
) -> Args:
    """Draw until each of the wrong `searches` fails. Left to chance, they are often right."""
    while True:
        args = draw()
        facts = split_facts(args["X"], args["y"], impurity)
        if not any(is_best(search(**args), args["X"], facts) for search in searches):
            return args
