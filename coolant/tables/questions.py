"""What `split` asks about the columns that were chosen. A wrong suspicion costs one question."""

import re
import warnings
from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from coolant.tables.answers import Answers
from coolant.tables.columns import (
    as_text,
    describe_cells,
    different_cells,
    kind_of,
    read_column,
    unit_of,
)
from coolant.tables.dates import ORDERS, fitting_formats, is_sorted
from coolant.tables.doubts import are_too_many_copies, likely_codes, starts_again
from coolant.tables.spelling import MISSING, AmbiguousError, Arguments, as_written
from coolant.tables.totals import likely_totals

MAX_LEVELS = 200
FEW_WORDS = 5
"""Up to this many stray words are asked about one at a time: each may have its own meaning."""


def rows_to_drop(
    table: pd.DataFrame, names: list[Hashable], answers: Answers, *, at_random: bool
) -> dict[str, np.ndarray]:
    """Ask about totals and copies in these columns. Returns the rows to leave out, by reason."""
    kept = answers.given("keep")
    to_drop = answers.given("drop")
    dropped = {}
    is_total = np.zeros(len(table), bool)
    if "totals" in to_drop or "totals" not in kept:
        is_total = dropped["a total"] = _likely_totals(table, names, answers)
    if is_total.any() and "totals" not in to_drop:
        row = table.iloc[is_total.argmax()].dropna()
        more = f" There are {is_total.sum():,} such rows." if is_total.sum() > 1 else ""
        raise AmbiguousError(
            f"Row {row.name} ({', '.join(map(as_written, row))[:60]}) looks like a total or "
            f"another summary of the rows, but the numbers do not prove it.{more} Is it one?",
            {"a total, to leave out": {"drop": ["totals"]}, "a real row": {"keep": ["totals"]}},
        )

    # Rows that are mostly empty are alike without being copies.
    is_filled = table[names].notna().to_numpy().sum(axis=1) > len(names) / 2
    rows = table.loc[is_filled, names]
    if "copies" in to_drop:
        dropped["a copy of an earlier row"] = table.duplicated(names).to_numpy() & is_filled
    elif at_random and "copies" not in kept and are_too_many_copies(rows):
        raise AmbiguousError(
            f"{rows.duplicated().sum():,} of {len(table):,} rows are exact copies of earlier "
            "rows in the chosen columns, far more than chance gives. A random split would test "
            "on rows that it has trained on. Were they pasted in more than once?",
            {"copies, to leave out": {"drop": ["copies"]}, "real rows": {"keep": ["copies"]}},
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
    # Labelled by position, and without the attrs that pandas would copy at every step.
    rest = pd.DataFrame(table).reset_index(drop=True)
    is_total = np.zeros(len(table), bool)
    with warnings.catch_warnings(action="ignore"):  # of columns that are empty
        while values.size and (lines := likely_totals(rest, values)):
            is_total[rest.index[lines]] = True
            rest = rest.drop(rest.index[lines])
            values = np.delete(values, lines, axis=0)
    return is_total


def how_to_read(
    table: pd.DataFrame, name: Hashable, answers: Answers, *, target: bool = False
) -> dict[str, Any]:
    """The `Reading` of a chosen column, once nothing in it is in doubt. A target is numbers."""
    kind = kind_of(table[name])
    missing = answers.given("missing", name)
    is_text = str(name) in answers.text
    if not target and (str(name) in answers.dates or (kind == "dates" and not is_text)):
        return _how_to_read_dates(table, name, answers)
    if not target and (kind == "categories" or is_text):
        looks_like_time = re.fullmatch(r"\d+ [\d :]{4,}", str(table[name].iloc[0]))
        if looks_like_time and not is_text and _formats(table, name):
            raise _about_format(table, name, f"Column {name!r} has digits and spaces.")
        return {"kind": "categories", "missing": missing}

    zero = answers.given("zero", name)
    reading = {"kind": "numbers", "missing": missing, "zero": zero, "unit": unit_of(table, name)}
    values, is_stray = read_column(table, name, reading)
    if is_stray.any() and kind != "numbers":
        raise ValueError(
            f"{describe_cells(table, name, is_stray, 'is not a number')} A target must be numbers. "
            "To predict a category is classification: see chapter 18, 18_classification."
        )
    if is_stray.any():
        raise _about_strays(table, name, is_stray, may_be_text=not target)
    kept = answers.given("keep", name)
    for code in likely_codes(values.to_numpy()):
        if "codes" not in kept and as_written(code) not in kept:
            raise _about_code(table, values, code)
    return reading


def _how_to_read_dates(table: pd.DataFrame, name: Hashable, answers: Answers) -> dict[str, Any]:
    label_of = {order: label for label, order in ORDERS.items()}
    order_of_file = label_of.get(table.attrs.get("dayfirst", ""))
    spelling = answers.dates.get(str(name), order_of_file)
    reading = {"kind": "dates", "missing": answers.given("missing", name), "format": spelling}
    try:
        values, is_stray = read_column(table, name, reading)
    except AmbiguousError as error:  # its answers are those of read_table
        ways = {label: {"dates": {str(name): label}} for label in error.answers}
        raise AmbiguousError(error.question, ways) from None
    if is_stray.sum() > values.count():
        raise _about_format(table, name, describe_cells(table, name, is_stray, "is not a date"))
    if is_stray.any():
        raise _about_strays(table, name, is_stray, "date")
    return reading


def time_column(table: pd.DataFrame, name: Hashable, answers: Answers) -> pd.Series:
    """The column to split by, as dates, durations or numbers that sort in the order of time."""
    column = table[name]
    if column.dtype.kind == "m":
        return column
    if str(name) in answers.dates or kind_of(column) == "dates":
        return read_column(table, name, _how_to_read_dates(table, name, answers))[0]
    reading = {"kind": "numbers", "missing": answers.given("missing", name)}
    moments, is_stray = read_column(table, name, reading)
    if is_stray.sum() > moments.count():  # perhaps hours and minutes, such as 27:30
        clocks = column.astype(str).str.replace(r"^(\d+:\d\d)$", r"\1:00", regex=True)
        durations = pd.to_timedelta(clocks.where(clocks.str.contains(":")), errors="coerce")
        moments = durations.dt.total_seconds()
        is_stray = is_stray & moments.isna().to_numpy()
    if is_stray.sum() > moments.count():
        fact = describe_cells(table, name, is_stray, "is neither a date nor a number")
        raise _about_format(table, name, fact)
    if is_stray.any():
        raise _about_strays(table, name, is_stray, "time")
    if is_sorted(moments) or "order" in answers.given("keep"):
        return moments

    if starts_again(moments.dropna().to_numpy()):
        fact = (
            f"Column {name!r} starts again down the file, as a month does each year. If so, it "
            "does not tell which rows are later: split by whole dates or by the year."
        )
    elif any(not spelling.startswith("%Y") for spelling in _formats(table, name).values()):
        fact = f"The numbers in column {name!r} are out of order, and could be dates."
    else:
        return moments
    raise _about_format(table, name, fact, {"numbers that rise with time": {"keep": ["order"]}})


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
    table: pd.DataFrame,
    name: Hashable,
    is_stray: np.ndarray,
    kind: str = "number",
    may_be_text: bool = False,
) -> AmbiguousError:
    """The question about cells that are not what the rest of their column is."""
    column = table[name]
    fault = "is infinite" if column.dtype.kind == "f" and kind != "date" else f"is not a {kind}"
    words = different_cells(column[is_stray])[1].unique().tolist()
    if len(words) <= FEW_WORDS:
        words = words[:1]
    label = repr(words[0]) if len(words) == 1 else f"all {len(words):,} such words"
    ways: dict[str, Arguments] = {f"{label} to mean no reading": {"missing": words}}
    if kind == "number" and column.dtype.kind == "O" and not re.search(r"\d", "".join(words)):
        ways[f"{label} to mean zero"] = {"zero": words}
    if may_be_text and column.nunique() <= min(column.count() / 2, MAX_LEVELS):
        ways["categories"] = {"text": [str(name)]}
    return AmbiguousError(
        f"{describe_cells(table, name, is_stray, fault)} What does it mean?", ways
    )


def _about_format(
    table: pd.DataFrame, name: Hashable, fact: str, others: dict[str, Arguments] | None = None
) -> AmbiguousError:
    """The question of how a column's dates are written, with the formats that fit."""
    formats = _formats(table, name).items()
    ways = {label: {"dates": {str(name): spelling}} for label, spelling in formats}
    question = f"{fact} If it holds dates, how are they written?"
    return AmbiguousError(question, {**ways, **(others or {})}, str(name))


def _formats(table: pd.DataFrame, name: Hashable) -> dict[str, str]:
    cells = different_cells(as_text(table, name))[1]
    return fitting_formats(cells[~cells.isin(MISSING)])
