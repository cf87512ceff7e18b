from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitlings import exercise

from .._shared.draws import Args, Floats, Ints, Rng, between, log_uniform


@exercise(
    hints=[
        "y times the score is positive on the right side of the boundary, and 1 at the margin.",
        "A row costs as much as that product falls short of 1, and nothing once it is past 1.",
        "np.maximum compares element by element, whereas np.max finds the largest. Average last.",
    ],
)
def hinge_loss(y: NDArray[np.int64], scores: NDArray[np.float64]) -> float:
    """Return the mean hinge loss: how far the rows fall short of their margins.

        mean(max(0, 1 - y * scores))

    y: shape (n,), of -1s and +1s. scores: shape (n,), decision values of sizes up to 1e12.
    Returns a float. Even a shortfall of a millionth counts.

    >>> float(hinge_loss(np.array([1, -1]), np.array([3.0, 0.5])))  # (0 + 1.5) / 2
    0.75
    """
    ### BEGIN SOLUTION
    return float(np.mean(np.maximum(0, 1 - y * scores)))
    ### END SOLUTION


@hinge_loss.contract
def signs_and_scores(y: Ints, scores: Floats) -> bool:
    return len(y) == len(scores) > 0 and set(y) <= {-1, 1}


hinge_loss.case("safe, too close and wrong", y=[1, -1, -1], scores=[3, -0.25, 1.5])
hinge_loss.case("all beyond their margins", y=[1, -1], scores=[1, -4])
hinge_loss.case("on the boundary", y=[-1], scores=[0])


def _with_margins(rng: Rng, margins: Floats) -> Args:
    y = rng.permutation(np.resize([-1, 1], len(margins)))
    return dict(y=y, scores=y * rng.permutation(margins))


@hinge_loss.hidden(draws=4)
def rows_on_every_side_of_the_margin(rng: Rng) -> Args:
    one_of_each = rng.uniform([-3, 0.1, 1.5], [-0.2, 0.9, 4])
    return _with_margins(rng, np.append(one_of_each, rng.uniform(-2, 3, between(rng, 1, 12))))


@hinge_loss.hidden(draws=3)
def right_but_some_inside_the_margin(rng: Rng) -> Args:
    margins = [rng.uniform(0.1, 0.9), 1, *rng.uniform(0.1, 3, between(rng, 2, 9))]
    return _with_margins(rng, np.array(margins))


@hinge_loss.hidden(draws=3)
def large_scores(rng: Rng) -> Args:
    margins = np.append([-1, 1], rng.normal(size=between(rng, 2, 9)))
    return _with_margins(rng, margins * log_uniform(rng, 1e9, 1e11))


@hinge_loss.hidden(draws=3)
def only_negative_labels(rng: Rng) -> Args:
    scores = np.append(rng.uniform(0.2, 2), rng.normal(-1, 2, between(rng, 1, 6)))
    return dict(y=np.full(len(scores), -1), scores=scores)


@hinge_loss.hidden(draws=2)
def barely_inside_the_margin(rng: Rng) -> Args:
    margins = [1 - rng.uniform(2e-6, 9e-6), *rng.uniform(1.5, 3, between(rng, 1, 3))]
    return _with_margins(rng, np.array(margins))


def _losses(y: Any, scores: Any, margin: float = 1) -> Any:
    return np.maximum(0, margin - y * scores)


mistake = hinge_loss.mistake


@mistake("You add the rows' losses up. The loss is their mean.")
def sum_instead_of_mean(y: Ints, scores: Floats) -> Any:
    return _losses(y, scores).sum()


@mistake("You return one loss a row. Return a single number: their mean.")
def mean_missing(y: Ints, scores: Floats) -> Any:
    return _losses(y, scores)


@mistake("Your rows beyond the margin get a negative loss. They should cost exactly 0.")
def floor_missing(y: Ints, scores: Floats) -> Any:
    return np.mean(1 - y * scores)


@mistake("You average first and stop at 0 afterwards. Each row needs its own floor.")
def floor_after_the_mean(y: Ints, scores: Floats) -> Any:
    return max(0, np.mean(1 - y * scores))


@mistake("You return the worst row's loss. np.max finds the largest element; see np.maximum.")
def max_for_maximum(y: Ints, scores: Floats) -> Any:
    return np.max(1 - y * scores)


@mistake("You return the worst row's loss, not the mean of all.", name="max_for_maximum")
def largest_loss(y: Ints, scores: Floats) -> Any:
    return _losses(y, scores).max()


@mistake("Your floor at 0 is a ceiling. Which of the two values should a row keep?")
def minimum_for_maximum(y: Ints, scores: Floats) -> Any:
    return np.mean(np.minimum(0, 1 - y * scores))


@mistake("Your rows beyond the margin cost something too. They should cost exactly 0.")
def absolute_value(y: Ints, scores: Floats) -> Any:
    return np.mean(np.abs(1 - y * scores))


@mistake("You charge for being on the right side. Check the sign of y times the score.")
def sign_of_the_margin(y: Ints, scores: Floats) -> Any:
    return hinge_loss(-y, scores)


@mistake("You charge for passing the margin. Check the order of your subtraction.")
def subtraction_reversed(y: Ints, scores: Floats) -> Any:
    return np.mean(np.maximum(0, y * scores - 1))


@mistake("This is the perceptron's loss. The hinge starts at a margin of 1, not 0.")
def margin_of_zero(y: Ints, scores: Floats) -> Any:
    return np.mean(_losses(y, scores, 0))


@mistake("A row on the right side still costs something if it is inside the margin.")
def only_misclassified_rows(y: Ints, scores: Floats) -> Any:
    return np.mean(_losses(y, scores) * (y * scores < 0))


@mistake(
    "A row on the right side still costs something if it is inside the margin.",
    name="only_misclassified_rows",
)
def only_rows_not_classified_rightly(y: Ints, scores: Floats) -> Any:
    return np.mean(_losses(y, scores) * (y * scores <= 0))


@mistake("You average over the rows that cost something. Those that cost 0 count too.")
def mean_of_the_violations(y: Ints, scores: Floats) -> Any:
    return _losses(y, scores).sum() / max(1, np.sum(y * scores < 1))


@mistake(
    "You average over the rows that cost something. Those that cost 0 count too.",
    name="mean_of_the_violations",
)
def mean_of_no_violations(y: Ints, scores: Floats) -> Any:
    return np.mean(_losses(y, scores)[y * scores < 1])


@mistake("This is the squared hinge. The plain one has no square.")
def squared_hinge(y: Ints, scores: Floats) -> Any:
    return np.mean(_losses(y, scores) ** 2)


@mistake("Your loss does not depend on y. Which side is the right one for a label of -1?")
def labels_ignored(y: Ints, scores: Floats) -> Any:
    return np.mean(_losses(1, scores))


@mistake("The labels are -1 and +1 already, and need no converting.")
def labels_converted(y: Ints, scores: Floats) -> Any:
    return np.mean(_losses(2 * y - 1, scores))


@mistake("The labels are -1 and +1 already, and need no converting.", name="labels_converted")
def labels_made_binary(y: Ints, scores: Floats) -> Any:
    return np.mean(_losses(y > 0, scores))


@mistake("You use only the sign of each score. Its size matters too.")
def scores_thresholded(y: Ints, scores: Floats) -> Any:
    return np.mean(_losses(y, np.sign(scores)))


@mistake("A dot product adds the rows up too early. Multiply element by element.")
def dot_product(y: Ints, scores: Floats) -> Any:
    return max(0, 1 - y @ scores)


@mistake("A row that is barely inside the margin still costs something. Compare with 1 exactly.")
def tolerance_at_the_margin(y: Ints, scores: Floats) -> Any:
    return np.mean(_losses(y, scores) * ~np.isclose(y * scores, 1))
