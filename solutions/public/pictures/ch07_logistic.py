"""The S-shaped curve and its inverse, probabilities, and the boundaries of a fitted model."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from fitlings import Case

from ._charts import GREY, INK, Floats, coefficients, curve, floats, heat_map, samples

# A printed table of the curve, since its formula is the exercise.
_Z = np.linspace(-6, 6, 25)
_PER_10000 = [25, 41, 67, 110, 180, 293, 474, 759, 1192, 1824, 2689, 3775]
_LOW = np.array(_PER_10000) / 10_000
_P = np.concatenate([_LOW, [0.5], 1 - _LOW[::-1]])

sigmoid = logit = curve


def sigmoid_sweep(case: Case) -> Case:
    return Case(dict(z=_Z), _P)


def logit_sweep(case: Case) -> Case:
    return Case(dict(p=_P), _Z)


def softmax(ax: Axes, answer: Any, case: Case) -> None:
    heat_map(ax, answer, case.expected, "sample", "class")


def logistic_regression(ax: Axes, answer: Any, case: Case) -> None:
    coef, intercept = floats(answer[0]).ravel(), floats(answer[1]).item()
    X, y = case.args["X"], case.args["y"]
    if X.shape[1] == len(coef) == 1:
        _scores(ax, X[:, 0], y, [(coef[0], intercept)], [INK])
        ax.set_title(f"slope {coef[0]:.4g}, intercept {intercept:.4g}")
    elif X.shape[1] == len(coef) == 2:
        samples(ax, X[:, 0], X[:, 1], y)
        ax.margins(0.2)
        across, up = np.meshgrid(ax.get_xlim(), ax.get_ylim())
        score = coef[0] * across + coef[1] * up + intercept
        lines = ax.contour(across, up, score, [-1, 0, 1], colors=INK, linewidths=[0.6, 2, 0.6])
        ax.clabel(lines, fmt="%g")
        ax.set(xlabel="feature 0", ylabel="feature 1", title="where the logit is −1, 0 and 1")
    else:
        coefficients(ax, coef, intercept)


def softmax_regression(ax: Axes, answer: Any, case: Case) -> None:
    coef, intercept = floats(answer[0]), floats(answer[1])
    X = case.args["X"]
    if X.shape[1] > 1:
        heat_map(ax, coef, case.expected[0], "class", "feature", framed=False)
        return
    # The intercepts may share any shift, so it is taken out.
    lines = list(zip(coef.ravel(), intercept - intercept.mean(), strict=True))
    _scores(ax, X[:, 0], case.args["y"], lines, [f"C{index}" for index in range(len(lines))])
    ax.set_title("the highest line is the predicted class")


def _scores(ax: Axes, x: Floats, y: Any, lines: list[Any], colours: list[str]) -> None:
    ends = np.array([x.min() - 0.5, x.max() + 0.5])
    ax.axhline(0, color=GREY, linewidth=0.8)
    samples(ax, x, np.zeros(len(x)), y)
    for slope_and_intercept, colour in zip(lines, colours, strict=True):
        ax.plot(ends, np.polyval(slope_and_intercept, ends), color=colour)
    ax.set(xlabel="feature 0", ylabel="logit")
