"""The results as Markdown tables and a chart."""

import platform
import re
from importlib.metadata import distributions
from pathlib import Path
from statistics import fmean

from grid import GRID
from matplotlib import rc_context
from matplotlib.figure import Figure
from measure import Row, Run, mean_ratio

from fitkernels import _core

Results = dict[str, list[Row]]

PAGE = Path(__file__).parents[2] / "docs" / "kernels.md"
CHART = PAGE.with_name("kernels-speed.svg")
START, END = "<!-- measured -->", "<!-- /measured -->"
HEADER = """\
| shape | data | ms | fastest peer | its ms | ratio | peak MB | its peak MB | wrong answers |
|---|---|--:|---|--:|--:|--:|--:|---|"""


def milliseconds(run: Run) -> str:
    value = 1000 * run.seconds
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def megabytes(run: Run) -> str:
    return "" if run.megabytes is None else f"{max(0, run.megabytes):.0f}"


def table_line(row: Row) -> str:
    peer = row.peers[row.fastest_peer]
    runs = {"fitkernels": row.ours, **row.peers}
    wrong = [
        f"{name} {100 * run.share_wrong:.3g}%" for name, run in runs.items() if run.share_wrong
    ]
    cells = [row.shape, row.data, milliseconds(row.ours), row.fastest_peer, milliseconds(peer)]
    cells += [f"{row.ratio:.1f}×", megabytes(row.ours), megabytes(peer), ", ".join(wrong) or "none"]
    return f"| {' | '.join(cells)} |"


def summary(results: Results) -> str:
    lines = ["| kernel | geometric mean | target | lowest | highest |", "|---|--:|--:|--:|--:|"]
    for kernel, rows in results.items():
        ratios = [row.ratio for row in rows]
        lines.append(
            f"| `{kernel}` | **{mean_ratio(rows):.1f}×** | {GRID[kernel][1]}× "
            f"| {min(ratios):.1f}× | {max(ratios):.0f}× |"
        )
    return "\n".join(lines)


def machine(results: Results) -> str:
    busy = fmean(row.disturbance for rows in results.values() for row in rows)
    cpuinfo = Path("/proc/cpuinfo")
    models = re.findall(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else []
    names = ("numpy", "scipy", "scikit-learn", "scikit-learn-intelex")
    versions = sorted({f"{d.name} {d.version}" for d in distributions() if d.name in names})
    return (
        f"Measured on {models[0] if models else platform.machine()}, {_core.thread_limit()} cores, "
        f"the `{_core.vector_paths()[0]}` path, {platform.system()}, "
        f"Python {platform.python_version()},\n{', '.join(versions)}.\n"
        f"Other programs took {busy:.0%} of the processor meanwhile."
    )


def draw_chart(results: Results) -> None:
    figure = Figure(figsize=(8, 3.8), layout="constrained")
    ax = figure.subplots()
    for place, (kernel, rows) in enumerate(results.items()):
        mean = mean_ratio(rows)
        ratios = [row.ratio for row in rows]
        dots = ax.scatter(ratios, [place] * len(rows), s=22, color="#0072b2", alpha=0.45, lw=0)
        middle = ax.scatter(mean, place, marker="D", s=42, color="black")
        target = ax.scatter(GRID[kernel][1], place, marker="|", s=260, color="#d55e00")
        ax.annotate(f"{mean:.1f}×", (mean, place), (0, 7), textcoords="offset points", ha="center")
    ticks = [1, 2, 5, 10, 20, 50, 100, 200]
    ax.axvline(1, color="grey", lw=1)
    ax.set(xscale="log", xlabel="speed relative to the fastest peer", ylim=(len(results) - 0.5, -1))
    ax.set_xticks(ticks, [f"{tick}×" for tick in ticks])
    ax.set_yticks(range(len(results)), list(results))
    ax.spines[["top", "right"]].set_visible(False)
    labels = ["one shape", "geometric mean", "target"]
    figure.legend([dots, middle, target], labels, loc="outside upper right", ncols=3, frameon=False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "kernels"}):
        figure.savefig(CHART, metadata={"Date": None, "Creator": None})


def write_docs(results: Results) -> None:
    draw_chart(results)
    parts = [
        machine(results),
        summary(results),
        f"![Each kernel's speed, shape by shape]({CHART.name})",
    ]
    for kernel, rows in results.items():
        parts += [f"### `{kernel}`", "\n".join([HEADER, *map(table_line, rows)])]
    before, rest = PAGE.read_text(encoding="utf-8").split(START)
    page = "\n\n".join([before + START, *parts, END + rest.split(END)[1]])
    PAGE.write_text(page, encoding="utf-8")
