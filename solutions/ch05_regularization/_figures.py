import numpy as np
from matplotlib.figure import Figure

from .._shared.lesson_fish import TRAINING, VALIDATION, polynomial_fish
from ..public.experiments._drawing import BLUE, INK, RED, Floats, Found, Kit, dots, legend_above


def show_cured_fish(kit: Kit, figure: Figure) -> Found:
    fish = polynomial_fish(kit, 5)
    fits = dict(
        plain=kit.normal_equation(*fish.training),
        ridge=kit.ridge_closed_form(*fish.training, 1.0),
        lasso=kit.lasso(*fish.training, 5.0),
        net=kit.elastic_net(*fish.training, 0.2, 0.9),
    )
    numbers = {}
    for name, fit in fits.items():
        numbers[f"{name}_train"] = fish.score(fit, TRAINING)
        numbers[f"{name}_new"] = fish.score(fit, VALIDATION)
        numbers[f"{name}_kept"] = float(np.count_nonzero(fit[0]))
    return "", numbers


def show_five_samples(kit: Kit, figure: Figure) -> Found:
    def cubic(x: Floats) -> Floats:
        return 2 * x**3 - x

    def powers(x: Floats) -> Floats:
        return np.asarray(kit.polynomial_features(x[:, None], 6, False))

    x, asked = np.array([-1.0, -0.6, 0.1, 0.5, 1.0]), np.linspace(-1.05, 1.05, 200)
    # This is 0 at every sample, so adding any multiple of it leaves the fit exact.
    wiggle = np.prod(asked[:, None] - [*x, 1.2], axis=1)
    ridge = kit.predict_linear(powers(asked), *kit.ridge_closed_form(powers(x), cubic(x), 1e-4))
    ax = figure.subplots()
    ax.plot(asked, cubic(asked), color="0.8", lw=8, solid_capstyle="butt", label="the true cubic")
    dots(ax, x, cubic(x), color=INK, s=45, zorder=3, label="five samples")
    ax.plot(asked, cubic(asked) + 7 * wiggle, "--", color=RED, label="degree 6, exact")
    ax.plot(asked, ridge, color=BLUE, label="degree 6, ridge")
    ax.set(xlabel="x", ylabel="y", ylim=(-1.5, 1.5))
    legend_above(ax, columns=2)
    return "", {}
