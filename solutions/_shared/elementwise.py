"""What exercises on "a scalar or an array of any shape" have in common."""

from collections.abc import Callable
from typing import Any

import numpy as np

from fitlings.authoring.declare import Exercise

from .draws import Floats, Rng, between

Values = float | Floats


def grid_shape(rng: Rng) -> tuple[int, ...]:
    """Two or three axes of different lengths."""
    return tuple(rng.permutation([2, 3, 4])[: between(rng, 2, 3)].tolist())


def add_shape_mistakes(exercise: Exercise[..., Any]) -> None:
    """The ways to get the formula right for only some shapes of the first argument."""

    def failing(error: type[Exception], when: Callable[[int], bool]) -> Callable[..., Any]:
        def answer(values: Values, *others: float) -> Any:
            if when(np.ndim(values)):
                raise error("not written for this shape")
            return exercise(values, *others)

        return answer

    for error in (TypeError, ValueError):
        exercise.mistake(
            "Your code works on one number, but not on an array. `if`, max() and the math module "
            "take one value at a time; NumPy's functions work on every element.",
            name="scalars_only",
        )(failing(error, lambda ndim: ndim > 0))
        exercise.mistake(
            "Your code fails on arrays with two or more axes: a loop over one gives rows, not "
            "numbers. NumPy's functions work on every element, whatever the shape.",
            name="one_axis_only",
        )(failing(error, lambda ndim: ndim > 1))
    for failure in (TypeError, AttributeError, IndexError):
        exercise.mistake(
            "Your code works on an array, but not on a plain float, which has no methods such as "
            ".copy() and cannot be indexed or looped over.",
            name="arrays_only",
        )(failing(failure, lambda ndim: ndim == 0))

    @exercise.mistake("For a single number, return a single number: not an array that holds it.")
    def array_for_a_scalar(values: Values, *others: float) -> Any:
        return np.atleast_1d(exercise(values, *others))

    @exercise.mistake("Your result is flattened. It should have the shape of the input.")
    def flattened(values: Values, *others: float) -> Any:
        return exercise(np.ravel(values) if np.ndim(values) else values, *others)
