"""Time every command, as ratios to a pytest run of one trivial test that imports NumPy.

    python benchmarks/commands.py [--quick | --only REGEX] [--repeat N]

A command with a limit gets its best wall-clock time of N runs, and any other its second run, since
the first warms the bytecode cache. pytest runs both with the plugins that are installed and with
none, as in a student's own environment. "Seconds" is for the latter.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

ENVIRONMENT = {
    **{key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"},
    "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
}
NO_PLUGINS = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
SIGMOID = "import numpy as np\n\n\ndef sigmoid(z):\n    print('try {}')\n    return np.exp(z)\n"
_numbers = count(2)


class Job(NamedTuple):
    title: str
    command: str
    """`{n}` becomes a new number on each run."""
    folder: Path
    limit: float | None = None
    prepare: Callable[[], object] = lambda: None


def run(command: str, folder: Path, **environment: str) -> float:
    words = command.format(n=next(_numbers)).split()
    start = time.perf_counter()
    done = subprocess.run(words, cwd=folder, env=ENVIRONMENT | environment, capture_output=True)
    seconds = time.perf_counter() - start
    if done.returncode:
        sys.exit(f"`{command}` failed:\n{done.stdout.decode()}{done.stderr.decode()}")
    return seconds


def best(job: Job, repeat: int, **environment: str) -> float:
    times = []
    for _ in range(repeat + 1):
        job.prepare()
        times.append(run(job.command, job.folder, **environment))
    return min(times[1:])


def save_to_verdict(folder: Path, repeat: int) -> float:
    """From writing a wrong sigmoid, new each time, until `watch` has printed its verdict."""
    path = folder / "exercises/ch07_logistic.py"
    original, pipe = path.read_bytes(), subprocess.PIPE
    command = ["fitlings", "watch", "sigmoid"]
    times = []
    with subprocess.Popen(command, cwd=folder, env=ENVIRONMENT, stdin=pipe, stdout=pipe) as watch:
        assert watch.stdin and watch.stdout

        def wait_for(*phrases: bytes) -> None:
            for phrase in phrases:
                assert watch.stdout and any(phrase in line for line in watch.stdout)

        wait_for(b"q quit")
        for _ in range(repeat + 1):
            time.sleep(0.3)
            start = time.perf_counter()
            path.write_bytes(original + SIGMOID.format(number := next(_numbers)).encode())
            wait_for(f"try {number}".encode(), b"q quit")
            times.append(time.perf_counter() - start)
        watch.communicate(b"q")
    path.write_bytes(original)
    return min(times[1:])


def forget(folder: Path) -> Callable[[], None]:
    return lambda: shutil.rmtree(folder / ".fitlings", ignore_errors=True)


def break_sigmoid(folder: Path) -> Callable[[], int]:
    path = folder / "exercises/ch07_logistic.py"
    return lambda: path.write_text(SIGMOID.format(next(_numbers)))


def make_class(top: Path, answers: str, size: int) -> Path:
    """Made-up students who all have the model answers, in files that differ by a statement."""
    folder = top / f"{answers}-{size}"
    for number in range(size):
        for path in shutil.copytree(top / answers, folder / f"s{number:03}").iterdir():
            path.write_bytes(path.read_bytes() + f"\nSTUDENT = {number}\n".encode())
    return folder


def quick_jobs(fresh: Path, solved: Path, working: Path) -> Iterator[Job]:
    yield Job("`pytest grader/ -k sigmoid`", "pytest grader/ -k sigmoid", solved, 2)
    yield Job("`pytest grader/`, all solved", "pytest grader/", solved, 12)
    yield Job("`--help`", "fitlings --help", fresh, 1)
    yield Job("`hint sigmoid`", "fitlings hint sigmoid", fresh, 1)
    yield Job("`hint plot_fit`", "fitlings hint plot_fit", fresh, 1)
    yield Job("`hint`, first use of a fresh course", "fitlings hint", fresh, 1, forget(fresh))
    yield Job("`hint`, after a wrong edit", "fitlings hint", working, 1, break_sigmoid(working))
    yield Job("`hint`, again", "fitlings hint", working, 1)


def other_jobs(top: Path, fresh: Path, solved: Path, working: Path) -> Iterator[Job]:
    yield Job("`hint`, first use with all solved", "fitlings hint", solved, None, forget(solved))
    yield Job("`lesson 7`", "fitlings lesson 7 --no-open", fresh)
    report = "fitlings report --no-open"
    yield Job("`report`, nothing started", report, fresh)
    yield Job("`report`, first with all solved", report, solved, None, forget(solved))
    yield Job("`report`, the same again", report, solved)
    yield Job("`reset sigmoid`", "fitlings reset sigmoid", working, None, break_sigmoid(working))
    yield Job("`init`", "fitlings init made{n}", top)
    yield Job("`init --empty`", "fitlings init --empty made{n}", top)
    yield Job("`answers`", "fitlings answers ../made{n}", fresh)
    yield Job("`stubs`, one chapter", "fitlings stubs", working, None, break_sigmoid(working))
    yield Job("`new`", "fitlings new ch11_more square{n}", working)
    yield Job("`verify sigmoid`", "fitlings verify sigmoid", fresh)
    yield Job("`verify`", "fitlings verify", fresh)
    yield Job("`figures ch01_metrics`", "fitlings figures ch01_metrics", working)
    for name in ("starter", "full"):
        for route in ("files", "nbgrader", "gradescope"):
            words = f"release {name} --format {route}"
            yield Job(f"`{words}`", f"fitlings {words} --out ../made{{n}}", fresh)
    yield Job("`audit exercises`", "fitlings audit exercises", fresh)
    run("fitlings answers ../starter --assignment starter", fresh)
    for name, size in [("starter", 10), ("starter", 500), ("full", 10)]:
        command = f"fitlings grade {make_class(top, name, size)} --assignment {name} --out"
        yield Job(f"`grade`, {name}, {size} students", f"{command} ../made{{n}}", fresh)
        if size == 500:
            yield Job("`grade`, the same again", f"{command} ../marks", fresh)
            yield Job("`explain`, after that `grade`", "fitlings explain ../marks s001", fresh)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="only the commands with a limit")
    parser.add_argument("--only", default="", metavar="REGEX", help="only the rows that match")
    parser.add_argument("--repeat", type=int, default=5, metavar="N")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, suppress(KeyboardInterrupt):
        top = Path(name)
        run("fitlings init fresh", top)
        fresh = top / "fresh"
        run("fitlings answers ../full", fresh)
        solved = shutil.copytree(fresh, top / "solved")
        shutil.copytree(top / "full", solved / "exercises", dirs_exist_ok=True)
        working = shutil.copytree(solved, top / "working")
        (top / "test_trivial.py").write_text("import numpy\n\ndef test_it():\n    assert numpy\n")
        trivial = Job("One trivial test", "pytest test_trivial.py", top)
        unit, bare_unit = best(trivial, options.repeat), best(trivial, options.repeat, **NO_PLUGINS)

        def row(title: str, seconds: float, bare: float, limit: float | None = None) -> None:
            ratios = f"{seconds / unit:.2f}× | {bare / bare_unit:.2f}×"
            print(
                f"| {title} | {bare:.3f} | {ratios} | {f'{limit}×' if limit else ''} |", flush=True
            )

        print("| Command | Seconds | Ratio, with plugins | Ratio, without | Limit |")
        print("|---|--:|--:|--:|--:|")
        row(trivial.title, unit, bare_unit)
        wanted = re.compile(options.only).search
        for job in quick_jobs(fresh, solved, working):
            if not wanted(job.title):
                continue
            seconds = bare = best(job, options.repeat)
            if job.command.startswith("pytest"):
                bare = best(job, options.repeat, **NO_PLUGINS)
            row(job.title, seconds, bare, job.limit)
        if wanted(title := "`watch`, save to verdict for `sigmoid`"):
            seconds = save_to_verdict(solved, options.repeat)
            row(title, seconds, seconds, 1)
        for job in () if options.quick else other_jobs(top, fresh, solved, working):
            if wanted(job.title):
                seconds = best(job, 1)
                row(job.title, seconds, seconds)


if __name__ == "__main__":
    main()
