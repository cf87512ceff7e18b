import numpy as np
from numpy.typing import NDArray

from fitlings import Close, exercise

from .._shared.draws import Args, Floats, Rng, between, log_uniform, off_centre


@exercise(
    compare=Close(rtol=1e-6, atol=1e-7),
    hints=[
        "R² compares two squared errors: your prediction's, and that of always guessing the mean.",
        "Work out both sums first. The second uses only y_true and its mean.",
        "Before dividing, deal with a y_true whose values are all equal. Otherwise the answer "
        "is 1 minus the first sum over the second.",
    ],
)
def r2_score(y_true: NDArray[np.float64], y_pred: NDArray[np.float64]) -> float:
    """Return R², the share of the targets' variation that the prediction explains.

        R² = 1 - sum((y_true - y_pred)²) / sum((y_true - mean(y_true))²)

    y_true, y_pred: shape (n,), on any scale. Returns a float.

    R² is at most 1, and negative for a prediction that is worse than the mean.
    If all of y_true is equal, return 1.0 for a perfect prediction and else 0.0.

    >>> r2_score(np.array([1.0, 3.0, 5.0]), np.array([1.0, 4.0, 4.0]))  # 1 - 2/8
    0.75
    """
    ### BEGIN SOLUTION
    # Compare the values themselves: their computed spread need not be exactly 0.
    if np.all(y_true == y_true[0]):
        return 1.0 if np.all(y_pred == y_true) else 0.0
    residual = np.sum((y_true - y_pred) ** 2)
    total = np.sum((y_true - y_true.mean()) ** 2)
    return float(1 - residual / total)
    ### END SOLUTION


@r2_score.contract
def same_length_and_whole_if_constant(y_true: Floats, y_pred: Floats) -> bool:
    whole = np.ptp(y_true) > 0 or y_true[0] == round(y_true[0])
    return len(y_true) == len(y_pred) and bool(whole)


r2_score.case("a fair prediction", y_true=[1, 3, 5, 7], y_pred=[2, 3, 4, 9])
r2_score.case("worse than the mean", y_true=[1, 2, 3], y_pred=[4, 2, 1])
r2_score.case("a perfect prediction", y_true=[2, 4], y_pred=[2, 4])
r2_score.case("constant targets, predicted", y_true=[3, 3, 3], y_pred=[3, 3, 3])
r2_score.case("constant targets, missed", y_true=[3, 3, 3], y_pred=[3, 4, 3])
r2_score.case("a single target", y_true=[5], y_pred=[4])


def _noisy(rng: Rng, noise: float, scale: float = 1) -> Args:
    y = off_centre(rng, between(rng, 4, 30))
    return dict(y_true=y * scale, y_pred=(y + rng.normal(noise, noise, len(y))) * scale)


@r2_score.hidden(draws=4)
def good_predictions(rng: Rng) -> Args:
    return _noisy(rng, noise=0.2)


@r2_score.hidden(draws=4)
def predictions_worse_than_the_mean(rng: Rng) -> Args:
    return _noisy(rng, noise=4)


@r2_score.hidden(draws=4)
def tiny_values(rng: Rng) -> Args:
    return _noisy(rng, noise=0.4, scale=log_uniform(rng, 1e-11, 1e-9))


@r2_score.hidden(draws=4)
def large_values_close_together(rng: Rng) -> Args:
    offset = rng.uniform(1e6, 3e6)
    return {name: values + offset for name, values in _noisy(rng, noise=0.4).items()}


@r2_score.hidden(draws=3)
def constant_targets_predicted(rng: Rng) -> Args:
    y = np.full(between(rng, 1, 9), between(rng, -50, 50))
    return dict(y_true=y, y_pred=y)


@r2_score.hidden(draws=3)
def constant_targets_missed(rng: Rng) -> Args:
    y = np.full(between(rng, 2, 9), float(between(rng, -50, 50)))
    y_pred = y.copy()
    y_pred[rng.integers(len(y))] += rng.uniform(0.1, 3)
    return dict(y_true=y, y_pred=y_pred)


def _score(residual: float, total: float) -> float:
    return 1 - residual / total if total else float(residual == 0)


def _squares(values: Floats) -> float:
    return float(np.sum(values**2))


@r2_score.mistake("The denominator measures the spread of y_true, around the mean of y_true.")
def spread_of_the_predictions(y_true: Floats, y_pred: Floats) -> float:
    return r2_score(y_pred, y_true)


@r2_score.mistake("Whose mean do you subtract in the denominator? It should be that of y_true.")
def mean_of_the_predictions(y_true: Floats, y_pred: Floats) -> float:
    return _score(_squares(y_true - y_pred), _squares(y_true - y_pred.mean()))


@r2_score.mistake("R² can be negative: do not clip it at 0.")
def clipped_at_zero(y_true: Floats, y_pred: Floats) -> float:
    return max(0.0, r2_score(y_true, y_pred))


@r2_score.mistake("What is the denominator when all of y_true is equal? See the docstring.")
def constant_targets_not_handled(y_true: Floats, y_pred: Floats) -> float:
    return float(1 - np.sum((y_true - y_pred) ** 2) / np.sum((y_true - y_true.mean()) ** 2))


@r2_score.mistake("Constant targets have two answers: 1.0 if the prediction is perfect, else 0.0.")
def one_answer_for_constant_targets(y_true: Floats, y_pred: Floats) -> float:
    return r2_score(y_true, y_pred) if np.ptp(y_true) else 0.0


@r2_score.mistake("Small is not the same as zero. Test for constant targets exactly.")
def tolerance_for_constant_targets(y_true: Floats, y_pred: Floats) -> float:
    if _squares(y_true - y_true.mean()) < 1e-12:
        return float(np.allclose(y_true, y_pred))
    return r2_score(y_true, y_pred)
