import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitlings import exercise

from .._shared.draws import Args, Rng, between
from .._shared.elementwise import Values, add_shape_mistakes, grid_shape
from ..public.rules.extremes import CLIPPED, OVERFLOW, Saturating


@exercise(
    compare=Saturating(rtol=0, atol=1e-12, log_odds="z"),
    hints=[
        "np.exp works on a plain number and on every element of an array alike.",
        "Follow z = 1000 and z = -1000 through your formula. 1/inf is 0, but inf/inf is NaN.",
        "To avoid overflow altogether, take exp only of numbers that are not positive: for "
        "negative z, multiply the top and the bottom of the fraction by exp(z).",
    ],
)
def sigmoid(z: float | NDArray[np.float64]) -> float | NDArray[np.float64]:
    """Turn log-odds into probabilities, element by element.

        sigmoid(z) = 1 / (1 + exp(-z))

    z: a float, or an array of any shape, with values from -1000 to 1000.
    Returns a number for a float, and otherwise a new array of z's shape.
    A 0-d array counts as a number.

    Every value must be within 1e-12 of the truth, so 0 at -1000 and 1 at 1000, never NaN.
    An overflow warning costs nothing.

    >>> np.round(sigmoid(np.array([-1000.0, 0.0, 2.0])), 4).tolist()
    [0.0, 0.5, 0.8808]
    """
    ### BEGIN SOLUTION
    small = np.exp(-np.abs(z))  # at most 1, so nothing overflows
    probability: NDArray[np.float64] = np.where(z >= 0, 1, small) / (1 + small)
    return probability
    ### END SOLUTION


sigmoid.equivalent("z >= 0 -> z > 0", because="at 0, `small` is 1 as well")


@sigmoid.contract
def within_a_thousand(z: Values) -> bool:
    return bool(np.size(z) and np.all(np.abs(z) <= 1000))


sigmoid.case("around zero", z=[-2, 0, 0.5, 3])
sigmoid.case("a single number", z=-1.5)
sigmoid.case("a matrix", z=[[1, -2, 0.25], [-0.5, 3, 4]])
sigmoid.case("very large", z=[20, 1000])
sigmoid.case("very negative", z=[-1000, -20])
sigmoid.case("a very negative single number", z=-1000)


@sigmoid.hidden(draws=3)
def vectors(rng: Rng) -> Args:
    return dict(z=rng.permutation([*rng.uniform(-6, 6, between(rng, 4, 10)), 0]))


@sigmoid.hidden(draws=3)
def single_numbers(rng: Rng) -> Args:
    return dict(z=rng.uniform(-6, 6))


@sigmoid.hidden(draws=3)
def arrays_with_several_axes(rng: Rng) -> Args:
    return dict(z=rng.uniform(-6, 6, grid_shape(rng)))


@sigmoid.hidden(draws=3)
def probabilities_close_to_0_and_1(rng: Rng) -> Args:
    tail = rng.uniform([7, 13, 21, 26], [13, 21, 26, 27])
    return dict(z=rng.permutation([*tail, *-tail]))


@sigmoid.hidden(draws=3)
def values_up_to_a_thousand(rng: Rng) -> Args:
    huge = rng.uniform(800, 1000, 2) * [1, -1]
    return dict(z=rng.permutation([*huge, *rng.uniform(-6, 6, between(rng, 1, 4))]))


@sigmoid.hidden(draws=3)
def very_negative_single_numbers(rng: Rng) -> Args:
    return dict(z=rng.uniform(-1000, -800))


@sigmoid.hidden(draws=2)
def arrays_of_one_value(rng: Rng) -> Args:
    return dict(z=rng.uniform(-6, 6, 1))


add_shape_mistakes(sigmoid)
mistake = sigmoid.mistake


@mistake("Your curve falls where it should rise. Check the sign inside exp.")
def sign_of_the_exponent(z: Values) -> Any:
    return sigmoid(-z)


@mistake(
    "Your curve falls where it should rise. Check the sign inside exp.",
    name="sign_of_the_exponent",
)
def sign_of_both_exponents(z: Values) -> Any:
    return np.exp(-z) / (1 + np.exp(-z))


@mistake(OVERFLOW.hint, name=OVERFLOW.name)
def infinity_over_infinity(z: Values) -> Any:
    return np.exp(z) / (1 + np.exp(z))


_RAISES = "Python's own exp and ** raise OverflowError where np.exp gives inf, and 1/inf is fine."


@mistake(_RAISES)
def overflow_error(z: Values) -> Any:
    return np.vectorize(lambda value: 1 / (1 + math.exp(-value)))(z)


@mistake(_RAISES, name="overflow_error")
def power_of_e(z: Values) -> Any:
    return 1 / (1 + math.e**-z)


_SCALARS = "The math module takes one number at a time. NumPy's exp works on arrays too."


@mistake(_SCALARS, name="scalars_only")
def math_exp(z: Any) -> Any:
    return 1 / (1 + math.exp(-z))


@mistake(CLIPPED.hint, name=CLIPPED.name)
def input_clipped(z: Values) -> Any:
    return sigmoid(np.clip(z, -25, 25))


@mistake("Division comes before addition. Is the whole denominator in brackets?")
def brackets_missing(z: Values) -> Any:
    return 1 + np.exp(-z)


@mistake("Check the sign in your denominator: it should never be 0.")
def minus_in_the_denominator(z: Values) -> Any:
    return 1 / (1 - np.exp(-z))


@mistake("You are right for positive z, but a negative z should give less than 0.5.")
def negative_values_mirrored(z: Values) -> Any:
    return sigmoid(np.abs(z))


@mistake("You are right for negative z, but a positive z should give more than 0.5.")
def positive_values_mirrored(z: Values) -> Any:
    return sigmoid(-np.abs(z))


@mistake("Your curve is twice too steep. If you use tanh, check what goes into it.")
def twice_too_steep(z: Values) -> Any:
    return sigmoid(2 * z)


@mistake("This is tanh, which runs from -1 to 1. A probability runs from 0 to 1.")
def tanh_instead(z: Values) -> Any:
    return np.tanh(z)


_RANGE = "Your curve has the right shape, but does not run from 0 to 1. Check how you scale tanh."
for _form in (lambda t: t, lambda t: 1 + t, lambda t: t / 2, lambda t: 0.5 + t):
    mistake(_RANGE, "tanh_not_rescaled")(lambda z, form=_form: form(np.tanh(z / 2)))


@mistake("This is the slope of the sigmoid, not its value.")
def derivative_instead(z: Values) -> Any:
    return sigmoid(z) * sigmoid(-z)


@mistake("Return the probability itself, not the class that it favours.")
def thresholded(z: Values) -> Any:
    return np.where(z >= 0, 1, 0)


@mistake("Subtracting the largest value is softmax's trick. Here it changes the answer.")
def shifted_by_the_maximum(z: Values) -> Any:
    return sigmoid(z - np.max(z))
