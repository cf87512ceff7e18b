"""Reading `--submission DIR` as class grading reads one student's folder."""

from pathlib import Path

from fitlings.classroom.intake.bundle import gather
from fitlings.classroom.intake.tree import folder_nodes
from fitlings.course.selection import select
from fitlings.course.suite import Course
from fitlings.errors import FitlingsError
from fitlings.runner.replies import text
from fitlings.runner.submission import Submission, shown


def read_handed_in(typed: str, course: Course) -> tuple[Submission, list[str]]:
    """The submission, and notes on files that were refused or that compete."""
    folder = Path(typed).expanduser()
    if not folder.is_dir():
        raise FitlingsError(f"There is no folder {folder}.")
    bundle = gather(folder_nodes(folder))
    prefix = Path(shown(folder))
    files = {(prefix / path).as_posix(): data for path, data in bundle.files.items()}
    submission, notes, doubts = select(files, course)
    refused = [note for note in bundle.notes + notes if note.outcome == "refused"]
    causes = [f"{note.path} was not read: {note.reason}." for note in refused]
    return submission, [text(line) for line in causes + doubts]
