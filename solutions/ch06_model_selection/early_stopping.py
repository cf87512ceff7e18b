import operator
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fitlings import exercise

from .._shared.draws import Args, Floats, Rng, between, log_uniform


@exercise(
    hints=[
        "Go through the epochs in order, as training would: it cannot see the later losses.",
        "Remember the best epoch so far. Compare each loss with that epoch's, not with the "
        "previous one's.",
        "Count the epochs since the best one. A strictly lower loss sets the count back to 0; "
        "leave the loop once it reaches `patience`.",
    ],
)
def early_stopping(val_losses: NDArray[np.float64], patience: int) -> int:
    """Return the index of the best epoch seen by the time that training stops.

    Go through the epochs from index 0. An epoch improves if its loss is strictly
    lower than every loss before it, by however little; an equal loss does not.
    Training stops after `patience` epochs in a row that do not improve, or else at
    the end. Later losses are never seen. The best epoch is the last that improved.

    val_losses: shape (epochs,), not empty, from 1e-30 to 1e30 in size, or 0, or negative.
    patience ≥ 1, and it may exceed the number of epochs.

    >>> int(early_stopping(np.array([5.0, 3.0, 4.0, 3.5, 1.0]), patience=2))  # 1.0 is not seen
    1
    """
    ### BEGIN SOLUTION
    best = 0
    for epoch, loss in enumerate(val_losses):
        if loss < val_losses[best]:
            best = epoch
        elif epoch - best >= patience:
            break
    return best
    ### END SOLUTION


@early_stopping.contract
def something_to_wait_for(val_losses: Floats, patience: int) -> bool:
    return len(val_losses) > 0 and patience >= 1


early_stopping.case("a lower loss comes too late", val_losses=[5, 3, 4, 6, 1], patience=2)
early_stopping.case("a lower loss comes just in time", val_losses=[5, 6, 4, 7, 3, 8, 9], patience=2)
early_stopping.case("falling, but not below the best", val_losses=[4, 2, 9, 8, 7, 1], patience=3)
early_stopping.case("equal losses", val_losses=[6, 2, 2, 2, 1], patience=2)
early_stopping.case("training never stops", val_losses=[9, 7, 4, 5], patience=3)
early_stopping.case("always improving", val_losses=[0.9, 0.5, 0.4], patience=1)
early_stopping.case("the first epoch is best", val_losses=[2, 3, 1], patience=1)
early_stopping.case("a long wait", val_losses=[5, 6, 4, 7, 7, 7, 7, 7, 1], patience=3)
early_stopping.case("a loss of 0", val_losses=[1, 0, 3, 2], patience=3)
early_stopping.case("tiny losses", val_losses=[3e-30, 1e-30, 2e-30], patience=2)
early_stopping.case("huge losses", val_losses=[3e30, 1e30, 2e30], patience=2)
early_stopping.case("one epoch", val_losses=[3], patience=5)


def _losses(rng: Rng, waits: list[int], rise: float = 1) -> Floats:
    """Some improving epochs; then for each wait, one more and that many that do not improve."""
    losses: list[float] = []
    best = rng.uniform(8, 12)
    for wait in [0] * between(rng, 0, 9) + waits:
        best *= rng.uniform(0.7, 0.95)
        losses += [best, *best + rise * np.sort(rng.uniform(0.05, 2, wait))[::-1]]
    return np.round(losses, 4)


@early_stopping.hidden(draws=5)
def a_lower_loss_comes_too_late(rng: Rng) -> Args:
    patience = between(rng, 2, 5)
    return dict(val_losses=_losses(rng, [patience, 0, 1]), patience=patience)


@early_stopping.hidden(draws=5)
def several_recoveries_just_in_time(rng: Rng) -> Args:
    patience = between(rng, 2, 4)
    waits = [patience - 1] * between(rng, 2, 3) + [patience + 2, 0]
    return dict(val_losses=_losses(rng, waits), patience=patience)


@early_stopping.hidden(draws=4)
def equal_losses(rng: Rng) -> Args:
    patience = between(rng, 1, 4)
    return dict(val_losses=_losses(rng, [patience, 2], rise=0), patience=patience)


@early_stopping.hidden(draws=4)
def training_never_stops(rng: Rng) -> Args:
    return dict(val_losses=_losses(rng, [1, between(rng, 1, 2)]), patience=between(rng, 4, 25))


@early_stopping.hidden(draws=4)
def tiny_improvements_on_large_losses(rng: Rng) -> Args:
    losses = between(rng, 2000, 9000) + _losses(rng, [0, 1, 3, 0]) * log_uniform(rng, 1e-8, 1e-7)
    return dict(val_losses=losses, patience=between(rng, 2, 3))


@early_stopping.hidden(draws=4)
def negative_losses(rng: Rng) -> Args:
    return dict(val_losses=_losses(rng, [0, 1, 0]) - between(rng, 15, 30), patience=1)


@early_stopping.hidden(draws=3)
def tiny_losses_that_reach_zero(rng: Rng) -> Args:
    losses = _losses(rng, [0, 1, 2])
    return dict(val_losses=(losses - losses.min()) * 1e-29, patience=between(rng, 2, 3))


@early_stopping.hidden(draws=3)
def huge_losses(rng: Rng) -> Args:
    return dict(val_losses=_losses(rng, [0, 1, 3, 0]) * 1e29, patience=between(rng, 2, 3))


class _Run(NamedTuple):
    best: int
    last: int
    stopped: bool


def _train(
    losses: Floats,
    patience: int,
    *,
    improves: Callable[[float, float], bool] = operator.lt,
    resets: bool = True,
    start: float = np.inf,
) -> _Run:
    best, lowest, waited = 0, start, 0
    for epoch, loss in enumerate(losses.tolist()):
        if improves(loss, lowest):
            best, lowest, waited = epoch, loss, 0 if resets else waited
        elif (waited := waited + 1) >= patience:
            return _Run(best, epoch, True)
    return _Run(best, len(losses) - 1, False)


@early_stopping.mistake("You find the lowest loss of all, even one after training has stopped.")
def never_stops(val_losses: Floats, patience: int) -> int:
    return int(val_losses.argmin())


@early_stopping.mistake("You return the epoch at which training stops. Return the best one.")
def stopping_epoch_returned(val_losses: Floats, patience: int) -> int:
    return _train(val_losses, patience).last


@early_stopping.mistake("You return the best loss. Return its index.")
def loss_returned(val_losses: Floats, patience: int) -> float:
    return float(val_losses[early_stopping(val_losses, patience)])


@early_stopping.mistake("Epochs are counted from 0.")
def epochs_counted_from_one(val_losses: Floats, patience: int) -> int:
    return early_stopping(val_losses, patience) + 1


@early_stopping.mistake("You wait one epoch too long. Stop as soon as the count REACHES patience.")
def waits_too_long(val_losses: Floats, patience: int) -> int:
    return early_stopping(val_losses, patience + 1)


@early_stopping.mistake("You stop one epoch too soon. Where does your count start?")
def stops_too_soon(val_losses: Floats, patience: int) -> int:
    return _train(val_losses, patience - 1).best


@early_stopping.mistake("You stop at the first epoch that does not improve. Use `patience`.")
def patience_ignored(val_losses: Floats, patience: int) -> int:
    return early_stopping(val_losses, 1)


@early_stopping.mistake(
    "The bad epochs must be in a row. What does an improvement do to the count?"
)
def count_not_reset(val_losses: Floats, patience: int) -> int:
    return _train(val_losses, patience, resets=False).best


@early_stopping.mistake("A loss equal to the best is no improvement. Check < against <=.")
def equal_loss_counts_as_better(val_losses: Floats, patience: int) -> int:
    return _train(val_losses, patience, improves=operator.le).best


@early_stopping.mistake("These are losses: lower is better.")
def higher_taken_as_better(val_losses: Floats, patience: int) -> int:
    return early_stopping(-val_losses, patience)


@early_stopping.mistake("No positive loss beats a best loss that starts at 0. Start from inf.")
def best_loss_starts_at_zero(val_losses: Floats, patience: int) -> int:
    return _train(val_losses, patience, start=0).best


@early_stopping.mistake("A loss may be larger than your starting value. Start from inf.")
def best_loss_starts_too_low(val_losses: Floats, patience: int) -> int:
    return _train(val_losses, patience, start=1e9).best


@early_stopping.mistake("Epoch 0 cannot beat itself, and you count it as a bad one. Start at 1.")
def first_epoch_counted_as_bad(val_losses: Floats, patience: int) -> int:
    return _train(val_losses, patience, start=val_losses[0]).best


def _against_previous(lowest_seen: bool, val_losses: Floats, patience: int) -> int:
    best = 0
    for epoch in range(1, len(val_losses)):
        if val_losses[epoch] < val_losses[epoch - 1]:
            best = epoch
        elif epoch - best >= patience:
            break
    return int(val_losses[: best + 1].argmin()) if lowest_seen else best


for _lowest_seen in (False, True):
    early_stopping.mistake(
        "You compare each loss with the previous one. Compare it with the best so far.",
        name="compared_with_previous_epoch",
    )(partial(_against_previous, _lowest_seen))


def _by_a_margin(atol: float, rtol: float, losses: Floats, patience: int) -> int:
    return _train(losses, patience, improves=lambda a, b: b - a > atol + rtol * abs(a)).best


for _margin in [(1e-5, 0), (1e-8, 0), (1e-12, 0), (0, 1e-9)]:
    early_stopping.mistake(
        "Any strictly lower loss is an improvement, however slight. Use no tolerance.",
        name="small_improvements_ignored",
    )(partial(_by_a_margin, *_margin))

_stopped = early_stopping.mistake(
    "When training stops early, you return the epoch at which it stops. Return the best one.",
    name="stopping_epoch_returned",
)
_stopped(lambda *args: _train(*args).last if _train(*args).stopped else _train(*args).best)


def _at_the_end(result: Callable[[int, int], int | None], losses: Floats, patience: int) -> object:
    run = _train(losses, patience)
    return run.best if run.stopped else result(len(losses), patience)


_end = early_stopping.mistake(
    "If patience never runs out, the answer is still the best epoch. What do you return after "
    "your loop?",
    name="end_of_training_not_handled",
)
_end(partial(_at_the_end, lambda epochs, patience: None))
_end(partial(_at_the_end, lambda epochs, patience: -1))
_end(partial(_at_the_end, lambda epochs, patience: epochs))
_end(partial(_at_the_end, lambda epochs, patience: epochs - 1))
_end(partial(_at_the_end, lambda epochs, patience: epochs - 1 - patience))
