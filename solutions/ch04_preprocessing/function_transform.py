import numpy as np
from numpy.typing import NDArray

from fitlings import exercise

from .._shared.draws import Args, Floats, Rng, between, off_centre
from ..public.datasets import penguins
from ..public.rules.tables import EdgeCase


@exercise(
    compare=EdgeCase(
        atol=0,
        name="other_columns_changed",
        hint="The listed columns are right. The others should come back just as they were.",
    ),
    hints=[
        "The result starts as X, and only some of its columns change.",
        "`result = X` makes no copy: both names then refer to the caller's array.",
        "Copy X. Index the copy with `:` for the rows and the list for the columns, and assign "
        "the transformed values to that selection.",
    ],
)
def function_transform(
    X: NDArray[np.float64], func: np.ufunc, columns: list[int]
) -> NDArray[np.float64]:
    """Return the table X with `func` applied to the listed columns.

    X: shape (n, d), on any scale. The caller's array must not change.
    func: an elementwise NumPy function, such as np.log or np.sqrt. It is defined on
    the listed columns, but perhaps not on the others.
    columns: distinct positions from 0 to d - 1, in any order; there may be none.
    Returns shape (n, d), with every column in its old place.

    >>> X = np.array([[4.0, -9.0, 16.0]])
    >>> np.round(function_transform(X, np.sqrt, [2, 0]), 4).tolist()
    [[2.0, -9.0, 4.0]]
    """
    ### BEGIN SOLUTION
    result = X.copy()
    result[:, columns] = func(X[:, columns])
    return result
    ### END SOLUTION


@function_transform.contract
def defined_on_the_columns(X: Floats, func: np.ufunc, columns: list[int]) -> bool:
    listed = len(set(columns) & set(range(X.shape[1]))) == len(columns)
    return bool(X.size and listed and np.isfinite(func(X[:, columns])).all())


@function_transform.facts
def other_columns(X: Floats, func: np.ufunc, columns: list[int]) -> NDArray[np.bool_]:
    return ~np.isin(np.arange(X.shape[1]), columns)


_X = [[4, 9, 16], [25, 36, 49]]
function_transform.case("one column", X=_X, func=np.sqrt, columns=[1])
function_transform.case("two columns, out of order", X=_X, func=np.negative, columns=[2, 0])
function_transform.case("negatives elsewhere", X=[[2, -1], [8, -3]], func=np.log2, columns=[0])
function_transform.case("every column", X=[[2, 3]], func=np.square, columns=[0, 1])
function_transform.case("no columns", X=[[2, 3]], func=np.square, columns=[])

_ANYWHERE = (np.square, np.exp, np.tanh, np.cbrt)


def _transform(rng: Rng, X: Floats, columns: list[int]) -> Args:
    return dict(X=X, func=_ANYWHERE[rng.integers(len(_ANYWHERE))], columns=columns)


@function_transform.hidden(draws=3)
def one_column(rng: Rng) -> Args:
    return _transform(rng, off_centre(rng, between(rng, 4, 8), 3), [between(rng, 1, 2)])


@function_transform.hidden(draws=3)
def columns_out_of_order(rng: Rng) -> Args:
    X = off_centre(rng, between(rng, 2, 8), 6)
    return _transform(rng, X, [between(rng, 4, 5), 0, between(rng, 2, 3)])


@function_transform.hidden(draws=3)
def undefined_on_the_other_columns(rng: Rng) -> Args:
    X, column = -np.abs(off_centre(rng, between(rng, 3, 6), 3)) * 1e-9, between(rng, 0, 2)
    X[:, column] *= -1
    return dict(X=X, func=np.sqrt, columns=[column])


@function_transform.hidden(draws=3)
def logarithms_of_penguin_measurements(rng: Rng) -> Args:
    birds = rng.choice(penguins(), between(rng, 4, 8), replace=False)
    X = birds[~np.isnan(birds).any(axis=1)]
    return dict(X=X, func=np.log10, columns=rng.permutation(4)[: between(rng, 2, 4)].tolist())


mistake = function_transform.mistake


@mistake("You transform every column. Only those in `columns` should change.")
def all_columns_transformed(X: Floats, func: np.ufunc, columns: list[int]) -> Floats:
    return function_transform(X, func, list(range(X.shape[1])))


@mistake("You return the listed columns alone. The others stay in the table.")
def other_columns_dropped(X: Floats, func: np.ufunc, columns: list[int]) -> Floats:
    return function_transform(X, func, columns)[:, columns]


@mistake("You transform the columns that are NOT listed.")
def selection_inverted(X: Floats, func: np.ufunc, columns: list[int]) -> Floats:
    return function_transform(X, func, np.flatnonzero(other_columns(X, func, columns)).tolist())


@mistake("X[columns] selects rows. Columns are the second index.")
def rows_instead_of_columns(X: Floats, func: np.ufunc, columns: list[int]) -> Floats:
    return function_transform(X.T, func, columns).T


@mistake("You return X as it was. `func` returns new values: do you store them in the result?")
def nothing_transformed(X: Floats, func: np.ufunc, columns: list[int]) -> Floats:
    return X


@mistake("The columns that are not listed come back as zeros. Start from a copy of X.")
def other_columns_zeroed(X: Floats, func: np.ufunc, columns: list[int]) -> Floats:
    return np.where(other_columns(X, func, columns), 0, function_transform(X, func, columns))


@mistake("Positions start at 0, so use those in `columns` as they are.")
def columns_counted_from_one(X: Floats, func: np.ufunc, columns: list[int]) -> Floats:
    return function_transform(X, func, [column - 1 for column in columns])


@mistake("You loop over the positions in the list `columns`. Use the numbers that it holds.")
def first_columns_transformed(X: Floats, func: np.ufunc, columns: list[int]) -> Floats:
    return function_transform(X, func, list(range(len(columns))))


@mistake("You write into the caller's X. Plain assignment and np.asarray make no copy.")
def input_modified(X: Floats, func: np.ufunc, columns: list[int]) -> Floats:
    X[:] = function_transform(X, func, columns)
    return X


_one = mistake(
    "Only one listed column changes. Is `return`, or the copying, inside your loop?",
    name="one_column_only",
)
_one(lambda X, func, columns: function_transform(X, func, columns[:1]))
_one(lambda X, func, columns: function_transform(X, func, columns[-1:]))

_fixed = mistake("You apply a fixed function. Call the argument `func`.", name="func_ignored")
_fixed(lambda X, func, columns: function_transform(X, np.log, columns))
_fixed(lambda X, func, columns: function_transform(X, np.log1p, columns))
_fixed(lambda X, func, columns: function_transform(X, np.sqrt, columns))

_moved = mistake("Every column stays in its old place. You move or add some.", "columns_moved")
_moved(lambda X, func, columns: np.hstack([func(X[:, columns]), np.delete(X, columns, axis=1)]))
_moved(lambda X, func, columns: np.hstack([np.delete(X, columns, axis=1), func(X[:, columns])]))
_moved(lambda X, func, columns: np.hstack([X, func(X[:, columns])]))


@mistake("The listed columns swap places. `columns` may be unsorted: read and write in one order.")
def listed_columns_swapped(X: Floats, func: np.ufunc, columns: list[int]) -> Floats:
    result = X.copy()
    result[:, sorted(columns)] = func(X[:, columns])
    return result
