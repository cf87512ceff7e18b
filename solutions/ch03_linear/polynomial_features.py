from collections.abc import Callable, Iterable
from functools import partial
from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray

from fitlings import exercise

from .._shared.draws import Args, Floats, Rng, between, off_centre
from ..public.rules.tables import Columns
from ._samples import flowers

Term = tuple[int, ...]
"""The features that one column multiplies, such as (0, 0, 1) for a²b."""


@exercise(
    compare=Columns(atol=0),
    hints=[
        "Write each term as the list of the columns that it multiplies: a²b is (0, 0, 1).",
        "The terms of degree k are all such lists of length k that never go down. The "
        "itertools module has a function that yields them, in just the right order.",
        "Loop over the degrees, and over the combinations with replacement of the column "
        "numbers. Multiply the chosen columns along each row, and stack the results side by side.",
    ],
)
def polynomial_features(
    X: NDArray[np.float64], degree: int, include_bias: bool = True
) -> NDArray[np.float64]:
    """Return every product of up to `degree` features, each once, as columns.

    Columns go by rising degree, and within a degree in dictionary order. For the
    features a, b, c and degree 3 they are

        1,  a, b, c,  aa, ab, ac, bb, bc, cc,
        aaa, aab, aac, abb, abc, acc, bbb, bbc, bcc, ccc

    The column of ones is left out if include_bias is False.

    X: shape (n, d), with d ≤ 4, from 1e-4 to 1e4 in size, zeros and negatives
    included. Columns that happen to be equal are all kept. degree: 1 to 6.
    Returns shape (n, number of terms).

    >>> np.round(polynomial_features(np.array([[2.0, 3.0]]), 2), 4).tolist()
    [[1.0, 2.0, 3.0, 4.0, 6.0, 9.0]]
    """
    ### BEGIN SOLUTION
    from itertools import combinations_with_replacement

    lowest = 0 if include_bias else 1  # the product of no features is 1
    columns = [
        X[:, list(features)].prod(axis=1)
        for power in range(lowest, degree + 1)
        for features in combinations_with_replacement(range(X.shape[1]), power)
    ]
    return np.column_stack(columns)
    ### END SOLUTION


@polynomial_features.contract
def modest_degree(X: Floats, degree: int, include_bias: bool = True) -> bool:
    return X.size > 0 and 1 <= degree <= 6


polynomial_features.case("two features, degree 2", X=[[2, 3], [5, -1]], degree=2)
polynomial_features.case("one feature, degree 3", X=[[2], [-3], [0]], degree=3)
polynomial_features.case("no bias column", X=[[2, 3]], degree=2, include_bias=False)
polynomial_features.case("two features, degree 3", X=[[2, 3]], degree=3, include_bias=True)
polynomial_features.case("three features", X=[[2, 3, 5]], degree=2)
polynomial_features.case("a zero and equal features", X=[[2, 0, 2]], degree=2)
polynomial_features.case("degree 1", X=[[2, 3], [4, 0.5], [6, 7]], degree=1)


@polynomial_features.hidden(draws=3)
def powers_of_one_feature(rng: Rng) -> Args:
    return dict(X=off_centre(rng, between(rng, 2, 6), 1), degree=between(rng, 2, 6))


@polynomial_features.hidden(draws=3)
def pairs_of_features(rng: Rng) -> Args:
    return dict(X=off_centre(rng, between(rng, 1, 5), between(rng, 2, 4)), degree=2)


@polynomial_features.hidden(draws=3)
def higher_degrees_on_iris(rng: Rng) -> Args:
    return dict(X=flowers(rng)["X"][:2], degree=between(rng, 3, 4), include_bias=True)


@polynomial_features.hidden(draws=4)
def without_the_bias(rng: Rng) -> Args:
    X = off_centre(rng, between(rng, 2, 5), between(rng, 2, 3))
    return dict(X=X, degree=between(rng, 2, 3), include_bias=False)


@polynomial_features.hidden(draws=3)
def tiny_and_large_features(rng: Rng) -> Args:
    X = off_centre(rng, between(rng, 3, 4), 2) * rng.permutation([1e-4, 1e3])
    return dict(X=X, degree=between(rng, 2, 4))


@polynomial_features.hidden(draws=3)
def zeros_and_equal_features(rng: Rng) -> Args:
    X = off_centre(rng, between(rng, 2, 4), 1) * rng.permutation([0, 1, 1])
    return dict(X=X, degree=between(rng, 2, 3))


def _sequences(d: int, degree: int) -> list[Term]:
    return [term for k in range(1, degree + 1) for term in product(range(d), repeat=k)]


def _terms(d: int, degree: int) -> list[Term]:
    return [term for term in _sequences(d, degree) if list(term) == sorted(term)]


def _powers(d: int, degree: int) -> list[Term]:
    return [term for term in _terms(d, degree) if len(set(term)) == 1]


def _table(
    terms: Callable[[int, int], Iterable[Term]], X: Floats, degree: int, include_bias: bool = True
) -> Floats:
    chosen = [()] * include_bias + list(terms(X.shape[1], degree))
    return np.array([X[:, list(term)].prod(axis=1) for term in chosen]).T


def _wrong_terms(name: str, hint: str, *forms: Callable[[int, int], Iterable[Term]]) -> None:
    for terms in forms:
        polynomial_features.mistake(hint, name)(partial(_table, terms))


_wrong_terms(
    "no_interactions",
    "You have the powers of each feature, but no product of different ones, such as ab.",
    _powers,
    lambda d, degree: sorted(_powers(d, degree)),
)
_wrong_terms(
    "no_powers",
    "You have ab but not aa. A feature may be chosen more than once in a term.",
    lambda d, degree: [term for k in range(degree) for term in combinations(range(d), k + 1)],
)
_wrong_terms(
    "terms_repeated",
    "ab and ba are one term, and you have both. Keep the features of a term in order.",
    _sequences,
)
_wrong_terms(
    "highest_degree_missing",
    "Your terms stop one degree short. Does range() include its end?",
    lambda d, degree: _terms(d, degree - 1),
)
_wrong_terms(
    "degree_too_high",
    "Some of your terms multiply more than `degree` features, repeats counted.",
    lambda d, degree: _terms(d, degree + 1),
)
_wrong_terms(
    "lower_degrees_missing",
    "Every degree from 1 up to `degree` is wanted, and you leave out lower ones.",
    lambda d, degree: [term for term in _terms(d, degree) if len(term) == degree],
    lambda d, degree: [term for term in _terms(d, degree) if len(term) > 1],
)
_wrong_terms(
    "interactions_of_pairs_only",
    "From degree 3 up there are mixed terms such as aab and abc, and you leave them out.",
    lambda d, degree: [term for term in _terms(d, degree) if len(term) < 3 or len(set(term)) == 1],
)
_wrong_terms(
    "stops_at_degree_two",
    "Your terms never go above degree 2. Let `degree` decide.",
    lambda d, degree: _terms(d, min(degree, 2)),
    lambda d, degree: _terms(d, 2),
)

_flag = polynomial_features.mistake(
    "There is one column of ones if include_bias is True, as it is by default, and else none.",
    name="include_bias_not_obeyed",
)
_flag(lambda X, degree, bias=True: polynomial_features(X, degree, True))
_flag(lambda X, degree, bias=True: polynomial_features(X, degree, False))
_flag(lambda X, degree, bias=True: polynomial_features(X, degree, not bias))
_flag(lambda X, degree, bias=False: polynomial_features(X, degree, bias))


@polynomial_features.mistake("The term of degree 0 is already a column of ones. You add another.")
def bias_added_twice(X: Floats, degree: int, include_bias: bool = True) -> Floats:
    return _table(lambda d, k: [(), *_terms(d, k)], X, degree, include_bias)


@polynomial_features.mistake("The column of ones comes first.")
def bias_last(X: Floats, degree: int, include_bias: bool = True) -> Floats:
    return np.roll(polynomial_features(X, degree, include_bias), -int(include_bias), axis=1)


@polynomial_features.mistake("The bias column holds ones: a column of zeros could shift nothing.")
def bias_of_zeros(X: Floats, degree: int, include_bias: bool = True) -> Floats:
    return np.pad(polynomial_features(X, degree, False), [(0, 0), (int(include_bias), 0)])


@polynomial_features.mistake("A term multiplies its features. You add them.")
def sums_instead_of_products(X: Floats, degree: int, include_bias: bool = True) -> Floats:
    sums = [X[:, list(term)].sum(axis=1) for term in _terms(X.shape[1], degree)]
    return np.column_stack([np.ones(len(X))] * include_bias + sums)
