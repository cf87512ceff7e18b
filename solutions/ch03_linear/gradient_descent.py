from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from fitlings import exercise

from .._shared.draws import Args, Floats, Rng, between, log_uniform
from ..public.rules.lines import CloseFit
from ._samples import Fit, flowers, plane


@exercise(
    compare=CloseFit(rtol=1e-7),
    hints=[
        "Each epoch has three parts: predict, find the two gradients, take one step against them.",
        "Work out the residual once an epoch, and use that same array for both gradients.",
        "The gradient for coef has one entry a feature: X.T times the residual gives all their "
        "sums at once. Mind the factor 2/n, and subtract the step.",
    ],
)
def gradient_descent(
    X: NDArray[np.float64], y: NDArray[np.float64], learning_rate: float, epochs: int
) -> tuple[NDArray[np.float64], float]:
    """Return (coef, intercept) after exactly `epochs` steps of gradient descent.

    The loss is mean(r²), for the residual r = X @ coef + intercept - y. Start with
    every parameter at 0. In each epoch, work out r once, on all the rows. Then
    subtract learning_rate times its gradient from each parameter:

        gradient for coef[j]   = (2/n) * sum(r * X[:, j])
        gradient for intercept = (2/n) * sum(r)

    X: shape (n, d), with d < 10, used as it is. y: shape (n,), from 1e-14 to 1e12
    in size. epochs: 1 to 100. coef: shape (d,). intercept: a float.
    learning_rate is small enough to be stable. Never stop early: the answer is
    where the steps end, not the best fit.

    >>> X, y = np.array([[1.0], [2.0]]), np.array([2.0, 4.0])
    >>> coef, intercept = gradient_descent(X, y, learning_rate=0.1, epochs=1)
    >>> np.round(coef, 4).tolist(), round(float(intercept), 4)
    ([1.0], 0.6)
    """
    ### BEGIN SOLUTION
    coef, intercept = np.zeros(X.shape[1]), 0.0
    for _ in range(epochs):
        residual = X @ coef + intercept - y
        coef -= learning_rate * 2 * (X.T @ residual) / len(y)
        intercept -= learning_rate * 2 * residual.mean()
    return coef, float(intercept)
    ### END SOLUTION


def _curvature(X: Floats) -> float:
    """The largest of the loss. Steps are stable for a learning rate under 2 over this."""
    return float(2 * np.linalg.norm(np.c_[X, np.ones(len(X))], 2) ** 2 / len(X))


@gradient_descent.contract
def stable(X: Floats, y: Floats, learning_rate: float, epochs: int) -> bool:
    sizes = X.size > 0 and len(X) == len(y) and 1 <= epochs <= 100
    return bool(sizes and y.any() and 0.01 < learning_rate * _curvature(X) < 1.9)


_X, _y = [[1, 0], [2, 1], [0, 3]], [3, 6, 9]
gradient_descent.case("one step", X=_X, y=_y, learning_rate=0.1, epochs=1)
gradient_descent.case("two steps", X=_X, y=_y, learning_rate=0.1, epochs=2)
gradient_descent.case(
    "one feature", X=[[0], [1], [2], [5]], y=[1, 3, 4, 12], learning_rate=0.05, epochs=10
)
gradient_descent.case("a square X", X=[[1, 2], [3, 1]], y=[4, -2], learning_rate=0.05, epochs=3)


def _descent(rng: Rng, data: Args, epochs: int) -> Args:
    rate = rng.uniform(0.1, 0.9) / _curvature(data["X"])
    return dict(data, learning_rate=float(f"{rate:.2g}"), epochs=epochs)


@gradient_descent.hidden(draws=3)
def a_single_step(rng: Rng) -> Args:
    return _descent(rng, plane(rng, between(rng, 5, 15), between(rng, 1, 4)), 1)


@gradient_descent.hidden(draws=4)
def a_few_steps(rng: Rng) -> Args:
    return _descent(rng, plane(rng, between(rng, 5, 15), between(rng, 2, 4)), between(rng, 2, 6))


@gradient_descent.hidden(draws=3)
def many_steps_on_iris(rng: Rng) -> Args:
    return _descent(rng, flowers(rng), between(rng, 20, 60))


@gradient_descent.hidden(draws=3)
def more_features_than_rows(rng: Rng) -> Args:
    return _descent(rng, plane(rng, between(rng, 3, 4), between(rng, 5, 7)), between(rng, 3, 9))


@gradient_descent.hidden(draws=3)
def tiny_targets(rng: Rng) -> Args:
    data = plane(rng, between(rng, 5, 12), 1)
    data["y"] *= log_uniform(rng, 1e-14, 1e-13)
    return _descent(rng, data, between(rng, 4, 12))


@gradient_descent.hidden(draws=3)
def large_targets(rng: Rng) -> Args:
    data = plane(rng, between(rng, 5, 12), 2)
    data["y"] *= log_uniform(rng, 1e10, 1e11)
    return _descent(rng, data, between(rng, 2, 5))


def _descend(
    X: Floats,
    y: Floats,
    learning_rate: float,
    epochs: int,
    *,
    factors: Callable[[int, int], tuple[float, float]] = lambda n, d: (2 / n, 2 / n),
    start: Callable[[Floats], tuple[float, float]] = lambda y: (0, 0),
    first: str = "",
    predicts_intercept: bool = True,
    kept: float = 0,
) -> Fit:
    """`factors` multiply the two sums; `kept` is the share of the last gradient carried over."""
    rates = learning_rate * np.array(factors(*X.shape))
    coef, intercept = np.full(X.shape[1], float(start(y)[0])), start(y)[1]
    coef_step, intercept_step = np.zeros_like(coef), 0.0
    for _ in range(epochs):
        residual = X @ coef + predicts_intercept * intercept - y
        seen_by_coef = residual - (first == "intercept") * rates[1] * residual.sum()
        coef_step = kept * coef_step + rates[0] * X.T @ seen_by_coef
        seen_by_intercept = residual - X @ coef_step if first == "coef" else residual
        intercept_step = kept * intercept_step + rates[1] * seen_by_intercept.sum()
        coef, intercept = coef - coef_step, intercept - intercept_step
    return coef, intercept


def _wrong_factors(name: str, hint: str, *forms: Callable[[int, int], tuple[float, float]]) -> None:
    for factors in forms:
        gradient_descent.mistake(hint, name)(partial(_descend, factors=factors))


_wrong_factors(
    "factor_two_missing",
    "The derivative of r² is 2r. Do both of your gradients have that 2?",
    lambda n, d: (1 / n, 1 / n),
    lambda n, d: (2 / n, 1 / n),
    lambda n, d: (1 / n, 2 / n),
)
_wrong_factors(
    "sum_instead_of_mean",
    "The loss is a mean over the rows. Do both of your gradients divide by n?",
    lambda n, d: (2, 2),
    lambda n, d: (1, 1),
    lambda n, d: (2 / n, 2),
    lambda n, d: (2, 2 / n),
)
_wrong_factors(
    "wrong_divisor",
    "Divide each gradient by n, the number of ROWS, and only once.",
    lambda n, d: (2 / d, 2 / d),
    lambda n, d: (2 / (n - 1), 2 / (n - 1)),
    lambda n, d: (2 / n, 2 / n**2),
    lambda n, d: (2 / n**2, 2 / n**2),
)
_wrong_factors(
    "steps_uphill",
    "A step of yours goes up the gradient. Is your residual prediction - y or y - prediction, "
    "and does the sign of each update agree with it?",
    lambda n, d: (-2 / n, -2 / n),
    lambda n, d: (2 / n, -2 / n),
    lambda n, d: (-2 / n, 2 / n),
)
_wrong_factors(
    "intercept_not_updated",
    "Your intercept stays at 0. It has a gradient of its own.",
    lambda n, d: (2 / n, 0),
)

_in_turn = gradient_descent.mistake(
    "You update one parameter, then use its new value in the other's gradient. Both gradients "
    "come from the same residual.",
    name="updated_one_after_the_other",
)
_in_turn(partial(_descend, first="coef"))
_in_turn(partial(_descend, first="intercept"))

_start = gradient_descent.mistake("Every parameter starts at 0.", name="not_started_from_zero")
_start(partial(_descend, start=lambda y: (1, 0)))
_start(partial(_descend, start=lambda y: (1, 1)))
_start(partial(_descend, start=lambda y: (0, 1)))
_start(partial(_descend, start=lambda y: (0, y.mean())))

gradient_descent.mistake(
    "Your residual leaves the intercept out of the prediction.", name="intercept_not_in_residual"
)(partial(_descend, predicts_intercept=False))
gradient_descent.mistake(
    "Your gradients pile up from one epoch to the next. Start each from 0.", "gradient_not_reset"
)(partial(_descend, kept=1))

_count = gradient_descent.mistake(
    "You take one step too many or too few. How often does your loop run?", "epochs_off_by_one"
)
_count(lambda X, y, rate, epochs: gradient_descent(X, y, rate, epochs + 1))
_count(lambda X, y, rate, epochs: gradient_descent(X, y, rate, epochs - 1))

_no_rate = gradient_descent.mistake(
    "Both updates are scaled by the argument learning_rate.", name="learning_rate_not_used"
)
_no_rate(lambda X, y, rate, epochs: gradient_descent(X, y, 1, epochs))
_no_rate(lambda X, y, rate, epochs: gradient_descent(X, y, 0.01, epochs))
_no_rate(lambda X, y, rate, k: _descend(X, y, rate, k, factors=lambda n, d: (2 / n, 2 / n / rate)))


@gradient_descent.mistake("You return the result of one step. Is `return` inside your loop?")
def one_step_only(X: Floats, y: Floats, learning_rate: float, epochs: int) -> Fit:
    return gradient_descent(X, y, learning_rate, 1)


@gradient_descent.mistake("You repeat the first step. Work out the residual inside the loop.")
def residual_not_updated(X: Floats, y: Floats, learning_rate: float, epochs: int) -> Fit:
    return gradient_descent(X, y, learning_rate * epochs, 1)


_early = gradient_descent.mistake(
    "You stop when the steps or the loss look small, but small data makes them so from the "
    "start. Take all `epochs` steps.",
    name="stops_early",
)


def _until_small(steps: int, X: Floats, y: Floats, learning_rate: float, epochs: int) -> Fit:
    return gradient_descent(X, y, learning_rate, steps if np.abs(y).max() < 1e-9 else epochs)


for _steps in (0, 1, 2):
    _early(partial(_until_small, _steps))


@gradient_descent.mistake(
    "That is the best fit. This exercise wants the place where the steps end."
)
def solved_exactly(X: Floats, y: Floats, learning_rate: float, epochs: int) -> Fit:
    parameters = np.linalg.lstsq(np.c_[X, np.ones(len(X))], y)[0].astype(float)
    return parameters[:-1], parameters[-1]


@gradient_descent.mistake("You step after each row. One epoch is one step, using all the rows.")
def one_step_a_row(X: Floats, y: Floats, learning_rate: float, epochs: int) -> Fit:
    coef, intercept = np.zeros(X.shape[1]), 0.0
    for row, target in [*zip(X, y, strict=True)] * epochs:
        step = 2 * learning_rate * (row @ coef + intercept - target)
        coef, intercept = coef - step * row, intercept - step
    return coef, intercept


@gradient_descent.mistake("All your coefficients take the same step. Each has its own gradient.")
def one_gradient_for_all(X: Floats, y: Floats, learning_rate: float, epochs: int) -> Fit:
    coef, intercept = np.zeros(X.shape[1]), 0.0
    for _ in range(epochs):
        steps = 2 * learning_rate * (X @ coef + intercept - y)
        coef, intercept = coef - np.mean(X.T * steps), intercept - steps.mean()
    return coef, intercept
