"""Single key presses and saved files, as one queue of events."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import Queue
from threading import Event, Thread

import watchfiles

SAVED = "saved"
QUIET_MS = 10
"""An editor's truncate-and-write, or write-and-rename, counts as one save if it is this quick."""
POLL_MS = 500
"""Shared and network folders send no notice of a save, so the files are also read this often."""


@contextmanager
def events(folder: Path) -> Iterator[Queue[str]]:
    """Each key as it is pressed, and `SAVED` whenever a file in `folder` may have changed."""
    queue, done = Queue[str](), Event()
    watcher = Thread(target=_report_saves, args=(folder, queue, done))
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the terminal is put back
    with _keys_at_once():
        Thread(target=_report_keys, args=(queue,), daemon=True).start()
        watcher.start()
        try:
            yield queue
        finally:
            done.set()
            watcher.join()


def _report_saves(folder: Path, queue: Queue[str], done: Event) -> None:
    while not done.is_set():
        with suppress(OSError, RuntimeError):  # the folder is gone, or the system has no watch left
            for _ in watchfiles.watch(
                folder,
                watch_filter=None,
                debounce=200,
                step=QUIET_MS,
                stop_event=done,
                rust_timeout=POLL_MS,
                yield_on_timeout=True,
                recursive=False,
            ):
                queue.put(SAVED)
        done.wait(POLL_MS / 1000)
        queue.put(SAVED)


def _report_keys(queue: Queue[str]) -> None:
    with suppress(OSError):
        while typed := _read_keys():
            if not typed.startswith("\x1b"):  # the Home key, say, ends in H
                for key in typed.lower():
                    queue.put(key)


def _read_keys() -> str:
    if sys.platform == "win32" and os.isatty(0):
        import msvcrt

        key = msvcrt.getwch()
        return "\x1b" + msvcrt.getwch() if key in "\x00\xe0" else key.replace("\x03", "q")
    return os.read(0, 64).decode(errors="replace")


@contextmanager
def _keys_at_once() -> Iterator[None]:
    """Not raw mode, as `typer.getchar` sets: that would garble what is printed meanwhile."""
    if sys.platform == "win32" or not os.isatty(0):
        yield
        return
    import termios
    import tty

    before = termios.tcgetattr(0)
    tty.setcbreak(0, termios.TCSANOW)
    try:
        yield
    finally:
        termios.tcsetattr(0, termios.TCSANOW, before)
