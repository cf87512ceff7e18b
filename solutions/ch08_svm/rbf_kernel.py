from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitkernels import pairwise_distances
from fitlings import exercise

from .._shared.draws import Args, Floats, Rng, between, log_uniform
from ..public.datasets import iris
from ._kernels import add_pairing_mistakes, one_table, same_width, tables_of_one_shape, two_tables


@exercise(
    reference=lambda A, B, gamma: np.exp(-gamma * pairwise_distances(A, B) ** 2),
    hints=[
        "Start with the table of squared distances: every row of A to every row of B.",
        "Give A a new axis in the middle, and subtracting B gives all the differences at once.",
        "Square those and add them along the last axis, with no root. Then scale by minus gamma "
        "and take exp.",
    ],
)
def rbf_kernel(A: NDArray[np.float64], B: NDArray[np.float64], gamma: float) -> NDArray[np.float64]:
    """Return the Gaussian (RBF) kernel of every row of A with every row of B.

        result[i, j] = exp(-gamma * ‖A[i] - B[j]‖²), with the Euclidean length

    A: shape (m, d). B: shape (n, d). gamma > 0. Returns shape (m, n).

    The values' sizes run from 1e-11 to 1e6, and gamma * ‖row‖² may reach 100,000. For that,
    direct differences and the expanded square ‖a‖² + ‖b‖² - 2 a·b are both accurate enough.

    >>> A, B = np.array([[1.0, 2.0]]), np.array([[1.0, 2.0], [2.0, 3.0]])
    >>> np.round(rbf_kernel(A, B, 0.5), 4).tolist()  # exp(0) and exp(-1)
    [[1.0, 0.3679]]
    """
    ### BEGIN SOLUTION
    differences = A[:, np.newaxis] - B  # shape (m, n, d)
    kernel: NDArray[np.float64] = np.exp(-gamma * np.sum(differences**2, axis=2))
    return kernel
    ### END SOLUTION


@rbf_kernel.contract
def safe_for_the_expanded_square(A: Floats, B: Floats, gamma: float) -> bool:
    return same_width(A, B) and bool(0 < gamma * max(np.sum(A**2), np.sum(B**2), 1e-30) < 1e6)


rbf_kernel.case("two rows and three", A=[[0, 0], [1, 2]], B=[[1, 2], [2, 0], [0, -1]], gamma=0.2)
rbf_kernel.case("square tables", A=[[1, 2], [2, 0]], B=[[0, 1], [2, 1]], gamma=2)
rbf_kernel.case("far from the origin", A=[[100, 100]], B=[[100, 101], [0, 0]], gamma=0.5)
rbf_kernel.case("one feature", A=[[1]], B=[[1], [3], [-2]], gamma=0.1)
rbf_kernel.case("tiny distances", A=[[1e-10]], B=[[2e-10], [4e-10]], gamma=1e19)


def _on_a_scale(rng: Rng, scale: float, tables: Callable[[Rng], Any] = two_tables) -> Args:
    A, B = tables(rng)
    return dict(A=A * scale, B=B * scale, gamma=rng.uniform(0.03, 0.2) / scale**2)


@rbf_kernel.hidden(draws=4)
def tables_of_different_lengths(rng: Rng) -> Args:
    return _on_a_scale(rng, 1)


@rbf_kernel.hidden(draws=3)
def a_table_with_itself(rng: Rng) -> Args:
    A = one_table(rng)
    return dict(A=A, B=A, gamma=rng.uniform(0.1, 0.4))


@rbf_kernel.hidden(draws=3)
def tiny_values(rng: Rng) -> Args:
    return _on_a_scale(rng, log_uniform(rng, 1e-11, 1e-10), tables_of_one_shape)


@rbf_kernel.hidden(draws=3)
def large_values(rng: Rng) -> Args:
    return _on_a_scale(rng, log_uniform(rng, 1e3, 1e5))


@rbf_kernel.hidden(draws=3)
def rows_far_from_the_origin(rng: Rng) -> Args:
    A, B = tables_of_one_shape(rng)
    offset = rng.uniform(200, 350, A.shape[1])
    return dict(A=A + offset, B=np.r_[B[:1], B[1:] + offset], gamma=rng.uniform(0.05, 0.2))


@rbf_kernel.hidden(draws=3)
def iris_flowers(rng: Rng) -> Args:
    flowers = rng.permutation(iris()[0])
    A, B = flowers[: between(rng, 2, 3)], flowers[-between(rng, 5, 9) :]
    return dict(A=A, B=B, gamma=rng.uniform(0.1, 0.4))


add_pairing_mistakes(rbf_kernel)
mistake = rbf_kernel.mistake


def _formula(name: str, hint: str, *forms: Callable[[Any, float], Any]) -> None:
    """Add a mistake in what is done with the differences `diff`, of shape (m, n, d)."""
    for form in forms:
        mistake(hint, name)(lambda A, B, gamma, form=form: form(A[:, None] - B, gamma))


def _squared(diff: Floats) -> Any:
    return np.sum(diff**2, axis=2)


_formula(
    "distance_not_squared",
    "You use the distance itself. The exponent holds its square.",
    lambda diff, gamma: np.exp(-gamma * _squared(diff) ** 0.5),
)
_formula(
    "distance_squared_twice",
    "You square a distance that is squared already.",
    lambda diff, gamma: np.exp(-gamma * _squared(diff) ** 2),
)
_formula(
    "sign_of_the_exponent",
    "Your kernel grows with distance. It should fall from 1 towards 0.",
    lambda diff, gamma: np.exp(gamma * _squared(diff)),
)
_formula(
    "gamma_taken_as_a_width",
    "You divide by gamma, as the formula with σ does by its width. Here gamma multiplies.",
    lambda diff, gamma: np.exp(-_squared(diff) / (2 * gamma**2)),
    lambda diff, gamma: np.exp(-_squared(diff) / (2 * gamma)),
    lambda diff, gamma: np.exp(-_squared(diff) / gamma**2),
    lambda diff, gamma: np.exp(-_squared(diff) / gamma),
)
_formula(
    "exponent_halved",
    "Your exponent is half the right one. gamma includes the Gaussian's 1/2 already.",
    lambda diff, gamma: np.exp(-gamma * _squared(diff) / 2),
)
_formula(
    "gamma_ignored",
    "Your result does not depend on gamma.",
    lambda diff, gamma: np.exp(-_squared(diff)),
)
_formula(
    "gamma_squared",
    "You square gamma along with the distance. Check your brackets.",
    lambda diff, gamma: np.exp(-(gamma**2) * _squared(diff)),
)
_formula(
    "gamma_outside_the_exponent",
    "gamma belongs inside exp, where it multiplies the squared distance.",
    lambda diff, gamma: gamma * np.exp(-_squared(diff)),
    lambda diff, gamma: np.exp(-gamma) * _squared(diff),
)
_formula(
    "exp_missing",
    "This is the exponent. One step is missing.",
    lambda diff, gamma: -gamma * _squared(diff),
)
_formula(
    "manhattan_distance",
    "You add up the differences' sizes. The Euclidean distance adds up their squares.",
    lambda diff, gamma: np.exp(-gamma * np.abs(diff).sum(axis=2)),
    lambda diff, gamma: np.exp(-gamma * np.abs(diff).sum(axis=2) ** 2),
)
_formula(
    "summed_before_squaring",
    "You add the differences up and then square. Square each one first.",
    lambda diff, gamma: np.exp(-gamma * diff.sum(axis=2) ** 2),
)
_formula(
    "mean_over_the_features",
    "You average the squared differences. The squared distance is their sum.",
    lambda diff, gamma: np.exp(-gamma * np.mean(diff**2, axis=2)),
)
_formula(
    "wrong_axis",
    "Add the squared differences along the features' axis, and no other.",
    lambda diff, gamma: np.exp(-gamma * np.sum(diff**2, axis=1)),
    lambda diff, gamma: np.exp(-gamma * np.sum(diff**2, axis=0)),
    lambda diff, gamma: np.exp(-gamma * np.sum(diff**2)),
    lambda diff, gamma: np.exp(-gamma * diff**2),
)

for _factor in (2, 1, -1, 0):
    mistake(
        "Check the middle term of your expanded square: what is (a - b)² for two numbers?",
        name="wrong_cross_term",
    )(
        lambda A, B, gamma, factor=_factor: np.exp(
            -gamma * (_squared(A[:, None] - B) + (2 + factor) * A @ B.T)
        )
    )


@mistake(
    "Far from the origin, your separate exponentials give 0 times inf. Add up the whole "
    "exponent first, and take exp once."
)
def exponential_factored(A: Floats, B: Floats, gamma: float) -> Any:
    a, b = (np.exp(-gamma * np.sum(table**2, axis=1)) for table in (A, B))
    return np.outer(a, b) * np.exp(2 * gamma * A @ B.T)


_formula(
    "tiny_distances_taken_for_zero",
    "Beside a large gamma, a tiny distance matters. Do not round it, or treat it as 0.",
    lambda diff, gamma: np.exp(-gamma * _squared(diff) * (_squared(diff) > 1e-12)),
)
_formula(
    "tiny_distances_raised",
    "Beside a large gamma, a small constant swamps a tiny distance. Add none, and floor at 0 only.",
    lambda diff, gamma: np.exp(-gamma * np.maximum(_squared(diff), 1e-12)),
)
