"""Someone at a real terminal: a pseudo-terminal, and a screen that interprets what is printed."""

import sys
import time
from contextlib import suppress

import pexpect
import pyte

from support import environment


class Terminal:
    def __init__(self, *args, cwd, rows=50, env=None):
        self._screen = pyte.Screen(80, rows)
        self._stream = pyte.ByteStream(self._screen)
        self.process = pexpect.spawn(
            sys.executable,
            ["-m", "fitlings", *args],
            cwd=cwd,
            env=environment(TERM="xterm", COLUMNS="80", **(env or {})),
            dimensions=(rows, 80),
        )

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self._screen.display).rstrip()

    def colour_of(self, words):
        row = next(n for n, line in enumerate(self._screen.display) if words in line)
        return self._screen.buffer[row][self._screen.display[row].index(words)].fg

    def press(self, keys):
        self.process.send(keys)

    def sees(self, *phrases, without="\0"):
        """Wait for a finished screen that has all of `phrases`."""
        deadline = time.monotonic() + 60
        while True:
            text = self.text
            if all(words in text for words in (*phrases, "q quit")) and without not in text:
                return text
            assert time.monotonic() < deadline and self.process.isalive(), text
            with suppress(pexpect.TIMEOUT, pexpect.EOF):
                self._stream.feed(self.process.read_nonblocking(1 << 16, 0.1))

    def exit_status(self):
        self.process.expect(pexpect.EOF, timeout=30)
        return self.process.wait()
