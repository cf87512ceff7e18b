from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitlings import Close, exercise

from .._shared.draws import Args, Floats, Rng, between, log_uniform


@exercise(
    compare=Close(atol=0),
    hints=[
        "The margins are the planes where the decision value is -1 and +1.",
        "A step of length 1 along coef changes the decision value by the length of coef.",
        "That length is the square root of the sum of squares, which np.linalg.norm gives. How "
        "many such steps lead from -1 to +1?",
    ],
)
def margin_width(coef: NDArray[np.float64]) -> float:
    """Return the full width of a linear SVM's margin, from one side to the other.

        2 / ‖coef‖, where ‖coef‖ is the Euclidean length

    coef: shape (d,), without the intercept, and not all 0. Its length is from 1e-25 to 1e12.
    Returns a float.

    >>> round(float(margin_width(np.array([3.0, -4.0]))), 6)  # 2 / 5
    0.4
    """
    ### BEGIN SOLUTION
    return float(2 / np.linalg.norm(coef))
    ### END SOLUTION


@margin_width.contract
def not_all_zero(coef: Floats) -> bool:
    return bool(coef.any())


margin_width.case("two weights", coef=[6, -8])
margin_width.case("one negative weight", coef=[-0.5])
margin_width.case("a weight of 0", coef=[1, 0, 2, 2])


def _weights(rng: Rng) -> Floats:
    return rng.normal(0, 2, between(rng, 2, 8))


@margin_width.hidden(draws=4)
def ordinary_weights(rng: Rng) -> Args:
    return dict(coef=_weights(rng))


@margin_width.hidden(draws=3)
def negative_and_zero_weights(rng: Rng) -> Args:
    return dict(coef=rng.permutation([0, *-np.abs(_weights(rng))]))


@margin_width.hidden(draws=3)
def tiny_weights(rng: Rng) -> Args:
    return dict(coef=_weights(rng) * log_uniform(rng, 1e-24, 1e-23))


@margin_width.hidden(draws=3)
def large_weights(rng: Rng) -> Args:
    return dict(coef=_weights(rng) * log_uniform(rng, 1e8, 1e11))


mistake = margin_width.mistake


@mistake("This is the distance from the boundary to one margin. There is one on each side.")
def half_width(coef: Floats) -> Any:
    return margin_width(coef) / 2


@mistake("You divide by the squared length. A square root is missing.")
def length_squared(coef: Floats) -> Any:
    return 2 / (coef @ coef)


@mistake("You add up the weights' sizes. The Euclidean length squares, adds, and takes the root.")
def sum_of_sizes(coef: Floats) -> Any:
    return 2 / np.abs(coef).sum()


@mistake("You add up the weights themselves. The length squares each one first.")
def sum_of_weights(coef: Floats) -> Any:
    return 2 / coef.sum()


@mistake(
    "You add up the weights themselves. The length squares each one first.", name="sum_of_weights"
)
def size_of_the_sum(coef: Floats) -> Any:
    return 2 / abs(coef.sum())


@mistake("You take the root of a sum, but the weights in it are not squared.")
def squares_missing(coef: Floats) -> Any:
    return 2 / np.sqrt(coef.sum())


@mistake("You use only the largest weight. The length depends on all of them.")
def largest_weight(coef: Floats) -> Any:
    return 2 / np.abs(coef).max()


@mistake("You average the squares. The length adds them up.")
def mean_of_squares(coef: Floats) -> Any:
    return 2 / np.sqrt(np.mean(coef**2))


@mistake("Your fraction is upside down: larger weights give a narrower margin.")
def reciprocal(coef: Floats) -> Any:
    return 1 / margin_width(coef)


@mistake("Larger weights give a narrower margin. Divide by the length.")
def length_not_inverted(coef: Floats) -> Any:
    return np.linalg.norm(coef)


@mistake("Larger weights give a narrower margin. Divide by the length.", name="length_not_inverted")
def twice_the_length(coef: Floats) -> Any:
    return 2 * np.linalg.norm(coef)


@mistake("You return one value a weight. The length of the whole vector is a single number.")
def one_width_a_weight(coef: Floats) -> Any:
    return 2 / np.abs(coef)


@mistake("You leave out one weight, as if it were the intercept. coef holds no intercept.")
def a_weight_left_out(coef: Floats) -> Any:
    return 2 / np.linalg.norm(coef[1:])


@mistake(
    "You leave out one weight, as if it were the intercept. coef holds no intercept.",
    name="a_weight_left_out",
)
def last_weight_left_out(coef: Floats) -> Any:
    return 2 / np.linalg.norm(coef[:-1])


_guarded = mistake(
    "Tiny weights are not 0, and coef is never all 0. Drop the small number, or the test for a "
    "length near 0, that guards your division.",
    name="guarded_division",
)
for _small in (1e-8, 1e-12, 1e-15, 1e-16, np.spacing(1.0)):
    _guarded(lambda coef, small=_small: 2 / (np.linalg.norm(coef) + small))
_guarded(lambda coef: np.inf if np.allclose(coef, 0) else margin_width(coef))
