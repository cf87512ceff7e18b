"""Margins and kernels on real irises."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..datasets import petals
from ._drawing import (
    INK,
    RED,
    Floats,
    Found,
    Kit,
    flowers,
    label_petals,
    legend_above,
    rings,
    survey,
)

Kernel = Callable[[Floats, Floats], Floats]

# A dozen flowers each: small, gentle problems are all that fit_svm has to solve.
_TWO_SPECIES = [5, 13, 21, 29, 37, 45, 50, 58, 66, 74, 82, 90]
_THREE_SPECIES = [12, 21, 22, 58, 63, 71, 97, 98, 104, 116, 128, 139]


def _draw_svm(
    kit: Kit, ax: Axes, X: Floats, y: Floats, kernel: Kernel, C: float
) -> tuple[Floats, Callable[[Floats], Floats]]:
    """Fit a machine and draw its boundary. Returns its alphas, and a way to score points."""
    centre = X.mean(axis=0)

    def similarities(points: Floats) -> Floats:
        return np.asarray(kernel(points - centre, X - centre))

    alphas, bias = kit.fit_svm(similarities(X), y, C)
    alphas = np.asarray(alphas, dtype=float)

    def scores(points: Floats) -> Floats:
        return np.asarray(kit.svm_decision(similarities(points), y, alphas, bias))

    ax.contour(*survey(ax, scores, 70), [0], colors=INK, linewidths=1.6)
    return alphas, scores


def _linear(kit: Kit) -> Kernel:
    return lambda A, B: kit.polynomial_kernel(A, B, 1, 1.0, 0.0)


def show_widest_street(kit: Kit, figure: Figure) -> Found:
    X, species = petals()
    X, species = X[_TWO_SPECIES], species[_TWO_SPECIES]
    y = np.where(species == 1, 1, -1)
    numbers: dict[str, float] = {}
    for ax, name, C in zip(figure.subplots(2), ("hard", "soft"), (1.0, 0.05), strict=True):
        flowers(ax, X, species, size=40)
        ax.set(xlim=(0.7, 5.4), ylim=(-0.1, 2), aspect="equal")
        alphas, scores = _draw_svm(kit, ax, X, y, _linear(kit), C)
        ax.contourf(*survey(ax, scores, 2), [-1, 1], colors="0.92", zorder=0)
        support = alphas > C / 1000
        rings(ax, X[support], "support vector", size=140)
        width = kit.margin_width(np.sum((alphas * y)[:, None] * X, axis=0))
        loss = kit.hinge_loss(y, scores(X))
        ax.set_title(f"C = {C:g}: margin {width:.1f} cm, hinge loss {loss:.2f}")
        label_petals(ax)
        ax.label_outer()
        numbers |= {f"{name}_width": width, f"{name}_support": support.sum()}
    legend_above(ax)
    figure.set_figheight(5.1)
    return "A large C allows no flower inside the margin. A small C buys a wider one.", numbers


def show_kernels(kit: Kit, figure: Figure) -> Found:
    X, species = petals()
    X, species = X[_THREE_SPECIES], species[_THREE_SPECIES]
    y = np.where(species == 1, 1, -1)
    machines: list[tuple[str, Kernel, float]] = [
        ("linear: no fence", _linear(kit), 0.5),
        ("polynomial, degree 2", lambda A, B: kit.polynomial_kernel(A, B, 2, 0.3, 1.0), 1.0),
        ("RBF, γ = 0.5", lambda A, B: kit.rbf_kernel(A, B, 0.5), 5.0),
        ("RBF, γ = 20", lambda A, B: kit.rbf_kernel(A, B, 20.0), 2.0),
    ]
    panels = figure.subplots(2, 2, sharex=True, sharey=True).ravel()
    for ax, (name, kernel, C) in zip(panels, machines, strict=True):
        flowers(ax, X, species, size=30)
        ax.set(title=name, xlim=(0.5, 7.3), ylim=(-0.2, 2.8))
        scores = _draw_svm(kit, ax, X, y, kernel, C)[1]
        ax.contourf(*survey(ax, scores, 70), [0, 1e9], colors=RED, alpha=0.17, zorder=0)
        label_petals(ax)
        ax.label_outer()
    legend_above(ax)
    figure.set_figheight(4.6)
    return "Versicolor against the other two species. No straight line can do it; a kernel can.", {}
