"""Times one contender at one point, and notes its peak memory and wrong answers."""

import ctypes
import platform
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import psutil
from grid import Point

REPEAT_FOR = 0.2  # seconds
REST = 0.1  # seconds, for the last contender's spinning threads to fall asleep


@dataclass
class Run:
    seconds: float
    megabytes: float | None
    share_wrong: float


@dataclass
class Row:
    shape: str
    data: str
    ours: Run
    peers: dict[str, Run]
    disturbance: float  # the share of the processor that other programs took

    @property
    def fastest_peer(self) -> str:
        return min(self.peers, key=lambda name: self.peers[name].seconds)

    @property
    def ratio(self) -> float:
        return self.peers[self.fastest_peer].seconds / self.ours.seconds


def mean_ratio(rows: list[Row]) -> float:
    return geometric_mean(row.ratio for row in rows)


def peak_megabytes(reset: bool = False) -> float | None:
    """The process's peak resident memory. Only Linux with glibc can start it afresh."""
    if platform.libc_ver()[0] != "glibc":
        return None
    if reset:
        ctypes.CDLL(None).malloc_trim(0)
        Path("/proc/self/clear_refs").write_text("5")
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def timed(call: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    answer = call()
    return time.perf_counter() - start, answer


def run(call: Callable[[], Any], point: Point) -> Run:
    time.sleep(REST)
    before = peak_megabytes(reset=True)
    first, answer = timed(call)
    after = peak_megabytes()
    times: list[float] = []
    while first < 1 and (len(times) < 2 or sum(times) < REPEAT_FOR):
        times.append(timed(call)[0])
    megabytes = after - before if after and before else None
    return Run(min([first, *times]), megabytes, point.share_wrong(answer))


def spent_by_others() -> float:
    """Processor seconds that other programs have used, from some fixed start."""
    times = psutil.cpu_times()
    return times.user + times.system + getattr(times, "nice", 0) - time.process_time()


def measure(point: Point) -> Row:
    start, spent = time.perf_counter(), spent_by_others()
    peers = {name: run(call, point) for name, call in point.peers.items()}
    ours = run(point.ours, point)
    available = (time.perf_counter() - start) * (psutil.cpu_count() or 1)
    return Row(point.shape, point.data, ours, peers, max(0, spent_by_others() - spent) / available)
