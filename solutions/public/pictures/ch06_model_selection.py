"""Which rows are held out, and where training stops."""

from typing import Any

from matplotlib.axes import Axes

from fitlings import Case

from ..harnesses.seeds import seeds_tried
from ._charts import WRONG, floats, whole_ticks


def train_test_split(ax: Axes, answer: Any, case: Case) -> None:
    seeds = seeds_tried(case.args["seed"])
    _splits(ax, answer, case.args["n"])
    ax.set_yticks(range(len(seeds)), [f"…{s % 100:02}" if s > 999 else str(s) for s in seeds])
    ax.set(
        ylabel="each call's seed", xlabel=f"row (any {len(case.expected[0][1])} will do to test)"
    )


def kfold_indices(ax: Axes, answer: Any, case: Case) -> None:
    _splits(ax, answer, case.args["n"])


def early_stopping(ax: Axes, answer: Any, case: Case) -> None:
    epoch = floats(answer).item()
    ax.plot(case.args["val_losses"], "o-")
    ax.axvline(epoch, color=WRONG if answer != case.expected else "C2", linestyle="--")
    title = f"epoch {epoch:g}, with patience {case.args['patience']}"
    ax.set(xlabel="epoch", ylabel="validation loss", title=title)
    whole_ticks(ax, "x")


def _splits(ax: Axes, splits: Any, n: int) -> None:
    """A row that is in both parts shows both colours, and one that is in neither leaves a gap."""
    for fold, (train, test) in enumerate(splits):
        for rows, name, colour, height in [(train, "train", "0.8", 0.8), (test, "test", "C1", 0.5)]:
            cells = [(row - 0.45, 0.9) for row in floats(rows)]
            label = name if fold == 0 else None
            ax.broken_barh(cells, (fold - height / 2, height), facecolor=colour, label=label)
    ax.update_datalim([(-0.5, 0), (n - 0.5, 0)])
    ax.invert_yaxis()
    ax.legend(ncols=2, loc="lower center", bbox_to_anchor=(0.5, 0.97))
    ax.set(xlabel="row", ylabel="fold")
    whole_ticks(ax, "xy")
