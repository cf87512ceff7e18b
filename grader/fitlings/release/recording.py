"""Recording an assignment on every core. Running the known mistakes is most of a release's time."""

from fitlings.course.config import Assignment
from fitlings.course.live import LiveCourse
from fitlings.course.recorded import record
from fitlings.release.bundle import Files
from fitlings.runner.cores import on_every_core


def recording(course: LiveCourse, assignment: Assignment, *, hidden: bool) -> Files:
    # Here, once: the audit needs these too, and a worker's copy dies with it.
    for name in assignment.exercises:
        _ = course.cases(name).hidden, course.cases(name).practice
    return record(course, assignment, hidden=hidden, spread=on_every_core)
