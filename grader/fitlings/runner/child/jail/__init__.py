"""Confining a forked child, on Linux. All that can be is prepared once, in the fork server."""

import os
import pwd
from collections.abc import Callable, Sequence
from pathlib import Path


class Jail:
    def __init__(
        self,
        scratch_root: str,
        allowed_imports: Sequence[str],
        landlock: bool,
        seccomp: bool,
        user: str | None = None,
    ) -> None:
        self._account = pwd.getpwnam(user) if user else None
        self._restrict_files: Callable[[str], None] | None = None
        self._restrict_calls: Callable[[], None] | None = None
        if self._account:
            Path(scratch_root).chmod(0o711)
        if landlock:
            from fitlings.runner.child.jail.files import FileRules

            self._restrict_files = FileRules(scratch_root, allowed_imports).enforce
        if seccomp:
            from fitlings.runner.child.jail.syscalls import build_filter

            self._restrict_calls = build_filter()

    def enter(self, scratch: str) -> None:
        """There is no way back. A failure raises, and then no student code runs."""
        os.environ.clear()
        os.environ.update(HOME=scratch, TMPDIR=scratch, MPLCONFIGDIR=scratch, MPLBACKEND="Agg")
        if self._restrict_files:
            self._restrict_files(scratch)
        if account := self._account:
            os.chown(scratch, account.pw_uid, account.pw_gid)
            os.setgroups([])
            os.setgid(account.pw_gid)
            os.setuid(account.pw_uid)
        if self._restrict_calls:
            self._restrict_calls()
