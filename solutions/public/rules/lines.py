"""Judging fitted lines and planes that have one right answer."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from fitlings.authoring import Case, Close, Diagnosis, conform

from .symptoms import Diagnosed


@dataclass(frozen=True, kw_only=True)
class CloseFit(Diagnosed):
    """A (coefficients, intercept) pair, each to `rtol` of the largest parameter or target.

    Rounding spreads among the parameters, so one that is nearly 0 has no digits of its own.
    """

    parts: tuple[str, ...] = ("coef", "intercept")

    def allowed(self, expected: Any, label: str, case: Case) -> Any:
        coef, intercept = case.expected
        return self.rtol * max(np.abs(coef).max(), abs(intercept), np.abs(case.args["y"]).max())

    def symptom(self, got: Any, case: Case) -> Diagnosis | None:
        Close.check(self, (conform(got, case.expected)[0], case.expected[1]), case)
        hint = f"Your {self.parts[0]} is right, and only the intercept is wrong. Check its formula."
        return Diagnosis("wrong_intercept", hint)
