"""The course's secret, from which its hidden cases are drawn."""

import hmac
import json
import os
import secrets
from contextlib import suppress
from pathlib import Path

from fitlings.errors import FitlingsError, require_version
from fitlings.files import as_text, write_atomic

VERSION = 1


def state_folder(root: Path) -> Path:
    """Where a course folder keeps what must never be committed or released."""
    folder = root / ".fitlings"
    if not (folder / ".gitignore").exists():
        write_atomic(folder / ".gitignore", "*\n")
    return folder


def load_secret(root: Path) -> bytes:
    """Read the secret, making it on first use."""
    path = root / ".fitlings" / "secret.json"
    if not path.exists():
        _create(state_folder(root) / path.name)
    try:
        stored = json.loads(as_text(path.read_bytes()))
        require_version(stored["version"], VERSION, path)
        if len(secret := bytes.fromhex(stored["secret"])) < 16:
            raise ValueError("too short")
        return secret
    except (ValueError, KeyError, TypeError):
        raise FitlingsError(
            f"{path} is damaged. Restore it from a backup; deleting it changes every hidden case."
        ) from None


def fingerprint(secret: bytes) -> str:
    """Tells two secrets apart, and says nothing else about them."""
    return derive(secret, "fingerprint").hex()[:12]


def derive(secret: bytes, *labels: object) -> bytes:
    return hmac.digest(secret, "/".join(map(str, labels)).encode(), "sha256")


def _create(path: Path) -> None:
    draft = path.with_name(f"secret.{secrets.token_hex(4)}.tmp")
    try:
        draft.touch(0o600)
        draft.write_text(json.dumps({"version": VERSION, "secret": secrets.token_hex(32)}) + "\n")
        with suppress(FileExistsError):  # of two first runs, both must keep the same secret
            os.link(draft, path)
    except OSError:
        if not draft.exists() or not draft.stat().st_size:
            raise
        draft.replace(path)  # a file system without hard links, such as a memory stick's
    finally:
        draft.unlink(missing_ok=True)
