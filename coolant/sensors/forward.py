"""Forward checks: train on the rows before a cut-off date, and score the rows after it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from coolant.cooling import INPUTS, TARGET
from coolant.core import metrics
from coolant.core.checks import whole_number
from coolant.runs.report import fit_baselines
from coolant.runs.run import experiment
from coolant.sensors.residual import learn_residual
from coolant.tables.columns import find_column, numbers
from coolant.tables.data import Data, Rows

METHODS = ["training mean", "straight line", "heat balance", "network", "residual model"]
VALIDATION_EVERY = 5  # days
MAX_MONTHS = 120  # each month costs two networks


@dataclass(frozen=True, eq=False, repr=False)
class ForwardCheck:
    """What one cut-off showed.

    `validation` and `later` are the log's rows with more columns: the error of each of the
    `METHODS` (predicted − measured, in °C), and whether the row is `outside` the training ranges.
    """

    cut_off: pd.Timestamp
    train: pd.DataFrame
    validation: pd.DataFrame
    later: pd.DataFrame

    def __repr__(self) -> str:
        return (
            f"ForwardCheck at {self.cut_off:%Y-%m-%d}: {len(self.train):,} training, "
            f"{len(self.validation):,} validation and {len(self.later):,} later rows"
        )

    def ahead(self, months: int = 1) -> pd.DataFrame:
        """The later rows of the first `months` after the cut-off."""
        end = self.cut_off + pd.DateOffset(months=whole_number("months", months, 1, MAX_MONTHS))
        return self.later[self.later["time"] < end]


def forward_check(rows: pd.DataFrame, cut_off: str | pd.Timestamp, **settings: Any) -> ForwardCheck:
    """Fit every method on the rows before `cut_off`, such as "2020-03-01", and record its errors.

    Every fifth day before the cut-off is held out for validation. `settings` go to both networks.
    """
    times = _times(rows)
    moment = _moment(cut_off)
    past = times < moment
    held_out = times.dt.day_of_year % VALIDATION_EVERY == 0
    train = rows[past & ~held_out]
    validation = rows[past & held_out]
    later = rows[~past]
    if train.empty or validation.empty or later.empty:
        raise ValueError(
            f"cut_off={cut_off!r} needs about a week of rows before it, and some after it. "
            f"The rows run from {times.min():%Y-%m-%d} to {times.max():%Y-%m-%d}."
        )
    method = f"at {moment:%Y-%m-%d}"
    data = Data(INPUTS, TARGET, _arrays(train), _arrays(validation), _arrays(later), method)
    residual_model = learn_residual(data, **settings)
    run = experiment(data, **settings)
    methods = fit_baselines(data) | {
        "network": run.predict,
        "residual model": residual_model.predict,
    }

    def with_errors(part: pd.DataFrame, arrays: Rows) -> pd.DataFrame:
        errors = {name: predict(arrays.x) - arrays.y for name, predict in methods.items()}
        return part.assign(**errors, outside=run.outside_range(arrays.x))

    return ForwardCheck(
        moment, train, with_errors(validation, data.validation), with_errors(later, data.test)
    )


def rolling_checks(
    rows: pd.DataFrame, first: str | pd.Timestamp, **settings: Any
) -> list[ForwardCheck]:
    """A forward check at the start of each month that has rows, from the month of `first` on."""
    all_months = _times(rows).dt.to_period("M").unique()
    start = _moment(first).to_period("M")
    months = sorted(month for month in all_months if month >= start)
    if not 1 <= len(months) <= MAX_MONTHS:
        raise ValueError(
            f"first={first!r} leaves {len(months)} months to check. "
            f"Choose a date that leaves 1 to {MAX_MONTHS}."
        )
    return [forward_check(rows, month.start_time, **settings) for month in months]


def next_months(checks: Sequence[ForwardCheck]) -> pd.DataFrame:
    """The month after each cut-off, end to end: every row predicted from earlier rows only."""
    return pd.concat([check.ahead() for check in checks])


def rmse(errors: pd.DataFrame) -> pd.Series:
    """The RMSE of each method in °C, over some rows of a forward check."""
    return pd.Series({name: metrics.rmse(errors[name]) for name in METHODS})


def _arrays(rows: pd.DataFrame) -> Rows:
    return Rows(numbers(rows, INPUTS), numbers(rows, [TARGET])[:, 0], rows.index)


def _times(rows: pd.DataFrame) -> pd.Series:
    """The column `time`, once the table is known to suit a forward check."""
    times = rows.get("time") if isinstance(rows, pd.DataFrame) else None
    if times is None or not pd.api.types.is_datetime64_dtype(times) or times.hasnans or rows.empty:
        raise ValueError('rows must be a table with a date, without a time zone, in every "time".')
    needed = [find_column(rows, name) for name in (*INPUTS, TARGET)]
    if rows[needed].isna().any(axis=None):
        raise ValueError("Some rows have missing values. Drop them first, with apply_rules.")
    return times


def _moment(date: str | pd.Timestamp) -> pd.Timestamp:
    # Only year-month-day is taken: 03/04/2020 could be in March or in April.
    moment = pd.to_datetime(str(date), format="ISO8601", errors="coerce")
    if not isinstance(moment, pd.Timestamp) or moment.tz is not None:
        raise ValueError(f'Write a cut-off as year-month-day, like "2020-03-01", not {date!r}.')
    return moment
