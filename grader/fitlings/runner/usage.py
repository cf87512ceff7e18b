"""What a process is using right now."""

import os
import sys
from pathlib import Path
from typing import NamedTuple


class Usage(NamedTuple):
    cpu_seconds: float
    memory_bytes: int
    threads: int
    wants_cpu: bool
    """Running or waiting for a core, as opposed to asleep. Only Linux can tell."""


def usage(pid: int) -> Usage | None:
    """None if the process has gone."""
    return from_proc(pid) if sys.platform == "linux" else from_psutil(pid)


def from_proc(pid: int) -> Usage | None:
    try:
        stat = Path(f"/proc/{pid}/stat").read_bytes()
    except (FileNotFoundError, ProcessLookupError):
        return None
    # Numbered as in proc(5). The second field is the name, which may hold spaces.
    field = dict(enumerate(stat.rpartition(b")")[2].split(), 3))
    seconds = (int(field[14]) + int(field[15])) / os.sysconf("SC_CLK_TCK")
    memory = int(field[24]) * os.sysconf("SC_PAGE_SIZE")
    return Usage(seconds, memory, int(field[20]), field[3] == b"R")


def from_psutil(pid: int) -> Usage | None:
    import psutil

    try:
        process = psutil.Process(pid)
        seconds = sum(process.cpu_times()[:2])
        return Usage(seconds, process.memory_info().rss, process.num_threads(), False)
    except psutil.NoSuchProcess:
        return None
