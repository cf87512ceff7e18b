"""Holding a child to its time and memory, on any system and however busy the machine is."""

import sys
import threading
from contextlib import suppress

from fitlings.runner.launch import Child
from fitlings.runner.protocol import MEMORY_BYTES, Fault, Kind

TICK_SECONDS = 0.05
LAST_WORDS_SECONDS = 0.5


class Watchdog:
    """Charges a child for CPU time and for time spent asleep, never for waiting to be scheduled."""

    def __init__(self, child: Child) -> None:
        self._child = child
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
                    memory = process.memory_info().rss
                if budget is not self._budget:
                    budget, spent = self._budget, 0.0
                else:
                    spent += cpu - before if runnable else max(cpu - before, TICK_SECONDS)
                if memory > MEMORY_BYTES:
                    message = f"Your code used more than {MEMORY_BYTES >> 30} GiB of memory."
                    self.verdict = Fault(Kind.CRASH, message)
                    break
                if budget and spent > budget[0] + (LAST_WORDS_SECONDS if self.verdict else 0):
                    if self.verdict:
                        break
                    message = f"Your code was still running at its time limit of {budget[0]:g} s."
                    self.verdict = Fault(Kind.TIMEOUT, message)
                    self._child.ask_to_stop()
        if not self._done.is_set():
            self._child.kill()
