"""The overfitted model of fish weight that the lessons meet in chapter 3, then cure and tune."""

from typing import NamedTuple

from ..public.datasets import fish
from ..public.experiments._drawing import Floats, Kit

TRAINING, VALIDATION, TEST = slice(0, 30), slice(30, 60), slice(60, 90)


class Fish(NamedTuple):
    kit: Kit
    X: Floats
    weight: Floats

    @property
    def training(self) -> tuple[Floats, Floats]:
        return self.X[TRAINING], self.weight[TRAINING]

    def score(self, fit: tuple[Floats, float], rows: slice) -> float:
        predicted = self.kit.predict_linear(self.X[rows], *fit)
        return float(self.kit.r2_score(self.weight[rows], predicted))


def polynomial_fish(kit: Kit, degree: int) -> Fish:
    """Every product of length and height up to `degree`, standardised on the training fish."""
    X, weight = fish()
    # Scaling first leaves the best fit as it is, and keeps the powers from being near copies.
    products = kit.polynomial_features(kit.standard_scale(X[TRAINING], X), degree, False)
    return Fish(kit, kit.standard_scale(products[TRAINING], products), weight)
