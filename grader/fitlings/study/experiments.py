"""A lesson's experiments, run with the student's own functions."""

import pickle
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from fitlings.course.suite import Course
from fitlings.files import as_text
from fitlings.reports.experiment import PREFIX, experiment_path
from fitlings.runner.protocol import Fault, Harness, Outcome, Task
from fitlings.runner.session import Session

SECONDS = 30
"""For one finding. Real data is larger than any case, and a right answer need not be quick."""
PRELOAD = ("matplotlib.style", "matplotlib.figure", "matplotlib.backends.backend_agg")
_LAB = Harness(Path(__file__).with_name("lab.py").read_text("utf-8"), "step")


class Exhibit(NamedTuple):
    caption: str = ""
    png: str = ""
    """In base64."""
    fault: Fault | None = None


def run_experiments(
    course: Course, session: Session, chapter: str, passed: Sequence[str]
) -> Iterator[Exhibit]:
    """The findings that need only the `passed` exercises. One that fails costs only itself."""
    path = experiment_path(course.folder, chapter)
    source = as_text(path.read_bytes()) if passed and path.is_file() else ""
    for show in re.findall(rf"^def ({PREFIX}\w+)", source, re.MULTILINE):
        for name in passed:  # each time, because a crash empties the kit
            experiment = (str(course.folder), chapter, show) if name == passed[-1] else ()
            outcome = _step(session, chapter, name, experiment)
        match outcome:
            case Outcome(fault=Fault() as fault):
                yield Exhibit(show.removeprefix(PREFIX).replace("_", " "), fault=fault)
            case Outcome([{"caption": str(caption), "png": str(png)}]):
                yield Exhibit(caption, png)


def _step(session: Session, chapter: str, name: str, experiment: tuple[str, ...]) -> Outcome:
    calls = pickle.dumps([[(name, *experiment)]])
    run = session.run(Task(chapter, name, calls, (1,), SECONDS, _LAB))
    return Outcome(fault=run.fault) if run.fault else run.groups[0][0]
