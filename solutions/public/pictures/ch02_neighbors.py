"""Distances as a table of colours, and each query among its neighbours."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from fitlings import Case

from ._charts import GREY, INK, WRONG, Floats, differs, floats, heat_map, samples

MAX_QUERIES = 3


def pairwise_distances(ax: Axes, answer: Any, case: Case) -> None:
    heat_map(ax, answer, case.expected, "row of A", "row of B")


def nearest_neighbors(ax: Axes, answer: Any, case: Case) -> None:
    train, queries = case.args["X_train"], case.args["X_query"]
    if train.shape[1] > 2 or len(queries) > MAX_QUERIES or case.args["k"] > 8:
        return
    train, queries = _on_a_plane(train), _on_a_plane(queries)
    flat = case.args["X_train"].shape[1] == 1
    ax.scatter(*train.T, color=INK, zorder=3)
    for index, point in enumerate(train[:20]):
        ax.annotate(str(index), point, (4, -11), textcoords="offset points", color="0.4", size=9)
    for number, (query, row) in enumerate(zip(queries, floats(answer), strict=True)):
        start = query + np.array([0, flat * (number + 1)])  # lifted, or the lines would overlap
        ax.scatter(start[0], start[1], marker="*", s=160, color=f"C{number}", zorder=3)
        for rank, end in enumerate(train[row.astype(int)]):
            ax.plot(*np.transpose([start, end]), color=f"C{number}", linewidth=1.2)
            box = dict(boxstyle="circle,pad=0.1", color="white")
            ax.annotate(str(rank + 1), (start + end) / 2, color=f"C{number}", bbox=box, size=9)
    ax.margins(0.12)
    ax.set(title="★ a query; 1 its nearest row", xlabel="feature 0")
    ax.set(yticks=[]) if flat else ax.set(ylabel="feature 1")


def knn_regress(ax: Axes, answer: Any, case: Case) -> None:
    train, queries = case.args["X_train"], case.args["X_query"]
    values = floats(answer).ravel()
    if train.shape[1] > 1:
        return
    ax.scatter(train, case.args["y_train"], color=GREY)
    colours = np.where(differs(values, case.expected), WRONG, "C0").tolist()
    ax.scatter(queries, values, marker="*", s=160, color=colours)
    ax.set(xlabel="feature 0", ylabel="target", title=f"★ predictions with k = {case.args['k']}")


def knn_classify(ax: Axes, answer: Any, case: Case) -> None:
    train, labels = case.args["X_train"], case.args["y_train"]
    if train.shape[1] > 2:
        return
    across, up = _on_a_plane(train).T
    samples(ax, across, up, labels)
    colours = {label: f"C{index}" for index, label in enumerate(np.unique(labels))}
    for point, label in zip(_on_a_plane(case.args["X_query"]), floats(answer), strict=True):
        ax.scatter(point[0], point[1], 260, colours.get(label, GREY), marker="*", edgecolors=INK)
        ax.annotate(f"{label:g}", point, (0, 11), textcoords="offset points", ha="center")
    ax.margins(0.15)
    ax.legend(ncols=4, loc="lower center", bbox_to_anchor=(0.5, 0.97), handletextpad=0)
    ax.set(xlabel=f"★ predictions with k = {case.args['k']}")
    if train.shape[1] == 1:
        ax.set_yticks([])


def _on_a_plane(points: Floats) -> Floats:
    return np.pad(points, [(0, 0), (0, 2 - points.shape[1])])
