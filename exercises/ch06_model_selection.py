"""Model selection: splits, overfitting and hyperparameters

Each function must return its result and leave its arguments unchanged.
Check your answers with: pytest grader/ -k ch06_model_selection
"""

import numpy as np
from numpy.typing import NDArray


def train_test_split(
    n: int, test_fraction: float, seed: int
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Split the rows 0, 1, ..., n - 1 at random, and return (train_indices, test_indices).

    Every row is in exactly one of the two 1-D arrays, in any order. The test set
    has ceil(n * test_fraction) rows, drawn at random from all n. Neither set will be
    empty, and rounding errors cannot change the sizes: test_fraction is a multiple
    of 1/8, or that product is clearly not whole. Any random generator is accepted.

    The same seed must always give the same split, and for n ≥ 30 another seed must
    give another split: the grader calls your function several times to check both.
    seed is an integer from 0 to a billion, and 0 is a seed like any other.

    >>> train, test = train_test_split(10, 0.22, seed=1)  # 2.2 rounds up
    >>> len(train), len(test)
    (7, 3)
    >>> sorted(int(row) for row in [*train, *test])
    [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
    """
    raise NotImplementedError  # replace this line with your code


def kfold_indices(n: int, k: int) -> list[tuple[NDArray[np.int64], NDArray[np.int64]]]:
    """Return a list of k pairs (train_indices, test_indices), for cross-validation.

    Cut the rows 0, 1, ..., n - 1 into k consecutive folds, without shuffling. The
    first n % k folds have n // k + 1 rows, and the others n // k. Pair i tests on
    fold i and trains on all the other rows. Both 1-D arrays are in ascending order.

    2 ≤ k ≤ n.

    >>> for train, test in kfold_indices(5, 3):
    ...     print([int(row) for row in train], [int(row) for row in test])
    [2, 3, 4] [0, 1]
    [0, 1, 4] [2, 3]
    [0, 1, 2, 3] [4]
    """
    raise NotImplementedError  # replace this line with your code


def diagnose_fit(train_score: float, test_score: float, min_score: float, max_gap: float) -> str:
    """Return "underfit", "overfit" or "good": the first of these that applies.

        "underfit"  train_score is below min_score
        "overfit"   train_score - test_score is above max_gap
        "good"      otherwise

    Both comparisons are strict: a value exactly at its limit is fine, and one beyond
    it, by however little, is not. Near a limit the numbers are ones that floats hold
    exactly, so use no tolerance. Higher scores are better, and they may be negative.
    max_gap ≥ 0. A test score above the training score is no sign of either fault.

    >>> diagnose_fit(train_score=0.99, test_score=0.6, min_score=0.8, max_gap=0.1)
    'overfit'
    """
    raise NotImplementedError  # replace this line with your code


def select_alpha(
    X_train: NDArray[np.float64],
    y_train: NDArray[np.float64],
    X_val: NDArray[np.float64],
    y_val: NDArray[np.float64],
    alphas: NDArray[np.float64],
) -> float:
    """Return the value in `alphas` whose ridge model has the best R² on the validation rows.

    For each α, fit w and b on the training rows alone, with the features as they
    are, to minimise sum((y_train - X_train @ w - b)²) + α * sum(w²). The intercept b
    is not penalised. Then score the prediction X_val @ w + b by

        R² = 1 - sum((y_val - prediction)²) / sum((y_val - mean(y_val))²)

    Every R² may be negative. On an exact tie, as when y_train is all 0, return the α
    that comes first in `alphas`; otherwise the best R² leads by more than 1e-4.
    You may import your own answers to other chapters.

    X_train: shape (n, d); d < 10 may exceed n. y_train: (n,). X_val: (m, d).
    y_val: (m,), not all equal. alphas: 1-D, from 1e-3 to 1e4, in any order.
    Features and targets are of order 1 to 10, and not centred.

    >>> X, y = np.array([[0.0], [2.0]]), np.array([0.0, 4.0])
    >>> float(select_alpha(X, y, X, np.array([1.0, 3.0]), np.array([0.1, 2.0, 50.0])))
    2.0
    """
    raise NotImplementedError  # replace this line with your code


def early_stopping(val_losses: NDArray[np.float64], patience: int) -> int:
    """Return the index of the best epoch seen by the time that training stops.

    Go through the epochs from index 0. An epoch improves if its loss is strictly
    lower than every loss before it, by however little; an equal loss does not.
    Training stops after `patience` epochs in a row that do not improve, or else at
    the end. Later losses are never seen. The best epoch is the last that improved.

    val_losses: shape (epochs,), not empty, from 1e-30 to 1e30 in size, or 0, or negative.
    patience ≥ 1, and it may exceed the number of epochs.

    >>> int(early_stopping(np.array([5.0, 3.0, 4.0, 3.5, 1.0]), patience=2))  # 1.0 is not seen
    1
    """
    raise NotImplementedError  # replace this line with your code


def bias_variance(
    predictions: NDArray[np.float64], y_true: NDArray[np.float64]
) -> tuple[float, float]:
    """Split the mean squared error of several models into (bias_squared, variance).

    predictions[m, i] is what model m predicts at point i. With average[i] the mean of
    the models' predictions at point i,

        bias_squared = mean over i of (average[i] - y_true[i])²
        variance     = mean over i and m of (predictions[m, i] - average[i])²

    This is the population variance, so a single model has a variance of 0.

    predictions: shape (models, n). y_true: shape (n,). Values range from 1e-10 to 1e6
    in size, and their errors are of the same order. Returns two floats.

    >>> predictions = np.array([[1.0, 2.0], [3.0, 6.0]])  # averages 2 and 4
    >>> [round(float(part), 4) for part in bias_variance(predictions, np.array([2.0, 0.0]))]
    [8.0, 2.5]
    """
    raise NotImplementedError  # replace this line with your code
