import numpy as np
from numpy.typing import NDArray

from fitlings import exercise

from .._shared.draws import Args, Ints, Rng, between, labels
from ..public.datasets import iris


@exercise(
    hints=[
        "A prediction is right or wrong. How far apart two labels are means nothing.",
        "Comparing two arrays with == gives True or False at each position.",
        "True counts as 1 and False as 0, so what is the mean of such an array?",
    ],
)
def accuracy(y_true: NDArray[np.int64], y_pred: NDArray[np.int64]) -> float:
    """Return the share of the predictions that are right.

        accuracy = (number of positions i where y_pred[i] equals y_true[i]) / n

    y_true, y_pred: class labels of shape (n,). Labels are any integers, negative
    or large (1e8), in any number of classes. Returns a float from 0 to 1.

    >>> round(float(accuracy(np.array([7, 7, 2, 5]), np.array([7, 2, 2, 5]))), 4)
    0.75
    """
    ### BEGIN SOLUTION
    is_right = y_true == y_pred
    return float(is_right.mean())
    ### END SOLUTION


@accuracy.contract
def same_length(y_true: Ints, y_pred: Ints) -> bool:
    return len(y_true) == len(y_pred) > 1


accuracy.case("two classes", y_true=[1, 0, 1, 1, 0], y_pred=[1, 0, 0, 1, 1])
accuracy.case("three classes", y_true=[2, 5, 5, 5, 9, 9], y_pred=[2, 5, 9, 5, 2, 9])
accuracy.case("all right", y_true=[-1, 1, 1], y_pred=[-1, 1, 1])
accuracy.case("all wrong", y_true=[3, 4], y_pred=[4, 3])


def _partly_right(rng: Rng, y: Ints) -> Args:
    """Under half of the labels give way to that of a sample from another class."""
    y_pred = y.copy()
    for index in rng.choice(len(y), between(rng, 1, (len(y) - 1) // 2), replace=False):
        others = y[y != y[index]]
        y_pred[index] = rng.choice(others) if len(others) else y[index] + 1
    return dict(y_true=y, y_pred=y_pred)


@accuracy.hidden(draws=4)
def two_classes(rng: Rng) -> Args:
    return _partly_right(rng, rng.integers(0, 2, between(rng, 9, 30)))


@accuracy.hidden(draws=5)
def many_classes(rng: Rng) -> Args:
    return _partly_right(rng, labels(rng, between(rng, 9, 40), between(rng, 3, 6)))


@accuracy.hidden(draws=4)
def one_common_class(rng: Rng) -> Args:
    y = labels(rng, between(rng, 20, 40), 3)
    return _partly_right(rng, np.where(rng.random(len(y)) < 0.7, y[0], y))


@accuracy.hidden(draws=3)
def large_labels(rng: Rng) -> Args:
    return _partly_right(rng, labels(rng, between(rng, 6, 20), 3) + 10**8)


@accuracy.hidden(draws=3)
def iris_species(rng: Rng) -> Args:
    X, species = iris()
    rows = rng.choice(len(X), between(rng, 15, 40), replace=False)
    return dict(y_true=species[rows], y_pred=np.digitize(X[rows, 0], [5.5, 6.2]))


@accuracy.mistake("Return a share from 0 to 1, not a percentage.")
def percentage(y_true: Ints, y_pred: Ints) -> float:
    return 100 * accuracy(y_true, y_pred)


@accuracy.mistake("You count the right predictions. What turns a count into a share?")
def count_instead_of_share(y_true: Ints, y_pred: Ints) -> float:
    return float(np.sum(y_true == y_pred))


@accuracy.mistake("That is the share of WRONG predictions.")
def error_rate(y_true: Ints, y_pred: Ints) -> float:
    return 1 - accuracy(y_true, y_pred)


@accuracy.mistake(
    "You give 1 if every prediction is right, and else 0. Do you divide with //, or compare the "
    "arrays as wholes?"
)
def all_or_nothing(y_true: Ints, y_pred: Ints) -> float:
    return float(np.array_equal(y_true, y_pred))


@accuracy.mistake("You return a verdict for each sample. Reduce them to one number.")
def not_averaged(y_true: Ints, y_pred: Ints) -> NDArray[np.bool_]:
    return np.equal(y_true, y_pred)


@accuracy.mistake("You average over classes, which is balanced accuracy. Every SAMPLE counts once.")
def averaged_over_classes(y_true: Ints, y_pred: Ints) -> float:
    return float(np.mean([np.mean(y_pred[y_true == label] == label) for label in set(y_true)]))


@accuracy.mistake("Labels are exact: two that are close are still different classes.")
def labels_compared_with_tolerance(y_true: Ints, y_pred: Ints) -> float:
    return float(np.isclose(y_true, y_pred).mean())


@accuracy.mistake("Divide by the number of samples, not of classes.")
def divided_by_the_classes(y_true: Ints, y_pred: Ints) -> float:
    return count_instead_of_share(y_true, y_pred) / len(set(y_true))


_binary = accuracy.mistake(
    "Your code suits the labels 0 and 1 only. Labels may be any integers: just ask whether two "
    "are equal.",
    name="labels_assumed_binary",
)
_binary(lambda y, guess: np.mean((y == guess) & np.isin(y, [0, 1])))
_binary(lambda y, guess: np.mean((y != 0) == (guess != 0)))
_binary(lambda y, guess: np.mean((y > 0) == (guess > 0)))
_binary(lambda y, guess: np.mean((y == 1) == (guess == 1)))
_binary(lambda y, guess: np.mean(y == (guess >= 0.5)))
_binary(lambda y, guess: 1 - np.mean(np.abs(y - guess)))
_binary(lambda y, guess: 1 - np.mean((y - guess) ** 2))

_positives = accuracy.mistake(
    "A right prediction counts whatever its class, 0 included.", name="only_positives_counted"
)
_positives(lambda y, guess: np.mean((y == guess) & (y == 1)))
_positives(lambda y, guess: np.mean((y == guess) & (y != 0)))

_unpaired = accuracy.mistake(
    "Compare each prediction with the label at the SAME position.", name="positions_ignored"
)
_unpaired(lambda y, guess: np.isin(guess, y).mean())
_unpaired(lambda y, guess: np.isin(y, guess).mean())
_unpaired(lambda y, guess: np.mean(np.sort(y) == np.sort(guess)))
_unpaired(lambda y, guess: np.mean(y[:, None] == guess))
_unpaired(lambda y, guess: len(set(y) & set(guess)) / len(set(y)))
_unpaired(lambda y, guess: len(set(y) & set(guess)) / len(y))

_skipped = accuracy.mistake(
    "Your loop misses a sample. Where does it start and stop?", name="sample_skipped"
)
_skipped(lambda y, guess: np.sum((y == guess)[1:]) / len(y))
_skipped(lambda y, guess: np.sum((y == guess)[:-1]) / len(y))
