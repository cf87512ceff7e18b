"""Holding a child to its limits, on any system and however busy the machine is."""

import os
import sys
import threading
from contextlib import suppress
from itertools import islice

from fitlings.runner.launch import Child
from fitlings.runner.protocol import MEMORY_BYTES, Fault, Kind

TICK_SECONDS = 0.05
LAST_WORDS_SECONDS = 0.5
MAX_THREADS = 64
MAX_FILES = 1000
SCRATCH_BYTES = 64 << 20


class Watchdog:
    """Charges a child for CPU time and for time spent asleep, never for waiting to be scheduled."""

    def __init__(self, child: Child, scratch: str) -> None:
        self._child, self._scratch = child, scratch
        self._budget: tuple[float, object] | None = None
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self.verdict: Fault | None = None
        self._thread.start()

    def allow(self, seconds: float) -> None:
        self._budget = (seconds, object())  # one assignment, so the thread needs no lock

    def rest(self) -> None:
        self._budget = None

    def close(self) -> None:
        self._done.set()
        self._thread.join()

    def _watch(self) -> None:
        if self._done.wait(TICK_SECONDS):
            return
        import psutil  # most children have finished by now

        with suppress(psutil.Error):
            process = psutil.Process(self._child.pid)
            budget, spent, cpu = None, 0.0, 0.0
            while not self._done.wait(TICK_SECONDS):
                with process.oneshot():
                    before, cpu = cpu, sum(process.cpu_times()[:2])
                    # Only Linux tells a process that waits for a core from one that sleeps.
                    runnable = sys.platform == "linux" and process.status() == "running"
                    memory, threads = process.memory_info().rss, process.num_threads()
                if budget is not self._budget:
                    budget, spent = self._budget, 0.0
                else:
                    spent += cpu - before if runnable else max(cpu - before, TICK_SECONDS)
                if excess := _excess(memory, threads, self._scratch):
                    self.verdict = Fault(Kind.CRASH, f"Your code used more than {excess}.")
                    break
                if budget and spent > budget[0] + (LAST_WORDS_SECONDS if self.verdict else 0):
                    if self.verdict:
                        break
                    message = f"Your code was still running at its time limit of {budget[0]:g} s."
                    self.verdict = Fault(Kind.TIMEOUT, message)
                    self._child.ask_to_stop()
        if not self._done.is_set():
            self._child.kill()


def _excess(memory: int, threads: int, scratch: str) -> str:
    """The limit that has been passed, if any."""
    if memory > MEMORY_BYTES:
        return f"{MEMORY_BYTES >> 30} GiB of memory"
    if threads > MAX_THREADS:
        return f"{MAX_THREADS} threads"
    with suppress(OSError), os.scandir(scratch) as entries:
        files = list(islice(entries, MAX_FILES + 1))
        if len(files) > MAX_FILES or sum(map(_size, files)) > SCRATCH_BYTES:
            return f"{MAX_FILES} files or {SCRATCH_BYTES >> 20} MiB of disk space"
    return ""


def _size(file: os.DirEntry[str]) -> int:
    try:
        return file.stat().st_size
    except FileNotFoundError:
        return 0
