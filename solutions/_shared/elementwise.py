"""What exercises on "a scalar or an array of any shape" have in common."""

from collections.abc import Callable
from typing import Any

import numpy as np

from fitlings.authoring.declare import Exercise

from .draws import Floats, Rng, between

Values = float | Floats


def grid_shape(rng: Rng) -> tuple[int, ...]:
    """Three or four axes of different lengths, one of them 1."""
    lengths = rng.permutation([2, 3, 4])[: between(rng, 2, 3)]
    return tuple(rng.permutation([1, *lengths]).tolist())


def add_shape_mistakes(exercise: Exercise[..., Any]) -> None:
    """The ways to get the formula right for only some shapes of the first argument."""

    def unwrapped(values: Values, *others: float) -> Any:
        result = exercise(values, *others)
        return result.item() if np.size(values) == 1 else result

    def failing(
        error: type[Exception], when: Callable[[Values], Any], rest: Callable[..., Any] = exercise
    ) -> Callable[..., Any]:
        def answer(values: Values, *others: float) -> Any:
            if when(values):
                raise error("not written for this shape")
            return rest(values, *others)

        return answer

    for error in (TypeError, ValueError):
        scalars_only = exercise.mistake(
            "Your code works on one number, but not on an array. `if`, max() and the math module "
            "take one value at a time; NumPy's functions work on every element.",
            name="scalars_only",
        )
        # An array of one value may be refused, work, or be taken for a number.
        scalars_only(failing(error, np.ndim))
        for rest in (exercise, unwrapped, failing(TypeError, np.ndim)):
            scalars_only(failing(error, lambda values: np.size(values) > 1, rest))
        exercise.mistake(
            "Your code fails on arrays with two or more axes: a loop over one gives rows, not "
            "numbers. NumPy's functions work on every element, whatever the shape.",
            name="one_axis_only",
        )(failing(error, lambda values: np.ndim(values) > 1))
    for failure in (TypeError, AttributeError, IndexError):
        exercise.mistake(
            "Your code works on an array, but not on a plain float, which has no methods such as "
            ".copy() and cannot be indexed or looped over.",
            name="arrays_only",
        )(failing(failure, lambda values: np.ndim(values) == 0))

    @exercise.mistake("For a single number, return a single number: not an array that holds it.")
    def array_for_a_scalar(values: Values, *others: float) -> Any:
        return np.atleast_1d(exercise(values, *others))

    @exercise.mistake("Your result is flattened. It should have the shape of the input.")
    def flattened(values: Values, *others: float) -> Any:
        return exercise(np.ravel(values) if np.ndim(values) else values, *others)

    axes_dropped = exercise.mistake(
        "You drop an axis of length 1. An array keeps its shape, even if it holds one value.",
        name="axis_of_length_one_dropped",
    )
    axes_dropped(unwrapped)
    axes_dropped(lambda *args: np.squeeze(exercise(*args)))
