"""The Gradescope route: an autograder zip. Students never get it, so it holds the hidden cases."""

from pathlib import Path

from fitlings.course.config import Assignment
from fitlings.course.live import LiveCourse
from fitlings.release.audit import Auditor
from fitlings.release.bundle import below, engine, render, zipped
from fitlings.release.delivery import Delivery
from fitlings.release.recording import recording
from fitlings.release.requirements import requirements

ARCHIVE = "autograder.zip"


def release_gradescope(course: LiveCourse, assignment: Assignment, out: Path) -> Delivery:
    delivery = Delivery(out, "receipt.json", assignment.name)
    practice = recording(course, assignment, hidden=False)
    files = {
        "setup.sh": render("setup.sh").encode(),
        "run_autograder": render("run_autograder").encode(),
        "requirements.txt": requirements(course).encode(),
        **engine(["fitlings.autograder"], practice),
        **below("practice", practice),
    }
    Auditor(course, assignment.exercises).require_clean(files)
    hidden = below("hidden", recording(course, assignment, hidden=True))
    delivery.add({ARCHIVE: zipped(files | hidden)})
    delivery.commit()
    return delivery
