"""`fitlings grade`: read the class, grade what has changed, then write everything out."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from datetime import UTC
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from fitlings.classroom.gradebook.copies import Copier
from fitlings.classroom.gradebook.site import Site, find_site
from fitlings.classroom.intake.bundle import gather
from fitlings.classroom.intake.download import Download, Handin, Listing, Platform, open_listing
from fitlings.classroom.intake.overrides import HEADER, OVERRIDES, read_overrides
from fitlings.classroom.intake.roster import Roster, read_roster
from fitlings.classroom.jobs.graded import Store
from fitlings.classroom.jobs.kit import Kit, make_kit
from fitlings.classroom.jobs.pool import Job, LocalPool, Pool
from fitlings.classroom.marks import Record, State, Student, make_record
from fitlings.classroom.outputs import folder
from fitlings.classroom.outputs.pages import class_page, feedback_page
from fitlings.classroom.outputs.report import Report, results_json
from fitlings.classroom.outputs.spreadsheets import maximum_column, spreadsheets
from fitlings.classroom.students import list_students, set_deadlines
from fitlings.course.config import Assignment, LateRule
from fitlings.course.live import LiveCourse
from fitlings.course.nbgrader_layout import require_same_secret
from fitlings.course.secret import fingerprint, state_folder
from fitlings.errors import FitlingsError
from fitlings.files import write_atomic
from fitlings.judge.result import Status
from fitlings.runner.confinement import require_confinement
from fitlings.runner.cores import on_every_core, usable_cores

if TYPE_CHECKING:
    from fitlings.classroom.gradebook.book import Gradebook

Progress = Callable[[str, int, int], None]
"""Is told the stage, how much of it is done, and how much there is."""


class Options(NamedTuple):
    submissions: Path
    out: Path
    assignment: str | None = None
    roster: Path | None = None
    jobs: int | None = None
    scheduler: str | None = None
    confined: bool = True


class Outcome(NamedTuple):
    report: Report
    graded_anew: int
    written: list[str]
    nbgrader_course: Path | None


def grade_class(course: LiveCourse, options: Options, progress: Progress) -> Outcome:
    if options.confined and not options.scheduler:
        require_confinement()
    site = find_site(options.submissions)
    source = site.submitted if site else options.submissions
    if options.out.resolve().is_relative_to(source.resolve()):
        raise FitlingsError(f"{options.out} would be taken for a student. Put it outside {source}.")
    chapters = [chapter.name for chapter in course.chapters]
    with open_listing(source, course.config.assignments, chapters) as listing:
        if site:
            listing.platform = Platform.NBGRADER
        return _Run(course, options, site, listing, progress).complete()


class _Run:
    def __init__(
        self,
        course: LiveCourse,
        options: Options,
        site: Site | None,
        listing: Listing,
        progress: Progress,
    ) -> None:
        self._course, self._options, self._site, self._progress = course, options, site, progress
        self._out, self._store = options.out, Store(options.out)
        self._earlier = folder.read_earlier(options.out)
        name = options.assignment or self._named_assignment(listing)
        self._assignment = assignment = course.assignment(name)
        require_same_secret(course, assignment.name, site.root if site else None)
        if self._earlier:
            secret = fingerprint(course.secret)
            folder.require_same_grading(self._earlier, self._out, assignment.name, secret)
        self._download = listing.download(assignment.name)
        if not self._download.handins:
            raise FitlingsError(
                f"{options.submissions} holds no work for {assignment.name}. It should hold a "
                "folder a student, or be nbgrader's submitted/ or a Canvas or Moodle download. "
                "To grade one person's folder, run: pytest grader/ --submission DIR"
            )
        self._roster = _roster(options.roster, self._download, course)
        self._worth = {
            name: assignment.points.get(name, course.exercise(name).points)
            for name in assignment.exercises
        }

    def complete(self) -> Outcome:
        """Nothing that an earlier run wrote is touched until everyone has been graded."""
        kit = make_kit(self._course, self._assignment, self._options.confined, self._options.jobs)
        with closing(self._pool(kit)) as pool:
            # Workers warm up meanwhile. Whatever is wrong with the input is said before grading.
            book, copier = self._nbgrader()
            students, notices = self._students(book)
            state_folder(self._out)
            graded_anew = self._grade(pool, kit)
        report = self._report(students, notices)
        self._progress("Writing", 0, len(students))
        write = partial(self._write_student, report, copier)
        for record in on_every_core(write, [*students.values()], 30, self._options.jobs):
            report.records.append(record)
            self._progress("Writing", len(report.records), len(students))
        if book:
            book.write(report.records)
        report.notices += self._remarks(report)
        written = self._write_class(report)
        return Outcome(report, graded_anew, written, self._site.root if self._site else None)

    def _named_assignment(self, listing: Listing) -> str | None:
        named = listing.assignments()
        if self._earlier and (self._earlier.assignment in named or not named):
            return self._earlier.assignment
        if len(named) > 1:
            raise FitlingsError(
                f"{self._options.submissions} holds work for {' and '.join(named)}. "
                "Choose one with --assignment."
            )
        return named[0] if named else None

    def _pool(self, kit: Kit) -> Pool:
        if not self._options.scheduler:
            jobs = self._options.jobs or usable_cores()
            pool = LocalPool(kit, min(jobs, len(self._download.handins)))
            if not self._earlier:  # a rerun may have nothing to grade
                pool.warm_up()
            return pool
        try:
            from fitlings.classroom.jobs.cluster import ClusterPool
        except ImportError:
            raise FitlingsError('--scheduler needs Dask: pip install "fitlings[dask]"') from None
        return ClusterPool(kit, self._options.scheduler)

    def _nbgrader(self) -> tuple["Gradebook | None", Copier | None]:
        if not self._site:
            return None, None
        from fitlings.classroom.gradebook.book import Gradebook

        book = Gradebook(self._site, self._assignment.name, self._worth)
        self._assignment = _as_nbgrader_has_it(self._assignment, self._site, book)
        return book, Copier(self._site, self._assignment.name)

    def _students(self, book: "Gradebook | None") -> tuple[dict[str, Student], list[str]]:
        students = list_students(self._download, self._roster, self._course.config.timezone)
        if book:
            book.inform(students, book.due or self._assignment.due)
        notices = set_deadlines(students, self._download, self._assignment)
        path = self._out / OVERRIDES
        overrides = read_overrides(path, list(students), self._worth, self._store.knows)
        for id, given in overrides.items():
            students[id].overrides = given
        return dict(sorted(students.items())), notices + (book.notices if book else [])

    def _grade(self, pool: Pool, kit: Kit) -> int:
        handins, kit_digest, anew, kept = self._download.handins, kit.digest(), 0, 0

        def jobs() -> Iterator[Job]:
            nonlocal kept
            for id, handin in handins.items():
                bundle = gather(handin.nodes)
                if self._store.holds(id, key := kit_digest + bundle.digest()):
                    kept += 1
                    self._progress("Grading", anew + kept, len(handins))
                else:
                    yield Job(id, key, bundle)

        self._progress("Grading", 0, len(handins))
        for job, graded in pool.run(jobs()):
            self._store.put(job.student, job.key, graded)
            anew += 1
            self._progress("Grading", anew + kept, len(handins))
        return anew

    def _report(self, students: dict[str, Student], notices: list[str]) -> Report:
        return Report(
            title=self._course.title,
            assignment=self._assignment.name,
            worth=self._worth,
            zone=self._course.config.timezone or UTC,
            fingerprint=fingerprint(self._course.secret),
            confined=self._options.confined,
            platform=self._download.platform,
            strays=self._download.strays,
            pages=folder.page_names(students),
            notices=folder.keep_earlier(self._out, self._earlier, self._download.handins) + notices,
        )

    def _write_student(self, report: Report, copier: Copier | None, student: Student) -> Record:
        handin = self._download.handins.get(student.id)
        graded = self._store.get(student.id) if handin else None
        record = make_record(student, graded, self._worth, self._assignment.late)
        page = self._out / "feedback" / folder.on_disk(report.pages[student.id])
        write_atomic(page, feedback_page(report, record, graded))
        if copier and (handin or student.overrides):
            copier.write(student.id, handin or Handin(), graded)
        return record

    def _write_class(self, report: Report) -> list[str]:
        sheets = spreadsheets(report, self._roster)
        for name, data in sheets.items():
            write_atomic(self._out / name, data)
        write_atomic(self._out / "class.html", class_page(report))
        if not (self._out / OVERRIDES).exists():
            write_atomic(self._out / OVERRIDES, HEADER)
        checksums = {name: folder.checksum(data) for name, data in sheets.items()}
        write_atomic(self._out / folder.RESULTS, results_json(report, checksums))
        if self._earlier:  # what is out of date must not be sent or imported by mistake
            pages = set(self._earlier.pages.values()).difference(report.pages.values())
            stale = {f"feedback/{page}" for page in pages if page.endswith(".html")}
            for name in stale | set(folder.SHEETS).difference(sheets):
                (self._out / folder.on_disk(name)).unlink(missing_ok=True)
        return ["class.html", *sheets, folder.RESULTS, "feedback/"]

    def _remarks(self, report: Report) -> Iterator[str]:
        """Signs that the class was not graded as was meant."""
        graded = [record for record in report.records if record.state is State.GRADED]
        tried = {n for r in graded for n, m in r.marks.items() if m.status is not Status.TODO}
        for other in self._course.config.assignments.values() if tried else ():
            if tried <= set(other.exercises) < set(self._worth):
                yield (
                    f"Nobody tried an exercise outside {other.name}. If that is the assignment, "
                    f"grade into another folder with --assignment {other.name}."
                )
        if report.platform is Platform.MOODLE and not (self._roster and self._roster.platform):
            yield (
                f"moodle.csv suits an English site and a maximum grade of {report.max_score:g}. "
                "For any other, pass Moodle's grading worksheet as --roster."
            )
        if report.platform is Platform.CANVAS and any(i[:5] == "anon_" for i in report.pages):
            yield "Canvas imports no anonymous marks. Enter them from grades.csv."
        if report.platform is Platform.NBGRADER and not self._site:
            yield "No nbgrader course lies around these submissions, so no gradebook was written."


def _roster(path: Path | None, download: Download, course: LiveCourse) -> Roster | None:
    if path is None:
        return None
    roster = read_roster(path, download.handins, download.platform, course.config.timezone)
    if roster.platform is Platform.MOODLE:
        maximum_column(roster.sheet)  # which is better missed now than after grading
    return roster


def _as_nbgrader_has_it(assignment: Assignment, site: Site, book: "Gradebook") -> Assignment:
    """A deadline can be extended in course.toml or in the formgrader, so the later one counts."""
    due = max(filter(None, [assignment.due, book.due]), default=None)
    is_strict = site.late_earns_nothing and assignment.late == LateRule()
    late = LateRule(zero_after_days=0) if is_strict else assignment.late
    return replace(assignment, due=due, late=late)
