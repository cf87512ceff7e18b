import numpy as np
from numpy.typing import NDArray

from fitlings import Close, exercise

from .._shared.draws import Args, Floats, Rng, between, log_uniform, near_a_million, off_centre
from ..public.datasets import iris


@exercise(
    compare=Close(atol=0),
    hints=[
        "Read the name backwards: error, squared, mean.",
        "Subtracting two arrays gives all n errors at once, with no loop.",
        "Square that array with ** 2, and only then take its mean.",
    ],
)
def mean_squared_error(y_true: NDArray[np.float64], y_pred: NDArray[np.float64]) -> float:
    """Return the mean of the squared differences between targets and predictions.

        MSE = sum((y_true - y_pred)²) / n

    y_true, y_pred: shape (n,). They may be tiny (1e-10), or large (1e6) and close
    together. Returns a float, which is 0.0 for a perfect prediction.

    >>> y_true, y_pred = np.array([1.0, 2.0]), np.array([2.0, 5.0])
    >>> round(float(mean_squared_error(y_true, y_pred)), 4)  # (1 + 9) / 2
    5.0
    """
    ### BEGIN SOLUTION
    errors = y_true - y_pred
    return float(np.mean(errors**2))
    ### END SOLUTION


@mean_squared_error.contract
def same_length(y_true: Floats, y_pred: Floats) -> bool:
    return len(y_true) == len(y_pred) > 1


mean_squared_error.case("errors of both signs", y_true=[1, 2, 3], y_pred=[3, 1, 8])
mean_squared_error.case("errors that cancel", y_true=[4, 4], y_pred=[1, 7])
mean_squared_error.case("errors under 1", y_true=[1, 2, 3, 4], y_pred=[0.5, 2, 2.5, 3])
mean_squared_error.case("a perfect prediction", y_true=[2, -1, 5], y_pred=[2, -1, 5])


def _noisy(rng: Rng, bias: float = 0, scale: float = 1) -> Args:
    y = off_centre(rng, between(rng, 3, 30))
    y_pred = y + rng.normal(bias, 1, len(y))
    return dict(y_true=y * scale, y_pred=y_pred * scale)


@mean_squared_error.hidden(draws=4)
def unbiased_predictions(rng: Rng) -> Args:
    return _noisy(rng)


@mean_squared_error.hidden(draws=4)
def biased_predictions(rng: Rng) -> Args:
    return _noisy(rng, bias=rng.uniform(2, 5) * rng.choice([-1, 1]))


@mean_squared_error.hidden(draws=3)
def iris_petals(rng: Rng) -> Args:
    flowers = rng.choice(iris()[0], between(rng, 8, 20), replace=False)
    return dict(y_true=flowers[:, 3], y_pred=0.42 * flowers[:, 2] - 0.36)


@mean_squared_error.hidden(draws=3)
def tiny_values(rng: Rng) -> Args:
    return _noisy(rng, scale=log_uniform(rng, 1e-10, 1e-8))


@mean_squared_error.hidden(draws=3)
def large_values_close_together(rng: Rng) -> Args:
    y = off_centre(rng, 8)
    both = near_a_million(rng.normal(y, 1, (2, 8)), between(rng, 800_000, 1_000_000))
    return dict(y_true=both[0], y_pred=both[1])


mistake = mean_squared_error.mistake


@mistake("That is the ROOT mean squared error. This one stays in squared units.")
def root_taken(y_true: Floats, y_pred: Floats) -> float:
    return float(np.sqrt(mean_squared_error(y_true, y_pred)))


@mistake("You add the squared errors up. What turns a sum into a mean?")
def sum_instead_of_mean(y_true: Floats, y_pred: Floats) -> float:
    return len(y_true) * mean_squared_error(y_true, y_pred)


@mistake("That is the mean ABSOLUTE error. What should happen to each error?")
def absolute_error(y_true: Floats, y_pred: Floats) -> float:
    return float(np.abs(y_true - y_pred).mean())


@mistake("Some books halve the loss to tidy its gradient. The MSE has no ½.")
def halved(y_true: Floats, y_pred: Floats) -> float:
    return mean_squared_error(y_true, y_pred) / 2


@mistake("Dividing by n - 1 belongs to the sample variance. A mean divides by n.")
def n_minus_one(y_true: Floats, y_pred: Floats) -> float:
    return sum_instead_of_mean(y_true, y_pred) / (len(y_true) - 1)


@mistake("The variance of the errors forgives a constant bias. Square the errors themselves.")
def variance_of_the_errors(y_true: Floats, y_pred: Floats) -> float:
    return float(np.var(y_true - y_pred))


@mistake("You take the median of the squared errors. Which average is wanted?")
def median_instead_of_mean(y_true: Floats, y_pred: Floats) -> float:
    return float(np.median((y_true - y_pred) ** 2))


@mistake("You return every squared error. Reduce them to one number.")
def not_averaged(y_true: Floats, y_pred: Floats) -> Floats:
    return (y_true - y_pred) ** 2


@mistake("np.linalg.norm takes a square root, which you have not undone.")
def norm_not_squared(y_true: Floats, y_pred: Floats) -> float:
    return float(np.linalg.norm(y_true - y_pred) / len(y_true))


@mistake("A column minus a row compares every target with every prediction. Keep both 1-D.")
def broadcast_to_all_pairs(y_true: Floats, y_pred: Floats) -> float:
    return float(np.mean((y_true[:, None] - y_pred) ** 2))


_unsquared = mistake(
    "Your errors are not squared, so they can cancel. A power is written **.", "errors_not_squared"
)
_unsquared(lambda y, guess: np.mean(y - guess))
_unsquared(lambda y, guess: np.mean(guess - y))
_unsquared(lambda y, guess: np.mean((y - guess) * 2))

_late = mistake(
    "Square each error before you add them up; otherwise they cancel.", "summed_before_squaring"
)
_late(lambda y, guess: np.mean(y - guess) ** 2)
_late(lambda y, guess: np.sum(y - guess) ** 2 / len(y))

_early = mistake("Check your brackets: subtract first, then square.", "squared_before_subtracting")
_early(lambda y, guess: np.mean(y**2 - guess**2))
_early(lambda y, guess: np.mean(y - guess**2))

_skipped = mistake("Your loop misses a sample. Where does it start and stop?", "sample_skipped")
_skipped(lambda y, guess: np.sum((y - guess)[1:] ** 2) / len(y))
_skipped(lambda y, guess: np.sum((y - guess)[:-1] ** 2) / len(y))

_single = mistake(
    "Only one error counts. Does your loop add to the total, and does it finish before `return`?",
    "one_sample_only",
)
_single(lambda y, guess: (y[0] - guess[0]) ** 2 / len(y))
_single(lambda y, guess: (y[-1] - guess[-1]) ** 2 / len(y))
