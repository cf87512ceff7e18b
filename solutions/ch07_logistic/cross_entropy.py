from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitlings import exercise

from .._shared.draws import Args, Floats, Ints, Rng
from ..public.rules.extremes import CLIPPED, OVERFLOW, FromLogits
from . import _logits


@exercise(
    compare=FromLogits(rtol=1e-5),
    hints=[
        "Even a safe softmax rounds a tiny probability to 0, whose log is -inf. Can you get the "
        "log without the probability?",
        "The log of the softmax's fraction is a logit minus the log of a sum of exponentials.",
        "Shift each row by its maximum. A row's loss is then the log of its sum of exponentials, "
        "minus its true class's shifted logit. Index with two arrays to pick one entry a row.",
    ],
)
def cross_entropy(y: NDArray[np.int64], logits: NDArray[np.float64]) -> float:
    """Return the mean cross-entropy, where p = softmax(logits), row by row:

        mean over the rows i of -ln(p[i, y[i]])

    y: shape (n,), class indices from 0 to classes - 1; some classes may not occur.
    logits: shape (n, classes), classes >= 2, from -1000 to 1000. Returns a float.

    The result may be off by 1e-5 of its size, or by 1e-9, on rows of any mix of scales:
    a true class 2000 below the best costs 2000. So clipping p, or adding to it, is wrong.

    >>> logits = np.array([[0.0, 0.0], [1000.0, 0.0]])
    >>> round(float(cross_entropy(np.array([0, 1]), logits)), 2)  # (ln 2 + 1000) / 2
    500.35
    """
    ### BEGIN SOLUTION
    # Stay with logs throughout: a probability may round to 0, but its log is an ordinary number.
    shifted = logits - logits.max(axis=1, keepdims=True)
    log_totals = np.log(np.exp(shifted).sum(axis=1))
    return float(np.mean(log_totals - shifted[np.arange(len(y)), y]))
    ### END SOLUTION


@cross_entropy.contract
def one_class_index_a_row(y: Ints, logits: Floats) -> bool:
    return len(y) == len(logits) and _logits.in_range(logits) and y.max() < logits.shape[1]


cross_entropy.case("three rows", y=[1, 0, 0], logits=[[0, 1], [3, 1], [-1, 2]])
cross_entropy.case("a square table", y=[1, 0], logits=[[0, 1], [4, 2]])
cross_entropy.case("a class that does not occur", y=[1, 0], logits=[[0, 1, 2], [3, 1, 1]])
cross_entropy.case("a single row", y=[2], logits=[[1, 3, 0]])
cross_entropy.case("large logits", y=[2, 0], logits=[[1000, 999, 998], [997, 999, 999]])
cross_entropy.case(
    "rows on different scales", y=[0, 1, 0], logits=[[1000, 999], [0, 2], [-1000, -999]]
)
cross_entropy.case("confident and wrong", y=[1, 2], logits=[[1000, -1000, 0], [0, 999, 1000]])


def _labelled(rng: Rng, logits: Floats, absent: int = 0) -> Args:
    return dict(y=rng.integers(0, logits.shape[1] - absent, len(logits)), logits=logits)


@cross_entropy.hidden(draws=4)
def ordinary_logits(rng: Rng) -> Args:
    return _labelled(rng, _logits.ordinary(rng))


@cross_entropy.hidden(draws=3)
def a_single_row(rng: Rng) -> Args:
    return _labelled(rng, _logits.ordinary(rng, rows=1))


@cross_entropy.hidden(draws=3)
def the_last_class_does_not_occur(rng: Rng) -> Args:
    return _labelled(rng, _logits.ordinary(rng), absent=1)


@cross_entropy.hidden(draws=4)
def logits_far_from_zero(rng: Rng) -> Args:
    return _labelled(rng, _logits.far_from_zero(rng))


@cross_entropy.hidden(draws=3)
def rows_on_different_scales(rng: Rng) -> Args:
    return _labelled(rng, _logits.on_different_scales(rng))


@cross_entropy.hidden(draws=3)
def confident_and_wrong(rng: Rng) -> Args:
    logits = _logits.far_apart(rng)
    return dict(y=[logits[0].argmin(), *logits[1:].argmax(axis=1)], logits=logits)


def _log_softmax(logits: Floats) -> Any:
    return logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)


def _own(y: Ints, table: Any) -> Any:
    return table[np.arange(len(y)), y]


def _from_probabilities(y: Ints, p: Any) -> Any:
    return -np.mean(np.log(_own(y, p)))


mistake = cross_entropy.mistake
for name, hint, wrong in _logits.wrong_softmaxes():
    mistake(hint, name)(lambda y, z, wrong=wrong: _from_probabilities(y, wrong(z)))


@mistake("One shift for the whole table leaves low rows at log(0). Shift each row.")
def shifted_by_the_overall_maximum(y: Ints, logits: Floats) -> Any:
    shifted = logits - logits.max()
    return np.mean(np.log(np.exp(shifted).sum(axis=1)) - _own(y, shifted))


@mistake(OVERFLOW.hint, name=OVERFLOW.name)
def log_of_a_safe_softmax(y: Ints, logits: Floats) -> Any:
    return _from_probabilities(y, np.exp(_log_softmax(logits)))


@mistake(CLIPPED.hint, name=CLIPPED.name)
def probabilities_clipped(y: Ints, logits: Floats) -> Any:
    return _from_probabilities(y, np.exp(_log_softmax(logits)).clip(1e-15))


@mistake("You add the rows' losses up. The loss is their mean.")
def sum_instead_of_mean(y: Ints, logits: Floats) -> Any:
    return cross_entropy(y, logits) * len(y)


@mistake("You return one loss a row. Return a single number: their mean.")
def mean_missing(y: Ints, logits: Floats) -> Any:
    return -_own(y, _log_softmax(logits))


@mistake("You average over the classes as well. Divide by the number of rows only.")
def mean_over_every_entry(y: Ints, logits: Floats) -> Any:
    return cross_entropy(y, logits) / logits.shape[1]


@mistake("The log of a probability is negative, and a loss is not. Check your minus sign.")
def sign_flipped(y: Ints, logits: Floats) -> Any:
    return -cross_entropy(y, logits)


@mistake("`[:, y]` takes every row's label from every row. Pair each row with its own label.")
def every_label_from_every_row(y: Ints, logits: Floats) -> Any:
    return -np.mean(_log_softmax(logits)[:, y])


@mistake("You score the class with the largest logit. Score the true class, which y gives.")
def predicted_class_scored(y: Ints, logits: Floats) -> Any:
    return cross_entropy(logits.argmax(axis=1), logits)


@mistake("Class indices start at 0: y needs no shifting.")
def labels_counted_from_one(y: Ints, logits: Floats) -> Any:
    return cross_entropy(y - 1, logits)


@mistake("You shift the logits inside the sum, but not the true class's logit. Shift both.")
def shift_not_undone(y: Ints, logits: Floats) -> Any:
    return cross_entropy(y, logits) - logits.max(axis=1).mean()


@mistake("You add the maximum back, although the true class's logit is shifted as well.")
def shift_undone_twice(y: Ints, logits: Floats) -> Any:
    return cross_entropy(y, logits) + logits.max(axis=1).mean()


@mistake("You take the log of the logits, as if they were probabilities already.")
def logits_taken_as_probabilities(y: Ints, logits: Floats) -> Any:
    return _from_probabilities(y, logits)


_CLASSES = "Some classes may not occur in y. Take their number from the shape of logits."


@mistake(_CLASSES)
def classes_counted_from_y(y: Ints, logits: Floats) -> Any:
    return -np.sum(np.eye(y.max() + 1)[y] * _log_softmax(logits)) / len(y)


@mistake(_CLASSES, name="classes_counted_from_y")
def distinct_labels_counted(y: Ints, logits: Floats) -> Any:
    return -np.sum(np.eye(len(set(y)))[y] * _log_softmax(logits)) / len(y)


@mistake("Use the natural logarithm, not base 2.")
def wrong_log_base(y: Ints, logits: Floats) -> Any:
    return cross_entropy(y, logits) / np.log(2)


@mistake("Use the natural logarithm, not base 10.", name="wrong_log_base")
def base_ten(y: Ints, logits: Floats) -> Any:
    return cross_entropy(y, logits) / np.log(10)


@mistake("You take the log of the mean probability. Take each row's log first.")
def log_of_the_mean(y: Ints, logits: Floats) -> Any:
    return -np.log(np.mean(np.exp(_own(y, _log_softmax(logits)))))
