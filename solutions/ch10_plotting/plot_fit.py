from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from fitlings import exercise

from .._shared.draws import Args, Floats, Rng, between, log_uniform, off_centre
from ..public.datasets import iris
from ..public.drawing import SETUP, draw
from ..public.rules.plots import AT_THE_SAMPLES, AXIS_LABELS, GRID_RANGE, GRID_SIZE, FitPlot


@exercise(
    compare=FitPlot(),
    harness=draw,
    setup=SETUP,
    seconds=20,
    hints=[
        "There are three jobs: the samples, the curve, and the two axis labels.",
        "The curve has its own x values, from np.linspace. It does not use the samples' y.",
        "Add up each coefficient times its power of those x values, and give the total to "
        "ax.plot. Beware that np.polyval expects the highest power first.",
    ],
)
def plot_fit(
    ax: Axes, x: NDArray[np.float64], y: NDArray[np.float64], coefficients: NDArray[np.float64]
) -> None:
    """Draw samples, and a polynomial that was fitted to them, on the Axes `ax`.

    - The samples (x, y), with ax.scatter.
    - One line, with ax.plot: the polynomial at 100 evenly spaced points from
      min(x) to max(x). coefficients[i] multiplies x to the power i, so
      [1, 0, 3] is 1 + 3x².
    - The axis labels "x" and "y".

    x, y: shape (n,), unsorted, of sizes from 1e-10 to 1e7. x may repeat, but its range
    is over 1% of its size. There are one or more coefficients, and some may be 0.

    Use the methods of `ax`, not plt. The data on it is judged, never the pixels:
    draw no other points or curves, but colours, a title, a grid or a legend are free.

    >>> from matplotlib.figure import Figure
    >>> ax = Figure().subplots()
    >>> _ = plot_fit(ax, np.array([2.0, 0.0]), np.array([12.0, 2.0]), np.array([1.0, 0.0, 3.0]))
    >>> round(float(max(ax.lines[0].get_ydata())), 3)  # 1 + 3 * 2²
    13.0
    """
    ### BEGIN SOLUTION
    grid = np.linspace(x.min(), x.max(), 100)
    ax.scatter(x, y)
    ax.plot(grid, sum(c * grid**power for power, c in enumerate(coefficients)), color="C1")
    ax.set(xlabel="x", ylabel="y")
    ### END SOLUTION


@plot_fit.contract
def wide_and_not_cancelling(x: Floats, y: Floats, coefficients: Floats) -> bool:
    if not (x.shape == y.shape and len(coefficients) and np.ptp(x) > 0.01 * np.abs(x).max()):
        return False
    terms = coefficients * np.vander(x, len(coefficients), increasing=True)
    return bool(np.abs(terms.sum(axis=1)).max() > 1e-4 * np.abs(terms).max())


plot_fit.case("a parabola", x=[2, 1, 4, 3], y=[12, 7, 58, 35], coefficients=[1, 2, 3])
plot_fit.case("a constant", x=[-1, 3], y=[4, 6], coefficients=[5])


def _samples(rng: Rng, degree: int, scale: float = 1) -> Args:
    x, y = scale * off_centre(rng, between(rng, 5, 15), 2).T
    coefficients = off_centre(rng, degree + 1) * scale ** (1.0 - np.arange(degree + 1))
    return dict(x=x, y=y, coefficients=coefficients)


@plot_fit.hidden(draws=2)
def lines_through_iris(rng: Rng) -> Args:
    _, _, x, y = rng.choice(iris()[0], between(rng, 8, 15)).T
    return dict(x=x, y=y, coefficients=np.polyfit(x, y, 1)[::-1])


@plot_fit.hidden(draws=2)
def higher_degrees_with_zeros_and_a_repeated_x(rng: Rng) -> Args:
    args = _samples(rng, between(rng, 3, 5))
    args["coefficients"][[0, 2]] = 0
    args["x"][-1] = args["x"][1]
    return args


@plot_fit.hidden(draws=1)
def one_coefficient(rng: Rng) -> Args:
    return _samples(rng, 0)


@plot_fit.hidden(draws=2)
def tiny_values(rng: Rng) -> Args:
    return _samples(rng, 2, log_uniform(rng, 1e-10, 1e-8))


@plot_fit.hidden(draws=2)
def large_values(rng: Rng) -> Args:
    return _samples(rng, 2, log_uniform(rng, 1e4, 1e6))


def _polynomial(x: Floats, coefficients: Floats) -> Any:
    return np.polyval(coefficients[::-1], x)


def _add(
    name: str,
    hint: str,
    curve: Callable[[Floats, Floats], Any] = _polynomial,
    grid: Callable[[Floats], Floats] = lambda x: np.linspace(x.min(), x.max(), 100),
    points: Callable[[Floats, Floats, Floats], Any] = lambda x, y, c: (x, y),
    labels: str = "xy",
) -> None:
    @plot_fit.mistake(hint, name)
    def wrong(ax: Axes, x: Floats, y: Floats, coefficients: Floats) -> None:
        ax.scatter(*points(x, y, coefficients))
        ax.plot(grid(x), curve(grid(x), coefficients))
        ax.set(xlabel=labels[0], ylabel=labels[1])


_add(
    "coefficients_reversed",
    "coefficients[0] is the constant term. np.polyval and np.poly1d expect it last.",
    curve=lambda x, c: np.polyval(c, x),
)
_add(
    "powers_from_one",
    "Your powers start at 1. The first coefficient multiplies x to the power 0.",
    curve=lambda x, c: x * _polynomial(x, c),
)
_add(
    "constant_term_missing",
    "Your curve leaves out coefficients[0]. Where does your loop start?",
    curve=lambda x, c: _polynomial(x, c) - c[0],
)
_add(
    "highest_power_missing",
    "Your curve leaves out the last coefficient. Where does your loop stop?",
    curve=lambda x, c: _polynomial(x, c[:-1]),
)
_add(
    "fails_for_a_constant",
    "Your code fails for a single coefficient. A constant too needs a value at all 100 points.",
    curve=lambda x, c: _polynomial(x, c) if len(c) > 1 else c[0],
)
_add(
    "samples_swapped",
    "The scatter has y across and x upwards. The horizontal values come first.",
    points=lambda x, y, c: (y, x),
)
_add(
    "predictions_scattered",
    "Your scatter shows the polynomial's values. The samples are at their own y.",
    points=lambda x, y, c: (x, _polynomial(x, c)),
)
_add(
    "samples_sorted_apart",
    "Sorting x alone parts each sample from its y. A scatter needs no sorting.",
    points=lambda x, y, c: (np.sort(x), y),
)
_add(*AT_THE_SAMPLES, grid=np.sort)
_add(*GRID_SIZE, grid=lambda x: np.linspace(x.min(), x.max()))
_add(*GRID_RANGE, grid=lambda x: np.linspace(x.min(), x.max(), 100, endpoint=False))
_add(*AXIS_LABELS, labels="yx")
