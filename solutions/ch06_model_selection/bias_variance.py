from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitlings import exercise

from .._shared.draws import Args, Floats, Rng, between, log_uniform, off_centre
from ..public.rules.decomposition import CloseParts

Part = Callable[[Floats, Floats], Any]


@exercise(
    compare=CloseParts(parts=("bias_squared", "variance"), of_largest=1e-9),
    hints=[
        "Take one point, which is one column. Bias is how far the models' average is from the "
        "truth there; variance is how far the models are from their own average.",
        "Averaging over the models is axis=0, and leaves one number for each point.",
        "Find each point's squared bias and each point's variance first. Only then average each "
        "over the points.",
    ],
)
def bias_variance(
    predictions: NDArray[np.float64], y_true: NDArray[np.float64]
) -> tuple[float, float]:
    """Split the mean squared error of several models into (bias_squared, variance).

    predictions[m, i] is what model m predicts at point i. With average[i] the mean of
    the models' predictions at point i,

        bias_squared = mean over i of (average[i] - y_true[i])²
        variance     = mean over i and m of (predictions[m, i] - average[i])²

    This is the population variance, so a single model has a variance of 0.

    predictions: shape (models, n). y_true: shape (n,). Values range from 1e-10 to 1e6
    in size, and their errors are of the same order. Returns two floats.

    >>> predictions = np.array([[1.0, 2.0], [3.0, 6.0]])  # averages 2 and 4
    >>> [round(float(part), 4) for part in bias_variance(predictions, np.array([2.0, 0.0]))]
    [8.0, 2.5]
    """
    ### BEGIN SOLUTION
    average = predictions.mean(axis=0)
    bias_squared = np.mean((average - y_true) ** 2)
    variance = np.mean((predictions - average) ** 2)
    return float(bias_squared), float(variance)
    ### END SOLUTION


@bias_variance.contract
def clear_of_rounding(predictions: Floats, y_true: Floats) -> bool:
    if not (predictions.size and predictions.shape[1] == len(y_true)):
        return False
    return bool(np.abs(predictions - y_true).max() > 1e-3 * np.abs(predictions).max())


bias_variance.case("two models", predictions=[[1, 2, 9], [3, 8, 5]], y_true=[3, 1, 9])
bias_variance.case("three models", predictions=[[0, 4], [1, 4], [5, 7]], y_true=[4, 2])
bias_variance.case("as many models as points", predictions=[[1, 2], [5, 4]], y_true=[1, 7])
bias_variance.case("right on average", predictions=[[0, 3], [4, 5]], y_true=[2, 4])
bias_variance.case("a single point", predictions=[[1], [2], [9]], y_true=[7])
bias_variance.case("a single model", predictions=[[1, 6]], y_true=[3, 2])


def _ensemble(rng: Rng, models: int, n: int, scale: float = 1) -> Args:
    predictions = off_centre(rng, models, n)
    y_true = predictions.mean(axis=0) + rng.normal(0.5, 2, n)
    return dict(predictions=predictions * scale, y_true=y_true * scale)


@bias_variance.hidden(draws=4)
def more_points_than_models(rng: Rng) -> Args:
    return _ensemble(rng, between(rng, 3, 5), between(rng, 6, 20))


@bias_variance.hidden(draws=3)
def more_models_than_points(rng: Rng) -> Args:
    return _ensemble(rng, between(rng, 6, 20), between(rng, 2, 5))


@bias_variance.hidden(draws=3)
def as_many_models_as_points(rng: Rng) -> Args:
    n = between(rng, 3, 7)
    return _ensemble(rng, n, n)


@bias_variance.hidden(draws=3)
def tiny_values(rng: Rng) -> Args:
    return _ensemble(rng, between(rng, 2, 5), between(rng, 6, 9), log_uniform(rng, 1e-10, 1e-8))


@bias_variance.hidden(draws=3)
def large_values(rng: Rng) -> Args:
    return _ensemble(rng, between(rng, 2, 5), between(rng, 6, 9), log_uniform(rng, 1e4, 1e6))


def _bias(predictions: Floats, y_true: Floats) -> Any:
    return predictions.mean(axis=0) - y_true


def _replacing(part: str, form: Part, predictions: Floats, y_true: Floats) -> tuple[Any, Any]:
    (bias, variance), wrong = bias_variance(predictions, y_true), form(predictions, y_true)
    return (wrong, variance) if part == "bias" else (bias, wrong)


def _wrong(part: str, name: str, hint: str, *forms: Part) -> None:
    for form in forms:
        bias_variance.mistake(hint, name)(partial(_replacing, part, form))


_wrong(
    "bias",
    "bias_not_squared",
    "The first result is the mean of the SQUARED biases, with no root.",
    lambda P, y: _bias(P, y).mean(),
    lambda P, y: -_bias(P, y).mean(),
    lambda P, y: np.abs(_bias(P, y)).mean(),
    lambda P, y: np.sqrt(np.mean(_bias(P, y) ** 2)),
)
_wrong(
    "bias",
    "averaged_before_squaring",
    "Square the bias at each point before you average over points; otherwise they cancel.",
    lambda P, y: _bias(P, y).mean() ** 2,
    lambda P, y: np.abs(_bias(P, y)).mean() ** 2,
)
_wrong(
    "bias",
    "total_error_as_bias",
    "Your bias is the whole squared error. Average the models first, then compare with y_true.",
    lambda P, y: np.mean((P - y) ** 2),
)
_wrong(
    "variance",
    "sample_variance",
    "Your variance divides by one less than the number of models. Use the population variance.",
    lambda P, y: P.var(axis=0, ddof=1).mean(),
    lambda P, y: P.var(axis=0, ddof=1).mean() if len(P) > 1 else 0,
    lambda P, y: float(P.var(axis=0).mean()) * len(P) / (len(P) - 1),
)
_wrong(
    "variance",
    "standard_deviation",
    "You use a standard deviation. The variance is its square, at each point.",
    lambda P, y: P.std(axis=0).mean(),
    lambda P, y: P.std(axis=0).mean() ** 2,
    lambda P, y: np.sqrt(P.var(axis=0).mean()),
)
_wrong(
    "variance",
    "variance_across_points",
    "Your variance includes differences between points. Compare the MODELS at each point: "
    "which axis is that?",
    lambda P, y: P.var(axis=1).mean(),
    lambda P, y: P.var(),
    lambda P, y: P.mean(axis=0).var(),
    lambda P, y: (P - y).var(),
)
_wrong(
    "variance",
    "variance_around_the_truth",
    "Variance is spread around the models' own average. It does not involve y_true.",
    lambda P, y: np.mean((P - y) ** 2),
)

_summed = bias_variance.mistake(
    "You add up where you should average, over the points or the models.", "sum_instead_of_mean"
)
_summed(lambda P, y: np.multiply(bias_variance(P, y), len(y)))
_summed(lambda P, y: np.multiply(bias_variance(P, y), [len(y), 1]))
_summed(lambda P, y: np.multiply(bias_variance(P, y), [1, len(y)]))
_summed(lambda P, y: np.multiply(bias_variance(P, y), [1, len(P)]))


@bias_variance.mistake("You return a value for each point. Average each result over the points.")
def not_averaged_over_points(predictions: Floats, y_true: Floats) -> tuple[Any, Any]:
    return _bias(predictions, y_true) ** 2, predictions.var(axis=0)


@bias_variance.mistake("Each ROW is a model. To average the models, which axis disappears?")
def wrong_axis(predictions: Floats, y_true: Floats) -> tuple[float, float]:
    return bias_variance(predictions.T, y_true)


@bias_variance.mistake("You take one average of everything. Each point has an average of its own.")
def one_average_for_all_points(predictions: Floats, y_true: Floats) -> tuple[float, float]:
    return float(np.mean((predictions.mean() - y_true) ** 2)), float(predictions.var())


@bias_variance.mistake("The models' average is their mean, not their median.")
def median_instead_of_mean(predictions: Floats, y_true: Floats) -> tuple[float, float]:
    middle = np.median(predictions, axis=0)
    return float(np.mean((middle - y_true) ** 2)), float(np.mean((predictions - middle) ** 2))
