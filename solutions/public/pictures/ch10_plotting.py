"""A plot drawn again from what the harness read off its Axes."""

from typing import Any

from matplotlib.axes import Axes

from fitlings import Case


def _redraw(ax: Axes, drawing: Any, case: Case) -> None:
    ax.use_sticky_edges = False  # or a mesh would cut the outermost samples in half
    for mesh in drawing["meshes"]:
        ax.pcolormesh(mesh["x"], mesh["y"], mesh["values"], alpha=0.3)
    for number, line in enumerate(drawing["lines"], 1):
        look = "-" if line["joined"] else "o"
        ax.plot(line["x"], line["y"], look, color=f"C{number}", label=line["label"])
    if len(points := drawing["points"]):
        colours = dict(facecolors=drawing["fills"], edgecolors=drawing["outlines"])
        ax.scatter(points[:, 0], points[:, 1], zorder=3, **colours)
    if not ax.has_data():
        ax.set_title("nothing is drawn on ax")
    if drawing["legend"]:
        ax.legend()
    ax.set(**{key: drawing[key] for key in ("xlabel", "ylabel", "xscale", "yscale")})


plot_fit = plot_validation_curve = plot_decision_regions = _redraw
