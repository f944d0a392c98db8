"""Check an answer that comes as text, from a page with no notebook behind it."""

import ast
import inspect
import linecache
import math
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from coolant.exercises import cards, catalogue
from coolant.exercises.declare import Exercise
from coolant.exercises.endless import Endless, limited
from coolant.exercises.judge import judge
from coolant.exercises.verdict import Verdict, error_verdict

FILE = "<your answer>"


def check_source(name: str, source: str, names: dict[str, Any] | None = None) -> dict[str, Any]:
    """Run `source`, and check what it defines as `name`. The result is ready for JSON.

    The code knows `np`, `math`, the chapter's other solutions, and `names`. Nothing is saved.
    """
    exercise = catalogue.find(name)
    neighbours = vars(inspect.getmodule(exercise.solution)).items()
    solutions = {key: value for key, value in neighbours if isinstance(value, Exercise)}
    known = {"np": np, "math": math, **solutions, **(names or {})}
    return check_among(known, name, source)


def check_among(names: dict[str, Any], name: str, source: str) -> dict[str, Any]:
    """Like `check_source`, but the code knows only `names`, as it would in a notebook."""
    exercise = catalogue.find(name)
    known = {**names, "__name__": "__main__"}
    known.pop(name, None)  # the code has to define it
    verdict = _verdict(exercise, source, known)
    card = cards.verdict_card(verdict, exercise.hints)
    extras = {"hints": list(exercise.hints), "solution": catalogue.solution_source(exercise)}
    return asdict(verdict) | asdict(card) | extras


def _verdict(exercise: Exercise, source: str, names: dict[str, Any]) -> Verdict:
    linecache.cache[FILE] = (len(source), None, source.splitlines(keepends=True), FILE)
    try:
        cell = ast.parse(source, FILE)
        # A notebook's cell ends with its own call of the check.
        cell.body = [node for node in cell.body if not ast.unparse(node).startswith("exercises.")]
        with limited("__main__", exercise.patience):
            exec(compile(cell, FILE, "exec"), names)
    except Endless as endless:
        return endless.verdict
    except (Exception, SystemExit) as error:
        if fault := error_verdict(error, {FILE}):
            return replace(fault, finding=fault.finding.capitalize())
        line = getattr(error, "lineno", None) or 1
        bad_line = (f"line {line}", linecache.getline(FILE, line).strip())
        evidence = (bad_line, ("error", f"{type(error).__name__}: {error.args[0]}"))
        return Verdict("not right yet", "Python cannot read your code.", evidence=evidence)
    if not callable(names.get(exercise.name)):
        return Verdict("not attempted yet", f"Your code does not define `{exercise.name}` yet.")
    return judge(exercise, names[exercise.name])
