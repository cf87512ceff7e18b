from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

import fitkernels
from fitlings import exercise

from .._shared.draws import Args, Floats, Rng, between
from ..public.rules.trees import EMPTY_SIDE, PURE_SPLIT, TOO_DEEP, WRONG_FORM, GreedyTree
from . import _samples as samples
from ._growth import IMPURITIES, Grower, Tree, best_split, is_pure, leaf_value, tree_facts
from ._search import Split, Targets, search, split_facts, unweighted, weighted
from ._split_parts import add_equivalent_thresholds


@exercise(
    compare=GreedyTree(),
    reference=fitkernels.fit_tree,
    hints=[
        "A tree is a leaf, or a split with a smaller tree on each side: think recursively.",
        "First test the three reasons for a leaf. Your best_gini_split and best_mse_split find "
        "the split, and you may call them.",
        "Mask the rows that go left, and call fit_tree on each side's rows of both X and y, with "
        "one level less to spend.",
    ],
)
def fit_tree(
    X: NDArray[np.float64], y: NDArray[np.int64 | np.float64], max_depth: int, criterion: str
) -> dict[str, Any]:
    """Grow a decision tree greedily, and return it as nested dicts with exactly these keys.

        a split:  {"feature": int, "threshold": float, "left": tree, "right": tree}
        a leaf:   {"value": number}

    A row goes left when X[row, feature] <= threshold. With criterion
      "gini": y holds integers from -99 to 99. Split as best_gini_split does. A leaf's
              value is the most common label of its rows, the smallest on a tie.
      "mse":  y holds floats. Split as best_mse_split does. A leaf's value is the mean.

    A node is a leaf exactly when it is at max_depth (the root is at depth 0), or its
    targets are all equal, or every column is constant in its rows. Otherwise it is
    split, however few its rows and even if that gains nothing.

    X: shape (n, d). y: shape (n,). Floats may be as tiny as 1e-20 or as huge as 1e14;
    distinct values differ by at least a millionth of their size. 0 <= max_depth <= 9.
    Any tree passes in which every split is a best one for the rows that reach it.

    >>> X = np.array([[1.0], [2.0], [3.0], [4.0]])
    >>> tree = fit_tree(X, np.array([1.0, 2.0, 8.0, 9.0]), 1, "mse")
    >>> bool(2 <= tree["threshold"] < 3), round(float(tree["right"]["value"]), 3)
    (True, 8.5)
    """
    ### BEGIN SOLUTION
    # Gini impurity is the summed variance of one 0/1 column for each label, so one search
    # serves both criteria.
    if criterion == "gini":
        labels, counts = np.unique(y, return_counts=True)
        targets, value = y[:, None] == labels, labels[counts.argmax()]
    else:
        targets, value = y[:, None], y.mean()
    if max_depth == 0 or y.min() == y.max() or not np.ptp(X, axis=0).any():
        return {"value": value.item()}

    order = X.argsort(axis=0)
    values = np.take_along_axis(X, order, axis=0)
    # With centred targets, a left side that sums to s gains s² / (n_left * n_right).
    sums = (targets - targets.mean(axis=0))[order[:-1]].cumsum(axis=0)  # (cuts, d, targets)
    n_left = np.arange(1, len(y))[:, None]
    gains = (sums**2).sum(axis=2) / (n_left * (len(y) - n_left))
    gains[values[:-1] == values[1:]] = -np.inf  # no threshold parts equal values
    cut, feature = np.unravel_index(gains.argmax(), gains.shape)

    below, above = values[cut, feature], values[cut + 1, feature]
    # Halfway across the gap, unless that rounds up to the value above it.
    threshold = min(below / 2 + above / 2, np.nextafter(above, below))
    left = X[:, feature] <= threshold
    return {
        "feature": int(feature),
        "threshold": float(threshold),
        "left": fit_tree(X[left], y[left], max_depth - 1, criterion),
        "right": fit_tree(X[~left], y[~left], max_depth - 1, criterion),
    }
    ### END SOLUTION


@fit_tree.contract
def separated_and_shallow(X: Floats, y: Targets, max_depth: int, criterion: str) -> bool:
    return criterion in IMPURITIES and 0 <= max_depth <= 9 and samples.well_separated(X, y)


fit_tree.facts(tree_facts)
add_equivalent_thresholds(fit_tree, "cut")
fit_tree.equivalent(
    "X[:, feature] <= threshold -> X[:, feature] < threshold",
    because="only adjacent floats put a row on the threshold, and no case has them",
)
fit_tree.equivalent(
    "y[:, None] == labels -> y[:, None] != labels", because="1 - t has the same variance as t"
)
fit_tree.equivalent(
    "(sums ** 2).sum(axis=2) -> (sums ** 2).mean(axis=2)", because="it scales every gain alike"
)


def _case(title: str, X: list[list[float]], y: list[float], max_depth: int, criterion: str) -> None:
    fit_tree.case(title, X=X, y=y, max_depth=max_depth, criterion=criterion)


_case("one split", [[1], [2], [3], [4], [5]], [1.0, 2.0, 6.0, 20.0, 23.0], 1, "mse")
_case("two levels", [[1, 5], [2, 1], [3, 6], [4, 2], [5, 3]], [7, 3, 7, 9, 9], 2, "gini")
_case("sides of different sizes", [[1], [2], [3], [4], [5]], [0.0, 0.0, 0.0, 2.0, 4.0], 1, "mse")
_case("depth 0, and a tied vote", [[1], [2], [3], [4], [5]], [8, 8, 5, 5, -1], 0, "gini")
_case("equal targets", [[1], [2], [3]], [0.1, 0.1, 0.1], 2, "mse")
_case("equal rows", [[1, 2], [1, 2], [1, 2]], [4, 6, 6], 2, "gini")
_case("nothing to gain at first", [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0], 3, "gini")


@fit_tree.hidden(draws=4)
def classification(rng: Rng) -> Args:
    args = samples.noisy(rng, samples.classes)
    return dict(args, max_depth=between(rng, 2, 3), criterion="gini")


@fit_tree.hidden(draws=3)
def regression(rng: Rng) -> Args:
    args = samples.noisy(rng, samples.amounts, 16)
    return dict(args, max_depth=between(rng, 2, 3), criterion="mse")


@fit_tree.hidden(draws=3)
def iris_on_a_tiny_scale(rng: Rng) -> Args:
    X = samples.tiny(rng, samples.flowers(rng, 16)[0])
    return dict(X=X[:, :3], y=X[:, 3], max_depth=2, criterion="mse")


@fit_tree.hidden(draws=2)
def huge_values_close_together(rng: Rng) -> Args:
    n = between(rng, 6, 9)
    table = samples.crowded(rng, np.c_[rng.normal(size=(n, 2)), rng.permutation(n) % 3])
    return dict(X=table[:, :2], y=table[:, 2], max_depth=2, criterion="mse")


@fit_tree.hidden(draws=2)
def grown_to_single_rows(rng: Rng) -> Args:
    X, y = samples.noisy(rng, samples.amounts).values()
    return dict(X=X[:5], y=y[:5], max_depth=between(rng, 4, 9), criterion="mse")


@fit_tree.hidden(draws=2)
def a_depth_of_zero(rng: Rng) -> Args:
    return dict(samples.noisy(rng, samples.amounts), max_depth=0, criterion="mse")


@fit_tree.hidden(draws=3)
def equal_rows_and_tied_votes(rng: Rng) -> Args:
    """Each row occurs twice, with two labels, the larger first."""
    args = samples.two_valued(rng, samples.classes)
    X = np.unique(args["X"], axis=0)
    y = samples.classes(rng, len(X))
    return dict(X=np.r_[X, X], y=np.r_[y + between(rng, 1, 9), y], max_depth=4, criterion="gini")


@fit_tree.hidden(draws=3)
def groups_of_equal_targets(rng: Rng) -> Args:
    X = samples.noisy(rng, samples.amounts)["X"]
    y = samples.amounts(rng, 3)[np.digitize(X[:, -1], np.quantile(X[:, -1], [0.3, 0.7]))]
    return dict(X=X, y=y, max_depth=between(rng, 3, 6), criterion="mse")


@fit_tree.hidden(draws=3)
def splits_that_gain_nothing(rng: Rng) -> Args:
    args = samples.gainless(rng, samples.classes)
    return dict(args, max_depth=between(rng, 2, 4), criterion="gini")


def _add(name: str, hint: str, *forms: Callable[..., Any]) -> None:
    for form in forms:
        fit_tree.mistake(hint, name)(form)


def _deeper(levels: int) -> Callable[..., Tree]:
    return lambda X, y, depth, criterion: Grower()(X, y, max(depth + levels, 0), criterion)


def _leaves(wrong_for: str, value: Callable[[Targets], Any]) -> Grower:
    return Grower(leaf=lambda y, c: value(y) if c == wrong_for else leaf_value(y, c))


def _only_with_a_gain(X: Floats, y: Targets, criterion: str) -> Split:
    gains = split_facts(X, y, IMPURITIES[criterion])["gains"]
    return best_split(X, y, criterion) if gains else None


def _insisting(X: Floats, y: Targets, criterion: str) -> Split:
    """Unpacks the split without asking whether there is one."""
    split: Any = best_split(X, y, criterion)
    feature, threshold = split
    return feature, threshold


def _with_an_empty_side(error: type[Exception]) -> Grower:
    """Where nothing is gained, the first threshold wins, even if no row lies beyond it."""

    def split(X: Floats, y: Targets, criterion: str) -> Split:
        if not (np.ptp(X[:, 0]) or _only_with_a_gain(X, y, criterion)):
            raise error
        return best_split(X, y, criterion)

    return Grower(split=split)


_add(*EMPTY_SIDE, _with_an_empty_side(ValueError), _with_an_empty_side(IndexError))
_add(*TOO_DEEP, _deeper(1), _deeper(99))
_add(*PURE_SPLIT, Grower(stop=lambda y: False), Grower(stop=lambda y: y.var() == 0))
_add(
    "one_level_short",
    "Your tree stops a level early. The root is at depth 0, so max_depth=1 allows one split.",
    _deeper(-1),
)
_add(
    "needs_a_gain",
    "A split that gains nothing still counts: the one below it may gain a lot.",
    Grower(split=_only_with_a_gain),
)
_add(
    "small_nodes_not_split",
    "There is no smallest size for a node: even two rows are split if their targets differ.",
    Grower(stop=lambda y: len(y) <= 2 or is_pure(y)),
)
_add(
    "tolerance_for_purity",
    "Tiny or close targets are not equal. Compare them exactly, with no epsilon or allclose.",
    Grower(stop=lambda y: np.ptp(y) < 1e-12 or is_pure(y)),
    Grower(stop=lambda y: np.allclose(y, y[0], atol=0)),
    Grower(stop=lambda y: np.allclose(y, y[0])),
)
_add(
    "no_split_not_handled",
    "Equal rows with different targets have no split. That node is a leaf.",
    Grower(split=_insisting),
)
_add(
    "sides_swapped",
    'The rows with a value <= threshold belong to "left", and yours are under "right".',
    Grower(swap_sides=True),
)
_add(
    "sides_not_weighted",
    "Your splits let a side of one row count as much as a large one. Weight each by its size.",
    Grower(split=lambda X, y, c: search(X, y, unweighted(IMPURITIES[c]))),
)
_add(
    "criterion_ignored",
    "You use one impurity for both criteria. Does `criterion` reach the search for a split?",
    Grower(split=lambda X, y, c: search(X, y, weighted(IMPURITIES["gini"]))),
    Grower(split=lambda X, y, c: search(X, y, weighted(IMPURITIES["mse"]))),
)
_add(
    "tied_vote",
    "When labels tie for the most rows in a leaf, the smallest of them wins.",
    _leaves("gini", lambda y: -leaf_value(-y, "gini")),
    _leaves("gini", lambda y: Counter(y.tolist()).most_common(1)[0][0]),
)
_add(
    "labels_averaged",
    'With "gini" a leaf holds the most common label of its rows, not their mean.',
    _leaves("gini", np.mean),
)
_add(
    "position_for_label",
    "Your leaf holds where the winning label stands among the labels. Look the label itself up.",
    _leaves("gini", lambda y: np.unique(y, return_counts=True)[1].argmax()),
)
_add(
    "labels_assumed_from_zero",
    "np.bincount counts only from 0 upwards, and labels may be negative.",
    _leaves("gini", lambda y: np.bincount(y).argmax()),
)
_add(
    "leaf_is_not_the_mean",
    'With "mse" a leaf holds the mean of its targets: not their median, most common or integer.',
    _leaves("mse", np.median),
    _leaves("mse", lambda y: leaf_value(y, "gini")),
    _leaves("mse", lambda y: int(y.mean())),
)


@fit_tree.mistake(WRONG_FORM.hint)
def wrong_node_form(X: Floats, y: Targets, max_depth: int, criterion: str) -> Tree:
    return {**fit_tree(X, y, max_depth, criterion), "samples": len(y)}
