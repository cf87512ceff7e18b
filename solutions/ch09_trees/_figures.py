from collections.abc import Callable

import numpy as np
from matplotlib.figure import Figure

from ..public.datasets import distinct_petals
from ..public.experiments._drawing import Floats, Found, Kit, flowers, label_petals, shade


def show_three_classifiers(kit: Kit, figure: Figure) -> Found:
    X, species = distinct_petals()
    train = np.arange(len(X)) % 2 == 0
    seen, labels = X[train], species[train]

    def scaled(points: Floats) -> Floats:
        return np.asarray(kit.standard_scale(seen, points))

    def kernel(points: Floats) -> Floats:
        return np.asarray(kit.rbf_kernel(scaled(points), scaled(seen), 1.0))

    coef, intercept = kit.softmax_regression(scaled(seen), labels, 0.01)
    sides = [np.where(labels == code, 1, -1) for code in range(3)]
    machines = [(y, *kit.fit_svm(kernel(seen), y, 3.0)) for y in sides]
    tree = kit.fit_tree(seen, labels, 2, "gini")

    def vote(points: Floats) -> Floats:
        K = kernel(points)
        return np.asarray(np.argmax([kit.svm_decision(K, *svm) for svm in machines], axis=0))

    models: list[tuple[str, str, Callable[[Floats], Floats]]] = [
        ("logistic", "logistic (softmax)", lambda p: (scaled(p) @ coef.T + intercept).argmax(1)),
        ("svm", "SVM, RBF kernel", vote),
        ("tree", "tree, depth 2", lambda points: kit.predict_tree(tree, points)),
    ]
    *panels, spare = figure.subplots(2, 2).ravel()
    numbers = {}
    for ax, (key, title, classify) in zip(panels, models, strict=True):
        flowers(ax, seen, labels, size=16)
        shade(ax, classify, steps=180)
        ax.set_title(title)
        label_petals(ax)
        numbers[key] = np.count_nonzero(~train) * kit.accuracy(species[~train], classify(X[~train]))
    spare.set_axis_off()
    spare.legend(*ax.get_legend_handles_labels(), loc="center", fontsize=11, markerscale=2)
    figure.set_figheight(4.7)
    return "", dict(numbers, unseen=np.count_nonzero(~train))
