"""Fitted lines, and the columns of a polynomial."""

from typing import Any

from matplotlib.axes import Axes

from fitlings import Case

from ._charts import bars, floats, heat_map, line, linear_model

normal_equation = gradient_descent = linear_model


def fit_line(ax: Axes, answer: Any, case: Case) -> None:
    slope, intercept = floats(answer)
    line(ax, case.args["x"], case.args["y"], slope, intercept)


def predict_linear(ax: Axes, answer: Any, case: Case) -> None:
    bars(ax, floats(answer).ravel())
    ax.set(xlabel="sample", ylabel="prediction", title=f"shape {floats(answer).shape}")


def polynomial_features(ax: Axes, answer: Any, case: Case) -> None:
    heat_map(ax, answer, case.expected, "sample", "monomial")
