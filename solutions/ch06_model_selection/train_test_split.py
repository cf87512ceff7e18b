import math
from collections.abc import Callable
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitlings import exercise

from .._shared.draws import Args, Ints, Rng, between
from ..public.harnesses.seeds import seeds_tried, with_several_seeds
from ..public.rules.splits import SYMPTOMS, RandomSplit, has_many_splits

Split = tuple[Ints, Ints]


@exercise(
    compare=RandomSplit(),
    harness=with_several_seeds,
    hints=[
        "Shuffle the row numbers once, then cut the shuffled sequence in two.",
        "np.random.default_rng(seed) makes a generator that gives the same numbers for the same "
        "seed. Make it inside the function.",
        "The generator's permutation method shuffles. Round the test size up and make it an "
        "int, then take the two slices that meet there.",
    ],
)
def train_test_split(
    n: int, test_fraction: float, seed: int
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Split the rows 0, 1, ..., n - 1 at random, and return (train_indices, test_indices).

    Every row is in exactly one of the two 1-D arrays, in any order. The test set
    has ceil(n * test_fraction) rows, drawn at random from all n. Neither set will be
    empty, and rounding errors cannot change the sizes: test_fraction is a multiple
    of 1/8, or that product is clearly not whole. Any random generator is accepted.

    The same seed must always give the same split, and for n ≥ 30 another seed must
    give another split: the grader calls your function several times to check both.
    seed is an integer from 0 to a billion, and 0 is a seed like any other.

    >>> train, test = train_test_split(10, 0.22, seed=1)  # 2.2 rounds up
    >>> len(train), len(test)
    (7, 3)
    >>> sorted(int(row) for row in [*train, *test])
    [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
    """
    ### BEGIN SOLUTION
    shuffled = np.random.default_rng(seed).permutation(n)
    test_size = int(np.ceil(n * test_fraction))
    return shuffled[test_size:], shuffled[:test_size]
    ### END SOLUTION


@train_test_split.contract
def clear_of_rounding_and_chance(n: int, test_fraction: float, seed: int) -> bool:
    """Eighths are exact in n * (1 - test_fraction) too, unlike the 0.9 of 10 rows."""
    rows = n * test_fraction
    exact = (test_fraction * 8).is_integer() or abs(rows - round(rows)) > 0.01
    if not (exact and 1 <= rows <= n - 1 and seed >= 0):
        return False
    return has_many_splits(n, math.ceil(rows)) or (n < 30 and seed > 0)


train_test_split.case("a quarter of twelve rows", n=12, test_fraction=0.25, seed=1)
train_test_split.case("2.2 test rows", n=11, test_fraction=0.2, seed=5)
train_test_split.case("3.9 test rows", n=13, test_fraction=0.3, seed=2)
train_test_split.case("a hundred rows", n=100, test_fraction=0.25, seed=3)
train_test_split.case("seed 0", n=64, test_fraction=0.25, seed=0)


def _split_of(rng: Rng, n: int, low: float, high: float, excess: float) -> Args:
    """A fraction between `low` and `high` that asks for `excess` over a whole number of rows."""
    rows = int(n * rng.uniform(low, high)) + excess
    return dict(n=n, test_fraction=round(rows / n, 4), seed=between(rng, 1, 10**9))


@train_test_split.hidden(draws=3)
def whole_test_sizes(rng: Rng) -> Args:
    fraction = rng.choice([0.125, 0.25, 0.375])
    return dict(n=8 * between(rng, 10, 25), test_fraction=fraction, seed=between(rng, 1, 99))


@train_test_split.hidden(draws=3)
def fractional_test_sizes(rng: Rng) -> Args:
    return _split_of(rng, between(rng, 60, 150), 0.2, 0.4, rng.uniform(0.1, 0.4))


@train_test_split.hidden(draws=3)
def more_test_rows_than_training_rows(rng: Rng) -> Args:
    return _split_of(rng, between(rng, 60, 150), 0.6, 0.8, rng.uniform(0.6, 0.9))


@train_test_split.hidden(draws=4)
def few_rows(rng: Rng) -> Args:
    return _split_of(rng, between(rng, 7, 25), 0.2, 0.4, rng.uniform(0.1, 0.4))


@train_test_split.hidden(draws=3)
def seed_zero(rng: Rng) -> Args:
    return dict(_split_of(rng, between(rng, 60, 150), 0.2, 0.4, rng.uniform(0.6, 0.9)), seed=0)


def _sized(size: Callable[[int, float], int], n: int, test_fraction: float, seed: int) -> Split:
    shuffled, cut = np.random.default_rng(seed).permutation(n), size(n, test_fraction)
    return shuffled[cut:], shuffled[:cut]


def _wrong_size(name: str, hint: str, *sizes: Callable[[int, float], int]) -> None:
    for size in sizes:
        train_test_split.mistake(hint, name)(partial(_sized, size))


_wrong_size(
    "test_size_rounded_down",
    "Your test size is rounded down, as by int() or by rounding the training size up.",
    lambda n, fraction: int(n * fraction),
)
_wrong_size(
    "test_size_rounded_to_nearest",
    "round() goes to the nearest whole number. The test size is always rounded up.",
    lambda n, fraction: round(n * fraction),
)
_wrong_size(
    "test_size_one_too_large",
    "You add 1 to the test size. A size that is already whole needs no rounding up.",
    lambda n, fraction: int(n * fraction) + 1,
)
_wrong_size(
    "train_and_test_swapped",
    "test_fraction is the share of the SECOND array that you return. You give it to the first.",
    lambda n, fraction: n - math.ceil(n * fraction),
    lambda n, fraction: n - int(n * fraction),
)


def _named_by_symptom(answer: Callable[..., Any]) -> None:
    """The rule names these in whatever form they come. Running them proves that it does."""
    train_test_split.mistake(SYMPTOMS[answer.__name__])(answer)


# Stand-ins for an unseeded generator, which leave every recording of the course the same.
_each_call = cycle(range(len(seeds_tried(0))))
_each_call_with_zero = cycle([1000, 2000])


@_named_by_symptom
def not_repeatable(n: int, test_fraction: float, seed: int) -> Split:
    return train_test_split(n, test_fraction, next(_each_call))


@_named_by_symptom
def seed_zero_ignored(n: int, test_fraction: float, seed: int) -> Split:
    return train_test_split(n, test_fraction, seed or next(_each_call_with_zero))


@_named_by_symptom
def seed_ignored(n: int, test_fraction: float, seed: int) -> Split:
    return train_test_split(n, test_fraction, 42)


@_named_by_symptom
def not_shuffled(n: int, test_fraction: float, seed: int) -> Split:
    cut = math.ceil(n * test_fraction)
    return np.arange(cut, n), np.arange(cut)


@_named_by_symptom
def rows_used_twice(n: int, test_fraction: float, seed: int) -> Split:
    return np.arange(n), train_test_split(n, test_fraction, seed)[1]


@_named_by_symptom
def rows_left_out(n: int, test_fraction: float, seed: int) -> Split:
    train, test = train_test_split(n, test_fraction, seed)
    return train[1:], test


@_named_by_symptom
def not_row_indices(n: int, test_fraction: float, seed: int) -> Split:
    train, test = train_test_split(n, test_fraction, seed)
    return train + 1, test + 1


@_named_by_symptom
def masks_instead_of_indices(n: int, test_fraction: float, seed: int) -> list[NDArray[np.bool_]]:
    return [np.isin(np.arange(n), side) for side in train_test_split(n, test_fraction, seed)]


@train_test_split.mistake("You slice None. A `shuffle` works in place and returns nothing.")
def result_of_shuffle_used(n: int, test_fraction: float, seed: int) -> Any:
    shuffle: Any = np.random.default_rng(seed).shuffle
    return shuffle(np.arange(n))[1:]


@train_test_split.mistake("A slice needs an int, and your test size is a float, as np.ceil's is.")
def size_is_a_float(n: int, test_fraction: float, seed: int) -> Any:
    return np.arange(n)[np.ceil(n * test_fraction) :]
