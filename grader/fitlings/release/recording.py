"""Recording an assignment on every core. Running the known mistakes is most of a release's time."""

import multiprocessing
import os
import sys
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor

from fitlings.course.config import Assignment
from fitlings.course.live import LiveCourse
from fitlings.course.recorded import record
from fitlings.release.bundle import Files

EXERCISES_A_WORKER = 4
_inherited: list[Callable[[str], bytes]] = []


def recording(course: LiveCourse, assignment: Assignment, *, hidden: bool) -> Files:
    # Here, once: the audit needs these too, and a worker's copy dies with it.
    for name in assignment.exercises:
        _ = course.cases(name).hidden, course.cases(name).practice
    return record(course, assignment, hidden=hidden, spread=_on_every_core)


def _on_every_core(work: Callable[[str], bytes], names: Sequence[str]) -> Iterable[bytes]:
    # A course cannot be pickled, so workers are forks, which only a lone thread on Linux can make.
    if sys.platform != "linux" or threading.active_count() > 1:
        return map(work, names)
    workers = min(len(os.sched_getaffinity(0)), len(names) // EXERCISES_A_WORKER)
    if workers < 2:
        return map(work, names)
    fork = multiprocessing.get_context("fork")
    with ProcessPoolExecutor(workers, fork, _inherited.append, (work,)) as pool:
        return list(pool.map(_work, names))


def _work(name: str) -> bytes:
    return _inherited[-1](name)
