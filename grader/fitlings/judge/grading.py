"""The one path from a submission to its results."""

import pickle
from collections.abc import Iterable
from dataclasses import replace

from fitlings.course.suite import Brief, Course, Explorer, Group, Suite
from fitlings.judge.diagnosis import advice, diagnose
from fitlings.judge.result import Failure, GroupResult, Result, Status
from fitlings.judge.shrink import input_size, smallest_failure
from fitlings.judge.verdicts import Verdict, judge_groups
from fitlings.runner.launch import Launcher
from fitlings.runner.protocol import Fault, Kind, Task
from fitlings.runner.replies import NOT_RUN, Run
from fitlings.runner.session import ChildSession, Session
from fitlings.runner.submission import Submission

_STOPS = (Kind.TIMEOUT, Kind.CRASH)


def open_session(course: Course, submission: Submission, launcher: Launcher) -> ChildSession:
    return ChildSession(submission, course.names, course.allowed_imports, launcher)


def grade_submission(
    course: Course, submission: Submission, launcher: Launcher, names: Iterable[str] | None = None
) -> list[Result]:
    """Grade for a mark. Nothing in the results can have come from a hidden case."""
    suites = [course.suite(name) for name in (course.names if names is None else names)]
    with open_session(course, submission, launcher) as session:
        # Prints and messages are kept from public calls only, and all of those come first:
        # otherwise one exercise could save its hidden inputs for the next one to print.
        public = [session.run(suite.public_task) for suite in suites]
        return [
            judge(suite, run, _run_themes(session, suite, run))
            for suite, run in zip(suites, public, strict=True)
        ]


def uncallable(session: Session, brief: Brief) -> Result | None:
    """The result if there is nothing to call, as for a stub. It spares drawing the cases."""
    fault = session.run(Task(brief.chapter, brief.name, pickle.dumps([]), (), 1)).fault
    return _uncalled(brief, fault) if fault else None


def grade_exercise(session: Session, suite: Suite, explorer: Explorer | None = None) -> Result:
    """Grade for self-study. If only hidden cases fail, look for a small one that can be shown."""
    public = session.run(suite.public_task)
    result = judge(suite, public, _run_themes(session, suite, public))
    if explorer and not result.failure:
        for theme in result.themes:
            if theme.failure and (found := smallest_failure(session, suite, explorer, theme.name)):
                failure = found.failure(f"{theme.name} (a small example)")
                return replace(
                    result, failure=failure, hint=result.hint or advice(found.outcome.fault)
                )
    return result


def judge(suite: Suite, public_run: Run, themes_run: Run) -> Result:
    if public_run.fault:
        return _uncalled(suite.brief, public_run.fault)
    public = judge_groups(suite, suite.public, public_run.groups)
    unreached = [[NOT_RUN] * len(theme.cases) for theme in suite.themes]
    themes = judge_groups(suite, suite.themes, themes_run.groups or unreached)
    verdicts = [verdict for group in public + themes for verdict in group]
    result = Result(
        suite.brief,
        Status.PASSED,
        share=1.0,
        location=public_run.location,
        public=_summarise(suite.public, public),
        themes=_summarise(suite.themes, themes),
        themes_are_hidden=suite.is_secret,
    )
    failed = [verdict for verdict in verdicts if not verdict.passed]
    if not failed:
        return result
    # What stopped the run explains most; otherwise the first failure does.
    stopped = [v for v in failed if v.outcome.fault and v.outcome.fault.kind in _STOPS]
    shown = _to_show(suite.public, public, stopped)
    if not shown and not suite.is_secret:
        shown = _to_show(suite.themes, [sorted(group, key=input_size) for group in themes], stopped)
    diagnosis = diagnose(suite, verdicts)
    return replace(
        result,
        status=(stopped or failed)[0].status,
        share=_share(suite, result.themes),
        mistake=diagnosis and diagnosis.name,
        hint=diagnosis.hint if diagnosis else advice(shown[1].outcome.fault if shown else None),
        failure=shown and shown[1].failure(shown[0]),
    )


def _run_themes(session: Session, suite: Suite, public: Run) -> Run:
    faults = [outcome.fault for group in public.groups for outcome in group if outcome.fault]
    if public.fault or any(fault.kind in _STOPS for fault in faults):
        return Run()
    return session.run(suite.themes_task)


def _uncalled(brief: Brief, fault: Fault) -> Result:
    if fault.kind is Kind.NOT_STARTED:
        return Result(brief, Status.TODO, location=fault.location)
    statuses = {Kind.MISSING: Status.TODO, Kind.TIMEOUT: Status.TIMEOUT}
    title = "not found" if fault.kind is Kind.MISSING else "could not be loaded"
    return Result(
        brief,
        statuses.get(fault.kind, Status.ERROR),
        location=f"{fault.frames[-1].file}:{fault.frames[-1].line}"
        if fault.frames
        else fault.location,
        hint=advice(fault),
        failure=Failure(title, fault.message, frames=fault.frames),
    )


def _summarise(groups: tuple[Group, ...], verdicts: list[list[Verdict]]) -> tuple[GroupResult, ...]:
    return tuple(
        GroupResult(group.name, next((v.kind for v in row if not v.passed), ""))
        for group, row in zip(groups, verdicts, strict=True)
    )


def _to_show(
    groups: tuple[Group, ...], verdicts: list[list[Verdict]], preferred: list[Verdict]
) -> tuple[str, Verdict] | None:
    failed = [
        (group.name, verdict)
        for group, row in zip(groups, verdicts, strict=True)
        for verdict in row
        if not verdict.passed
    ]
    first = {verdict.case for verdict in preferred}
    return min(failed, key=lambda pair: pair[1].case not in first, default=None)


def _share(suite: Suite, themes: tuple[GroupResult, ...]) -> float:
    """For an answer with some failure. One on public cases alone counts as a further theme."""
    passed = {theme.name for theme in themes if not theme.failure}
    if not passed & suite.varied:
        return 0.0
    return len(passed) / (len(themes) + (len(passed) == len(themes)))
