"""Turn the columns that pandas left as text into numbers or dates, where that is what they hold."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from statistics import mode
from typing import Any

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from coolant.tables.arguments import Answers
from coolant.tables.cells import Cells
from coolant.tables.dates import is_date, to_dates
from coolant.tables.parsing import text_columns
from coolant.tables.spelling import (
    IDENTIFIER,
    MISSING,
    NUMBER,
    TRUTHS,
    AmbiguousError,
    decimal_marks,
    is_number,
    one_of,
    sample_of,
    to_floats,
    unit_in,
    without_unit,
)

TELLING_CELLS = 2_000
"""This many cells are searched for one that settles the file's decimal mark."""
LARGEST_EXACT_INTEGER = 2**53
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[-+]\d\d:\d\d)?)?")


@dataclass
class Converter:
    """Converts the columns of one file, and keeps a record of what it found.

    It takes two steps, because a stray cell such as "Total" may be in a line that gets skipped.
    `convert` leaves stray cells empty. `finish` keeps a column as text if it still has one.
    """

    decimal: str | None
    dayfirst: bool | str | None
    answers: Answers
    separator: str | None
    """`None` for a workbook, whose numbers always come with a decimal point."""
    is_export: bool
    marks_seen: set[str]
    """The decimal marks that the file uses beyond doubt."""
    units: dict[str, str] = field(default_factory=dict)
    """The units that stood in the cells."""
    stray_lines: dict[str, list[int]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def file_mark(self) -> str | None:
        """The decimal mark of the whole file, if its cells agree on one."""
        if self.separator is None:
            return None
        return self.decimal or (min(self.marks_seen) if len(self.marks_seen) == 1 else None)

    def convert(self, cells: pd.DataFrame) -> pd.DataFrame:
        """`cells`, with its columns of text converted."""
        texts = {name: cells[name] for name in text_columns(cells)}
        if not self.marks_seen:  # the first rows did not tell, but the last may
            for column in texts.values():
                self.marks_seen.update(decimal_marks(column.dropna().tail(TELLING_CELLS).tolist()))
        table = cells.copy(deep=False)
        for name, column in texts.items():
            if name not in self.answers.text and len(column):
                table[name] = self._convert_column(name, column)
        return table

    def finish(self, table: pd.DataFrame, cells: pd.DataFrame) -> None:
        """Give its final form to the converted `table`, once it has lost the skipped lines."""
        texts = text_columns(cells)
        has_lost_lines = len(table) < len(cells)
        for name, dtype in zip(table.columns, table.dtypes, strict=True):
            missing = self.answers.given("missing", name)
            if name in texts:
                table[name] = self._finish_text(name, table[name], cells[name])
            if missing and dtype.kind in "iuf":
                table[name] = table[name].mask(table[name].isin(to_floats(missing, ".")))
            # Text and skipped lines make floats even of whole numbers.
            if (name in texts or has_lost_lines) and _are_whole(table[name]):
                table[name] = table[name].astype("int64")

    def _finish_text(self, name: str, column: pd.Series, cells: pd.Series) -> pd.Series:
        strays = column.index.intersection(self.stray_lines.get(name, []))
        if len(strays):
            line = strays.min()
            word = cells[line].strip()
            self.notes.append(f"{name!r} is kept as text, for {word!r} in line {line:,}.")
            self.units.pop(name, None)
            column = cells[column.index].str.strip()
            column = column.mask(column.isin(["", *self.answers.given("missing", name)]))
        elif column.dtype.kind == "M" and column.count():
            line = column.index[column.notna()][-1]
            day = column[line]
            self.notes.append(f"In {name!r}, {cells[line]} is read as {day.day} {day:%B %Y}.")
        return column.infer_objects()

    def _convert_column(self, name: str, column: pd.Series) -> pd.Series:
        first = str(column.iloc[0])
        spelling = guess_datetime_format(first) if _ISO_DATE.fullmatch(first) else None
        if spelling:
            with suppress(ValueError):  # a short cut for the commonest long column
                dates = pd.to_datetime(column, format=spelling, utc="%z" in spelling, cache=False)
                return dates.dt.as_unit("us")

        missing = self.answers.given("missing", name)
        every = Cells.of(column)
        cells = every.without(MISSING.union(missing))
        try:
            values = self._values(name, cells.distinct)
        except AmbiguousError:
            if not self.is_export:  # which has the user's own cells, and nobody to answer for them
                raise
            values = None
        if values is None and self.is_export:
            return column
        if values is None:  # among words, NA may be a word too
            cells = every.without({"", *missing})
            values = np.array(cells.distinct, object)
        self.stray_lines[name] = column.index[cells.failed(values)].tolist()
        rows = cells.for_rows(values)
        return pd.Series(rows, column.index, rows.dtype)

    def _values(self, name: str, cells: list[str]) -> Any:
        """An array of what at least half of these cells are, or `None` if they are words."""
        sample = sample_of(cells)
        numbers = list(filter(is_number, without_unit(sample)))
        if len(numbers) >= len(sample) / 2:
            if all(map(str.isdigit, numbers)) and any(map(IDENTIFIER.fullmatch, cells)):
                return None
            self.units[name] = unit_in(cells)
            bare = without_unit(cells)
            return np.array(to_floats(bare, self._decimal_mark(name, bare)))
        if all(cell.lower() in TRUTHS for cell in cells):
            return np.array([TRUTHS[cell.lower()] for cell in cells])
        if sum(map(is_date, sample)) >= len(sample) / 2:
            return to_dates(cells, name, self.dayfirst).array
        return None

    def _decimal_mark(self, name: str, cells: list[str]) -> str:
        """What the user says, or else the column's own cells, or else the rest of the file."""
        marked = [cell for cell in cells if "." in cell or "," in cell]
        votes = decimal_marks(sample_of(marked)) or decimal_marks(marked)
        are_stored_numbers = self.separator is None and votes.count(".") > votes.count(",")
        if self.decimal and not are_stored_numbers:
            return self.decimal
        if votes and votes.count(mode(votes)) >= 0.9 * len(votes):  # the rest will be strays
            self.marks_seen.add(mode(votes))
            return mode(votes)

        unclear = [cell for cell in marked if all(n.fullmatch(cell) for n in NUMBER.values())]
        if not unclear or (self.file_mark() and not votes):
            return max(".,", key=lambda mark: (votes.count(mark), mark == self.file_mark()))
        # Points are decimal between commas and in a workbook, or if every cell has three decimals.
        is_usual = self.separator in (",", None) or (self.separator != ";" and unclear == cells)
        if is_usual and not any("," in cell for cell in marked if is_number(cell)):
            return "."
        choices = {f"{to_floats(unclear[:1], mark)[0]:g}": mark for mark in ".,"}
        question = f"In column {name!r}, is {unclear[0]} the number {' or '.join(choices)}?"
        raise AmbiguousError(question, one_of("decimal", choices))


def _are_whole(column: pd.Series) -> bool:
    if column.dtype.kind != "f":
        return False
    values = column.to_numpy()
    return bool((values == values.round()).all() and (abs(values) < LARGEST_EXACT_INTEGER).all())
