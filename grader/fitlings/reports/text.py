"""Results as lines of text, for a terminal, a notebook or a platform's output box."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from fitlings.judge.result import Failure, Result, Status
from fitlings.reports.literals import pasteable_call, table
from fitlings.runner.replies import text as printable

WIDTH = 80
MAX_OUTPUT_LINES = 20
Style = Literal["", "bold", "good", "bad", "hint"]
_MARKS = {Status.PASSED: "#", Status.TODO: "."}


class Line(NamedTuple):
    text: str = ""
    style: Style = ""


class Standing(NamedTuple):
    """Where one exercise stands, as the progress table needs it."""

    chapter: str
    name: str
    status: str
    score: float
    max_score: float
    location: str

    @classmethod
    def of(cls, result: Result) -> "Standing":
        chapter, status = result.brief.chapter, result.status.value
        return cls(chapter, result.name, status, result.score, result.max_score, result.location)


def as_plain(lines: Iterable[Line]) -> str:
    return "\n".join(line.text for line in lines)


def summary(result: Result) -> str:
    """One line that says how it went."""
    if result.status is Status.PASSED:
        return "passed"
    if result.status is Status.TODO and not result.failure:
        return "not started"
    if result.mistake:
        return result.mistake.replace("_", " ")
    kinds = [group.failure for group in result.public + result.themes if group.failure]
    return kinds[0] if kinds or not result.failure else result.failure.message.split("\n")[0]


def result_lines(result: Result, rerun: str = "") -> list[Line]:
    marks = f"{points(result.score)} of {points(result.max_score)} points"
    if result.status is Status.PASSED:
        return [Line(f"PASS {result.name}: {marks}", "good")]
    if result.status is Status.TODO and not result.failure:
        return [Line(f"TODO {result.name}: not started        {result.location}".rstrip(), "hint")]
    failure = result.failure
    title = failure.title if failure else "hidden cases"
    lines = [Line(f"FAIL {result.name}: {title}        {result.location}".rstrip(), "bad")]
    sections = [
        *(_failure_sections(result, failure) if failure else ()),
        list(_hint(result)),
        list(_themes(result)),
        list(_footer(result, marks, rerun)),
    ]
    for section in filter(None, sections):
        lines += [Line(), *(Line(f"  {line.text}".rstrip(), line.style) for line in section)]
    return lines


def progress_lines(standings: Sequence[Standing]) -> list[Line]:
    """A bar for each chapter, the score, and the next exercise to open."""
    chapters = [(name, list(rows)) for name, rows in groupby(standings, lambda s: s.chapter)]
    width = max(len(name) for name, _ in chapters)
    longest = max(len(rows) for _, rows in chapters)
    lines = []
    for name, rows in chapters:
        bar = "[" + "".join(_MARKS.get(Status(row.status), "x") for row in rows) + "]"
        done = sum(row.status == Status.PASSED for row in rows)
        text = f"  {name:<{width}}  {bar:<{longest + 2}}  {done} of {len(rows)}"
        lines.append(Line(text, "good" if done == len(rows) else ""))
    score = points(sum(row.score for row in standings))
    most = points(sum(row.max_score for row in standings))
    left = [row for row in standings if row.status != Status.PASSED]
    todo = sum(row.status == Status.TODO for row in left)
    counts = {
        "passed": len(standings) - len(left),
        "to mend": len(left) - todo,
        "not started": todo,
    }
    tally = ", ".join(f"{count} {words}" for words, count in counts.items() if count)
    lines += [Line(), Line(f"  Score: {score} of {most} points ({tally})", "bold")]
    if left:
        first = min(left, key=lambda row: row.status == Status.TODO)
        where = f", at {first.location}" if first.location else ""
        lines.append(Line(f"  Next:  {first.name}{where}", "hint"))
    return lines


def points(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def _failure_sections(result: Result, failure: Failure) -> Iterator[list[Line]]:
    if failure.case:
        yield _lines(pasteable_call(result.brief, failure.case))
    trace = []
    for frame in failure.frames:
        inside = f", in {frame.function}" if frame.function not in ("", "<module>") else ""
        trace += _lines(f"{frame.file}:{frame.line}{inside}\n    {frame.code}".rstrip())
    yield trace + wrapped(printable(failure.message), "bold")
    if failure.rows:
        cells = table(failure.rows)
        header = ("", "yours", "expected", "allowed error" * any(row[3] for row in cells))
        widths = [max(map(len, column)) for column in zip(header, *cells, strict=True)]
        if sum(widths) > WIDTH:
            yield [
                line
                for a, b, c, _ in cells
                for line in _lines(f"{a}\n  yours:    {b}\n  expected: {c}")
            ]
        else:
            yield [Line("  " + "   ".join(map(str.ljust, row, widths))) for row in (header, *cells)]
    if printed := failure.output.rstrip().splitlines():
        if len(printed) > MAX_OUTPUT_LINES:
            printed[MAX_OUTPUT_LINES:] = [f"[output cut after {MAX_OUTPUT_LINES} lines]"]
        yield [Line("Your code printed:"), *(Line(f"  {line}") for line in printed)]


def _hint(result: Result) -> Iterator[Line]:
    if result.mistake:
        yield Line(f"Your results match a known mistake: {summary(result)}.")
    if result.hint:
        yield from wrapped(f"Hint: {result.hint}", "hint", indent=6)


def _themes(result: Result) -> Iterator[Line]:
    failed = [theme for theme in result.themes if theme.failure]
    if not failed:
        return
    kind = "Hidden" if result.themes_are_hidden else "Practice"
    yield Line(f"{kind} themes: {len(result.themes) - len(failed)} of {len(result.themes)} pass.")
    for failure in dict.fromkeys(theme.failure for theme in failed):
        names = ", ".join(theme.name for theme in failed if theme.failure == failure)
        yield from wrapped(f"  {failure}: {names}", indent=4)


def _footer(result: Result, marks: str, rerun: str) -> Iterator[Line]:
    if passed := [case.name for case in result.public if not case.failure]:
        yield from wrapped(f"Passed: {'; '.join(passed)}", indent=8)
    yield Line(f"Marks:  {marks}")
    if rerun:
        yield Line(f"Rerun:  {rerun}")


def _lines(text: str) -> list[Line]:
    return [Line(line) for line in text.split("\n")]


def wrapped(text: str, style: Style = "", indent: int = 0) -> list[Line]:
    wrapper = textwrap.TextWrapper(
        WIDTH - 2, subsequent_indent=" " * indent, break_on_hyphens=False, break_long_words=False
    )
    return [Line(line, style) for paragraph in text.split("\n") for line in wrapper.wrap(paragraph)]
