import numpy as np
from matplotlib.figure import Figure

from ..public.datasets import penguin_labels, penguins
from ..public.experiments._drawing import Found, Kit


def show_scaled_neighbours(kit: Kit, figure: Figure) -> Found:
    species = kit.label_encode(penguin_labels("species"))[0]
    train = np.arange(len(species)) % 2 == 0
    raw = kit.impute(penguins()[train], penguins(), "median")
    numbers = {}
    for name, X in dict(raw=raw, scaled=kit.standard_scale(raw[train], raw)).items():
        predicted = kit.knn_classify(X[train], species[train], X[~train], 5)
        numbers[name] = 100 * kit.accuracy(species[~train], predicted)
    return "", numbers
