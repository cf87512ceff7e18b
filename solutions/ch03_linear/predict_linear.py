import numpy as np
from numpy.typing import NDArray

from fitlings import Close, exercise

from .._shared.draws import Args, Floats, Rng, between, log_uniform, off_centre
from ._samples import flowers


@exercise(
    compare=Close(atol=0, of_largest=1e-9),
    hints=[
        "Each row of X is one sample, and gets one prediction.",
        "For one row: multiply each feature by its coefficient, add up, then add the intercept.",
        "The matrix product @ multiplies and adds for all the rows at once.",
    ],
)
def predict_linear(
    X: NDArray[np.float64], coef: NDArray[np.float64], intercept: float
) -> NDArray[np.float64]:
    """Return a linear model's prediction for each row of X.

        prediction[i] = X[i, 0] * coef[0] + ... + X[i, d-1] * coef[d-1] + intercept

    X: shape (n, d), on any scale, with no column of ones. coef: shape (d,).
    Returns shape (n,), also when n or d is 1. Predictions may be negative.

    >>> X = np.array([[1.0, 2.0], [3.0, 0.0], [0.0, 0.0]])
    >>> np.round(predict_linear(X, np.array([10.0, 1.0]), 0.5), 4).tolist()
    [12.5, 30.5, 0.5]
    """
    ### BEGIN SOLUTION
    return X @ coef + intercept
    ### END SOLUTION


@predict_linear.contract
def one_coefficient_a_column(X: Floats, coef: Floats, intercept: float) -> bool:
    if not X.size or X.shape[1] != len(coef):
        return False
    return bool(np.abs(X @ coef + intercept).max() > 1e-3 * abs(intercept))


predict_linear.case("two features", X=[[1, 2], [3, 4], [5, 0]], coef=[2, -3], intercept=1.5)
predict_linear.case("a square X", X=[[1, 2], [3, 4]], coef=[10, 1], intercept=5)
predict_linear.case("one feature", X=[[1], [2], [4]], coef=[3], intercept=-4)
predict_linear.case("one row", X=[[1, 2, 3]], coef=[4, 0, -1], intercept=2)


def _model(rng: Rng, X: Floats, scale: float = 1) -> Args:
    return dict(X=X, coef=rng.normal(0, 2 * scale, X.shape[1]), intercept=rng.normal(0, 4 * scale))


@predict_linear.hidden(draws=5)
def several_features(rng: Rng) -> Args:
    return _model(rng, off_centre(rng, between(rng, 6, 15), between(rng, 2, 5)))


@predict_linear.hidden(draws=4)
def as_many_features_as_rows(rng: Rng) -> Args:
    n = between(rng, 2, 6)
    return _model(rng, off_centre(rng, n, n))


@predict_linear.hidden(draws=3)
def a_single_row(rng: Rng) -> Args:
    return _model(rng, off_centre(rng, 1, between(rng, 2, 6)))


@predict_linear.hidden(draws=4)
def one_feature_and_tiny_values(rng: Rng) -> Args:
    return _model(rng, off_centre(rng, between(rng, 3, 9), 1), log_uniform(rng, 1e-11, 1e-9))


@predict_linear.hidden(draws=4)
def iris_and_large_coefficients(rng: Rng) -> Args:
    return _model(rng, flowers(rng)["X"], log_uniform(rng, 1e3, 1e6))


@predict_linear.mistake("What does your model predict for a row of zeros?")
def intercept_left_out(X: Floats, coef: Floats, intercept: float) -> Floats:
    return X @ coef


@predict_linear.mistake("The intercept is added, not subtracted.")
def intercept_subtracted(X: Floats, coef: Floats, intercept: float) -> Floats:
    return X @ coef - intercept


@predict_linear.mistake("You add the intercept once for each feature. Add it after summing.")
def intercept_added_for_each_feature(X: Floats, coef: Floats, intercept: float) -> Floats:
    return X @ coef + len(coef) * intercept


@predict_linear.mistake("`*` multiplies entry by entry. Each row's products must also be added up.")
def products_not_summed(X: Floats, coef: Floats, intercept: float) -> Floats:
    return X * coef + intercept


@predict_linear.mistake("A row's products are added up, not averaged.")
def mean_instead_of_sum(X: Floats, coef: Floats, intercept: float) -> Floats:
    return X @ coef / len(coef) + intercept


@predict_linear.mistake("coef[0] belongs to the first column of X. You use coef backwards.")
def coefficients_reversed(X: Floats, coef: Floats, intercept: float) -> Floats:
    return X @ coef[::-1] + intercept


@predict_linear.mistake("Each prediction includes those before it. Start each row's total afresh.")
def total_not_reset(X: Floats, coef: Floats, intercept: float) -> Floats:
    return np.cumsum(X @ coef) + intercept


@predict_linear.mistake("A linear model can predict negative values. Do not clip them.")
def clipped_at_zero(X: Floats, coef: Floats, intercept: float) -> Floats:
    return np.maximum(X @ coef + intercept, 0)


_multiplied = predict_linear.mistake(
    "The intercept takes no part in the product. Add it afterwards.", "intercept_inside_the_product"
)
_multiplied(lambda X, w, b: X @ (w + b))
_multiplied(lambda X, w, b: (X + b) @ w)
_multiplied(lambda X, w, b: X @ w * b)

_axis = predict_linear.mistake(
    "Add up along each ROW of X. Check your `axis=`, or the order of the two sides of @.",
    name="wrong_axis",
)
_axis(lambda X, w, b: w @ X + b)
_axis(lambda X, w, b: np.sum(X * w, axis=0) + b)
_axis(lambda X, w, b: np.sum(X * w) + b)

_some = predict_linear.mistake("Not every column of X reaches your prediction.", "features_skipped")
_some(lambda X, w, b: X[:, 0] * w[0] + b)
_some(lambda X, w, b: X[:, -1] * w[-1] + b)
_some(lambda X, w, b: X[:, 1:] @ w[1:] + b)
_some(lambda X, w, b: X[:, :-1] @ w[:-1] + b)

_wrong_end = predict_linear.mistake(
    "The intercept must line up with the column of ones: both first, or both last.",
    name="intercept_at_the_wrong_end",
)
_wrong_end(lambda X, w, b: np.c_[np.ones(len(X)), X] @ np.r_[w, b])
_wrong_end(lambda X, w, b: np.c_[X, np.ones(len(X))] @ np.r_[b, w])
