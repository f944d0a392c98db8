"""Checks, quizzes and progress."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from coolant.exercises import cards, catalogue
from coolant.exercises.assignment import write_assignments
from coolant.exercises.declare import Exercise
from coolant.exercises.judge import judge
from coolant.exercises.record import progress_report
from tests import ROOT
from tests.benchmarks.harness import Row, medians, timed

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))


def measure() -> Iterator[Row]:
    names = [name for chapter in catalogue.modules() for name in catalogue.names_in(chapter)]
    every = [catalogue.find(name) for name in names]
    times = medians(*(partial(_first_check, each) for each in every), repeats=3)
    seconds, slowest = max(zip(times, names, strict=True))
    yield Row(f"diagnose a wrong answer, slowest of {len(names)} exercises ({slowest})", seconds)

    rows = catalogue.find("make_rows")
    larger = replace(rows, cases=lambda: [(draws.repeat(10, 0),) for (draws,) in rows.cases()])
    for size, exercise in [("240", rows), ("2,400", larger)]:
        yield timed(f"diagnose make_rows, {size} rows", partial(_first_check, exercise))
    yield timed("quiz", lambda: cards.quiz_card(catalogue.questions("02")))
    with tempfile.TemporaryDirectory() as folder:
        yield timed("progress, all chapters", lambda: progress_report(folder))
        yield timed("assignments, all chapters", lambda: write_assignments(NOTEBOOKS, folder), 1)


def _first_check(exercise: Exercise) -> None:
    """Judge a wrong answer. Under a new `cases`, no result of an earlier check is reused."""
    judge(replace(exercise, cases=partial(exercise.cases)), exercise.mistakes[0].function)
