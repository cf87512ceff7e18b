"""Every way in which a student could read a file: unpacked, decoded, and without its markup."""

import binascii
import bz2
import gzip
import html
import io
import json
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Container, Iterator
from contextlib import suppress
from typing import IO, Any, Literal, NamedTuple

from fitlings.errors import FitlingsError
from fitlings.files import as_text

MAX_DEPTH = 12
MAX_BYTES = 256 << 20
ARRAY = re.compile(rb'\{"array":\["(\S{3,8})",\[[\d,]*\],"([^"]*)"\]\}')
"""An array in a recording: its type, and its bytes in base 64."""

_COMPRESSED: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b\x08": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_UNREADABLE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, RuntimeError)
_BASE64 = re.compile(rb"[A-Za-z0-9+/]{60,}(?:\r?\n[A-Za-z0-9+/]+)*")
_PRINTABLE = re.compile(rb"[\t\n\r -~]{32,}")
_MARKUP = re.compile(r"</?[a-zA-Z][^<>]*>|\x1b\[[\d;]*m")


class View(NamedTuple):
    place: str
    kind: Literal["text", "json", "binary", "bytecode"]
    data: bytes


def views(place: str, data: bytes, clean: Container[bytes], depth: int = 0) -> Iterator[View]:
    if data in clean:
        return
    if depth > MAX_DEPTH:
        raise FitlingsError(
            f"{place} is packed more than {MAX_DEPTH} levels deep: too deep to audit."
        )
    try:
        inside = _unpack(place, data)
    except (*_UNREADABLE, OSError, EOFError) as error:
        raise FitlingsError(
            f"{place} cannot be unpacked, so it cannot be audited: {error}"
        ) from None
    if inside is None:
        view, decoded = _read(place, data)
        yield view
        inside = [(place, each) for each in decoded if each and each != data]
    for name, content in inside:
        yield from views(name, content, clean, depth + 1)


def _unpack(place: str, data: bytes) -> list[tuple[str, bytes]] | None:
    """What an archive or a compressed file holds; None for any other file."""
    stream, room = io.BytesIO(data), MAX_BYTES

    def read(member: IO[bytes] | None) -> bytes:
        nonlocal room
        content = member.read(room + 1) if member else b""
        if (room := room - len(content)) < 0:
            raise FitlingsError(
                f"{place} holds more than {MAX_BYTES >> 20} MiB: too much to audit."
            )
        return content

    if data.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(stream) as zipped:
            return [(f"{place}/{m.filename}", read(zipped.open(m))) for m in zipped.infolist()]
    if data[257:262] == b"ustar":
        with tarfile.open(fileobj=stream) as tar:
            return [(f"{place}/{m.name}", read(tar.extractfile(m))) for m in tar if m.isfile()]
    for magic, opener in _COMPRESSED.items():
        if data.startswith(magic):
            return [(place, read(opener(stream)))]
    return None


def _read(place: str, data: bytes) -> tuple[View, list[bytes]]:
    """The file as it is, and what can be decoded from it."""
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return View(place, "binary", data), [_encode(data.decode("utf-16", "replace"))]
    text = as_text(data)
    if b"\0" in data or text.count("\ufffd") > len(text) // 5:
        is_bytecode = data[2:8] in (b"\r\n%c\0\0\0" % flags for flags in range(4))
        view = View(place, "bytecode" if is_bytecode else "binary", data)
        return view, [b"\n".join(_PRINTABLE.findall(data))]
    if text.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            strings = _strings(json.loads(ARRAY.sub(b"0", text.encode())))
            return View(place, "json", data), [_encode("\n\n".join(dict.fromkeys(strings)))]
    blobs = [blob.translate(None, b"\r\n") for blob in _BASE64.findall(data)]
    decoded = [binascii.a2b_base64(blob + b"==") for blob in blobs if len(blob) % 4 != 1]
    rest = as_text(_BASE64.sub(b"", data))
    decoded.append(_encode(html.unescape(_MARKUP.sub("", rest))))
    return View(place, "text", data), decoded


def _strings(document: Any) -> Iterator[str]:
    waiting = [document]
    for value in waiting:
        if type(value) is str:
            yield value
        elif type(value) is dict:
            waiting += [*value, *value.values()]
        elif type(value) is list:
            if {*map(type, value)} == {str}:  # the lines of a cell or a traceback
                yield "\n".join(line.removesuffix("\n") for line in value)
            else:
                waiting += value


def _encode(text: str) -> bytes:
    return text.encode(errors="replace")
