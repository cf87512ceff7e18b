"""Spreading trusted work over the cores. Students' code never runs in these processes."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

from fitlings.errors import FitlingsError

Item = TypeVar("Item")
Made = TypeVar("Made")
_inherited: list[Callable[[Any], Any]] = []


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def on_every_core(
    work: Callable[[Item], Made], items: Sequence[Item], each: int = 3, cores: int | None = None
) -> Iterator[Made]:
    """Works as `map` does. `each` is how many items make a further worker worth starting."""
    workers = min(cores or usable_cores(), len(items) // each)
    # `work` need not be picklable, so workers are forks, which only a lone thread can safely make.
    if workers < 2 or sys.platform != "linux" or threading.active_count() > 1:
        yield from map(work, items)
        return
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _inherit, (work,))
    try:
        yield from pool.map(_work, items, chunksize=max(1, each // 3))
    except BrokenExecutor:
        raise FitlingsError("A worker was killed, perhaps for lack of memory. Try again.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def follow_parent(tidy: Callable[[], object] = bool, stop: Sequence[Connection] = ()) -> None:
    """For a worker: leave at once when the parent dies or says so, and never on Ctrl-C alone."""

    def leave(*_: object) -> None:
        try:
            tidy()
        finally:
            os._exit(0)

    parent = multiprocessing.parent_process()
    assert parent
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, leave)
    # Where a stop is sure to come, an ordinary exit must wait for the tidying that it starts.
    threading.Thread(target=lambda: leave(wait([parent.sentinel, *stop])), daemon=not stop).start()


def _inherit(work: Callable[[Any], Any]) -> None:
    _inherited.append(work)
    follow_parent()


def _work(item: Any) -> Any:
    return _inherited[-1](item)
