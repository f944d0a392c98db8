"""Find a table's columns by name, and take numbers, categories or dates from them."""

import unicodedata
from collections.abc import Hashable, Mapping, Sequence
from statistics import mode
from typing import Any

import numpy as np
import pandas as pd

from coolant.core.checks import Array
from coolant.tables.dates import by_format, is_date, to_dates
from coolant.tables.original import line_of, original_cells
from coolant.tables.spelling import (
    MISSING,
    TRUTHS,
    AmbiguousError,
    as_written,
    decimal_marks,
    is_number,
    to_floats,
    without_unit,
)

Reading = Mapping[str, Any]
"""How to read one column. It is plain JSON, so that a model can keep it.

`kind` is "numbers", "categories" or "dates". It may also have the values that are `missing`, the
words that mean `zero`, the `unit` written in its cells, and the `format` of its dates.
"""


def check_table(table: object) -> None:
    """Refuse what is not a DataFrame, such as the name of a file."""
    if not isinstance(table, pd.DataFrame):
        raise ValueError(
            f"table must be a DataFrame, not a {type(table).__name__}. "
            "Read a file with coolant.read_table first."
        )


def plain_name(name: Hashable) -> str:
    """A name without its letter case and stray spaces."""
    text = unicodedata.normalize("NFKC", str(name)).replace("İ", "i").replace("ı", "i")
    return " ".join(text.casefold().split())


def find_column(table: pd.DataFrame, name: Hashable) -> Hashable:
    """The column called `name`, whatever its letter case and stray spaces."""
    if not isinstance(name, Hashable):
        raise ValueError(f"Give the name of one column, not a {type(name).__name__}.")
    if table.columns.is_unique and isinstance(name, str) and name in table.columns:
        return name
    found = [column for column in table.columns if plain_name(column) == plain_name(name)]
    if len(found) > 1:
        raise ValueError(f"{name!r} could be any of the columns {found}. Rename all but one.")
    if not found:
        shown = ", ".join(repr(str(column)) for column in table.columns[:120])
        shown += ", ..." if table.shape[1] > 120 else "."
        advice = "" if shown.isascii() else " If their letters look wrong, choose another encoding."
        raise ValueError(f"No column is called {name!r}. The columns are: {shown}{advice}")
    return found[0]


def kind_of(column: pd.Series) -> str:
    """What most of a column holds: "numbers", "dates" or "categories"."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return "categories"
    typed_kind = _typed_kind(column)
    if typed_kind:
        return typed_kind
    where, cells = different_cells(column)
    rows = pd.Series(np.bincount(where[where >= 0]))[~cells.isin(MISSING)].nlargest(200)
    commonest = cells[rows.index].tolist()
    are_numbers = [is_number(c) or c.lower() in TRUTHS for c in without_unit(commonest)[0]]
    for kind, fits in (("numbers", are_numbers), ("dates", list(map(is_date, commonest)))):
        if 2 * sum(fits) >= len(fits) or 2 * rows[fits].sum() >= rows.sum():
            return kind  # half of the different cells, or half of the rows
    return "categories"


def _typed_kind(column: pd.Series) -> str | None:
    if column.dtype.kind == "M" or isinstance(column.dtype, pd.PeriodDtype):
        return "dates"
    return None if column.dtype.kind == "O" else "numbers"


def different_cells(column: pd.Series) -> tuple[np.ndarray, pd.Series]:
    """Each row's place among the different cells, or -1 if it is empty; and those cells as text."""
    where, different = pd.factorize(column)
    cells = [as_written(cell).strip() for cell in different.tolist()]
    return where, pd.Series(cells, dtype=object, name=column.name)


def categories(column: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Each row's place among the column's plain names, or -1 if it is empty; and those names."""
    where, cells = different_cells(column)
    plain = [plain_name(cell) or None for cell in cells]
    places, names = pd.factorize(np.array([*plain, None], object), sort=True)
    return places[where], list(names)


def read_column(
    table: pd.DataFrame, name: Hashable, reading: Reading, levels: Sequence[str] = ()
) -> tuple[pd.Series, np.ndarray]:
    """A column's values, and which of its cells are neither a value nor a gap.

    The values are floats, dates in UTC or text. Given a model's `levels`, a category that has
    become a number in a new table, such as 2.50, is matched all the same.
    """
    name = find_column(table, name)
    kind = reading["kind"]
    values = table[name]
    if kind == _typed_kind(values):
        is_unreadable = np.zeros(len(table), bool)
    else:
        values, is_unreadable = _from_text(as_text(table, name), reading, levels)
    if kind == "dates":
        return _in_utc(values), is_unreadable
    if kind == "categories":
        return values, is_unreadable
    if values.dtype.kind == "m":
        values = values.dt.total_seconds()
    floats = values.to_numpy(float, na_value=np.nan)
    is_gap = np.isin(floats, to_floats(reading.get("missing", []), "."))
    is_unreadable |= np.isinf(floats) & ~is_gap
    if len({reading.get("unit"), unit_of(table, name)} - {None, ""}) > 1:  # MW for kW
        is_unreadable |= ~np.isnan(floats)
    floats = np.where(is_gap | is_unreadable, np.nan, floats)
    return pd.Series(floats, table.index, name=name), is_unreadable


def as_text(table: pd.DataFrame, name: Hashable) -> pd.Series:
    """A column, with the file's own cells if reading has changed how they are spelt."""
    column = table[name]
    if column.dtype.kind in "Oi" and name not in table.attrs.get("cell_units", {}):
        return column
    return original_cells(table[[name]])[name]


def unit_of(table: pd.DataFrame, name: Hashable) -> str:
    """The unit that is written in a column's cells, if any."""
    column = table[name]
    if column.dtype.kind == "O":
        return without_unit(different_cells(column)[1].tolist())[1]
    return table.attrs.get("cell_units", {}).get(name, "")


def _from_text(
    column: pd.Series, reading: Reading, levels: Sequence[str]
) -> tuple[pd.Series, np.ndarray]:
    kind = reading["kind"]
    where, cells = different_cells(column)
    gaps = {"", *reading.get("missing", [])} | (set() if kind == "categories" else MISSING)
    cells = cells[~cells.isin(gaps)]
    if kind == "numbers":
        values = _numbers_in(cells.replace(reading.get("zero", []), "0"), column.attrs)
    elif kind == "dates" and len(cells):
        spelling = reading.get("format")
        values = by_format(cells, spelling) if spelling else to_dates(cells)
    elif column.dtype.kind in "iuf":
        as_numbers = map(as_written, to_floats(without_unit(list(levels))[0], "."))
        values = cells.replace(dict(zip(as_numbers, levels, strict=True)))
    else:
        values = cells
    is_unreadable = np.isin(where, values.index[values.isna()])
    values = values.reindex(where).set_axis(column.index)
    values.name = column.name
    return values, is_unreadable


def _numbers_in(cells: pd.Series, attrs: Mapping[Any, Any]) -> pd.Series:
    written = without_unit(cells.tolist())[0]
    mark = mode(decimal_marks(written) or [attrs.get("decimal", "")])
    if mark not in (".", ","):  # nothing tells what 1,234 is, so it is left unread
        written = [cell.replace(",", "?") for cell in written]
        mark = "."
    values = pd.Series(to_floats(written, mark), cells.index, float)
    return values.fillna(cells.str.lower().map(TRUTHS).astype(float))


def _in_utc(values: pd.Series) -> pd.Series:
    if isinstance(values.dtype, pd.PeriodDtype):
        values = values.dt.to_timestamp()
    return pd.to_datetime(values, utc=True, cache=False).dt.tz_localize(None).dt.as_unit("us")


def describe_cells(table: pd.DataFrame, name: Hashable, faulty: np.ndarray, fault: str) -> str:
    """A sentence that names the first faulty cell of a column, and counts the rest."""
    first = int(faulty.argmax())
    cell = table[name].iloc[first]
    line = line_of(table, name, first)
    place = f"row {table.index[first]}" + (f" (line {line} of the file)" if line else "")
    shown = repr(cell[:60]) if isinstance(cell, str) else f"the value {cell}"
    more = f" There are {faulty.sum():,} such rows." if faulty.sum() > 1 else ""
    return f"In column {name!r}, {place}, {shown} {fault}.{more}"


def numbers(table: pd.DataFrame, names: Sequence[Hashable], *, complete: bool = False) -> Array:
    """The named columns as floats, with NaN where a value is missing.

    Text or infinity is an error that names its column and row. So is a gap, if `complete`.
    """
    result = np.empty((len(table), len(names)))
    for position, name in enumerate(names):
        values = _readable(table, name, "numbers", "is not a number")
        if complete and values.hasnans:
            fact = describe_cells(table, values.name, values.isna().to_numpy(), "is missing")
            raise ValueError(f"{fact} Fill it in, or leave that row out.")
        result[:, position] = values
    return result


def times(table: pd.DataFrame, name: Hashable) -> pd.Series:
    """The named column, with any text as dates. Other text is an error that names its row."""
    column = table[find_column(table, name)]
    try:
        return column if _typed_kind(column) else _readable(table, name, "dates", "is not a date")
    except AmbiguousError as error:
        raise ValueError(f"{error.question} Write the dates as 2024-01-31.") from None


def _readable(table: pd.DataFrame, name: Hashable, kind: str, fault: str) -> pd.Series:
    values, is_unreadable = read_column(table, name, {"kind": kind})
    if is_unreadable.any():
        fact = describe_cells(table, values.name, is_unreadable, fault)
        raise ValueError(f"{fact} Correct or empty such cells, or choose another column.")
    return values
