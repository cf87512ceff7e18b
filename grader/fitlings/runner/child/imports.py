"""What `import` means in a student's code: the standard library, the course's list, own files.

This gives an honest student the reason. Against a dishonest one, confinement makes the other
libraries unreadable.
"""

import builtins
import sys
from collections.abc import Callable, Mapping, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from fitlings.runner.submission import SourceFile


class ImportGuard:
    def __init__(
        self,
        allowed: frozenset[str],
        package: str,
        files: Mapping[str, SourceFile],
        load: Callable[[SourceFile], ModuleType],
    ) -> None:
        self._allowed = allowed
        self._files = files
        self._load = load
        self._package = ModuleType(package)
        vars(self._package)["__getattr__"] = self._package_attribute

    def student_import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        """Stands in for `__import__`. A file called `numpy.py` never shadows the library."""
        top, _, rest = name.partition(".")
        if not level and self._permits(top):
            return builtins.__import__(name, None, None, fromlist or ())
        if not level and top == self._package.__name__:
            return self._own(rest) if rest and fromlist else self._package
        return self._own(name) if name else self._package

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        """On `sys.meta_path`, this stops `importlib` too, but not a library's own imports."""
        if path is not None or self._permits(name):
            return None
        frame = sys._getframe(1)
        while frame.f_back and _top_name(frame.f_globals) in sys.stdlib_module_names:
            if frame.f_code.co_name == "<module>":  # the standard library's own optional import
                return None
            frame = frame.f_back
        importer = frame.f_globals
        if "__spec__" in importer and _top_name(importer) != self._package.__name__:
            return None
        return ModuleSpec(name, self)  # type: ignore[arg-type]  # importlib.abc is slow to import

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return self._own(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        """It was run when it was created."""

    def _permits(self, top: str) -> bool:
        return top in self._allowed or top in sys.stdlib_module_names

    def _own(self, name: str) -> ModuleType:
        if name not in self._files:
            raise self._refusal(name)
        return self._load(self._files[name])

    def _package_attribute(self, name: str) -> ModuleType:
        if name not in self._files:
            raise AttributeError(f"there is no file {name}.py beside this one")
        return self._own(name)

    def _refusal(self, name: str) -> ImportError:
        allowed = "".join(f"{library}, " for library in sorted(self._allowed))
        return ImportError(
            f"importing {name.partition('.')[0]} is not allowed in this course. "
            f"You may use {allowed}the standard library and your own files."
        )


def _top_name(namespace: Mapping[str, Any]) -> str:
    name = str(namespace.get("__name__")).partition(".")[0]
    return "importlib" if name.startswith("_frozen_importlib") else name
