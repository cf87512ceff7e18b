from typing import Any

import numpy as np
from numpy.typing import NDArray

import fitkernels
from fitlings import exercise

from .._shared.draws import Args, Floats, Ints, Rng, between, off_centre
from ..public.rules.neighbors import NOT_SORTED, REPEATED, NearestFirst
from . import _choices as choices
from . import _points as points


@exercise(
    compare=NearestFirst(),
    reference=fitkernels.nearest_neighbors,
    hints=[
        "You need the distance from each query to each training row: the previous exercise.",
        "The answer is positions, not distances. Which NumPy function gives the positions that "
        "would sort an array?",
        "With one row of distances for each query, argsort along the rows and keep k columns.",
    ],
)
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
    ### BEGIN SOLUTION
    # A root would not change the order, so the squared distances are enough.
    squared = np.sum((X_query[:, None, :] - X_train) ** 2, axis=2)  # shape (m, n)
    return np.argsort(squared, axis=1)[:, :k]
    ### END SOLUTION


nearest_neighbors.contract(choices.can_choose)
choices.allow_mean_of_squares(nearest_neighbors)
nearest_neighbors.facts(choices.distance_facts)

nearest_neighbors.case("on a line", X_train=[[9], [1], [5], [2]], X_query=[[0], [6], [8]], k=2)
nearest_neighbors.case(
    "in the plane", X_train=[[0, 5], [6, 1], [3, 3], [-4, 4]], X_query=[[0, 0]], k=3
)
nearest_neighbors.case("a query among the rows", X_train=[[1, 2], [3, 4]], X_query=[[3, 4]], k=1)
nearest_neighbors.case("equally distant rows", X_train=[[7], [1], [3]], X_query=[[2]], k=2)
nearest_neighbors.case("all the rows", X_train=[[4], [8], [1]], X_query=[[0], [7]], k=3)
nearest_neighbors.case("tiny distances", X_train=[[9e-19], [1e-19], [5e-19]], X_query=[[0]], k=1)
nearest_neighbors.case("huge distances", X_train=[[9e10], [2e10], [5e10]], X_query=[[0]], k=2)


@nearest_neighbors.hidden(draws=3)
def flowers_and_penguins(rng: Rng) -> Args:
    return choices.some_of(rng, points.measured(rng))


@nearest_neighbors.hidden(draws=2)
def tiny_values(rng: Rng) -> Args:
    return choices.tiny(rng)


@nearest_neighbors.hidden(draws=2)
def large_values(rng: Rng) -> Args:
    return choices.large(rng)


@nearest_neighbors.hidden(draws=3)
def queries_among_the_rows(rng: Rng) -> Args:
    return choices.own_rows(rng)


@nearest_neighbors.hidden(draws=3)
def equally_distant_rows(rng: Rng) -> Args:
    return choices.equally_distant(rng)


@nearest_neighbors.hidden(draws=3)
def k_equal_to_n(rng: Rng) -> Args:
    return choices.all_rows(rng)


@nearest_neighbors.hidden(draws=3)
def hundreds_of_rows(rng: Rng) -> Args:
    """For a k up to 256, an argpartition may come out sorted."""
    X = off_centre(rng, between(rng, 400, 450), 3)
    return dict(X_train=X[3:], X_query=X[:3], k=between(rng, 280, 320))


choices.add_choice_mistakes(nearest_neighbors, lambda indices: indices)


@nearest_neighbors.mistake(NOT_SORTED.hint, NOT_SORTED.name)
def partitioned(X_train: Floats, X_query: Floats, k: int) -> Ints:
    return np.argpartition(fitkernels.pairwise_distances(X_query, X_train), k - 1)[:, :k]


@nearest_neighbors.mistake(NOT_SORTED.hint, NOT_SORTED.name)
def partitioned_at_k(X_train: Floats, X_query: Floats, k: int) -> Ints:
    return np.argpartition(fitkernels.pairwise_distances(X_query, X_train), k)[:, :k]


@nearest_neighbors.mistake(NOT_SORTED.hint, NOT_SORTED.name)
def in_index_order(X_train: Floats, X_query: Floats, k: int) -> Ints:
    return np.sort(nearest_neighbors(X_train, X_query, k))


@nearest_neighbors.mistake(REPEATED.hint)
def neighbor_repeated(X_train: Floats, X_query: Floats, k: int) -> Any:
    rows = fitkernels.pairwise_distances(X_query, X_train).tolist()
    return [[row.index(distance) for distance in sorted(row)[:k]] for row in rows]


@nearest_neighbors.mistake(
    "With huge distances you pick one row again and again. Only infinity is sure to be larger "
    "than every distance."
)
def struck_out_with_a_finite_number(X_train: Floats, X_query: Floats, k: int) -> Ints:
    distances, picks = fitkernels.pairwise_distances(X_query, X_train), []
    for _ in range(k):
        picks.append(distances.argmin(axis=1))
        distances[np.arange(len(X_query)), picks[-1]] = 1e9
    return np.column_stack(picks)


_INDICES = "These are distances. Return where those rows are in X_train: sort, or argsort?"


@nearest_neighbors.mistake(_INDICES)
def distances_returned(X_train: Floats, X_query: Floats, k: int) -> Any:
    return np.sort(fitkernels.pairwise_distances(X_query, X_train))[:, :k]


@nearest_neighbors.mistake(_INDICES, name="distances_returned")
def squares_returned(X_train: Floats, X_query: Floats, k: int) -> Any:
    return distances_returned(X_train, X_query, k) ** 2


@nearest_neighbors.mistake("These are the neighbours themselves. Return their indices.")
def rows_returned(X_train: Floats, X_query: Floats, k: int) -> Any:
    return X_train[nearest_neighbors(X_train, X_query, k)]


@nearest_neighbors.mistake("You find queries near each training row. It is the other way round.")
def roles_swapped(X_train: Floats, X_query: Floats, k: int) -> Any:
    return nearest_neighbors(X_query, X_train, k)


@nearest_neighbors.mistake("Your slice keeps k queries. It should keep k columns of every row.")
def sliced_along_the_queries(X_train: Floats, X_query: Floats, k: int) -> Any:
    return choices.ranked(X_train, X_query)[:k]


@nearest_neighbors.mistake("These are the rows' ranks. One argsort already gives the indices.")
def ranks_returned(X_train: Floats, X_query: Floats, k: int) -> Any:
    return np.argsort(choices.ranked(X_train, X_query))[:, :k]


@nearest_neighbors.mistake("Indices start at 0, and yours are all one too high.")
def counted_from_one(X_train: Floats, X_query: Floats, k: int) -> Any:
    return nearest_neighbors(X_train, X_query, k) + 1


@nearest_neighbors.mistake("The result stays two-dimensional for one query, and for k = 1.")
def squeezed(X_train: Floats, X_query: Floats, k: int) -> Any:
    return nearest_neighbors(X_train, X_query, k).squeeze()
