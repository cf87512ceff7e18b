from functools import partial

import numpy as np
from numpy.typing import NDArray

from fitlings import exercise

from .._shared.draws import Args, Floats, Rng, between, log_uniform
from ..public.rules.lines import CloseFit
from ._samples import Fit, flowers, plane


@exercise(
    compare=CloseFit(),
    hints=[
        "The intercept is one more coefficient: that of a feature which is always 1.",
        "Give X a column of ones and call the result A. The best parameters t satisfy the "
        "linear system (AᵀA) t = Aᵀy.",
        "np.column_stack builds A, and np.linalg.solve solves the system. The entry of t that "
        "belongs to the column of ones is the intercept; the others are coef.",
    ],
)
def normal_equation(
    X: NDArray[np.float64], y: NDArray[np.float64]
) -> tuple[NDArray[np.float64], float]:
    """Fit a linear model by least squares, and return (coef, intercept).

    They minimise sum((y - X @ coef - intercept)²), with no penalty of any kind.

    X: shape (n, d), with n > d and no column of ones. y: shape (n,).
    coef: shape (d,), also when d is 1. intercept: a float.

    Features range from 1e-3 to 1e3 in size and are not centred; y is on any scale.
    There is always exactly one answer: with a column of ones added, X has a
    condition number under 1e4. inv, solve, pinv, lstsq and QR are all accepted.

    >>> X = np.array([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]])
    >>> coef, intercept = normal_equation(X, np.array([5.0, 7.0, 8.0, 10.0]))
    >>> np.round(coef, 4).tolist(), round(float(intercept), 4)
    ([2.0, 3.0], 5.0)
    """
    ### BEGIN SOLUTION
    # The best plane passes through the means, so centring takes the intercept out of the system.
    x_mean, y_mean = X.mean(axis=0), y.mean()
    centred = X - x_mean
    coef = np.linalg.solve(centred.T @ centred, centred.T @ (y - y_mean))
    return coef, float(y_mean - x_mean @ coef)
    ### END SOLUTION


normal_equation.equivalent(
    "y - y_mean -> y + y_mean", because="centred columns are orthogonal to any constant"
)


def _ones_first(X: Floats) -> Floats:
    return np.column_stack([np.ones(len(X)), X])


@normal_equation.contract
def well_conditioned(X: Floats, y: Floats) -> bool:
    shapes = len(y) == len(X) > X.shape[1] > 0
    return bool(shapes and y.any() and np.linalg.cond(_ones_first(X)) < 5e3)


normal_equation.case("points on a line", X=[[1], [2], [4]], y=[5, 7, 11])
normal_equation.case("two features", X=[[1, 2], [2, 1], [3, 4], [4, 3]], y=[4, 7, 6, 9])
normal_equation.case("no line fits exactly", X=[[0], [1], [2], [3]], y=[1, 4, 3, 8])
normal_equation.case("as many points as unknowns", X=[[1, 0], [3, 2], [2, 5]], y=[6, 16, 23])


@normal_equation.hidden(draws=3)
def one_feature(rng: Rng) -> Args:
    return plane(rng, between(rng, 4, 15), 1)


@normal_equation.hidden(draws=3)
def several_features(rng: Rng) -> Args:
    return plane(rng, between(rng, 9, 20), between(rng, 2, 5))


@normal_equation.hidden(draws=3)
def correlated_iris_measurements(rng: Rng) -> Args:
    return flowers(rng)


@normal_equation.hidden(draws=3)
def features_on_different_scales(rng: Rng) -> Args:
    args = plane(rng, between(rng, 8, 16), 3)
    return dict(X=args["X"] * rng.permutation([0.2, 3, 80]), y=args["y"] * 1e4)


@normal_equation.hidden(draws=3)
def tiny_values(rng: Rng) -> Args:
    args = plane(rng, between(rng, 6, 12), 2)
    return dict(X=args["X"] * 1e-3, y=args["y"] * log_uniform(rng, 1e-11, 1e-9))


def _solve(A: Floats, y: Floats, penalty: float | Floats = 0) -> Floats:
    return np.asarray(np.linalg.solve(A.T @ A + penalty * np.eye(A.shape[1]), A.T @ y), float)


def _split(parameters: Floats) -> Fit:
    return parameters[1:], parameters[0]


def _split_last(parameters: Floats) -> Fit:
    return parameters[:-1], parameters[-1]


def _intercept_first(X: Floats, y: Floats) -> Floats:
    return _solve(_ones_first(X), y)


def _intercept_last(X: Floats, y: Floats) -> Floats:
    return np.roll(_intercept_first(X, y), -1)


def _through_the_means(coef: Floats, X: Floats, y: Floats) -> Fit:
    return coef, float(np.mean(y - X @ coef))


_no_ones = normal_equation.mistake(
    "You solve for X as it is, which forces the plane through the origin. Which column would "
    "let the system find the intercept too?",
    name="no_intercept",
)
_no_ones(lambda X, y: (_solve(X, y), 0.0))
_no_ones(lambda X, y: _solve(X, y))
_no_ones(lambda X, y: _split(_solve(X, y)))
_no_ones(lambda X, y: _split_last(_solve(X, y)))

_afterwards = normal_equation.mistake(
    "You find coef from an X that is neither centred nor given a column of ones, and add the "
    "intercept afterwards. The two depend on each other.",
    name="intercept_fitted_afterwards",
)
_afterwards(lambda X, y: _through_the_means(_solve(X, y), X, y))
_afterwards(lambda X, y: (_solve(X, y), y.mean()))
_afterwards(lambda X, y: _through_the_means(_solve(X, y - y.mean()), X, y))
_afterwards(lambda X, y: (_solve(X, y - y.mean()), y.mean()))

_wrong_end = normal_equation.mistake(
    "Is your column of ones first or last? The intercept is at that same end of the solution.",
    name="intercept_from_the_wrong_end",
)
_wrong_end(lambda X, y: _split_last(_intercept_first(X, y)))
_wrong_end(lambda X, y: _split(_intercept_last(X, y)))

_left_in = normal_equation.mistake(
    "Your coef still holds the intercept. It should have one entry for each column of X.",
    name="intercept_left_in_coef",
)
_left_in(lambda X, y: (_intercept_first(X, y), _intercept_first(X, y)[0]))
_left_in(lambda X, y: (_intercept_last(X, y), _intercept_last(X, y)[-1]))

_unsplit = normal_equation.mistake(
    "You return all the parameters in one array. Split it into the pair (coef, intercept).",
    name="parameters_not_split",
)
_unsplit(_intercept_first)
_unsplit(_intercept_last)


@normal_equation.mistake("mean(y) is the intercept for centred X only. Undo the centring.")
def centring_not_undone(X: Floats, y: Floats) -> Fit:
    return normal_equation(X, y)[0], float(y.mean())


@normal_equation.mistake("Your coef is for standardised features. Return it in the units of X.")
def scaling_not_undone(X: Floats, y: Floats) -> Fit:
    return normal_equation((X - X.mean(axis=0)) / X.std(axis=0), y)


@normal_equation.mistake("AᵀA multiplies the unknowns. To find them, solve: do not multiply by it.")
def inverse_missing(X: Floats, y: Floats) -> Fit:
    A = _ones_first(X)
    return _split(A.T @ A @ A.T @ y)


@normal_equation.mistake("`1 / M` and `M ** -1` work entry by entry. Neither is a matrix inverse.")
def elementwise_inverse(X: Floats, y: Floats) -> Fit:
    A = _ones_first(X)
    return _split(1 / (A.T @ A) @ A.T @ y)


@normal_equation.mistake(
    "Your code works only when the matrix with the column of ones is square. With more rows "
    "than unknowns, which product of it with its transpose is (d + 1, d + 1)?"
)
def needs_a_square_matrix(X: Floats, y: Floats) -> Fit:
    return _split(np.linalg.solve(_ones_first(X), y).astype(float))


@normal_equation.mistake("One slope a feature ignores their correlation. Solve for all at once.")
def features_fitted_one_by_one(X: Floats, y: Floats) -> Fit:
    centred = X - X.mean(axis=0)
    return _through_the_means(centred.T @ y / np.sum(centred**2, axis=0), X, y)


def _penalised(penalty: float, on_intercept: bool, X: Floats, y: Floats) -> Fit:
    weights = np.array([on_intercept, *[True] * X.shape[1]])
    return _split(_solve(_ones_first(X), y, penalty * weights))


for _penalty in (1e-8, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 0.1, 1):
    for _on_intercept in (True, False):
        normal_equation.mistake(
            "Adding to the diagonal, however little, makes this ridge regression, and shrinks "
            "the coefficients of small features. The system can always be solved as it is.",
            name="penalty_added",
        )(partial(_penalised, _penalty, _on_intercept))
