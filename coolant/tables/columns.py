"""Find a table's columns by name, and take numbers, categories or dates from them."""

import unicodedata
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import mode
from typing import Any

import numpy as np
import pandas as pd

from coolant.core.checks import Array, Indices
from coolant.tables.cells import EMPTY, Cells
from coolant.tables.dates import by_format, is_date, to_dates
from coolant.tables.file_cells import lines_in_file
from coolant.tables.spelling import (
    MISSING,
    SAMPLE_SIZE,
    TRUTHS,
    AmbiguousError,
    as_written,
    decimal_marks,
    is_number,
    to_floats,
    unit_in,
    without_unit,
)

NAMES_SHOWN = 120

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
        shown = ", ".join(repr(str(column)) for column in table.columns[:NAMES_SHOWN])
        shown += ", ..." if table.shape[1] > NAMES_SHOWN else "."
        advice = "" if shown.isascii() else " If their letters look wrong, choose another encoding."
        raise ValueError(f"No column is called {name!r}. The columns are: {shown}{advice}")
    return found[0]


@dataclass(frozen=True)
class Column:
    """One column of any DataFrame. What it works out about its cells, it works out once."""

    series: pd.Series
    table: pd.DataFrame
    """The table that it is in. Its `attrs` have what `read_table` recorded about the file."""

    @property
    def name(self) -> str:
        """Its name, as text."""
        return str(self.series.name)

    @cached_property
    def cells(self) -> Cells:
        """Its values as text."""
        return Cells.of(self.series)

    @cached_property
    def written(self) -> Cells:
        """Its cells as the file had them, if reading has changed them: 2.50, and not 2.5."""
        is_as_written = self.series.dtype.kind in "Oi" and self.name not in self._units
        lines = None if is_as_written else lines_in_file(self.series, self.table.attrs)
        if lines is None:
            return self.cells
        return Cells.of(self.table.attrs["file"].read_as_text({self.name})[self.name][lines])

    @property
    def _units(self) -> Mapping[str, str]:
        return self.table.attrs.get("cell_units", {})

    @property
    def unit(self) -> str:
        """The unit that is written in its cells, if any."""
        if self.series.dtype.kind == "O":
            return unit_in(self.cells.distinct)
        return self._units.get(self.name, "")

    @property
    def kind_of_dtype(self) -> str | None:
        """Either "numbers" or "dates", or None for text."""
        dtype = self.series.dtype
        if dtype.kind == "M" or isinstance(dtype, pd.PeriodDtype):
            return "dates"
        return None if dtype.kind == "O" else "numbers"

    @cached_property
    def kind(self) -> str:
        """What most of it holds: "numbers", "dates" or "categories"."""
        if isinstance(self.series.dtype, pd.CategoricalDtype):
            return "categories"
        if self.kind_of_dtype:
            return self.kind_of_dtype
        cells = self.cells.without(MISSING)
        counts = np.bincount(cells.places[cells.places != EMPTY])
        commonest = np.argsort(-counts, kind="stable")[:SAMPLE_SIZE]
        texts = [cells.distinct[place] for place in commonest]

        def is_most(fits: list[bool]) -> bool:
            """Whether half of the distinct cells fit, or half of the rows."""
            rows = counts[commonest]
            return sum(fits) >= len(fits) / 2 or rows[fits].sum() >= rows.sum() / 2

        if is_most([is_number(text) or text.lower() in TRUTHS for text in without_unit(texts)]):
            return "numbers"
        return "dates" if is_most([is_date(text) for text in texts]) else "categories"

    def read(self, reading: Reading, levels: Sequence[str] = ()) -> tuple[np.ndarray, np.ndarray]:
        """Its values, and which of its cells are unreadable: neither a value nor a gap.

        The values are floats, dates in UTC or text. Given a model's `levels`, a category that has
        become a number in a new table, such as 2.50, is matched all the same.
        """
        if reading["kind"] == "numbers":
            return self._numbers(reading)
        if reading["kind"] == "dates":
            return self._dates(reading)
        cells = self.written.without({"", *reading.get("missing", [])})
        names = cells.distinct
        if self.series.dtype.kind in "iuf" and self.written is self.cells:
            as_numbers = map(as_written, to_floats(without_unit(list(levels)), "."))
            level_of = dict(zip(as_numbers, levels, strict=True))
            names = [level_of.get(name, name) for name in names]
        return cells.for_rows(np.array(names, object)), np.zeros(len(self.series), bool)

    def _numbers(self, reading: Reading) -> tuple[Array, np.ndarray]:
        missing = reading.get("missing", [])
        is_unreadable = np.zeros(len(self.series), bool)
        if self.series.dtype.kind == "m":
            values = self.series.dt.total_seconds().to_numpy()
        elif self.kind_of_dtype == "numbers":
            values = self.series.to_numpy(float, na_value=np.nan)
        else:
            cells = self.written.without(MISSING.union(missing))
            zeros = set(reading.get("zero", []))
            texts = ["0" if cell in zeros else cell for cell in cells.distinct]
            floats = _numbers_in(texts, self.table.attrs.get("decimal", ""))
            values = cells.for_rows(floats)
            is_unreadable = cells.failed(floats)
        if missing:
            values = np.where(np.isin(values, to_floats(missing, ".")), np.nan, values)
        is_unreadable |= np.isinf(values)
        if reading.get("unit") and self.unit not in ("", reading["unit"]):  # such as MW for kW
            is_unreadable |= ~np.isnan(values)
        return np.where(is_unreadable, np.nan, values), is_unreadable

    def _dates(self, reading: Reading) -> tuple[np.ndarray, np.ndarray]:
        if self.kind_of_dtype == "dates":
            is_period = isinstance(self.series.dtype, pd.PeriodDtype)
            dates = self.series.dt.to_timestamp() if is_period else self.series
            return dates.to_numpy("datetime64[us]"), np.zeros(len(dates), bool)
        cells = self.written.without(MISSING.union(reading.get("missing", [])))
        if reading.get("format"):
            found = by_format(cells.distinct, self.name, reading["format"])
        else:
            found = to_dates(cells.distinct, self.name)
        return cells.for_rows(found.to_numpy("datetime64[us]")), cells.failed(found)

    def describe(self, is_faulty: np.ndarray, fault: str) -> str:
        """A sentence that names the first faulty cell, and counts the rest."""
        first = int(is_faulty.argmax())
        place = f"row {self.series.index[first]}"
        lines = lines_in_file(self.series, self.table.attrs)
        if lines is not None:
            place += f" (line {lines[first]} of the file)"
        cell = self.series.iloc[first]
        shown = repr(cell[:60]) if isinstance(cell, str) else f"the value {cell}"
        more = f" There are {is_faulty.sum():,} such rows." if is_faulty.sum() > 1 else ""
        return f"In column {self.name!r}, {place}, {shown} {fault}.{more}"


def _numbers_in(cells: list[str], mark_of_file: str) -> Array:
    """Text as numbers, with 1 for true, 0 for false, and NaN for anything else."""
    bare = without_unit(cells)
    mark = mode(decimal_marks(bare) or [mark_of_file])
    if mark not in (".", ","):  # nothing tells what 1,234 is, so it is left unread
        bare = ["" if "," in cell else cell for cell in bare]
        mark = "."
    values = np.array(to_floats(bare, mark))
    for place in np.flatnonzero(np.isnan(values)):
        values[place] = TRUTHS.get(cells[place].lower(), np.nan)
    return values


def columns_of(table: pd.DataFrame, names: Iterable[Hashable]) -> list[Column]:
    """The named columns, whatever their letter case and stray spaces."""
    without_attrs = pd.DataFrame(table)  # pandas would copy them at every step, which is slow
    return [Column(without_attrs[find_column(table, name)], table) for name in names]


def kind_of(series: pd.Series) -> str:
    """What most of a column holds: "numbers", "dates" or "categories"."""
    return Column(series, pd.DataFrame()).kind


def categories(values: pd.Series | np.ndarray) -> tuple[Indices, list[str]]:
    """Each row's place among the sorted plain names, or -1 if it is empty; and those names."""
    cells = Cells.of(values)
    plain = np.array([plain_name(cell) or None for cell in cells.distinct], object)
    places, names = pd.factorize(plain, sort=True)
    return cells.for_rows(places, EMPTY), list(names)


def read_column(
    table: pd.DataFrame, name: Hashable, reading: Reading
) -> tuple[pd.Series, np.ndarray]:
    """`Column.read` for a column by its name, with the table's row labels."""
    (column,) = columns_of(table, [name])
    values, is_unreadable = column.read(reading)
    return pd.Series(values, table.index, name=column.name), is_unreadable


def numbers(table: pd.DataFrame, names: Sequence[Hashable], *, complete: bool = False) -> Array:
    """The named columns as floats, with NaN where a value is missing.

    Text or infinity is an error that names its column and row. So is a gap, if `complete`.
    """
    result = np.empty((len(table), len(names)))
    for position, column in enumerate(columns_of(table, names)):
        values = _read_strictly(column, "numbers", "is not a number")
        if complete and np.isnan(values).any():
            fact = column.describe(np.isnan(values), "is missing")
            raise ValueError(f"{fact} Fill it in, or leave that row out.")
        result[:, position] = values
    return result


def times(table: pd.DataFrame, name: Hashable) -> pd.Series:
    """The named column, with any text as dates. Other text is an error that names its row."""
    (column,) = columns_of(table, [name])
    if column.kind_of_dtype:
        return column.series
    try:
        dates = _read_strictly(column, "dates", "is not a date")
    except AmbiguousError as error:
        raise ValueError(f"{error.question} Write the dates as 2024-01-31.") from None
    return pd.Series(dates, table.index, name=column.name)


def _read_strictly(column: Column, kind: str, fault: str) -> np.ndarray:
    values, is_unreadable = column.read({"kind": kind})
    if is_unreadable.any():
        fact = column.describe(is_unreadable, fault)
        raise ValueError(f"{fact} Correct or empty such cells, or choose another column.")
    return values
