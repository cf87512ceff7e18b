from collections.abc import Callable, Iterable
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitlings import exercise

from .._shared.draws import Args, Ints, Rng, between
from ..public.rules.splits import SYMPTOMS, Folds

Pairs = list[tuple[Ints, Ints]]


@exercise(
    compare=Folds(),
    hints=[
        "Work out the k fold sizes first. They differ by at most 1, and add up to n.",
        "Each fold starts where the last one ended, so keep a running position.",
        "For a fold from start to stop, the test rows are that stretch, and the training rows "
        "are those before it followed by those after it.",
    ],
)
def kfold_indices(n: int, k: int) -> list[tuple[NDArray[np.int64], NDArray[np.int64]]]:
    """Return a list of k pairs (train_indices, test_indices), for cross-validation.

    Cut the rows 0, 1, ..., n - 1 into k consecutive folds, without shuffling. The
    first n % k folds have n // k + 1 rows, and the others n // k. Pair i tests on
    fold i and trains on all the other rows. Both 1-D arrays are in ascending order.

    2 ≤ k ≤ n.

    >>> for train, test in kfold_indices(5, 3):
    ...     print([int(row) for row in train], [int(row) for row in test])
    [2, 3, 4] [0, 1]
    [0, 1, 4] [2, 3]
    [0, 1, 2, 3] [4]
    """
    ### BEGIN SOLUTION
    rows = np.arange(n)
    pairs, start = [], 0
    for fold in range(k):
        stop = start + n // k + (1 if fold < n % k else 0)
        pairs.append((np.concatenate([rows[:start], rows[stop:]]), rows[start:stop]))
        start = stop
    return pairs
    ### END SOLUTION


@kfold_indices.contract
def at_least_two_folds(n: int, k: int) -> bool:
    return 2 <= k <= n


kfold_indices.case("equal folds", n=6, k=3)
kfold_indices.case("one row left over", n=7, k=3)
kfold_indices.case("two rows left over", n=6, k=4)
kfold_indices.case("two folds", n=9, k=2)
kfold_indices.case("one row a fold", n=4, k=4)


@kfold_indices.hidden(draws=3)
def equal_folds(rng: Rng) -> Args:
    k = between(rng, 3, 7)
    return dict(n=k * between(rng, 2, 20), k=k)


@kfold_indices.hidden(draws=3)
def one_row_left_over(rng: Rng) -> Args:
    k = between(rng, 3, 7)
    return dict(n=k * between(rng, 2, 20) + 1, k=k)


@kfold_indices.hidden(draws=4)
def several_rows_left_over(rng: Rng) -> Args:
    k = between(rng, 5, 8)
    return dict(n=k * between(rng, 2, 15) + between(rng, 2, k - 2), k=k)


@kfold_indices.hidden(draws=3)
def folds_of_one_or_two_rows(rng: Rng) -> Args:
    k = between(rng, 5, 12)
    return dict(n=k + between(rng, 0, k - 1), k=k)


def _cut_at(edges: Callable[[int, int], Iterable[int]], n: int, k: int) -> Pairs:
    rows = np.arange(n)
    return [(np.r_[rows[:a], rows[b:]], rows[a:b]) for a, b in pairwise(edges(n, k))]


def _wrong_edges(name: str, hint: str, *forms: Callable[[int, int], Iterable[int]]) -> None:
    for edges in forms:
        kfold_indices.mistake(hint, name)(partial(_cut_at, edges))


_DROPPED = "When k does not divide n, your last rows are never tested. Which folds take them?"
_wrong_edges("remainder_dropped", _DROPPED, lambda n, k: [i * (n // k) for i in range(k + 1)])
kfold_indices.mistake(_DROPPED, "remainder_dropped")(lambda n, k: kfold_indices(n - n % k, k))
_wrong_edges(
    "remainder_in_one_fold",
    "One fold takes all the rows left over. Give one each to the first n % k folds.",
    lambda n, k: [*(i * (n // k) for i in range(k)), n],
    lambda n, k: [0, *(i * (n // k) + n % k for i in range(1, k + 1))],
)
_wrong_edges(
    "longer_folds_not_first",
    "Your fold sizes are right, but the longer folds should be the FIRST ones.",
    lambda n, k: [i * (n // k) + max(0, i - k + n % k) for i in range(k + 1)],
    lambda n, k: [i * n // k for i in range(k + 1)],
    lambda n, k: [-(-i * n // k) for i in range(k + 1)],
    lambda n, k: np.linspace(0, n, k + 1).astype(int),
    lambda n, k: [round(i * n / k) for i in range(k + 1)],
)
_wrong_edges(
    "fold_size_rounded_up",
    "You make every fold long, so the rows run out early. Only the first n % k are long.",
    lambda n, k: [i * -(-n // k) for i in range(k + 1)],
    lambda n, k: [*range(0, n, -(-n // k)), n],
)
_wrong_edges(
    "long_folds_miscounted",
    "Exactly n % k folds are one row longer. Check your comparison: folds count from 0.",
    lambda n, k: [i * (n // k) + min(i, n % k + 1) for i in range(k + 1)],
    lambda n, k: [i * (n // k) + min(i, max(n % k - 1, 0)) for i in range(k + 1)],
)


@kfold_indices.mistake(
    "A longer fold pushes the later ones along. Start each where the last ended."
)
def folds_overlap(n: int, k: int) -> Pairs:
    tests = [np.arange(n // k + (i < n % k)) + i * (n // k) for i in range(k)]
    return [(np.delete(np.arange(n), test), test) for test in tests]


@kfold_indices.mistake("Every pair tests on the first rows. Move the start on after each fold.")
def start_not_advanced(n: int, k: int) -> Pairs:
    return [(np.arange(len(test), n), np.arange(len(test))) for _, test in kfold_indices(n, k)]


@kfold_indices.mistake("You deal the rows out like cards. Each fold is one consecutive stretch.")
def folds_interleaved(n: int, k: int) -> Pairs:
    return [(np.delete(np.arange(n), np.s_[i::k]), np.arange(i, n, k)) for i in range(k)]


@kfold_indices.mistake(SYMPTOMS["rows_not_in_order"])
def rows_not_in_order(n: int, k: int) -> Pairs:
    return [(np.roll(train, -test[0]), test) for train, test in kfold_indices(n, k)]


@kfold_indices.mistake("There are k pairs: every fold is the test set once.")
def fold_missing(n: int, k: int) -> Pairs:
    return kfold_indices(n, k)[:-1]


def _each_pair(change: Callable[[Ints, Ints], Any], n: int, k: int) -> list[Any]:
    return [change(train, test) for train, test in kfold_indices(n, k)]


def _wrong_pairs(name: str, hint: str, *changes: Callable[[Ints, Ints], Any]) -> None:
    for change in changes:
        kfold_indices.mistake(hint, name)(partial(_each_pair, change))


_wrong_pairs(
    "train_and_test_swapped",
    "In each pair the training rows come first, and the fold second.",
    lambda train, test: (test, train),
)
_wrong_pairs(
    "training_rows_not_returned",
    "You return the folds alone. Pair each with the rows to train on.",
    lambda train, test: test,
)
_wrong_pairs(
    "test_rows_in_training",
    "Your training rows include rows of the fold that is being tested.",
    lambda train, test: (np.union1d(train, test), test),
    lambda train, test: (np.union1d(train, test[-1:]), test),
    lambda train, test: (np.union1d(train, test[:1]), test),
)
_wrong_pairs(
    "training_rows_missing",
    "Train on ALL the other rows: those before the fold and those after it.",
    lambda train, test: (train[train < test[0]], test),
    lambda train, test: (train[train > test[0]], test),
    lambda train, test: (train[train != test[-1] + 1], test),
)
_wrong_pairs(
    "rows_counted_from_one",
    "Rows are numbered from 0.",
    lambda train, test: (train + 1, test + 1),
)
