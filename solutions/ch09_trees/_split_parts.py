"""What the searches for a split share: their contract, facts and some hidden themes."""

from functools import partial
from typing import Any

from fitlings.authoring.declare import Exercise

from .._shared.draws import Args, Rng
from . import _samples as samples
from ._search import Impurity, split_facts
from ._split_mistakes import careless_sweeps


def allow_any_best_split(exercise: Exercise[..., Any], impurity: Impurity) -> None:
    exercise.contract(samples.well_separated)
    exercise.facts(partial(split_facts, impurity=impurity))
    add_equivalent_thresholds(exercise, "cuts[winner]")


def add_equivalent_thresholds(exercise: Exercise[..., Any], cut: str) -> None:
    """`cut` is the model answer's code for the position of the value below the gap."""
    line = "threshold = {}(below / 2 + above / 2, np.nextafter(above, below))"
    for change in (f"{cut} + 1 -> {cut} + 0", f"{line.format('min')} -> {line.format('max')}"):
        exercise.equivalent(change, because="any threshold in the gap passes")


def add_edge_themes(
    exercise: Exercise[..., Any], impurity: Impurity, targets: samples.DrawTargets
) -> None:
    @exercise.hidden(draws=3)
    def repeated_values(rng: Rng) -> Args:
        sweeps = careless_sweeps(impurity)
        return samples.defeating(lambda: samples.repeated(rng, targets), impurity, *sweeps)

    @exercise.hidden(draws=3)
    def splits_that_gain_nothing(rng: Rng) -> Args:
        return samples.gainless(rng, targets)

    @exercise.hidden(draws=3)
    def every_column_constant(rng: Rng) -> Args:
        return samples.constant(rng, targets)
