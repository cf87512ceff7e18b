from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitlings import Close, exercise

from .._shared.draws import Args, Floats, Ints, Rng, between, log_uniform


@exercise(
    compare=Close(atol=0, of_largest=1e-9),
    hints=[
        "Each training row votes for its own label, more loudly the more it resembles the query.",
        "A training row's weight is its alpha times its label, whatever the query.",
        "Row i of K holds query i's likeness to every training row, so one matrix product with "
        "the weights gives all the sums. Add the bias once.",
    ],
)
def svm_decision(
    K: NDArray[np.float64], y: NDArray[np.int64], alphas: NDArray[np.float64], bias: float
) -> NDArray[np.float64]:
    """Return a kernel SVM's decision value for each query: not its sign, but the value itself.

        result[i] = sum over j of alphas[j] * y[j] * K[i, j], plus bias

    K: shape (m, n), the kernel of m queries against n training rows.
    y: shape (n,), the training labels, -1 or +1. alphas: shape (n,), at least 0.
    Even an alpha of 1e-20 counts, since K may be as large as 1e20. Returns shape (m,).

    >>> K, y = np.array([[1.0, 0.5]]), np.array([1, -1])
    >>> np.round(svm_decision(K, y, np.array([2.0, 2.0]), 0.25), 6).tolist()  # 2 - 1 + 0.25
    [1.25]
    """
    ### BEGIN SOLUTION
    return K @ (alphas * y) + bias
    ### END SOLUTION


svm_decision.equivalent("alphas * y -> alphas / y", because="the labels are -1 and +1")


@svm_decision.contract
def one_alpha_a_column(K: Floats, y: Ints, alphas: Floats, bias: float) -> bool:
    if not (K.size and K.shape[1] == len(y) == len(alphas)):
        return False
    return bool(np.abs(svm_decision(K, y, alphas, bias)).max() > 1e-3 * (np.abs(K) @ alphas).max())


svm_decision.case(
    "two queries", K=[[1, 0.5, 2], [0, 3, 1]], y=[1, -1, 1], alphas=[0.5, 2, 1.5], bias=0.25
)
svm_decision.case("a square kernel", K=[[1, 4], [2, 0]], y=[-1, 1], alphas=[3, 3], bias=-2)
svm_decision.case(
    "a row that is no support vector", K=[[2, 9, 5]], y=[1, 1, -1], alphas=[0.5, 0, 0.5], bias=4
)


def _model(rng: Rng, queries: int, n: int) -> Args:
    """As after a fit, the two classes' alphas have the same total, and some alpha is 0."""
    y = np.array([1, -1, *rng.choice([-1, 1], n - 2)])
    alphas = np.append(rng.uniform(0.2, 2, n - 1), 0)
    alphas[y > 0] *= alphas[y < 0].sum() / alphas[y > 0].sum()
    order = rng.permutation(n)
    bias = rng.choice([-1, 1]) * rng.uniform(0.3, 2)
    return dict(K=rng.normal(0.5, 1, (queries, n)), y=y[order], alphas=alphas[order], bias=bias)


@svm_decision.hidden(draws=4)
def fewer_queries_than_training_rows(rng: Rng) -> Args:
    return _model(rng, between(rng, 1, 4), between(rng, 5, 12))


@svm_decision.hidden(draws=3)
def more_queries_than_training_rows(rng: Rng) -> Args:
    return _model(rng, between(rng, 7, 12), between(rng, 3, 6))


@svm_decision.hidden(draws=3)
def as_many_queries_as_training_rows(rng: Rng) -> Args:
    n = between(rng, 3, 8)
    return _model(rng, n, n)


@svm_decision.hidden(draws=3)
def a_large_kernel_and_tiny_alphas(rng: Rng) -> Args:
    K, y, alphas, bias = _model(rng, between(rng, 2, 4), between(rng, 5, 9)).values()
    # One alpha stays as it is, so that the others are tiny beside it too.
    scale = np.where(alphas == alphas.max(), 1, log_uniform(rng, 1e18, 1e19))
    return dict(K=K * scale, y=y, alphas=alphas / scale, bias=bias)


mistake = svm_decision.mistake


@mistake("Your result does not depend on the bias.")
def bias_missing(K: Floats, y: Ints, alphas: Floats, bias: float) -> Any:
    return svm_decision(K, y, alphas, 0)


@mistake("You subtract the bias. Here it is added.")
def bias_subtracted(K: Floats, y: Ints, alphas: Floats, bias: float) -> Any:
    return svm_decision(K, y, alphas, -bias)


@mistake("You add the bias once for every training row. It belongs outside the sum.")
def bias_inside_the_sum(K: Floats, y: Ints, alphas: Floats, bias: float) -> Any:
    return svm_decision(K, y, alphas, bias * len(y))


@mistake("You add the bias to the weights. It belongs outside the sum.", name="bias_inside_the_sum")
def bias_added_to_the_weights(K: Floats, y: Ints, alphas: Floats, bias: float) -> Any:
    return K @ (alphas * y + bias)


@mistake("All your training rows vote for +1. Where do their labels come in?")
def labels_ignored(K: Floats, y: Ints, alphas: Floats, bias: float) -> Any:
    return K @ alphas + bias


@mistake("All your training rows vote equally loudly. Where do the alphas come in?")
def alphas_ignored(K: Floats, y: Ints, alphas: Floats, bias: float) -> Any:
    return K @ y + bias


@mistake("Only the support vectors vote, but each as loudly as its alpha.", name="alphas_ignored")
def support_vectors_unweighted(K: Floats, y: Ints, alphas: Floats, bias: float) -> Any:
    return K @ (y * (alphas > 0)) + bias


@mistake("The labels are -1 and +1 already, and need no converting.")
def labels_converted(K: Floats, y: Ints, alphas: Floats, bias: float) -> Any:
    return svm_decision(K, 2 * y - 1, alphas, bias)


@mistake("You return the predicted class. Return the value whose sign that is.")
def sign_returned(K: Floats, y: Ints, alphas: Floats, bias: float) -> Any:
    return np.sign(svm_decision(K, y, alphas, bias))


@mistake("You add down the columns of K. A query is a row, so add along each row.")
def kernel_transposed(K: Floats, y: Ints, alphas: Floats, bias: float) -> Any:
    return (alphas * y) @ K + bias


@mistake("You add down the columns of K. A query is a row, so add along each row.")
def wrong_axis(K: Floats, y: Ints, alphas: Floats, bias: float) -> Any:
    return np.sum(K * alphas * y, axis=0) + bias


@mistake("You weight the entries of K, but never add each row's up.")
def sum_missing(K: Floats, y: Ints, alphas: Floats, bias: float) -> Any:
    return K * alphas * y + bias


@mistake("You add up the whole table. Each query needs a sum of its own.")
def summed_over_everything(K: Floats, y: Ints, alphas: Floats, bias: float) -> Any:
    return np.sum(K * alphas * y) + bias


@mistake("You average the votes. The decision value adds them up.")
def mean_instead_of_sum(K: Floats, y: Ints, alphas: Floats, bias: float) -> Any:
    return svm_decision(K, y, alphas / len(y), bias)


@mistake("@ and * run from left to right, so your labels multiply the sums. Add brackets.")
def labels_applied_after_the_sum(K: Floats, y: Ints, alphas: Floats, bias: float) -> Any:
    return K @ alphas * y + bias


@mistake("You drop the rows with a tiny alpha. Beside a large kernel they matter: keep them all.")
def small_alphas_dropped(K: Floats, y: Ints, alphas: Floats, bias: float) -> Any:
    return svm_decision(K, y, alphas * (alphas > 1e-8), bias)
