from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitlings import Close, exercise

from .._shared.draws import Args, Floats, Rng, between, log_uniform
from ._kernels import add_pairing_mistakes, one_table, same_width, tables_of_one_shape, two_tables


@exercise(
    compare=Close(atol=0, of_largest=1e-9),
    hints=[
        "Start with the table of dot products: every row of A with every row of B.",
        "One matrix product gives that table, if one of the two is transposed.",
        "The rest is element by element, in this order: scale, add the constant, raise.",
    ],
)
def polynomial_kernel(
    A: NDArray[np.float64], B: NDArray[np.float64], degree: int, gamma: float, coef0: float
) -> NDArray[np.float64]:
    """Return the polynomial kernel of every row of A with every row of B.

        result[i, j] = (gamma * dot(A[i], B[j]) + coef0) ** degree

    A: shape (m, d). B: shape (n, d). Their sizes run from 1e-6 to 1e6. Returns shape (m, n).
    1 <= degree <= 5 and gamma > 0. coef0 may be 0 or negative, and so may the result.

    >>> A, B = np.array([[1.0, 2.0]]), np.array([[2.0, 1.0], [0.0, -4.0]])
    >>> np.round(polynomial_kernel(A, B, 3, 0.5, 1.0), 6).tolist()
    [[27.0, -27.0]]
    """
    ### BEGIN SOLUTION
    return (gamma * (A @ B.T) + coef0) ** degree
    ### END SOLUTION


@polynomial_kernel.contract
def no_cancellation(A: Floats, B: Floats, degree: int, gamma: float, coef0: float) -> bool:
    if not (same_width(A, B) and degree >= 1 and gamma > 0):
        return False
    terms = gamma * np.abs(A) @ np.abs(B).T
    return bool(np.abs(gamma * A @ B.T + coef0).max() > 1e-3 * terms.max())


polynomial_kernel.case(
    "two rows and three",
    A=[[1, 2], [0, 1]],
    B=[[2, 1], [4, 0], [0, -5]],
    degree=3,
    gamma=0.5,
    coef0=2,
)
polynomial_kernel.case(
    "square tables", A=[[1, 2], [3, 0]], B=[[0, 1], [2, -1]], degree=2, gamma=2, coef0=-3
)
polynomial_kernel.case(
    "the linear kernel", A=[[1, 2, 3]], B=[[2, 0, -1]], degree=1, gamma=1, coef0=0
)


def _settings(rng: Rng) -> Args:
    return dict(degree=between(rng, 2, 4), gamma=rng.uniform(0.1, 0.8), coef0=rng.uniform(1.5, 3))


@polynomial_kernel.hidden(draws=4)
def tables_of_different_lengths(rng: Rng) -> Args:
    A, B = two_tables(rng)
    return dict(A=A, B=B, **_settings(rng))


@polynomial_kernel.hidden(draws=3)
def a_table_with_itself(rng: Rng) -> Args:
    A = one_table(rng)
    return dict(A=A, B=A, **_settings(rng))


@polynomial_kernel.hidden(draws=3)
def odd_degrees_of_negative_values(rng: Rng) -> Args:
    A, B = two_tables(rng)
    degree = int(rng.choice([1, 3, 5]))
    return dict(A=A, B=-B, degree=degree, gamma=rng.uniform(1.5, 3), coef0=-rng.uniform(0.5, 3))


@polynomial_kernel.hidden(draws=3)
def tiny_values_and_no_constant(rng: Rng) -> Args:
    (A, B), scale = two_tables(rng), log_uniform(rng, 1e-6, 1e-4)
    return dict(A=A * scale, B=B * scale, **_settings(rng) | {"coef0": 0})


@polynomial_kernel.hidden(draws=2)
def large_values_in_tables_of_one_shape(rng: Rng) -> Args:
    (A, B), scale = tables_of_one_shape(rng), log_uniform(rng, 1e4, 1e5)
    return dict(A=A * scale, B=B * scale, **_settings(rng))


add_pairing_mistakes(polynomial_kernel)


def _formula(name: str, hint: str, *forms: Any) -> None:
    """Add a mistake in what is done with the dot products `dots`."""
    for form in forms:
        polynomial_kernel.mistake(hint, name)(lambda A, B, *rest, form=form: form(A @ B.T, *rest))


_formula(
    "gamma_ignored",
    "Your result does not depend on gamma. It scales the dot product.",
    lambda dots, degree, gamma, coef0: (dots + coef0) ** degree,
)
_formula(
    "coef0_ignored",
    "Your result does not depend on coef0. It is added before the power is taken.",
    lambda dots, degree, gamma, coef0: (gamma * dots) ** degree,
    lambda dots, degree, gamma, coef0: (gamma * dots + 1) ** degree,
)
_formula(
    "gamma_and_coef0_ignored",
    "Your result depends on neither gamma nor coef0.",
    lambda dots, degree, gamma, coef0: dots**degree,
    lambda dots, degree, gamma, coef0: (dots + 1) ** degree,
)
_formula(
    "degree_ignored",
    "Your result does not depend on degree.",
    *(lambda dots, degree, gamma, coef0, n=n: (gamma * dots + coef0) ** n for n in (1, 2, 3)),
)
_formula(
    "coef0_outside_the_power",
    "You add coef0 after taking the power. It belongs inside the brackets.",
    lambda dots, degree, gamma, coef0: (gamma * dots) ** degree + coef0,
    lambda dots, degree, gamma, coef0: gamma * dots**degree + coef0,
)
_formula(
    "only_coef0_raised",
    "** comes before +, so you raise only coef0. Put the whole sum in brackets.",
    lambda dots, degree, gamma, coef0: gamma * dots + coef0**degree,
)
_formula(
    "gamma_scales_coef0",
    "Your gamma scales coef0 as well. It should scale only the dot product.",
    lambda dots, degree, gamma, coef0: (gamma * (dots + coef0)) ** degree,
)
_formula(
    "gamma_outside_the_power",
    "You multiply by gamma after taking the power. It scales the dot product, inside.",
    lambda dots, degree, gamma, coef0: gamma * (dots + coef0) ** degree,
)
_formula(
    "gamma_and_coef0_swapped",
    "gamma and coef0 have each other's place.",
    lambda dots, degree, gamma, coef0: (coef0 * dots + gamma) ** degree,
)
_formula(
    "divided_by_gamma",
    "You divide by gamma. It multiplies the dot product.",
    lambda dots, degree, gamma, coef0: (dots / gamma + coef0) ** degree,
)
_formula(
    "coef0_subtracted",
    "You subtract coef0. It is added.",
    lambda dots, degree, gamma, coef0: (gamma * dots - coef0) ** degree,
)
_formula(
    "multiplied_by_degree",
    "You multiply by degree. It is a power.",
    lambda dots, degree, gamma, coef0: (gamma * dots + coef0) * degree,
)
_formula(
    "negative_values_lost",
    "An odd power of a negative number is negative, and this kernel keeps it so.",
    lambda dots, degree, gamma, coef0: np.abs(gamma * dots + coef0) ** degree,
    lambda dots, degree, gamma, coef0: np.maximum(gamma * dots + coef0, 0) ** degree,
)


@polynomial_kernel.mistake("A @ B meets the columns of B. The dot products are with its rows.")
def transpose_missing(A: Floats, B: Floats, degree: int, gamma: float, coef0: float) -> Any:
    return polynomial_kernel(A, B.T, degree, gamma, coef0)


@polynomial_kernel.mistake("You take dot products of columns. The samples are the rows.")
def columns_for_rows(A: Floats, B: Floats, degree: int, gamma: float, coef0: float) -> Any:
    return polynomial_kernel(A.T, B.T, degree, gamma, coef0)


@polynomial_kernel.mistake("* multiplies element by element. Dot products need a matrix product.")
def elementwise_product(A: Floats, B: Floats, degree: int, gamma: float, coef0: float) -> Any:
    return (gamma * A * B + coef0) ** degree
