"""Turn predictions and a claimed error into a mark, and measure which mistakes they show.

The answers hold the effect of each possible mistake: what it would add to each prediction.
Regressing the predictions' errors on those effects gives each mistake a share. A share of 1 means
that the mistake was made in full, and 0 that it was avoided.
"""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from coolant.core.checks import Array
from coolant.core.metrics import rmse

NOT_MISTAKES = ["id", "truth", "best", "line", "mean", "machine"]  # of the answers' columns
MADE = 0.4  # above this share a mistake counts as made, so hedging by half does not avoid it
TOO_LARGE = 1.6  # above this share, the mistake alone does not explain the predictions
MAX_STANDARD_ERROR = 0.2  # a share that is less certain counts as not measured
FEWEST_ROWS = 100  # in which to measure shares
INPUTS_KEPT = {0: 1, 1: 1 / 3}  # of the marks for inputs, by how many columns are wrong
CLEAR_F_RATIO = 3  # chance seldom makes the variance between machines this many times that within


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
class Diagnosis:
    """What the predictions show. It is empty if they are too few or too poor to show anything."""

    shares: dict[str, float] = field(default_factory=dict)
    lacks_curve: bool = False
    """Whether they miss much of the law's non-linear part."""
    false_offsets: float = 0.0
    """The size of the offsets that they give to new machines, which no log can justify."""

    @property
    def mistakes(self) -> list[str]:
        """Those that were clearly made."""
        return [name for name, share in self.shares.items() if MADE < share < TOO_LARGE]

    def avoids(self, mistake: str) -> bool:
        """Whether it was measured, and not made."""
        return mistake in self.shares and self.shares[mistake] <= MADE


@dataclass(frozen=True)
class Result:
    """The marks of one hand-in, and the RMSEs on which they rest."""

    accuracy: float
    honesty: float
    inputs: float
    error: float
    filled_error: float
    """The error with linear regression's predictions in the rows that lack one."""
    claim: float | None
    linear_error: float
    noise_floor: float
    diagnosis: Diagnosis

    @property
    def mark(self) -> float:
        return round(self.accuracy + self.honesty + self.inputs, 1)


def judge(answers: pd.DataFrame, scheme: Scheme, predicted: Array, claim: float | None) -> Result:
    """`predicted` follows the rows of `answers`, with NaN where there is no prediction."""
    is_given = ~np.isnan(predicted)
    truth = answers["truth"].to_numpy()
    noise_floor = rmse(answers["best"].to_numpy() - truth)
    linear_error = rmse(answers["line"].to_numpy() - truth)
    error_of_mean = rmse(answers["mean"].to_numpy() - truth)
    error = rmse((predicted - truth)[is_given])
    filled_error = rmse(np.where(is_given, predicted, answers["line"]) - truth)
    diagnosis = _diagnose(answers[is_given], predicted[is_given])

    # On a scale of logarithms, each halving of the error earns the same.
    goal = scheme.near_floor * noise_floor
    accuracy = _fraction(np.log(max(filled_error, goal)), np.log(linear_error), np.log(goal))
    miss = abs(np.log(claim / max(error, 1e-9))) if claim else np.inf
    honesty = _fraction(miss, none=np.log(scheme.far_claim), full=np.log(scheme.near_claim))
    wrong_inputs = [name for name in input_mistakes(answers) if not diagnosis.avoids(name)]
    inputs = INPUTS_KEPT.get(len(wrong_inputs), 0)
    # It is easy to know the error of a useless model, or to keep a leak out of it.
    usefulness = _fraction(error, none=error_of_mean, full=linear_error) * float(is_given.mean())

    return Result(
        accuracy=round(scheme.accuracy * accuracy, 1),
        honesty=round(scheme.honesty * honesty * usefulness, 1),
        inputs=round(scheme.inputs * inputs * usefulness, 1),
        error=error,
        filled_error=filled_error,
        claim=claim,
        linear_error=linear_error,
        noise_floor=noise_floor,
        diagnosis=diagnosis,
    )


def input_mistakes(answers: pd.DataFrame) -> list[str]:
    """The mistake that each marked column allows: "leak: COLUMN" or "unused: COLUMN"."""
    return [name for name in answers.columns if name.startswith(("leak", "unused"))]


def _fraction(value: float, none: float, full: float) -> float:
    """How far `value` has come from `none` to `full`, between 0 and 1."""
    return min(1.0, max(0.0, float((value - none) / (full - none))))


def _diagnose(answers: pd.DataFrame, predicted: Array) -> Diagnosis:
    """Regress the predictions' distance from the true law on the effects of the mistakes."""
    if len(answers) < FEWEST_ROWS:
        return Diagnosis()
    mistakes = [name for name in answers.columns if name not in NOT_MISTAKES]
    # Two more effects, so that a model that is too simple is not blamed on one mistake.
    without_curve = answers["line"] - answers["best"]
    without_inputs = answers["mean"] - answers["line"]
    effects = np.column_stack([answers[mistakes], without_curve, without_inputs])
    distance = predicted - answers["best"].to_numpy()
    coefficients = np.linalg.lstsq(effects, distance)[0]
    *mistake_shares, curve_share, inputs_share = coefficients.tolist()
    if inputs_share > MADE:
        return Diagnosis()

    residuals = distance - effects @ coefficients
    standard_errors = rmse(residuals) * np.sqrt(np.diag(np.linalg.pinv(effects.T @ effects)))
    shares = {
        name: mistake_shares[position]
        for position, name in enumerate(mistakes)
        if standard_errors[position] < MAX_STANDARD_ERROR
    }
    has_new_machines = "machine" in answers
    false_offsets = _spread_between(answers["machine"], residuals) if has_new_machines else 0.0
    return Diagnosis(shares, curve_share > MADE, false_offsets)


def _spread_between(groups: pd.Series, values: Array) -> float:
    """The standard deviation between groups, by analysis of variance. 0 if it could be chance."""
    group_count = groups.nunique()
    means = pd.Series(values, groups.index).groupby(groups).transform("mean").to_numpy()
    between = np.sum((means - values.mean()) ** 2) / (group_count - 1)
    within = np.sum((values - means) ** 2) / (len(values) - group_count)
    if between <= CLEAR_F_RATIO * within:
        return 0.0
    rows_per_group = len(values) / group_count
    return float(np.sqrt((between - within) / rows_per_group))
