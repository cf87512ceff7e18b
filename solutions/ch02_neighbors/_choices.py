"""What the three exercises that choose neighbours share: ties, draws and wrong choices."""

from collections.abc import Callable, Iterator
from itertools import combinations
from math import comb
from typing import Any

import numpy as np

from fitkernels import pairwise_distances
from fitlings.authoring.declare import Exercise

from .._shared.draws import Args, Floats, Ints, Rng, between, log_uniform, off_centre
from ..public.rules.neighbors import EQUAL_ROW_SKIPPED
from . import _points as points

MAX_CHOICES = 100
Choose = Callable[[Floats, Floats, int], Any]


def can_choose(X_train: Floats, X_query: Floats, k: int) -> bool:
    return points.same_width(X_train, X_query) and 1 <= k <= len(X_train)


def can_predict(X_train: Floats, y_train: Any, X_query: Floats, k: int) -> bool:
    """The ties must also be few enough to list every choice among them."""
    if not (can_choose(X_train, X_query, k) and y_train.shape == (len(X_train),)):
        return False
    sure, tied = _contenders(X_train, X_query, k)
    return max(map(comb, tied.sum(axis=1), k - sure.sum(axis=1))) <= MAX_CHOICES


def distance_facts(X_train: Floats, X_query: Floats, k: int) -> dict[str, Any]:
    distances = pairwise_distances(X_query, X_train)
    tolerance = points.tolerance(X_train, X_query)
    ties = (np.diff(np.sort(distances)[:, : k + 1]) <= tolerance).any()
    return dict(distances=distances, tolerance=tolerance, ties=bool(ties))


def every_choice(X_train: Floats, X_query: Floats, k: int) -> Iterator[Ints]:
    """For each query, a row of k indices for each right choice of its neighbours."""
    for sure, tied in zip(*_contenders(X_train, X_query, k), strict=True):
        kept = sure.nonzero()[0].tolist()
        yield np.array([[*kept, *more] for more in combinations(tied.nonzero()[0], k - len(kept))])


def padded(rows: list[list[Any]]) -> Floats:
    """Rows of unequal length as one array, each filled up with its own first value."""
    width = max(map(len, rows))
    return np.array([row + row[:1] * (width - len(row)) for row in rows], float)


def _contenders(X_train: Floats, X_query: Floats, k: int) -> tuple[Any, Any]:
    """Masks of the rows that every choice holds, and of those that tie for the last places."""
    distances = pairwise_distances(X_query, X_train)
    beyond = distances - np.sort(distances)[:, k - 1, None]
    tolerance = points.tolerance(X_train, X_query)
    return beyond < -tolerance, np.abs(beyond) <= tolerance


def some_of(rng: Rng, pair: points.Pair) -> Args:
    return dict(X_train=pair[0], X_query=pair[1], k=between(rng, 3, 6))


def tiny(rng: Rng) -> Args:
    """So small that a constant added to a squared distance leaves nothing of it."""
    return some_of(rng, points.scattered(rng, log_uniform(rng, 1e-19, 1e-18)))


def large(rng: Rng) -> Args:
    return some_of(rng, points.scattered(rng, log_uniform(rng, 1e10, 1e11)))


def equally_distant(rng: Rng) -> Args:
    """Every training row occurs twice, and an odd k takes only one of some pair."""
    X, X_query = points.scattered(rng)
    X_train = rng.permutation(np.tile(X[: between(rng, 5, 8)], (2, 1)))
    return dict(X_train=X_train, X_query=X_query, k=int(rng.choice([3, 5])))


def own_rows(rng: Rng) -> Args:
    X_train = off_centre(rng, between(rng, 13, 20), between(rng, 3, 6))
    return dict(X_train=X_train, X_query=rng.permutation(X_train)[:12], k=between(rng, 1, 2))


def all_rows(rng: Rng) -> Args:
    X_train, X_query = points.scattered(rng, columns=between(rng, 1, 3))
    k = between(rng, 2, 7)
    return dict(X_train=X_train[:k], X_query=X_query[:1], k=k)


def ranked(X_train: Floats, X_query: Floats) -> Ints:
    return np.argsort(pairwise_distances(X_query, X_train), kind="stable")


def allow_mean_of_squares(exercise: Exercise[..., Any]) -> None:
    squares = "((X_query[:, None, :] - X_train) ** 2, axis=2)"
    exercise.equivalent(
        f"np.sum{squares} -> np.mean{squares}", because="dividing by d keeps the distances' order"
    )


def add_choice_mistakes(exercise: Exercise[..., Any], finish: Callable[..., Any]) -> None:
    """`finish(indices)`, or `finish(indices, y_train)`, makes a result of the chosen rows."""

    def add(name: str, hint: str, *forms: Choose) -> None:
        def wrong(choose: Choose) -> Callable[..., Any]:
            return lambda X, *rest: finish(choose(X, *rest[-2:]), *rest[:-2])

        for form in forms:
            exercise.mistake(hint, name)(wrong(form))

    def by(measure: Callable[[Floats, Floats], Any]) -> Choose:
        return lambda X, Q, k: np.argsort(measure(Q, X), kind="stable")[:, :k]

    def standardised(Q: Floats, X: Floats) -> Floats:
        spread = np.where(X.std(axis=0) > 0, X.std(axis=0), 1)
        return pairwise_distances(Q / spread, X / spread)

    def swamped(Q: Floats, X: Floats) -> Floats:
        return pairwise_distances(Q, X) ** 2 + 1e-12

    def partitioned_at_k(X: Floats, Q: Floats, k: int) -> Ints:
        np.argpartition(X[:, 0], k)
        return ranked(X, Q)[:, :k]

    for name, hint, measure in points.WRONG_DISTANCES:
        add(name, hint, by(measure))
    add(
        "features_rescaled",
        "You standardise the columns first. Here distances are taken on the values as given.",
        by(standardised),
    )
    add(
        "tiny_distances_made_equal",
        "You cannot tell tiny distances apart. An added constant, a floor above 0 or rounding "
        "makes them all equal: compare them as they are.",
        by(swamped),
        lambda X, Q, k: np.argsort(swamped(Q, X))[:, :k],
    )
    add(
        "farthest_rows",
        "You take the farthest rows. Which end of an ascending sort holds the nearest?",
        lambda X, Q, k: ranked(X, Q)[:, -k:],
        lambda X, Q, k: ranked(X, Q)[:, ::-1][:, :k],
    )
    add(
        "nearest_skipped",
        "You skip the nearest row. A training row counts even if it equals the query.",
        lambda X, Q, k: ranked(X, Q)[:, 1 : k + 1],
    )
    add(
        *EQUAL_ROW_SKIPPED,
        by(lambda Q, X: np.where((D := pairwise_distances(Q, X)) > 0, D, np.inf)),
    )
    add(
        "one_neighbor_too_many",
        "You use k + 1 rows. How many items does the slice [:k] hold?",
        lambda X, Q, k: ranked(X, Q)[:, : k + 1],
    )
    add(
        "one_neighbor_too_few",
        "You use k - 1 rows. How many items does the slice [:k] hold?",
        lambda X, Q, k: ranked(X, Q)[:, : k - 1],
    )
    add(
        "k_ignored",
        "You use the same number of neighbours whatever k is.",
        *(lambda X, Q, k, fixed=fixed: ranked(X, Q)[:, :fixed] for fixed in (1, 3, 5, None)),
    )
    add(
        "first_rows_taken",
        "You take the first k training rows, whatever their distance. Is the sorted order used?",
        lambda X, Q, k: np.tile(np.arange(k), (len(Q), 1)),
    )
    add(
        "sorted_along_the_queries",
        "You sort each column of the distances. Each query has a row: check `axis=`.",
        lambda X, Q, k: np.argsort(pairwise_distances(Q, X), axis=0, kind="stable")[:, :k],
    )
    add(
        "fails_when_k_is_n",
        "k may equal the number of training rows. np.argpartition counts its position from 0.",
        partitioned_at_k,
    )
