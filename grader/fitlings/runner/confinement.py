"""Launchers for code that is not trusted. docs/confinement.md says what they promise."""

import ctypes
import sys
from collections.abc import Sequence
from importlib.util import find_spec

from fitlings.errors import FitlingsError
from fitlings.runner.launch import ForkServer, Launcher


def confined_launcher(allowed_imports: Sequence[str], preload: Sequence[str] = ()) -> Launcher:
    require_confinement()
    jail = {"allowed_imports": allowed_imports, "landlock": True, "seccomp": True}
    return ForkServer(preload, jail)


def unprivileged_launcher(
    allowed_imports: Sequence[str], user: str, preload: Sequence[str] = ()
) -> Launcher:
    """For root: children run as `user`, so file permissions hold even without Landlock."""
    jail = {
        "allowed_imports": allowed_imports,
        "user": user,
        "landlock": not _lacks_landlock(),
        "seccomp": not _lacks_seccomp(),
    }
    return ForkServer(preload, jail)


def require_confinement() -> None:
    if cause := _lacks_landlock() or _lacks_seccomp():
        raise FitlingsError(
            f"Students' code cannot be confined here: {cause}.\n"
            "Grade on Linux 5.13 or later: directly, in a container on such a kernel, or on "
            "Windows under WSL 2. To let their code run with all your own rights instead, "
            "pass --unconfined."
        )


def _lacks_landlock() -> str:
    if sys.platform != "linux":
        return "this system is not Linux"
    try:
        import py_landlock
    except ImportError:
        return "py-landlock is not installed (pip install py-landlock)"
    try:
        py_landlock.get_abi_version()
    except py_landlock.LandlockError as error:
        return f"the kernel offers no Landlock ({error})"
    return ""


def _lacks_seccomp() -> str:
    if not find_spec("pyseccomp"):
        return "pyseccomp is not installed (pip install pyseccomp)"
    try:
        ctypes.CDLL("libseccomp.so.2")
    except OSError:
        return "the library libseccomp is not installed (apt install libseccomp2)"
    return ""
