from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitlings import exercise

from .._shared.draws import Args, Floats, Rng, between, log_uniform
from ..public.datasets import penguins
from ..public.rules.tables import Filled

STRATEGIES = ("mean", "median", "most_frequent")


@exercise(
    compare=Filled(atol=0, of_largest=1e-9),
    hints=[
        "Work one column at a time: learn one number from X_train, then put it in the gaps of X.",
        "NaN equals nothing, not even itself, so find it with np.isnan. Take the NaNs out of a "
        "training column before you work out its statistic.",
        "np.unique can count each value. It sorts them, and argmax takes the first of equal "
        "counts. np.where then fills the gaps without changing X.",
    ],
)
def impute(
    X_train: NDArray[np.float64], X: NDArray[np.float64], strategy: str
) -> NDArray[np.float64]:
    """Return the table X with each NaN replaced by a statistic of that column of X_train.

    strategy says which statistic of the column's known (not NaN) training values:

        "mean"           their mean
        "median"         their median; for an even count, midway between the middle two
        "most_frequent"  the commonest value; on a tie, the smallest of those tied

    X_train: shape (n, d). X: shape (m, d). Both may hold NaN, but no column of
    X_train is all NaN. Values range from 1e-12 to 1e6 in size, and may be 0,
    negative or fractional; only exactly equal ones are the same value.
    Returns shape (m, d), with the known values of X as they were.

    >>> X_train = np.array([[1.0], [np.nan], [2.0], [9.0]])
    >>> np.round(impute(X_train, np.array([[np.nan], [7.0]]), "mean"), 4).tolist()
    [[4.0], [7.0]]
    """

    ### BEGIN SOLUTION
    def statistic(known: NDArray[np.float64]) -> float:
        if strategy == "mean":
            return float(known.mean())
        if strategy == "median":
            return float(np.median(known))
        values, counts = np.unique(known, return_counts=True)
        return float(values[counts.argmax()])  # sorted, so the first of a tie is the smallest

    fillings = [statistic(column[~np.isnan(column)]) for column in X_train.T]
    return np.where(np.isnan(X), fillings, X)
    ### END SOLUTION


@impute.contract
def every_column_has_a_value(X_train: Floats, X: Floats, strategy: str) -> bool:
    if not (strategy in STRATEGIES and X.size and X.shape[1] == X_train.shape[1]):
        return False
    # A known value in X also gives the tolerance a scale, should a mean cancel to 0.
    return bool((~np.isnan(X_train)).any(axis=0).all() and np.nan_to_num(X).any())


_nan = np.nan
_train = [[1, 40], [2, _nan], [9, 10], [_nan, 10], [2, 20], [4, 70]]
_new = [[_nan, 5], [0, _nan], [7, 8]]
for _strategy in STRATEGIES:
    impute.case(_strategy.replace("_", " "), X_train=_train, X=_new, strategy=_strategy)
_gap = [[_nan], [6]]
impute.case("median of an even count", X_train=[[8], [1], [20], [3]], X=_gap, strategy="median")
impute.case(
    "a tie", X_train=[[5], [2.5], [7], [7], [2.5], [5], [-1]], X=_gap, strategy="most_frequent"
)
impute.case(
    "mostly missing", X_train=[[_nan], [4], [_nan], [_nan]], X=_gap, strategy="most_frequent"
)
impute.case("zeros are known values", X_train=[[0], [_nan], [0], [9]], X=_gap, strategy="mean")
impute.case("0 is commonest", X_train=[[0], [-2], [0], [9]], X=_gap, strategy="most_frequent")
impute.case(
    "tiny values",
    X_train=[[1e-12], [3e-12], [3e-12], [2e-12]],
    X=[[_nan], [6e-12]],
    strategy="most_frequent",
)
impute.case("nothing to fill", X_train=[[1, 2], [3, 4]], X=[[5, 6]], strategy="mean")


def _with_gaps(rng: Rng, known: Floats, gaps: int, strategy: str) -> Args:
    """Gaps in every column of both tables. The first row of each is complete."""
    d = known.shape[1]
    rest = rng.permuted(np.vstack([known[1:], np.full((gaps, d), np.nan)]), axis=0)
    X = rng.choice(known, between(rng, 3, 5)) * rng.uniform(1.1, 1.5)
    X[rng.integers(1, len(X), d), np.arange(d)] = np.nan
    X[0, 0] = 0
    return dict(X_train=np.vstack([known[:1], rest]), X=X, strategy=strategy)


def _skewed(rng: Rng, rows: int) -> Floats:
    d = between(rng, 2, 4)
    return rng.exponential(3, (rows, d)) + rng.uniform(-6, 6, d)


def _counted(rng: Rng, counts: list[int]) -> Floats:
    """In each column, the i-th smallest value occurs counts[i] times. The largest comes first."""
    return np.repeat(np.sort(_skewed(rng, len(counts)), axis=0), counts, axis=0)[::-1]


@impute.hidden(draws=3)
def means(rng: Rng) -> Args:
    return _with_gaps(rng, _skewed(rng, between(rng, 4, 9)), between(rng, 1, 3), "mean")


@impute.hidden(draws=3)
def medians(rng: Rng) -> Args:
    return _with_gaps(rng, _skewed(rng, 2 * between(rng, 2, 5)), between(rng, 1, 3), "median")


@impute.hidden(draws=3)
def most_frequent_values_among_many_gaps(rng: Rng) -> Args:
    return _with_gaps(rng, _counted(rng, [1, 2, 1, 3, 1]), between(rng, 4, 6), "most_frequent")


@impute.hidden(draws=3)
def ties_for_most_frequent(rng: Rng) -> Args:
    return _with_gaps(rng, _counted(rng, [1, 2, 1, 2, 2]), 1, "most_frequent")


@impute.hidden(draws=4)
def penguins_in_tiny_or_large_units(rng: Rng) -> Args:
    birds = rng.choice(penguins(), between(rng, 7, 15), replace=False)
    known = birds[~np.isnan(birds).any(axis=1)] * log_uniform(rng, 1e-12, 1e3)
    return _with_gaps(rng, known, 2, str(rng.choice(STRATEGIES)))


@impute.hidden(draws=3)
def zeros_among_the_training_values(rng: Rng) -> Args:
    known = _counted(rng, [3, 1, 1, 2])
    return _with_gaps(rng, known - known[-1], 1, str(rng.choice(STRATEGIES)))


@impute.hidden(draws=3)
def most_frequent_of_values_close_together(rng: Rng) -> Args:
    steps = np.repeat([0, 3, 6, 8], [1, 1, 3, 2])[:, None] * 1e-6
    return _with_gaps(rng, (1 + steps) * log_uniform(rng, 1e-12, 1e-11), 1, "most_frequent")


def _with(strategy: str, statistic: Callable[[Floats], Any]) -> Callable[..., Floats]:
    """An answer that, for one strategy, applies `statistic` to each column, NaN included."""

    def answer(X_train: Floats, X: Floats, chosen: str) -> Floats:
        if chosen != strategy:
            return impute(X_train, X, chosen)
        return np.where(np.isnan(X), [statistic(column) for column in X_train.T], X)

    return answer


def _known(column: Floats) -> Floats:
    return column[~np.isnan(column)]


def _commonest(column: Floats) -> Any:
    values, counts = np.unique(column, return_counts=True)
    return values[counts.argmax()]


def _unaware(strategies: tuple[str, ...], X_train: Floats, X: Floats, strategy: str) -> Floats:
    statistics: dict[str, Any] = dict(mean=np.mean, median=np.median, most_frequent=_commonest)
    return _with(strategy if strategy in strategies else "", statistics[strategy])(
        X_train, X, strategy
    )


_with_nan = impute.mistake(
    "Your statistic includes the NaNs of X_train, and so comes out as NaN. Take them out first.",
    name="nan_in_the_statistic",
)
for _strategies in (STRATEGIES, STRATEGIES[:2], STRATEGIES[:1], STRATEGIES[1:2], STRATEGIES[2:]):
    _with_nan(partial(_unaware, _strategies))

_as_zero = impute.mistake(
    "You count the gaps of X_train as zeros. Leave them out, of the count as well as the sum.",
    name="gaps_counted_as_zeros",
)
_as_zero(lambda train, X, strategy: impute(np.nan_to_num(train), X, strategy))
_as_zero(_with("mean", lambda column: np.nansum(column) / len(column)))

_zeros = impute.mistake("0 is a known value like any other. Only NaN is a gap.", "zeros_left_out")
_zeros(lambda train, X, strategy: impute(np.where(train == 0, np.nan, train), X, strategy))
_zeros(_with("mean", lambda column: np.nanmean(column[column != 0])))

_merged = impute.mistake(
    "Count the values as they are. They may be fractional, negative or close together, so "
    "np.bincount, int() and rounding do not suit them.",
    name="values_rounded_for_counting",
)
_merged(_with("most_frequent", lambda column: np.bincount(_known(column).astype(int)).argmax()))
_merged(_with("most_frequent", lambda column: _commonest(np.trunc(_known(column)))))


def _commonest_rounded(digits: int, column: Floats) -> Any:
    return _commonest(_known(column).round(digits))


for _digits in (0, 2, 6, 8, 10):
    _merged(_with("most_frequent", partial(_commonest_rounded, _digits)))

_tie = impute.mistake("Of equally frequent values, take the smallest.", name="tie_not_to_smallest")
_tie(_with("most_frequent", lambda column: -_commonest(-_known(column))))
_tie(_with("most_frequent", lambda column: Counter(_known(column)).most_common(1)[0][0]))

_middle = impute.mistake(
    "For an even count, the median lies midway between the middle two.", "median_not_averaged"
)
_middle(_with("median", lambda column: np.nanquantile(column, 0.5, method="higher")))
_middle(_with("median", lambda column: np.nanquantile(column, 0.5, method="lower")))

_count = impute.mistake(
    "You fill in the commonest value's count or position. Fill in the value itself.",
    name="count_instead_of_value",
)
_count(_with("most_frequent", lambda c: np.unique(_known(c), return_counts=True)[1].max()))
_count(_with("most_frequent", lambda c: np.unique(_known(c), return_counts=True)[1].argmax()))

_ignored = impute.mistake(
    "You use one strategy's statistic for another. Check each branch and its spelling.",
    name="strategy_not_obeyed",
)
_ignored(lambda train, X, strategy: impute(train, X, "mean"))
_ignored(lambda train, X, strategy: impute(train, X, "median"))
_ignored(_with("median", np.nanmean))
_ignored(_with("most_frequent", np.nanmedian))
_ignored(_with("most_frequent", np.nanmean))


@impute.mistake("You take the statistics from X. Learn them from X_train alone.")
def fitted_on_new_data(X_train: Floats, X: Floats, strategy: str) -> Floats:
    return impute(X, X, strategy)


@impute.mistake("You learn from X_train and X together, which leaks the new rows into training.")
def fitted_on_both(X_train: Floats, X: Floats, strategy: str) -> Floats:
    return impute(np.vstack([X_train, X]), X, strategy)


@impute.mistake("You fill X_train. Learn from it, and fill X.")
def training_data_returned(X_train: Floats, X: Floats, strategy: str) -> Floats:
    return impute(X_train, X_train, strategy)


@impute.mistake("You pool all the columns. Each needs a statistic of its own.")
def one_statistic_for_all_columns(X_train: Floats, X: Floats, strategy: str) -> Floats:
    return impute(X_train.reshape(-1, 1), X, strategy)


@impute.mistake("You drop each training row that has a gap. Its other columns still count.")
def incomplete_rows_dropped(X_train: Floats, X: Floats, strategy: str) -> Floats:
    return impute(X_train[~np.isnan(X_train).any(axis=1)], X, strategy)


@impute.mistake("You fill no gap at all. `x == np.nan` is never true; and is your result kept?")
def nothing_filled(X_train: Floats, X: Floats, strategy: str) -> Floats:
    return X


@impute.mistake("You fill every gap with 0. Use the statistic that `strategy` names.")
def filled_with_zero(X_train: Floats, X: Floats, strategy: str) -> Floats:
    return np.nan_to_num(X)
