from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitlings import Close, exercise

from .._shared.draws import Args, Rng, between, log_uniform
from .._shared.elementwise import Values, add_shape_mistakes, grid_shape


@exercise(
    compare=Close(rtol=1e-9, atol=0, of_largest=1e-9),
    hints=[
        "Think of each value as a sign and a size. Only the size changes.",
        "The size goes down by the threshold, but stops at 0.",
        "`if` cannot decide for a whole array at once. np.sign, np.abs and np.maximum work on "
        "each element, and on plain numbers too.",
    ],
)
def soft_threshold(z: float | NDArray[np.float64], threshold: float) -> float | NDArray[np.float64]:
    """Move each value towards 0 by `threshold`, stopping at 0. This gives lasso its zeros.

        z - threshold   where z > threshold
        z + threshold   where z < -threshold
        0               elsewhere

    z: a float, or an array of any shape, with sizes from 1e-20 to 1e7, or 0. threshold >= 0.
    Returns a number for a float, and otherwise a new array of z's shape.
    A 0-d array counts as a number.

    >>> (np.round(soft_threshold(np.array([-3.0, 0.5, 2.5]), 1.0), 6) + 0.0).tolist()
    [-2.0, 0.0, 1.5]
    """
    ### BEGIN SOLUTION
    shrunk: NDArray[np.float64] = np.sign(z) * np.maximum(np.abs(z) - threshold, 0)
    return shrunk
    ### END SOLUTION


@soft_threshold.contract
def clear_of_the_threshold(z: Values, threshold: float) -> bool:
    gap = np.abs(np.abs(z) - threshold)
    return bool(np.size(z) and threshold >= 0 and np.all((gap == 0) | (gap > 1e-6 * threshold)))


soft_threshold.case("both signs", z=[-5, -1, 0, 0.5, 3.5], threshold=2)
soft_threshold.case("a single number", z=-4.5, threshold=3)
soft_threshold.case("a small single number", z=0.25, threshold=0.75)
soft_threshold.case("at the threshold", z=[-1.5, 1.5, 4], threshold=1.5)
soft_threshold.case("a matrix", z=[[1, -2, 0.25], [-0.25, 3, -4]], threshold=0.5)
soft_threshold.case("a threshold of 0", z=[-2, 0, 3], threshold=0)
soft_threshold.case("tiny sizes", z=[-3e-18, 5e-19], threshold=1e-18)


def _spread(rng: Rng, shape: tuple[int, ...], scale: float = 1) -> Args:
    """Values on both sides of both thresholds, exactly on one of them, and barely past it."""
    threshold = rng.uniform(0.3, 3) * scale
    ratios = rng.uniform(-4, 4, int(np.prod(shape)))
    ratios[:4] = rng.uniform([-4, -0.9, 0.1, 1.1], [-1.1, -0.1, 0.9, 4])
    ratios[4:6] = rng.choice([-1, 1]) * np.array([1, 1 + 3e-6])
    return dict(z=threshold * rng.permutation(ratios).reshape(shape), threshold=threshold)


@soft_threshold.hidden(draws=3)
def vectors(rng: Rng) -> Args:
    return _spread(rng, (between(rng, 6, 12),))


@soft_threshold.hidden(draws=5)
def single_numbers(rng: Rng) -> Args:
    threshold = rng.uniform(0.3, 3)
    return dict(z=float(threshold * rng.uniform(-4, 4)), threshold=threshold)


@soft_threshold.hidden(draws=3)
def arrays_with_several_axes(rng: Rng) -> Args:
    return _spread(rng, grid_shape(rng))


@soft_threshold.hidden(draws=3)
def tiny_values(rng: Rng) -> Args:
    return _spread(rng, (between(rng, 6, 9),), log_uniform(rng, 1e-19, 1e-17))


@soft_threshold.hidden(draws=3)
def large_values_and_a_threshold_of_zero(rng: Rng) -> Args:
    return dict(z=rng.permutation([0, *rng.normal(0, 1e6, between(rng, 3, 8))]), threshold=0)


@soft_threshold.hidden(draws=2)
def arrays_of_one_value(rng: Rng) -> Args:
    return dict(z=[rng.choice([-1, 1]) * rng.uniform(4, 9)], threshold=rng.uniform(0.3, 3))


add_shape_mistakes(soft_threshold)
mistake = soft_threshold.mistake


@mistake("You zero the small values, but the large ones should move towards 0 as well.")
def hard_threshold(z: Values, threshold: float) -> Any:
    return np.where(np.abs(z) > threshold, z, 0)


@mistake(
    "You zero the small values, but the large ones should move towards 0 as well.",
    name="hard_threshold",
)
def hard_threshold_inclusive(z: Values, threshold: float) -> Any:
    return np.where(np.abs(z) >= threshold, z, 0)


@mistake("Your sizes are right, but a negative value should stay negative.")
def sign_lost(z: Values, threshold: float) -> Any:
    return np.abs(soft_threshold(z, threshold))


@mistake("You turn every negative value into 0. What should become of one below -threshold?")
def negative_values_zeroed(z: Values, threshold: float) -> Any:
    return np.maximum(z - threshold, 0)


@mistake("Values smaller than the threshold cross over to the other sign. They should stop at 0.")
def overshoots_zero(z: Values, threshold: float) -> Any:
    return z - np.sign(z) * threshold


@mistake("Negative values move away from 0. Which way should they go?")
def negative_values_grow(z: Values, threshold: float) -> Any:
    return np.where(np.abs(z) > threshold, z - threshold, 0)


@mistake("Your values move away from 0. The threshold should make them smaller in size.")
def values_grow(z: Values, threshold: float) -> Any:
    return np.where(np.abs(z) > threshold, z + np.sign(z) * threshold, 0)


@mistake(
    "Your values move away from 0. The threshold should make them smaller in size.",
    name="values_grow",
)
def all_values_grow(z: Values, threshold: float) -> Any:
    return z + np.sign(z) * threshold


@mistake("Values between -threshold and threshold should become 0; yours stay as they are.")
def small_values_kept(z: Values, threshold: float) -> Any:
    return np.where(np.abs(z) > threshold, soft_threshold(z, threshold), z)


@mistake("What does your code give for a value exactly at threshold or -threshold?")
def boundary_missed(z: Values, threshold: float) -> Any:
    return np.where(np.abs(z) == threshold, z, soft_threshold(z, threshold))


@mistake("Check the condition for moving a value up: it must be below minus the threshold.")
def lower_threshold_not_negated(z: Values, threshold: float) -> Any:
    return np.where(z > threshold, z - threshold, np.where(z < threshold, z + threshold, 0))


@mistake("You return the part that should be taken away. What is left of z without it?")
def clipped_instead(z: Values, threshold: float) -> Any:
    return np.clip(z, -threshold, threshold)


@mistake("Your floor at 0 is a ceiling: it keeps the small values and zeroes the large ones.")
def minimum_for_maximum(z: Values, threshold: float) -> Any:
    return np.sign(z) * np.minimum(np.abs(z) - threshold, 0)


@mistake("np.max finds the largest element, and its second argument is an axis. See np.maximum.")
def max_for_maximum(z: Values, threshold: float) -> Any:
    return np.sign(z) * np.max(np.abs(z) - threshold, 0)


@mistake("Take the size of z first, and only then subtract the threshold. Check your brackets.")
def threshold_inside_the_absolute_value(z: Values, threshold: float) -> Any:
    return np.sign(z) * np.abs(z - threshold)


@mistake("You shrink by half the threshold. Use all of it.")
def threshold_halved(z: Values, threshold: float) -> Any:
    return soft_threshold(z, threshold / 2)


@mistake("You multiply by z where only its sign is wanted.")
def value_for_its_sign(z: Values, threshold: float) -> Any:
    return np.abs(z) * soft_threshold(z, threshold)


_DIVIDES = "You divide by the size of z, which may be 0. Find a form that needs no division."
for _form in (
    lambda z, threshold: z * np.maximum(1 - threshold / np.abs(z), 0),
    lambda z, threshold: z / np.abs(z) * np.maximum(np.abs(z) - threshold, 0),
):
    mistake(_DIVIDES, "zero_divided_by_zero")(_form)

_TOLERANCE = "A value that is tiny, or barely past the threshold, is not 0. Compare exactly."
for _is_zero in (np.isclose, lambda size, threshold: size < threshold + 1e-12):
    mistake(_TOLERANCE, "tolerance_at_the_threshold")(
        lambda z, threshold, is_zero=_is_zero: np.where(
            is_zero(np.abs(z), threshold), 0, soft_threshold(z, threshold)
        )
    )

_GUARD = "A small constant in a denominator spoils tiny values. Find a form that needs no division."
for _epsilon in (1e-8, 1e-9, 1e-10, 1e-12):
    mistake(_GUARD, "guarded_division")(
        lambda z, threshold, epsilon=_epsilon: (
            z * np.maximum(1 - threshold / (np.abs(z) + epsilon), 0)
        )
    )


@mistake("You zero values that you have already shrunk. Decide each case from the original z.")
def zeroed_after_shrinking(z: Values, threshold: float) -> Any:
    shrunk = soft_threshold(z, threshold)
    return np.where(np.abs(shrunk) <= threshold, 0, shrunk)
