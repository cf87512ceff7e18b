"""From scores to probabilities, and from petals to species."""

import numpy as np
from matplotlib.figure import Figure

from ..datasets import petals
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
    label_petals,
    legend_above,
    shade,
)


def show_s_curve(kit: Kit, figure: Figure) -> Found:
    z = np.linspace(-6, 6, 121)
    ax = figure.subplots()
    ax.plot(z, np.asarray(kit.sigmoid(z)), color=BLUE)
    marked = np.array([-2.0, 0.0, 2.0])
    chances = np.asarray(kit.sigmoid(marked))
    dots(ax, marked, chances, color=INK, s=30, zorder=3)
    for x, p in zip(marked, chances, strict=True):
        ax.text(x + 0.4, p - 0.01, f"σ({x:.0f}) = {p:.2f}".replace("-", "−"), va="top")
    ax.set(xlabel="score z", ylabel="probability σ(z)", yticks=[0, 0.5, 1])
    ax.grid(axis="y", color="0.9")
    figure.set_figheight(2.9)
    return "The sigmoid turns any score into a probability.", dict(sigmoid_2=chances[2])


def show_odds(kit: Kit, figure: Figure) -> Found:
    score = float(kit.logit(0.8))
    return f"A probability of 0.8 comes from a score of {score:.2f}.", dict(logit_08=score)


def show_price_of_error(kit: Kit, figure: Figure) -> Found:
    z = np.linspace(-5, 5, 51)
    ax = figure.subplots()
    for label, colour, dashes in (1, BLUE, "-"), (0, RED, "--"):
        losses = [kit.log_loss(np.array([label]), np.array([score])) for score in z]
        ax.plot(z, losses, dashes, color=colour, label=f"the truth is {label}")
    ax.set(xlabel="score z", ylabel="log loss")
    ax.legend(loc="upper center")
    figure.set_figheight(2.7)
    right, unsure, wrong = np.interp([-4, 0, 4], z, losses)
    caption = "A confident mistake costs far more than doubt does."
    return caption, dict(loss_right=right, loss_unsure=unsure, loss_wrong=wrong)


def show_virginica(kit: Kit, figure: Figure) -> Found:
    X, species = petals()
    length, species = X[species > 0, 0], species[species > 0]
    # Both fits get centred features of order 1, as the exercises promise.
    (weight,), intercept = kit.logistic_regression(3 * (length[:, None] - 5), species - 1, 0.1)
    asked = np.linspace(3, 7, 81)
    chances = np.asarray(kit.sigmoid(weight * 3 * (asked - 5) + intercept))
    boundary = 5 - intercept / weight / 3

    ax = figure.subplots()
    spread = np.resize(np.linspace(-0.04, 0.04, 5), len(length))
    flowers(ax, np.column_stack([length, species - 1 + spread]), species)
    ax.plot(asked, chances, color=INK, label="model")
    ax.axvline(boundary, color=GREY, linestyle="--", linewidth=1.2)
    ax.set(xlabel="petal length (cm)", ylabel="probability of virginica", yticks=[0, 0.5, 1])
    ax.legend(loc="center left")
    caption = f"From a petal length of {boundary:.1f} cm, virginica is the likelier species."
    return caption, dict(boundary=boundary)


def show_three_species(kit: Kit, figure: Figure) -> Found:
    X, species = petals()
    centre, zoom = np.array([3.8, 1.2]), np.array([0.8, 2])
    coef, intercept = kit.softmax_regression((X - centre) * zoom, species, 0.1)

    def scores(points: Floats) -> Floats:
        return np.asarray(np.inner((points - centre) * zoom, coef) + intercept)

    ax = figure.subplots()
    flowers(ax, X, species)
    shade(ax, lambda points: scores(points).argmax(axis=1), steps=400)
    label_petals(ax)
    legend_above(ax)
    loss = kit.cross_entropy(species, scores(X))
    chances = 100 * np.asarray(kit.softmax(scores(np.array([[5.0, 1.7]]))))[0]
    caption = f"Softmax regression divides the irises, with a cross-entropy of {loss:.2f}."
    return caption, dict(versicolor=chances[1], virginica=chances[2])
