"""The real data that lessons and cases use. Its sources are credited in data/README.md."""

import csv
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

IRIS_FEATURES = ("sepal_length", "sepal_width", "petal_length", "petal_width")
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


def _numbers(table: str, columns: tuple[str, ...]) -> NDArray[np.float64]:
    cells = [[float(cell.replace("NA", "nan")) for cell in _column(table, c)] for c in columns]
    return np.array(cells).T.copy()


@cache
def _column(table: str, column: str) -> tuple[str, ...]:
    text = (Path(__file__).parent / "data" / f"{table}.csv").read_text(encoding="utf-8")
    return tuple(row[column] for row in csv.DictReader(text.splitlines()))
