import numpy as np
from matplotlib.figure import Figure

from .._shared.lesson_fish import TEST, TRAINING, VALIDATION, polynomial_fish
from ..public.experiments._drawing import BLUE, RED, Found, Kit, rings


def show_choosing_alpha(kit: Kit, figure: Figure) -> Found:
    fish = polynomial_fish(kit, 5)
    alphas = 10.0 ** np.arange(-8, 3)
    fits = {alpha: kit.ridge_closed_form(*fish.training, alpha) for alpha in alphas}
    best = kit.select_alpha(*fish.training, fish.X[VALIDATION], fish.weight[VALIDATION], alphas)
    ax = figure.subplots()
    for rows, name, colour, look in (
        (TRAINING, "training", BLUE, "o-"),
        (VALIDATION, "validation", RED, "s--"),
    ):
        scores = [fish.score(fit, rows) for fit in fits.values()]
        ax.plot(alphas, scores, look, color=colour, label=name)
    best_score = fish.score(fits[best], VALIDATION)
    rings(ax, np.array([[best, best_score]]), "chosen", size=200)
    ax.set(xscale="log", xlabel="← overfits          α          underfits →", ylabel="R²")
    ax.set_ylim(0.5, 1.04)
    ax.legend(loc="lower center")
    return "", dict(alpha=best, validation=best_score, test=fish.score(fits[best], TEST))
