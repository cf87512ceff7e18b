"""The chapter's three plots, each drawn by its exercise. The models are simple stand-ins."""

import numpy as np
from matplotlib.figure import Figure

from ..datasets import distinct_petals, fish
from ._drawing import Found, Kit, label_petals


def show_cube_law(kit: Kit, figure: Figure) -> Found:
    X, weight = fish()
    kit.plot_fit(figure.subplots(), X[:, 0].copy(), weight, np.array([0, 0, 0, 0.013]))
    return "The simulated fish, and the law behind them: weight grows as length³.", {}


def show_made_up_scores(kit: Kit, figure: Figure) -> Found:
    alphas = np.geomspace(1e-3, 1e3, 25)
    train = 1 / (1 + alphas / 200)
    kit.plot_validation_curve(figure.subplots(), alphas, train, train - 0.05 - 0.02 / alphas**0.5)
    return "Made-up scores with the usual shape: overfitting, a peak, then underfitting.", {}


def show_nearest_centre(kit: Kit, figure: Figure) -> Found:
    X, species = distinct_petals()
    # These scores are highest for the species whose average flower is nearest.
    centres = np.array([X[species == code].mean(axis=0) for code in range(3)])
    ax = figure.subplots()
    kit.plot_decision_regions(ax, X, species, centres, -np.sum(centres**2, axis=1) / 2)
    label_petals(ax)
    return "The real irises, and the region that lies nearest to each species' average.", {}
