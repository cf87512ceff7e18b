from functools import partial

from matplotlib.figure import Figure

from ..public.datasets import iris
from ..public.experiments._drawing import Found, Kit, flowers, legend_above, shade


def show_choice_of_k(kit: Kit, figure: Figure) -> Found:
    X, species = iris()
    sepals = X[:, :2]
    for ax, k in zip(figure.subplots(1, 2, sharey=True), (1, 25), strict=True):
        flowers(ax, sepals, species, size=14)
        shade(ax, partial(kit.knn_classify, sepals, species, k=k), steps=130)
        ax.set(title=f"k = {k}", xlabel="sepal length (cm)", ylabel="sepal width (cm)")
        ax.label_outer()
    legend_above(ax)
    return "", {}
