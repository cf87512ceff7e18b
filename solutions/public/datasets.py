"""The data that lessons and cases use. Its sources are credited in data/README.md."""

import csv
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

IRIS_FEATURES = ("sepal_length", "sepal_width", "petal_length", "petal_width")
IRIS_SPECIES = ("setosa", "versicolor", "virginica")
PENGUIN_FEATURES = ("bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g")


def iris() -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """Four lengths in cm for 150 flowers, and the species: setosa 0, versicolor 1, virginica 2."""
    species = np.unique(_column("iris", "species"), return_inverse=True)[1]
    return _numbers("iris", IRIS_FEATURES), species.astype(np.int64)


def penguins() -> NDArray[np.float64]:
    """Four measurements for 344 penguins, NaN where one is missing."""
    return _numbers("penguins", PENGUIN_FEATURES)


def penguin_labels(column: str) -> NDArray[np.str_]:
    """The `species`, `island` or `sex` of each penguin, "NA" where it is missing."""
    return np.array(_column("penguins", column))


def petals() -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """Each iris's petal length and width in cm, and its species."""
    X, species = iris()
    return X[:, 2:].copy(), species


def distinct_petals() -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """`petals()` with only the first flower of each size."""
    X, species = petals()
    first = np.sort(np.unique(X, axis=0, return_index=True)[1])
    return X[first], species[first]


def measured_penguins() -> NDArray[np.float64]:
    """`penguins()` without the two birds that were never measured."""
    table = penguins()
    return table.compress(~np.isnan(table).any(axis=1), axis=0)


def flippers_and_masses() -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Flipper length in mm and body mass in kg."""
    table = measured_penguins()
    return table[:, 2].copy(), table[:, 3] / 1000


def fish() -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Length and height in cm for 90 simulated fish, and their weights in g."""
    random = np.random.RandomState(0)  # unlike default_rng, the same in every version of NumPy
    length = random.uniform(8, 44, 90).round(1)
    height = (length * random.normal(0.27, 0.025, 90)).round(1)
    weight = 0.048 * length**2 * height * random.normal(1, 0.07, 90)
    return np.column_stack([length, height]), weight.round(1)


def family_heights() -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """For 400 simulated families, the parents' mean height and a grown child's height, in cm."""
    random = np.random.RandomState(0)
    parents = random.normal(170, 5, 400)
    return parents, random.normal(170 + 0.65 * (parents - 170), 5)


def _numbers(table: str, columns: tuple[str, ...]) -> NDArray[np.float64]:
    cells = [[float(cell.replace("NA", "nan")) for cell in _column(table, c)] for c in columns]
    return np.array(cells).T.copy()


@cache
def _column(table: str, column: str) -> tuple[str, ...]:
    text = (Path(__file__).parent / "data" / f"{table}.csv").read_text(encoding="utf-8")
    return tuple(row[column] for row in csv.DictReader(text.splitlines()))
