"""The result of a check."""

import traceback
from dataclasses import dataclass
from typing import Literal

from coolant.exercises.errors import advice

Status = Literal[
    "passed",
    "not attempted yet",
    "not mended yet",
    "not right yet",
    "not your own",
    "not checked",
    "stopped",
]
LONGEST_ERROR = 600  # characters


@dataclass(frozen=True)
class Verdict:
    """What a check saw, and its cause if the check could show one."""

    status: Status
    finding: str
    diagnosis: str = ""
    """A cause for which the check has evidence."""
    evidence: tuple[tuple[str, str], ...] = ()
    """Labelled values or lines of code, shown side by side."""
    advice: str = ""
    """What often lies behind such a finding. The check has not shown that it does here."""
    inputs: str = ""


def error_verdict(error: BaseException, files: set[str]) -> Verdict | None:
    """The deepest line in the learner's own `files` at which `error` arose, if there is one."""
    steps = traceback.extract_tb(error.__traceback__)
    own_steps = [step for step in steps if step.filename in files]
    if not own_steps:
        return None
    evidence = (line_evidence(own_steps[-1]), error_evidence(error))
    finding = "your code stopped with an error."
    return Verdict("not right yet", finding, evidence=evidence, advice=advice(error))


def line_evidence(step: traceback.FrameSummary) -> tuple[str, str]:
    """A line of code, under its place."""
    return f"line {step.lineno}, in {step.name}", step.line or ""


def error_evidence(error: BaseException) -> tuple[str, str]:
    """An error as Python would name it."""
    return "error", f"{type(error).__name__}: {error}"[:LONGEST_ERROR]
