"""Kernel matrices, the multipliers of the dual, and decision values."""

from typing import Any

from matplotlib.axes import Axes

from fitlings import Case

from ._charts import GREY, MAX_LABELS, bars, floats, heat_map


def _kernel(ax: Axes, answer: Any, case: Case) -> None:
    heat_map(ax, answer, case.expected, "row of A", "row of B")


polynomial_kernel = rbf_kernel = _kernel


def fit_svm(ax: Axes, answer: Any, case: Case) -> None:
    alphas = floats(answer[0]).ravel()
    bars(ax, alphas, [f"{label:+.0f}" for label in case.args["y"]])
    ax.axhline(case.args["C"], color=GREY, linestyle="--", linewidth=1)
    title = f"bias {floats(answer[1]).item():.4g}; the dashes are C"
    rows = "each row, by its label" if len(alphas) <= MAX_LABELS else "row"
    ax.set(xlabel=rows, ylabel="alpha", title=title)


def svm_decision(ax: Axes, answer: Any, case: Case) -> None:
    bars(ax, floats(answer).ravel())
    ax.set(xlabel="query", ylabel="decision value")
