"""The slips that a search for the best split can make, whatever its impurity."""

from collections.abc import Callable
from typing import Any

import numpy as np

from fitlings.authoring.declare import Exercise

from .._shared.draws import Floats
from ..public.rules.trees import EMPTY_SIDE, EXTRA_ITEMS, NO_GAIN, NOT_NONE, STRICT
from ._search import (
    Cost,
    Impurity,
    Split,
    Targets,
    costs,
    lowest,
    search,
    sorted_columns,
    split_facts,
    unweighted,
    weighted,
)


def add_cost_mistake(exercise: Exercise[..., Split], name: str, hint: str, *forms: Cost) -> None:
    """A right search for the lowest of a wrong cost."""

    def add(cost: Cost, tie: int) -> None:
        exercise.mistake(hint, name)(lambda X, y: search(X, y, cost, tie))

    for form in forms:
        add(form, 0)
    add(forms[0], -1)


def _by_row(X: Floats, y: Targets) -> Any:
    return np.argsort(X, axis=0, kind="stable")


def _by_target(X: Floats, y: Targets) -> Any:
    """As sorting (value, target) pairs does."""
    return np.column_stack([np.lexsort((y, column)) for column in X.T])


def _constant_columns(X: Floats) -> Any:
    return np.ptp(X, axis=0) == 0


def _cutting_between_equals(
    impurity: Impurity,
    order: Callable[[Floats, Targets], Any],
    skipped: Callable[[Floats], Any] = _constant_columns,
) -> Callable[[Floats, Targets], Split]:
    def sweep(X: Floats, y: Targets) -> Split:
        rank = np.argsort(order(X, y), axis=0).astype(float)
        table = costs(rank, y, weighted(impurity), sorted_columns(rank))
        table[skipped(X)] = np.inf
        return lowest(table, sorted_columns(X))

    return sweep


def careless_sweeps(impurity: Impurity) -> list[Callable[[Floats, Targets], Split]]:
    """They skip constant columns, but cut between equal values in the others."""
    return [_cutting_between_equals(impurity, order) for order in (_by_row, _by_target)]


def cutting_between_rows(X: Floats, y: Targets, impurity: Impurity) -> Split:
    midpoints = (X[1:] + X[:-1]).T / 2
    return lowest(costs(X, y, weighted(impurity), midpoints), midpoints)


def add_search_mistakes(exercise: Exercise[..., Split], impurity: Impurity) -> None:
    _add_weighting_mistakes(exercise, impurity)
    _add_candidate_mistakes(exercise, weighted(impurity))
    _add_result_mistakes(exercise, impurity)

    between_equals = exercise.mistake(
        "No threshold can part two equal values. Does your sweep skip those cuts?",
        "cut_between_equal_values",
    )
    for order in (_by_row, _by_target, lambda X, y: X.argsort(axis=0)):
        between_equals(_cutting_between_equals(impurity, order))
        between_equals(_cutting_between_equals(impurity, order, lambda X: False))
        between_equals(
            _cutting_between_equals(impurity, order, lambda X: not np.ptp(X, axis=0).any())
        )

    @exercise.mistake("You try the midpoints of neighbouring rows. Sort a column's values first.")
    def values_not_sorted(X: Floats, y: Targets) -> Split:
        return cutting_between_rows(X, y, impurity)


def _add_weighting_mistakes(exercise: Exercise[..., Split], impurity: Impurity) -> None:
    add_cost_mistake(
        exercise,
        "sides_not_weighted",
        "A side of one row counts as much as a large one. Weight each by its share of the rows.",
        unweighted(impurity),
    )
    add_cost_mistake(
        exercise,
        "weights_swapped",
        "Each side's impurity is weighted by its own share of the rows, not by the other's.",
        lambda left, y: unweighted(impurity)(left, y) - weighted(impurity)(left, y),
    )
    add_cost_mistake(
        exercise,
        "highest_impurity",
        "You keep the worst split. A gain is better when higher, an impurity when lower.",
        lambda left, y: -weighted(impurity)(left, y),
    )
    add_cost_mistake(
        exercise,
        "one_side_only",
        "Your score looks at one side of the split only. Both sides count.",
        lambda left, y: impurity(left, y),
        lambda left, y: impurity(left, y) * left.mean(axis=-1),
    )


def _add_candidate_mistakes(exercise: Exercise[..., Split], cost: Cost) -> None:
    def add(name: str, hint: str, *forms: Callable[[Floats], Any]) -> None:
        """Each form gives the (d, m) thresholds that are tried, NaN for one that is not."""

        def among(form: Callable[[Floats], Any]) -> Callable[[Floats, Targets], Split]:
            return lambda X, y: lowest(costs(X, y, cost, form(X)), form(X))

        for form in forms:
            exercise.mistake(hint, name)(among(form))

    def keep(test: Callable[[Floats], Any]) -> Callable[[Floats], Any]:
        return lambda X: np.where(test(sorted_columns(X)), sorted_columns(X), np.nan)

    def feature(columns: Floats) -> Any:
        return np.arange(len(columns))[:, None]

    def below_the_top(columns: Floats) -> Any:
        return np.where(columns < columns[:, -1:], columns, -np.inf).max(axis=1, keepdims=True)

    def clear_of_the_next(**tolerance: Any) -> Callable[[Floats], Any]:
        return keep(lambda columns: ~np.isclose(columns, np.roll(columns, -1, 1), **tolerance))

    add(
        "close_values_taken_as_equal",
        "Values that are tiny, or close together, can still be split. Compare them exactly, "
        "with no isclose, epsilon or rounding.",
        clear_of_the_next(),
        clear_of_the_next(rtol=0),
        clear_of_the_next(atol=0),
    )
    add(
        "first_feature_only",
        "Only feature 0 is searched. Is your `return` inside the loop over the features?",
        keep(lambda columns: feature(columns) == 0),
    )
    add(
        "last_feature_only",
        "Only the last feature counts. Do you reset the best so far for each feature?",
        keep(lambda columns: feature(columns) == len(columns) - 1),
    )
    add(
        "last_feature_skipped",
        "The last column is never tried. Check the range of your loop over the features.",
        keep(lambda columns: feature(columns) < len(columns) - 1),
    )
    add(
        "outermost_cut_skipped",
        "A column with m distinct values has m - 1 cuts, and you miss the first or the last.",
        keep(lambda columns: columns > columns[:, :1]),
        keep(lambda columns: columns < below_the_top(columns)),
    )
    add(
        "one_threshold_a_feature",
        "The best cut need not be at a column's mean or median. Try every gap between its values.",
        lambda X: X.mean(axis=0)[:, None],
        lambda X: np.median(X, axis=0)[:, None],
    )
    add(
        "whole_number_thresholds",
        "Your thresholds are whole numbers, but the features are not. Look for // or int().",
        lambda X: (sorted_columns(X)[:, 1:] + sorted_columns(X)[:, :-1]) // 2,
    )

    @exercise.mistake("You return the last split that you try. Is the best score ever updated?")
    def best_not_remembered(X: Floats, y: Targets) -> Split:
        return search(X, y, lambda left, y: 0, tie=-1)


def _add_result_mistakes(exercise: Exercise[..., Split], impurity: Impurity) -> None:
    cost = weighted(impurity)

    @exercise.mistake(STRICT.hint)
    def strict_threshold(X: Floats, y: Targets) -> Split:
        split = search(X, y, cost)
        return split and (split[0], X[X[:, split[0]] > split[1], split[0]].min())

    @exercise.mistake("The threshold is a value of the feature, not a position among the rows.")
    def position_for_threshold(X: Floats, y: Targets) -> Split:
        split = search(X, y, cost)
        return split and (split[0], int(np.sum(X[:, split[0]] <= split[1])) - 1)

    @exercise.mistake("Return the threshold of the best split, not its impurity.")
    def impurity_for_threshold(X: Floats, y: Targets) -> Split:
        split = search(X, y, cost)
        return split and (split[0], cost(X[:, split[0]] <= split[1], y))

    @exercise.mistake("Columns are counted from 0, and your feature is one too high.")
    def feature_counted_from_one(X: Floats, y: Targets) -> Split:
        split = search(X, y, cost)
        return split and (split[0] + 1, split[1])

    @exercise.mistake(EXTRA_ITEMS.hint)
    def extra_items(X: Floats, y: Targets) -> Any:
        split = search(X, y, cost)
        return split and (*split, cost(X[:, split[0]] <= split[1], y))

    @exercise.mistake(NO_GAIN.hint)
    def needs_a_gain(X: Floats, y: Targets) -> Split:
        return search(X, y, cost) if split_facts(X, y, impurity)["gains"] else None

    @exercise.mistake("One constant column leaves the others to split on. Skip it and go on.")
    def gives_up_at_a_constant_column(X: Floats, y: Targets) -> Split:
        return search(X, y, cost) if np.ptp(X, axis=0).all() else None

    def allowing_an_empty_side(tie: int) -> Callable[[Floats, Targets], Split]:
        def wrong(X: Floats, y: Targets) -> Split:
            thresholds = sorted_columns(X)
            return lowest(cost(X.T[:, None] <= thresholds[..., None], y), thresholds, tie)

        return wrong

    def without_a_split(error: type[Exception] | None) -> Callable[[Floats, Targets], Any]:
        def wrong(X: Floats, y: Targets) -> Any:
            split = search(X, y, cost)
            if error and not split:
                raise error
            return split or (None, None)

        return wrong

    for tie in (0, -1):
        exercise.mistake(EMPTY_SIDE.hint, EMPTY_SIDE.name)(allowing_an_empty_side(tie))
    for error in (None, ValueError, UnboundLocalError, TypeError, IndexError):
        exercise.mistake(NOT_NONE.hint, NOT_NONE.name)(without_a_split(error))
