from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitlings import exercise

from .._shared.draws import Args, Floats, Rng, between
from ..public.datasets import penguin_labels
from ..public.rules.tables import Columns
from ._words import WRONG_ORDERS, Order, Words, fish, mixed_case, numerals, repeated


@exercise(
    compare=Columns(),
    hints=[
        "train_values decides the columns, and values decides the rows.",
        "np.unique gives the categories, already sorted.",
        "Entry (i, j) answers one question: is value i equal to category j? Ask just that, and "
        "an unseen value needs no special care.",
    ],
)
def one_hot_encode(train_values: NDArray[np.str_], values: NDArray[np.str_]) -> NDArray[np.float64]:
    """Return one row for each of `values`, with a 1 in the column of its category.

    There is one column for each distinct string in train_values, in the order that
    sorted() gives: "10" before "9", and "Pike" before "eel". Strings match only if
    they are exactly equal. All other entries are 0, so a value that is not in
    train_values gets a row of zeros.

    train_values: shape (n,). values: shape (m,). Returns shape (m, categories), as
    floats, integers or booleans.

    >>> train_values = np.array(["red", "blue", "red"])
    >>> encoded = one_hot_encode(train_values, np.array(["red", "green", "blue"]))
    >>> np.array(encoded, dtype=int).tolist()
    [[0, 1], [0, 0], [1, 0]]
    """
    ### BEGIN SOLUTION
    categories = np.unique(train_values)
    return np.array(values[:, np.newaxis] == categories, dtype=float)
    ### END SOLUTION


@one_hot_encode.contract
def not_empty(train_values: Words, values: Words) -> bool:
    return len(train_values) > 0 and len(values) > 0


_case = one_hot_encode.case
_case("three categories", train_values=["b", "c", "a", "c"], values=["a", "c", "b", "a", "c"])
_case("a category that values lacks", train_values=["b", "a", "c"], values=["c", "a"])
_case("an unseen value", train_values=["a", "c", "e"], values=["c", "b", "a"])
_case("an unseen value that sorts last", train_values=["a", "b"], values=["z", "b", "a"])
_case("capitals", train_values=["eel", "Pike", "pike"], values=["pike", "eel", "Pike", "eels"])
_case("numerals", train_values=["9", "10", "1"], values=["1", "10", "9"])
_case("only unseen values", train_values=["a", "b"], values=["ab", " a", ""])
_case("one category", train_values=["a", "a"], values=["a"])


def _all_of(rng: Rng, kinds: list[str], unseen: tuple[str, ...] = ()) -> Args:
    return dict(train_values=repeated(rng, kinds), values=rng.permutation([*kinds, *unseen]))


@one_hot_encode.hidden(draws=3)
def known_categories(rng: Rng) -> Args:
    return _all_of(rng, fish(rng, between(rng, 3, 6)))


@one_hot_encode.hidden(draws=3)
def categories_absent_from_the_new_values(rng: Rng) -> Args:
    kinds = fish(rng, between(rng, 4, 6))
    return dict(train_values=repeated(rng, kinds), values=rng.choice(kinds[:2], between(rng, 1, 5)))


@one_hot_encode.hidden(draws=4)
def unseen_values(rng: Rng) -> Args:
    first, second, *others = sorted(fish(rng, between(rng, 4, 6)))
    known = [first, *others]
    return _all_of(rng, known, (second, max(known, key=len) + "ling", first[:2], " " + first))


@one_hot_encode.hidden(draws=3)
def capitals_and_numerals(rng: Rng) -> Args:
    return _all_of(rng, mixed_case(rng) + numerals(rng))


@one_hot_encode.hidden(draws=3)
def penguin_islands(rng: Rng) -> Args:
    islands = rng.choice(penguin_labels("island"), between(rng, 15, 25))
    return dict(train_values=islands[6:], values=islands[:6])


def _in_order(order: Order, train_values: Words, values: Words) -> Floats:
    return np.array(values[:, None] == np.array(order(train_values)), float)


for _name, _hint, _order in WRONG_ORDERS:
    one_hot_encode.mistake(_hint, _name)(partial(_in_order, _order))


@one_hot_encode.mistake("A string that repeats in train_values is still one category.")
def categories_repeated(train_values: Words, values: Words) -> Floats:
    return _in_order(sorted, train_values, values)


@one_hot_encode.mistake("The columns come from train_values, so that they never change.")
def fitted_on_new_data(train_values: Words, values: Words) -> Floats:
    return one_hot_encode(values, values)


@one_hot_encode.mistake("An unseen value gets no column. The columns come from train_values alone.")
def fitted_on_both(train_values: Words, values: Words) -> Floats:
    return one_hot_encode(np.concatenate([train_values, values]), values)


@one_hot_encode.mistake("You encode train_values. Learn from it, and encode `values`.")
def training_data_returned(train_values: Words, values: Words) -> Floats:
    return one_hot_encode(train_values, train_values)


@one_hot_encode.mistake("An unseen value still gets a row, of zeros. You leave it out.")
def unseen_value_dropped(train_values: Words, values: Words) -> Floats:
    return one_hot_encode(train_values, values[np.isin(values, train_values)])


@one_hot_encode.mistake("An unseen value is a row of zeros. It needs no column of its own.")
def column_for_unseen_values(train_values: Words, values: Words) -> Floats:
    unseen = ~np.isin(values, train_values)
    return np.column_stack([one_hot_encode(train_values, values), unseen])


@one_hot_encode.mistake("Strings that differ in case are different categories. Leave them alone.")
def case_ignored(train_values: Words, values: Words) -> Floats:
    return one_hot_encode(np.strings.lower(train_values), np.strings.lower(values))


@one_hot_encode.mistake("A space is part of a string. Compare the strings as they are.")
def spaces_stripped(train_values: Words, values: Words) -> Floats:
    return one_hot_encode(train_values, np.strings.strip(values))


@one_hot_encode.mistake("Casting to the dtype of train_values cuts longer strings short.")
def strings_cut_short(train_values: Words, values: Words) -> Floats:
    return one_hot_encode(train_values, values.astype(train_values.dtype))


_dropped = one_hot_encode.mistake(
    "Every category keeps its column. You drop one.", "column_dropped"
)
_dropped(lambda train, values: one_hot_encode(train, values)[:, 1:])
_dropped(lambda train, values: one_hot_encode(train, values)[:, :-1])

_partial = one_hot_encode.mistake(
    "`in` and startswith match a part of a string. Compare whole strings.", "partial_match"
)
_partial(lambda train, values: [[c in value for c in np.unique(train)] for value in values])
_partial(lambda train, values: [[value in c for c in np.unique(train)] for value in values])


def _by_lookup(find: Callable[[list[str], str], Any], train_values: Words, values: Words) -> Floats:
    categories = sorted(set(train_values))
    return np.eye(len(categories))[[find(categories, value) for value in values]]


_raises = one_hot_encode.mistake(
    "Your lookup fails for a value that is not in train_values. Such a value is a row of zeros.",
    name="unseen_value_raises",
)
_raises(partial(_by_lookup, list.index))
_raises(partial(_by_lookup, lambda known, value: {c: i for i, c in enumerate(known)}[value]))
_raises(partial(_by_lookup, lambda known, value: np.flatnonzero(np.array(known) == value)[0]))

_misfiled = one_hot_encode.mistake(
    "An unseen value gets a 1 in some category's column. A default index, argmax and "
    "searchsorted all give a position even when nothing matches.",
    name="unseen_value_given_a_category",
)
_misfiled(partial(_by_lookup, lambda known, value: known.index(value) if value in known else 0))
_misfiled(partial(_by_lookup, lambda known, value: known.index(value) if value in known else -1))
_misfiled(partial(_by_lookup, np.searchsorted))
_misfiled(partial(_by_lookup, lambda known, value: np.searchsorted(known[:-1], value)))


@_misfiled
def only_the_bound_checked(train_values: Words, values: Words) -> Floats:
    categories = np.unique(train_values)
    return np.eye(len(categories) + 1)[np.searchsorted(categories, values), :-1]
