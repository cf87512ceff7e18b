"""The points that this chapter's exercises draw, and the wrong ways to measure between them."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from .._shared.draws import Floats, Rng, between, log_uniform, off_centre
from ..public.datasets import iris, penguins

Pair = tuple[Floats, Floats]


def same_width(A: Floats, B: Floats) -> bool:
    return A.ndim == B.ndim == 2 and A.shape[1] == B.shape[1] and A.size > 0 and B.size > 0


def tolerance(A: Floats, B: Floats) -> float:
    """Distances, and ties between them, are judged to this."""
    return 1e-6 * float(np.linalg.norm(np.vstack([A, B]), axis=1).max())


def scattered(rng: Rng, scale: float = 1, columns: int = 0) -> Pair:
    n, m = between(rng, 13, 24), between(rng, 7, 12)
    points = scale * off_centre(rng, n + m, columns or between(rng, 2, 5))
    return points[:n], points[n:]


def tiny(rng: Rng) -> Pair:
    return scattered(rng, log_uniform(rng, 1e-12, 1e-9))


def large(rng: Rng) -> Pair:
    return scattered(rng, log_uniform(rng, 1e9, 1e12))


def measured(rng: Rng) -> Pair:
    """Flowers, or penguins, whose columns are on very different scales."""
    table = iris()[0] if rng.random() < 0.5 else penguins()
    table = rng.permutation(table[~np.isnan(table).any(axis=1)])
    n = between(rng, 13, 24)
    return table[:n], table[n : n + between(rng, 7, 12)]


def gaps(A: Floats, B: Floats) -> Floats:
    return A[:, None] - B


class WrongDistance(NamedTuple):
    name: str
    hint: str
    measure: Callable[[Floats, Floats], Any]


WRONG_DISTANCES = [
    WrongDistance(
        "manhattan_distance",
        "You add up the sizes of the differences. The Euclidean distance adds their squares, and "
        "takes one root after the sum.",
        lambda A, B: np.abs(gaps(A, B)).sum(axis=2),
    ),
    WrongDistance(
        "summed_before_squaring",
        "Differences of opposite sign cancel in your distance. Square each one before the sum.",
        lambda A, B: np.abs(gaps(A, B).sum(axis=2)),
    ),
    WrongDistance(
        "largest_difference_only",
        "Your distance is the largest difference in any one column. Every column should add to it.",
        lambda A, B: np.abs(gaps(A, B)).max(axis=2),
    ),
    WrongDistance(
        "first_column_only",
        "Your distance uses only the first column. A point is a whole row.",
        lambda A, B: np.abs(gaps(A, B)[..., 0]),
    ),
    WrongDistance(
        "last_column_only",
        "Your distance uses only the last column. Does your loop add to the total, or replace it?",
        lambda A, B: np.abs(gaps(A, B)[..., -1]),
    ),
    WrongDistance(
        "two_columns_only",
        "Your distance uses only the first two columns. There may be any number of them.",
        lambda A, B: np.linalg.norm(gaps(A, B)[..., :2], axis=2),
    ),
    WrongDistance(
        "cross_term_sign",
        "You measure a + b rather than a - b. Check the sign between the two points' terms.",
        lambda A, B: np.linalg.norm(gaps(A, -B), axis=2),
    ),
    WrongDistance(
        "cross_term_not_doubled",
        "Expand (a - b)² again. How many times does a·b occur in it?",
        lambda A, B: np.sqrt((gaps(A, B) ** 2).sum(axis=2) + A @ B.T),
    ),
]
