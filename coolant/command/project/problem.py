"""One learner's problem: a log with a law of its own, and new rows to predict.

Nothing in the log or the new rows shows which of the extra columns are leaks. Only the brief does.
"""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from coolant.core.baselines import straight_line
from coolant.core.checks import Array
from coolant.core.metrics import rmse

SCENARIOS = tomllib.loads(Path(__file__).with_name("scenarios.toml").read_text(encoding="utf-8"))
FIRST_DAY = pd.Timestamp("2025-01-01")
LOG_ROWS = 3000
NEW_ROWS = 600
LOG_DAYS = 360
LATER_DAYS = 180
FEW_MACHINES = 12  # when the new rows come from the log's own machines
MANY_MACHINES = 60  # when they come from others, so that a fifth of them is enough to score on
CODES = (-999, -9999, 9999)  # what a logger writes when it has no reading

# The sizes of the target's parts, as multiples of its noise.
LINEAR = 5.0  # each input's straight-line effect
CURVE = 10.0  # what linear regression cannot follow
EXTRA = 1.5  # the part that each extra column explains
OFFSET = 3.5  # how far each machine is from the mean of all
DRIFT = 16.0  # from the log's first day to its last


@dataclass(frozen=True)
class Plan:
    """All that a learner has to work out for their own problem."""

    scenario: dict[str, Any]
    later: bool
    """Whether the new rows come after the log."""
    other_machines: bool
    leaks: tuple[str, ...]
    """The extra columns that are written after the target is known."""
    drifts: bool
    machines_differ: bool
    coded: str | None
    """The input that holds `code` where its sensor failed."""
    code: int


@dataclass(frozen=True)
class Problem:
    plan: Plan
    log: pd.DataFrame
    new: pd.DataFrame
    answers: pd.DataFrame
    """For each new row: the truth, three reference predictions, and what each mistake would add.

    docs/project-design.md lists the columns.
    """
    machine_spread: float
    """How far the new rows' machines differ in a way that the log cannot show."""


def make_plan(random: np.random.Generator, practice: bool = False) -> Plan:
    """Choose a story, and toss a coin for each trap."""
    offered = [each for each in SCENARIOS.values() if each.get("practice", False) == practice]
    scenario = offered[random.integers(len(offered))]

    def toss() -> bool:
        return random.random() < 0.5

    later = toss()
    other_machines = toss()
    return Plan(
        scenario,
        later,
        other_machines,
        leaks=tuple(name for name in scenario["extras"] if toss()),
        drifts=later or toss(),
        machines_differ=other_machines or toss(),
        coded=str(random.choice(list(scenario["inputs"]))) if toss() else None,
        code=int(random.choice(CODES)),
    )


def make_problem(plan: Plan, random: np.random.Generator) -> Problem:
    """Draw a law, and rows that follow it."""
    scenario = plan.scenario
    target = scenario["target"]
    noise = target["noise"] * random.uniform(0.7, 1.4)
    rows, days, machine_offsets = _rows(plan, random)
    is_log = np.arange(len(rows)) < LOG_ROWS

    inputs = _standardised(rows[list(scenario["inputs"])].to_numpy())
    linear = noise * LINEAR * _signs(random, 4) * random.uniform(0.7, 1.3, 4) * inputs
    law = target["typical"] + linear.sum(axis=1) + noise * CURVE * _curve(random, inputs)
    drift_size = DRIFT if plan.drifts else 0.0
    drift = noise * drift_size * _signs(random, 1) * (days / LOG_DAYS - 0.5)
    offset_size = OFFSET if plan.machines_differ else 0.0
    offset = noise * offset_size * machine_offsets
    best = law + drift  # the best that any model can predict
    unknowable = noise * random.normal(size=len(rows))
    usable = [inputs, days]  # for linear regression
    mistakes = {}  # what each would add to the best predictions

    if plan.other_machines:
        unknowable += offset
    elif plan.machines_differ:
        best += offset
        usable.append(offset)
        mistakes["machines"] = -offset
    for name in scenario["extras"]:
        slope = noise * EXTRA * _signs(random, 1)
        effect = slope * _standardised(rows[name].to_numpy())
        unrelated = random.permutation(effect)
        if name in plan.leaks:
            # In a new row the column is left from an earlier one, and says nothing of this one.
            unknowable += np.where(is_log, effect, unrelated)
            mistakes[f"leak: {name}"] = effect
        else:
            best += effect
            usable.append(effect)
            mistakes[f"unused: {name}"] = -effect
    if plan.drifts:
        mistakes["drift"] = -drift
    if plan.drifts and plan.later:
        mistakes["trend"] = drift[LOG_ROWS - 1] - drift  # it is held level after the log ends
    if plan.coded:
        column = list(scenario["inputs"]).index(plan.coded)
        mistakes[f"codes: {plan.coded}"] = -linear[:, column]
        # The lost readings are typical ones, so that to impute them is as good as to drop them.
        is_typical = np.abs(inputs[:, column]) < 0.1
        rows.loc[is_log & is_typical & (random.random(len(rows)) < 0.5), plan.coded] = plan.code

    truth = (best + unknowable).round(2)
    x = np.column_stack(usable)
    line = straight_line(x[is_log], truth[is_log])(x)
    references = {"truth": truth, "best": best, "line": line, "mean": truth[is_log].mean()}
    answers = pd.DataFrame(references | mistakes)[~is_log].round(4).reset_index(drop=True)
    if plan.other_machines:
        answers["machine"] = pd.factorize(rows[scenario["machine"]][~is_log])[0]

    rows = rows[random.permutation(rows.columns)]
    log = rows[is_log].copy()
    log.insert(int(random.integers(log.shape[1] + 1)), target["name"], truth[is_log])
    new = rows[~is_log].reset_index(drop=True)
    # Without vowels, no spreadsheet can take an id for a date.
    tag = "".join(random.choice(list("BCDFGHJKLMNPQRSTVWXZ"), 5))
    for table in (new, answers):
        table.insert(0, "id", [f"{tag}-{number + 1:03}" for number in range(NEW_ROWS)])
    machine_spread = rmse(offset[~is_log]) if plan.other_machines else 0.0
    return Problem(plan, log, new, answers, round(float(machine_spread), 4))


def _rows(plan: Plan, random: np.random.Generator) -> tuple[pd.DataFrame, Array, Array]:
    """The log and then the new rows, with no target. Also each row's day and machine's offset."""
    scenario = plan.scenario
    count = MANY_MACHINES if plan.other_machines else FEW_MACHINES
    log_machines = random.permutation(LOG_ROWS) % count
    new_machines = random.permutation(NEW_ROWS) % count
    if plan.other_machines:
        new_machines += count
    machine = np.concatenate([log_machines, new_machines])
    new_period = (LOG_DAYS, LOG_DAYS + LATER_DAYS) if plan.later else (0, LOG_DAYS)
    log_days = np.sort(random.integers(0, LOG_DAYS, LOG_ROWS))
    new_days = np.sort(random.integers(*new_period, NEW_ROWS))
    days = np.concatenate([log_days, new_days])

    letter = scenario["machine"][0].upper()
    columns = {
        scenario["date"]: FIRST_DAY + pd.to_timedelta(days, "D"),
        scenario["machine"]: [f"{letter}{number + 1:03}" for number in machine],
    }
    for name, (low, high, _) in scenario["inputs"].items():
        columns[name] = _readings(random, low, high, len(days))
    for name, extra in scenario["extras"].items():
        low, high = extra["range"]
        columns[name] = _readings(random, low, high, len(days))
    for name, (low, high) in scenario["nameplate"].items():
        columns[name] = _readings(random, low, high, 2 * count)[machine]
    # The offsets are of like size, so a score hardly depends on which machines are held out.
    above_or_below = [random.permutation(np.resize([-1, 1], count)) for _ in ("log", "new")]
    offsets = np.concatenate(above_or_below) * random.uniform(0.85, 1.15, 2 * count)
    return pd.DataFrame(columns), days.astype(float), offsets[machine]


def _readings(random: np.random.Generator, low: float, high: float, count: int) -> Array:
    """Uniform values, as finely as an instrument would show them."""
    whole_digits = len(str(int(high - low)))
    decimals = max(0, 3 - whole_digits)
    return random.uniform(low, high, count).round(decimals)


def _curve(random: np.random.Generator, inputs: Array) -> Array:
    """A steep step and three narrow ridges, which no polynomial of low degree follows."""
    a, b, c, d = (inputs * _signs(random, 4))[:, random.permutation(4)].T
    shifts = random.uniform(0.3, 0.8, 4)

    def ridge(distance: Array) -> Array:
        return np.exp(-((3.5 * distance) ** 2))

    terms = [
        np.tanh(6 * (a + 0.5 * b - shifts[0])),
        ridge(b - shifts[1]),
        ridge(c - shifts[2]),
        ridge(d - 0.3 * a - shifts[3]),
    ]
    curved = [_standardised(term - straight_line(inputs, term)(inputs)) for term in terms]
    weights = _signs(random, 4) * [0.6, 1, 1, 1]
    return _standardised(weights @ np.array(curved))


def _signs(random: np.random.Generator, count: int) -> Array:
    return random.choice([-1.0, 1.0], count)


def _standardised(values: Array) -> Array:
    return (values - values.mean(axis=0)) / values.std(axis=0)
