"""Naming a mistake by its symptom, which catches forms that no runnable mistake foresees."""

from abc import abstractmethod
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from fitlings.authoring import Case, Close, Diagnosis, Mismatch


@dataclass(frozen=True, kw_only=True)
class Diagnosed(Close):
    """Passes just what `Close` passes."""

    @abstractmethod
    def symptom(self, got: Any, case: Case) -> Diagnosis | None:
        """What the wrong answer `got` shows for certain. It may raise `Mismatch` to say nothing."""

    def check(self, got: Any, case: Case) -> None:
        try:
            super().check(got, case)
        except Mismatch as mismatch:
            with suppress(Mismatch):
                mismatch.diagnosis = self.symptom(got, case)
            raise
