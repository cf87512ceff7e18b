"""Naming the mistake. A name must explain every case, since a wrong one is worse than none."""

from collections.abc import Sequence

from fitlings.authoring import Diagnosis
from fitlings.course.suite import KnownMistake, Suite
from fitlings.judge.general import general_mistake, obvious_mistake
from fitlings.judge.verdicts import Verdict, judge_call
from fitlings.runner.protocol import Fault, Kind, Outcome

_ADVICE = {
    "NotImplementedError": "This reached a `raise NotImplementedError`. Delete that line, or "
    "write the function that it stands in.",
    "SyntaxError": "Python cannot read this code, so nothing in it runs. The cause is on that "
    "line or just above it.",
    "IndentationError": "Indent each block by four spaces, and do not mix in tabs.",
    "MemoryError": "Look for an array that is far larger than the answer needs, or a list that "
    "grows for ever.",
    "RecursionError": "Check that the recursion has a stopping case, and that every call gets "
    "closer to it.",
    "EOFError": "Nobody types during grading, so take the data from the arguments, not input().",
    "SystemExit": "Hand the answer back with `return`; exit() ends the whole program.",
}
_SLOW = "Look for a loop whose condition never changes, or that does far more work than needed."


def diagnose(suite: Suite, verdicts: Sequence[Verdict]) -> Diagnosis | None:
    """`verdicts` holds one for each of the suite's cases, at least one of them a failure."""
    if any(v.outcome.fault and v.outcome.fault.kind is not Kind.EXCEPTION for v in verdicts):
        return None
    return (
        _known_mistake(suite, verdicts)
        or obvious_mistake(verdicts)
        or _named_by_rule(verdicts)
        or general_mistake(suite, verdicts)
    )


def advice(fault: Fault | None) -> str:
    """A hint for a failure that matches no mistake."""
    if fault is None:
        return ""
    return _SLOW if fault.kind is Kind.TIMEOUT else _ADVICE.get(fault.exception, "")


def _known_mistake(suite: Suite, verdicts: Sequence[Verdict]) -> Diagnosis | None:
    # A failing case rules a mistake out soonest.
    order = sorted(range(len(verdicts)), key=lambda index: verdicts[index].passed)
    matches = [
        known
        for known in suite.known_mistakes()
        if all(_agrees(suite, verdicts[index], known.outcomes[index]) for index in order)
        and _is_telling(known, verdicts)
    ]
    if len({known.diagnosis.name for known in matches}) == 1:
        return matches[0].diagnosis
    return None


def _is_telling(known: KnownMistake, verdicts: Sequence[Verdict]) -> bool:
    """Whether agreeing with `known` on every case is evidence of that mistake."""
    pairs = list(zip(verdicts, known.outcomes, strict=True))
    if all(verdict.value_is_right for verdict in verdicts):
        return any(outcome.modified >= 0 for outcome in known.outcomes)
    if any(verdict.mismatch for verdict in verdicts):
        return True
    # Exceptions are the only evidence, and any typo can raise the same class on the same cases.
    faults = [(v.outcome.fault, o.fault) for v, o in pairs if v.outcome.fault and o.fault]
    selective = len(faults) < len(pairs)
    return selective or all(yours.message.startswith(theirs.message) for yours, theirs in faults)


def _agrees(suite: Suite, verdict: Verdict, theirs: Outcome) -> bool:
    yours = verdict.outcome
    if theirs.modified >= 0 and yours.modified < 0:
        return False
    if yours.fault or theirs.fault:
        return bool(
            yours.fault and theirs.fault and yours.fault.exception == theirs.fault.exception
        )
    if verdict.value_is_right:  # two right answers need not be alike
        return judge_call(suite, verdict.case, theirs).value_is_right
    return suite.rule.same(yours.value, theirs.value, verdict.case)


def _named_by_rule(verdicts: Sequence[Verdict]) -> Diagnosis | None:
    wrong = [verdict for verdict in verdicts if not verdict.value_is_right]
    named = {v.mismatch.diagnosis if v.mismatch else None for v in wrong}
    return named.pop() if len(named) == 1 else None
