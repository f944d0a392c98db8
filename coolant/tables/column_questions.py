"""What `split` asks about each chosen column. A wrong suspicion costs only one question."""

import re

import numpy as np
import pandas as pd

from coolant.core.checks import Array
from coolant.tables.arguments import Answers
from coolant.tables.cells import Cells
from coolant.tables.columns import Column, Reading
from coolant.tables.dates import ORDERS, fitting_formats, is_sorted
from coolant.tables.missing_codes import likely_codes
from coolant.tables.spelling import MISSING, AmbiguousError, Arguments, as_written

MAX_LEVELS = 200
FEW_WORDS = 5
"""Up to this many stray words are asked about one at a time: each may have its own meaning."""


def read_input(column: Column, answers: Answers) -> tuple[Reading, np.ndarray]:
    """How to read an input, and its values, once nothing in it is in doubt."""
    is_text = column.name in answers.text
    if column.name in answers.dates or (column.kind == "dates" and not is_text):
        return _read_dates(column, answers)
    if column.kind == "numbers" and not is_text:
        return read_numbers(column, answers, is_target=False)
    looks_like_time = re.fullmatch(r"\d+ [\d :]{4,}", str(column.series.iloc[0]))
    if looks_like_time and not is_text and _formats(column):
        raise _about_format(column, f"Column {column.name!r} has digits and spaces.")
    reading = {"kind": "categories", "missing": answers.given("missing", column.name)}
    return reading, column.read(reading)[0]


def read_numbers(column: Column, answers: Answers, *, is_target: bool) -> tuple[Reading, Array]:
    """How to read a column of numbers, and its values. Asks about stray words and codes."""
    reading = {
        "kind": "numbers",
        "missing": answers.given("missing", column.name),
        "zero": answers.given("zero", column.name),
        "unit": column.unit,
    }
    values, is_stray = column.read(reading)
    if is_stray.any() and column.kind != "numbers":
        raise ValueError(
            f"{column.describe(is_stray, 'is not a number')} A target must be numbers. "
            "To predict a category is classification: see chapter 18, 18_classification."
        )
    if is_stray.any():
        raise _about_strays(column, is_stray, "number", may_be_text=not is_target)
    kept = answers.given("keep", column.name)
    if "codes" not in kept:
        for code in likely_codes(values):
            if as_written(code) not in kept:
                raise _about_code(column, values, code)
    return reading, values


def _read_dates(column: Column, answers: Answers) -> tuple[Reading, np.ndarray]:
    label_of = {order: label for label, order in ORDERS.items()}
    order_of_file = label_of.get(column.table.attrs.get("dayfirst", ""))
    reading = {
        "kind": "dates",
        "missing": answers.given("missing", column.name),
        "format": answers.dates.get(column.name, order_of_file),
    }
    try:
        values, is_stray = column.read(reading)
    except AmbiguousError as error:  # its answers are those of read_table
        ways = {label: {"dates": {column.name: label}} for label in error.answers}
        raise AmbiguousError(error.question, ways) from None
    if _are_most(is_stray, values):
        raise _about_format(column, column.describe(is_stray, "is not a date"))
    if is_stray.any():
        raise _about_strays(column, is_stray, "date")
    return reading, values


def read_time(column: Column, answers: Answers) -> Array:
    """The column to split by, as numbers that rise with time. A gap is NaN."""
    if column.series.dtype.kind == "m":
        return column.series.to_numpy("timedelta64[us]") / np.timedelta64(1, "us")
    if column.name in answers.dates or column.kind == "dates":
        _, dates = _read_dates(column, answers)
        return (dates - np.datetime64("1970")) / np.timedelta64(1, "us")

    missing = answers.given("missing", column.name)
    moments, is_stray = column.read({"kind": "numbers", "missing": missing})
    if _are_most(is_stray, moments):
        moments = _clocks_in_seconds(column.cells)
        is_stray &= np.isnan(moments)
    if _are_most(is_stray, moments):
        raise _about_format(column, column.describe(is_stray, "is neither a date nor a number"))
    if is_stray.any():
        raise _about_strays(column, is_stray, "time")
    if not is_sorted(moments) and "order" not in answers.given("keep"):
        _ask_about_order(column, moments[~np.isnan(moments)])
    return moments


def _are_most(is_stray: np.ndarray, values: np.ndarray) -> bool:
    """Whether more cells were unreadable than were read."""
    return bool(is_stray.sum() > pd.notna(values).sum())


def _clocks_in_seconds(cells: Cells) -> Array:
    """Cells such as 27:30 or 08:15:00 in seconds, and NaN for any other."""
    clocks = [re.sub(r"^(\d+:\d\d)$", r"\1:00", c) if ":" in c else "" for c in cells.distinct]
    return cells.for_rows(pd.to_timedelta(clocks, errors="coerce").total_seconds().to_numpy())


def _ask_about_order(column: Column, moments: Array) -> None:
    """Ask if numbers that are out of order may not rise with time."""
    steps = np.diff(moments)
    fewer, more = sorted([np.sum(steps > 0), np.sum(steps < 0)])
    if more >= 3 * fewer:  # they mostly run one way, and then jump back
        fact = (
            f"Column {column.name!r} starts again down the file, as a month does each year. If "
            "so, it does not tell which rows are later: split by whole dates or by the year."
        )
    elif any(not spelling.startswith("%Y") for spelling in _formats(column).values()):
        fact = f"The numbers in column {column.name!r} are out of order, and could be dates."
    else:
        return
    raise _about_format(column, fact, {"numbers that rise with time": {"keep": ["order"]}})


def _about_code(column: Column, values: Array, code: float) -> AmbiguousError:
    others = values[values != code]
    shown = int(code) if code.is_integer() and abs(code) < 1e15 else code
    # The answer is for every column, unless the value is an ordinary one in another.
    rivals = (rival.read({"kind": "numbers"})[0] for rival in _others(column, "numbers"))
    is_ordinary = any(code in rival and code not in likely_codes(rival) for rival in rivals)
    entry = (column.name, shown) if is_ordinary else shown
    return AmbiguousError(
        f"In column {column.name!r}, {shown} comes in {np.sum(values == code):,} of "
        f"{len(values):,} rows, and the other values run from {np.nanmin(others):g} to "
        f"{np.nanmax(others):g}. Does it mean no reading?",
        {"no reading": {"missing": [entry]}, "a real value": {"keep": [entry]}},
    )


def _about_strays(
    column: Column, is_stray: np.ndarray, kind: str, *, may_be_text: bool = False
) -> AmbiguousError:
    """The question about cells that are not what the rest of their column is."""
    series = column.series
    fault = "is infinite" if series.dtype.kind == "f" and kind != "date" else f"is not a {kind}"
    words = list(dict.fromkeys(Cells.of(series[is_stray]).distinct))
    if len(words) <= FEW_WORDS:
        words = words[:1]
    which = "" if len(words) == 1 else f" (all {len(words):,} such words)"
    # The answer is for every column, unless the word is a category in another.
    levels = {cell for rival in _others(column, "categories") for cell in rival.cells.distinct}
    entries = [(column.name, word) if word in levels else word for word in words]
    ways: dict[str, Arguments] = {f"no reading{which}": {"missing": entries}}
    if kind == "number" and series.dtype.kind == "O" and not re.search(r"\d", "".join(words)):
        ways[f"zero{which}"] = {"zero": words}
    if may_be_text and series.nunique() <= min(series.count() / 2, MAX_LEVELS):
        ways["a category"] = {"text": [column.name]}
    return AmbiguousError(f"{column.describe(is_stray, fault)} What does it mean?", ways)


def _others(column: Column, kind: str) -> list[Column]:
    """The other columns of its table that hold this kind of value."""
    every = [Column(series, column.table) for _, series in pd.DataFrame(column.table).items()]
    return [other for other in every if other.name != column.name and other.kind == kind]


def _about_format(
    column: Column, fact: str, others: dict[str, Arguments] | None = None
) -> AmbiguousError:
    """The question of how a column's dates are written, with the formats that fit."""
    formats = _formats(column).items()
    ways = {label: {"dates": {column.name: spelling}} for label, spelling in formats}
    question = f"{fact} If it holds dates, how are they written?"
    return AmbiguousError(question, {**ways, **(others or {})}, column.name)


def _formats(column: Column) -> dict[str, str]:
    return fitting_formats(column.written.without(MISSING).distinct)
