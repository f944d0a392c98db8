"""Do the project's marks rank as they should? Each way of working is tried on the same deals."""

import tempfile
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

import coolant
from coolant.command.project.dealing import deal
from coolant.command.project.marking import mark
from coolant.command.project.problem import LEAK, RANGES, TARGET
from tests.benchmarks.harness import Row, seconds

INPUTS = list(RANGES)
RANKING = ["careful", "blind fit", "line", "neighbour's file"]
KEY = "0" * 64  # a fixed key makes the simulation repeatable


def ways_of_working(handout: Path) -> dict[str, tuple[np.ndarray, float]]:
    """Each way's predictions and claimed error, from the handout alone."""
    log, new = (coolant.read_table(handout / name) for name in ("log.csv", "new.csv"))
    days, new_days = ((rows["date"] - log["date"][0]).dt.days.to_numpy() for rows in (log, new))

    by_machine = coolant.split(log, INPUTS, TARGET, group="machine", warn=False)
    model, train, test = coolant.fit(by_machine, progress=None), by_machine.train, by_machine.test
    trend = np.polynomial.Polynomial.fit(days[train.index], train.y - model.predict(train.x), 1)
    careful = coolant.score(test.y, model.predict(test.x) + trend(days[test.index])).rmse

    at_random = coolant.split(log, [*INPUTS, LEAK], TARGET, warn=False)
    blind = coolant.fit(at_random, progress=None)
    claim = coolant.score(at_random.test.y, blind.predict(at_random.test.x)).rmse

    line = coolant.straight_line(train.x, train.y)
    return {
        "careful": (model.predict(new) + trend(new_days), careful),
        "blind fit": (blind.predict(new), claim),
        "line": (line(new[INPUTS].to_numpy()), coolant.score(test.y, line(test.x)).rmse),
        "modest, flattering": (
            model.predict(new),
            coolant.score(train.y, model.predict(train.x)).rmse,
        ),
    }


def hand_in(folder: Path, name: str, predictions: np.ndarray, claim: float) -> None:
    ids = pd.read_csv(folder / "handout" / name / "new.csv")["id"]
    (place := folder / "submitted" / name).mkdir(parents=True, exist_ok=True)
    table = pd.DataFrame({"id": ids, "prediction": predictions, "claimed error": claim})
    table.to_csv(place / "predictions.csv", index=False)


def simulate(folder: Path, deals: int) -> dict[str, pd.DataFrame]:
    """The marks of each way of working, through the real files."""
    names = [f"{number:04}" for number in range(deals)]
    (folder / "secret").mkdir()
    (folder / "secret" / "key").write_text(KEY)
    work = [ways_of_working(handout) for handout in deal(names, folder)]

    def marks_of(hand_ins):
        for name, (predictions, claim) in zip(names, hand_ins, strict=True):
            hand_in(folder, name, predictions, claim)
        return mark(folder)[0]

    marks = {way: marks_of([each[way] for each in work]) for way in work[0]}
    marks["neighbour's file"] = marks_of([each["careful"] for each in work[1:] + work[:1]])
    modest = [each["modest, flattering"][0] for each in work]
    marks["modest, true"] = marks_of(zip(modest, marks["modest, flattering"]["error"], strict=True))
    return marks


def measure() -> Iterator[Row]:
    for count in (30, 300):
        with tempfile.TemporaryDirectory() as name:
            folder, names = Path(name), [f"{number:04}" for number in range(count)]
            yield Row(f"deal to {count} learners", seconds(lambda: deal(names, folder)))  # noqa: B023
            for learner in names:
                hand_in(folder, learner, np.linspace(60, 90, 600), 1.0)
            yield Row(f"mark {count} learners", seconds(lambda: mark(folder)))  # noqa: B023


def measure_slow(deals: int = 200) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        marks = simulate(Path(folder), deals)
    for way, table in marks.items():
        yield Row(f"{way}: mean mark of {deals} deals", table["mark"].mean(), "")
        yield Row(f"{way}: standard deviation", table["mark"].std(), "")
    for upper, lower in [*pairwise(RANKING), ("modest, true", "modest, flattering")]:
        share = np.mean(marks[upper]["mark"] > marks[lower]["mark"])
        yield Row(f"{upper} beats {lower}", 100 * share, "%")
    for way, trap in [("careful", "."), ("blind fit", "leak"), ("blind fit", "drift")]:
        share = marks[way]["traps"].str.contains(trap).mean()
        yield Row(f"{way} is told of {trap.replace('.', 'any trap')}", 100 * share, "%")
