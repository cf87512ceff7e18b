"""Rules for plots. They compare the data of two drawings, whose form `drawing.py` describes."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np

from fitlings import Case, Diagnosis, Mismatch, Row, Rule

ELSEWHERE = Diagnosis(
    "drawn_with_pyplot",
    "You draw on another figure. plt.plot, plt.xlabel and the like use pyplot's current Axes, "
    "and plt.subplots makes a new one. Call the methods of `ax`: ax.plot, ax.set_xlabel...",
)
NOTHING = Diagnosis("nothing_drawn", "Draw on the `ax` that you are given, and do not replace it.")
NO_SCATTER = Diagnosis("no_scatter", "Draw the samples with ax.scatter; ax.plot makes a line.")
NO_LINE = Diagnosis("no_line", "Draw a line with ax.plot, and with a style that joins its points.")
AT_THE_SAMPLES = Diagnosis(
    "curve_at_the_samples",
    "Your line visits only the samples' x values. A smooth curve needs its own, evenly spaced.",
)
GRID_SIZE = Diagnosis(
    "wrong_number_of_points",
    "Check the number of evenly spaced points: np.linspace makes 50 "
    "unless it is told otherwise, and np.arange counts by steps.",
)
GRID_RANGE = Diagnosis(
    "wrong_range",
    "Your points (for a mesh, the centres of its cells) should be evenly spaced from exactly the "
    "data's minimum to exactly its maximum, with no margin.",
)
AXIS_LABELS = Diagnosis(
    "axis_labels", "Name the axes as the docstring says, by calling set_xlabel and set_ylabel."
)
LINE_LABELS = Diagnosis(
    "line_labels", "Give each line its `label=`, spelled exactly as in the docstring."
)
NOT_LOG = Diagnosis("x_axis_not_logarithmic", "The x axis needs a logarithmic scale.")
LOG_Y = Diagnosis("y_axis_logarithmic", "Only the x axis is logarithmic: a score may be negative.")
NO_LEGEND = Diagnosis(
    "no_legend", "Labels show only in a legend. Call ax.legend() after drawing both lines."
)
PART_LEGEND = Diagnosis(
    "incomplete_legend",
    "Your legend does not name both lines. Call ax.legend(), with no names, after drawing both.",
)
NO_MESH = Diagnosis(
    "no_mesh", "Draw the regions with ax.pcolormesh, not with contourf, imshow or pcolor."
)
COLORS = Diagnosis(
    "not_colored_by_label",
    "Samples with the same y should share a colour, and no others. Pass all of y as `c=`, or "
    "draw one scatter for each class in a colour of its own.",
)

Drawing = dict[str, Any]
_FORM: Drawing = {
    "lines": [{"x": 1, "y": 1, "label": str, "joined": bool}],
    "meshes": [{"x": 1, "y": 1, "values": 2}],
    "legend": [str],
    "elsewhere": bool,
    **dict.fromkeys(["points", "fills", "outlines"], 2),
    **dict.fromkeys(["xlabel", "ylabel", "xscale", "yscale"], str),
}
"""A number stands for an array of floats with that many dimensions."""


class _WrongData(Mismatch):
    """Wrong numbers, which tell one mistake from another."""

    def __init__(self, message: str, label: str, yours: Any, expected: Any) -> None:
        rows = [Row(f"shape of {label}", yours.shape, expected.shape)]
        if yours.shape == expected.shape:
            wrong = np.argwhere(~_close(yours, expected))
            spread = map(tuple, wrong[:: -(-len(wrong) // 4)].tolist())
            rows = [Row(f"{label}{list(at)}", yours[at], expected[at]) for at in spread]
        super().__init__(message, rows)
        self.numbers = yours


@dataclass(frozen=True, kw_only=True)
class Plot(Rule):
    @abstractmethod
    def check_drawing(self, got: Drawing, case: Case) -> None:
        """Raise for the first fault, looking at the data before its labels."""

    def check(self, got: Any, case: Case) -> None:
        if not is_drawing(got):
            raise Mismatch("What you drew could not be read from the Axes.", kind="type")
        try:
            if not (got["lines"] or got["meshes"] or got["points"].size):
                raise Mismatch("There is no line, scatter or mesh on `ax`.", diagnosis=NOTHING)
            self.check_drawing(got, case)
        except Mismatch as wrong:
            if got["elsewhere"]:
                raise Mismatch(wrong.message, wrong.rows, diagnosis=ELSEWHERE) from None
            raise

    def same(self, got: Any, other: Any, case: Case) -> bool:
        """Styling differs from student to student, so only the first faults are compared."""
        yours, theirs = self.mismatch(got, case), self.mismatch(other, case)
        if isinstance(yours, _WrongData) and isinstance(theirs, _WrongData):
            return _matches(yours.numbers, theirs.numbers)
        return bool(yours and theirs and yours.diagnosis and yours.diagnosis == theirs.diagnosis)


@dataclass(frozen=True, kw_only=True)
class FitPlot(Plot):
    def check_drawing(self, got: Drawing, case: Case) -> None:
        _check_samples(got, case.expected)
        if not any(line["joined"] for line in got["lines"]):
            raise Mismatch("There is no line for the polynomial.", diagnosis=NO_LINE)
        curve = _by_x(case.expected["lines"][0])
        which = "Your line" if len(got["lines"]) == 1 else f"One of your {len(got['lines'])} lines"
        for x, y in map(_by_x, got["lines"]):
            if _matches(x, np.sort(case.args["x"])):
                message = f"{which} has the samples' x values."
                raise Mismatch(message, diagnosis=AT_THE_SAMPLES)
            _check_grid(x, curve[0], which, "x")
            _check_data(f"{which} is not the polynomial.", "the line's y", y, curve[1])
        for key in ("xlabel", "ylabel"):
            if got[key].strip("$ ") != case.expected[key]:
                row = Row(key, got[key], case.expected[key])
                raise Mismatch(
                    f"The {key[0]} axis has the wrong label.", [row], diagnosis=AXIS_LABELS
                )


@dataclass(frozen=True, kw_only=True)
class ValidationPlot(Plot):
    def check_drawing(self, got: Drawing, case: Case) -> None:
        lines = [line for line in got["lines"] if line["joined"]]
        names = [line["label"] for line in case.expected["lines"]]
        if len(lines) < len(names):
            row = Row("lines", len(lines), len(names))
            raise Mismatch("A line is missing.", [row], diagnosis=NO_LINE)
        for name, (x, y) in zip(names, map(_by_x, case.expected["lines"]), strict=True):
            named = [_by_x(line) for line in lines if line["label"] == name]
            if not named:
                labels = [line["label"] * (line["label"][:1] != "_") for line in lines]
                row = Row("labels", labels, names)
                raise Mismatch(f"No line is labelled {name!r}.", [row], diagnosis=LINE_LABELS)
            for yours in named:
                _check_data(f"The line {name!r} is not drawn against alphas.", "x", yours[0], x)
                _check_data(f"The line {name!r} has the wrong scores.", "y", yours[1], y)
        for key, diagnosis in [("xscale", NOT_LOG), ("yscale", LOG_Y)]:
            if got[key] != case.expected[key]:
                row = Row(key, got[key], case.expected[key])
                raise Mismatch(
                    f"The {key[0]} axis has the wrong scale.", [row], diagnosis=diagnosis
                )
        if not set(names) <= set(got["legend"]):
            row = Row("legend", got["legend"], names)
            diagnosis = PART_LEGEND if got["legend"] else NO_LEGEND
            raise Mismatch("No legend names both lines.", [row], diagnosis=diagnosis)


@dataclass(frozen=True, kw_only=True)
class RegionsPlot(Plot):
    def check_drawing(self, got: Drawing, case: Case) -> None:
        if not got["meshes"]:
            raise Mismatch("There is no pcolormesh on `ax`.", diagnosis=NO_MESH)
        (regions,) = case.expected["meshes"]
        for mesh in got["meshes"]:
            for axis in "xy":
                _check_grid(mesh[axis], regions[axis], "Your mesh", axis)
            message = "Some cells do not hold the predicted class. Row 0 is the bottom one."
            _check_data(message, "cell", mesh["values"], regions["values"])
        _check_samples(got, case.expected)
        # Where a sample is drawn twice, the later marker is the one that shows.
        last = len(got["points"]) - 1 - np.unique(got["points"][::-1], True, axis=0)[1]
        y = case.args["y"][np.unique(case.args["X"], True, axis=0)[1]]
        colors = (got[key][last] for key in ("fills", "outlines"))
        if not any(np.array_equal((c[:, None] == c).all(axis=2), y[:, None] == y) for c in colors):
            raise Mismatch("The samples' colours do not follow y.", diagnosis=COLORS)


def is_drawing(value: Any) -> bool:
    """Whether `value` is in the form that the harness gives. Student code could send anything."""
    return (
        _has_form(value, _FORM)
        and value["points"].shape[1] == 2
        and value["fills"].shape == value["outlines"].shape == (len(value["points"]), 4)
        and all(len(line["x"]) == len(line["y"]) > 0 for line in value["lines"])
        and all(m["values"].shape == (len(m["y"]), len(m["x"])) for m in value["meshes"])
    )


def _has_form(value: Any, form: Any) -> bool:
    match form:
        case dict():
            has_keys = isinstance(value, dict) and value.keys() == form.keys()
            return has_keys and all(_has_form(value[key], form[key]) for key in form)
        case [item]:
            return isinstance(value, list) and all(_has_form(each, item) for each in value)
        case int():
            return isinstance(value, np.ndarray) and value.ndim == form and value.dtype.kind == "f"
    return isinstance(value, form)


def _check_samples(got: Drawing, expected: Drawing) -> None:
    if not got["points"].size:
        raise Mismatch("There is no scatter of the samples.", diagnosis=NO_SCATTER)
    yours, samples = (np.unique(each["points"], axis=0) for each in (got, expected))
    message = "The scatter's points are not the samples. Both are listed from left to right."
    for axis, name in enumerate("xy"):
        _check_data(message, f"the points' {name}", yours[:, axis], samples[:, axis])


def _check_grid(yours: Any, expected: Any, subject: str, axis: str) -> None:
    if len(yours) != len(expected):
        row = Row(f"points along {axis}", len(yours), len(expected))
        raise Mismatch(f"{subject} has the wrong number of points.", [row], diagnosis=GRID_SIZE)
    if not _matches(yours, expected):
        places = {"first": 0, "second": 1, "last": -1}
        rows = [Row(f"{name} {axis}", yours[at], expected[at]) for name, at in places.items()]
        raise Mismatch(f"{subject} has the wrong {axis} values.", rows, diagnosis=GRID_RANGE)


def _check_data(message: str, label: str, yours: Any, expected: Any) -> None:
    if not _matches(yours, expected):
        raise _WrongData(message, label, yours, expected)


def _by_x(line: Drawing) -> tuple[Any, Any]:
    order = line["x"].argsort()
    return line["x"][order], line["y"][order]


def _close(yours: Any, expected: Any) -> Any:
    with np.errstate(all="ignore"):
        return abs(yours - expected) <= 1e-6 * abs(expected).max(initial=0)


def _matches(yours: Any, expected: Any) -> bool:
    return bool(yours.shape == expected.shape and _close(yours, expected).all())
