from functools import partial

import numpy as np
from numpy.typing import NDArray

from fitlings import exercise

from .._shared.draws import Args, Ints, Rng, between
from ..public.datasets import penguin_labels
from ..public.rules.tables import Encoded
from ._words import WRONG_ORDERS, Order, Words, by_appearance, fish, mixed_case, numerals, repeated


@exercise(
    compare=Encoded(),
    hints=[
        "Find the classes first: each distinct label once, sorted.",
        "A label's code is its position among the classes.",
        "A dict from class to position turns each label into its code. Or read what else "
        "np.unique can return.",
    ],
)
def label_encode(labels: NDArray[np.str_]) -> tuple[NDArray[np.int64], NDArray[np.str_]]:
    """Return (codes, classes), which turn string labels into the integers 0, 1, 2, ...

    classes holds each distinct label once, in the order that sorted() gives: "10"
    before "9", and "Pike" before "eel". Case and spaces count.
    codes[i] is the position of labels[i] in classes.

    labels: shape (n,). codes: shape (n,). classes: shape (number of classes,).

    >>> codes, classes = label_encode(np.array(["red", "blue", "red"]))
    >>> [int(code) for code in codes], [str(name) for name in classes]
    ([1, 0, 1], ['blue', 'red'])
    """
    ### BEGIN SOLUTION
    classes = np.unique(labels)  # sorted, so that a label can be found by bisection
    return np.searchsorted(classes, labels), classes
    ### END SOLUTION


@label_encode.contract
def not_empty(labels: Words) -> bool:
    return len(labels) > 0


label_encode.case("three classes", labels=["dog", "cat", "dog", "eel", "eel", "eel"])
label_encode.case("no repeats", labels=["b", "c", "a"])
label_encode.case("capitals", labels=["eel", "Pike", "pike", "eel"])
label_encode.case("numerals", labels=["9", "10", "9"])
label_encode.case("a space, and an empty label", labels=["a", " a", "", "a"])
label_encode.case("one class", labels=["a", "a"])


@label_encode.hidden(draws=4)
def repeated_labels(rng: Rng) -> Args:
    return dict(labels=repeated(rng, fish(rng, between(rng, 3, 6))))


@label_encode.hidden(draws=3)
def many_classes(rng: Rng) -> Args:
    return dict(labels=repeated(rng, fish(rng, 10) + [" " + name for name in fish(rng, 4)]))


@label_encode.hidden(draws=3)
def capitals(rng: Rng) -> Args:
    return dict(labels=repeated(rng, mixed_case(rng)))


@label_encode.hidden(draws=3)
def numerals_as_text(rng: Rng) -> Args:
    return dict(labels=repeated(rng, numerals(rng)))


@label_encode.hidden(draws=3)
def penguin_species(rng: Rng) -> Args:
    return dict(labels=rng.choice(penguin_labels("species"), between(rng, 8, 25)))


def _in_order(order: Order, labels: Words) -> tuple[list[int], list[str]]:
    classes = order(labels)
    return [classes.index(label) for label in labels], classes


for _name, _hint, _order in WRONG_ORDERS:
    label_encode.mistake(_hint, _name)(partial(_in_order, _order))


@label_encode.mistake("Codes are positions in classes, so they start at 0.")
def codes_start_at_one(labels: Words) -> tuple[Ints, Words]:
    codes, classes = label_encode(labels)
    return codes + 1, classes


@label_encode.mistake("A label that repeats is still one class.")
def classes_repeated(labels: Words) -> tuple[list[int], list[str]]:
    return _in_order(sorted, labels)


@label_encode.mistake("Your codes are sorted. codes[i] belongs to labels[i], so keep their order.")
def labels_reordered(labels: Words) -> tuple[Ints, Words]:
    return label_encode(np.sort(labels))


@label_encode.mistake("Labels that differ in case are different classes. Leave them alone.")
def case_ignored(labels: Words) -> tuple[Ints, Words]:
    return label_encode(np.strings.lower(labels))


@label_encode.mistake("Your codes are strings. An array made like `labels` can hold only text.")
def codes_are_strings(labels: Words) -> tuple[Words, Words]:
    codes, classes = label_encode(labels)
    return codes.astype(labels.dtype), classes


@label_encode.mistake("Return the classes as an array or a list, not as a dict.")
def classes_as_a_dict(labels: Words) -> tuple[Ints, dict[str, int]]:
    codes, classes = label_encode(labels)
    return codes, {name: code for code, name in enumerate(classes)}


@label_encode.mistake("Return the classes too: without them nobody can read the codes.")
def classes_not_returned(labels: Words) -> Ints:
    return label_encode(labels)[0]


@label_encode.mistake(
    "Your classes are cut to one character, which is all that an empty array of dtype str holds."
)
def classes_cut_short(labels: Words) -> tuple[Ints, Words]:
    codes, classes = label_encode(labels)
    return codes, classes.astype("U1")


_apart = label_encode.mistake(
    "Your codes and your classes follow different orders. classes[codes] should give the labels "
    "back.",
    name="codes_and_classes_disagree",
)
_apart(lambda labels: (_in_order(by_appearance, labels)[0], np.unique(labels)))
_apart(lambda labels: (label_encode(labels)[0], by_appearance(labels)))

_not_codes = label_encode.mistake(
    "You need one code for each label: its position in classes. You return some other positions "
    "or counts.",
    name="codes_are_not_positions_in_classes",
)
_not_codes(lambda labels: np.unique(labels, return_index=True)[::-1])
_not_codes(lambda labels: np.unique(labels, return_counts=True)[::-1])
_not_codes(lambda labels: (np.arange(len(set(labels))), np.unique(labels)))
_not_codes(lambda labels: (np.argsort(labels), np.unique(labels)))
_not_codes(lambda labels: (np.argsort(np.argsort(labels)), np.unique(labels)))
_not_codes(lambda labels: (_in_order(sorted, labels)[0], np.unique(labels)))
_not_codes(lambda labels: (_in_order(list, labels)[0], np.unique(labels)))
