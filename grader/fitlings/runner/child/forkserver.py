"""A process that has imported NumPy and nothing of the course, and forks a child on request."""

import gc
import os
import signal
import socket
import sys
from contextlib import suppress
from importlib import import_module

from fitlings.runner.child.serve import serve


def main() -> None:
    """Standard input is the control socket. The arguments are modules to import beforehand."""
    control = socket.socket(fileno=os.dup(0))
    for module in sys.argv[1:]:
        import_module(module)
    gc.freeze()  # so that no child copies these pages merely to collect garbage
    children: set[int] = set()
    with suppress(ConnectionError):
        while True:
            message, pipes, _, _ = socket.recv_fds(control, 4, 2)
            if not message:
                break
            answer = _fork(control, pipes, children) if pipes else _reap(message, children)
            control.sendall(answer.to_bytes(4, signed=True))
    for pid in children:
        with suppress(ProcessLookupError):
            os.killpg(pid, signal.SIGKILL)
    os._exit(0)


def _fork(control: socket.socket, pipes: list[int], children: set[int]) -> int:
    pid = os.fork()
    if not pid:
        control.close()
        os.setpgid(0, 0)
        serve(*pipes)
    os.setpgid(pid, pid)  # on both sides, so that the group exists whichever runs first
    for pipe in pipes:
        os.close(pipe)
    children.add(pid)
    return pid


def _reap(message: bytes, children: set[int]) -> int:
    pid = int.from_bytes(message)
    children.remove(pid)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
