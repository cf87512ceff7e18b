"""The harness that runs an experiment beside the student's code, in the limited child process."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from fitlings.course.mount import mount
from fitlings.reports.experiment import Finding, findings

_kit = SimpleNamespace()
_mount_once = cache(mount)


def step(function: Callable[..., Any], name: str, *experiment: str) -> list[Finding]:
    """Add `function` to the kit, since a task reaches only one. Then run `experiment`, if given."""
    setattr(_kit, name, function)
    return _run(*experiment) if experiment else []


def _run(folder: str, chapter: str, show: str) -> list[Finding]:
    module = import_module(f"{_mount_once(Path(folder))}.public.experiments.{chapter}")
    alone = ModuleType(show)
    setattr(alone, show, getattr(module, show))
    return findings(alone, _kit)
