from collections.abc import Callable
from functools import partial

from fitlings import exercise

from .._shared.draws import Args, Rng, between

Test = Callable[[float, float, float], bool]
"""From the two scores and a limit to whether the limit is broken."""

HAIR = 2.0**-44
"""Floats hold the multiples of this exactly, up to 512."""


@exercise(
    hints=[
        "Ask two questions, in order: did the model learn its training data, and does what it "
        "learnt carry over?",
        "The first question needs only train_score. The second needs the difference of the scores.",
        "Write one `if` with a `return` for each, and take care at the limits: is a score that "
        "equals min_score below it?",
    ],
)
def diagnose_fit(train_score: float, test_score: float, min_score: float, max_gap: float) -> str:
    """Return "underfit", "overfit" or "good": the first of these that applies.

        "underfit"  train_score is below min_score
        "overfit"   train_score - test_score is above max_gap
        "good"      otherwise

    Both comparisons are strict: a value exactly at its limit is fine, and one beyond
    it, by however little, is not. Near a limit the numbers are ones that floats hold
    exactly, so use no tolerance. Higher scores are better, and they may be negative.
    max_gap ≥ 0. A test score above the training score is no sign of either fault.

    >>> diagnose_fit(train_score=0.99, test_score=0.6, min_score=0.8, max_gap=0.1)
    'overfit'
    """
    ### BEGIN SOLUTION
    if train_score < min_score:
        return "underfit"
    if train_score - test_score > max_gap:
        return "overfit"
    return "good"
    ### END SOLUTION


@diagnose_fit.contract
def exact_at_a_limit(
    train_score: float, test_score: float, min_score: float, max_gap: float
) -> bool:
    exact = all(
        abs(value) < 256 and (value / HAIR).is_integer()
        for value in (train_score, test_score, min_score, max_gap)
    )
    margin = min(abs(train_score - min_score), abs(train_score - test_score - max_gap))
    return max_gap >= 0 and (exact or margin > 1e-6)


for _title, _train, _test in [
    ("both scores high", 0.9, 0.85),
    ("both scores low", 0.5, 0.45),
    ("a wide gap", 0.99, 0.6),
    ("a wide gap between high scores", 1.0, 0.8),
    ("a low score and a wide gap", 0.6, 0.1),
    ("only the test score is low", 0.78, 0.72),
    ("only the training score is low", 0.7, 0.8),
    ("a test score far above the training score", 0.8, 0.99),
    ("a training score at the limit", 0.75, 0.75),
    ("a gap at the limit", 0.875, 0.75),
    ("a gap just under the limit", 0.88, 0.76),
    ("a training score a hair below the limit", 0.75 - HAIR, 0.75),
    ("a gap a hair above the limit", 0.875 + HAIR, 0.75),
]:
    diagnose_fit.case(_title, train_score=_train, test_score=_test, min_score=0.75, max_gap=0.125)
diagnose_fit.case("limits of 0", train_score=0, test_score=-0.03125, min_score=0, max_gap=0)


def _limits(rng: Rng) -> tuple[float, float]:
    """In 64ths, which floats hold exactly."""
    return between(rng, 16, 44) / 64, between(rng, 3, 9) / 64


def _scores(train: float, gap: float, min_score: float, max_gap: float) -> Args:
    return dict(train_score=train, test_score=train - gap, min_score=min_score, max_gap=max_gap)


def _any_verdict(rng: Rng, shift: float) -> Args:
    least, most = _limits(rng)
    train = least + shift + rng.uniform(-0.15, 0.3)
    return _scores(train, rng.uniform(0, 2 * most), least + shift, most)


@diagnose_fit.hidden(draws=12)
def ordinary_scores(rng: Rng) -> Args:
    return _any_verdict(rng, shift=0)


@diagnose_fit.hidden(draws=12)
def negative_scores(rng: Rng) -> Args:
    return _any_verdict(rng, shift=-between(rng, 1, 50))


@diagnose_fit.hidden(draws=3)
def values_exactly_at_their_limits(rng: Rng) -> Args:
    least, most = _limits(rng)
    return _scores(least, most, least, most)


@diagnose_fit.hidden(draws=3)
def low_training_score_and_wide_gap(rng: Rng) -> Args:
    least, most = _limits(rng)
    return _scores(least - rng.uniform(0.01, 0.2), most + rng.uniform(0.01, 0.3), least, most)


@diagnose_fit.hidden(draws=3)
def low_training_score_and_high_test_score(rng: Rng) -> Args:
    least, most = _limits(rng)
    return _scores(least - rng.uniform(0.01, 0.1), -rng.uniform(0.11, 0.3), least, most)


@diagnose_fit.hidden(draws=3)
def test_score_above_a_good_training_score(rng: Rng) -> Args:
    least, most = _limits(rng)
    return _scores(least + rng.uniform(0.01, 0.1), -most - rng.uniform(0.01, 0.05), least, most)


@diagnose_fit.hidden(draws=16)
def values_a_hair_beyond_their_limits(rng: Rng) -> Args:
    least, most = _limits(rng)
    if rng.random() < 0.5:
        return _scores(least - HAIR, 0, least, most)
    return _scores(least + 0.125, most + HAIR, least, most)


def _verdict(
    train: float,
    test: float,
    min_score: float,
    max_gap: float,
    *,
    underfits: Test = lambda train, test, least: train < least,
    overfits: Test = lambda train, test, most: train - test > most,
) -> str:
    if underfits(train, test, min_score):
        return "underfit"
    return "overfit" if overfits(train, test, max_gap) else "good"


def _wrong_underfit(name: str, hint: str, *tests: Test) -> None:
    for test in tests:
        diagnose_fit.mistake(hint, name)(partial(_verdict, underfits=test))


def _wrong_overfit(name: str, hint: str, *tests: Test) -> None:
    for test in tests:
        diagnose_fit.mistake(hint, name)(partial(_verdict, overfits=test))


_AT_LIMIT = "limit_not_strict", "A value exactly at its limit is fine. Check < against <=, and >."
_wrong_underfit(*_AT_LIMIT, lambda train, test, least: train <= least)
_wrong_overfit(*_AT_LIMIT, lambda train, test, most: train - test >= most)
diagnose_fit.mistake(_AT_LIMIT[1], _AT_LIMIT[0])(
    partial(_verdict, underfits=lambda a, b, low: a <= low, overfits=lambda a, b, gap: a - b >= gap)
)
_TOLERANT = "tolerance_at_a_limit", "The least step beyond a limit counts. Do not round or pad."
_wrong_underfit(*_TOLERANT, lambda train, test, least: train < least - 1e-9)
_wrong_overfit(*_TOLERANT, lambda train, test, most: train - test > most + 1e-9)
diagnose_fit.mistake(_TOLERANT[1], _TOLERANT[0])(
    lambda train, test, least, most: diagnose_fit(train, test, least - 1e-9, most + 1e-9)
)
_wrong_underfit(
    "test_score_compared_with_minimum",
    "Underfitting is failing to learn the TRAINING data. Only that score meets min_score.",
    lambda train, test, least: test < least,
    lambda train, test, least: min(train, test) < least,
    lambda train, test, least: max(train, test) < least,
)
_wrong_underfit(
    "high_test_score_called_underfit",
    "A test score above the training score can be luck. It does not show underfitting.",
    lambda train, test, least: train < least or test > train,
)
_wrong_underfit(
    "minimum_comparison_reversed",
    "A model underfits when its training score is too LOW.",
    lambda train, test, least: train > least,
    lambda train, test, least: train >= least,
)
_wrong_overfit(
    "absolute_gap",
    "Doing better on the test set is not overfitting. The gap keeps its sign.",
    lambda train, test, most: abs(train - test) > most,
)
_wrong_overfit(
    "gap_reversed",
    "An overfitted model scores much HIGHER on its training data. Check the subtraction and "
    "the comparison.",
    lambda train, test, most: test - train > most,
    lambda train, test, most: train - test < most,
    lambda train, test, most: train - test <= most,
)
_wrong_overfit(
    "relative_gap",
    "The gap is a plain difference, not a share of a score.",
    lambda train, test, most: (train - test) / train > most,
    lambda train, test, most: (train - test) / abs(train) > most,
)
_wrong_overfit(
    "max_gap_ignored",
    "Whether a gap is too wide depends on the argument max_gap.",
    lambda train, test, most: train > test,
)


@diagnose_fit.mistake("When both faults apply, the answer is underfit. Which do you test first?")
def overfit_checked_first(train: float, test: float, min_score: float, max_gap: float) -> str:
    return "overfit" if train - test > max_gap else diagnose_fit(train, test, min_score, max_gap)


def _worded(words: tuple[str | None, ...], *scores: float) -> str | None:
    return words[["underfit", "overfit", "good"].index(diagnose_fit(*scores))]


diagnose_fit.mistake("You have the two faults' names the wrong way round.", "labels_swapped")(
    partial(_worded, ("overfit", "underfit", "good"))
)
diagnose_fit.mistake("What do you return when neither fault applies?", "good_not_returned")(
    partial(_worded, ("underfit", "overfit", None))
)
for _words in [
    ("Underfit", "Overfit", "Good"),
    ("UNDERFIT", "OVERFIT", "GOOD"),
    *(
        (f"underfit{ending}", f"overfit{ending}", good)
        for ending in ("", "ting")
        for good in ("good", "good fit", "good_fit", "ok")
        if ending or good != "good"
    ),
]:
    diagnose_fit.mistake(
        "Your verdicts are right, but not spelled as in the docstring.", name="labels_misspelled"
    )(partial(_worded, _words))
