"""Splitting data, and choosing between models that are too stiff and too supple."""

import numpy as np
from matplotlib.figure import Figure

from ..datasets import flippers_and_masses, measured_penguins
from ._drawing import BLUE, INK, RED, Floats, Found, Kit, dots, legend_above, rings


def show_folds(kit: Kit, figure: Figure) -> Found:
    ax = figure.subplots()
    for row, (train, test) in enumerate(kit.kfold_indices(14, 4), 1):
        first = row == 1
        look = dict(marker="s", s=230, color=BLUE, alpha=0.3, label="train" * first)
        dots(ax, train, np.full(len(train), row), **look)
        dots(ax, test, np.full(len(test), row), s=230, color=RED, label="held out" * first)
    ax.set(xlabel="row", ylabel="round", xticks=range(14), yticks=range(1, 5), ylim=(4.6, 0.4))
    legend_above(ax)
    figure.set_figheight(2.3)
    return "Four folds of 14 rows. Every row is held out exactly once.", {}


def show_chosen_alpha(kit: Kit, figure: Figure) -> Found:
    table = measured_penguins()
    noise = np.random.RandomState(0).normal(size=(len(table), 20))
    X, mass = (table[:, :3] - [44, 17, 201]) / [5.5, 2, 14], table[:, 3] / 1000
    train, val = (np.asarray(rows, int) for rows in kit.train_test_split(len(X), 0.9, 0))
    alphas = np.array([0.1, 10, 1000])
    clean, noisy = (
        kit.select_alpha(features[train], mass[train], features[val], mass[val], alphas)
        for features in (X, np.hstack([X, noise]))
    )
    caption = (
        f"Training on {len(train)} penguins, validation picks α = {clean:g}. "
        f"With 20 columns of pure noise added, it picks α = {noisy:g}."
    )
    return caption, {}


def _smooth(x: Floats, y: Floats, asked: Floats, width: float) -> Floats:
    """A running average, which is stiffer the wider it is."""
    weights = np.exp(-(((asked[:, None] - x) / width) ** 2))
    return np.array([np.average(y, weights=row) for row in weights])


def show_bias_and_variance(kit: Kit, figure: Figure) -> Found:
    flipper, mass = flippers_and_masses()
    asked = np.linspace(180, 225, 60)
    truth = _smooth(flipper, mass, asked, 5)
    samples = np.random.RandomState(0).randint(len(mass), size=(12, 30))
    panels = zip(figure.subplots(1, 2, sharey=True), ("stiff", "supple"), (40, 1.5), strict=True)
    for ax, name, width in panels:
        curves = np.array([_smooth(flipper[rows], mass[rows], asked, width) for rows in samples])
        bias, variance = kit.bias_variance(curves, truth)
        ax.plot(asked, curves.T, color=BLUE, alpha=0.5, linewidth=1)[0].set_label("12 fits")
        ax.plot(asked, truth, "--", color=INK, label="trend of all penguins")
        ax.set(title=f"{name} model\nbias² {bias:.2f}, variance {variance:.2f}")
        ax.title.set_fontsize(10)
        ax.set_xlabel("flipper (mm)")
    figure.axes[0].set_ylabel("body mass (kg)")
    legend_above(ax)
    return "Each model was fitted 12 times, to a different 30 penguins each time.", {}


def show_patience(kit: Kit, figure: Figure) -> Found:
    epochs = np.arange(40)
    losses = np.exp(-epochs / 6) + epochs / 80 + np.random.RandomState(0).normal(0, 0.02, 40)
    best = int(kit.early_stopping(losses, 5))
    ax = figure.subplots()
    ax.plot(losses, ".-", color=RED, linewidth=1.3, label="validation loss")
    ax.axvspan(best, best + 5, color="0.9", linewidth=0, label="waiting")
    rings(ax, np.array([[best, losses[best]]]), "epoch kept")
    ax.set(xlabel="epoch", ylabel="loss")
    ax.legend()
    figure.set_figheight(2.7)
    return f"On this made-up training run, a patience of 5 keeps epoch {best}.", dict(kept=best)
