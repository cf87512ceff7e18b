from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from fitlings import exercise

from .._shared.draws import Args, Floats, Ints, Rng, between, log_uniform, off_centre
from ..public.datasets import iris
from ..public.drawing import SETUP, draw
from ..public.rules.plots import COLORS, GRID_RANGE, RegionsPlot


@exercise(
    compare=RegionsPlot(),
    harness=draw,
    setup=SETUP,
    seconds=20,
    hints=[
        "Treat the grid as 10,000 new samples, and predict a class for each.",
        "np.meshgrid turns two np.linspace arrays into the two coordinates of every cell. The "
        "softmax keeps the order of the scores, so you need not compute it.",
        "Stack the coordinates as two columns, score them, take the argmax over the classes, and "
        "reshape it to the grid. Draw the mesh first, or it will cover the samples.",
    ],
)
def plot_decision_regions(
    ax: Axes,
    X: NDArray[np.float64],
    y: NDArray[np.int64],
    coef: NDArray[np.float64],
    intercept: NDArray[np.float64],
) -> None:
    """Draw on the Axes `ax` where a softmax model predicts each class, and the samples.

    Feature 0 runs along the x axis, and feature 1 along the y axis.

    - The regions, with ax.pcolormesh: 100 x 100 cells, whose centres are evenly
      spaced from each feature's minimum to its maximum, with no margin. A cell's
      value is the class c with the highest score at its centre:
      coef[c] @ centre + intercept[c].
    - The samples, with ax.scatter, in one call or one a class: a colour for each y.

    X: shape (n, 2), of sizes from 1e-8 to 1e6; neither feature is constant.
    coef: shape (classes, 2). intercept: shape (classes,).
    y: shape (n,), holding every class from 0 up; there are 2 to 4.
    The scores may all be negative, or as large as a million. No cell is a near tie.

    Use the methods of `ax`, not plt. The data on it is judged, never the pixels:
    draw no other points, but colour maps, labels, a legend or a colorbar are free.

    >>> from matplotlib.figure import Figure
    >>> ax = Figure().subplots()
    >>> X, coef = np.array([[0.0, 0.0], [4.0, 1.0]]), np.array([[0.0, 0.0], [1.0, 0.0]])
    >>> _ = plot_decision_regions(ax, X, np.array([0, 1]), coef, np.array([0.0, -3.0]))
    >>> (mesh,) = [each for each in ax.collections if hasattr(each, "get_coordinates")]
    >>> int(mesh.get_array().sum())  # class 1 has the quarter of the cells where x > 3
    2500
    """
    ### BEGIN SOLUTION
    across, up = (np.linspace(column.min(), column.max(), 100) for column in X.T)
    centres = np.dstack(np.meshgrid(across, up))  # shape (100, 100, 2), a row for each height
    # The softmax keeps the order of the scores, so the highest score is the prediction.
    predicted = np.argmax(centres @ coef.T + intercept, axis=2)
    ax.pcolormesh(across, up, predicted, shading="nearest", alpha=0.3)
    ax.scatter(X[:, 0], X[:, 1], c=y, edgecolors="black")
    ### END SOLUTION


def _centres(X: Floats, margin: float = 0) -> Floats:
    return np.dstack(
        np.meshgrid(*np.linspace(X.min(axis=0) - margin, X.max(axis=0) + margin, 100).T)
    )


@plot_decision_regions.contract
def every_cell_is_decided(X: Floats, y: Ints, coef: Floats, intercept: Floats) -> bool:
    classes = len(intercept)
    if X.shape != (len(y), 2) or coef.shape != (classes, 2) or not 2 <= classes <= 4:
        return False
    if set(y) != set(range(classes)) or len(np.unique(X, axis=0)) < len(X):
        return False
    scores = np.sort(_centres(X) @ coef.T + intercept)
    is_wide = np.all(np.ptp(X, axis=0) > 0.01 * np.abs(X).max(axis=0))
    return bool(is_wide and np.min(scores[..., -1] - scores[..., -2]) > 1e-9 * np.abs(scores).max())


plot_decision_regions.equivalent(
    "ax.pcolormesh(across, up, predicted, shading='nearest', alpha=0.3) -> "
    "ax.pcolormesh(across, up, predicted, shading='nearest', alpha=0.6)",
    because="styling is free",
)

plot_decision_regions.case(
    "three classes",
    X=[[0, 1], [4, 2], [1, 3], [3, 1.5]],
    y=[0, 1, 2, 0],
    coef=[[0, 0], [1, 0], [0, 2]],
    intercept=[0, -2.3, -4.5],
)


def _model(rng: Rng, X: Floats, y: Ints) -> Args:
    """The nearest of some prototypes wins, so that the regions meet inside the plot."""
    spread = X.std(axis=0)
    prototypes = (X[: y.max() + 1] + rng.normal(0, 0.1, (y.max() + 1, 2)) * spread) / spread
    return dict(X=X, y=y, coef=prototypes / spread, intercept=-(prototypes**2).sum(axis=1) / 2)


def _random(rng: Rng, classes: int, scales: Any = 1) -> Args:
    n = between(rng, 10, 20)
    return _model(rng, off_centre(rng, n, 2) * scales, rng.permutation(n) % classes)


@plot_decision_regions.hidden(draws=2)
def two_classes_with_negative_scores(rng: Rng) -> Args:
    args = _random(rng, 2)
    return dict(args, intercept=args["intercept"] - rng.uniform(200, 300))


@plot_decision_regions.hidden(draws=2)
def iris_petals(rng: Rng) -> Args:
    X, species = iris()
    rows = rng.choice(len(X), 12, replace=False)
    return _model(rng, X[rows, 2:], species[rows])


@plot_decision_regions.hidden(draws=2)
def unlike_scales_and_large_scores(rng: Rng) -> Args:
    args = _random(rng, 4, [log_uniform(rng, 1e-8, 1e-6), log_uniform(rng, 1e3, 1e5)])
    return dict(args, coef=1000 * args["coef"], intercept=1000 * args["intercept"] + 5e5)


def _add(
    name: str,
    hint: str,
    cells: Callable[[Floats, Floats], Any] = lambda products, b: (products + b).argmax(axis=2),
    margin: float = 0,
    columns: slice = slice(None),
    colored: bool = True,
) -> None:
    @plot_decision_regions.mistake(hint, name)
    def wrong(ax: Axes, X: Floats, y: Ints, coef: Floats, intercept: Floats) -> None:
        grid = _centres(X, margin)
        ax.pcolormesh(grid[0, :, 0], grid[:, 0, 1], cells(grid @ coef.T, intercept))
        across, up = X.T[columns]
        ax.scatter(across, up, c=y if colored else None)


def _top_probability(products: Floats, intercept: Floats) -> Any:
    scores = products + intercept
    return 1 / np.exp(scores - scores.max(axis=2, keepdims=True)).sum(axis=2)


def _most_probable(scores: Floats) -> Any:
    return (np.exp(scores) / np.exp(scores).sum(axis=2, keepdims=True)).argmax(axis=2)


_EXP = "With large scores, your exponentials become inf or 0. Compare the scores themselves."
_add("exponentials_overflow", _EXP, cells=lambda products, b: _most_probable(products + b))
_add(
    "exponentials_overflow",
    _EXP,
    cells=lambda products, b: _most_probable(products + b - np.max(products + b)),
)
_add(
    "best_score_starts_at_zero",
    "Every score of a cell may be negative. What does your best score start from?",
    cells=lambda products, b: np.maximum(products + b, 0).argmax(axis=2),
)
_SCORES = "Your cells hold the winner's score or probability. They should hold which class it is."
_add(
    "mesh_transposed",
    "Your regions are mirrored in the diagonal. pcolormesh wants a row for each y value.",
    cells=lambda products, b: (products + b).argmax(axis=2).T,
)
_add(
    "intercept_missing",
    "Your scores leave out the intercept.",
    cells=lambda products, b: products.argmax(axis=2),
)
_add(
    "intercept_subtracted",
    "The intercept is added to the scores, not subtracted.",
    cells=lambda products, b: (products - b).argmax(axis=2),
)
_add(
    "lowest_score_wins",
    "Your cells hold the least likely class. The highest score wins.",
    cells=lambda products, b: (products + b).argmin(axis=2),
)
_add("score_for_class", _SCORES, cells=lambda products, b: (products + b).max(axis=2))
_add("score_for_class", _SCORES, cells=_top_probability)
_add(
    "samples_swapped",
    "The scatter has feature 1 across and feature 0 upwards. It is the other way round.",
    columns=slice(None, None, -1),
)
_add(*GRID_RANGE, margin=1)
_add(*COLORS, colored=False)
