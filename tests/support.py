"""What tests of every part share."""

import json
import os
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

from fitlings.errors import FitlingsError
from fitlings.judge.grading import grade_exercise, open_session
from fitlings.runner.confinement import require_confinement
from fitlings.runner.submission import Submission, python_file

ROOT = Path(__file__).parents[1]
SECRET = bytes(range(32))


def environment(**changes):
    """As a user's shell has it, with no trace of the outer pytest."""
    names = {k: v for k, v in os.environ.items() if not k.startswith("PYTEST_") and k != "CI"}
    return {**names, "COLUMNS": "100", **changes}


def run(*command, cwd, expect=0, env=None, **options):
    """Run a command, check its exit status, and return all that it printed."""
    done = subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        env=environment(**(env or {})),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        **{"timeout": 600, **options},
    )
    assert done.returncode == expect, done.stdout
    return done.stdout


def fitlings(*args, **options):
    return run(sys.executable, "-m", "fitlings", *args, **options)


def pytest_grader(*args, **options):
    return run(sys.executable, "-m", "pytest", "grader/", *args, **options)


def skip_unless_confinable():
    try:
        require_confinement()
    except FitlingsError as error:
        pytest.skip(str(error).splitlines()[0], allow_module_level=True)


def write_files(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())
    return folder


def set_secret(root, secret=SECRET):
    write_files(root, {".fitlings/secret.json": json.dumps({"version": 1, "secret": secret.hex()})})


def submission(files):
    return Submission(tuple(python_file(name, dedent(text)) for name, text in files.items()))


def grade_code(course, launcher, name, code, explore=False):
    """Grade `code`, which may use `np`, as the chapter file that answers `name`."""
    files = {f"{course.chapter_of(name).name}.py": "import numpy as np\n" + dedent(code)}
    with open_session(course, submission(files), launcher) as session:
        return grade_exercise(
            session, course.suite(name), course.explorer(name) if explore else None
        )
