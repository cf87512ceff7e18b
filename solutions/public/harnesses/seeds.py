"""Calling a random function several times, to see what its seed does."""

from collections.abc import Callable
from typing import Any


def seeds_tried(seed: int) -> list[int]:
    """The case's seed and two others, then the first two again. 42 is a favourite default."""
    other, third = seed + 1, 7 if seed in (41, 42) else 42
    return [seed, other, third, seed, other]


def with_several_seeds(function: Callable[..., Any], *args: Any) -> list[Any] | None:
    """One result for each of `seeds_tried`. The last of `args` is the seed."""
    results = [function(*args[:-1], seed) for seed in seeds_tried(args[-1])]
    return None if results[0] is None else results
