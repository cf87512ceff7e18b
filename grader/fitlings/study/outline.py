"""Finding the lines of each top-level function, even in a file with a syntax error."""

import ast
import re
import warnings
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

from fitlings.runner.child.statements import Statement, split
from fitlings.runner.submission import Cell

# What looks like a definition may lie inside a string. So many in a row are looked past.
_LOOK_AHEAD = 8
_MAX_STRAYS = 50  # lines that lost their indent; each costs a parse
_DEF = re.compile(r"\s*def\s+(\w+)")


class Block(NamedTuple):
    """Lines `start` up to `stop`, counted from 0, which define `name`."""

    name: str
    start: int
    stop: int


def split_lines(text: str) -> list[str]:
    """Lines as Python counts them, which `str.splitlines` does not."""
    return re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text)


def parse(lines: Sequence[str]) -> list[Statement] | Exception:
    """The top-level statements, or why there are none. Nothing is run."""
    return _parse("".join(lines))


@lru_cache(maxsize=16)
def _parse(text: str) -> list[Statement] | Exception:
    try:
        with warnings.catch_warnings(action="ignore"):
            return split(Cell("", text), is_notebook=False)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return error


def extent(statement: Statement) -> slice:
    node = statement.node
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    return slice(first - 1, node.end_lineno)


def outline(lines: Sequence[str], exercises: Collection[str]) -> list[Block]:
    """Every definition of one of `exercises`, in the file's order."""
    return [block for block in _blocks(lines, exercises) if block.name in exercises]


def _blocks(lines: Sequence[str], exercises: Collection[str]) -> Iterator[Block]:
    if isinstance(statements := parse(lines), list):
        yield from _sound_blocks(lines, statements, 0)
        return
    cuts = sorted({0, *_definition_starts(lines, exercises), len(lines)})
    done = 0
    for index, (start, next_cut) in enumerate(pairwise(cuts)):
        if start < done:
            continue
        for stop in cuts[index + 1 : index + _LOOK_AHEAD]:
            if isinstance(statements := parse(lines[start:stop]), list):
                yield from _sound_blocks(lines[start:stop], statements, start)
                done = stop
                break
        else:
            yield from _broken_block(lines[start:next_cut], start)


def _sound_blocks(lines: Sequence[str], statements: list[Statement], at: int) -> Iterator[Block]:
    for statement in statements:
        match statement.node:
            case ast.FunctionDef(name=name) | ast.Assign([ast.Name(name)], ast.Lambda()):
                span = extent(statement)
                stop = span.stop
                for number in range(stop, len(lines)):  # comments that end the body are its own
                    if re.match(r"[ \t]+#", lines[number]):
                        stop = number + 1
                    elif lines[number].strip():
                        break
                yield Block(name, at + span.start, at + stop)


def _definition_starts(lines: Sequence[str], exercises: Collection[str]) -> Iterator[int]:
    for number, line in enumerate(lines):
        found = _DEF.match(line)
        begins = line.startswith(("def ", "class ", "@")) or (found and found[1] in exercises)
        if begins and not (number and lines[number - 1].startswith("@")):
            yield number


def _broken_block(lines: Sequence[str], at: int) -> Iterator[Block]:
    """The function that opens `lines`, without the top-level code that may follow it."""
    first = next((n for n, line in enumerate(lines) if not line.startswith("@")), 0)
    if found := _DEF.match(lines[first]):
        margin = (n for n in range(first + 1, len(lines)) if re.match(r"[^\s#)\]}]", lines[n]))
        stop = next(
            (n for n in islice(margin, _MAX_STRAYS) if _leaves_the_function(lines, n)), len(lines)
        )
        while not lines[stop - 1].strip() or lines[stop - 1].startswith("#"):
            stop -= 1
        yield Block(found[1], at, at + stop)


def _leaves_the_function(lines: Sequence[str], number: int) -> bool:
    """Whether an unindented line is top-level code, rather than a line that lost its indent."""
    rest = parse(lines[number:])
    if isinstance(rest, list):
        return True
    if "unexpected indent" in str(rest) or "outside function" in str(rest):
        return False
    return not lines[number - 1].strip() or isinstance(parse(lines[:number]), list)
