"""Move the cut-off of a forward check through the year."""

from collections.abc import Sequence
from functools import partial

import pandas as pd

from coolant.cooling import LABELS
from coolant.runs.report import method_name
from coolant.sensors.forward import METHODS, ForwardCheck, rmse
from coolant.views.markup import table
from coolant.views.plot import Plot
from coolant.views.scales import Axis
from coolant.views.style import PURPLE, RED, TRAIN, VALIDATION
from coolant.views.svg import Picture, beside
from coolant.widgets.controls import choice, slider
from coolant.widgets.explorer import Explorer, View

MOST_DOTS = 700  # of each set of rows; more would only hide each other
MOST_TICKS = 13  # month names that fit under the plot
ERRORS = Axis("RMSE of a day (°C, log scale)", 0.1, 60, log=True)


def cut_off_explorer(checks: Sequence[ForwardCheck]) -> Explorer:
    """At each cut-off, the errors on the held-out days beside those of the next month."""
    if not isinstance(checks, Sequence) or {type(check) for check in checks} != {ForwardCheck}:
        raise ValueError("checks must be a list of forward checks, as rolling_checks returns.")
    by_date = {check.cut_off: check for check in checks}
    return Explorer(
        partial(view, by_date),
        cut_off=slider("cut-off", by_date, min(by_date), _date),
        method=choice("method", {method_name(key): key for key in METHODS}, "network"),
    )


def view(checks: dict[pd.Timestamp, ForwardCheck], cut_off: pd.Timestamp, method: str) -> View:
    """One method's daily errors, the inputs, and the scores of all methods."""
    check = checks[cut_off]
    ahead = check.ahead()
    picture = beside(_daily_errors(check, method), _inputs(check))
    if ahead.empty:
        return View(picture, f"Cut-off {_date(cut_off)}: the next month has no rows.", "warning")
    scores = pd.DataFrame({"held-out days": rmse(check.validation), "next month": rmse(ahead)})
    scores = scores.rename(index=method_name)
    words = (
        f"Cut-off {_date(cut_off)}: {len(ahead):,} rows in the next month, "
        f"{ahead['outside'].mean():.0%} flagged. "
        f"Lowest RMSE there: {scores['next month'].idxmin()}."
    )
    lines = scores.T.map("{:.2f}".format).itertuples()
    return View(picture, words, details=table(["RMSE (°C)", *scores.index], lines))


def _daily_errors(check: ForwardCheck, method: str) -> Picture:
    first = check.train["time"].min().to_period("M").start_time
    last = check.later["time"].max()
    months = pd.date_range(first, last, freq="MS")
    labelled = months[:: len(months) // MOST_TICKS + 1]
    ticks = {float(month.to_julian_date()): f"{month:%b}" for month in labelled}
    days = Axis("day", first.to_julian_date(), last.to_julian_date(), ticks=ticks)
    name = method_name(method)
    plot = Plot(days, ERRORS, f"Error: {name}", 460)
    cut_off = check.cut_off.to_julian_date()
    plot.boxes(days.low, cut_off, ERRORS.low, ERRORS.high, TRAIN, "the past", opacity=0.12)
    for rows, colour, label, shape in [
        (check.validation, VALIDATION, "held-out day", "square"),
        (check.ahead(), PURPLE, "next month", "round"),
    ]:
        squares = rows[method] ** 2
        daily = squares.groupby(rows["time"].dt.floor("D")).mean() ** 0.5
        dates = pd.DatetimeIndex(daily.index).to_julian_date()
        plot.points(dates, daily.clip(ERRORS.low, ERRORS.high), colour, label, shape=shape)
    return plot.picture(f"Daily RMSE of the {name}, before and after {_date(check.cut_off)}.")


def _inputs(check: ForwardCheck) -> Picture:
    x = "heat_load_kw"
    y = "inlet_c"
    parts = (check.train, check.validation, check.later)
    across = Axis.around(LABELS[x], *(part[x] for part in parts))
    up = Axis.around(LABELS[y], *(part[y] for part in parts))
    plot = Plot(across, up, "Inputs (a sample of rows)", 400)
    train = _sample(check.train)
    ahead = _sample(check.ahead())
    inside = ahead[~ahead["outside"]]
    outside = ahead[ahead["outside"]]
    plot.points(train[x], train[y], TRAIN, "training", radius=1.5)
    plot.points(inside[x], inside[y], PURPLE, "next month", radius=1.5)
    plot.points(outside[x], outside[y], RED, "flagged", radius=2, shape="square")
    ranges = check.train[[x, y]].agg(["min", "max"]).to_numpy()
    plot.training_box(ranges[:, 0], ranges[:, 1], "training ranges")
    return plot.picture("Inlet against heat load, with a box round their training ranges.")


def _sample(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.iloc[:: len(rows) // MOST_DOTS + 1]


def _date(moment: pd.Timestamp) -> str:
    return f"{moment.day} {moment:%b %Y}"
