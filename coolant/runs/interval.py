"""The 90% prediction interval of `fit`: split conformal prediction, with a width that varies."""

from dataclasses import dataclass

import numpy as np

from coolant.core.checks import Array, Indices
from coolant.runs.seen_rows import group_hashes
from coolant.tables.data import Rows

LEVEL = 0.9
FEWEST = 9  # independent errors: the largest of 9 holds a tenth with probability 9 / 10
BINS = 5  # of the predictions, each with its own typical error
PERIODS = 10  # into which a validation set is cut, if it was split by time
NONE = f"There is no {LEVEL:.0%} interval"
TOO_FEW_ROWS = f"{NONE}: it takes at least {FEWEST} validation rows, and there are too few."


@dataclass(frozen=True, eq=False)
class Interval:
    """Prediction ± margin. The margin is known at a few predictions, and interpolated between."""

    predictions: Array
    margins: Array

    def margin_at(self, predicted: Array) -> Array:
        """Half the width of the interval at each prediction."""
        return np.interp(predicted, self.predictions, self.margins)


def why_no_interval(validation: Rows, errors: Array) -> str:
    """Why these validation errors cannot support an interval, or "" if they can."""
    if len(validation) < FEWEST:
        return TOO_FEW_ROWS
    count = _units(validation).max() + 1
    if count < FEWEST:
        unit = "time" if validation.group is None else "group"
        return (
            f"{NONE}: rows of one {unit} err together, so it takes at least {FEWEST} {unit}s in "
            f"the validation set, and there {'is' if count == 1 else 'are'} only {count}."
        )
    return ""


def typical_errors(predicted: Array, errors: Array) -> Interval:
    """The mean absolute error in each fifth of the predictions: the shape of the interval."""
    sizes = np.abs(errors)
    bins = np.array_split(np.argsort(predicted, kind="stable"), BINS)
    centres = np.array([predicted[rows].mean() for rows in bins])
    typical = np.array([sizes[rows].mean() for rows in bins])
    return Interval(centres, typical + 0.1 * sizes.mean() + 1e-300)


def conformal_quantile(scores: Array, validation: Rows) -> float:
    """The value that a new row's score stays within, with a probability of at least `LEVEL`.

    Rows of one group or period err together. So each such unit has one vote, shared by its rows,
    and one more vote is held back for the new unit. With a row to a unit, it is `conformal_margin`.
    """
    units = _units(validation)
    sizes = np.bincount(units)
    order = np.argsort(scores)
    votes = np.cumsum(1 / sizes[units[order]])
    needed = LEVEL * (len(sizes) + 1)
    return float(scores[order[np.searchsorted(votes, needed - 1e-9)]])


def _units(validation: Rows) -> Indices:
    """For each row, the number of its independent unit: its group, its period, or itself."""
    if validation.group is not None:
        return np.unique(group_hashes(validation), return_inverse=True)[1]
    if validation.time is not None:
        moments, ranks = np.unique(validation.time, return_inverse=True)
        return ranks * min(PERIODS, len(moments)) // len(moments)
    return np.arange(len(validation))
