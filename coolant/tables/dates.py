"""Turn text into dates, where only one reading of the whole column makes sense."""

import re
from functools import cache

import numpy as np
import pandas as pd

from coolant.tables.spelling import AmbiguousError, one_of

ORDERS: dict[str, bool | str] = {
    "the day first": True,
    "the month first": False,
    "the year first": "year",
}
"""The values of `dayfirst`."""
_PLACES: dict[bool | str, list[int]] = {True: [2, 1, 0], False: [2, 0, 1], "year": [0, 1, 2]}
"""For each order, where the year, the month and the day stand."""
LANGUAGES = "en de fr es it pt nl sv da nb fi pl cs hu ro tr el uk ru id"
"""Those in which a month may be named. No two of them use one word for different months."""

_MONTH = r"[^\W\d_]{3,}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_YEAR = r"(?:\d{4}|\d\d)"
_DATE = re.compile(
    r"(?i)(\d{4}[-/.年](?:0?\d|1[0-2])[-/.月]\d\d?日?"  # 2024-01-31
    rf"|\d\d?(?:-\d\d?-|/\d\d?/|\.\d\d?\.){_YEAR}"  # 31/01/2024
    rf"|(?:[^\W\d]+,? )?(?:{_DAY}[- /]?{_MONTH}|{_MONTH} {_DAY}),?[- /]?{_YEAR}"  # 31 Jan 2024
    rf"|\d{{4}}[-/](?:0\d|1[0-2])|(?:(?:0\d|1[0-2])[-/]|{_MONTH}[- ])[12]\d{{3}})"  # a month
    r"(?:,?[T ]+(\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[-+a-z][-+\w:. /]*)?))?"  # the time of day
)


def is_date(cell: str) -> bool:
    """Whether `cell` is written like a day or a month."""
    found = _DATE.fullmatch(cell)
    return found is not None and named_month(found[1]) != 0


def named_month(day: str) -> int | None:
    """The number of the month that `day` names: None if it has no word, 0 if it has another."""
    words = re.findall(r"[^\W\d_]{3,}", day.lower())
    if not words:
        return None
    languages = map(_months, LANGUAGES.split())
    return next((months[words[-1]] for months in languages if words[-1] in months), 0)


@cache
def _months(language: str) -> dict[str, int]:
    from babel.dates import get_month_names  # few files need it

    return {
        name.lower().rstrip("."): number
        for width in ("wide", "abbreviated")
        for context in ("format", "stand-alone")
        for number, name in get_month_names(width, context, language).items()
    }


def to_dates(cells: pd.Series, dayfirst: bool | str | None = None) -> pd.Series:
    """Text as dates, with NaT for whatever is not one. Times with a zone come back in UTC."""
    matches = map(_DATE.fullmatch, cells)
    pieces = np.array([found.groups("0:00") if found else ("0-0-0", "0:00") for found in matches])
    day_of_row, days = pd.factorize(pieces[:, 0])
    clock_of_row, clocks = pd.factorize(pieces[:, 1])
    midnights = _days(pd.Series(days, name=cells.name), dayfirst).to_numpy()
    moments = midnights[day_of_row] + _since_midnight(pd.Series(clocks))[clock_of_row]
    has_zone = re.search(r":\d\d.*(?:Z|UTC|GMT|[-+]\d)", "\n".join(clocks))
    return pd.Series(moments, cells.index).dt.tz_localize("UTC" if has_zone else None)


def _since_midnight(clocks: pd.Series) -> np.ndarray:
    # In "UTC+02:00" pandas would read the sign backwards.
    times = "1970-01-01 " + clocks.str.replace(r" ?(UTC|GMT)(?=[-+])", "", regex=True)
    times = times.str.replace("01 24:00", "02 00:00")
    moments = pd.to_datetime(times, format="mixed", errors="coerce", utc=True)
    return moments.to_numpy("M8[us]") - np.datetime64("1970")


def _days(written: pd.Series, dayfirst: bool | str | None) -> pd.Series:
    """Read each day in every order, and keep the order that fits the most."""
    parts, is_open = map(np.array, zip(*map(_parts, written), strict=True))
    readings = pd.DataFrame(
        {
            label: _calendar(np.where(is_open[:, None], parts[:, _PLACES[order]], parts))
            for label, order in ORDERS.items()
            if dayfirst in (None, order)
        }
    )
    readings = readings.loc[:, readings.count() == readings.count().max()]
    if "the day first" in readings and written[is_open].str.contains(".", regex=False).all():
        readings = readings.drop(columns="the month first", errors="ignore")  # nobody writes so
    days = readings.iloc[:, 0]
    if "the year first" in readings.columns[1:] and _is_scattered(readings.iloc[:, -1], days):
        readings = readings.iloc[:, :-1]
    differ = readings.ne(days, axis=0).any(axis=1) & days.notna()
    if differ.any():
        example = written[differ].iloc[0]
        raise AmbiguousError(
            f"In column {written.name!r}, does {example} have {' or '.join(readings.columns)}?",
            one_of("dayfirst", {label: ORDERS[label] for label in readings.columns}),
        )
    return days


def _is_scattered(rival: pd.Series, days: pd.Series) -> bool:
    """Whether `rival` has taken days for years: it spans decades, and is in no better order."""
    is_wider = np.ptp(rival.dropna()) >= 3 * np.ptp(days.dropna())
    return is_wider and is_sorted(days) >= is_sorted(rival) and rival.dt.day.max() > 1


def is_sorted(values: pd.Series) -> bool:
    """Whether the values only rise, or only fall."""
    return values.dropna().is_monotonic_increasing or values.dropna().is_monotonic_decreasing


def _parts(day: str) -> tuple[list[int], bool]:
    """Year, month and day, and False. Or, if their order is open, as they stand, and True."""
    digits = re.findall(r"\d+", day)
    month = named_month(day)
    if month is not None:
        return [int(digits[-1]), month, int(digits[0]) if digits[1:] else 1], False
    if len(digits) == 2:
        digits = [*sorted(digits, key=len, reverse=True), "1"]
    return list(map(int, digits)), len(digits[0]) < 4 and day != "0-0-0"


def _calendar(parts: np.ndarray) -> np.ndarray:
    """Dates from rows of year, month and day. Short years go where they lie closest together."""
    year, month, day = parts.T
    short = np.unique(year[(year < 100) & (month > 0)])
    if len(short):
        gaps = np.diff(short, append=short[0] + 100)
        latest = short[gaps == gaps.max()][-1]
        century = (2000 if latest < 50 else 1900) - 100 * (year > latest)
        year = np.where(year < 100, year + century, year)
    months = (12 * (year - 1970) + month - 1).astype("M8[M]")
    days = months + (day - 1).astype("m8[D]")
    exists = (year > 0) & (month >= 1) & (month <= 12) & (days.astype("M8[M]") == months)
    return np.where(exists, days, np.datetime64("NaT")).astype("M8[us]")


def by_format(cells: pd.Series, spelling: str) -> pd.Series:
    """Text as dates. `spelling` is a format such as "%d%m%y", or a label in `ORDERS`."""
    if spelling in ORDERS:
        return to_dates(cells, ORDERS[spelling])
    # As a number, 050321 has lost its zero.
    whole = cells.str.replace(r"^(?=\d(\d\d){2,}$)", "0", regex=True)
    try:
        return pd.to_datetime(whole, format=spelling, errors="coerce", utc=True)
    except (ValueError, re.error) as error:
        raise ValueError(f"In dates, {spelling!r} is not a format: {error}.") from None


def fitting_formats(cells: pd.Series) -> dict[str, str]:
    """The formats of digits that fit all these cells, each under what it makes of the first."""
    day, clock = re.split(r"(?=[ T]\d\d?:\d\d)|$", next(iter(cells), ""), maxsplit=1)
    between = re.sub(r"\d|%", "", day)[:1]
    ending = clock[:1] + ":".join(["%H", "%M", "%S"][: clock.count(":") + 1]) if clock else ""
    if len(day) < 5:  # strptime would take even 1999 for 1 September 2009
        return {}
    found = {}
    for order in ("dmY", "mdY", "Ymd", "dmy", "mdy", "ymd", "mY", "Ym"):
        spelling = between.join(f"%{part}" for part in order) + ending
        dates = by_format(cells, spelling)
        if dates.dt.year.between(1800, 2200).all():
            found[f"{cells.iloc[0]} as {dates.iloc[0]:%d %B %Y} ({spelling})"] = spelling
    return found
