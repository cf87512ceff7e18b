from collections.abc import Callable
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

import fitkernels
from fitlings import Close, exercise

from .._shared.draws import Args, Floats, Rng, between, log_uniform, off_centre
from ..public.datasets import iris
from ._growth import Tree


@exercise(
    compare=Close(rtol=1e-9, atol=0),
    reference=fitkernels.predict_tree,
    hints=[
        "Take one row at a time. It starts at the root, and ends in exactly one leaf.",
        'A node is a leaf when it has the key "value". At any other node, the row moves down.',
        "For each row, start at the root and loop until the node is a leaf, each time replacing "
        "the node by its left or right child. Collect the leaves' values.",
    ],
)
def predict_tree(tree: dict[str, Any], X: NDArray[np.float64]) -> NDArray[np.int64 | np.float64]:
    """Return the value of the leaf that each row of X reaches.

        a split:  {"feature": int, "threshold": float, "left": tree, "right": tree}
        a leaf:   {"value": number}

    A row goes left when X[row, feature] <= threshold, so also when they are equal.
    The tree may be a single leaf, or up to 7 levels deep. A leaf holds a float or
    a small integer, 0 included, and one tree may hold both kinds.

    X: shape (n, d), n >= 1. Its values may be as tiny as 1e-20, or only a millionth
    of their size above a threshold. Returns shape (n,), even when n is 1.

    >>> tree = {"feature": 1, "threshold": 2.5, "left": {"value": 7}, "right": {"value": 9}}
    >>> X = np.array([[0.0, 3.0], [9.0, 2.5]])
    >>> np.array(predict_tree(tree, X), dtype=int).tolist()
    [9, 7]
    """
    ### BEGIN SOLUTION
    predictions = []
    for row in X:
        node = tree
        while "value" not in node:
            node = node["left"] if row[node["feature"]] <= node["threshold"] else node["right"]
        predictions.append(node["value"])
    return np.array(predictions)
    ### END SOLUTION


@predict_tree.contract
def features_exist(tree: Tree, X: Floats) -> bool:
    if "value" in tree:
        return X.ndim == 2 and X.size > 0
    return all(features_exist(tree[s], X) for s in _SIDES) and tree["feature"] < X.shape[1]


_SIDES = ("left", "right")


def _node(feature: int, threshold: float, *children: Any) -> Tree:
    below = (child if isinstance(child, dict) else {"value": child} for child in children)
    return dict(feature=feature, threshold=threshold, **dict(zip(_SIDES, below, strict=True)))


predict_tree.case("one split", tree=_node(1, 2.5, 7, 9), X=[[5, 1], [0, 4], [1, 2]])
predict_tree.case(
    "two levels", tree=_node(0, 0.0, 1.5, _node(1, 5.0, 2.5, 3.5)), X=[[1, 9], [-1, 9], [1, 4]]
)
predict_tree.case("on the threshold", tree=_node(0, 2.0, 1, -1), X=[[2]])
predict_tree.case("a leaf that holds 0", tree=_node(0, 1.5, 0, 1), X=[[1], [2]])
predict_tree.case("an integer leaf, then a float", tree=_node(0, 1.5, 3, 4.5), X=[[1], [2]])
predict_tree.case("a single leaf", tree={"value": 4.5}, X=[[1, 2], [3, 4], [5, 6]])


def _random_tree(rng: Rng, X: Floats, depth: int, value: Callable[[], Any]) -> Tree:
    """Every leaf is reached, and each threshold is the value of one of the rows."""
    if depth == 0 or len(X) == 1:
        return {"value": value()}
    feature = int(rng.integers(X.shape[1]))
    threshold = float(rng.choice(np.sort(X[:, feature])[:-1]))
    left = X[:, feature] <= threshold
    below = (_random_tree(rng, X[side], depth - 1, value) for side in (left, ~left))
    return _node(feature, threshold, *below)


def _rows(rng: Rng) -> Floats:
    return off_centre(rng, between(rng, 12, 24), between(rng, 2, 5))


@predict_tree.hidden(draws=3)
def iris_species(rng: Rng) -> Args:
    X, species = iris()
    train, query = np.split(rng.permutation(len(X))[:60], [40])
    tree = fitkernels.fit_tree(X[train], species[train], between(rng, 2, 4), "gini")
    return dict(tree=tree, X=X[query])


@predict_tree.hidden(draws=3)
def deep_regression_trees(rng: Rng) -> Args:
    X = _rows(rng)
    return dict(tree=_random_tree(rng, X, 7, rng.normal), X=X + rng.normal(0, 0.01, X.shape))


@predict_tree.hidden(draws=3)
def rows_on_and_just_above_the_thresholds(rng: Rng) -> Args:
    X = _rows(rng)[:10]
    tree = _random_tree(rng, X, 3, count(between(rng, -99, -9)).__next__)
    return dict(tree=tree, X=rng.permutation(np.r_[X, X + 3e-6 * np.abs(X)]))


@predict_tree.hidden(draws=2)
def integer_and_float_leaves(rng: Rng) -> Args:
    """The first row reaches an integer, and the leftmost leaf holds 0."""
    X = _rows(rng)
    X = X[X[:, 0].argsort()]
    left, right = (
        _random_tree(rng, X[:6], 2, count().__next__),
        _random_tree(rng, X[6:], 2, rng.normal),
    )
    return dict(tree=_node(0, float(X[5, 0]), left, right), X=X)


@predict_tree.hidden(draws=3)
def tiny_values(rng: Rng) -> Args:
    scale = log_uniform(rng, 1e-19, 1e-18)
    X = scale * _rows(rng)
    tree = _random_tree(rng, X, 3, lambda: scale * rng.normal())
    return dict(tree=tree, X=X * rng.normal(1, 0.01, X.shape))


@predict_tree.hidden(draws=3)
def a_single_leaf(rng: Rng) -> Args:
    return dict(tree={"value": rng.normal()}, X=_rows(rng)[: between(rng, 1, 4)])


def _add(name: str, hint: str, *goes_left: Callable[[Floats, Tree], Any]) -> None:
    def wrong(test: Callable[[Floats, Tree], Any]) -> Callable[[Tree, Floats], Any]:
        return lambda tree, X: [_walk(tree, row, test) for row in X]

    for test in goes_left:
        predict_tree.mistake(hint, name)(wrong(test))


def _is_left(row: Floats, node: Tree) -> Any:
    return row[node["feature"]] <= node["threshold"]


def _walk(node: Tree, row: Floats, goes_left: Callable[[Floats, Tree], Any]) -> Any:
    if "value" in node:
        return node["value"]
    return _walk(node["left" if goes_left(row, node) else "right"], row, goes_left)


_add(
    "strict_threshold",
    "A row that equals the threshold goes left.",
    lambda row, node: row[node["feature"]] < node["threshold"],
)
_add(
    "sides_swapped",
    "Your rows go the wrong way. Values up to the threshold go left.",
    lambda row, node: row[node["feature"]] > node["threshold"],
    lambda row, node: row[node["feature"]] >= node["threshold"],
)
_add(
    "first_column_only",
    'You always compare column 0. Each node names its own column in "feature".',
    lambda row, node: row[0] <= node["threshold"],
)
_add(
    "feature_counted_from_one",
    '"feature" is already an index from 0. Do not subtract 1.',
    lambda row, node: row[node["feature"] - 1] <= node["threshold"],
)
_add(
    "index_compared",
    "\"feature\" is a column's index. Compare the row's value in that column with the threshold.",
    lambda row, node: node["feature"] <= node["threshold"],
)
_add(
    "epsilon_at_the_threshold",
    "A value that is tiny, or barely above the threshold, is not on it. Compare exactly.",
    lambda row, node: _is_left(row, node) or np.isclose(row[node["feature"]], node["threshold"]),
    lambda row, node: row[node["feature"]] <= node["threshold"] + 1e-9,
)


@predict_tree.mistake("Every row gets the first row's leaf. Go back to the root for each row.")
def not_restarted_at_the_root(tree: Tree, X: Floats) -> Any:
    return np.repeat(predict_tree(tree, X[:1]), len(X))


@predict_tree.mistake("You stop after the first row. Is your `return` inside the loop?")
def first_row_only(tree: Tree, X: Floats) -> Any:
    return predict_tree(tree, X[:1])


@predict_tree.mistake("A row may have to pass many splits. Keep going until you are at a leaf.")
def one_level_only(tree: Tree, X: Floats) -> Any:
    if "value" in tree:
        return predict_tree(tree, X)
    return [tree["left" if _is_left(row, tree) else "right"]["value"] for row in X]


@predict_tree.mistake("The root may itself be a leaf. Test for one before reading its feature.")
def root_assumed_to_split(tree: Tree, X: Floats) -> Any:
    _is_left(X[0], tree)
    return predict_tree(tree, X)


@predict_tree.mistake("A value of 0 counts as false. Ask whether the node has the key instead.")
def zero_leaf_missed(tree: Tree, X: Floats) -> Any:
    if not (values := predict_tree(tree, X)).all():
        raise KeyError("feature")
    return values


@predict_tree.mistake("Your values lose their fractions. Is the result an array of integers?")
def integer_truncation(tree: Tree, X: Floats) -> Any:
    return predict_tree(tree, X).astype(int)


@predict_tree.mistake(
    "After an integer leaf, your floats lose their fractions. np.vectorize, apply_along_axis and "
    "the like take the result's type from the first value."
)
def type_of_the_first_leaf(tree: Tree, X: Floats) -> Any:
    return np.apply_along_axis(lambda row: _walk(tree, row, _is_left), 1, X)


@predict_tree.mistake("Your results are grouped by leaf. Each must stay at its row's position.")
def row_order_lost(tree: Tree, X: Floats) -> Any:
    if "value" in tree:
        return [tree["value"]] * len(X)
    left = _is_left(X.T, tree)
    return row_order_lost(tree["left"], X[left]) + row_order_lost(tree["right"], X[~left])


@predict_tree.mistake('You return the leaves themselves. Take the "value" out of each.')
def leaves_returned(tree: Tree, X: Floats) -> Any:
    return [{"value": value} for value in predict_tree(tree, X)]
