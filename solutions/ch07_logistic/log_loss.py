import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitlings import exercise

from .._shared.draws import Args, Floats, Ints, Rng, between
from ..public.rules.extremes import CLIPPED, OVERFLOW, FromLogits


@exercise(
    compare=FromLogits(rtol=1e-5),
    hints=[
        "At a logit of 1000 the probability rounds to exactly 1, and the log of 1 - p is lost. "
        "Can you avoid working out p at all?",
        "Put the sigmoid's formula into -ln(p) and into -ln(1 - p). Each becomes ln(1 + exp(t)), "
        "where t is the logit or its negative.",
        "1 is exp(0), and np.logaddexp gives ln(exp(a) + exp(b)) without overflow.",
    ],
)
def log_loss(y: NDArray[np.int64], logits: NDArray[np.float64]) -> float:
    """Return the mean binary cross-entropy, where p = sigmoid(logits):

        mean(-y * ln(p) - (1 - y) * ln(1 - p))

    y: shape (n,), of 0s and 1s. logits: shape (n,), from -1000 to 1000. Returns a float.

    The result may be off by 1e-5 of its size, or by 1e-9, for extreme logits too: a logit of
    1000 costs 0 if y is 1, and 1000 if y is 0. So clipping p, or adding to it, is wrong.

    >>> round(float(log_loss(np.array([1, 0]), np.array([0.0, 1000.0]))), 2)  # (ln 2 + 1000) / 2
    500.35
    """
    ### BEGIN SOLUTION
    # Each row costs ln(1 + exp(t)), where t is the log-odds given to the wrong class.
    against = np.where(y == 1, -logits, logits)
    return float(np.mean(np.logaddexp(0, against)))
    ### END SOLUTION


@log_loss.contract
def labels_and_logits(y: Ints, logits: Floats) -> bool:
    return len(y) == len(logits) > 0 and set(y) <= {0, 1} and bool(np.abs(logits).max() <= 1000)


log_loss.case("three predictions", y=[1, 0, 1], logits=[2, -1, -0.5])
log_loss.case("one prediction", y=[0], logits=[1.5])
log_loss.case("confident and wrong", y=[0, 1, 0], logits=[1000, -1000, 2])
log_loss.case("confident and right", y=[1, 0, 1, 0], logits=[1000, -1000, -1, 2])


def _rows(rng: Rng, labels: list[int], logits: Any) -> Args:
    """The given rows among ordinary ones, of which a row of each class is predicted wrongly."""
    n = between(rng, 2, 9)
    y = np.array([*labels, 0, 1, *rng.integers(0, 2, n)])
    z = np.array([*logits, *rng.uniform([1, -4], [4, -1]), *rng.uniform(-4, 4, n)])
    order = rng.permutation(len(y))
    return dict(y=y[order], logits=z[order])


@log_loss.hidden(draws=4)
def ordinary_logits(rng: Rng) -> Args:
    return _rows(rng, [1], [0])


@log_loss.hidden(draws=4)
def only_one_class(rng: Rng) -> Args:
    n = between(rng, 1, 6)
    return dict(y=np.full(n, rng.integers(2)), logits=rng.uniform(-4, 4, n))


@log_loss.hidden(draws=3)
def confident_and_right(rng: Rng) -> Args:
    return _rows(rng, [1, 0], rng.uniform(800, 1000, 2) * [1, -1])


@log_loss.hidden(draws=3)
def confident_and_wrong(rng: Rng) -> Args:
    sizes = rng.uniform([800, 800, 40, 40], [1000, 1000, 90, 90])
    return _rows(rng, [0, 1, 0, 1], sizes * [1, -1, 1, -1])


def _softplus(z: Any) -> Any:
    return np.logaddexp(0, z)


def _losses(y: Ints, logits: Floats) -> Any:
    return _softplus(logits * (1 - 2 * y))


def _from_probabilities(y: Ints, p: Any) -> Any:
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))


def _sigmoid(z: Floats) -> Any:
    return 1 / (1 + np.exp(-z))


mistake = log_loss.mistake


@mistake(OVERFLOW.hint, name=OVERFLOW.name)
def log_of_the_sigmoid(y: Ints, logits: Floats) -> Any:
    return _from_probabilities(y, _sigmoid(logits))


@mistake(OVERFLOW.hint, name=OVERFLOW.name)
def log_of_one_plus_exp(y: Ints, logits: Floats) -> Any:
    return np.mean(np.log(1 + np.exp(logits * (1 - 2 * y))))


@mistake(OVERFLOW.hint, name=OVERFLOW.name)
def math_log_of_the_sigmoid(y: Ints, logits: Floats) -> Any:
    pairs = zip(y, _sigmoid(logits), strict=True)
    return -np.mean([label * math.log(p) + (1 - label) * math.log(1 - p) for label, p in pairs])


@mistake(CLIPPED.hint, name=CLIPPED.name)
def probabilities_clipped(y: Ints, logits: Floats) -> Any:
    return _from_probabilities(y, np.clip(_sigmoid(logits), 1e-15, 1 - 1e-15))


@mistake("You add the rows' losses up. The loss is their mean.")
def sum_instead_of_mean(y: Ints, logits: Floats) -> Any:
    return _losses(y, logits).sum()


@mistake("You return one loss a row. Return a single number: their mean.")
def mean_missing(y: Ints, logits: Floats) -> Any:
    return _losses(y, logits)


@mistake("The log of a probability is negative, and a loss is not. Check your minus signs.")
def sign_flipped(y: Ints, logits: Floats) -> Any:
    return -log_loss(y, logits)


@mistake("You reward the wrong class. A large positive logit should cost little when y is 1.")
def classes_swapped(y: Ints, logits: Floats) -> Any:
    return log_loss(1 - y, logits)


@mistake("Your rows with y = 0 cost nothing. They have a term of their own.")
def negative_class_ignored(y: Ints, logits: Floats) -> Any:
    return np.mean(y * _losses(y, logits))


@mistake("The minus sign belongs to both terms. Check your brackets.")
def sign_of_one_term(y: Ints, logits: Floats) -> Any:
    return np.mean((2 * y - 1) * _losses(y, logits))


@mistake("Your formula is for labels of -1 and +1. Here they are 0 and 1.")
def labels_taken_as_signs(y: Ints, logits: Floats) -> Any:
    return np.mean(_softplus(-y * logits))


_PROBABILITIES = "You treat the logits as probabilities. They are log-odds: any real number."


@mistake(_PROBABILITIES)
def logits_taken_as_probabilities(y: Ints, logits: Floats) -> Any:
    return _from_probabilities(y, logits)


@mistake(_PROBABILITIES, name="logits_taken_as_probabilities")
def logits_clipped_as_probabilities(y: Ints, logits: Floats) -> Any:
    return _from_probabilities(y, np.clip(logits, 1e-15, 1 - 1e-15))


@mistake(_PROBABILITIES, name="logits_taken_as_probabilities")
def logits_clipped_less_finely(y: Ints, logits: Floats) -> Any:
    return _from_probabilities(y, np.clip(logits, 1e-12, 1 - 1e-12))


@mistake("You apply the sigmoid, and then a formula that is meant for logits.")
def sigmoid_applied_twice(y: Ints, logits: Floats) -> Any:
    return log_loss(y, _sigmoid(logits))


@mistake("Use the natural logarithm, not base 2.")
def wrong_log_base(y: Ints, logits: Floats) -> Any:
    return log_loss(y, logits) / np.log(2)


@mistake("Use the natural logarithm, not base 10.", name="wrong_log_base")
def base_ten(y: Ints, logits: Floats) -> Any:
    return log_loss(y, logits) / np.log(10)


@mistake("Check the sign of the term that holds y times the logit.")
def sign_of_the_label_term(y: Ints, logits: Floats) -> Any:
    return np.mean(_softplus(logits) + y * logits)


@mistake("Taking the size of the logit inside exp needs a term outside it to make up for that.")
def positive_part_missing(y: Ints, logits: Floats) -> Any:
    return np.mean(_softplus(-np.abs(logits)) - y * logits)


@mistake("Your rearranged formula fails for one sign of the logit. Try y = 0 at -2, and at 2.")
def absolute_value_missing(y: Ints, logits: Floats) -> Any:
    return np.mean(np.maximum(logits, 0) - y * logits + _softplus(-logits))
