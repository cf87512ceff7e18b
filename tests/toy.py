"""A small course for testing the engine. Most of its exercises have no known mistakes."""

HEAD = """\
import numpy as np
from numpy.typing import NDArray
from fitlings import Close, exercise
Floats = NDArray[np.float64]  # for the private parts of a file; a stub must spell it out
"""


def exercise_file(name, parameter, body, case, draw, options="seconds=0.5", more=""):
    return f'''{HEAD}
@exercise({options})
def {name}({parameter}: NDArray[np.float64]):
    """Work out {name}."""
    ### BEGIN SOLUTION
    return {body}
    ### END SOLUTION

{name}.case("small", {case})

@{name}.hidden(draws=4)
def ordinary(rng):
    n = rng.integers(3, 9)
    return dict({draw})

@{name}.hidden(draws=4)
def long_inputs(rng):
    n = rng.integers(20, 30)
    return dict({draw})
{more}'''


VECTOR = dict(case="x=[1, 2, 6]", draw="x=rng.normal(5, 3, n)")
MATRIX = dict(case="X=[[1, 2, 4], [5, 7, 9]]", draw="X=rng.normal(5, 3, (n, n + 2))")
MEAN_EXTRAS = """
@mean.contract
def not_empty(x):
    return len(x) > 0

@mean.mistake("The middle value is not the mean.")
def median(x):
    return np.median(x)
"""
FILES = {
    "solutions/course.toml": 'title = "Toy"\n[chapters.one]\nexercises = ["mean", "spread"]\n',
    "solutions/one/mean.py": exercise_file("mean", "x", "x.mean()", **VECTOR, more=MEAN_EXTRAS),
    "solutions/one/spread.py": exercise_file("spread", "x", "x.var()", **VECTOR),
    "solutions/one/bounds.py": exercise_file(
        "bounds",
        "x",
        "x.min(), x.max()",
        **VECTOR,
        options="compare=Close(parts=('low', 'high'))",
    ),
    "solutions/one/peak.py": exercise_file("peak", "x", "int(x.argmax())", **VECTOR),
    "solutions/two/row_means.py": exercise_file("row_means", "X", "X.mean(axis=1)", **MATRIX),
    "solutions/two/halve.py": exercise_file("halve", "X", "X / 2", **MATRIX),
}
MEAN = "def mean(x):\n    return x.mean()\n"
SPREAD = "def spread(x):\n    return x.var()\n"
