"""Scoring rules of thumb on real penguins and irises."""

import numpy as np
from matplotlib.figure import Figure

from ..datasets import IRIS_SPECIES, flippers_and_masses, iris
from ._drawing import (
    BLUE,
    GREY,
    INK,
    RED,
    Floats,
    Found,
    Kit,
    dots,
    flowers,
    label_penguins,
    rings,
)


def _rule_of_thumb(flipper: Floats) -> Floats:
    return 4.15 + 0.05 * (flipper - 200)


def show_residuals(kit: Kit, figure: Figure) -> Found:
    flipper, mass = flippers_and_masses()
    error = kit.mean_squared_error(mass, _rule_of_thumb(flipper))
    few = np.unique(flipper, return_index=True)[1][::3]
    x, y = flipper[few], mass[few]
    ax = figure.subplots()
    ax.plot(x, _rule_of_thumb(x), color=BLUE, label="prediction")
    ax.vlines(x, y, _rule_of_thumb(x), color=RED, linewidth=1.5, label="residual")
    dots(ax, x, y, color=INK, s=24, zorder=3, label="a real penguin")
    label_penguins(ax)
    ax.legend()
    caption = f"Over all {len(mass)} penguins, the rule's mean squared error is {error:.3f} kg²."
    return caption, dict(penguins=len(mass), mse=error, rmse=error**0.5)


def show_three_scores(kit: Kit, figure: Figure) -> Found:
    flipper, mass = flippers_and_masses()
    ends = np.array([flipper.min(), flipper.max()])
    rules = [
        ("r2_rule", "rule of thumb", _rule_of_thumb, BLUE, "-"),
        ("r2_mean", "the mean", lambda x: np.full(len(x), mass.mean()), INK, ":"),
        ("r2_heavy", "1 kg too heavy", lambda x: _rule_of_thumb(x) + 1, RED, "--"),
    ]
    ax = figure.subplots()
    dots(ax, flipper, mass, s=10)
    scores = {}
    for key, name, rule, colour, dashes in rules:
        scores[key] = kit.r2_score(mass, rule(flipper))
        label = f"{name}: R² = {scores[key]:z.2f}".replace("-", "−")
        ax.plot(ends, rule(ends), dashes, color=colour, label=label)
    label_penguins(ax)
    ax.set_ylim(top=7.6)
    ax.legend(loc="upper left")
    return "Three ways to guess a penguin's mass, and the R² of each.", scores


def show_iris_rule(kit: Kit, figure: Figure) -> Found:
    X, species = iris()
    cuts = [2.5, 4.85]
    predicted = np.digitize(X[:, 2], cuts)
    score = kit.accuracy(species, predicted)
    # Spread each species upwards and downwards, so that equal lengths do not hide each other.
    points = np.column_stack([X[:, 2], species + np.resize(np.linspace(-0.3, 0.3, 11), len(X))])
    figure.set_figheight(2.8)
    ax = figure.subplots()
    flowers(ax, points, species)
    rings(ax, points[predicted != species], "wrong")
    for cut in cuts:
        ax.axvline(cut, color=GREY, linestyle="--", linewidth=1.2)
    ax.set_yticks(range(3), IRIS_SPECIES)
    ax.set_xlabel("petal length (cm)")
    caption = f"Two cuts in petal length have an accuracy of {score:.3f}. Mistakes are ringed."
    return caption, dict(accuracy=score, right=score * len(X), flowers=len(X))
