from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

import fitkernels
from fitlings import exercise

from .._shared.draws import Args, Floats, Ints, Rng, between, labels
from ..public.datasets import iris
from ..public.rules.neighbors import EQUAL_DISTANCES, TIED_VOTE, AnyNeighbors
from . import _choices as choices
from . import _points as points


def _leaders(votes: Ints) -> list[int]:
    """The labels with the most votes, in the order of their first vote."""
    counts = Counter(votes.tolist())
    return [label for label, count in counts.items() if count == max(counts.values())]


def _winner(votes: Ints) -> int:
    return min(_leaders(votes))


def _classifier(decide: Callable[[Ints], Any]) -> Callable[..., Any]:
    def classify(X_train: Floats, y_train: Ints, X_query: Floats, k: int) -> Any:
        nearest = fitkernels.nearest_neighbors(X_train, X_query, k)
        return np.array([decide(votes) for votes in y_train[nearest]])

    return classify


@exercise(
    compare=AnyNeighbors(),
    reference=_classifier(_winner),
    hints=[
        "This is knn_regress with a vote in place of the mean.",
        "For one query, count how often each label occurs among its k neighbours.",
        "np.unique can return counts, and lists the labels in ascending order; argmax picks the "
        "first of equal counts. Together they settle a tied vote as the docstring wants.",
    ],
)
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
    ### BEGIN SOLUTION
    squared = np.sum((X_query[:, None, :] - X_train) ** 2, axis=2)  # shape (m, n)
    nearest = np.argsort(squared, axis=1)[:, :k]
    classes = np.unique(y_train)
    votes = np.count_nonzero(y_train[nearest][:, :, None] == classes, axis=1)  # (m, classes)
    # The classes are ascending and argmax takes the first maximum, which settles a tie.
    winners: NDArray[np.int64] = classes[votes.argmax(axis=1)]
    return winners
    ### END SOLUTION


knn_classify.contract(choices.can_predict)
choices.allow_mean_of_squares(knn_classify)


@knn_classify.facts
def every_right_label(X_train: Floats, y_train: Ints, X_query: Floats, k: int) -> Args:
    queries = [list(map(_leaders, y_train[c])) for c in choices.every_choice(X_train, X_query, k)]
    return dict(
        right=choices.padded([list(set(map(min, query))) for query in queries]),
        leaders=choices.padded([list(set().union(*query)) for query in queries]),
        tolerance=0,
        ties=choices.distance_facts(X_train, X_query, k)["ties"],
    )


knn_classify.case(
    "the nearest is outvoted",
    X_train=[[9], [1], [5], [2], [12]],
    y_train=[3, 3, 8, 8, 3],
    X_query=[[0], [11]],
    k=3,
)
knn_classify.case("a tied vote", X_train=[[1], [2], [9]], y_train=[6, 4, 1], X_query=[[0]], k=2)
knn_classify.case(
    "in the plane", X_train=[[0, 5], [6, 1], [3, 3]], y_train=[1, 2, -4], X_query=[[0, 0]], k=1
)
knn_classify.case("a query among the rows", X_train=[[1], [2]], y_train=[5, 0], X_query=[[1]], k=1)
knn_classify.case(
    "equally distant rows", X_train=[[1], [3], [2.5], [9]], y_train=[7, 4, 5, 2], X_query=[[2]], k=3
)
knn_classify.case("all the rows", X_train=[[4], [8], [9]], y_train=[1, 2, 2], X_query=[[0]], k=3)
knn_classify.case(
    "tiny distances", X_train=[[9e-19], [1e-19], [5e-19]], y_train=[7, 2, 4], X_query=[[0]], k=1
)


def _with_labels(rng: Rng, args: Args) -> Args:
    y = labels(rng, len(args["X_train"]), between(rng, 3, 5))
    return dict(args, y_train=y - y.min() - between(rng, 1, 5))  # some are always negative


@knn_classify.hidden(draws=4)
def votes_that_tie(rng: Rng) -> Args:
    X_train, X_query = points.scattered(rng, columns=5)
    return _with_labels(rng, dict(X_train=X_train, X_query=X_query, k=int(rng.choice([2, 4]))))


@knn_classify.hidden(draws=3)
def iris_species(rng: Rng) -> Args:
    X, species = iris()
    train, query = np.split(rng.choice(len(X), between(rng, 30, 36), replace=False), [20])
    return dict(choices.some_of(rng, (X[train], X[query])), y_train=species[train])


@knn_classify.hidden(draws=3)
def tiny_values(rng: Rng) -> Args:
    return _with_labels(rng, choices.tiny(rng))


@knn_classify.hidden(draws=2)
def large_values(rng: Rng) -> Args:
    return _with_labels(rng, choices.large(rng))


@knn_classify.hidden(draws=3)
def queries_among_the_rows(rng: Rng) -> Args:
    return _with_labels(rng, choices.own_rows(rng))


@knn_classify.hidden(draws=3)
def equally_distant_rows(rng: Rng) -> Args:
    # Labels of their own, so that one row too many or too few changes the winner.
    args = choices.equally_distant(rng)
    first = np.unique(args["X_train"], axis=0, return_inverse=True)[1].ravel()
    return dict(args, y_train=rng.permutation(40)[first])


@knn_classify.hidden(draws=3)
def equal_rows_with_different_labels(rng: Rng) -> Args:
    args = choices.equally_distant(rng)
    return dict(args, y_train=rng.permutation(40)[: len(args["X_train"])])


@knn_classify.hidden(draws=3)
def k_equal_to_n(rng: Rng) -> Args:
    return _with_labels(rng, choices.all_rows(rng))


choices.add_choice_mistakes(knn_classify, lambda indices, y: list(map(_winner, y[indices])))


def _add_vote_mistake(name: str, hint: str, *forms: Callable[[Ints], Any]) -> None:
    for decide in forms:
        knn_classify.mistake(hint, name)(_classifier(decide))


def _counts(votes: Ints) -> Ints:
    return np.unique(votes, return_counts=True)[1]


_add_vote_mistake(*TIED_VOTE, lambda votes: max(_leaders(votes)), lambda votes: _leaders(votes)[0])
_add_vote_mistake(
    "labels_assumed_from_zero",
    "np.bincount counts only from 0 upwards, and labels may be negative.",
    lambda votes: np.bincount(votes).argmax(),
)
_add_vote_mistake(
    "position_for_label",
    "You return where the winner stands among the labels. Look the label itself up.",
    lambda votes: _counts(votes).argmax(),
)
_add_vote_mistake(
    "count_for_label",
    "You return how many votes the winner has. Return its label.",
    lambda votes: _counts(votes).max(),
)
_add_vote_mistake(
    "fewest_votes_win",
    "The label with the fewest votes wins in your function. Check the direction of a sort or min.",
    lambda votes: np.unique(votes)[_counts(votes).argmin()],
)
_add_vote_mistake(
    "labels_averaged",
    "Labels are names, so their mean or median means nothing. Count the votes for each.",
    np.mean,
    lambda votes: round(votes.mean()),
    lambda votes: int(votes.mean()),
    lambda votes: int(np.median(votes)),
)
_add_vote_mistake(
    "votes_not_counted",
    "You pick a label by its size, whatever its votes. Compare the counts first.",
    np.max,
    np.min,
)


@knn_classify.mistake(
    "You return where the winner stands among the labels. Look the label itself up.",
    name="position_for_label",
)
def position_among_all_labels(X_train: Floats, y_train: Ints, *rest: Any) -> Any:
    return np.searchsorted(np.unique(y_train), knn_classify(X_train, y_train, *rest))


@knn_classify.mistake("Nearer rows have more say in your vote. Here each of the k has one vote.")
def weighted_by_distance(X_train: Floats, y_train: Ints, X_query: Floats, k: int) -> Any:
    weights = 1 / (np.sort(fitkernels.pairwise_distances(X_query, X_train))[:, :k, None] + 1e-12)
    votes = y_train[choices.ranked(X_train, X_query)[:, :k, None]] == np.unique(y_train)
    return np.unique(y_train)[(votes * weights).sum(axis=1).argmax(axis=1)]


_equal_distances = knn_classify.mistake(EQUAL_DISTANCES.hint, EQUAL_DISTANCES.name)


@_equal_distances
def looked_up_by_distance(X_train: Floats, y_train: Ints, X_query: Floats, k: int) -> Any:
    rows = fitkernels.pairwise_distances(X_query, X_train).tolist()
    return [_winner(y_train[list(map(row.index, sorted(row)[:k]))]) for row in rows]


@_equal_distances
def keyed_by_distance(X_train: Floats, y_train: Ints, X_query: Floats, k: int) -> Any:
    rows = fitkernels.pairwise_distances(X_query, X_train)[:, ::-1]  # a dict keeps the last
    return [_winner(y_train[::-1][np.unique(row, return_index=True)[1][:k]]) for row in rows]


@_equal_distances
def all_that_tie(X_train: Floats, y_train: Ints, X_query: Floats, k: int) -> Any:
    distances = fitkernels.pairwise_distances(X_query, X_train)
    return [_winner(y_train[row <= np.sort(row)[k - 1]]) for row in distances]
