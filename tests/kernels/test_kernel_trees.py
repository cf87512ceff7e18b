"""Splits and trees equal twins that work in exact fractions. No vector path is involved."""

import json
from collections import OrderedDict
from types import MappingProxyType

import kernel_twins as twins
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from kernel_twins import KINDS, generators, kinds
from numpy.testing import assert_allclose
from sklearn.tree import DecisionTreeRegressor

from fitkernels import best_gini_split, best_mse_split, fit_tree, predict_tree

LABELS = [
    lambda rng, n: rng.integers(2, size=n),
    lambda rng, n: rng.integers(-3, 2, n),
    lambda rng, n: rng.integers(n, size=n) * 1001,
    lambda rng, n: rng.choice([-(2**63), 2**63 - 1, 2**53 + 1], n),
    lambda rng, n: np.full(n, 7),
]
TARGETS = [
    lambda rng, n: rng.normal(size=n),
    lambda rng, n: 1e15 + rng.integers(3, size=n),
    lambda rng, n: rng.integers(-2, 3, n) / 10,
    lambda rng, n: rng.choice([-1.7e308, 1.7e308, 1e308, 5e-324], n),
    lambda rng, n: rng.integers(-3, 4, n) * 5e-324,
    lambda rng, n: rng.normal(size=n) * 10.0 ** rng.integers(-300, 300, n),
    lambda rng, n: rng.integers(2, size=n) + rng.integers(2, size=n) * 2.0**-52,
    lambda rng, n: np.full(n, 0.1),
]
TASKS = [("gini", make) for make in LABELS] + [("mse", make) for make in TARGETS]
SPLITTERS = {"gini": best_gini_split, "mse": best_mse_split}
tasks = st.sampled_from(TASKS)


def stump(left, right):
    return {"feature": 0, "threshold": 0.5, "left": {"value": left}, "right": {"value": right}}


@given(kinds, tasks, generators, st.integers(1, 120), st.integers(1, 4))
def test_splits_are_the_first_of_the_truly_best(kind, task, rng, n, d):
    criterion, make_y = task
    X, y = kind(rng, n, d), make_y(rng, n)
    assert SPLITTERS[criterion](X, y) == twins.best_split(X, y, criterion)


@given(kinds, tasks, generators, st.integers(1, 40), st.integers(1, 4), st.integers(0, 12))
def test_trees_and_their_predictions_match_the_twins(kind, task, rng, n, d, depth):
    criterion, make_y = task
    X, y = kind(rng, n, d), make_y(rng, n)
    tree = fit_tree(X, y, depth, criterion)
    assert tree == twins.tree(X, y, depth, criterion)
    assert predict_tree(tree, X).tolist() == twins.predictions(tree, X)


@pytest.mark.parametrize("criterion", SPLITTERS)
@pytest.mark.parametrize("kind", ["normal", "near twins", "heavy tails", "tenths"])
def test_splits_of_long_columns(kind, criterion):
    rng = np.random.default_rng(0)
    X, y = KINDS[kind](rng, 2500, 1), rng.integers(3, size=2500)
    assert SPLITTERS[criterion](X, y) == twins.best_split(X, y, criterion)


@pytest.mark.parametrize("criterion", SPLITTERS)
@pytest.mark.parametrize("copies", [1, 7, 1001, 61_355])  # float64 would break the last tie
def test_different_splits_of_equal_worth_go_to_the_lowest_feature(criterion, copies):
    # Setting apart one positive row gains exactly as much as two positives and a negative.
    y = np.tile([1, 1, 0, 1, 0, 0, 0, 0, 0], copies)
    X = np.tile([[0, 0], [1, 0], [1, 0]] + [[1, 1]] * 6, (copies, 1))
    gains = [
        list(twins.running_impurity(y[:9][side], criterion))[-1]
        + list(twins.running_impurity(y[:9][~side], criterion))[-1]
        for side in (X[:9] == 0).T
    ]
    assert gains[0] == gains[1]
    assert SPLITTERS[criterion](X, y) == SPLITTERS[criterion](X[:, ::-1], y) == (0, 0.5)


@pytest.mark.parametrize("criterion", SPLITTERS)
def test_when_no_split_gains_the_lowest_threshold_wins(criterion):
    X, y = np.arange(6000).reshape(-1, 1) // 2, np.tile([0, 1], 3000)
    assert SPLITTERS[criterion](X, y) == (0, 0.5)


def test_a_gain_below_rounding_error_still_decides():
    X = np.arange(5.0).reshape(-1, 1)
    assert best_mse_split(X, [1, 0, 0, 0, 1]) == (0, 0.5)
    assert best_mse_split(X, [1, 1e-300, 0, 0, 1]) == (0, 0.5)
    assert best_mse_split(X, [1, 0, 0, 0, 1 + 2**-52]) == (0, 3.5)
    assert best_mse_split(X, [1, 0, -1e-300, 0, 1]) == (0, 0.5)


@pytest.mark.parametrize(
    "low, high",
    [(0, 1e-7), (1e8, 1e8 + 1), (1 + 2**-52, 1 + 2**-51), (0, 5e-324), (1.6e308, 1.7e308)],
)
def test_any_two_distinct_values_can_be_split(low, high):
    assert low <= best_gini_split([[low], [high]], [0, 1])[1] < high


def test_the_two_zeros_are_one_value():
    assert best_gini_split([[0.0], [-0.0]], [0, 1]) is None


def test_a_large_tree_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    X = rng.integers(10_000, size=(20_000, 5)).astype(float)
    y = np.sin(X[:, 0] / 999) * X[:, 1] + 1000 * rng.normal(size=len(X))
    expected = DecisionTreeRegressor(max_depth=7, random_state=0).fit(X, y).predict(X)
    assert_allclose(predict_tree(fit_tree(X, y, 7, "mse"), X), expected, rtol=1e-9)


@pytest.mark.parametrize("criterion", SPLITTERS)
@pytest.mark.parametrize("kind", ["normal", "whole", "constant columns"])
def test_trees_do_not_depend_on_the_thread_count(kind, criterion, monkeypatch):
    rng = np.random.default_rng(0)
    X, y = KINDS[kind](rng, 6000, 17), rng.integers(50, size=6000)
    trees = []
    for threads in "125":
        monkeypatch.setenv("FITKERNELS_THREADS", threads)
        trees.append(fit_tree(X, y, None, criterion))
    assert trees[0] == trees[1] == trees[2]
    assert predict_tree(trees[0], X).tolist() == y.tolist()


@pytest.mark.parametrize("criterion", SPLITTERS)
def test_a_tree_thousands_of_levels_deep(criterion):
    X, y = np.arange(4000.0).reshape(-1, 1), np.arange(4000) % 2
    tree = node = fit_tree(X, y, 10**30, criterion)
    for _ in range(3999):
        node = node["right"]
    assert node == {"value": 1}
    assert predict_tree(tree, X).tolist() == y.tolist()


@pytest.mark.parametrize(
    "labels",
    [
        np.array([-(2**63), 2**63 - 1]),
        np.array([2**63 - 2, 2**63 - 1]),
        np.array([1, 2**64 - 1], dtype=np.uint64),
        np.array([0.5, 2.0]),
        np.array([False, True]),
        np.array(["cat", "horse"]),
    ],
)
def test_labels_keep_their_values(labels):
    tree = fit_tree([[0], [1]], labels, 1, "gini")
    assert json.loads(json.dumps(tree)) == stump(*labels.tolist())
    assert predict_tree(tree, [[0], [1]]).tolist() == labels.tolist()


@pytest.mark.parametrize(
    "left, right, dtype",
    [(1, 2, np.int64), (np.int8(1), 2, np.int64), (1, 2.5, float), (np.float32(1), 2.0, float)],
)
def test_predictions_take_the_type_of_the_leaves(left, right, dtype):
    predictions = predict_tree(stump(left, right), [[0.5], [0.6]])
    assert (predictions.dtype, predictions.tolist()) == (dtype, [left, right])


@pytest.mark.parametrize(
    "tree",
    [
        json.loads(json.dumps(stump(3, 4))),
        dict(reversed(stump(3, 4).items())),
        OrderedDict(stump(3, 4)),
        MappingProxyType(stump(3, 4)),
        stump(3, 4) | {"feature": np.int32(0), "threshold": np.float32(0.5)},
        stump(3, 4) | {"threshold": 0, "samples": 2, "value": 9},
        stump(3, 4) | {"left": {"value": 3, "feature": None, "left": None, "right": None}},
    ],
)
def test_trees_written_by_hand(tree):
    assert predict_tree(tree, [[0], [1]]).tolist() == [3, 4]


def test_a_subtree_may_be_shared():
    tree = {"value": 5}
    for _ in range(200):
        tree = {"feature": 0, "threshold": 0.5, "left": tree, "right": tree}
    assert predict_tree(tree, [[0], [1]] * 300).tolist() == [5] * 600


@pytest.mark.full
@pytest.mark.parametrize("seed", range(3 * len(TASKS)))
def test_a_sweep_of_larger_trees(seed):
    rng = np.random.default_rng(seed)
    criterion, make_y = TASKS[seed % len(TASKS)]
    n, depth = (2300, 1) if seed % 3 == 0 else (250, 8)
    X, y = list(KINDS.values())[rng.integers(len(KINDS))](rng, n, 3), make_y(rng, n)
    assert fit_tree(X, y, depth, criterion) == twins.tree(X, y, depth, criterion)
