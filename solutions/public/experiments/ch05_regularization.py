"""Curing an overfit on a handful of real penguins, and finding the features that matter."""

import numpy as np
from matplotlib.figure import Figure
from numpy.polynomial.polynomial import polyval, polyvander

from ..datasets import flippers_and_masses, measured_penguins
from ._drawing import BLUE, GREY, INK, RED, Floats, Found, Kit, dots, label_penguins, legend_above


def show_ridge_cure(kit: Kit, figure: Figure) -> Found:
    flipper, mass = flippers_and_masses()
    x = (flipper - 201.5) / 29.5  # from -1 to 1
    seen = np.argsort(flipper, kind="stable")[np.linspace(4, 337, 10).astype(int)]
    powers = polyvander(x[seen], 8)[:, 1:]
    order = np.linspace(-1, 1, 200)

    ax = figure.subplots()
    dots(ax, flipper, mass, s=8, color="0.75", label="unseen penguins")
    dots(ax, flipper[seen], mass[seen], s=40, color=INK, zorder=3, label="10 training penguins")
    misses = []
    for alpha, name, colour, dashes in (3e-6, "α near 0", RED, "--"), (0.3, "α = 0.3", BLUE, "-"):
        coef, intercept = kit.ridge_closed_form(powers, mass[seen], alpha)
        curve = np.r_[intercept, coef]
        ax.plot(201.5 + 29.5 * order, polyval(order, curve), dashes, color=colour, label=name)
        misses.append(1000 * np.delete(np.abs(polyval(x, curve) - mass), seen).mean())
    ax.set_ylim(2, 7)
    label_penguins(ax)
    legend_above(ax, columns=2)
    figure.set_figheight(3.7)
    caption = (
        f"With almost no penalty, a degree-8 curve misses unseen penguins by {misses[0]:,.0f} g "
        f"on average. Ridge brings that down to {misses[1]:,.0f} g."
    )
    return caption, dict(miss_wild=misses[0], miss_ridge=misses[1])


def show_shrinking(kit: Kit, figure: Figure) -> Found:
    z = np.linspace(-3, 3, 61)
    ax = figure.subplots()
    ax.axvspan(-1, 1, color=BLUE, alpha=0.1, linewidth=0)
    ax.plot(z, z, ":", color=GREY, label="no penalty")
    ax.plot(z, np.asarray(kit.soft_threshold(z, 1.0)), color=BLUE, label="soft threshold, t = 1")
    ax.text(0, -2.6, "exactly 0", ha="center")
    ax.set(xlabel="z: the value before", ylabel="the value after")
    legend_above(ax)
    figure.set_figheight(3)
    return "Soft thresholding moves every value towards 0, and stops the small ones there.", {}


def _penguins_and_noise() -> tuple[Floats, Floats]:
    """Three measurements of Adélie penguins and five random columns, all about 1 wide; and mass."""
    table = measured_penguins()[:150:2]
    real = (table[:, :3] - [39, 18, 190]) / [2.7, 1.2, 6.5]
    noise = np.random.RandomState(0).normal(size=(len(table), 5))
    return np.hstack([real, noise]), (table[:, 3] - 3700) / 100


def show_lasso_path(kit: Kit, figure: Figure) -> Found:
    X, mass = _penguins_and_noise()
    alphas = np.geomspace(0.1, 2.5, 21)
    path = np.array([kit.lasso(X, mass, float(alpha))[0] for alpha in alphas])
    ax = figure.subplots()
    for column, name, dashes in (
        (2, "flipper", "-"),
        (0, "bill length", "--"),
        (1, "bill depth", "-."),
    ):
        ax.plot(alphas, path[:, column], dashes, label=name, zorder=3)
    ax.plot(alphas, path[:, 3:], color=GREY, linewidth=1.2)[0].set_label("5 random columns")
    ax.set(xscale="log", xlabel="α", ylabel="coefficient")
    ax.set_xticks([0.1, 0.3, 1, 2], ["0.1", "0.3", "1", "2"])
    legend_above(ax, columns=2)
    return "As α grows, lasso drops the features that say least about a penguin's mass.", {}


def show_survivors(kit: Kit, figure: Figure) -> Found:
    X, mass = _penguins_and_noise()
    fits = kit.lasso(X, mass, 0.4), kit.elastic_net(X, mass, 0.4, 0.5)
    lasso, net = (np.count_nonzero(np.abs(coef) > 1e-3) for coef, _ in fits)
    return f"At α = 0.4, lasso keeps {lasso} of the 8 features, and an elastic net {net}.", {}
