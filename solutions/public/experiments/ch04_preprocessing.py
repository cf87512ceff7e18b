"""Getting real penguins ready for a model."""

import numpy as np
from matplotlib.figure import Figure

from ..datasets import fish, flippers_and_masses, measured_penguins, penguin_labels, penguins
from ._drawing import BLUE, GREY, RED, Found, Kit, dots


def show_common_scale(kit: Kit, figure: Figure) -> Found:
    X = measured_penguins()
    names = ["bill length", "bill depth", "flipper", "mass"]
    rows = np.arange(4) + np.resize(np.linspace(-0.25, 0.25, 17), len(X))[:, None]
    before, after = figure.subplots(1, 2, sharey=True)
    dots(before, X, rows, s=5)
    dots(after, np.asarray(kit.standard_scale(X, X)), rows, s=5, color=BLUE)
    before.set(title="as measured", xlabel="mm or g", ylim=(3.5, -0.5))
    before.set_yticks(range(4), names)
    after.set(title="standardised", xlabel="standard deviations")
    figure.set_figheight(2.8)
    spans = np.ptp(X, axis=0)
    caption = "As measured, mass dwarfs the rest. Standardised, all four columns can be heard."
    return caption, dict(mass_span=spans[3], depth_span=spans[1])


def show_same_shape(kit: Kit, figure: Figure) -> Found:
    flipper = flippers_and_masses()[0][:, None]
    before, after = figure.subplots(1, 2, sharey=True)
    before.hist(flipper, 14, color=GREY, rwidth=0.9)
    after.hist(np.asarray(kit.standard_scale(flipper, flipper)), 14, color=BLUE, rwidth=0.9)
    before.set(xlabel="flipper length (mm)", ylabel="penguins")
    after.set(xlabel="standardised")
    figure.set_figheight(2.3)
    return "Standardising changes the axis, and leaves the two humps as they were.", {}


def show_one_outlier(kit: Kit, figure: Figure) -> Found:
    mass = flippers_and_masses()[1][::10, None]
    with_typo = np.vstack([mass, [[42.0]]])
    scalers = dict(standard=kit.standard_scale, minmax=kit.min_max_scale, robust=kit.robust_scale)
    ax = figure.subplots()
    for row, scale in enumerate(scalers.values()):
        clean, spoilt = (np.ravel(scale(train, mass)) for train in (mass, with_typo))
        first = row == 0
        dots(ax, clean, np.full(len(mass), row - 0.15), color=BLUE, label="clean" * first)
        look = dict(color=RED, marker="^", s=22, label="with one typo" * first)
        dots(ax, spoilt, np.full(len(mass), row + 0.15), **look)
    ax.set_yticks(range(3), ["standard", "min-max", "robust"])
    ax.set(xlabel="scaled body mass", ylim=(2.5, -0.5))
    figure.set_figheight(2.8)
    figure.legend(loc="outside upper center", ncols=2)
    return "One penguin typed as 42 kg squeezes the rest together, unless the scaler is robust.", {}


def show_filled_gaps(kit: Kit, figure: Figure) -> Found:
    X = penguins()
    gaps = np.isnan(X[:, 3])
    mean, median, commonest = (
        np.asarray(kit.impute(X, X, strategy))[gaps, 3][0]
        for strategy in ("mean", "median", "most_frequent")
    )
    caption = (
        f"{gaps.sum()} penguins were never weighed. The mean gives them {mean:,.0f} g, "
        f"the median {median:,.0f} g and the most frequent value {commonest:,.0f} g."
    )
    return caption, dict(gaps=gaps.sum(), mean=mean, median=median, commonest=commonest)


def show_islands(kit: Kit, figure: Figure) -> Found:
    islands = penguin_labels("island")
    names = kit.label_encode(islands)[1]
    counts = np.sum(kit.one_hot_encode(islands, islands), axis=0)
    listed = ", ".join(f"{name} {count:.0f}" for name, count in zip(names, counts, strict=True))
    return f"Adding up each one-hot column counts the penguins of an island: {listed}.", {}


def show_logarithms(kit: Kit, figure: Figure) -> Found:
    X, weight = fish()
    table = np.column_stack([X[:, 0], weight])
    before, after = figure.subplots(1, 2)
    dots(before, *table.T, s=10)
    dots(after, *np.transpose(kit.function_transform(table, np.log, [0, 1])), s=10, color=BLUE)
    before.set(xlabel="length (cm)", ylabel="weight (g)")
    after.set(xlabel="log length", ylabel="log weight")
    figure.set_figheight(2.4)
    return "Logarithms straighten the curve of the simulated fish.", {}
