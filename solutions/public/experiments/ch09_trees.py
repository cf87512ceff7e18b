"""Dividing real irises with questions, and fitting fish with steps."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..datasets import IRIS_SPECIES, fish, petals
from ._drawing import (
    BLUE,
    INK,
    RED,
    Found,
    Kit,
    dots,
    flowers,
    label_fish,
    label_petals,
    legend_above,
    shade,
)

_FEATURES = ("length", "width")


def show_mixtures(kit: Kit, figure: Figure) -> Found:
    species = petals()[1]
    three, two, one = (kit.gini(species[start:]) for start in (0, 50, 100))
    caption = f"Gini impurity: {three:.2f} for three species, {two:.2f} for two, {one:.0f} for one."
    return caption, dict(gini_three=three, gini_two=two)


def show_best_question(kit: Kit, figure: Figure) -> Found:
    X, species = petals()
    X, species = X[50:], species[50:]
    feature, threshold = kit.best_gini_split(X, species)
    ax = figure.subplots()
    flowers(ax, X, species, size=34)
    (ax.axvline, ax.axhline)[int(feature)](threshold, color=INK, linewidth=1.5)
    label_petals(ax)
    legend_above(ax)
    left = species[X[:, int(feature)] <= threshold]
    versicolor, virginica = (np.count_nonzero(left == code) for code in (1, 2))
    caption = (
        f"The best question for these two species: is the petal's {_FEATURES[int(feature)]} "
        f"at most {threshold:.2f} cm?"
    )
    return caption, dict(threshold=threshold, left_versicolor=versicolor, left_virginica=virginica)


def _draw_node(ax: Axes, node: dict[str, Any], x: float, depth: int) -> None:
    box = dict(boxstyle="round,pad=0.35", facecolor="white", edgecolor=INK)
    if "value" in node:
        text = IRIS_SPECIES[int(node["value"])]
        box["edgecolor"] = f"C{int(node['value'])}"
    else:
        text = f"petal {_FEATURES[int(node['feature'])]} ≤ {node['threshold']:.2f}?"
        for side, step, answer in ("left", -1, "yes   "), ("right", 1, "   no"):
            ax.plot([x, x + step], [depth, depth + 1], color=INK, linewidth=1)
            away = "right" if step < 0 else "left"
            ax.text(x + step / 2, depth + 0.47, f" {answer} ", ha=away, va="center", size=10)
            _draw_node(ax, node[side], x + step, depth + 1)
    ax.text(x, depth, text, ha="center", va="center", bbox=box)


def show_iris_tree(kit: Kit, figure: Figure) -> Found:
    X, species = petals()
    tree = kit.fit_tree(X, species, 2, "gini")
    diagram, ax = figure.subplots(2, height_ratios=[2, 3])
    _draw_node(diagram, tree, 0, 0)
    diagram.set(xlim=(-1.8, 2.8), ylim=(2.4, -0.4))
    diagram.set_axis_off()
    flowers(ax, X, species)
    shade(ax, lambda points: kit.predict_tree(tree, points))
    label_petals(ax)
    ax.legend(loc="lower right", frameon=True, framealpha=1)
    figure.set_figheight(5.1)
    right = np.count_nonzero(np.asarray(kit.predict_tree(tree, X)) == species)
    return f"Two questions name {right} of the 150 irises correctly.", dict(right=right)


def show_staircase(kit: Kit, figure: Figure) -> Found:
    X, weight = fish()
    length = X[:, :1].copy()
    cut = kit.best_mse_split(length, weight)[1]
    asked = np.linspace(6, 50, 500)
    ax = figure.subplots()
    dots(ax, length, weight, label="simulated fish")
    for depth, colour, width in (2, BLUE, 2.5), (8, RED, 1):
        steps = kit.predict_tree(kit.fit_tree(length, weight, depth, "mse"), asked[:, None])
        ax.plot(asked, steps, color=colour, linewidth=width, label=f"depth {depth}")
    label_fish(ax)
    ax.legend()
    return f"A regression tree is a staircase. Its first cut is at {cut:.0f} cm.", {}
