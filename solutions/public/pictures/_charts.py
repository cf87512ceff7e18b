"""What the pictures share. They draw the answer that they are given, and never work one out."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from fitlings import Case

Floats = NDArray[np.float64]
Sweep = tuple[dict[str, Any], Any]
"""The arguments that span a whole curve, and the answer to them."""

INK, GREY, WRONG = "0.15", "0.62", "#C62828"
MARKERS = "o^sDvP"
MAX_LABELS = 8
"""More numbers than this in a row cannot be read."""


def floats(value: Any) -> Floats:
    if value is None:  # which NumPy would take for NaN
        raise ValueError("there is nothing to draw")
    return np.asarray(value, dtype=float)


def differs(values: Floats, expected: Any) -> NDArray[np.bool_]:
    right = floats(expected)
    if values.shape != right.shape:
        return np.zeros(values.shape, bool)
    return ~np.isclose(values, right, rtol=1e-5, atol=1e-9 * _reach(right), equal_nan=True)


def heat_map(
    ax: Axes, answer: Any, expected: Any, rows: str, columns: str, framed: bool = True
) -> None:
    """On the expected answer's colour scale, with each cell that differs from it framed."""
    values = floats(answer)
    wrong, grid = np.atleast_2d(differs(values, expected)), np.atleast_2d(values)
    reach = _reach(floats(expected))
    ax.imshow(grid, cmap="PuOr_r", vmin=-2 * reach, vmax=2 * reach, aspect="auto")
    if grid.shape[1] <= MAX_LABELS and len(grid) <= 1.5 * MAX_LABELS:
        for (row, column), value in np.ndenumerate(grid):
            colour = "white" if reach * 1.3 < abs(value) < np.inf else INK
            size = min(10, 48 / grid.shape[1])
            ax.text(column, row, f"{value:.3g}", ha="center", va="center", color=colour, size=size)
    if framed and grid.size <= 400:
        for row, column in np.argwhere(wrong):
            corner = (column - 0.46, row - 0.46)
            ax.add_patch(Rectangle(corner, 0.92, 0.92, fill=False, color=WRONG, linewidth=1.5))
    ax.set(xlabel=columns, ylabel=rows, title=f"shape {values.shape}")
    whole_ticks(ax, "xy")


def bars(ax: Axes, values: Floats, labels: Sequence[str] | None = None) -> None:
    heights = np.where(np.isfinite(values), values, 0)
    drawn = ax.bar(range(len(values)), heights)
    ax.axhline(0, color=GREY, linewidth=1)
    if len(values) <= MAX_LABELS:
        ax.bar_label(drawn, [f"{value:z.3g}" for value in values], size=9)
        ax.set_xticks(range(len(values)), labels)
    else:
        whole_ticks(ax, "x")
    ax.use_sticky_edges = False
    ax.margins(y=0.15)


def coefficients(ax: Axes, coef: Floats, intercept: float) -> None:
    bars(ax, coef)
    ax.set(xlabel="feature", ylabel="coef", title=f"intercept {intercept:.4g}")


def line(ax: Axes, x: Floats, y: Floats, slope: float, intercept: float) -> None:
    ends = np.array([x.min(), x.max()]) + np.ptp(x) * np.array([-0.1, 0.1])
    ax.plot(ends, np.polyval([slope, intercept], ends))
    ax.scatter(x, y, color=INK, zorder=3)
    ax.set(xlabel="x", ylabel="y", title=f"slope {slope:.4g}, intercept {intercept:.4g}")


def linear_model(ax: Axes, answer: Any, case: Case) -> None:
    """A line through the samples if there is one feature, or else the coefficients."""
    coef, intercept = floats(answer[0]).ravel(), floats(answer[1]).item()
    X = case.args["X"]
    if X.shape[1] == len(coef) == 1:
        line(ax, X[:, 0], case.args["y"], coef[0], intercept)
    else:
        coefficients(ax, coef, intercept)


def curve(ax: Axes, answer: Any, case: Case, sweep: Sweep) -> None:
    """An elementwise function: its whole curve, and a dot for each value of the failing call."""
    name = next(iter(case.args))
    span, x, y = sweep[0][name], floats(case.args[name]).ravel(), floats(answer).ravel()
    ax.axhline(0, color=GREY, linewidth=0.8)
    if sweep[1] is not None and np.shape(sweep[1]) == span.shape:
        ax.plot(span, floats(sweep[1]))
    wrong = differs(y, floats(case.expected).ravel())
    shown = (abs(x) <= 2 * abs(span).max()) & np.isfinite(y)
    ax.scatter(x[shown], y[shown], color=np.where(wrong, WRONG, INK)[shown].tolist(), zorder=3)
    beyond = sorted(zip(~wrong[~shown], x[~shown], y[~shown], strict=True))
    title = ",  ".join(f"{given:.4g} → {value:.2g}" for _, given, value in beyond[:2])
    ax.set(xlabel=name, title=title)


def samples(ax: Axes, x: Floats, y: Floats, labels: NDArray[Any]) -> None:
    for index, label in enumerate(np.unique(labels)):
        marker, own = MARKERS[index % len(MARKERS)], labels == label
        ax.scatter(x[own], y[own], s=45, color=f"C{index}", marker=marker, label=label, zorder=3)


def whole_ticks(ax: Axes, which: str) -> None:
    for letter in which:
        getattr(ax, f"{letter}axis").set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))


def _reach(values: Floats) -> float:
    return float(abs(values[np.isfinite(values)]).max(initial=0)) or 1.0
