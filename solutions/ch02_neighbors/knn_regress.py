from typing import Any

import numpy as np
from numpy.typing import NDArray

import fitkernels
from fitlings import exercise

from .._shared.draws import Args, Floats, Rng, log_uniform, off_centre
from ..public.rules.neighbors import EQUAL_DISTANCES, AnyNeighbors
from . import _choices as choices
from . import _points as points


def _targets(X_train: Floats, y_train: Floats, X_query: Floats, k: int) -> Floats:
    return y_train[fitkernels.nearest_neighbors(X_train, X_query, k)]


@exercise(
    compare=AnyNeighbors(),
    reference=lambda *args: _targets(*args).mean(axis=1),
    hints=[
        "The prediction for a query depends only on the targets of its k nearest rows.",
        "Your nearest_neighbors gives their indices, and you may call it.",
        "Indexing y_train with an (m, k) array of indices gives an (m, k) array of targets. "
        "Average each row of it.",
    ],
)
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
    ### BEGIN SOLUTION
    squared = np.sum((X_query[:, None, :] - X_train) ** 2, axis=2)  # shape (m, n)
    nearest = np.argsort(squared, axis=1)[:, :k]
    predictions: NDArray[np.float64] = y_train[nearest].mean(axis=1)
    return predictions
    ### END SOLUTION


knn_regress.contract(choices.can_predict)
choices.allow_mean_of_squares(knn_regress)


@knn_regress.facts
def every_right_mean(X_train: Floats, y_train: Floats, X_query: Floats, k: int) -> Args:
    means = [y_train[c].mean(axis=1).tolist() for c in choices.every_choice(X_train, X_query, k)]
    return dict(
        right=choices.padded(means),
        tolerance=1e-6 * np.abs(y_train).max(),
        ties=choices.distance_facts(X_train, X_query, k)["ties"],
    )


knn_regress.case(
    "on a line", X_train=[[9], [1], [5], [2]], y_train=[70, 10, 45, 15], X_query=[[0], [8]], k=3
)
knn_regress.case(
    "in the plane", X_train=[[0, 5], [6, 1], [3, 3]], y_train=[1, 2, 4], X_query=[[0, 0]], k=1
)
knn_regress.case(
    "a query among the rows", X_train=[[1], [2], [4]], y_train=[3, 6, 20], X_query=[[1]], k=2
)
knn_regress.case(
    "equally distant rows", X_train=[[1], [3], [2.5]], y_train=[2, 8, 1], X_query=[[2]], k=2
)
knn_regress.case("all the rows", X_train=[[4], [8]], y_train=[1, 2], X_query=[[0], [7]], k=2)
knn_regress.case(
    "tiny distances", X_train=[[9e-19], [1e-19], [5e-19]], y_train=[7, 2, 4], X_query=[[0]], k=1
)


def _with_targets(rng: Rng, args: Args, scale: float = 1) -> Args:
    return dict(args, y_train=scale * off_centre(rng, len(args["X_train"])))


@knn_regress.hidden(draws=3)
def scattered_points(rng: Rng) -> Args:
    return _with_targets(rng, choices.some_of(rng, points.scattered(rng, columns=4)))


@knn_regress.hidden(draws=3)
def flowers_and_penguins(rng: Rng) -> Args:
    return _with_targets(rng, choices.some_of(rng, points.measured(rng)), 100)


@knn_regress.hidden(draws=2)
def tiny_values(rng: Rng) -> Args:
    return _with_targets(rng, choices.tiny(rng), log_uniform(rng, 1e-12, 1e-9))


@knn_regress.hidden(draws=2)
def large_values(rng: Rng) -> Args:
    return _with_targets(rng, choices.large(rng), log_uniform(rng, 1e3, 1e6))


@knn_regress.hidden(draws=3)
def queries_among_the_rows(rng: Rng) -> Args:
    return _with_targets(rng, choices.own_rows(rng))


@knn_regress.hidden(draws=3)
def equally_distant_rows(rng: Rng) -> Args:
    return _with_targets(rng, choices.equally_distant(rng))


@knn_regress.hidden(draws=3)
def k_equal_to_n(rng: Rng) -> Args:
    return _with_targets(rng, choices.all_rows(rng))


choices.add_choice_mistakes(knn_regress, lambda indices, y: y[indices].mean(axis=1))


@knn_regress.mistake("That is the median of the neighbours' targets. The docstring wants the mean.")
def median_of_the_targets(*args: Any) -> Any:
    return np.median(_targets(*args), axis=1)


@knn_regress.mistake("That is the sum of the neighbours' targets. What turns it into a mean?")
def sum_of_the_targets(*args: Any) -> Any:
    return _targets(*args).sum(axis=1)


@knn_regress.mistake("You divide by the number of training rows. How many targets did you add?")
def divided_by_n(X_train: Floats, *rest: Any) -> Any:
    return _targets(X_train, *rest).sum(axis=1) / len(X_train)


@knn_regress.mistake("Each query needs its own mean, over its k neighbours. Check `axis=`.")
def wrong_axis(*args: Any) -> Any:
    return _targets(*args).mean(axis=0)


@knn_regress.mistake("You return one mean for all the queries. Each needs its own: use `axis=`.")
def one_mean_for_all(*args: Any) -> Any:
    return _targets(*args).mean()


@knn_regress.mistake("You average the neighbours' indices. Use them to look up the targets.")
def indices_averaged(X_train: Floats, y_train: Floats, *rest: Any) -> Any:
    return knn_regress(X_train, np.arange(float(len(y_train))), *rest)


@knn_regress.mistake("You average the distances. They only choose whose targets to average.")
def distances_averaged(X_train: Floats, y_train: Floats, X_query: Floats, k: int) -> Any:
    return np.sort(fitkernels.pairwise_distances(X_query, X_train))[:, :k].mean(axis=1)


def _add_weighted(epsilon: float) -> None:
    @knn_regress.mistake("Nearer rows count for more in your mean. Here all k count the same.")
    def weighted_by_distance(X_train: Floats, y_train: Floats, X_query: Floats, k: int) -> Any:
        weights = 1 / (np.sort(fitkernels.pairwise_distances(X_query, X_train))[:, :k] + epsilon)
        return (_targets(X_train, y_train, X_query, k) * weights).sum(axis=1) / weights.sum(axis=1)


for _epsilon in (0, 1e-5, 1e-6, 1e-8, 1e-9, 1e-10, 1e-12):
    _add_weighted(_epsilon)


@knn_regress.mistake(EQUAL_DISTANCES.hint, EQUAL_DISTANCES.name)
def all_that_tie(X_train: Floats, y_train: Floats, X_query: Floats, k: int) -> Any:
    distances = fitkernels.pairwise_distances(X_query, X_train)
    return [y_train[row <= np.sort(row)[k - 1]].mean() for row in distances]
