"""What the experiments' pictures share. A species keeps its colour and its marker throughout."""

from collections.abc import Callable, Mapping
from typing import Any, SupportsFloat

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray

from ..datasets import IRIS_SPECIES

Kit = Any
"""Has the exercises' functions as attributes. A right answer may return a list for an array."""
Found = tuple[str, Mapping[str, SupportsFloat]]
"""A caption, and the numbers that the lesson quotes."""
Floats = NDArray[np.float64]

BLUE, RED, GREEN = "C0", "C1", "C2"
GREY, INK = "0.62", "0.15"
MARKERS = "o^s"


def dots(ax: Axes, x: ArrayLike, y: ArrayLike, **style: Any) -> None:
    ax.scatter(x, y, **{"color": GREY, "s": 16, "linewidths": 0, **style})


def rings(ax: Axes, points: Floats, label: str, size: float = 110) -> None:
    x, y = points.T
    ax.scatter(x, y, s=size, facecolors="none", edgecolors=INK, linewidths=1, label=label)


def flowers(ax: Axes, points: Floats, species: NDArray[np.int64], size: float = 26) -> None:
    for code in np.unique(species):
        x, y = points[species == code].T
        look = dict(color=f"C{code}", marker=MARKERS[code], edgecolors="white", linewidths=0.4)
        dots(ax, x, y, s=size * (1.1, 1.5, 0.9)[code], label=IRIS_SPECIES[code], **look)


def label_petals(ax: Axes) -> None:
    ax.set(xlabel="petal length (cm)", ylabel="petal width (cm)")


def label_fish(ax: Axes) -> None:
    ax.set(xlabel="length (cm)", ylabel="weight (g)")


def label_penguins(ax: Axes) -> None:
    ax.set(xlabel="flipper length (mm)", ylabel="body mass (kg)")


def survey(ax: Axes, model: Callable[[Floats], ArrayLike], steps: int) -> tuple[Floats, ...]:
    """A model's output all over the visible part of `ax`, in the form that contours take."""
    ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())
    points = np.mgrid[slice(*ax.get_xlim(), steps * 1j), slice(*ax.get_ylim(), steps * 1j)]
    outputs = np.asarray(model(points.reshape(2, -1).T.copy()), dtype=float)
    return *points, outputs.reshape(steps, steps)


def shade(ax: Axes, classify: Callable[[Floats], ArrayLike], steps: int = 150) -> None:
    """Tint each part of the plot with the colour of the species that is predicted there."""
    x, y, species = survey(ax, classify, steps)
    for code in np.unique(species).astype(int):
        ax.contourf(x, y, species == code, [0.5, 1.5], colors=f"C{code}", alpha=0.17, zorder=0)


def legend_above(ax: Axes, columns: int = 3) -> None:
    """One legend for the whole figure, from what is labelled on `ax`."""
    handles, labels = ax.get_legend_handles_labels()
    place = dict[str, Any](loc="outside upper center", columnspacing=1, handletextpad=0.4)
    ax.figure.legend(handles, labels, ncols=columns, **place)
