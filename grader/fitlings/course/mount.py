"""Importing from a course folder, wherever it lies, and blaming the right line when that fails."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import invalidate_caches
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from itertools import count
from pathlib import Path

from fitlings.errors import CourseError, FitlingsError

_numbers = count()


def mount(folder: Path) -> str:
    """Make `folder` a package with a name of its own, so that relative imports work inside it."""
    spec = ModuleSpec(f"_fitlings_course_{next(_numbers)}", None, is_package=True)
    spec.submodule_search_locations = [str(folder)]
    sys.modules[spec.name] = module_from_spec(spec)
    invalidate_caches()
    return spec.name


@contextmanager
def course_code(folder: Path, where: object, doing: str) -> Iterator[None]:
    """Turn an exception in the course's own code into an error that names its file and line."""
    try:
        yield
    except FitlingsError:
        raise
    except Exception as error:
        places = [(f.filename, f.lineno) for f in traceback.extract_tb(error.__traceback__)]
        message = str(error)
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno))
            message = error.msg
        own = [f"{file}:{line}" for file, line in places if Path(file).is_relative_to(folder)]
        raise CourseError(
            f"{own[-1] if own else where}: {type(error).__name__} while {doing}: {message}\n"
            "This is a fault of the course, not of an answer. Mend it, then run `fitlings verify`."
        ) from error
