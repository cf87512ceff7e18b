"""Running a chapter's experiment, with the model answers or with a student's own functions.

An experiment is the module `public/experiments/<chapter>.py`. Each of its functions named
`show_<name>` makes one finding:

    def show_growth(kit, figure):
        figure.subplots().plot(kit.compound(100, years=30))
        total = kit.compound(100, years=30)[-1]
        return f"After 30 years there are {total:.0f} coins.", {"total": total}

`kit` has the exercises' functions as attributes, and `figure` is an empty matplotlib figure. The
function returns a caption, and the numbers that the lesson quotes. Experiments ship to students,
so they solve nothing themselves, and they call only their own chapter's exercises.
"""

import io
from base64 import b64encode
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, TypedDict

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PREFIX = "show_"
STYLE = Path(__file__).parent / "templates" / "figures.mplstyle"


class Finding(TypedDict):
    """Plain data, so that it can come back from a child process."""

    name: str
    caption: str
    numbers: dict[str, float]
    png: str
    """In base64. Empty if nothing was drawn."""


def experiment_path(folder: Path, chapter: str) -> Path:
    """Where a course's folder keeps the chapter's experiment, if the chapter has one."""
    return folder / "public" / "experiments" / f"{chapter}.py"


def run_experiment(package: str, chapter: str, kit: object) -> list[Finding]:
    """The findings of a chapter of the course that is mounted as `package`."""
    return findings(import_module(f"{package}.public.experiments.{chapter}"), kit)


def findings(module: ModuleType, kit: object) -> list[Finding]:
    """Run a module's `show_` functions, leaving out those that need something `kit` lacks."""
    from matplotlib import style
    from matplotlib.figure import Figure

    found = []
    for name, show in vars(module).items():
        if not name.startswith(PREFIX):
            continue
        with style.context(["default", STYLE]):
            figure = Figure()
            try:
                caption, numbers = show(kit, figure)
            except AttributeError as error:
                if error.obj is kit:
                    continue
                raise
            png = b64encode(small_png(figure)).decode() if figure.axes else ""
        numbers = {key: float(value) for key, value in numbers.items()}
        found.append(Finding(name=name[len(PREFIX) :], caption=caption, numbers=numbers, png=png))
    return found


def small_png(figure: "Figure") -> bytes:
    """A chart has few colours, so a palette cuts its file to a third."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from PIL import Image

    pixels, size = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
    image = Image.frombytes("RGBA", size, pixels).convert("RGB")
    file = io.BytesIO()
    image.quantize(256, Image.Quantize.MAXCOVERAGE).save(file, "png")
    return file.getvalue()
