import numpy as np
from matplotlib.figure import Figure

from .._shared.lesson_fish import TRAINING, VALIDATION, polynomial_fish
from ..public.datasets import fish, petals
from ..public.experiments._drawing import Found, Kit, label_fish, label_petals


def show_two_fits(kit: Kit, figure: Figure) -> Found:
    X, weight = fish()
    numbers = {}
    for ax, degree in zip(figure.subplots(1, 2, sharey=True), (1, 2), strict=True):
        powers = kit.polynomial_features(X[:, :1], degree, False)
        coef, intercept = kit.normal_equation(powers, weight)
        score = kit.r2_score(weight, kit.predict_linear(powers, coef, intercept))
        kit.plot_fit(ax, X[:, 0], weight, np.r_[intercept, coef])
        ax.collections[0].set(sizes=[10], color="0.62")
        ax.set_title(f"degree {degree}: R² = {score:.2f}")
        label_fish(ax)
        ax.label_outer()
        numbers[f"r2_{degree}"] = score
    figure.set_figheight(2.8)
    return "", numbers


def show_validation_curve(kit: Kit, figure: Figure) -> Found:
    data = polynomial_fish(kit, 5)
    alphas = np.geomspace(1e-8, 1e2, 21)
    fits = [kit.ridge_closed_form(*data.training, alpha) for alpha in alphas]
    scores = [np.array([data.score(fit, rows) for fit in fits]) for rows in (TRAINING, VALIDATION)]
    ax = figure.subplots()
    kit.plot_validation_curve(ax, alphas, *scores)
    ax.lines[1].set_linestyle("--")
    ax.legend()
    ax.set(xlabel="α", ylabel="R²")
    figure.set_figheight(2.9)
    return "", {}


def show_decision_regions(kit: Kit, figure: Figure) -> Found:
    X, species = petals()
    ax = figure.subplots()
    coef, intercept = kit.softmax_regression(kit.standard_scale(X, X), species, 0.01)
    per_cm = coef / X.std(axis=0)
    kit.plot_decision_regions(ax, X, species, per_cm, intercept - per_cm @ X.mean(axis=0))
    label_petals(ax)
    return "", {}
