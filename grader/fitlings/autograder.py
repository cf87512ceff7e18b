"""What `run_autograder` starts on Gradescope: it grades one submission and writes results.json.

Like `cli/`, this is a way in, above the other layers. It reads an upload as class grading does.
"""

import json
import sys
from pathlib import Path
from typing import Any

from fitlings.classroom.intake.bundle import gather
from fitlings.classroom.intake.tree import folder_nodes
from fitlings.course.recorded import RecordedCourse
from fitlings.course.selection import select
from fitlings.files import write_atomic
from fitlings.judge.grading import grade_submission
from fitlings.judge.result import Result, Status
from fitlings.reports.text import as_plain, result_lines
from fitlings.runner.confinement import unprivileged_launcher

USER = "nobody"
MAX_NOTES = 200


def main(root: Path) -> None:
    practice, hidden = (RecordedCourse(root / "source" / kind) for kind in ("practice", "hidden"))
    upload = gather(folder_nodes(root / "submission"))
    submission, used, doubts = select(upload.files, hidden)
    notes = [": ".join(filter(None, note)) for note in sorted(used + upload.notes)]
    with unprivileged_launcher(hidden.allowed_imports, USER, hidden.preload(hidden.names)) as jail:
        # What students see at once comes first, from processes that have met no hidden case.
        checks = grade_submission(practice, submission, jail)
        marks = grade_submission(hidden, submission, jail)
    passed = sum(result.status is Status.PASSED for result in checks)
    opening = (
        f"{passed} of {len(checks)} exercises pass the public and practice cases. Your marks come "
        "from hidden cases on the same themes, and appear when grades are published."
    )
    results = {
        "score": round(sum(result.score for result in marks), 4),
        "output": "\n".join([opening, "", *doubts, *notes[:MAX_NOTES]]),
        "output_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"assignment": hidden.assignment, "fingerprint": hidden.fingerprint},
        "tests": [*map(_check, checks), *map(_mark, marks)],
    }
    write_atomic(root / "results" / "results.json", json.dumps(results, indent=1))


def _check(result: Result) -> dict[str, Any]:
    return _test(result) | {"name": f"{result.name} (practice)", "visibility": "visible"}


def _mark(result: Result) -> dict[str, Any]:
    points = {"score": result.score, "max_score": result.max_score}
    return _test(result) | points | {"name": result.name, "visibility": "after_published"}


def _test(result: Result) -> dict[str, Any]:
    return {
        "status": "passed" if result.status is Status.PASSED else "failed",
        "output": as_plain(result_lines(result)),
        "output_format": "text",
    }


if __name__ == "__main__":
    main(Path(sys.argv[1]))
