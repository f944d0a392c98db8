"""The 90% prediction interval of `fit`: split conformal prediction, with a width that varies."""

from dataclasses import dataclass

import numpy as np

from coolant.core.checks import Array, Indices
from coolant.runs.seen_rows import group_hashes
from coolant.tables.data import Rows

LEVEL = 0.9
FEWEST = 9  # independent errors: the largest of 9 holds a tenth with probability 9 / 10
BINS = 5  # of the predictions, each with its own typical error
PERIODS = 10  # into which a validation set is cut, if the split is by time
DRIFT_SHARE = 0.25  # of the squared error: more than this in the periods' means is a drift
DRIFT_F = 3  # the F statistic of those means, which chance seldom exceeds
NONE = f"There is no {LEVEL:.0%} interval"
TOO_FEW_ROWS = f"{NONE}: it takes at least {FEWEST} validation rows"


@dataclass(frozen=True, eq=False)
class Interval:
    """Prediction ± margin. The margin is known at a few predictions, and interpolated between."""

    predictions: Array
    margins: Array
    stops_at_zero: bool
    """Whether no known target is negative, as with a price."""

    def around(self, predicted: Array) -> tuple[Array, Array]:
        """The low and the high end at each prediction."""
        margins = np.interp(predicted, self.predictions, self.margins)
        low = predicted - margins
        if self.stops_at_zero:
            low[(low < 0) & (predicted >= 0)] = 0
        return low, predicted + margins


def typical_errors(predicted: Array, y: Array) -> tuple[Array, Array]:
    """The mean prediction and the mean absolute error, in each fifth of the predictions."""
    sizes = np.abs(predicted - y)
    bins = np.array_split(np.argsort(predicted, kind="stable"), min(BINS, len(y)))
    centres = np.array([predicted[rows].mean() for rows in bins])
    typical = np.array([sizes[rows].mean() for rows in bins])
    if not typical.any():
        return centres, np.ones(len(bins))
    return centres, typical + sizes.mean() / 10  # so that no fifth counts as free of error


def independent_units(validation: Rows) -> Indices:
    """Number the rows so that those with related errors share a unit: a group, or a period."""
    if validation.group is not None:
        return np.unique(group_hashes(validation), return_inverse=True)[1]
    if validation.time is not None:
        return _periods(validation.time)
    return np.arange(len(validation))


def conformal_quantile(scores: Array, units: Indices) -> float:
    """The value that a new row's score stays within, with a probability of at least `LEVEL`.

    Each unit has a weight of 1, which its rows share, and the unit of the new row counts as one
    more. With a unit for each row, this is `conformal_margin`.
    """
    sizes = np.bincount(units)
    order = np.argsort(scores)
    cumulative_weight = np.cumsum(1 / sizes[units[order]])
    needed = LEVEL * (len(sizes) + 1) - 1e-6  # less a little, for rounding in the sum
    return float(scores[order[np.searchsorted(cumulative_weight, needed)]])


def why_none(validation: Rows, errors: Array, units: Indices) -> str:
    """Why these validation errors cannot support an interval, or "" if they can."""
    if len(validation) < FEWEST:
        return f"{TOO_FEW_ROWS}, and this split has only {len(validation)}."
    if units.max() + 1 < FEWEST:
        unit = "time" if validation.group is None else "group"
        return (
            f"{NONE}: rows of one {unit} have similar errors, so it takes at least {FEWEST} "
            f"{unit}s in the validation set, and it has only {units.max() + 1}."
        )
    if validation.time is not None and _drifts(errors, _periods(validation.time)):
        return (
            f"{NONE}: the validation errors lean to one side for whole periods, as under a "
            "drift. So they do not tell how large later errors will be."
        )
    return ""


def _periods(times: Array) -> Indices:
    moments, ranks = np.unique(times, return_inverse=True)
    return ranks * min(PERIODS, len(moments)) // len(moments)


def _drifts(errors: Array, periods: Indices) -> bool:
    """Whether the periods' mean errors are far from zero: an analysis of variance."""
    sizes = np.bincount(periods)
    means = np.bincount(periods, errors) / sizes
    between = sizes @ means**2
    within = np.sum((errors - means[periods]) ** 2)
    is_large = between > DRIFT_SHARE * (between + within)
    is_beyond_chance = between * (len(errors) - len(sizes)) > DRIFT_F * within * len(sizes)
    return bool(is_large and is_beyond_chance)
