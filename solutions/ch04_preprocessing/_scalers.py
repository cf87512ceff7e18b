"""What the three scalers share: each subtracts a centre and divides by a spread, by column."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from fitlings.authoring.declare import Exercise

from .._shared.draws import Args, Floats, Rng, between, log_uniform, near_a_million, off_centre
from ..public.datasets import penguins
from ..public.rules.tables import EdgeCase

Statistic = Callable[[Floats], Any]
Divisor = Callable[[Floats, Floats], Any]
"""From the spreads and the training data to what each column is divided by."""

RULE = EdgeCase(
    atol=1e-7,
    name="little_or_no_spread",
    hint="Only columns with little or no spread go wrong. One with none is shifted and divided "
    "by 1. Any other, however small its spread, is scaled as usual.",
)


def one_if_zero(spread: Floats, X_train: Floats) -> Floats:
    return np.where(spread == 0, 1, spread)


def one_if_constant(spread: Floats, X_train: Floats) -> Floats:
    return np.where(np.ptp(X_train, axis=0) == 0, 1, spread)


def unguarded(spread: Floats, X_train: Floats) -> Floats:
    return spread


@dataclass(frozen=True)
class Scaler:
    centre: Statistic
    spread: Statistic
    divisor: Divisor = one_if_zero

    def __call__(self, X_train: Floats, X: Floats) -> Any:
        return (X - self.centre(X_train)) / self.scale(X_train)

    def scale(self, X_train: Floats) -> Any:
        return self.divisor(self.spread(X_train), X_train)

    def is_flat(self, X_train: Floats) -> Any:
        """Which columns have no spread."""
        return (self.spread(X_train) == 0) | (np.ptp(X_train, axis=0) == 0)


def tables(rng: Rng, rows: int, columns: int) -> Args:
    """Training rows, and fewer new ones, which reach beyond them on both sides."""
    X_train = off_centre(rng, rows, columns)
    reach = rng.uniform(-0.5, 1.5, (between(rng, 2, 4), columns))
    reach[:2, 0] = rng.uniform(-0.9, -0.2), rng.uniform(1.2, 1.9)
    return dict(X_train=X_train, X=X_train.min(axis=0) + reach * np.ptp(X_train, axis=0))


def add_cases(exercise: Exercise[..., Any], right: Scaler) -> None:
    @exercise.contract
    def clear_of_rounding(X_train: Floats, X: Floats) -> bool:
        if not (X.size and len(X_train) > 1 and X.shape[1] == X_train.shape[1]):
            return False
        clear = right.spread(X_train) > 1e-8 * np.abs(X_train).max(axis=0)
        return bool(np.all(clear | right.is_flat(X_train)))

    @exercise.facts
    def little_or_no_spread(X_train: Floats, X: Floats) -> Any:
        return right.spread(X_train) < 1e-9 + 1e-5 * np.abs(X_train).max(axis=0)

    exercise.case(
        "large values close together",
        X_train=[[1000000.25], [1000001.5], [1000000.25], [1000000]],
        X=[[1000000.5], [1000002]],
    )

    @exercise.hidden(draws=4)
    def new_rows_beyond_the_training_range(rng: Rng) -> Args:
        return tables(rng, 4 * between(rng, 2, 4) + rng.choice([0, 2]), between(rng, 2, 4))

    @exercise.hidden(draws=3)
    def penguin_measurements(rng: Rng) -> Args:
        birds = rng.choice(penguins(), 4 * between(rng, 3, 6) + 2, replace=False)
        birds = birds[~np.isnan(birds).any(axis=1)]
        return dict(X_train=birds[3:], X=birds[:3])

    @exercise.hidden(draws=3)
    def a_single_new_row(rng: Rng) -> Args:
        args = tables(rng, between(rng, 4, 9), between(rng, 1, 5))
        return dict(args, X=args["X"][:1])

    @exercise.hidden(draws=3)
    def a_constant_column(rng: Rng) -> Args:
        args = tables(rng, between(rng, 5, 9), 3)
        args["X_train"][:, rng.integers(3)] = between(rng, 2, 9) * rng.choice([-1, 1])
        return args

    @exercise.hidden(draws=3)
    def tiny_and_large_columns(rng: Rng) -> Args:
        scales = rng.permutation([log_uniform(rng, 1e-20, 1e-19), 0.01, 1e6])
        return {name: X * scales for name, X in tables(rng, between(rng, 5, 12), 3).items()}

    @exercise.hidden(draws=3)
    def large_values_close_together(rng: Rng) -> Args:
        args, offset = tables(rng, 8, 2), between(rng, 800_000, 1_000_000)
        for X in args.values():
            X[:, offset % 2] = near_a_million(X[:, offset % 2] / 2, offset)
        return args


def add_mistake(
    exercise: Exercise[..., Any], name: str, hint: str, *forms: Callable[[Floats, Floats], Any]
) -> None:
    for form in forms:
        exercise.mistake(hint, name)(form)


def add_mistakes(exercise: Exercise[..., Any], right: Scaler, usual: Sequence[Scaler] = ()) -> None:
    """`usual` holds other ways to treat flat columns, which often come along with a mistake."""
    add = partial(add_mistake, exercise)
    for scaler in (right, *usual):
        _add_wrong_data(add, scaler)
    bare = replace(right, divisor=unguarded)
    add(
        "no_spread_not_handled",
        "You divide by a spread of 0. What does the docstring say about such a column?",
        bare,
        lambda train, X: np.nan_to_num(bare(train, X)),
    )
    add(
        "flat_column_zeroed",
        "A column with no spread is still shifted, so a new value that differs is not 0.",
        lambda train, X: np.where(right.is_flat(train), 0, right(train, X)),
    )
    add(
        "flat_column_not_shifted",
        "A column with no spread is divided by 1, but it is still shifted.",
        lambda train, X: np.where(right.is_flat(train), X, right(train, X)),
    )
    add(
        "epsilon_in_the_denominator",
        "A small number in place of 0 blows a flat column up. Divide such a column by 1, and "
        "leave the other spreads as they are.",
        *(
            replace(right, divisor=partial(form, epsilon))
            for epsilon in (1e-8, 1e-9, 1e-12)
            for form in (_padded, _replaced)
        ),
    )
    add(
        "small_spread_treated_as_none",
        "A column that is tiny, or varies little for its size, still has a spread. Use no "
        "tolerance and no epsilon.",
        *(
            replace(right, divisor=partial(_tolerant, atol, rtol))
            for atol, rtol in [(1e-12, 0), (0, 1e-5), (1e-8, 1e-5)]
        ),
    )
    add(
        "spread_raised_to_one",
        "Only a spread of 0 becomes 1. You replace every spread below 1.",
        replace(right, divisor=lambda spread, _: np.maximum(spread, 1)),
    )
    add(
        "not_shifted", "You divide, but subtract nothing first.", replace(right, centre=lambda _: 0)
    )
    add(
        "not_divided",
        "You shift each column, but do not divide by its spread.",
        lambda train, X: X - right.centre(train),
    )
    add(
        "misplaced_brackets",
        "Division comes before subtraction, unless brackets say otherwise.",
        lambda train, X: X - right.centre(train) / right.scale(train),
    )


def _add_wrong_data(add: Callable[..., None], scaler: Scaler) -> None:
    add(
        "fitted_on_new_data",
        "You take a statistic from X. Learn all of them from X_train alone, so that new rows "
        "are put on the same scale as the old.",
        lambda train, X: scaler(X, X),
        lambda train, X: (X - scaler.centre(X)) / scaler.scale(train),
        lambda train, X: (X - scaler.centre(train)) / scaler.scale(X),
    )
    add(
        "fitted_on_both",
        "You learn from X_train and X together, which leaks the new rows into training.",
        lambda train, X: scaler(np.vstack([train, X]), X),
    )
    add(
        "training_data_returned",
        "You transform X_train. Learn from it, and transform X.",
        lambda train, X: scaler(train, train),
    )
    add(
        "arguments_swapped",
        "You learn from X and transform X_train. It is the other way round.",
        lambda train, X: scaler(X, train),
    )
    add(
        "one_statistic_for_all_columns",
        "You pool all the columns. Each needs statistics of its own: which `axis=` gives those?",
        lambda train, X: scaler(train.reshape(-1, 1), X),
    )
    add(
        "wrong_axis",
        "You take statistics of each row. Features are columns: check your `axis=`.",
        lambda train, X: scaler(train.T, X),
        lambda train, X: scaler(train.T, X.T).T,
    )


def _tolerant(atol: float, rtol: float, spread: Floats, X_train: Floats) -> Floats:
    return np.where(spread <= atol + rtol * np.abs(X_train).max(axis=0), 1, spread)


def _padded(epsilon: float, spread: Floats, X_train: Floats) -> Floats:
    return spread + epsilon


def _replaced(epsilon: float, spread: Floats, X_train: Floats) -> Floats:
    return np.where(np.ptp(X_train, axis=0) == 0, epsilon, spread)
