from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitlings import Close, exercise

from .._shared.draws import Args, Floats, Rng, between, log_uniform, near_a_million, off_centre

Sums = tuple[np.float64, np.float64]
WrongSums = Callable[[Floats, Floats], Sums]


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

    y_true, y_pred: shape (n,). They may be tiny (1e-11), or large (1e6) and only
    about 1 apart. Returns a float.

    R² is at most 1, and negative for a prediction that is worse than the mean.
    If all of y_true is equal (it is then a whole number), return 1.0 if y_pred
    equals it exactly, and else 0.0.

    >>> y_true, y_pred = np.array([1.0, 3.0, 5.0]), np.array([1.0, 4.0, 4.0])
    >>> round(float(r2_score(y_true, y_pred)), 4)  # 1 - 2/8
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
r2_score.case("skewed targets", y_true=[1, 2, 9], y_pred=[3, 2, 6])
r2_score.case("a perfect prediction", y_true=[2, 4], y_pred=[2, 4])
r2_score.case("constant targets, predicted", y_true=[3, 3, 3], y_pred=[3, 3, 3])
r2_score.case("constant targets, missed", y_true=[3, 3, 3], y_pred=[3, 4, 3])
r2_score.case("constant targets, errors that cancel", y_true=[2, 2], y_pred=[1, 3])
r2_score.case("constant targets, missed by a hair", y_true=[0, 0], y_pred=[0, 1e-15])
r2_score.case("a single target", y_true=[5], y_pred=[4])
r2_score.case("small values", y_true=[1e-6, 3e-6, 5e-6, 7e-6], y_pred=[2e-6, 3e-6, 4e-6, 9e-6])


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
    y_true = near_a_million(off_centre(rng, 8), between(rng, 800_000, 1_000_000))
    return dict(y_true=y_true, y_pred=y_true + rng.normal(0.4, 0.4, 8))


@r2_score.hidden(draws=3)
def constant_targets_predicted(rng: Rng) -> Args:
    y = np.full(between(rng, 1, 9), between(rng, -50, 50))
    return dict(y_true=y, y_pred=y)


@r2_score.hidden(draws=3)
def constant_targets_missed(rng: Rng) -> Args:
    y = np.full(between(rng, 2, 9), float(between(rng, -50, 50)))
    y_pred = y.copy()
    y_pred[rng.integers(len(y))] += log_uniform(rng, 1e-13, 5e-13)
    return dict(y_true=y, y_pred=y_pred)


def _squares(values: Floats) -> np.float64:
    return np.sum(values**2)


def _total(y: Floats) -> np.float64:
    return _squares(y - y.mean())


def _unguarded(sums: WrongSums, y_true: Floats, y_pred: Floats) -> float:
    residual, total = sums(y_true, y_pred)
    return float(1 - residual / total)


def _guarding_the_total(sums: WrongSums, y_true: Floats, y_pred: Floats) -> float:
    residual, total = sums(y_true, y_pred)
    return float(1 - residual / total if total else residual == 0)


def _guarding_the_targets(sums: WrongSums, y_true: Floats, y_pred: Floats) -> float:
    return _unguarded(sums, y_true, y_pred) if np.ptp(y_true) else r2_score(y_true, y_pred)


def _wrong_sums(hint: str, name: str = "") -> Callable[[WrongSums], None]:
    """A wrong (residual, total), with each way that students treat constant targets."""

    def add(sums: WrongSums) -> None:
        for form in (_unguarded, _guarding_the_total, _guarding_the_targets):
            r2_score.mistake(hint, name or sums.__name__)(partial(form, sums))

    return add


_predictions_spread = _wrong_sums(
    "The denominator measures the spread of y_true. Does yours measure that of y_pred?",
    name="spread_of_the_predictions",
)
_predictions_spread(lambda y, guess: (_squares(y - guess), _total(guess)))
_predictions_spread(lambda y, guess: (_squares(y - guess), _squares(guess - y.mean())))


@_wrong_sums("Whose mean do you subtract in the denominator? It should be that of y_true.")
def mean_of_the_predictions(y_true: Floats, y_pred: Floats) -> Sums:
    return _squares(y_true - y_pred), _squares(y_true - y_pred.mean())


@_wrong_sums("The denominator measures spread around the mean. Have you subtracted the mean?")
def mean_not_subtracted(y_true: Floats, y_pred: Floats) -> Sums:
    return _squares(y_true - y_pred), _squares(y_true)


@_wrong_sums("The baseline always guesses the mean of y_true, not its median.")
def median_as_the_baseline(y_true: Floats, y_pred: Floats) -> Sums:
    return _squares(y_true - y_pred), _squares(y_true - np.median(y_true))


@_wrong_sums("The variance of the errors forgives a constant bias. Square the errors themselves.")
def variance_of_the_errors(y_true: Floats, y_pred: Floats) -> Sums:
    return _total(y_true - y_pred), _total(y_true)


@_wrong_sums("Square each error before you add them up; otherwise they cancel.")
def summed_before_squaring(y_true: Floats, y_pred: Floats) -> Sums:
    return np.sum(y_true - y_pred) ** 2, _total(y_true)


_unsquared = _wrong_sums(
    "Both sums add up squared differences. Do both of yours?", name="differences_not_squared"
)
_unsquared(lambda y, guess: (np.abs(y - guess).sum(), np.abs(y - y.mean()).sum()))
_unsquared(lambda y, guess: (np.abs(y - guess).sum(), _total(y)))
_unsquared(lambda y, guess: ((y - guess).sum(), _total(y)))


@_wrong_sums("R² takes no square root. Do you use a norm or a standard deviation?")
def square_roots_taken(y_true: Floats, y_pred: Floats) -> Sums:
    return np.sqrt(_squares(y_true - y_pred)), np.sqrt(_total(y_true))


_mixed = _wrong_sums(
    "Your numerator and denominator are not on one footing. Use two sums, or divide both by "
    "the same n.",
    name="sum_mixed_with_mean",
)
_mixed(lambda y, guess: (_squares(y - guess) / len(y), _total(y)))
_mixed(lambda y, guess: (_squares(y - guess), y.var()))
_mixed(lambda y, guess: (_squares(y - guess) / len(y), y.var(ddof=1)))


def _if_varied(value: float | np.float64, y_true: Floats, y_pred: Floats) -> float:
    return float(value) if np.ptp(y_true) else r2_score(y_true, y_pred)


_upside_down = r2_score.mistake(
    "Your fraction is upside down. A smaller error should give a higher R².",
    name="fraction_upside_down",
)
_upside_down(lambda y, guess: _if_varied(1 - _total(y) / _squares(y - guess), y, guess))
_upside_down(lambda y, guess: 1 - 1 / (1 - r2_score(y, guess)) if np.ptp(y) else r2_score(y, guess))


@r2_score.mistake("You return the share that is NOT explained. What is it subtracted from?")
def not_subtracted_from_one(y_true: Floats, y_pred: Floats) -> float:
    return _if_varied(1 - r2_score(y_true, y_pred), y_true, y_pred)


@r2_score.mistake("Your R² has the opposite sign. Which is subtracted from which?")
def sign_flipped(y_true: Floats, y_pred: Floats) -> float:
    return _if_varied(-r2_score(y_true, y_pred), y_true, y_pred)


@r2_score.mistake("Check your brackets: only the first sum is divided by the second.")
def misplaced_brackets(y_true: Floats, y_pred: Floats) -> float:
    return _if_varied(float((1 - _squares(y_true - y_pred)) / _total(y_true)), y_true, y_pred)


@r2_score.mistake(
    "Explained over total variation is R² only for a least-squares fit. Use the errors."
)
def explained_sum_of_squares(y_true: Floats, y_pred: Floats) -> float:
    return _if_varied(float(_squares(y_pred - y_true.mean()) / _total(y_true)), y_true, y_pred)


@r2_score.mistake("A squared correlation ignores bias and scale, and R² does not. Use the errors.")
def squared_correlation(y_true: Floats, y_pred: Floats) -> float:
    return _if_varied(np.corrcoef(y_true, y_pred)[0, 1] ** 2, y_true, y_pred)


_never_negative = r2_score.mistake(
    "R² can be negative: do not clip it or take its absolute value.", name="clipped_at_zero"
)
_never_negative(lambda y, guess: max(0.0, r2_score(y, guess)))
_never_negative(lambda y, guess: max(-1.0, r2_score(y, guess)))
_never_negative(lambda y, guess: abs(r2_score(y, guess)))

_unhandled = r2_score.mistake(
    "What is the denominator when all of y_true is equal? See the docstring.",
    name="constant_targets_not_handled",
)
_unhandled(lambda y, guess: 1 - _squares(y - guess) / _total(y))
_unhandled(lambda y, guess: 1 - float(_squares(y - guess)) / float(_total(y)))
_unhandled(lambda y, guess: r2_score(y, guess) if np.ptp(y) else np.nan)

_one_answer = r2_score.mistake(
    "Constant targets have two answers: 1.0 if the prediction is perfect, else 0.0.",
    name="one_answer_for_constant_targets",
)
_one_answer(lambda y, guess: r2_score(y, guess) if np.ptp(y) else 0.0)
_one_answer(lambda y, guess: r2_score(y, guess) if np.ptp(y) else 1.0)


@r2_score.mistake("For constant targets, which of 1.0 and 0.0 goes to the perfect prediction?")
def constant_answers_swapped(y_true: Floats, y_pred: Floats) -> float:
    return r2_score(y_true, y_pred) if np.ptp(y_true) else 1 - r2_score(y_true, y_pred)


@r2_score.mistake("A prediction of constant targets is perfect only if ALL its values are right.")
def any_match_counts_as_perfect(y_true: Floats, y_pred: Floats) -> float:
    return r2_score(y_true, y_pred) if np.ptp(y_true) else float(np.any(y_true == y_pred))


def _deciding(
    is_constant: Callable[..., Any], is_perfect: Callable[..., Any], y_true: Floats, y_pred: Floats
) -> float:
    return float(is_perfect(y_true, y_pred)) if is_constant(y_true) else r2_score(y_true, y_pred)


_nearly_constant: list[Callable[..., Any]] = [
    lambda y: np.allclose(y, y[0]),
    lambda y: np.allclose(y, y[0], atol=0),
    lambda y: _total(y) < 1e-8,
    lambda y: _total(y) < 1e-12,
]
_nearly_perfect: list[Callable[..., Any]] = [
    np.allclose,
    partial(np.allclose, atol=0),
    lambda y, guess: _squares(y - guess) < 1e-8,
    lambda y, guess: _squares(y - guess) < 1e-12,
]
for _tests in product(_nearly_constant, [np.array_equal, *_nearly_perfect]):
    r2_score.mistake(
        "Small is not the same as zero, nor close as equal. Test for constant targets exactly.",
        name="tolerance_for_constant_targets",
    )(partial(_deciding, *_tests))
for _test in _nearly_perfect:
    r2_score.mistake(
        "For constant targets, only a prediction that equals them exactly is perfect.",
        name="tolerance_for_a_perfect_prediction",
    )(partial(_deciding, lambda y: np.ptp(y) == 0, _test))


def _padded(epsilon: float, y_true: Floats, y_pred: Floats) -> Sums:
    return _squares(y_true - y_pred), _total(y_true) + epsilon


for _epsilon in (1e-8, 1e-9, 1e-10, 1e-12):
    for _form in (_unguarded, _guarding_the_targets):
        r2_score.mistake(
            "A small number added to the denominator swamps data on a small scale. Treat "
            "constant targets as a case of their own, and leave the formula as it is.",
            name="epsilon_in_the_denominator",
        )(partial(_form, partial(_padded, _epsilon)))
