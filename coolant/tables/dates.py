"""Turn text into dates, where only one reading of the whole column makes sense."""

import re
from functools import cache

import numpy as np
import pandas as pd

from coolant.tables.spelling import AmbiguousError, one_of, sample_of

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

_NO_DAY = "0-0-0"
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


def to_dates(cells: list[str], name: str, dayfirst: bool | str | None = None) -> pd.DatetimeIndex:
    """The text of column `name` as dates, and NaT for what is none. Zones are turned into UTC."""
    if not cells:
        return pd.DatetimeIndex([])
    matches = map(_DATE.fullmatch, cells)
    pairs = [found.groups("0:00") if found else (_NO_DAY, "0:00") for found in matches]
    # A long log has few different days and times of day, so each is read only once.
    pieces = np.array(pairs, object)
    day_of_cell, days = pd.factorize(pieces[:, 0])
    clock_of_cell, clocks = pd.factorize(pieces[:, 1])
    moments = _days(days, name, dayfirst)[day_of_cell] + _since_midnight(clocks)[clock_of_cell]
    has_zone = re.search(r":\d\d.*(?:Z|UTC|GMT|[-+]\d)", "\n".join(clocks))
    return pd.DatetimeIndex(moments, tz="UTC" if has_zone else None)


def _since_midnight(clocks: np.ndarray) -> np.ndarray:
    # In "UTC+02:00" pandas would read the sign backwards.
    times = ["1970-01-01 " + re.sub(r" ?(UTC|GMT)(?=[-+])", "", clock) for clock in clocks]
    times = [time.replace("01 24:00", "02 00:00") for time in times]
    moments = pd.to_datetime(times, format="mixed", errors="coerce", utc=True)
    return moments.to_numpy("datetime64[us]") - np.datetime64("1970")


def _days(written: np.ndarray, name: str, dayfirst: bool | str | None) -> np.ndarray:
    """Read each day in every order, and keep the order that fits the most. Ask if two do."""
    parts, is_open = map(np.array, zip(*map(_parts, written), strict=True))
    readings = {
        label: _calendar(np.where(is_open[:, None], parts[:, _PLACES[order]], parts))
        for label, order in ORDERS.items()
        if dayfirst in (None, order)
    }
    failures = {label: np.isnat(days).sum() for label, days in readings.items()}
    orders = [label for label in readings if failures[label] == min(failures.values())]
    best = readings[orders[0]]
    if orders[0] == "the day first" and all("." in day for day in written[is_open]):
        orders = [label for label in orders if label != "the month first"]  # nobody writes so
    if "the year first" in orders[1:] and _is_scattered(readings["the year first"], best):
        orders.remove("the year first")
    differ = np.any([readings[label] != best for label in orders], axis=0) & ~np.isnat(best)
    if differ.any():
        raise AmbiguousError(
            f"In column {name!r}, does {written[differ][0]} have {' or '.join(orders)}?",
            one_of("dayfirst", {label: ORDERS[label] for label in orders}),
        )
    return best


def _is_scattered(rival: np.ndarray, days: np.ndarray) -> bool:
    """Whether `rival` has taken days for years: it spans decades, and is in no better order."""
    rival = rival[~np.isnat(rival)]
    days = days[~np.isnat(days)]
    if (rival == rival.astype("datetime64[M]")).all():  # the first of each month is a real habit
        return False
    return np.ptp(rival) >= 3 * np.ptp(days) and is_sorted(days) >= is_sorted(rival)


def is_sorted(values: np.ndarray) -> bool:
    """Whether the numbers or dates only rise, or only fall. Gaps do not count."""
    known = values[~np.isnan(values)]
    return bool((known[1:] >= known[:-1]).all() or (known[1:] <= known[:-1]).all())


def _parts(day: str) -> tuple[list[int], bool]:
    """Year, month and day, and False. Or, if their order is open, as they stand, and True."""
    digits = re.findall(r"\d+", day)
    month = named_month(day)
    if month is not None:
        return [int(digits[-1]), month, int(digits[0]) if digits[1:] else 1], False
    if len(digits) == 2:  # a month and its year
        digits = [*sorted(digits, key=len, reverse=True), "1"]
    return list(map(int, digits)), len(digits[0]) < 4 and day != _NO_DAY


def _calendar(parts: np.ndarray) -> np.ndarray:
    """Dates from rows of year, month and day. Short years go where they lie closest together."""
    year, month, day = parts.T
    short = np.unique(year[(year < 100) & (month > 0)])
    if len(short):
        gaps = np.diff(short, append=short[0] + 100)
        latest = short[gaps == gaps.max()][-1]
        century = (2000 if latest < 50 else 1900) - 100 * (year > latest)
        year = np.where(year < 100, year + century, year)
    months = (12 * (year - 1970) + month - 1).astype("datetime64[M]")
    days = months + (day - 1).astype("timedelta64[D]")
    exists = (year > 0) & (month >= 1) & (month <= 12) & (days.astype("datetime64[M]") == months)
    return np.where(exists, days, np.datetime64("NaT")).astype("datetime64[us]")


def by_format(cells: list[str], name: str, spelling: str) -> pd.DatetimeIndex:
    """Text as dates. `spelling` is a format such as "%d%m%y", or a label in `ORDERS`."""
    if spelling in ORDERS:
        return to_dates(cells, name, ORDERS[spelling])
    return _strptime(cells, spelling)


def _strptime(cells: list[str], spelling: str) -> pd.DatetimeIndex:
    has_lost_zero = re.compile(r"\d(\d\d){2,}").fullmatch  # as 050321 does on becoming a number
    whole = [f"0{cell}" if has_lost_zero(cell) else cell for cell in cells]
    try:
        return pd.to_datetime(whole, format=spelling, errors="coerce", utc=True)
    except (ValueError, re.error) as error:
        raise ValueError(f"In dates, {spelling!r} is not a format: {error}.") from None


def fitting_formats(cells: list[str]) -> dict[str, str]:
    """The formats of digits that fit all these cells, each under what it makes of the first."""
    first = cells[0] if cells else ""
    day, clock = re.split(r"(?=[ T]\d\d?:\d\d)|$", first, maxsplit=1)
    if len(day) < 5:  # strptime would take even 1999 for 1 September 2009
        return {}
    between = re.sub(r"\d|%", "", day)[:1]
    ending = clock[:1] + ":".join(["%H", "%M", "%S"][: clock.count(":") + 1]) if clock else ""
    found = {}
    for order in ("dmY", "mdY", "Ymd", "dmy", "mdy", "ymd", "mY", "Ym"):
        spelling = between.join(f"%{part}" for part in order) + ending
        # Most formats fail on a sample, which is quicker.
        if _all_fit(sample_of(cells), spelling) and _all_fit(cells, spelling):
            found[f"{first} as {_strptime([first], spelling)[0]:%d %B %Y} ({spelling})"] = spelling
    return found


def _all_fit(cells: list[str], spelling: str) -> bool:
    years = _strptime(cells, spelling).year
    return bool(((years >= 1800) & (years <= 2200)).all())
