"""Asking the neighbours: about a new iris, and about a fish longer than any seen."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from ..datasets import IRIS_SPECIES, distinct_petals, fish
from ._drawing import BLUE, INK, RED, Found, Kit, dots, flowers, label_fish, label_petals


def show_five_neighbours(kit: Kit, figure: Figure) -> Found:
    X, species = distinct_petals()  # so that every voter can be seen
    new = np.array([[5.0, 1.58]])
    nearest = np.asarray(kit.nearest_neighbors(X, new, 5), dtype=int)[0]
    reach = np.max(kit.pairwise_distances(new, X[nearest]))
    winner = int(kit.knn_classify(X, species, new, 5)[0])
    votes = np.count_nonzero(species[nearest] == winner)

    ax = figure.subplots()
    flowers(ax, X[species > 0], species[species > 0], size=60)
    ax.add_patch(Circle(tuple(new[0]), reach, color="0.92", zorder=0))
    for neighbour in X[nearest]:
        ax.plot(*np.transpose([new[0], neighbour]), color=INK, linewidth=1, zorder=0.5)
    dots(ax, *new.T, color=INK, marker="*", s=220, label="new flower")
    ax.set(xlim=(4.15, 5.65), ylim=(1.25, 2.15), aspect="equal")
    label_petals(ax)
    ax.legend(loc="upper left")
    caption = f"{votes} of the new flower's 5 nearest neighbours vote for {IRIS_SPECIES[winner]}."
    return caption, dict(votes=votes)


def show_giant_fish(kit: Kit, figure: Figure) -> Found:
    X, weight = fish()
    length = X[:, :1].copy()
    asked = np.linspace(5, 100, 191)
    predicted = np.asarray(kit.knn_regress(length, weight, asked[:, None], 5))
    at_45, at_100 = np.interp([45, 100], asked, predicted)

    ax = figure.subplots()
    dots(ax, length, weight, label="simulated fish")
    ax.plot(asked, predicted, color=BLUE, label="mean of the 5 nearest")
    dots(ax, [45, 100], [at_45, at_100], color=RED, marker="D", s=45, zorder=3)
    for x, y, side in (45, at_45, "left"), (100, at_100, "right"):
        ax.text(x, y - 60, f"{x} cm\n{y:,.0f} g", ha=side, va="top")
    label_fish(ax)
    ax.legend(loc="lower right")
    caption = f"kNN gives {at_45:,.0f} g for a 45 cm fish, and {at_100:,.0f} g for a 100 cm one."
    return caption, dict(fish=len(X), longest=length.max(), at_45=at_45, at_100=at_100)
