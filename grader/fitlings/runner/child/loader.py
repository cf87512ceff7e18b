"""Loading a submission statement by statement, so that a failure costs only what depends on it."""

import builtins
import linecache
import re
import sys
import traceback
from collections.abc import Callable, Iterable
from types import FrameType, ModuleType
from typing import Any

from fitlings.errors import did_you_mean
from fitlings.runner.calls import builtin_name
from fitlings.runner.child.imports import ImportGuard
from fitlings.runner.child.statements import Statement, select, split
from fitlings.runner.protocol import Fault, Frame, Kind, Setup
from fitlings.runner.submission import SourceFile

PACKAGE = "exercises"
# Once this many top-level statements have each ended a child, none that may be slow is run.
PATIENCE = 2
_MAX_FRAMES = 8


class Loader:
    def __init__(self, setup: Setup, announce: Callable[[str, int], None]) -> None:
        self._setup = setup
        self._announce = announce
        self._files = {file.module: file for file in reversed(setup.submission.files)}
        self._modules: dict[str, ModuleType] = {}
        self._paths: dict[str, str] = {}
        """The file of each cell, by its label."""
        self._stubs: set[tuple[str, str]] = set()
        self._defined: dict[str, set[str]] = {}
        self._lost: dict[str, dict[str, Fault]] = {}
        """By file: why a name was never bound. "*" is a syntax error, "?" a failed `import *`."""
        self.guard = ImportGuard(setup.allowed_imports, PACKAGE, self._files, self._load)
        self.builtins = {**vars(builtins), "__import__": self.guard.student_import}

    def find(self, chapter: str, name: str) -> Callable[..., Any] | Fault:
        file = self._setup.submission.home(chapter, name)
        if file is None:
            return Fault(Kind.MISSING, f"No file defines {name}. It belongs in {chapter}.py.")
        function = vars(self._load(file)).get(name)
        lost = self._lost[file.path]
        is_stub = (file.path, name) in self._stubs
        if (function is None or is_stub) and (fault := lost.get(name) or lost.get("*")):
            return fault
        if function is None:
            others = self._defined[file.path] - self._setup.wanted
            near = did_you_mean(name, others).replace("Did you mean", "Is it the one called")
            message = f"{file.path} has no function called {name}.{near}"
            return Fault(Kind.MISSING, message, location=file.path)
        if is_stub:
            return Fault(Kind.NOT_STARTED, location=self.locate(function, file.path))
        if not callable(function):
            kind = type(function).__name__
            message = f"{name} is a {kind}, not a function. Does {file.path} reuse the name?"
            return Fault(Kind.EXCEPTION, message, "TypeError")
        return function  # type: ignore[no-any-return]

    def locate(self, function: Any, fallback: str = "") -> str:
        code = getattr(getattr(function, "__wrapped__", function), "__code__", None)
        if code is None or code.co_filename not in self._paths:
            return fallback
        return f"{code.co_filename}:{code.co_firstlineno}"

    def fault(self, error: BaseException) -> Fault:
        """`error` with the student's frames only, traced to the top-level failure behind it."""
        frames = self.frames(traceback.walk_tb(error.__traceback__))
        if isinstance(error, NameError) and error.name:
            lost = self._lost.get(self._paths.get(frames[-1].file, "") if frames else "", {})
            if cause := lost.get(error.name) or lost.get("?"):
                return cause
        if isinstance(error, ImportError | AttributeError):
            for path, module in self._modules.items():
                asked = getattr(error, "obj", None) is module or error.name == module.__name__
                if asked and (cause := self._lost[path].get("*")):
                    return cause
        if isinstance(error, SyntaxError) and error.filename in self._paths:
            frames = (*frames, _frame(error.filename, error.lineno or 1, ""))
            message = f"{type(error).__name__}: {error.msg}"
        else:
            message = "".join(traceback.format_exception_only(error)).strip()
        return Fault(Kind.EXCEPTION, message[:1000], builtin_name(error), frames)

    def frames(self, stack: Iterable[tuple[FrameType, int]]) -> tuple[Frame, ...]:
        places = [(f.f_code.co_filename, line or 0, f.f_code.co_name) for f, line in stack]
        own = [place for place in dict.fromkeys(places) if place[0] in self._paths]
        return tuple(_frame(*place) for place in own[-_MAX_FRAMES:])

    def _load(self, file: SourceFile) -> ModuleType:
        if file.path in self._modules:
            return self._modules[file.path]
        module = self._modules[file.path] = ModuleType(f"{PACKAGE}.{file.module}")
        vars(module).update(__builtins__=self.builtins, __file__=file.path, __package__=PACKAGE)
        sys.modules[module.__name__] = module  # dataclasses and pickle look modules up there
        self._lost[file.path] = {}
        statements = self._parse(file)
        self._defined[file.path] = {n for s in statements if s.is_declaration for n in s.binds}
        chosen = select(statements, self._wanted_from(file))
        too_early = [s for s in chosen if self._run(s, file, module) is NameError]
        for statement in too_early:  # a notebook's cells may be out of order
            self._run(statement, file, module)
        return module

    def _parse(self, file: SourceFile) -> list[Statement]:
        statements = []
        for cell in file.cells:
            self._paths[cell.label] = file.path
            lines = [f"{line}\n" for line in re.split(r"\r\n?|\n", cell.text)]
            linecache.cache[cell.label] = (len(cell.text), None, lines, cell.label)
            try:
                statements += split(cell, file.is_notebook)
            except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
                not_text = SyntaxError("the file is not UTF-8 text", (cell.label, 1, 1, ""))
                fault = self.fault(not_text if "\0" in cell.text else error)
                defined = re.findall(r"^(?:def[ \t]+|class[ \t]+)?(\w+)", cell.text, re.MULTILINE)
                names = defined if file.is_notebook else ["*"]
                self._lost[file.path].update(dict.fromkeys(names, fault))
        return statements

    def _wanted_from(self, file: SourceFile) -> set[str]:
        """The exercises, and any word of a file that may import this one."""
        importers = [
            other
            for other in self._files.values()
            if other is not file and any(file.module in cell.text for cell in other.cells)
        ]
        words = (re.findall(r"\w+", cell.text) for other in importers for cell in other.cells)
        return set(self._setup.wanted).union(*words)

    def _run(self, statement: Statement, file: SourceFile, module: ModuleType) -> type | None:
        """Run one statement. If it fails, note why and return the class of its exception."""
        place = (statement.label, statement.node.lineno)
        fault, failure = self._setup.fatal.get(place), None
        if not fault and len(self._setup.fatal) >= PATIENCE and statement.may_be_slow:
            fault = next(iter(self._setup.fatal.values()))
        if not fault:
            if statement.may_run_code:
                self._announce(*place)
            try:
                exec(statement.code, vars(module))
            except BaseException as error:
                fault, failure = self.fault(error), type(error)
        lost = self._lost[file.path]
        for name in statement.binds:
            if fault:
                lost["?" if name == "*" else name] = fault
            elif statement.is_stub:
                self._stubs.add((file.path, name))
        return failure


def _frame(label: str, line: int, function: str) -> Frame:
    return Frame(label, line, function, linecache.getline(label, line).strip()[:200])
