from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitlings import exercise

from .._shared.draws import Args, Floats, Rng
from ..public.rules.extremes import FromLogits
from . import _logits


@exercise(
    compare=FromLogits(),
    hints=[
        "exp(1000) is inf and exp(-1000) is 0. What happens to the formula if you add the same "
        "number to every logit of a row?",
        "Nothing: it cancels. So shift each row to where exp is safe, and not all 0.",
        "Subtract each row's own maximum before exp, then divide by the row's sum. "
        "`axis=1, keepdims=True` gives a column that lines up with the rows.",
    ],
)
def softmax(logits: NDArray[np.float64]) -> NDArray[np.float64]:
    """Turn each row of logits into probabilities that add up to 1.

        result[i, k] = exp(logits[i, k]) / sum(exp(logits[i, :]))

    logits: shape (n, classes), classes >= 2, from -1000 to 1000. Returns a new array of that shape.

    Each value may be off by 1e-6 of its size, or by 1e-9, for extreme logits too. One row may
    be near 1000 and the next near -1000, and one row may hold both.

    >>> np.round(softmax(np.array([[0.0, 1.0], [1000.0, 1000.0]])), 3).tolist()
    [[0.269, 0.731], [0.5, 0.5]]
    """
    ### BEGIN SOLUTION
    # Shifting a row changes nothing. With its largest logit at 0, its sum is from 1 to `classes`.
    weights: NDArray[np.float64] = np.exp(logits - logits.max(axis=1, keepdims=True))
    weights /= weights.sum(axis=1, keepdims=True)
    return weights
    ### END SOLUTION


softmax.contract(_logits.in_range)

softmax.case("two rows", logits=[[0, 1, 2], [3, 1, 1]])
softmax.case("a square table", logits=[[0, 1], [4, 2]])
softmax.case("large logits", logits=[[1000, 999, 998], [997, 999, 999]])
softmax.case("very negative logits", logits=[[-1000, -999, -998], [-997, -999, -999]])
softmax.case("rows on different scales", logits=[[1000, 999], [0, 2], [-1000, -999]])
softmax.case("both extremes in a row", logits=[[1000, 999, -1000, -1000]])


@softmax.hidden(draws=4)
def ordinary_logits(rng: Rng) -> Args:
    return dict(logits=_logits.ordinary(rng))


@softmax.hidden(draws=3)
def a_single_row(rng: Rng) -> Args:
    return dict(logits=_logits.ordinary(rng, rows=1))


@softmax.hidden(draws=4)
def logits_far_from_zero(rng: Rng) -> Args:
    return dict(logits=_logits.far_from_zero(rng))


@softmax.hidden(draws=3)
def rows_on_different_scales(rng: Rng) -> Args:
    return dict(logits=_logits.on_different_scales(rng))


@softmax.hidden(draws=3)
def both_extremes_in_a_row(rng: Rng) -> Args:
    return dict(logits=_logits.far_apart(rng))


mistake = softmax.mistake
for name, hint, wrong in _logits.wrong_softmaxes():
    mistake(hint, name)(wrong)


@mistake("You overflow when one row spans both extremes. After your shift, can a logit be above 0?")
def shift_leaves_large_logits(logits: Floats) -> Any:
    weights = np.exp(logits - logits.min(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


@mistake("You divide the logits themselves by their sum. Take their exponentials first.")
def exp_missing(logits: Floats) -> Any:
    return logits / logits.sum(axis=1, keepdims=True)


@mistake("You shift the logits in the numerator only. The sum must use the same shifted values.")
def only_the_numerator_shifted(logits: Floats) -> Any:
    return softmax(logits) / np.exp(logits.max(axis=1, keepdims=True))


@mistake("Dividing by the largest logit changes the answer. Only subtracting it cancels.")
def divided_by_the_maximum(logits: Floats) -> Any:
    return softmax(logits / logits.max(axis=1, keepdims=True))


@mistake("These are the logs of the probabilities. Return the probabilities themselves.")
def log_probabilities(logits: Floats) -> Any:
    return logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)
