"""Turn a column of text into numbers or dates, where that is what it holds."""

import re
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from statistics import mode

import pandas as pd

from coolant.tables.answers import Answers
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
    marks_seen: set[str]
    """The decimal marks that the file uses beyond doubt."""
    units: dict[str, str] = field(default_factory=dict)
    """The units that stood in the cells."""

    def file_mark(self) -> str | None:
        """The decimal mark of the whole file, if its cells agree on one."""
        if self.separator is None:
            return None
        return self.decimal or (min(self.marks_seen) if len(self.marks_seen) == 1 else None)

    def convert(self, cells: pd.DataFrame, answers: Answers) -> pd.DataFrame:
        """`cells`, with columns of text converted. Stray cells are left empty, until `settle`."""
        texts = [name for name, dtype in cells.dtypes.items() if dtype.kind == "O" and len(cells)]
        if not self.marks_seen:
            last = (cell for name in texts for cell in cells[name].dropna().iloc[-2_000:])
            self.marks_seen.update(decimal_marks(last))
        table = cells.copy(deep=False)
        for name in texts:
            if name not in answers.text:
                table[name] = self._column(cells[name], answers.given("missing", name))
        return table

    def settle(
        self, column: pd.Series, cells: pd.Series, answers: Answers, notes: list[str]
    ) -> pd.Series:
        """A column's final form, once lines are skipped. With a stray cell left, it is text."""
        name = str(column.name)
        missing = answers.given("missing", name)
        was_text = cells.dtype.kind == "O"
        emptied = cells[column.index[column.isna()]].dropna().str.strip() if was_text else cells[:0]
        strays = emptied[~emptied.isin(MISSING.union(missing))]
        if len(strays):
            line = strays.index[0]
            notes.append(f"{name!r} is kept as text, for {strays[line]!r} in line {line:,}.")
            self.units.pop(name, None)
            column = cells[column.index].str.strip()
            column = column.mask(column.isin(["", *missing]))
        elif column.dtype.kind == "M" and column.count():
            line = column.last_valid_index()
            day = column[line]
            notes.append(f"In {name!r}, {cells[line]} is read as {day.day} {day:%B %Y}.")
        elif column.dtype.kind in "iuf":
            if missing:
                column = column.mask(column.isin(to_floats(missing, ".")))
            # Skipped lines and text make floats even of whole numbers.
            may_be_whole = was_text or len(column) < len(cells)
            if may_be_whole and ((column % 1 == 0) & (column.abs() < 2**53)).all():
                column = column.astype("int64")
        return column.infer_objects()

    def _column(self, column: pd.Series, missing: list[str]) -> pd.Series:
        first = str(column.iloc[0])
        if _ISO_DATE.fullmatch(first):
            with suppress(ValueError):  # a short cut for the commonest long column
                spelling = f"%Y-%m-%d{first[10:11]}%H:%M:%S"[: len(first) - 2]
                return pd.to_datetime(column, format=spelling, cache=False).dt.as_unit("us")
        where, cells = different_cells(column)  # so that each spelling is looked at only once
        values = None
        # An export of predictions has the user's own cells, and nobody to answer for them.
        with suppress(AmbiguousError) if self.is_export else nullcontext():
            values = self._values(cells[~cells.isin(MISSING.union(missing))])
        if values is None and self.is_export:
            return column
        if values is None:
            values = cells[~cells.isin(["", *missing])]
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
