"""Declaring an exercise, and the rules that compare an answer with the expected one."""

from fitlings.authoring.declare import exercise
from fitlings.authoring.rules import Close, Rule
from fitlings.authoring.terms import Case, Diagnosis, Mismatch, Row
from fitlings.authoring.values import conform

__all__ = ["Case", "Close", "Diagnosis", "Mismatch", "Row", "Rule", "conform", "exercise"]
