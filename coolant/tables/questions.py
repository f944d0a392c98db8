"""What `split` asks about the columns that were chosen. A wrong suspicion costs one question."""

import re
import warnings
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from coolant.tables.answers import Answers
from coolant.tables.columns import (
    Reading,
    as_text,
    describe_cells,
    different_cells,
    find_column,
    kind_of,
    read_column,
    unit_of,
)
from coolant.tables.dates import ORDERS, fitting_formats, is_sorted
from coolant.tables.doubts import are_too_many_copies, likely_codes, starts_again
from coolant.tables.spelling import MISSING, AmbiguousError, Arguments, as_written
from coolant.tables.totals import likely_totals

MAX_LEVELS = 200
_DURATION = r"(\d+):(\d\d)(?::(\d\d(?:\.\d+)?))?"


def rows_to_drop(
    table: pd.DataFrame, names: Sequence[Hashable], answers: Answers, *, at_random: bool
) -> dict[str, np.ndarray]:
    """Ask about totals and copies among the rows. Returns those to leave out, under each reason."""
    names = [find_column(table, name) for name in names]
    dropped = {}
    is_total = np.zeros(len(table), bool)
    if "totals" not in answers.given("keep"):
        is_total = _likely_totals(table, names, answers)
    if is_total.any():
        if "totals" not in answers.given("drop"):
            cells = ", ".join(map(as_written, table.iloc[is_total.argmax()].dropna().iloc[:6]))
            more = f" There are {is_total.sum():,} such rows." if is_total.sum() > 1 else ""
            raise AmbiguousError(
                f"Row {table.index[is_total][0]} ({cells[:80]}) looks like a total or another "
                f"summary of the rows, but it does not prove to be one.{more} Is it a total?",
                {"a total, to leave out": {"drop": ["totals"]}, "a real row": {"keep": ["totals"]}},
            )
        dropped["a total"] = is_total

    rows = table[list(dict.fromkeys(names))]
    if "copies" in answers.given("drop"):
        dropped["a copy of an earlier row"] = rows.duplicated().to_numpy() & ~is_total
        return dropped
    rows = rows.dropna(thresh=rows.shape[1] // 2 + 1)  # nearly empty rows are all alike
    if at_random and "copies" not in answers.given("keep") and are_too_many_copies(rows):
        raise AmbiguousError(
            f"{rows.duplicated().sum():,} of {len(table):,} rows are exact copies of earlier "
            "rows in the chosen columns, far more than chance gives. A random split would test "
            "on rows that it has trained on. Were they pasted in more than once?",
            {
                "copies, to leave out": {"drop": ["copies"]},
                "separate observations": {"keep": ["copies"]},
            },
        )
    return dropped


def _likely_totals(table: pd.DataFrame, names: list[Hashable], answers: Answers) -> np.ndarray:
    columns = []
    for name in names:
        if kind_of(table[name]) == "numbers":
            reading = {"kind": "numbers", "missing": answers.given("missing", name)}
            column = read_column(table, name, reading)[0].to_numpy()
            is_code = np.isin(column, list(likely_codes(column)))  # that is another question
            columns.append(np.where(is_code, np.nan, column))
    values = np.array(columns).T
    table = pd.DataFrame(table)  # without its attrs, which pandas would copy at every step
    is_total = np.zeros(len(table), bool)
    with warnings.catch_warnings(action="ignore"):  # of columns that are empty
        while columns and (lines := likely_totals(table, values)):
            is_total[np.flatnonzero(~is_total)[lines]] = True
            table = table.iloc[np.delete(np.arange(len(table)), lines)]
            values = np.delete(values, lines, axis=0)
    return is_total


def how_to_read(
    table: pd.DataFrame, name: Hashable, answers: Answers, *, target: bool = False
) -> dict[str, Any]:
    """The `Reading` of a chosen column, once nothing in it is in doubt. A target is numbers."""
    name = find_column(table, name)
    found = kind_of(table[name])
    reading: dict[str, Any] = {"kind": found, "missing": answers.given("missing", name)}
    if target:
        reading["kind"] = "numbers"
    elif str(name) in answers.dates:
        reading["kind"] = "dates"
    elif str(name) in answers.text:
        reading["kind"] = "categories"

    if reading["kind"] == "dates":
        reading["format"] = _date_format(table, name, answers)
    if reading["kind"] == "numbers":
        reading["zero"] = answers.given("zero", name)
        reading["unit"] = unit_of(table, name)
    if reading["kind"] == "categories":
        return reading
    values, is_unreadable = _read_or_ask(table, name, reading)
    if is_unreadable.any():
        raise _about_strays(table, name, reading, is_unreadable, target)
    kept = answers.given("keep", name)
    if reading["kind"] == "numbers" and "codes" not in kept:
        for code in likely_codes(values.to_numpy()):
            if as_written(code) not in kept:
                raise _about_code(table, values, code)
    return reading


def _date_format(table: pd.DataFrame, name: Hashable, answers: Answers) -> str | None:
    labels = {order: label for label, order in ORDERS.items()}
    return answers.dates.get(str(name), labels.get(table.attrs.get("dayfirst")))


def _read_or_ask(
    table: pd.DataFrame, name: Hashable, reading: Reading
) -> tuple[pd.Series, np.ndarray]:
    try:
        return read_column(table, name, reading)
    except AmbiguousError as error:  # its answers are those of read_table
        ways = {label: {"dates": {str(name): label}} for label in error.answers}
        raise AmbiguousError(error.question, ways) from None


def _about_code(table: pd.DataFrame, values: pd.Series, code: float) -> AmbiguousError:
    others = values[values != code]
    count = (values == code).sum()
    shown = int(code) if code.is_integer() and abs(code) < 1e15 else code
    # The answer is for every column, unless the value is an ordinary one in another.
    rivals = (c.to_numpy(float, na_value=np.nan) for _, c in table.items() if c.dtype.kind in "iuf")
    is_ordinary = any(code in column and code not in likely_codes(column) for column in rivals)
    entry = (str(values.name), shown) if is_ordinary else shown
    return AmbiguousError(
        f"In column {values.name!r}, {shown} comes in {count:,} of {len(values):,} rows, and the "
        f"other values run from {others.min():g} to {others.max():g}. Does it mean no reading?",
        {"no reading": {"missing": [entry]}, "a real value": {"keep": [entry]}},
    )


def _about_strays(
    table: pd.DataFrame, name: Hashable, reading: Reading, is_stray: np.ndarray, target: bool
) -> ValueError:
    """The question about cells that are not what the rest of their column is."""
    column = table[name]
    kind = reading["kind"].removesuffix("s")
    words = different_cells(column[is_stray])[1].unique().tolist()
    if column.dtype.kind == "f" and kind == "number":
        return ValueError(
            f"{describe_cells(table, name, is_stray, 'is infinite')} Correct or empty such cells."
        )
    fact = describe_cells(table, name, is_stray, f"is not a {kind}")
    if kind == "date" and 2 * is_stray.sum() > column.count():
        return _about_format(table, name, fact, {})
    if kind_of(column) != "numbers" and kind == "number":
        return ValueError(
            f"{fact} The target must hold numbers. To predict a category, such as yes or no, is "
            "classification: see chapter 18, 18_classification."
        )
    if len(words) <= 5:  # one at a time, since each may have its own meaning
        words = words[:1]
    label = repr(words[0]) if len(words) == 1 else f"all {len(words):,} such cells"
    ways: dict[str, Arguments] = {f"{label} to mean no reading": {"missing": words}}
    if kind == "number" and not re.search(r"\d", "".join(words)):
        ways[f"{label} to mean zero"] = {"zero": words}
    if (
        kind == "number"
        and not target
        and column.nunique() <= min(max(column.count() / 2, 3), MAX_LEVELS)
    ):
        ways["categories"] = {"text": [str(name)]}
    return AmbiguousError(f"{fact} What does it mean?", ways)


def _about_format(
    table: pd.DataFrame, name: Hashable, fact: str, others: dict[str, Arguments]
) -> ValueError:
    """The question of how a column's dates are written, with the formats that fit."""
    ways = {
        label: {"dates": {str(name): spelling}} for label, spelling in _formats(table, name).items()
    }
    question = f"{fact} If it holds dates, how are they written?"
    return AmbiguousError(question, ways | others, str(name))


def _formats(table: pd.DataFrame, name: Hashable) -> dict[str, str]:
    cells = different_cells(as_text(table, name))[1]
    cells = cells[~cells.isin(MISSING)]
    return fitting_formats(cells) if len(cells) else {}


def time_column(table: pd.DataFrame, name: Hashable, answers: Answers) -> pd.Series:
    """The column to split by, as dates, durations or numbers that sort in the order of time."""
    name = find_column(table, name)
    column = table[name]
    if column.dtype.kind == "m":
        return column
    if str(name) in answers.dates or kind_of(column) == "dates":
        return read_column(table, name, how_to_read(table, name, replace(answers, text=set())))[0]
    reading = {"kind": "numbers", "missing": answers.given("missing", name)}
    moments, is_unreadable = read_column(table, name, reading)
    if is_unreadable.any() and column.dtype.kind == "O":
        hours, minutes, seconds = (
            column.astype(str).str.extract(f"^{_DURATION}$").astype(float).to_numpy().T
        )
        moments = moments.fillna(
            pd.Series(3600 * hours + 60 * minutes + np.nan_to_num(seconds), table.index)
        )
        is_unreadable &= moments.isna().to_numpy()
    if 2 * is_unreadable.sum() > column.count():
        fact = describe_cells(table, name, is_unreadable, "is neither a date nor a number")
        raise _about_format(table, name, fact, {})
    if is_unreadable.any():
        raise _about_strays(table, name, reading, is_unreadable, target=True)
    if is_sorted(moments) or "order" in answers.given("keep"):
        return moments
    as_numbers = {"numbers that rise with time": {"keep": ["order"]}}
    if starts_again(moments.dropna().to_numpy()):
        fact = (
            f"Column {name!r} starts again down the file, as a month does each year. If so, it "
            "does not tell which rows are later: split by whole dates or by the year."
        )
        raise _about_format(table, name, fact, as_numbers)
    if any(not spelling.startswith("%Y") for spelling in _formats(table, name).values()):
        fact = f"The numbers in column {name!r} are out of order, and could be dates."
        raise _about_format(table, name, fact, as_numbers)
    return moments
