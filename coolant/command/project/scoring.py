"""Turn predictions and a claimed error into a mark, and find the traps that left a trace."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from coolant.command.project.problem import LOG_MACHINES, OFFSET
from coolant.core.checks import Array
from coolant.core.metrics import rmse

ACCURACY_MARKS, HONESTY_MARKS = 70, 30
# An honest claim rests on a fifth of the log's machines. These are two standard errors of its log.
CHANCE = OFFSET**2 / (1 + OFFSET**2) * np.sqrt(2 / (LOG_MACHINES / 5))
WORTHLESS = np.log(2)  # a claim that is out by this factor earns nothing
TRACES = ["leak", "drift", "codes"]


@dataclass(frozen=True)
class Result:
    error: float
    whole: float
    """The error with the straight line's predictions in the rows that lack one."""
    claim: float | None
    line: float
    floor: float
    accuracy: float
    honesty: float
    traps: list[str]

    @property
    def mark(self) -> float:
        return round(self.accuracy + self.honesty, 1)


def judge(answers: pd.DataFrame, predicted: Array, claim: float | None) -> Result:
    """`predicted` follows the rows of `answers`, with NaN where there is no prediction."""
    given = ~np.isnan(predicted)
    truth = answers["truth"].to_numpy()
    floor, line, mean = (
        rmse(answers[name].to_numpy() - truth) for name in ("best", "line", "mean")
    )
    error = rmse((predicted - truth)[given])
    whole = rmse(np.where(given, predicted, answers["line"]) - truth)

    miss = abs(np.log(claim) - np.log(max(error, 1e-9))) if claim else np.inf
    # The error of a useless model is easy to know, so knowing it earns nothing.
    usefulness = _between(error, mean, line) * given.mean()
    honesty = HONESTY_MARKS * _between(miss, WORTHLESS, CHANCE) * usefulness
    # Each halving of the error earns the same.
    accuracy = ACCURACY_MARKS * _between(*np.log([max(whole, floor), line, floor]))
    traps = _traps(answers[given], predicted[given], claim) if given.mean() > 0.5 else []
    return Result(error, whole, claim, line, floor, round(accuracy, 1), round(honesty, 1), traps)


def _between(value: float, nothing: float, all_: float) -> float:
    return float(np.clip((value - nothing) / (all_ - nothing), 0, 1))


def _traps(answers: pd.DataFrame, predicted: Array, claim: float | None) -> list[str]:
    """Each trap adds its own trace to the errors. Measure how much of each trace is there."""
    traces = answers[TRACES].to_numpy()
    # What a straight line misses is one more trace, so that it is not blamed on a trap.
    curve = answers["line"] - answers["best"] - answers["drift"]
    columns = np.column_stack([traces, curve])
    misses = predicted - answers["best"].to_numpy()
    shares = np.linalg.lstsq(columns, misses)[0]
    unexplained = rmse(misses - columns @ shares)
    doubts = unexplained * np.sqrt(np.diag(np.linalg.pinv(columns.T @ columns)))
    found = [
        name
        for name, share, doubt in zip(TRACES, shares, doubts, strict=False)
        if 0.45 < share < 1.6 and doubt < 0.2
    ]
    # Shared machines leave no trace in the predictions, only a claim too good for what is left.
    left = rmse(predicted - traces @ shares[:-1] - answers["truth"].to_numpy())
    if claim and "leak" not in found and doubts.max() < 0.2 and claim < left * np.exp(-CHANCE):
        found.append("groups")
    return found
