"""Splitting a file into top-level statements, and choosing those that the answers need.

An experiment, a plot or an `input()` that no answer depends on is never run, so it can neither
fail nor take time. The choice errs towards running a statement.
"""

import __future__

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from types import CodeType

from fitlings.runner.submission import Cell

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_IMPORTS = (ast.Import, ast.ImportFrom)
_LOOPS_AND_CALLS = (ast.Call, ast.While, ast.For, ast.comprehension, ast.Pow)
# With these, code reaches names that cannot be read off its text.
_DYNAMIC = frozenset({"exec", "eval", "globals", "locals", "vars", "setattr", "__dict__"})
# Library functions whose names start so change how any later code behaves.
_SETTINGS = ("set", "seed", "simplefilter", "filterwarnings", "register")
_MAGIC = re.compile(r"(\s*)(?:%time\s+(.*)|[%!?].*|[\w, ]+=\s*[%!].*|[\w.]+\?\??\s*|pip .*)")
_PYTHON_CELL_MAGICS = ("%%time", "%%capture", "%%prun")
_MAX_MAGICS = 100


@dataclass(eq=False)
class Statement:
    label: str
    node: ast.stmt
    code: CodeType
    binds: frozenset[str]
    mentions: frozenset[str]

    @property
    def is_declaration(self) -> bool:
        return isinstance(self.node, _DEFINITIONS + _IMPORTS)

    @property
    def is_stub(self) -> bool:
        """A function with nothing in it but a docstring and a placeholder."""
        return isinstance(self.node, ast.FunctionDef) and all(map(_is_filler, self.node.body))

    @property
    def may_run_code(self) -> bool:
        node = self.node
        return not isinstance(node, ast.FunctionDef) or bool(
            node.decorator_list or node.args.defaults or node.args.kw_defaults
        )

    @property
    def may_be_slow(self) -> bool:
        return not self.is_declaration and any(
            isinstance(node, _LOOPS_AND_CALLS) for node in ast.walk(self.node)
        )


def split(cell: Cell, is_notebook: bool) -> list[Statement]:
    """The statements of a cell, or a `SyntaxError`."""
    tree = _parse_notebook_cell(cell) if is_notebook else ast.parse(cell.text, cell.label)
    statements = []
    for node in tree.body:
        # Annotations are not evaluated, so a deleted import that only they need costs nothing.
        flags = __future__.annotations.compiler_flag
        code = compile(ast.Module([node], []), cell.label, "exec", flags, dont_inherit=True)
        statements.append(
            Statement(cell.label, node, code, frozenset(_binds(node)), frozenset(_names(code)))
        )
    return statements


def select(statements: list[Statement], wanted: Iterable[str]) -> list[Statement]:
    """The statements that can matter to the `wanted` names, in their order."""
    written = {name for s in statements if not s.is_stub for name in s.binds}
    # A duplicated, untouched cell must not replace the answer above it.
    statements = [s for s in statements if not (s.is_stub and s.binds & written)]
    definitions = [s for s in statements if isinstance(s.node, _DEFINITIONS)]
    imported = {name for s in statements if isinstance(s.node, _IMPORTS) for name in s.binds}
    # What can hold state: variables, classes and decorated functions, but not plain functions.
    stateful = {name for s in statements if _acts(s) for name in s.binds} - imported
    stateful.update(*map(_globals_set_by, definitions))
    settings = {s for s in statements if _is_setting(s, written - imported)}
    reach = {s: _reach(s, definitions) for s in statements if _acts(s)}

    needed = {*wanted, "*"}
    chosen: set[Statement] = set()
    while fresh := [
        s
        for s in statements
        if s not in chosen
        and (
            s.binds & needed
            or reach.get(s, set()) & ((stateful & needed) | _DYNAMIC)
            or s in settings
        )
    ]:
        chosen.update(fresh)
        needed.update(*(s.mentions for s in fresh if not isinstance(s.node, _IMPORTS)))
        if needed & _DYNAMIC:
            return statements
    return [s for s in statements if s in chosen]


def _acts(statement: Statement) -> bool:
    """Whether running it can do more than bind its own names."""
    if isinstance(statement.node, ast.FunctionDef):
        return bool(statement.node.decorator_list)
    return not isinstance(statement.node, _IMPORTS)


def _reach(statement: Statement, definitions: list[Statement]) -> set[str]:
    """The names that a statement mentions, itself or through the functions that it mentions."""
    names = set(statement.mentions)
    while more := {n for d in definitions if d.binds & names for n in d.mentions} - names:
        names |= more
    return names


def _is_setting(statement: Statement, own: set[str]) -> bool:
    """Whether it is a bare call such as `np.seterr(over="raise")`, free of the file's own names."""
    node = statement.node
    return (
        isinstance(node, ast.Expr)
        and isinstance(node.value, ast.Call)
        and any(name.startswith(_SETTINGS) for name in statement.mentions)
        and not statement.mentions & own
    )


def _root(node: ast.AST) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _binds(node: ast.AST) -> Iterator[str]:
    """The top-level names that a statement assigns to, or assigns into."""
    if isinstance(node, _DEFINITIONS):
        yield node.name
    elif isinstance(node, _IMPORTS):
        yield from ((alias.asname or alias.name).partition(".")[0] for alias in node.names)
    elif isinstance(getattr(node, "ctx", None), ast.Store | ast.Del) and _root(node):
        yield _root(node)
    elif not isinstance(node, ast.comprehension | ast.Lambda):
        for child in ast.iter_child_nodes(node):
            yield from _binds(child)


def _globals_set_by(definition: Statement) -> Iterator[str]:
    for node in _statements_in(definition.node):
        if isinstance(node, ast.Global):
            yield from node.names


def _statements_in(node: ast.AST) -> Iterator[ast.AST]:
    for field in ("body", "orelse", "finalbody", "handlers", "cases"):
        for child in getattr(node, field, ()):
            yield child
            yield from _statements_in(child)


def _names(code: CodeType) -> Iterator[str]:
    """Global and attribute names; unlike the syntax tree, this leaves out local variables."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _is_filler(node: ast.stmt) -> bool:
    if isinstance(node, ast.Raise) and node.exc:
        raised = node.exc.func if isinstance(node.exc, ast.Call) else node.exc
        return _root(raised) == "NotImplementedError"
    return isinstance(node, ast.Pass) or (
        isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    )


def _parse_notebook_cell(cell: Cell) -> ast.Module:
    """Parse a cell, blanking only those magics and shell lines that Python stumbles on."""
    start = cell.text.lstrip()
    if start.startswith("%%") and not start.startswith(_PYTHON_CELL_MAGICS):
        return ast.Module([], [])
    lines = cell.text.split("\n")
    for _ in range(_MAX_MAGICS):
        try:
            return ast.parse("\n".join(lines), cell.label)
        except SyntaxError as error:
            at = min(error.lineno or 1, len(lines)) - 1
            if not (magic := _MAGIC.fullmatch(lines[at])):
                raise
            lines[at] = magic[1] + (magic[2] or "pass")
    return ast.parse("\n".join(lines), cell.label)
