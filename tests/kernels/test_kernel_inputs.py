"""Any form of the same numbers gives the same result, and bad input names its fault."""

import doctest
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_equal

from fitkernels import (
    _core,
    best_gini_split,
    best_mse_split,
    fit_tree,
    nearest_neighbors,
    pairwise_distances,
    predict_tree,
)

X = np.random.default_rng(0).integers(9, size=(70, 30)).astype(float)
y = X[:, 0] % 3
TREE = fit_tree(X, y, 3, "gini")

# Each takes one matrix like X, under the name that its errors should use.
CALLS = [
    ("A", lambda M: pairwise_distances(M, X)),
    ("B", lambda M: pairwise_distances(X, M)),
    ("B", lambda M: pairwise_distances(X[:1], M)),
    ("X_train", lambda M: _core.neighbors_by("tree", M, X, 3)),
    ("X_train", lambda M: _core.neighbors_by("sieve", M, X, 3)),
    ("X_train", lambda M: _core.neighbors_by("scan", M, X, 70)),
    ("X_query", lambda M: nearest_neighbors(X, M, 3)),
    ("X", lambda M: best_gini_split(M, y)),
    ("X", lambda M: best_mse_split(M, y)),
    ("X", lambda M: fit_tree(M, y, 4, "mse")),
    ("X", lambda M: predict_tree(TREE, M)),
]


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


def unaligned(array):
    return np.frombuffer(b"." + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


FLOAT_FORMS = {
    "list": np.ndarray.tolist,
    "float32": lambda a: a.astype(np.float32),
    "float16": lambda a: a.astype(np.float16),
    "big-endian": lambda a: a.astype(a.dtype.newbyteorder()),
    "objects": lambda a: a.astype(object),
    "Fortran": np.asfortranarray,
    "strided": lambda a: np.repeat(a, 2, axis=-1)[..., ::2],
    "sliced": lambda a: np.concatenate([a, a], axis=-1)[..., : a.shape[-1]],
    "reversed": lambda a: a[::-1].copy()[::-1],
    "read-only": read_only,
    "unaligned": unaligned,
}
FORMS = FLOAT_FORMS | {"int64": lambda a: a.astype(int), "uint8": lambda a: a.astype(np.uint8)}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_an_array_gives_the_same_result(form):
    given = FORMS[form](X.copy())
    for _, call in CALLS:
        assert_equal(call(given), call(X))
    assert_equal(np.asarray(given, dtype=float), X)
    for criterion in ("gini", "mse"):
        for targets in (y, y.astype(int)):
            assert fit_tree(X, FORMS[form](targets), 3, criterion) == fit_tree(X, y, 3, criterion)


@pytest.mark.parametrize("form", FLOAT_FORMS)
@pytest.mark.parametrize("value, word", [(np.nan, "NaN"), (-np.inf, "infinity")])
def test_nan_and_infinity_are_found_wherever_they_are(form, value, word):
    for row, column in [(0, 0), (43, 17), (69, 29)]:
        bad = X.copy()
        bad[row, column] = value
        for name, call in CALLS:
            with pytest.raises(ValueError, match=rf"{word}, at {name}\[{row}, {column}\]"):
                call(FORMS[form](bad))


@pytest.mark.parametrize(
    "bad, cause",
    [
        ([], "is empty"),
        (X[:0], "is empty"),
        (X[:, :0], "is empty"),
        (X[0], "must be 2-D"),
        (X[None], "must be 2-D"),
        (None, "must be 2-D"),
        ([[1, 2], [3]], "must be rectangular"),
        (X.astype(str), "must hold real numbers"),
        (X + 1j, "must hold real numbers"),
        ([[{}]], "must hold real numbers"),
        (np.ma.masked_equal(X, 3), "has masked values"),
    ],
)
def test_what_is_not_a_matrix_of_numbers(bad, cause):
    for name, call in CALLS:
        with pytest.raises(ValueError, match=f"^{name} {cause}"):
            call(bad)


@pytest.mark.parametrize(
    "kernel, arguments, cause",
    [
        (pairwise_distances, (X, X[:, 1:]), "same number of columns"),
        (nearest_neighbors, (X, X[:, 1:], 1), "same number of columns"),
        (nearest_neighbors, (X, X, 0), "k must be from 1 to the 70 rows"),
        (nearest_neighbors, (X, X, 71), "k must be from 1 to the 70 rows"),
        (nearest_neighbors, (X, X, 10**30), "k must be from 1 to the 70 rows"),
        (nearest_neighbors, (X, X, 2.5), "k must be an integer"),
        (nearest_neighbors, (X, X, True), "k must be an integer"),
        (best_gini_split, (X, y[1:]), r"y must have shape \(70,\)"),
        (best_mse_split, (X, y[:, None]), r"y must have shape \(70,\)"),
        (best_gini_split, (X[:2], [0, np.nan]), "y contains NaN"),
        (best_gini_split, (X[:2], [0, None]), "y must hold labels"),
        (best_gini_split, (X[:2], np.array([0, np.nan], dtype=object)), "y contains"),
        (best_gini_split, (X[:2], [0, 1j]), "y must hold class labels"),
        (best_mse_split, (X[:2], [0, np.inf]), "y contains infinity"),
        (best_mse_split, (X[:2], ["a", "b"]), "y must hold real numbers"),
        (fit_tree, (X, y, -1, "gini"), "max_depth must be at least 0"),
        (fit_tree, (X, y, 1.5, "gini"), "max_depth must be an integer"),
        (fit_tree, (X, y, 1, "entropy"), "criterion must be 'gini' or 'mse'"),
    ],
)
def test_other_bad_arguments(kernel, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        kernel(*arguments)


SPLIT = {"feature": 0, "threshold": 0.5, "left": {"value": 1}, "right": {"value": 2}}
CYCLE = dict(SPLIT)
CYCLE["right"] = SPLIT | {"right": SPLIT | {"right": CYCLE}}


@pytest.mark.parametrize("copies", [1, 1000])
@pytest.mark.parametrize(
    "node, cause",
    [
        (7, "must be a dict, not int"),
        ({}, "needs a 'value'"),
        ({"value": None}, "needs a 'value'"),
        ({"feature": 0, "threshold": 0.5, "right": {"value": 1}}, r"lacks \['left'\]"),
        (SPLIT | {"feature": 1}, "feature 1, but X has 1 columns"),
        (SPLIT | {"feature": -1}, "feature -1, but X has 1 columns"),
        (SPLIT | {"feature": 2**64}, "but X has 1 columns"),
        (SPLIT | {"feature": 0.5}, "feature must be an integer"),
        (SPLIT | {"threshold": "0.5"}, "threshold must be a number"),
        (SPLIT | {"threshold": 10**400}, "threshold is too large"),
        (SPLIT | {"threshold": np.nan}, "threshold is NaN"),
        ({"value": [1]}, "must be a number or a label"),
        ({"value": np.nan}, "must not be NaN"),
        (CYCLE, "cycle"),
    ],
)
def test_a_malformed_node_matters_only_on_a_path(node, cause, copies):
    tree = SPLIT | {"right": node}
    assert predict_tree(tree, [[0]] * copies).tolist() == [1] * copies
    with pytest.raises(ValueError, match=cause):
        predict_tree(tree, [[0], [1]] * copies)


def test_the_manuals_example():
    page = Path(__file__).parents[2] / "docs" / "kernels.md"
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert attempted and not failed
