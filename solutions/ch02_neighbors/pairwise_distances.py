from typing import Any

import numpy as np
from numpy.typing import NDArray

import fitkernels
from fitlings import exercise

from .._shared.draws import Args, Floats, Rng, between, off_centre
from ..public.rules.neighbors import NEGATIVE_ROOT, Distances
from . import _points as points


@exercise(
    compare=Distances(),
    reference=fitkernels.pairwise_distances,
    hints=[
        "Start with one pair: the distance between a row of A and a row of B is a single number.",
        "Two loops, over the rows of A and of B, can fill in an empty result. That already passes.",
        "Without loops: give A a new middle axis, so that subtracting B broadcasts to shape "
        "(n, m, d). Then square, sum over the last axis, and take the root.",
    ],
)
def pairwise_distances(A: NDArray[np.float64], B: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return the Euclidean distance from every row of A to every row of B.

        result[i, j] = sqrt(sum over the columns c of (A[i, c] - B[j, c])²)

    A: shape (n, d). B: shape (m, d). Values range from 1e-12 to 1e12 in size.
    Returns shape (n, m), even when n or m is 1.

    A distance is never NaN or negative, not even between equal rows. Distances
    are judged to a millionth of the largest norm of a row of A or B.

    >>> A = np.array([[0.0, 0.0], [3.0, 0.0]])
    >>> B = np.array([[3.0, 4.0], [3.0, 0.0], [-1.0, 0.0]])
    >>> np.round(pairwise_distances(A, B), 3).tolist()
    [[5.0, 3.0, 1.0], [4.0, 0.0, 4.0]]
    """
    ### BEGIN SOLUTION
    # Subtract first: expanding the square would lose small distances between large values.
    differences = A[:, None, :] - B[None, :, :]  # shape (n, m, d)
    distances: NDArray[np.float64] = np.sqrt(np.sum(differences**2, axis=2))
    return distances
    ### END SOLUTION


pairwise_distances.contract(points.same_width)
pairwise_distances.facts(points.tolerance)

pairwise_distances.case("two points against three", A=[[1, 1], [4, 1]], B=[[4, 5], [2, 0], [1, 3]])
pairwise_distances.case("three columns", A=[[1, 2, 3], [0, 0, 1]], B=[[3, 5, 9], [2, 0, 1]])
pairwise_distances.case("one column", A=[[1], [2.5], [-4]], B=[[2]])
pairwise_distances.case(
    "equal rows", A=[[0.1, 0.7, 0.3], [1.1, 2.3, 0.9]], B=[[0.1, 0.7, 0.3], [1.1, 2.3, 0.9]]
)


def _named(pair: points.Pair) -> Args:
    return dict(zip("AB", pair, strict=True))


@pairwise_distances.hidden(draws=3)
def scattered_points(rng: Rng) -> Args:
    return _named(points.scattered(rng, columns=between(rng, 3, 6)))


@pairwise_distances.hidden(draws=3)
def flowers_and_penguins(rng: Rng) -> Args:
    return _named(points.measured(rng)[::-1])


@pairwise_distances.hidden(draws=3)
def equal_rows(rng: Rng) -> Args:
    A = off_centre(rng, between(rng, 25, 30), between(rng, 5, 9))
    return dict(A=A, B=rng.permutation(A))


@pairwise_distances.hidden(draws=3)
def a_single_row(rng: Rng) -> Args:
    A, B = points.scattered(rng, columns=between(rng, 1, 3))
    return dict(A=A[:1], B=B) if rng.random() < 0.5 else dict(A=A, B=B[:1])


@pairwise_distances.hidden(draws=3)
def tiny_values(rng: Rng) -> Args:
    return _named(points.tiny(rng))


@pairwise_distances.hidden(draws=3)
def large_values(rng: Rng) -> Args:
    return _named(points.large(rng))


for _name, _hint, _measure in points.WRONG_DISTANCES:
    pairwise_distances.mistake(_hint, _name)(_measure)


def _squares(A: Floats, B: Floats) -> Any:
    return pairwise_distances(A, B) ** 2


@pairwise_distances.mistake(NEGATIVE_ROOT.hint)
def root_of_a_negative(A: Floats, B: Floats) -> Any:
    return np.sqrt((A**2).sum(axis=1)[:, None] + (B**2).sum(axis=1) - 2 * A @ B.T)


@pairwise_distances.mistake("These are the squared distances. One step is missing.")
def square_root_missing(A: Floats, B: Floats) -> Any:
    return _squares(A, B)


@pairwise_distances.mistake("The squared differences are summed over the columns, not averaged.")
def averaged_over_columns(A: Floats, B: Floats) -> Any:
    return np.sqrt(_squares(A, B) / A.shape[1])


@pairwise_distances.mistake("The differences are not squared before you add them up.")
def differences_not_squared(A: Floats, B: Floats) -> Any:
    return np.sqrt(points.gaps(A, B).sum(axis=2))


@pairwise_distances.mistake(
    "The differences are not squared before you add them up.", name="differences_not_squared"
)
def root_of_absolute_differences(A: Floats, B: Floats) -> Any:
    return np.sqrt(np.abs(points.gaps(A, B)).sum(axis=2))


@pairwise_distances.mistake("Subtract first, then square: (a - b)² is not a² - b².")
def squared_before_subtracting(A: Floats, B: Floats) -> Any:
    return np.sqrt(points.gaps(A**2, B**2).sum(axis=2))


@pairwise_distances.mistake("A norm already has its square root, and you take another.")
def square_root_twice(A: Floats, B: Floats) -> Any:
    return np.sqrt(pairwise_distances(A, B))


_EPSILON = "A small constant under the root swamps tiny distances. Nothing but 0 is a safe floor."


@pairwise_distances.mistake(_EPSILON)
def epsilon_under_the_root(A: Floats, B: Floats) -> Any:
    return np.sqrt(_squares(A, B) + 1e-12)


@pairwise_distances.mistake(_EPSILON, name="epsilon_under_the_root")
def larger_epsilon(A: Floats, B: Floats) -> Any:
    return np.sqrt(_squares(A, B) + 1e-8)


@pairwise_distances.mistake("Row i of A meets every row of B, not only row i. Mind the shapes.")
def rows_paired_off(A: Floats, B: Floats) -> Any:
    return np.linalg.norm(A - B, axis=1)


@pairwise_distances.mistake("Which axis of the differences holds the columns? Sum over that one.")
def wrong_axis(A: Floats, B: Floats) -> Any:
    return np.linalg.norm(points.gaps(A, B), axis=1)


@pairwise_distances.mistake("The result stays two-dimensional when A or B has a single row.")
def squeezed(A: Floats, B: Floats) -> Any:
    return pairwise_distances(A, B).squeeze()


@pairwise_distances.mistake("You measure A against itself. Where should B come in?")
def one_set_only(A: Floats, B: Floats) -> Any:
    return pairwise_distances(A, A)


@pairwise_distances.mistake("You mirror a square result. It is symmetric only when B equals A.")
def symmetry_assumed(A: Floats, B: Floats) -> Any:
    distances = pairwise_distances(A, B)
    return np.triu(distances) + np.triu(distances, 1).T if len(A) == len(B) else distances
