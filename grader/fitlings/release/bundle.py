"""What a release carries besides its recording: part of the engine, and files from templates."""

import io
import re
import zipfile
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from fitlings.files import as_text, read_tree

Files = dict[str, bytes]
ENGINE = Path(__file__).parents[1]
# Not only at the start of a line: the launcher holds its children's imports in strings.
_IMPORT = re.compile(r"\bfrom (fitlings[\w.]*) import (\([^)]*\)|.*)|\bimport (fitlings[\w.]*)")


@cache
def engine_sources() -> Files:
    return read_tree(ENGINE, "fitlings/")


def engine(modules: Iterable[str], recording: Files, replaced: Files | None = None) -> Files:
    """`modules`, with all of the engine that they or the recording's own code import."""
    sources = engine_sources() | (replaced or {})
    public = [data for name, data in recording.items() if name.endswith(".py")]
    wanted = [*modules, *(module for data in public for module in _imports(data))]
    files: Files = {}
    while wanted:
        module = wanted.pop()
        stem = module.replace(".", "/")
        for path in (sources.keys() & {f"{stem}.py", f"{stem}/__init__.py"}) - files.keys():
            files[path] = sources[path]
            wanted += [module.rpartition(".")[0], *_imports(sources[path])]
    return dict(sorted(files.items()))


def below(folder: str, files: Mapping[str, bytes]) -> Files:
    return {f"{folder}/{name}": data for name, data in files.items()}


def zipped(files: Files) -> bytes:
    """The same files always give the same bytes, so that releasing again changes nothing."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, or the modes below would be ignored
            member.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def render(template: str, **values: object) -> str:
    return _templates().get_template(f"{template}.jinja").render(values)


@cache
def _templates() -> Environment:
    return Environment(
        loader=PackageLoader("fitlings.release"),
        undefined=StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
    )


def _imports(source: bytes) -> Iterable[str]:
    for package, names, module in _IMPORT.findall(as_text(source)):
        yield package or module
        yield from (f"{package}.{name}" for name in re.findall(r"\w+", names))
