import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitlings import exercise

from .._shared.draws import Args, Rng, between
from .._shared.elementwise import Values, add_shape_mistakes, grid_shape
from ..public.rules.extremes import CLIPPED, INFINITE, Saturating


@exercise(
    compare=Saturating(rtol=1e-6, atol=1e-9),
    hints=[
        "The odds are the chance that it happens over the chance that it does not.",
        "NumPy gives inf for 1/0 and -inf for log(0), with only a warning. Plain Python floats "
        "and the math module raise an error instead.",
        "The log of a ratio is a difference of two logs. Written so, with NumPy's log, both ends "
        "come out right with no special case.",
    ],
)
def logit(p: float | NDArray[np.float64]) -> float | NDArray[np.float64]:
    """Turn probabilities into log-odds, element by element: the inverse of the sigmoid.

        logit(p) = ln(p / (1 - p))

    p: a float, or an array of any shape, with values from 0 to 1, both included.
    Returns a number for a float, and otherwise a new array of p's shape.
    A 0-d array counts as a number.

    The result is -inf at 0 and inf at 1, for a plain float too. It is finite everywhere
    else, even at 1e-300, so do not clip p. Each value must be within a millionth of its
    size, or within 1e-9. A warning costs nothing.

    >>> np.round(logit(np.array([0.0, 0.2, 0.9, 1.0])), 4).tolist()
    [-inf, -1.3863, 2.1972, inf]
    """
    ### BEGIN SOLUTION
    with np.errstate(divide="ignore"):  # log(0) is -inf, which is just what both ends need
        log_odds: NDArray[np.float64] = np.log(p) - np.log1p(-p)
    return log_odds
    ### END SOLUTION


@logit.contract
def probabilities(p: Values) -> bool:
    # Close to 1, even 1/p - 1 is accurate if the distance from 1 is a whole number of its steps.
    is_safe = (p <= 1 - 1e-9) | ((1 - p) % np.spacing(1.0) == 0)
    return bool(np.size(p) and np.all((p >= 0) & (p <= 1) & is_safe))


logit.case("three probabilities", p=[0.2, 0.5, 0.9])
logit.case("a single number", p=0.75)
logit.case("both ends", p=[0, 0.25, 1])
logit.case("the single number 0", p=0)
logit.case("the single number 1", p=1)
logit.case("a matrix", p=[[0.1, 0.2, 0.3], [0.6, 0.7, 0.8]])


@logit.hidden(draws=3)
def vectors(rng: Rng) -> Args:
    return dict(p=rng.uniform(0.01, 0.99, between(rng, 4, 10)))


@logit.hidden(draws=3)
def single_numbers(rng: Rng) -> Args:
    return dict(p=rng.uniform(0.01, 0.99))


@logit.hidden(draws=3)
def arrays_with_several_axes(rng: Rng) -> Args:
    return dict(p=rng.uniform(0.01, 0.99, grid_shape(rng)))


@logit.hidden(draws=3)
def probabilities_close_to_0_and_1(rng: Rng) -> Args:
    small = 10 ** rng.uniform([-300, -30, -9], [-100, -17, -4])
    return dict(
        p=rng.permutation([*small, 1 - small[-1], 1 - between(rng, 1, 3) * np.spacing(1.0)])
    )


@logit.hidden(draws=3)
def exactly_0_and_1(rng: Rng) -> Args:
    return dict(p=rng.permutation([0, 1, *rng.uniform(0.01, 0.99, between(rng, 1, 5))]))


@logit.hidden(draws=2)
def arrays_of_one_value(rng: Rng) -> Args:
    return dict(p=rng.uniform(0.01, 0.99, 1))


add_shape_mistakes(logit)
mistake = logit.mistake


def _odds(p: Values) -> Any:
    return np.divide(p, 1 - p)


def _at_the_ends(p: Values, at_0: float, at_1: float) -> Any:
    return np.where(p == 0, at_0, np.where(p == 1, at_1, logit(p)))


def _in_both_forms(hint: str, name: str, of_odds: Any) -> None:
    """Dividing with `/` raises for the plain float 1.0, unless p was first made an array."""
    mistake(hint, name)(lambda p: of_odds(_odds(p)))
    mistake(hint, name)(lambda p: of_odds(p / (1 - p)))


_in_both_forms("These are the odds. One step is missing.", "log_missing", lambda odds: odds)
_in_both_forms("Use the natural logarithm, not base 10.", "wrong_log_base", np.log10)
_in_both_forms("Use the natural logarithm, not base 2.", "wrong_log_base", np.log2)
_INVERTED = "Your odds are upside down: a likely event should have positive log-odds."
mistake(_INVERTED, "odds_inverted")(lambda p: -logit(p))
mistake(_INVERTED, "odds_inverted")(lambda p: np.log((1 - p) / p))
mistake(_INVERTED, "odds_inverted")(lambda p: -np.log(p / (1 - p)))
_RAISES = (
    "At 0 or 1, plain Python floats and the math module raise an error, where NumPy gives -inf "
    "or inf. Convert p with np.asarray first, or treat the two ends yourself."
)
mistake(_RAISES, "error_at_0_or_1")(lambda p: np.log(p / (1 - p)))
mistake(_RAISES, "error_at_0_or_1")(lambda p: -np.log(1 / p - 1))
mistake(_RAISES, "error_at_0_or_1")(np.vectorize(lambda p: math.log(float(p) / (1 - float(p)))))


@mistake(
    "0 and 1 are allowed here, and should give -inf and inf, not an error.", name="error_at_0_or_1"
)
def ends_refused(p: Values) -> Any:
    if np.any((p == 0) | (p == 1)):
        raise ValueError("p must lie strictly between 0 and 1")
    return logit(p)


@mistake(
    "The math module takes one number at a time. NumPy's log works on arrays too.",
    name="scalars_only",
)
def math_log(p: Any) -> Any:
    return math.log(p / (1 - p))


@mistake(CLIPPED.hint, name=CLIPPED.name)
def input_clipped(p: Values) -> Any:
    return logit(np.clip(p, 1e-15, 1 - 1e-15))


@mistake(INFINITE.hint, name=INFINITE.name)
def tiny_probabilities_rounded_away(p: Values) -> Any:
    return 2 * np.arctanh(2 * p - 1)


@mistake("Your infinities are the wrong way round: which end means 'certainly not'?")
def ends_swapped(p: Values) -> Any:
    return _at_the_ends(p, np.inf, -np.inf)


_ENDS = "You are right between 0 and 1. See the docstring for what exactly 0 and 1 should give."
mistake(_ENDS, "wrong_at_0_or_1")(lambda p: _at_the_ends(p, np.nan, np.nan))
mistake(_ENDS, "wrong_at_0_or_1")(lambda p: _at_the_ends(p, 0, 0))
mistake(_ENDS, "wrong_at_0_or_1")(lambda p: _at_the_ends(p, np.inf, np.inf))
mistake(_ENDS, "wrong_at_0_or_1")(lambda p: _at_the_ends(p, -np.inf, -np.inf))


@mistake("This is the log of p alone. The odds compare p with 1 - p.")
def log_of_the_probability(p: Values) -> Any:
    return np.log(p)


@mistake("The log of a ratio is not the ratio of the logs.")
def ratio_of_logs(p: Values) -> Any:
    return np.log(p) / np.log(1 - p)


@mistake("Only p is inside your log. It should hold the whole ratio.")
def log_of_the_numerator(p: Values) -> Any:
    return np.log(p) / (1 - p)


@mistake("Division comes before subtraction. Is the whole denominator in brackets?")
def brackets_missing(p: Values) -> Any:
    return np.log(p / 1 - p)


@mistake("Your logs are added, which multiplies p by 1 - p. The odds divide.")
def logs_added(p: Values) -> Any:
    return np.log(p) + np.log(1 - p)


@mistake("The chance that it does not happen is 1 minus p. Check the sign in your denominator.")
def plus_in_the_denominator(p: Values) -> Any:
    return np.log(p / (1 + p))


@mistake("This is the sigmoid. The logit goes the other way, from probabilities to log-odds.")
def sigmoid_instead(p: Values) -> Any:
    return 1 / (1 + np.exp(-p))
