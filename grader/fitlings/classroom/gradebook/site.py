"""Where an nbgrader course keeps things, by its own config files."""

from pathlib import Path
from typing import Any, NamedTuple

from fitlings.errors import FitlingsError

CONFIG = "nbgrader_config.py"


class Site(NamedTuple):
    root: Path
    submitted: Path
    release: Path
    autograded: Path
    db_url: str
    late_earns_nothing: bool


def find_site(submissions: Path) -> Site | None:
    """The nbgrader course that `submissions` is, or whose submitted/ folder it is."""
    path = submissions.resolve()
    for root in (path, path.parent):
        if (root / CONFIG).is_file() or (root / "gradebook.db").is_file():
            site = _read_site(root)
            if path == site.submitted.resolve() or (path == root and site.release.is_dir()):
                return site
    return None


def _read_site(root: Path) -> Site:
    try:
        from jupyter_core.paths import jupyter_config_path
        from traitlets.config.loader import Config, PyFileConfigLoader
    except ImportError:
        raise FitlingsError(
            f"{root} is an nbgrader course. To write its gradebook, run: "
            'pip install "fitlings[nbgrader]"'
        ) from None
    config: Any = Config()
    for folder in [*reversed(jupyter_config_path()), str(root)]:
        if (path := Path(folder, CONFIG)).is_file():
            try:
                config.merge(PyFileConfigLoader(CONFIG, folder).load_config())
            except Exception as error:
                raise FitlingsError(f"{path}: {type(error).__name__}: {error}") from None
    settings = config.CourseDirectory
    submitted, release, autograded = (
        root / settings.get(f"{step}_directory", step)
        for step in ("submitted", "release", "autograded")
    )
    db_url = settings.get("db_url") or f"sqlite:///{root / 'gradebook.db'}"
    is_strict = config.LateSubmissionPlugin.get("penalty_method") == "zero"
    return Site(root, submitted, release, autograded, db_url, is_strict)
