"""One learner's problem: a fleet's log with a law of its own and four traps, and new rows.

Every size below is a multiple of the problem's noise, so all problems are equally hard.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from coolant.core.baselines import straight_line
from coolant.core.checks import Array
from coolant.core.metrics import rmse

RANGES = {
    "load (%)": (30, 100),
    "speed (rpm)": (900, 1500),
    "air temperature (°C)": (10, 45),
    "water flow (l/min)": (20, 60),
}
LEAK = "valve trim (%)"
TARGET = "oil temperature (°C)"
LOG_MACHINES, NEW_MACHINES, SHIFTS_EACH = 100, 30, 20
LOG_DAYS, NEW_DAYS = 360, 90
OFFSET = 1.2  # how much the machines differ from each other
DRIFT = 3.0  # how far the fleet moves from the log's first day to its last
CURVE = 7.0  # the part of the law that a straight line cannot follow
CODES, CODED_SHARE = (-999, -9999, 9999), 0.03


@dataclass(frozen=True)
class Problem:
    log: pd.DataFrame
    new: pd.DataFrame
    answers: pd.DataFrame
    """For each new row: the truth, three yardsticks, and the trace that each trap leaves."""


def make_problem(random: np.random.Generator) -> Problem:
    noise = 0.3 * 4 ** random.random()
    log, new = _shifts(random, LOG_MACHINES), _shifts(random, NEW_MACHINES, after=LOG_MACHINES)
    rows = pd.concat([log, new], ignore_index=True)
    is_log = rows.index < len(log)
    x = rows[list(RANGES)].to_numpy(copy=True)
    scaled = _standard(x)

    slopes = _standard(random.choice([-1, 1], 4) * random.uniform(1, 2, 4), centre=False)
    effects = noise * random.uniform(2.5, 4) * slopes * scaled
    law = random.uniform(65, 85) + effects.sum(axis=1) + noise * CURVE * _curve(random, scaled)
    drift = noise * DRIFT * random.choice([-1, 1]) * (rows["day"].to_numpy() / LOG_DAYS - 0.5)
    truth = (law + drift + noise * (OFFSET * rows["offset"] + rows["luck"])).round(2).to_numpy()

    # In the log the trim answers the shift's own luck. In a new row it is an earlier shift's.
    felt = np.where(is_log, rows["luck"], random.permutation(rows["luck"]))
    rows[LEAK] = (5 * (felt + random.normal(0, 0.2, len(rows)))).round(1)
    coded = random.integers(len(RANGES))
    failed = is_log & (random.random(len(rows)) < CODED_SHARE)
    rows.loc[failed, list(RANGES)[coded]] = random.choice(CODES)
    rows["date"] = pd.Timestamp("2025-01-01") + pd.to_timedelta(rows["day"], "D")
    # Without vowels, no spreadsheet can take an id for a date.
    tag = "".join(random.choice(list("BCDFGHJKLMNPQRSTVWXZ"), 5))
    rows["id"] = [f"{tag}-{row - len(log) + 1:03}" for row in rows.index]
    rows[TARGET] = truth

    answers = pd.DataFrame(
        {
            "id": rows["id"],
            "truth": truth,
            "best": law + drift,
            "line": straight_line(x[is_log], truth[is_log])(x),
            "mean": truth[is_log].mean(),
            "leak": noise * felt,
            "drift": -drift,
            "codes": -effects[:, coded],
        }
    )
    shown = ["date", "machine", *RANGES, LEAK]
    return Problem(
        rows.loc[is_log, [*shown, TARGET]],
        rows.loc[~is_log, ["id", *shown]].reset_index(drop=True),
        answers[~is_log].round(4).reset_index(drop=True),
    )


def _shifts(random: np.random.Generator, machines: int, after: int = 0) -> pd.DataFrame:
    """Rows in the order of time. Machines that come `after` the log's also work after it."""
    count = machines * SHIFTS_EACH
    machine = random.permutation(count) % machines
    days = (LOG_DAYS, LOG_DAYS + NEW_DAYS) if after else (0, LOG_DAYS)
    return pd.DataFrame(
        {
            "day": np.sort(random.integers(*days, count)),
            "machine": [f"C{after + number + 1:03}" for number in machine],
            **{name: random.uniform(*ends, count).round(1) for name, ends in RANGES.items()},
            "offset": _standard(random.normal(size=machines))[machine],
            "luck": _standard(random.normal(size=count)),
        }
    )


def _curve(random: np.random.Generator, scaled: Array) -> Array:
    """A product, a bowl and a step in shuffled inputs, less all that is straight in them."""
    a, b, c, d = (scaled * random.choice([-1, 1], 4))[:, random.permutation(4)].T
    angle, shift = random.uniform(0.4, 1.2), random.uniform(0.3, 0.7)
    terms = [a * b, np.cos(c + shift), np.tanh(np.cos(angle) * d + np.sin(angle) * a - shift)]
    bends = [_standard(term - straight_line(scaled, term)(scaled)) for term in terms]
    return _standard(random.choice([-1, 1], 3) * random.uniform(1, 1.5, 3) @ np.array(bends))


def _standard(values: Array, centre: bool = True) -> Array:
    values = values - values.mean(axis=0) if centre else values
    return values / rmse(values, axis=0)
