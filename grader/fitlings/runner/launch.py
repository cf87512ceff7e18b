"""Starting child processes: forked from a warm server on Linux, spawned anywhere else."""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Self

from fitlings.errors import CourseError

# What Python, NumPy and matplotlib need in order to start. Nothing else is passed on.
_INHERITED = (
    *("PATH", "HOME", "USERPROFILE", "SYSTEMROOT", "LOCALAPPDATA", "XDG_CACHE_HOME", "PYTHONHOME"),
    *("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"),
    "MPLCONFIGDIR",
)
# Set before NumPy loads: BLAS threads would count against the CPU limit, and can hang under it.
_ONE_THREAD = (
    "OPENBLAS_NUM_THREADS",
    "OMP_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


@dataclass
class Child:
    pid: int
    requests: IO[bytes]
    replies: IO[bytes]
    wait: Callable[[], int]
    """Reaps the process, once, and returns its exit code or the negative of its signal."""

    def ask_to_stop(self) -> None:
        with suppress(OSError):
            os.kill(self.pid, signal.SIGTERM)

    def kill(self) -> None:
        """End the child and whatever it has started."""
        if sys.platform == "win32":
            self.ask_to_stop()  # which Windows makes final
        else:
            for send in (os.killpg, os.kill):
                with suppress(OSError):
                    send(self.pid, signal.SIGKILL)

    def close(self) -> int:
        self.kill()
        for pipe in (self.requests, self.replies):
            with suppress(OSError):
                pipe.close()
        return self.wait()


class Launcher:
    """Spawns a new interpreter for each child. This works on every system."""

    scratch_root: str | None = None
    """Where the children's scratch folders go; by default, among the temporary files."""

    def start(self) -> Child:
        entry = "from fitlings.runner.child.serve import serve_standard_streams as main"
        process = _python(entry, [], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert process.stdin and process.stdout
        return Child(process.pid, process.stdin, process.stdout, process.wait)

    def close(self) -> None:
        """Release whatever is kept between children."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class ForkServer(Launcher):
    """Forks each child from a server that starts warming up as soon as this is made."""

    def __init__(
        self, preload: Sequence[str] = (), jail: Mapping[str, object] | None = None
    ) -> None:
        self._settings = preload, jail
        self._lock = threading.Lock()
        self._start_server()

    def start(self) -> Child:
        if self._server.poll() is not None:  # unconfined code can kill its parent
            self.close()
            self._start_server()
        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        pid = self._ask(0, [their_requests, their_replies])
        os.close(their_requests)
        os.close(their_replies)
        if pid <= 0:
            raise CourseError("The process that runs students' code did not start.")
        pipes = os.fdopen(requests, "wb"), os.fdopen(replies, "rb")
        return Child(pid, *pipes, lambda: self._ask(pid, []))

    def close(self) -> None:
        self._control.close()
        self._server.wait()

    def _start_server(self) -> None:
        self._control, theirs = socket.socketpair()
        self.scratch_root = tempfile.mkdtemp(prefix="fitlings-")  # the server removes it
        settings = json.dumps([self.scratch_root, *self._settings])
        with theirs:
            entry = "from fitlings.runner.child.forkserver import main"
            self._server = _python(entry, [settings], theirs.fileno(), subprocess.DEVNULL)

    def _ask(self, number: int, pipes: list[int]) -> int:
        with self._lock, suppress(ConnectionError):
            socket.send_fds(self._control, [number.to_bytes(4)], pipes)
            if answer := self._control.recv(4, socket.MSG_WAITALL):
                return int.from_bytes(answer, signed=True)
        self._server.wait()
        return -signal.SIGKILL


def best_launcher(preload: Sequence[str] = ()) -> Launcher:
    # macOS can fork, but its system libraries are not safe in the forked copy.
    return ForkServer(preload) if sys.platform == "linux" and hasattr(os, "fork") else Launcher()


def _python(entry: str, args: Sequence[str], stdin: int, stdout: int) -> "subprocess.Popen[bytes]":
    engine = Path(__file__).parents[2]
    # The working directory is left out: a student's `numpy.py` may lie there.
    paths = [str(engine), *(p for p in sys.path if Path(p).absolute() != Path.cwd())]
    environment = {
        **{name: os.environ[name] for name in _INHERITED if name in os.environ},
        **dict.fromkeys(_ONE_THREAD, "1"),
        "PYTHONPATH": os.pathsep.join(paths),
        "PYTHONHASHSEED": "0",
        "MPLBACKEND": "Agg",
    }
    # A venv's python.exe only starts the real one, whose time the watchdog would not see.
    python = getattr(sys, "_base_executable") if sys.platform == "win32" else sys.executable  # noqa: B009
    return subprocess.Popen(
        [python, "-P", "-X", "utf8", "-c", f"{entry}; main()", *args],
        stdin=stdin,
        stdout=stdout,
        env=environment,
        start_new_session=True,
    )
