"""Recognising the code of model answers and known mistakes, however it is spaced or commented."""

import ast
import marshal
import re
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import MAGIC_NUMBER
from itertools import accumulate
from types import CodeType

from fitlings.course.live import LiveCourse
from fitlings.files import as_text
from fitlings.release.audit.needles import Needles
from fitlings.release.audit.views import View

PASSAGE = 40
"""Tokens in a row that two people do not write alike by chance: about three lines."""
WHOLE = 24
"""A whole body of this many tokens is telling too. A shorter one counts only under its own name."""

_TOKEN = re.compile(r"\w+|[^\w\s#'\"`\\]")
_LINE_PREFIX = re.compile(r"^[ \t]*(?:-*> *\d+ |\d+ (?= |\w)|>>> |\.\.\. |[>E] )", re.MULTILINE)
_COMMENT = re.compile(r"(?<=\S)  ?#.*|^[ \t]*#.*", re.MULTILINE)
_MARKER = re.compile(r"#[ \t]*(?:begin|end)[ \t_-]*solutions?\b", re.IGNORECASE)
_DEFINITION = re.compile(r"\bdef[ \t]+(\w+)[ \t]*\(((?:(?!\bdef[ \t]).)*)", re.DOTALL)


class PrivateCode:
    def __init__(self, course: LiveCourse) -> None:
        self._passages = Needles()
        self._short: dict[str, Needles] = {}
        self._compiled: dict[tuple[object, ...], str] = {}
        for name in course.names:
            path = course.path(name)
            # An unfinished exercise of another assignment must not hold this one up.
            with suppress(SyntaxError):
                self._learn(name, as_text(path.read_bytes()))

    def find(self, view: View) -> list[str]:
        if view.kind == "bytecode":
            return self._in_bytecode(view.data)
        if view.kind != "text":
            return []
        text = _LINE_PREFIX.sub("", as_text(view.data))
        found = ["a solution marker"] if _MARKER.search(text) else []
        # Without comments, and with them: the code may itself be commented out.
        for version in {text, _COMMENT.sub("", text)}:
            found += self._passages.find(_TOKEN.findall(version))
            for name, body in _DEFINITION.findall(version):
                if name in self._short:
                    found += self._short[name].find(_TOKEN.findall(body))
        return found

    def _learn(self, exercise: str, text: str) -> None:
        tree = ast.parse(text)
        functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
        kinds = {}
        for node in functions:
            if node.name == exercise:
                kinds[node.name] = f"the model answer of {exercise}"
            elif any(".mistake(" in ast.unparse(each) for each in node.decorator_list):
                kinds[node.name] = f"the code of {exercise}'s known mistake {node.name}"
            else:
                continue
            body = node.body[1:] if ast.get_docstring(node) else node.body
            if body:
                lines = text.split("\n")[body[0].lineno - 1 : node.end_lineno]
                self._learn_body(node.name, "\n".join(lines), kinds[node.name])
        for code in _code_objects(compile(tree, exercise, "exec", dont_inherit=True)):
            if code.co_name in kinds:
                self._compiled[_signature(code)] = kinds[code.co_name]

    def _learn_body(self, name: str, body: str, what: str) -> None:
        for version in {body, _COMMENT.sub("", body)}:
            lines = [_TOKEN.findall(line) for line in version.split("\n")]
            tokens = [token for line in lines for token in line]
            if len(tokens) < WHOLE:
                self._short.setdefault(name, Needles()).add(tokens, what)
                continue
            for start in accumulate(map(len, lines), initial=0):
                start = max(0, min(start, len(tokens) - PASSAGE))
                self._passages.add(tokens[start : start + PASSAGE], what)

    def _in_bytecode(self, data: bytes) -> list[str]:
        if data.startswith(MAGIC_NUMBER):
            with suppress(ValueError, EOFError, TypeError):
                signatures = map(_signature, _code_objects(marshal.loads(data[16:])))
                return [self._compiled[each] for each in signatures if each in self._compiled]
        return ["bytecode that this version of Python cannot audit"]


def _code_objects(code: object) -> Iterator[CodeType]:
    if isinstance(code, CodeType):
        yield code
        for constant in code.co_consts:
            yield from _code_objects(constant)


def _signature(code: CodeType) -> tuple[object, ...]:
    """What stays the same in any file. Instructions do not: they depend on the imports there."""
    return code.co_name, code.co_names, code.co_varnames, len(code.co_code)
