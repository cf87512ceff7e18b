import numpy as np
from numpy.typing import NDArray

from fitlings import exercise

from .._shared.draws import Args, Floats, Rng
from ..public.rules.objectives import SparseRegression
from ._sparse import (
    Fit,
    Problem,
    add_equivalent_mutants,
    add_sparse_mistakes,
    petal_lengths,
    regression,
    well_conditioned,
)


@exercise(
    compare=SparseRegression(),
    seconds=10,
    hints=[
        "|w| has no slope at 0, so there is no closed form, and plain gradient steps hop over 0. "
        "Your soft_threshold is the missing piece.",
        "One way (ISTA): take a gradient step on the squared error alone, then soft-threshold w, "
        "but not b, by the step size times alpha. Repeat.",
        "Another (coordinate descent): centre X and y. For each column in turn, take the residual "
        "without that column's part, average its product with the column, soft-threshold that by "
        "alpha, and divide by the column's mean square. Repeat until nothing moves; then find b.",
    ],
)
def lasso(
    X: NDArray[np.float64], y: NDArray[np.float64], alpha: float
) -> tuple[NDArray[np.float64], float]:
    """Fit the lasso. Return (coef, intercept), the w and b that minimise

        sum((y - X @ w - b)²) / (2n) + alpha * sum(|w|)

    X: shape (n, d), with d <= 4 and d < n <= 20. y: shape (n,), not constant.
    0.05 <= alpha <= 5. coef: shape (d,). intercept: a float, which is not penalised.

    The data is of order 1, but neither centred nor standardised. Do not rescale the columns:
    none is constant, or nearly a mix of the others.
    Any solver passes if its objective is within 0.01% of the lowest. Enough for that: 2,000
    soft-thresholded gradient steps of size 0.1, or 200 rounds of coordinate descent.

    >>> X, y = np.array([[0.0], [2.0]]), np.array([1.0, 5.0])
    >>> coef, intercept = lasso(X, y, 0.5)  # least squares has slope 2
    >>> np.round(coef, 1).tolist(), round(float(intercept), 1)
    ([1.5], 1.5)
    """
    ### BEGIN SOLUTION
    x_mean = X.mean(axis=0)
    centred = X - x_mean  # which takes the intercept out of the problem
    coef = np.zeros(X.shape[1])
    for _ in range(1000):
        before = coef.copy()
        # With the others held still, the best value of one coefficient has a closed form.
        for j, column in enumerate(centred.T):
            coef[j] = 0
            pull = np.mean(column * (y - centred @ coef))
            coef[j] = np.sign(pull) * max(abs(pull) - alpha, 0) / np.mean(column**2)
        if np.abs(coef - before).max() < 1e-8:
            break
    return coef, float(y.mean() - x_mean @ coef)
    ### END SOLUTION


lasso.contract(well_conditioned)
add_equivalent_mutants(lasso)

lasso.case("a line", X=[[0], [1], [2]], y=[3, 6, 9], alpha=0.5)
lasso.case("a weak feature gets 0", X=[[0, 0], [0, 1], [2, 0], [2, 1]], y=[8, 9, 2, 3], alpha=0.4)
lasso.case(
    "correlated features and an idle one",
    X=[[-1, -1, 1], [0, -1, -1], [0, 1, 1], [2, 1, 1], [1, 2, -1], [-1, 0, -1]],
    y=[3, 6, 2, 8, 3, 1],
    alpha=0.1,
)
lasso.case("a penalty that zeroes everything", X=[[0], [1], [2]], y=[1, 2, 6], alpha=3)


@lasso.hidden(draws=3)
def a_weak_penalty(rng: Rng) -> Args:
    return regression(rng, rng.uniform(0.05, 0.12))


@lasso.hidden(draws=3)
def a_strong_penalty(rng: Rng) -> Args:
    return regression(rng, rng.uniform(0.5, 1.5))


@lasso.hidden(draws=3)
def correlated_features(rng: Rng) -> Args:
    return regression(rng, rng.uniform(0.1, 0.4), shared=0.6)


@lasso.hidden(draws=3)
def iris_petal_lengths(rng: Rng) -> Args:
    return petal_lengths(rng)


add_sparse_mistakes(lasso)
_RIDGE = "Your penalty is on w², which is ridge regression. The lasso's is on |w|."


@lasso.mistake(_RIDGE)
def squared_penalty(X: Floats, y: Floats, alpha: float) -> Fit:
    return Problem(X, y, 0, alpha).fit()


@lasso.mistake(_RIDGE, name="squared_penalty")
def whole_squared_penalty(X: Floats, y: Floats, alpha: float) -> Fit:
    return Problem(X, y, 0, 2 * alpha).fit()


@lasso.mistake(_RIDGE, name="squared_penalty")
def closed_form_ridge(X: Floats, y: Floats, alpha: float) -> Fit:
    return Problem(X, y, 0, alpha / len(y)).fit()
