from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitlings import Close, exercise

from .._shared.draws import Args, Floats, Rng, between, log_uniform, off_centre


@exercise(
    compare=Close(atol=0),
    hints=[
        "For each α: fit on the training rows, then score on the validation rows.",
        "Centre X_train and y_train by their own means. Ridge's coefficients then solve "
        "(XᵀX + αI) w = Xᵀy, and the intercept takes the plane through the training means.",
        "Collect one R² for each α. np.argmax gives the position of the first best one, even "
        "if all are negative; return the α at that position.",
    ],
)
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
    ### BEGIN SOLUTION
    x_mean, y_mean = X_train.mean(axis=0), y_train.mean()
    centred = X_train - x_mean

    def validation_error(alpha: float) -> float:
        penalised = centred.T @ centred + alpha * np.eye(len(x_mean))
        coef = np.linalg.solve(penalised, centred.T @ y_train)
        prediction = (X_val - x_mean) @ coef + y_mean
        return float(np.linalg.norm(y_val - prediction))

    # R²'s denominator is the same for every α, so the least error is the best R².
    return float(min(alphas, key=validation_error))  # min keeps the first of a tie
    ### END SOLUTION


def _coefs(X: Floats, y: Floats, alphas: Floats) -> Any:
    """Ridge through the origin: one row for each α."""
    return np.linalg.solve(X.T @ X + alphas[:, None, None] * np.eye(X.shape[1]), X.T @ y)


def _predict(X: Floats, y: Floats, X_new: Floats, alphas: Floats) -> Any:
    return _coefs(X - X.mean(axis=0), y, alphas) @ (X_new - X.mean(axis=0)).T + y.mean()


def _r2(y: Floats, predictions: Floats) -> Any:
    return 1 - np.mean((y - predictions) ** 2, axis=-1) / y.var(axis=-1)


def _scores(X_train: Floats, y_train: Floats, X_val: Floats, y_val: Floats, alphas: Floats) -> Any:
    return _r2(y_val, _predict(X_train, y_train, X_val, alphas))


@select_alpha.contract
def one_clear_winner_or_an_exact_tie(
    X_train: Floats, y_train: Floats, X_val: Floats, y_val: Floats, alphas: Floats
) -> bool:
    rows = len(X_train) == len(y_train) > 1 and len(X_val) == len(y_val) > 1
    if not (rows and X_train.shape[1] == X_val.shape[1] > 0 and np.ptp(y_val) > 0):
        return False
    if not (len(alphas) > 1 and alphas.min() >= 1e-3 and alphas.max() <= 1e4):
        return False
    second, best = np.sort(_scores(X_train, y_train, X_val, y_val, alphas))[-2:]
    return bool(best - second > 1e-4 * max(1, 1 - second) or not y_train.any())


_line = dict(X_train=[[1], [3]], y_train=[4, 8], X_val=[[0], [3], [5]])
select_alpha.case("some shrinkage helps", **_line, y_val=[4, 7, 9], alphas=[0.1, 0.5, 2, 8, 50])
select_alpha.case("the last is best", **_line, y_val=[2, 8, 12], alphas=[8, 50, 2, 0.1])
select_alpha.case("steeper validation rows", **_line, y_val=[-3, 9, 17], alphas=[2, 0.1, 8, 50])
select_alpha.case("every R² is negative", **_line, y_val=[11, 11, 12], alphas=[0.1, 50, 2, 0.5])
select_alpha.case(
    "two features",
    X_train=[[1, 0], [2, 4], [5, 1], [7, 6]],
    y_train=[3, 9, 6, 14],
    X_val=[[0, 2], [6, 2], [4, 7]],
    y_val=[6, 8, 11],
    alphas=[0.5, 1, 2, 4, 8, 16, 32, 64],
)
select_alpha.case("a tie", **dict(_line, y_train=[0, 0]), y_val=[1, 2, 4], alphas=[2, 0.5, 8, 1])


def _search(rng: Rng, n: int, d: int, *, shuffled: bool = True, bias: float = 0) -> Args:
    """Validation targets that an α inside the grid predicts best, but for a constant `bias`."""
    X = off_centre(rng, n, d)
    y = X @ rng.normal(0, 2, d) + rng.normal(rng.uniform(5, 10), 1, n)
    X_val = rng.normal(0, 2, (between(rng, 5, 9), d))
    X_val += X.mean(axis=0) + (-X_val.mean(axis=0) if bias else rng.normal(0, 2, d))
    alphas = np.round(n * log_uniform(rng, 0.1, 0.4) * np.geomspace(1, 16, 7), 2).astype(float)
    y_val = _predict(X, y, X_val, alphas)[between(rng, 1, 5)]
    y_val += y_val.std() * (bias or rng.normal(0, 0.2, len(y_val)))
    alphas = rng.permutation(alphas) if shuffled else alphas
    return dict(X_train=X, y_train=y, X_val=X_val, y_val=y_val, alphas=alphas)


@select_alpha.hidden(draws=6)
def rising_alphas(rng: Rng) -> Args:
    return _search(rng, between(rng, 8, 20), between(rng, 2, 4), shuffled=False)


@select_alpha.hidden(draws=6)
def alphas_in_any_order(rng: Rng) -> Args:
    return _search(rng, between(rng, 8, 20), between(rng, 1, 4))


@select_alpha.hidden(draws=5)
def more_features_than_rows(rng: Rng) -> Args:
    return _search(rng, between(rng, 4, 5), between(rng, 6, 8))


@select_alpha.hidden(draws=5)
def every_score_negative(rng: Rng) -> Args:
    return _search(rng, between(rng, 8, 15), 2, bias=rng.uniform(2, 4))


@select_alpha.hidden(draws=16)
def ties_among_clear_winners(rng: Rng) -> Args:
    # Mixed, or always returning the first α would pass a theme.
    args = _search(rng, between(rng, 4, 8), 2)
    if rng.random() < 0.5:
        args["y_train"] *= 0
        args["alphas"] = np.roll(np.sort(args["alphas"]), between(rng, 2, 5))
    return args


def _best_by(score: Callable[..., Any], *args: Floats) -> float:
    return float(args[-1][np.argmax(score(*args))])


def _wrong_scores(name: str, hint: str, *scores: Callable[..., Any]) -> None:
    for score in scores:
        select_alpha.mistake(hint, name)(partial(_best_by, score))


def _with_ones(X: Floats) -> Floats:
    return np.column_stack([X, np.ones(len(X))])


_wrong_scores(
    "scored_on_the_fitted_rows",
    "You always get the smallest α, as happens when a model is scored on the rows that it was "
    "fitted to. Fit on the training rows, and score on the validation rows.",
    lambda X, y, X_val, y_val, alphas: _scores(X, y, X, y, alphas),
    lambda X, y, X_val, y_val, alphas: _scores(X_val, y_val, X_val, y_val, alphas),
)
_wrong_scores(
    "validation_rows_in_the_fit",
    "You fit on both sets. The validation rows must be new to the model.",
    lambda X, y, X_val, y_val, alphas: _scores(
        np.vstack([X, X_val]), np.r_[y, y_val], X_val, y_val, alphas
    ),
)
_wrong_scores(
    "sets_swapped",
    "You fit on the validation rows and score on the training rows.",
    lambda X, y, X_val, y_val, alphas: _scores(X_val, y_val, X, y, alphas),
)
_wrong_scores(
    "worst_alpha_chosen",
    "You pick the worst α. A higher R² is better, and a lower error.",
    lambda *args: -_scores(*args),
)
_wrong_scores(
    "no_intercept",
    "Your predictions have no intercept, in the fit or afterwards.",
    lambda X, y, X_val, y_val, alphas: _r2(y_val, _coefs(X, y, alphas) @ X_val.T),
    lambda X, y, X_val, y_val, alphas: _r2(y_val, _coefs(X - X.mean(axis=0), y, alphas) @ X_val.T),
)
_wrong_scores(
    "penalised_intercept",
    "Does your penalty reach the intercept? Only w should shrink.",
    lambda X, y, X_val, y_val, alphas: _r2(
        y_val, _coefs(_with_ones(X), y, alphas) @ _with_ones(X_val).T
    ),
)
_wrong_scores(
    "validation_rows_centred_wrongly",
    "The model was fitted to rows centred by the TRAINING means. Shift the validation rows by "
    "those same means, or fold them into the intercept.",
    lambda X, y, X_val, y_val, alphas: _scores(X, y, X_val + X.mean(axis=0), y_val, alphas),
    lambda X, y, X_val, y_val, alphas: _scores(
        X, y, X_val - X_val.mean(axis=0) + X.mean(axis=0), y_val, alphas
    ),
    lambda X, y, X_val, y_val, alphas: _scores(
        X - X.mean(axis=0), y - y.mean(), X_val - X_val.mean(axis=0), y_val - y_val.mean(), alphas
    ),
)
_wrong_scores(
    "penalty_scaled",
    "Your penalty is not α times sum(w²), added to a SUM of squared errors. Look for an n, a 2 "
    "or a square.",
    lambda X, y, X_val, y_val, alphas: _scores(X, y, X_val, y_val, alphas * len(y)),
    lambda X, y, X_val, y_val, alphas: _scores(X, y, X_val, y_val, alphas * 2),
    lambda X, y, X_val, y_val, alphas: _scores(X, y, X_val, y_val, alphas**2),
)
_wrong_scores(
    "features_standardised",
    "Standardising changes what α means. Use the features as they are.",
    lambda X, y, X_val, y_val, alphas: _scores(X / X.std(0), y, X_val / X.std(0), y_val, alphas),
)
_wrong_scores(
    "r2_arguments_swapped",
    "The denominator of R² is the spread of y_val, not that of the prediction.",
    lambda X, y, X_val, y_val, alphas: _r2(_predict(X, y, X_val, alphas), y_val),
)

_tie = select_alpha.mistake(
    "Of equally good values, return the first in the order given. Check > against >=, and do "
    "not sort.",
    name="tie_not_to_first",
)
_tie(lambda X, y, X_val, y_val, a: select_alpha(X, y, X_val, y_val, a[::-1]))
_tie(lambda X, y, X_val, y_val, a: select_alpha(X, y, X_val, y_val, np.sort(a)))
_tie(lambda X, y, X_val, y_val, a: select_alpha(X, y, X_val, y_val, np.sort(a)[::-1]))

select_alpha.mistake("You return a position in alphas. Return the value there.", "index_returned")(
    lambda *args: _scores(*args).argmax()
)
select_alpha.mistake("You return the best R². Return the α that earned it.", "score_returned")(
    lambda *args: _scores(*args).max()
)
select_alpha.mistake(
    "You always return the last α. Is the best one so far kept, along with its score?",
    name="last_alpha_returned",
)(lambda *args: args[-1][-1])


def _above(floor: float, default: Callable[[Floats], Any], *args: Floats) -> Any:
    return select_alpha(*args) if _scores(*args).max() > floor else default(args[-1])


_negative = select_alpha.mistake(
    "R² has no lower limit, so every α may score below your starting value. Start from -inf.",
    name="negative_scores_ignored",
)
for _floor in (0, -1):
    _negative(partial(_above, _floor, lambda alphas: None))
    _negative(partial(_above, _floor, lambda alphas: 0))
    _negative(partial(_above, _floor, lambda alphas: alphas[0]))
