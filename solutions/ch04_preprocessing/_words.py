"""String labels for this chapter's hidden cases."""

from collections import Counter
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from .._shared.draws import Rng, between

Words = NDArray[np.str_]
Order = Callable[[Words], list[str]]

FISH = ("bream", "carp", "eel", "perch", "pike", "roach", "smelt", "tench", "trout", "zander")


def repeated(rng: Rng, kinds: list[str]) -> Words:
    """Each of `kinds` at least once, and the one that sorts last both first and most often."""
    extra = rng.choice(kinds, between(rng, 1, 3)).tolist()
    return np.array([max(kinds), *rng.permutation([*kinds, *extra, *[max(kinds)] * 3])])


def fish(rng: Rng, count: int) -> list[str]:
    return [str(name) for name in rng.choice(FISH, count, replace=False)]


def mixed_case(rng: Rng) -> list[str]:
    first, second, third = sorted(fish(rng, 3))
    return [first, first + "s", second, second.title(), third.title()]


def numerals(rng: Rng) -> list[str]:
    return [str(between(rng, low, high)) for low, high in [(2, 9), (10, 19), (20, 120)]]


def by_appearance(words: Words) -> list[str]:
    return list(dict.fromkeys(words.tolist()))


def _by_number(words: Words) -> list[str]:
    return sorted(set(words), key=lambda word: (int(word) if word.isdigit() else 0, word))


_AS_THEY_ARE = "Sort the strings as they are: capitals come before small letters."
WRONG_ORDERS: list[tuple[str, str, Order]] = [
    (
        "order_of_appearance",
        "You keep the categories in the order in which they first appear. Sort them.",
        by_appearance,
    ),
    (
        "order_of_frequency",
        "You order the categories by how often they occur. Sort them by name.",
        lambda words: [word for word, _ in Counter(words).most_common()],
    ),
    (
        "sorted_backwards",
        "Your categories are sorted from last to first.",
        lambda words: sorted(set(words), reverse=True),
    ),
    (
        "sorted_ignoring_case",
        _AS_THEY_ARE,
        lambda words: sorted(sorted(set(words)), key=str.lower),
    ),
    (
        "sorted_ignoring_case",
        _AS_THEY_ARE,
        lambda words: sorted(by_appearance(words), key=str.lower),
    ),
    (
        "sorted_as_numbers",
        "Sort the strings as text, even if they look like numbers.",
        _by_number,
    ),
]
