from functools import partial

import numpy as np
from numpy.typing import NDArray

from fitlings import exercise

from .._shared.draws import Args, Floats, Rng, between, log_uniform
from ..public.rules.lines import CloseFit
from ._samples import flowers, plane

Line = tuple[float, float]


@exercise(
    compare=CloseFit(parts=("slope", "intercept")),
    hints=[
        "The best line always passes through the point (mean of x, mean of y).",
        "Subtract the means first. The slope is then a ratio of two sums.",
        "With the slope known, put the point of means into y = slope * x + intercept, and solve "
        "for the intercept.",
    ],
)
def fit_line(x: NDArray[np.float64], y: NDArray[np.float64]) -> tuple[float, float]:
    """Return (slope, intercept) of the least-squares line through the points (x, y).

    They minimise sum((y - slope * x - intercept)²). With mx and my the two means,

        slope = sum((x - mx) * (y - my)) / sum((x - mx)²)

    and the line passes through the point (mx, my).

    x, y: shape (n,), with n ≥ 2, in any order. Values of x may repeat but are not
    all equal; those of y may be. Both range from 1e-5 to 1e4 in size, and are not
    centred, but the spread of x is at least a thousandth of its size. Any method
    that finds this line is accepted. Returns two floats.

    >>> slope, intercept = fit_line(np.array([0.0, 1.0, 2.0]), np.array([1.0, 2.0, 6.0]))
    >>> round(float(slope), 4), round(float(intercept), 4)
    (2.5, 0.5)
    """
    ### BEGIN SOLUTION
    # Sums of raw squares would lose every digit of an x that lies far from 0.
    x_mean, y_mean = x.mean(), y.mean()
    dx, dy = x - x_mean, y - y_mean
    slope = (dx @ dy) / (dx @ dx)
    return float(slope), float(y_mean - slope * x_mean)
    ### END SOLUTION


fit_line.equivalent("y - y_mean -> y + y_mean", because="dx adds up to 0, so a constant drops out")


@fit_line.contract
def x_varies(x: Floats, y: Floats) -> bool:
    return bool(len(x) == len(y) > 1 and x.std() > 1e-3 * np.abs(x).max() and y.any())


fit_line.case("points on a line", x=[1, 2, 6], y=[5, 7, 15])
fit_line.case("no line fits exactly", x=[0, 1, 2, 3], y=[1, 4, 3, 8])
fit_line.case("falling, out of order", x=[4, 1, 4, 3], y=[1, 9, 3, 7])
fit_line.case("two points", x=[1, 3], y=[4, 5])
fit_line.case("a flat line", x=[1, 2, 4], y=[3, 3, 3])


def _points(rng: Rng, n: int, x_scale: float = 1, y_scale: float = 1) -> Args:
    args = plane(rng, n, 1)
    return dict(x=args["X"][:, 0] * x_scale, y=args["y"] * y_scale)


@fit_line.hidden(draws=5)
def noisy_lines(rng: Rng) -> Args:
    return _points(rng, between(rng, 4, 30))


@fit_line.hidden(draws=3)
def iris_measurements(rng: Rng) -> Args:
    args = flowers(rng)
    return dict(x=args["X"][:, 0], y=args["y"])


@fit_line.hidden(draws=3)
def years_far_from_zero(rng: Rng) -> Args:
    years = rng.integers(1950, 2030, between(rng, 6, 20))
    return dict(x=years, y=rng.uniform(-3, 3) * (years - 1990) + rng.normal(200, 10, len(years)))


@fit_line.hidden(draws=3)
def tiny_values(rng: Rng) -> Args:
    return _points(rng, between(rng, 4, 9), 1e-5, log_uniform(rng, 1e-5, 1e-4))


@fit_line.hidden(draws=3)
def large_values(rng: Rng) -> Args:
    return _points(rng, between(rng, 4, 20), log_uniform(rng, 100, 1000), 1000)


@fit_line.hidden(draws=3)
def flat_lines(rng: Rng) -> Args:
    n = between(rng, 3, 9)
    return dict(_points(rng, n), y=np.full(n, between(rng, -50, 50)))


def _through_the_means(slope: float, x: Floats, y: Floats) -> Line:
    return slope, float(y.mean() - slope * x.mean())


def _slope_times(factor: float, x: Floats, y: Floats) -> Line:
    return _through_the_means(fit_line(x, y)[0] * factor, x, y)


def _between(first: int, last: int, x: Floats, y: Floats) -> Line:
    slope = (y[last] - y[first]) / (x[last] - x[first])
    return slope, y[first] - slope * x[first]


def _covariation(x: Floats, y: Floats) -> np.float64:
    return np.float64((x - x.mean()) @ (y - y.mean()))


@fit_line.mistake("You fit x as a function of y. Which of the two is being predicted?")
def x_and_y_swapped(x: Floats, y: Floats) -> Line:
    return fit_line(y, x)


@fit_line.mistake("Your line is forced through the origin. Subtract the means, to free it.")
def no_intercept(x: Floats, y: Floats) -> Line:
    return float(x @ y / (x @ x)), 0.0


@fit_line.mistake("Solve mean(y) = slope * mean(x) + intercept again, and mind the sign.")
def intercept_sign(x: Floats, y: Floats) -> Line:
    slope = fit_line(x, y)[0]
    return slope, float(y.mean() + slope * x.mean())


@fit_line.mistake("mean(y) is the line's height at mean(x). The intercept is its height at x = 0.")
def centring_not_undone(x: Floats, y: Floats) -> Line:
    return fit_line(x, y)[0], float(y.mean())


@fit_line.mistake("In your intercept, the means of x and y have changed places.")
def means_swapped(x: Floats, y: Floats) -> Line:
    return _through_the_means(fit_line(x, y)[0], y, x)


_uncentred = fit_line.mistake(
    "Both sums of the slope use distances from the means. Do both of yours?", "means_not_subtracted"
)
_uncentred(lambda x, y: _through_the_means(x @ y / (x @ x), x, y))
_uncentred(lambda x, y: _through_the_means(_covariation(x, y) / (x @ x), x, y))
_uncentred(lambda x, y: _through_the_means(x @ y / _covariation(x, x), x, y))

_degrees = fit_line.mistake(
    "np.cov divides by n - 1 and np.var by n. The two parts of the slope must divide alike.",
    name="covariance_and_variance_disagree",
)
_degrees(lambda x, y: _slope_times(len(x) / (len(x) - 1), x, y))
_degrees(lambda x, y: _slope_times((len(x) - 1) / len(x), x, y))

_mixed = fit_line.mistake(
    "One part of your slope is a sum and the other a mean. Make them alike.", "sum_mixed_with_mean"
)
_mixed(lambda x, y: _slope_times(len(x), x, y))
_mixed(lambda x, y: _slope_times(1 / len(x), x, y))

_denominator = fit_line.mistake(
    "The slope's denominator adds up the SQUARED distances of x from its mean. Does yours?",
    name="wrong_denominator",
)
_denominator(lambda x, y: _through_the_means(_covariation(x, y) / _covariation(y, y), x, y))
_denominator(lambda x, y: _slope_times(x.std(), x, y))
_denominator(lambda x, y: _slope_times(np.sqrt(_covariation(x, x)), x, y))
_denominator(lambda x, y: _slope_times(x.var() / np.abs(x - x.mean()).mean(), x, y))


@fit_line.mistake("A correlation has no units, and a slope has those of y over x.")
def correlation_as_the_slope(x: Floats, y: Floats) -> Line:
    return _through_the_means(np.corrcoef(x, y)[0, 1], x, y)


@fit_line.mistake("A constant y has no correlation with x, but it has a slope. Use the two sums.")
def slope_from_the_correlation(x: Floats, y: Floats) -> Line:
    return _through_the_means(np.corrcoef(x, y)[0, 1] * y.std() / x.std(), x, y)


@fit_line.mistake("An x on a small scale still varies. x is never constant, so you need no guard.")
def small_spread_treated_as_none(x: Floats, y: Floats) -> Line:
    return _slope_times(float(x.var() > 1e-8), x, y)


@fit_line.mistake("A ratio of spreads ignores how x and y vary together, and is never negative.")
def ratio_of_spreads(x: Floats, y: Floats) -> Line:
    return _through_the_means(y.std() / x.std(), x, y)


@fit_line.mistake("The fraction for your slope is upside down.")
def fraction_upside_down(x: Floats, y: Floats) -> Line:
    return _through_the_means(_covariation(x, x) / _covariation(x, y), x, y)


_two_points = fit_line.mistake(
    "Your slope comes from just two of the points. Every point should pull on it.",
    name="line_through_two_points",
)
_two_points(partial(_between, 0, -1))
_two_points(partial(_between, 0, 1))
_two_points(lambda x, y: _between(x.argmin(), x.argmax(), x, y))
_two_points(lambda x, y: _through_the_means(_between(0, -1, x, y)[0], x, y))


def _padded(epsilon: float, x: Floats, y: Floats) -> Line:
    return _through_the_means(_covariation(x, y) / (_covariation(x, x) + epsilon), x, y)


for _epsilon in (1e-6, 1e-8, 1e-9, 1e-10, 1e-12):
    fit_line.mistake(
        "A small number added to the denominator swamps an x on a small scale. x always varies, "
        "so you need none.",
        name="epsilon_in_the_denominator",
    )(partial(_padded, _epsilon))
