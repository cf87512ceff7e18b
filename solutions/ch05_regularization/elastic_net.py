from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from fitlings import exercise

from .._shared.draws import Args, Rng
from ..public.rules.objectives import SparseRegression
from ._sparse import (
    PENALISED_INTERCEPT,
    Problem,
    add_equivalent_mutants,
    add_sparse_mistakes,
    penalised_intercept,
    petal_lengths,
    regression,
    well_conditioned,
)


@exercise(
    compare=SparseRegression(),
    seconds=10,
    hints=[
        "Start from your lasso. Give the two penalties a strength each, and note which is smooth.",
        "The squared penalty has an ordinary gradient, so it belongs with the squared error. Only "
        "the strength of the |w| penalty goes into the threshold.",
        "In ISTA, add the squared penalty's strength times w to the gradient. In coordinate "
        "descent, add that strength to the mean square that you divide by.",
    ],
)
def elastic_net(
    X: NDArray[np.float64], y: NDArray[np.float64], alpha: float, l1_ratio: float
) -> tuple[NDArray[np.float64], float]:
    """Fit the elastic net. Return (coef, intercept), the w and b that minimise

        sum((y - X @ w - b)²) / (2n)
            + alpha * l1_ratio * sum(|w|) + alpha * (1 - l1_ratio) * sum(w²) / 2

    X: shape (n, d), with d <= 4 and d < n <= 20. y: shape (n,), not constant.
    0.05 <= alpha <= 5. 0 <= l1_ratio <= 1, both ends included: 1 is the lasso.
    coef: shape (d,). intercept: a float, which is not penalised.

    The data is of order 1, but neither centred nor standardised. Do not rescale the columns:
    none is constant, or nearly a mix of the others.
    Any solver passes if its objective is within 0.01% of the lowest. Enough for that: 2,000
    soft-thresholded gradient steps of size 0.1, or 200 rounds of coordinate descent.

    >>> X, y = np.array([[0.0], [2.0]]), np.array([1.0, 5.0])
    >>> coef, intercept = elastic_net(X, y, 1.0, 0.5)  # least squares has slope 2
    >>> np.round(coef, 1).tolist(), round(float(intercept), 1)
    ([1.0], 2.0)
    """
    ### BEGIN SOLUTION
    l1, l2 = alpha * l1_ratio, alpha * (1 - l1_ratio)
    x_mean = X.mean(axis=0)
    centred = X - x_mean  # which takes the intercept out of the problem
    coef = np.zeros(X.shape[1])
    for _ in range(1000):
        before = coef.copy()
        # As in the lasso, but the squared penalty makes each coefficient stiffer.
        for j, column in enumerate(centred.T):
            coef[j] = 0
            pull = np.mean(column * (y - centred @ coef))
            coef[j] = np.sign(pull) * max(abs(pull) - l1, 0) / (np.mean(column**2) + l2)
        if np.abs(coef - before).max() < 1e-8:
            break
    return coef, float(y.mean() - x_mean @ coef)
    ### END SOLUTION


elastic_net.contract(well_conditioned)
add_equivalent_mutants(elastic_net)

elastic_net.case("a line", X=[[0], [1], [2]], y=[3, 6, 9], alpha=2, l1_ratio=0.25)
elastic_net.case(
    "a weak feature gets 0",
    X=[[0, 0], [0, 1], [2, 0], [2, 1]],
    y=[8, 9, 2, 3],
    alpha=0.5,
    l1_ratio=0.8,
)
elastic_net.case(
    "correlated features and an idle one",
    X=[[-1, -1, 1], [0, -1, -1], [0, 1, 1], [2, 1, 1], [1, 2, -1], [-1, 0, -1]],
    y=[3, 6, 2, 8, 3, 1],
    alpha=0.2,
    l1_ratio=0.6,
)
elastic_net.case("only the squared penalty", X=[[0], [3]], y=[7, 1], alpha=0.75, l1_ratio=0)
elastic_net.case("only the lasso's penalty", X=[[0], [3]], y=[7, 1], alpha=0.75, l1_ratio=1)


@elastic_net.hidden(draws=3)
def a_weak_penalty(rng: Rng) -> Args:
    return {**regression(rng, rng.uniform(0.05, 0.2)), "l1_ratio": rng.uniform(0.2, 0.8)}


@elastic_net.hidden(draws=3)
def a_strong_penalty_on_correlated_features(rng: Rng) -> Args:
    return {**regression(rng, rng.uniform(1.2, 2.5), 0.6), "l1_ratio": rng.uniform(0.1, 0.4)}


@elastic_net.hidden(draws=2)
def an_l1_ratio_of_0(rng: Rng) -> Args:
    return {**regression(rng, rng.uniform(0.2, 0.8)), "l1_ratio": 0.0}


@elastic_net.hidden(draws=2)
def an_l1_ratio_of_1(rng: Rng) -> Args:
    return {**regression(rng, rng.uniform(0.2, 0.8)), "l1_ratio": 1.0}


@elastic_net.hidden(draws=3)
def iris_petal_lengths(rng: Rng) -> Args:
    return {**petal_lengths(rng), "l1_ratio": rng.uniform(0.6, 0.9)}


add_sparse_mistakes(elastic_net)
for _by_l1 in (True, False):
    elastic_net.mistake(*PENALISED_INTERCEPT[::-1])(
        lambda *args, by_l1=_by_l1: penalised_intercept(Problem.of(*args), by_l1, not by_l1)
    )


def _strengths(name: str, hint: str, *forms: Callable[..., tuple[float, float]]) -> None:
    """Add a mistake in the strengths of the |w| and w²/2 penalties, given alpha, ratio and n."""
    for form in forms:
        elastic_net.mistake(hint, name)(
            lambda X, y, alpha, r, form=form: Problem(X, y, *form(alpha, r, len(y))).fit()
        )


_strengths(
    "ratio_reversed",
    "Your two penalties have each other's share. Which one does l1_ratio = 1 leave?",
    lambda a, r, n: (a * (1 - r), a * r),
)
_strengths(
    "squared_penalty_doubled",
    "Your squared penalty is twice too strong. What is the derivative of w²/2?",
    lambda a, r, n: (a * r, 2 * a * (1 - r)),
)
_strengths(
    "squared_penalty_halved",
    "Your squared penalty is half as strong as it should be. What is the derivative of w²/2?",
    lambda a, r, n: (a * r, a * (1 - r) / 2),
)
_strengths(
    "squared_penalty_missing",
    "This is a lasso. Where does the penalty on w² enter your updates?",
    lambda a, r, n: (a * r, 0),
    lambda a, r, n: (a, 0),
)
_strengths(
    "absolute_penalty_missing",
    "This is ridge regression. Where does the penalty on |w| enter your updates?",
    lambda a, r, n: (0, a * (1 - r)),
    lambda a, r, n: (0, a),
)
_strengths(
    "share_of_alpha_missing",
    "The two penalties split alpha between them by l1_ratio. Does each of yours get its share?",
    lambda a, r, n: (a, a * (1 - r)),
    lambda a, r, n: (a * r, a),
    lambda a, r, n: (a, a),
    lambda a, r, n: (a * r, a * r),
    lambda a, r, n: (a / 2, a / 2),
)
_strengths(
    "alpha_missing_from_a_penalty",
    "alpha multiplies both penalties. One of yours goes without it.",
    lambda a, r, n: (a * r, 1 - r),
    lambda a, r, n: (r, a * (1 - r)),
)
_strengths(
    "one_penalty_off_by_n",
    "One of your penalties is off by a factor of n. If you sum over the rows, both need an n; "
    "if you average, neither does.",
    lambda a, r, n: (a * r, a * (1 - r) / n),
    lambda a, r, n: (a * r / n, a * (1 - r)),
    lambda a, r, n: (a * r, a * (1 - r) * n),
    lambda a, r, n: (a * r, a * (1 - r) if r else a / n),  # in a shortcut to ridge regression
)
_strengths(
    "threshold_not_scaled_by_the_step",
    "After a gradient step, the threshold must be multiplied by that step's size as well.",
    lambda a, r, n: (100 * a * r, a * (1 - r)),
)
