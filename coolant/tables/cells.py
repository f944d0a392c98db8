"""Turn a column of text into numbers or dates, where that is what it holds."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

import pandas as pd

from coolant.tables.columns import different_cells
from coolant.tables.dates import is_date, to_dates
from coolant.tables.spelling import (
    CODE,
    MISSING,
    NUMBER,
    TRUTHS,
    AmbiguousError,
    decimal_marks,
    is_number,
    one_of,
    some,
    to_floats,
    without_unit,
)

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?)?")


@dataclass
class Converter:
    """Converts the columns of one file, and keeps a record of what it found."""

    decimal: str | None
    dayfirst: bool | str | None
    separator: str | None
    """`None` for a workbook, whose numbers always come with a decimal point."""
    is_export: bool
    marks_seen: set[str] = field(default_factory=set)
    """The decimal marks that the file uses beyond doubt."""
    units: dict[str, str] = field(default_factory=dict)
    """The units that stood in the cells."""
    strays: dict[str, pd.Series] = field(default_factory=dict)
    """For a column of numbers or dates, the cells that are neither."""

    def file_mark(self) -> str | None:
        """The decimal mark of the whole file, if its cells agree on one."""
        if self.separator is None:
            return None
        return self.decimal or (min(self.marks_seen) if len(self.marks_seen) == 1 else None)

    def look_at(self, cells: Iterable[str]) -> None:
        """Note the decimal marks of these cells."""
        self.marks_seen.update(decimal_marks(cells))

    def convert(self, column: pd.Series, missing: list[str]) -> pd.Series:
        """The column as numbers, dates, truth values or text. A stray cell is left empty."""
        name = str(column.name)
        first = str(column.iloc[0])
        if _ISO_DATE.fullmatch(first):
            with suppress(ValueError):  # a short cut for the commonest long column
                spelling = f"%Y-%m-%d{first[10:11]}%H:%M:%S"[: len(first) - 2]
                return pd.to_datetime(column, format=spelling, cache=False).dt.as_unit("us")
        where, cells = different_cells(column)  # so that each spelling is looked at only once
        present = cells[~cells.isin(MISSING.union(missing))]
        try:
            values = self._values(present)
        except AmbiguousError:
            if not self.is_export:
                raise
            values = None  # an export of predictions has the user's own cells
        if values is None and self.is_export:
            return column
        if values is None:
            values = cells[~cells.isin(["", *missing])]
        elif values.hasnans:
            strays = present[values.isna()]
            self.strays[name] = strays.reindex(where).set_axis(column.index).dropna()
        return values.reindex(where).set_axis(column.index)

    def _values(self, cells: pd.Series) -> pd.Series | None:
        """What at least half of these cells are. `None` if they are words."""
        bare, unit = without_unit(cells.tolist())
        sample = some(bare)
        numbers = list(filter(is_number, sample))
        if 2 * len(numbers) >= len(sample):
            if all(map(str.isdigit, numbers)) and any(map(CODE.fullmatch, cells)):
                return None
            self.units[str(cells.name)] = unit
            mark = self._column_mark(bare, str(cells.name))
            return pd.Series(to_floats(bare, mark), cells.index, float)
        if all(cell.lower() in TRUTHS for cell in cells):
            return cells.str.lower().map(TRUTHS)
        if 2 * sum(map(is_date, sample)) >= len(sample):
            return to_dates(cells, self.dayfirst)
        return None

    def _column_mark(self, cells: list[str], name: str) -> str:
        """What the column's own cells say, or else what the rest of the file says."""
        marked = [cell for cell in cells if "." in cell or "," in cell]
        votes = decimal_marks(some(marked)) or decimal_marks(marked)
        if self.decimal and (self.separator or votes.count(".") <= votes.count(",")):
            return self.decimal
        if len(set(votes)) == 1:
            self.marks_seen.add(votes[0])
            return votes[0]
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
