from matplotlib.figure import Figure

from ..public.datasets import family_heights
from ..public.experiments._drawing import BLUE, INK, Found, Kit, dots


def show_family_heights(kit: Kit, figure: Figure) -> Found:
    parents, children = family_heights()
    slope, intercept = kit.fit_line(parents, children)
    ax = figure.subplots()
    dots(ax, parents, children, s=10)
    ax.axline((170, 170), slope=1, color=INK, linestyle=":", label="as tall as the parents")
    ax.axline((170, 170 * slope + intercept), slope=slope, color=BLUE, label="average child")
    ax.set(xlabel="parents' mean height (cm)", ylabel="child's height (cm)", ylim=(152, 190))
    ax.legend(loc="upper left")
    return "", dict(child_of_180=180 * slope + intercept, child_of_160=160 * slope + intercept)
