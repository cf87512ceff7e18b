"""Where things lie in an nbgrader course: what releasing writes and class grading reads.

source/NAME/, release/NAME/  the notebooks, beside `CHECK_FILES`
hidden_tests/NAME/           a recording with the hidden cases, the assignment's name and the
                             secret's fingerprint; nbgrader copies it to no student
"""

import json
from pathlib import Path
from typing import NamedTuple

from fitlings.course.config import Assignment
from fitlings.course.live import LiveCourse
from fitlings.course.recorded import INDEX, RecordedCourse
from fitlings.course.secret import fingerprint
from fitlings.course.suite import Course
from fitlings.errors import FitlingsError, require_version
from fitlings.files import as_text, write_atomic

VERSION = 1
HIDDEN_TESTS = "hidden_tests"
CHECK_FILES = ("fitlings_checks.py", "fitlings_checks.zip")
"""Released beside the notebooks, so they come back in submissions. They are no student's work."""
RELEASED = "released.json"
"""In the course folder, and meant to be committed: each released assignment's fingerprint."""


class CellIds(NamedTuple):
    """The grade ids of one exercise's cells."""

    solution: str
    """A solution cell, which is where nbgrader keeps a comment."""
    check: str
    """A test cell worth 0 points."""
    points: str
    """A test cell worth all of the exercise's points."""


def cell_ids(exercise: str) -> CellIds:
    # nbgrader takes ASCII only, and an exercise may have any Python name.
    name = exercise.encode("ascii", "backslashreplace").decode().replace("\\", "-")
    return CellIds(name, f"{name}-check", f"{name}-points")


def notebooks(course: Course, assignment: Assignment) -> dict[str, tuple[str, ...]]:
    """The exercises of each notebook, by its name without `.ipynb`."""
    if not assignment.notebook_per_chapter:
        return {assignment.name: assignment.exercises}
    held = {
        chapter.name: tuple(name for name in chapter.exercises if name in assignment.exercises)
        for chapter in course.chapters
    }
    return {chapter: names for chapter, names in held.items() if names}


def released_assignments(nbgrader_root: Path) -> list[str]:
    """The assignments that fitlings has released into this nbgrader course."""
    return sorted(path.parent.name for path in nbgrader_root.glob(f"{HIDDEN_TESTS}/*/{INDEX}"))


def require_same_secret(
    course: LiveCourse, assignment: str, nbgrader_root: Path | None = None
) -> None:
    """Stop whoever would grade or release `assignment` with a secret that is not its own."""
    recorded = {course.root / RELEASED: _released(course.root).get(assignment)}
    if nbgrader_root and assignment in released_assignments(nbgrader_root):
        folder = nbgrader_root / HIDDEN_TESTS / assignment
        recorded[folder / INDEX] = RecordedCourse(folder).fingerprint
    own = fingerprint(course.secret)
    for place, found in recorded.items():
        if found not in (None, own):
            raise FitlingsError(
                f"{assignment} was released with another secret (fingerprint {found}; yours is "
                f"{own}), so your hidden cases and marks would differ. Ask whoever released it "
                f"for .fitlings/secret.json, and put it in {course.root / '.fitlings'}. To change "
                f"the secret on purpose, delete {place} and release again."
            )


def note_release(course: LiveCourse, assignment: str) -> None:
    """Leave the fingerprint where an assistant's copy of the course folder will have it."""
    fingerprints = {**_released(course.root), assignment: fingerprint(course.secret)}
    stored = {"version": VERSION, "fingerprints": fingerprints}
    write_atomic(course.root / RELEASED, json.dumps(stored, indent=1) + "\n")


def _released(root: Path) -> dict[str, str]:
    path = root / RELEASED
    if not path.exists():
        return {}
    try:
        stored = json.loads(as_text(path.read_bytes()))
        require_version(stored["version"], VERSION, path)
        return dict(stored["fingerprints"])
    except (ValueError, KeyError, TypeError):
        raise FitlingsError(f"{path} is damaged. Restore it, or delete it.") from None
