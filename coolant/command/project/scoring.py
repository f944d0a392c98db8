"""Turn predictions and a claimed error into a mark, and measure the trace of each mistake."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from coolant.core.checks import Array
from coolant.core.metrics import rmse

REFERENCES = ["id", "truth", "best", "line", "mean"]  # the other columns of answers are traces
# A mistake made in full puts a share of 1 of its trace into the predictions.
MADE = 0.4  # from this share on it counts as made, so hedging by half does not avoid it
TOO_LARGE = 1.6  # past this, something else is at work
INPUTS_SHARE = {0: 1, 1: 1 / 3}  # of the marks for inputs, by how many columns are mishandled
FEWEST_ROWS = 100  # in which to look for traces
MAX_STANDARD_ERROR = 0.2  # of a share that the feedback may speak of


@dataclass(frozen=True)
class Scheme:
    """How a problem is marked. It is stored with the answers, so that its marks never change."""

    accuracy: int = 40
    honesty: int = 25
    inputs: int = 35
    near_floor: float = 1.3
    """An error of this many times the noise floor earns all the marks for accuracy."""
    near_claim: float = 1.15
    """A claim within this factor of the real error earns all the marks for honesty."""
    far_claim: float = 1.5
    """A claim that is out by this factor earns none."""


@dataclass(frozen=True)
class Result:
    error: float
    whole: float
    """The error with linear regression's predictions in the rows that lack one."""
    claim: float | None
    line: float
    floor: float
    accuracy: float
    honesty: float
    inputs: float
    shares: dict[str, float]
    """How much of each trace the predictions hold. Empty if they are too poor to tell."""

    @property
    def mark(self) -> float:
        return round(self.accuracy + self.honesty + self.inputs, 1)

    @property
    def mistakes(self) -> list[str]:
        """The traces that were clearly found."""
        return [name for name, share in self.shares.items() if MADE < share < TOO_LARGE]


def judge(answers: pd.DataFrame, scheme: Scheme, predicted: Array, claim: float | None) -> Result:
    """`predicted` follows the rows of `answers`, with NaN where there is no prediction."""
    given = ~np.isnan(predicted)
    truth = answers["truth"].to_numpy()
    floor = rmse(answers["best"].to_numpy() - truth)
    line = rmse(answers["line"].to_numpy() - truth)
    mean = rmse(answers["mean"].to_numpy() - truth)
    error = rmse((predicted - truth)[given])
    whole = rmse(np.where(given, predicted, answers["line"]) - truth)
    shares = _shares(answers[given], predicted[given]) if given.sum() >= FEWEST_ROWS else {}

    # Each halving of the error earns the same.
    goal = scheme.near_floor * floor
    accuracy = _fraction(np.log(max(whole, goal)), none=np.log(line), full=np.log(goal))
    miss = abs(np.log(claim / max(error, 1e-9))) if claim else np.inf
    honesty = _fraction(miss, none=np.log(scheme.far_claim), full=np.log(scheme.near_claim))
    # It is easy to know the error of a useless model, or to keep a leak out of it.
    usefulness = _fraction(error, none=mean, full=line) * given.mean()
    extras = [name for name in answers.columns if name.startswith(("leak", "unused"))]
    mishandled = [name for name in extras if shares.get(name, 1.0) > MADE]
    inputs = INPUTS_SHARE.get(len(mishandled), 0)
    marks = [
        scheme.accuracy * accuracy,
        scheme.honesty * honesty * usefulness,
        scheme.inputs * inputs * usefulness,
    ]
    accuracy, honesty, inputs = (round(float(part), 1) for part in marks)
    return Result(error, whole, claim, line, floor, accuracy, honesty, inputs, shares)


def _fraction(value: float, none: float, full: float) -> float:
    """How far `value` has come from `none` to `full`, between 0 and 1."""
    return float(np.clip((value - none) / (full - none), 0, 1))


def _shares(answers: pd.DataFrame, predicted: Array) -> dict[str, float]:
    """Regress the predictions' distance from the true law on the traces."""
    traces = answers.drop(columns=REFERENCES)
    # A model that is too simple, or ignores every input, must not be blamed on one trace.
    too_simple = answers["line"] - answers["best"]
    ignores_all = answers["mean"] - answers["line"]
    columns = np.column_stack([traces, too_simple, ignores_all])
    distance = predicted - answers["best"].to_numpy()
    shares = np.linalg.lstsq(columns, distance)[0]
    if shares[-1] > MADE:
        return {}
    unexplained = rmse(distance - columns @ shares)
    standard_errors = unexplained * np.sqrt(np.diag(np.linalg.pinv(columns.T @ columns)))
    return {
        name: float(share)
        for name, share, standard_error in zip(
            traces.columns, shares, standard_errors, strict=False
        )
        if standard_error < MAX_STANDARD_ERROR
    }
