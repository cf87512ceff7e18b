"""Splits and trees on a scatter of the samples."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from fitlings import Case

from ._charts import GREY, INK, WRONG, Floats, differs, floats, samples

MAX_LEVELS = 4
Box = list[tuple[float, float]]
"""The range of each of two features."""


def best_gini_split(ax: Axes, answer: Any, case: Case) -> None:
    _split(ax, answer, case, are_labels=True)


def best_mse_split(ax: Axes, answer: Any, case: Case) -> None:
    _split(ax, answer, case, are_labels=False)


def fit_tree(ax: Axes, answer: Any, case: Case) -> None:
    X = case.args["X"]
    if X.shape[1] > 2:
        ax.set(xlim=(-1, 1), ylim=(0.5 - MAX_LEVELS, 0.5))
        ax.set_axis_off()
        ax.set_position((0, 0, 1, 1))
        _diagram(ax, answer, 0, 0)
    else:
        _scatter(ax, X, case.args["y"], 0, case.args["criterion"] == "gini")
        _partition(ax, answer, [ax.get_xlim(), ax.get_ylim()])
        ax.set_title("each leaf, with its value in bold")


def predict_tree(ax: Axes, answer: Any, case: Case) -> None:
    X, values = case.args["X"], floats(answer).ravel()
    if X.shape[1] > 2 or len(X) > 20:
        return
    points = np.pad(X, [(0, 0), (0, 2 - X.shape[1])])
    colours = np.where(differs(values, case.expected), WRONG, "C0")
    ax.scatter(*points.T, color=colours.tolist(), zorder=3)
    for point, value, colour in zip(points, values, colours, strict=True):
        ax.annotate(f"{value:.3g}", point, (4, -12), textcoords="offset points", color=colour)
    ax.margins(0.25)
    _partition(ax, case.args["tree"], [ax.get_xlim(), ax.get_ylim()])
    ax.set(xlabel="feature 0", title="each row's prediction, in its leaf")
    ax.set(ylabel="feature 1") if X.shape[1] == 2 else ax.set(yticks=[])


def _split(ax: Axes, answer: Any, case: Case, are_labels: bool) -> None:
    X = case.args["X"]
    feature, threshold = (0, np.nan) if answer is None else (int(answer[0]), float(answer[1]))
    _scatter(ax, X, case.args["y"], feature, are_labels)
    if answer is not None:
        draw = ax.axhline if X.shape[1] == 2 and feature == 1 else ax.axvline
        draw(threshold, color=INK, linestyle="--")
    ax.set_title("None" if answer is None else f"feature {feature} ≤ {threshold:.6g}")


def _scatter(ax: Axes, X: Floats, y: Any, feature: int, are_labels: bool) -> None:
    """Both features if there are two, or else `feature` against the targets."""
    if X.shape[1] == 2:
        across, up, names = X[:, 0], X[:, 1], ("feature 0", "feature 1")
    else:
        across, up, names = X[:, feature], y, (f"feature {feature}", "y")
    if are_labels:
        samples(ax, across, up, y)
    else:
        ax.scatter(across, up, c=y, s=45, edgecolors=INK, linewidths=0.5, zorder=3)
    if X.shape[1] == 2 and len(X) <= 12:
        for point, target in zip(zip(across, up, strict=True), y, strict=True):
            ax.annotate(f"{target:.3g}", point, (5, 3), textcoords="offset points", size=8)
    ax.margins(0.15)
    ax.set(xlabel=names[0], ylabel=names[1])


def _partition(ax: Axes, node: dict[str, Any], box: Box) -> None:
    if "value" in node:
        (left, right), (_, top) = box
        look: dict[str, Any] = dict(
            ha="center", va="top", size=9, weight="bold", annotation_clip=False
        )
        where = ((left + right) / 2, top)
        ax.annotate(f"{node['value']:.3g}", where, (0, -2), textcoords="offset points", **look)
        return
    feature = int(node["feature"])
    low, high = box[feature]
    cut = float(np.clip(node["threshold"], low, high))
    across, up = (box[0], (cut, cut)) if feature else ((cut, cut), box[1])
    ax.plot(across, up, color=INK, linewidth=1.2, scalex=False, scaley=False)
    for side, part in [("left", (low, cut)), ("right", (cut, high))]:
        _partition(ax, node[side], [*box[:feature], part, *box[feature + 1 :]])


def _diagram(ax: Axes, node: dict[str, Any], x: float, depth: int) -> None:
    if "value" in node:
        words = f"{node['value']:.3g}"
    elif depth == MAX_LEVELS - 1:
        words = "..."
    else:
        words = f"x{node['feature']} ≤ {node['threshold']:.3g}"
        for side, step in [("left", -(0.5 ** (depth + 1))), ("right", 0.5 ** (depth + 1))]:
            ax.plot([x, x + step], [-depth, -depth - 1], color=GREY, linewidth=1)
            _diagram(ax, node[side], x + step, depth + 1)
    box = dict(boxstyle="round", edgecolor=GREY, facecolor="#DCEBF5" if "value" in node else "w")
    ax.text(x, -depth, words, ha="center", va="center", size=8, bbox=box)
