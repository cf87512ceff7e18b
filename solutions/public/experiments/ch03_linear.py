"""Lines and parabolas through fish and penguins."""

import numpy as np
from matplotlib.figure import Figure

from ..datasets import fish, flippers_and_masses
from ._drawing import BLUE, INK, RED, Floats, Found, Kit, dots, label_fish, label_penguins


def show_negative_fish(kit: Kit, figure: Figure) -> Found:
    X, weight = fish()
    slope, intercept = kit.fit_line(X[:, 0].copy(), weight)
    asked = np.array([5.0, 10.0, 50.0])
    predicted = np.asarray(kit.predict_linear(asked[:, None], np.array([slope]), intercept))

    ax = figure.subplots()
    ax.axhspan(-400, 0, color=RED, alpha=0.1, linewidth=0)
    ax.text(50, -200, "impossible weights", ha="right", va="center")
    dots(ax, X[:, 0], weight, label="simulated fish")
    ax.plot(asked, predicted, color=BLUE, label="best line")
    ax.set_ylim(bottom=-400)
    label_fish(ax)
    ax.legend()
    caption = f"The best line says that a 10 cm fish weighs {predicted[1]:.0f} g."
    return caption, dict(slope=slope, line_at_10=predicted[1])


def show_penguin_line(kit: Kit, figure: Figure) -> Found:
    flipper, mass = flippers_and_masses()
    (slope,), at_200 = kit.normal_equation(flipper[:, None] - 200, mass)
    ax = figure.subplots()
    dots(ax, flipper, mass, s=10)
    ax.axline((200, at_200), slope=slope, color=BLUE)
    label_penguins(ax)
    caption = f"On real penguins, each extra mm of flipper goes with {1000 * slope:.1f} g more."
    return caption, dict(penguins=len(mass), grams_per_mm=1000 * slope)


def show_parabola(kit: Kit, figure: Figure) -> Found:
    X, weight = fish()
    asked = np.arange(8.0, 47.0)

    def features(length: Floats) -> Floats:
        # Tens of centimetres keep the two columns of a similar size.
        return np.asarray(kit.polynomial_features(length[:, None] / 10, 2, False))

    coef, intercept = kit.normal_equation(features(X[:, 0]), weight)
    predicted = np.asarray(kit.predict_linear(features(asked), np.asarray(coef), intercept))
    at_10 = float(np.interp(10, asked, predicted))

    ax = figure.subplots()
    ax.axhline(0, color=INK, linewidth=0.6)
    dots(ax, X[:, 0], weight, label="simulated fish")
    ax.plot(asked, predicted, color=BLUE, label="best parabola")
    label_fish(ax)
    ax.legend()
    caption = f"With length² as a second feature, a 10 cm fish weighs {at_10:.0f} g."
    return caption, dict(square=coef[1] / 100, parabola_at_10=at_10)


def show_learning_rates(kit: Kit, figure: Figure) -> Found:
    flipper, mass = flippers_and_masses()
    x, y = (flipper - 200) / 14, mass - 4.2  # near 0, and about 1 wide
    best = kit.fit_line(x, y)[0]
    ax = figure.subplots()
    ax.axhline(best, color=INK, linestyle=":", linewidth=1.2, label="best slope")
    for rate, marker in (0.2, "o"), (0.02, "s"), (0.88, "^"):
        slopes = [kit.gradient_descent(x[:, None], y, rate, n)[0][0] for n in range(1, 13)]
        ax.plot([0, *slopes], marker=marker, linewidth=1.3, label=f"rate {rate}")
    ax.set(xlabel="epochs", ylabel="slope reached")
    figure.legend(loc="outside upper center", ncols=4, columnspacing=0.8, handlelength=1.3)
    return "Gradient descent on the penguins: about right, too slow and too fast.", {}
