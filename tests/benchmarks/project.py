"""Do the project's marks rank as they should? Each way of working is tried on the same deals."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import PolynomialFeatures

import coolant
from coolant.command.project.answers import load_answers
from coolant.command.project.dealing import deal, problem_for
from coolant.command.project.marking import mark
from coolant.command.project.problem import CODES, FIRST_DAY
from coolant.command.project.roster import Learner
from coolant.command.project.scoring import judge
from tests.benchmarks.harness import Row, seconds

KEY = "0" * 64  # a fixed key makes the simulation repeatable


class Work:
    """A learner at their handout. Their `plan` is what they believe of the problem."""

    def __init__(self, handout: Path, plan) -> None:
        self.plan, self.scenario = plan, plan.scenario
        self.log = coolant.read_table(handout / "log.csv", missing=CODES)
        self.new = coolant.read_table(handout / "new.csv")
        self.target = self.scenario["target"]["name"]

    def inputs(self) -> list[str]:
        """Those that the brief allows and that the validation set shows to help."""
        names = [*self.scenario["inputs"]]
        names += [name for name in self.scenario["extras"] if name not in self.plan.leaks]
        if self.plan.drifts:
            names.append(self.scenario["date"])
        if self.plan.machines_differ and not self.plan.other_machines:
            names.append(self.scenario["machine"])
        return names

    def fit(self, more=()):
        """`fit`, a split that matches the new rows, and the test error as the claim."""
        time = self.scenario["date"] if self.plan.later else None
        group = self.scenario["machine"] if self.plan.other_machines else None
        inputs = [*self.inputs(), *more]
        data = coolant.split(self.log, inputs, self.target, time=time, group=group, warn=False)
        model = coolant.fit(data, progress=None)
        self.training_error = coolant.score(data.train.y, model.predict(data.train.x)).rmse
        return model.predict(self.new), coolant.score(data.test.y, model.predict(data.test.x)).rmse

    def flexible(self, model, degree):
        """A model of the right inputs, fitted on every row, that claims its training error."""
        log = self.log.dropna()
        x, new_x = self._matrix(log, degree), self._matrix(self.new, degree)
        model.fit(x, log[self.target])
        return model.predict(new_x), coolant.score(log[self.target], model.predict(x)).rmse

    def _matrix(self, rows, degree):
        law = list(self.scenario["inputs"])
        scaled = (rows[law] - self.log[law].mean()) / self.log[law].std()
        others = rows[self.inputs()[len(law) :]].copy()
        if (date := self.scenario["date"]) in others:
            others[date] = (others[date] - FIRST_DAY).dt.days
        return np.hstack([PolynomialFeatures(degree).fit_transform(scaled), pd.get_dummies(others)])


def ways_of_working(handout: Path, plan, classmates_plan) -> dict[str, tuple[np.ndarray, float]]:
    """Each way's predictions and claimed error."""
    extras = list(plan.scenario["extras"])
    careful = Work(handout, plan)
    ways = {"careful": careful.fit()}
    ways["fit, training error"] = ways["careful"][0], careful.training_error
    ways["quartic, training error"] = careful.flexible(LinearRegression(), 4)
    ways["boosting, training error"] = careful.flexible(HistGradientBoostingRegressor(), 1)

    # A script can see all but the brief in the files, so it is given all but the leaks.
    ways["script, every extra"] = Work(handout, replace(plan, leaks=())).fit()
    ways["script, no extra"] = Work(handout, replace(plan, leaks=tuple(extras))).fit()

    # Run unchanged, a notebook for another story fails. So its column names are mended.
    theirs = [name in classmates_plan.leaks for name in classmates_plan.scenario["extras"]]
    leaks = tuple(name for name, is_leak in zip(extras, theirs, strict=True) if is_leak)
    copied = replace(classmates_plan, scenario=plan.scenario, leaks=leaks)
    ways["classmate's notebook"] = Work(handout, copied).fit()

    if plan.later or plan.other_machines:
        # On a random split, the machine's name and nameplate seem to help.
        shuffled = Work(handout, replace(plan, later=False, other_machines=False))
        ways["wrong split"] = shuffled.fit(plan.scenario["nameplate"])
    return ways


def best_script(folder: Path, work: list[dict]) -> list[tuple[np.ndarray, float]]:
    """The blend of the two scripts, and the factor on its claim, that is best on these deals."""

    def blend(ways, weight, factor):
        every, none = ways["script, every extra"], ways["script, no extra"]
        claim = weight * every[1] + (1 - weight) * none[1]
        return weight * every[0] + (1 - weight) * none[0], factor * claim

    problems = load_answers(folder)

    def mean_mark(settings):
        pairs = zip(problems, work, strict=True)
        return np.mean([judge(it.table, it.scheme, *blend(w, *settings)).mark for it, w in pairs])

    best = max(product(np.linspace(0, 1, 11), np.geomspace(0.7, 2.5, 15)), key=mean_mark)
    return [blend(ways, *best) for ways in work]


def hand_in(folder: Path, name: str, predictions: np.ndarray, claim: float) -> None:
    ids = pd.read_csv(folder / "handout" / name / "new.csv")["id"]
    table = pd.DataFrame({"id": ids, "prediction": predictions, "claimed error": claim})
    table.to_csv(folder / "submitted" / name / "predictions.csv", index=False)


def simulate(folder: Path, deals: int, key: str = KEY) -> dict[str, pd.DataFrame]:
    """The marks of each way of working, through the real files."""
    names = [f"{number:04}" for number in range(deals)]
    (folder / "secret").mkdir()
    (folder / "secret" / "key").write_text(key)
    handouts = deal([Learner(name) for name in names], folder)
    plans = [problem_for(name, folder).plan for name in names]
    work = list(map(ways_of_working, handouts, plans, plans[1:] + plans[:1]))
    for ways, blended in zip(work, best_script(folder, work), strict=True):
        ways["best script"] = blended

    marks = {}
    for way in dict.fromkeys(way for ways in work for way in ways):
        tried = [way in ways for ways in work]
        for name, ways in zip(names, work, strict=True):
            if way in ways:
                hand_in(folder, name, *ways[way])
        marks[way] = mark(folder)[0][tried]
    return marks


def measure() -> Iterator[Row]:
    for count in (30, 300):
        with tempfile.TemporaryDirectory() as name:
            folder, learners = Path(name), [Learner(f"{number:04}") for number in range(count)]
            yield Row(f"deal to {count} learners", seconds(lambda: deal(learners, folder)))  # noqa: B023
            for learner in learners:
                hand_in(folder, learner.name, np.linspace(60, 90, 600), 1.0)
            yield Row(f"mark {count} learners", seconds(lambda: mark(folder)))  # noqa: B023


def measure_slow(deals: int = 48) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        marks = simulate(Path(folder), deals)
    for way, table in marks.items():
        yield Row(f"{way}: mean mark of {len(table)} deals", table["mark"].mean(), "")
        yield Row(f"{way}: standard deviation", table["mark"].std(), "")
    for way, trap in [("careful", "."), ("wrong split", "groups|drift|trend")]:
        share = marks[way]["traps"].str.contains(trap).mean()
        yield Row(f"{way} is told of a trap", 100 * share, "%")
