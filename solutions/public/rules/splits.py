"""Judging ways to split row indices into a training set and a test set."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from fitlings.authoring import Case, Diagnosis, Mismatch, Row, Rule, conform
from fitlings.authoring.values import describe, number_array

from ..harnesses.seeds import seeds_tried

SIDES = ("train_indices", "test_indices")
MANY_SPLITS = 10**12
"""With this many to choose from, no fair shuffle repeats itself or stays in order by chance."""

SYMPTOMS = {
    "masks_instead_of_indices": "You return True and False for each row. Return the rows' numbers.",
    "not_row_indices": "Rows are numbered 0, 1, ..., n - 1, and you return other numbers.",
    "rows_used_twice": "Some row is used twice. Shuffle once, without replacement, and cut that "
    "one sequence at one place.",
    "rows_left_out": "Some row is in neither set. Does one slice start just where the other ends?",
    "wrong_test_size": "Every row is used once, but the test set has the wrong size.",
    "not_repeatable": "One seed gives different splits. Make the generator from `seed` inside the "
    "function, and shuffle with that same generator.",
    "seed_zero_ignored": "0 is a seed too, but `if seed` and `seed or` treat it as no seed.",
    "not_shuffled": "Your test rows follow a regular pattern. Shuffle all the rows before you cut, "
    "and keep the shuffled result.",
    "seed_ignored": "Your split is shuffled, but does not depend on the argument `seed`.",
    "rows_not_in_order": "Your sets have the right sizes, but their rows are out of order. Do not "
    "shuffle or deal the rows out: folds are consecutive, and both sets ascend.",
}


def has_many_splits(n: int, test_size: int) -> bool:
    return math.comb(n, test_size) >= MANY_SPLITS


@dataclass(frozen=True, kw_only=True)
class RandomSplit(Rule):
    """Any repeatable, shuffled partition of the right sizes. It is given a result for each seed."""

    def check(self, got: Any, case: Case) -> None:
        n, seeds = case.args["n"], seeds_tried(case.args["seed"])
        if not (isinstance(got, list) and len(got) == len(seeds)):
            raise _not_a_pair(got)
        size = len(case.expected[0][1])
        tests = []
        for seed, split in zip(seeds, got, strict=True):
            try:
                tests.append(_test_rows(split, n, size))
            except Mismatch as mismatch:
                if tests:
                    mismatch.message = f"When called again with seed={seed}: {mismatch.message}"
                raise
        first, other, third, first_again, other_again = tests
        if other != other_again and first == first_again:
            raise _unrepeatable("not_repeatable", seeds[1], other, other_again)
        if first != first_again:
            only_zero = seeds[0] == 0 and other == other_again
            name = "seed_zero_ignored" if only_zero else "not_repeatable"
            raise _unrepeatable(name, seeds[0], first, first_again)
        if not has_many_splits(n, size):
            return
        # Around a circle, so that a rotated block or stride is a pattern too.
        if np.unique(np.diff(first, append=first[0] + n), return_counts=True)[1].max() >= size - 1:
            raise _fault(
                "not_shuffled", f"Your test rows are {_listed(first)}: they are not random."
            )
        for seed, rows in [(seeds[1], other), (seeds[2], third)]:
            if rows == first:
                only_zero = seeds[0] == 0 and other != third
                message = (
                    f"seed={seeds[0]} and seed={seed} give the same test rows: {_listed(rows)}."
                )
                raise _fault("seed_zero_ignored" if only_zero else "seed_ignored", message)

    def same(self, got: Any, other: Any, case: Case) -> bool:
        """Generators differ, so only the symptoms and the sizes can be compared."""
        yours, theirs = self.mismatch(got, case), self.mismatch(other, case)
        if not (yours and theirs and yours.diagnosis):
            return False
        return yours.diagnosis == theirs.diagnosis and yours.rows == theirs.rows


@dataclass(frozen=True, kw_only=True)
class Folds(Rule):
    """Exactly the expected (train, test) pairs. A wrong fold is shown whole."""

    def check(self, got: Any, case: Case) -> None:
        if not isinstance(got, list | tuple | np.ndarray):
            raise Mismatch(f"Your result is {describe(got)}, but should be a list.", kind="type")
        if len(got) != len(case.expected):
            rows = [Row("number of pairs", len(got), len(case.expected))]
            raise Mismatch("There should be one (train, test) pair a fold.", rows, kind="shape")
        rows = [
            Row(f"fold {fold}, {side}", yours, expected)
            for fold, (pair, right) in enumerate(zip(got, case.expected, strict=True))
            for side, yours, expected in zip(SIDES, _sides(pair, "fold"), right, strict=True)
            if not np.array_equal(yours, expected)
        ]
        if rows:
            message = f"{len(rows)} of your {2 * len(got)} sets of indices are wrong."
            raise Mismatch(message, rows[:6], diagnosis=self._symptom(got, case))

    def _symptom(self, got: Any, case: Case) -> Diagnosis | None:
        try:
            pairs = conform(got, case.expected)
        except Mismatch:
            return None
        groups = [*pairs, [test for _, test in pairs]]
        everything = np.arange(case.args["n"])
        if all(np.array_equal(np.sort(np.concatenate(group)), everything) for group in groups):
            return Diagnosis("rows_not_in_order", SYMPTOMS["rows_not_in_order"])
        return None


def _sides(split: Any, noun: str = "result") -> list[Any]:
    is_sequence = isinstance(split, tuple | list | np.ndarray)
    if not (is_sequence and len(split) == 2):
        raise _not_a_pair(split, noun)
    sides = []
    for name, side in zip(SIDES, split, strict=True):
        try:
            indices = number_array(side)
        except ValueError:
            indices = None
        if indices is None or indices.ndim != 1:
            message = f"Your {name} is {describe(side)}, but should be a 1-D array of row numbers."
            raise Mismatch(message, kind="type" if indices is None else "shape")
        sides.append(indices)
    return sides


def _test_rows(split: Any, n: int, size: int) -> list[int]:
    """The sorted test rows, once the split is known to be a partition of the right sizes."""
    train, test = _sides(split)
    if test.dtype.kind == "b":
        raise _fault("masks_instead_of_indices", "Your test_indices holds True and False.")
    rows = np.concatenate([train, test])
    if len(strays := rows[~np.isin(rows, np.arange(n))]):
        raise _fault("not_row_indices", f"There is no row {strays[0]:g}: rows are 0 to {n - 1}.")
    uses = np.bincount(rows.astype(int), minlength=n)
    if (uses != 1).any():
        shown = f"Your split is train {_listed(train)}, test {_listed(test)}."
        if uses.max() > 1:
            raise _fault("rows_used_twice", f"{shown} Row {uses.argmax()} occurs more than once.")
        raise _fault("rows_left_out", f"{shown} Row {uses.argmin()} is missing.")
    if len(test) != size:
        sizes = [Row("training rows", len(train), n - size), Row("test rows", len(test), size)]
        raise _fault("wrong_test_size", "Your two sets have the wrong sizes.", sizes)
    return sorted(test.astype(int).tolist())


def _fault(name: str, message: str, rows: Any = ()) -> Mismatch:
    return Mismatch(message, rows, diagnosis=Diagnosis(name, SYMPTOMS[name]))


def _unrepeatable(name: str, seed: int, first: list[int], again: list[int]) -> Mismatch:
    return _fault(
        name,
        f"Two calls with seed={seed} gave different test rows:\n"
        f"  first {_listed(first)}\n  then  {_listed(again)}",
    )


def _not_a_pair(value: Any, noun: str = "result") -> Mismatch:
    message = f"Your {noun} is {describe(value)}, but should be a pair ({', '.join(SIDES)})."
    return Mismatch(message, kind="type")


def _listed(rows: Any) -> str:
    return "[" + ", ".join([f"{row:g}" for row in rows[:10]] + ["..."] * (len(rows) > 10)) + "]"
