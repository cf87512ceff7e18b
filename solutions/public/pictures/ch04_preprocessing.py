"""Where a scaler puts each column, and the other transforms as tables of colours."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from fitlings import Case

from ._charts import GREY, WRONG, differs, floats, heat_map, whole_ticks


def _scaled(ax: Axes, answer: Any, case: Case) -> None:
    values = floats(answer)
    if values.shape != case.expected.shape or not np.isfinite(values).all():
        heat_map(ax, answer, case.expected, "row", "column")
        return
    columns = np.broadcast_to(np.arange(values.shape[1]), values.shape)
    colours = np.where(differs(values, case.expected), WRONG, "C0").ravel().tolist()
    ax.hlines(columns[0], values.min(axis=0), values.max(axis=0), color=GREY, linewidth=1)
    ax.scatter(values, columns, color=colours, s=45, zorder=3)
    ax.axvline(0, color=GREY, linestyle=":", linewidth=1)
    ax.set(xlabel="scaled value", ylabel="column", ylim=(values.shape[1] - 0.5, -0.5))
    whole_ticks(ax, "y")


def _table(ax: Axes, answer: Any, case: Case) -> None:
    heat_map(ax, answer, case.expected, "row", "column")


standard_scale = min_max_scale = robust_scale = _scaled
impute = function_transform = _table


def one_hot_encode(ax: Axes, answer: Any, case: Case) -> None:
    heat_map(ax, answer, case.expected, "", "column")
    values = case.args["values"]
    if np.shape(answer)[0] == len(values) <= 12:
        ax.set_yticks(range(len(values)), [value[:7] for value in values], size=9, parse_math=False)
