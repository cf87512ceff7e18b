"""The nbgrader route: adding an assignment to an nbgrader course, new or existing."""

from pathlib import Path

from fitlings.course.config import Assignment
from fitlings.course.live import LiveCourse
from fitlings.course.nbgrader_layout import CHECK_FILES, HIDDEN_TESTS, require_same_secret
from fitlings.errors import FitlingsError
from fitlings.release.audit import Auditor
from fitlings.release.bundle import Files, below, engine, engine_sources, zipped
from fitlings.release.delivery import Delivery
from fitlings.release.nbgrader_site import Site
from fitlings.release.notebooks import source_notebooks
from fitlings.release.recording import recording
from fitlings.release.requirements import public_imports


def release_nbgrader(course: LiveCourse, assignment: Assignment, out: Path) -> Delivery:
    name, out = assignment.name, out.resolve()
    delivery = Delivery(out, f"{HIDDEN_TESTS}/{name}/receipt.json", name)
    require_same_secret(course, name, out)
    public_imports(course)  # which refuses any that a student's kernel could not make
    site = Site(out, name)
    generated = {**source_notebooks(course, assignment), **check_files(course, assignment)}
    source = delivery.add(below(site.source, generated))
    extras = _extras(site, site.source, delivery)
    if delivery.is_first and any(extra.endswith(".ipynb") for extra in extras):
        raise FitlingsError(
            f"{out / site.source} holds an assignment that fitlings did not make, so nothing was "
            "written. Give yours another name in course.toml."
        )
    source |= extras
    delivery.add(below(f"{HIDDEN_TESTS}/{name}", recording(course, assignment, hidden=True)))

    auditor = Auditor(course, assignment.exercises)
    release = site.generate(source, use_gradebook=False)
    # A leak is reported in source/, since that is where it can be mended.
    auditor.require_clean({n.replace(site.release, site.source, 1): d for n, d in release.items()})
    edited = {n: data for n, data in delivery.add(release).items() if data != release[n]}
    auditor.require_clean(edited | _extras(site, site.release, delivery))

    site.found(max(course.exercise(each).seconds for each in assignment.exercises))
    site.generate(source, use_gradebook=True)
    # Only when course.toml changes, so that a deadline moved in the formgrader stays.
    if delivery.is_news("due", str(assignment.due)) and assignment.due:
        site.set_due(assignment.due)
    if advice := site.missing_settings():
        delivery.notes += ["Your nbgrader_config.py is unchanged. For safer marks, add:", *advice]
    delivery.commit()
    return delivery


def _extras(site: Site, folder: str, delivery: Delivery) -> Files:
    """What the instructor has put in `folder`. It goes out with the rest."""
    return {n: data for n, data in site.read(folder).items() if not delivery.answers_for(n)}


def check_files(course: LiveCourse, assignment: Assignment) -> Files:
    """One archive, since nbgrader copies and logs each file for each student at every step."""
    module, archive = CHECK_FILES
    practice = recording(course, assignment, hidden=False)
    checker = engine(["fitlings.release.shipped.checker"], practice)
    return {
        module: engine_sources()[f"fitlings/release/shipped/{module}"],
        archive: zipped({**checker, **below("course", practice)}),
    }
