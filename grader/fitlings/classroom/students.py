"""The class list: everyone who handed in or is enrolled, with their times and deadlines."""

from datetime import UTC, datetime, tzinfo

from fitlings.classroom.intake.download import Download, Handin, Platform
from fitlings.classroom.intake.roster import Roster
from fitlings.classroom.intake.sheets import Ids, read_time
from fitlings.classroom.marks import Student
from fitlings.course.config import Assignment, LateRule
from fitlings.errors import FitlingsError, did_you_mean
from fitlings.files import as_text


def list_students(
    download: Download, roster: Roster | None, zone: tzinfo | None
) -> dict[str, Student]:
    students = {
        id: Student(id, entry.name, entry.submitted)
        for id, entry in (roster.students if roster else {}).items()
    }
    # nbgrader takes a time that names no zone as UTC.
    zone = UTC if download.platform is Platform.NBGRADER else zone
    for id, handin in download.handins.items():
        student = students.setdefault(id, Student(id))
        student.name = student.name or handin.name
        student.marked_late = handin.marked_late
        if roster and id not in roster.students:
            student.attention.append("Handed in work, but is not on the roster.")
        # From Canvas or Moodle, a timestamp.txt is one that the student uploaded.
        if not student.submitted and download.platform in (Platform.FOLDERS, Platform.NBGRADER):
            try:
                student.submitted = _timestamp(handin, zone)
            except FitlingsError as error:
                student.attention.append(f"Taken to be on time. In timestamp.txt, {error}.")
    return students


def set_deadlines(
    students: dict[str, Student], download: Download, assignment: Assignment
) -> list[str]:
    """Returns what the instructor should know about them."""
    notices, ids = [], Ids(students)
    for student in students.values():
        student.due = max(filter(None, [student.due, assignment.due]), default=None)
    for typed, due in assignment.extensions.items():
        if id := ids.find(typed):
            students[id].due = due
        else:
            near = did_you_mean(typed, students)
            notices.append(f"course.toml gives an extension to {typed}, who is not here.{near}")
    untimed = [students[id] for id in download.handins if not students[id].submitted]
    for student in untimed:
        if student.marked_late:
            student.attention.append(
                "Canvas marks it late, but gives no time. Nothing is taken off."
            )
    if untimed and assignment.due and assignment.late != LateRule():
        notices.append(
            f"{len(untimed)} of the submissions have no time, so they count as on time. "
            "To give times, pass a --roster with a column called submitted."
        )
    return notices


def _timestamp(handin: Handin, zone: tzinfo | None) -> datetime | None:
    data = handin.file("timestamp.txt")
    return None if data is None else read_time(as_text(data), zone)
