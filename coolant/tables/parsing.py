"""Let pandas cut the rows below the header into cells, and read the plain numbers."""

import io
import re
import warnings
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path
from statistics import mode
from typing import Any

import pandas as pd

from coolant.tables.layout import TOP_BYTES, Layout, is_value
from coolant.tables.sources import Text
from coolant.tables.spelling import GROUPING, IDENTIFIER, MISSING, OTHER_MARK, is_number
from coolant.tables.thousands import count_misplaced

SPARE_COLUMNS = 20
"""Room for separators that were left at the end of a line."""
_UNUSED = "\x01"  # a character that no table has
_ROUNDS_LAST_DIGIT = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)


@dataclass(frozen=True)
class Parser:
    """Parses the rows of one file."""

    file: Text
    layout: Layout
    mark: str | None
    """The decimal mark, if the file's first rows settle it."""
    is_export: bool

    def parse(self, as_text: set[str]) -> pd.DataFrame:
        """Columns of plain numbers as numbers, and the others and `as_text` as text.

        Each row is labelled by its line in the file.
        """
        layout = self.layout
        sample = layout.sample
        as_text = as_text | {name for name, cells in sample.items() if _holds_text(cells)}
        as_numbers = [name for name in sample if name not in as_text]
        thousands = self._thousands_separator(as_numbers)
        table = self._read_grouped(as_text, thousands) if thousands else self._read_csv(as_text)
        if table is None:
            return self.parse(set(sample))

        # The rows further down may show that the first ones misled. If so, parse again.
        dtypes = table.dtypes.to_dict()
        misread = {
            name
            for name in as_numbers
            if dtypes[name] in (object, bool) or _has_lost_zero(table, name, sample[name])
        }
        if misread:
            return self.parse(as_text | misread)
        if layout.separator == " " and table[list(sample)[-1]].hasnans:
            filled = _fill_gaps(self._rows().decode(), layout).encode()
            if filled != self._rows():
                return self._with_rows(filled).parse(as_text)

        table.index += len(layout.top) + 1
        if b'"' in self.file.utf8 and not self.is_export:
            _refuse_swallowed_rows(table, layout.separator)
        for number, name in enumerate(list(table), 1):
            if name == f"column {number}" and table[name].isna().all():
                del table[name]
        return table

    def _top(self) -> bytes:
        return "".join(self.layout.top).encode()

    def _rows(self) -> bytes:
        return self.file.utf8[len(self._top()) :]

    def _with_rows(self, rows: bytes) -> "Parser":
        return replace(self, file=Text(self._top() + rows, self.file.name))

    def _source(self) -> Path | io.BytesIO:
        """Given a path, pandas can use several cores; but quotes and lone CRs upset its count."""
        simple_line = re.compile(r'[^"\r]*("[^"\r]*"[^"\r]*)*\r?\n')
        if self.file.path and all(map(simple_line.fullmatch, self.layout.top)):
            return self.file.path
        return io.BytesIO(self._rows())

    def _thousands_separator(self, names: list[str]) -> str:
        """The one that the first rows of these columns have, or "" if they have none."""
        if self.mark is None:
            return ""
        cells = " | ".join(cell for name in names for cell in self.layout.sample[name])
        found = re.findall(rf"\d([{OTHER_MARK[self.mark]}{GROUPING}])\d{{3}}", cells)
        return mode(found) if found else ""

    def _read_grouped(self, as_text: set[str], thousands: str) -> pd.DataFrame | None:
        """Parse numbers that have a thousands separator. None if one has it in a wrong place."""
        if not thousands.isascii():  # pandas takes only a single byte
            changed = self._with_rows(self._rows().replace(thousands.encode(), _UNUSED.encode()))
            table = changed._read_grouped(as_text, _UNUSED)
            return None if table is None else table.replace(_UNUSED, thousands, regex=True)
        table = self._read_csv(as_text, thousands)
        file = io.BytesIO(self.file.utf8)
        file.seek(len(self._top()))
        is_quoted = thousands == self.layout.separator
        in_file = count_misplaced(file, thousands, only_in_quotes=is_quoted)
        # Text, such as 31.01.2024, may have it anywhere.
        cells = [cell for name in text_columns(table) for cell in table[name].tolist()]
        text = "\n".join([cell for cell in cells if isinstance(cell, str)])
        in_text = count_misplaced(io.BytesIO(text.encode()), thousands)
        return table if in_file == in_text else None

    def _read_csv(self, as_text: set[str], thousands: str = "", spare: int = 0) -> pd.DataFrame:
        layout = self.layout
        names = list(layout.sample)
        names += [f"column {len(names) + extra + 1}" for extra in range(spare)]
        source = self._source()
        skipped = len(layout.top) if isinstance(source, Path) else 0
        marks = list(MISSING)
        has_padding = f"{layout.separator} ".encode() in self.file.utf8[:TOP_BYTES]
        options: dict[str, Any] = {
            "skiprows": skipped,
            "compression": None,
            "sep": r"\s+" if layout.separator == " " else layout.separator,
            "names": names,
            "dtype": dict.fromkeys(as_text, object),
            # While the decimal mark is in doubt, every fraction is left as text.
            "decimal": self.mark or ("." if layout.separator == "," else _UNUSED),
            "thousands": thousands or None,
            "skipinitialspace": has_padding and not self.is_export,  # it slows pandas down
            "skip_blank_lines": False,
            "keep_default_na": False,
            "na_values": marks,
            "float_precision": "round_trip" if self.is_export and _ROUNDS_LAST_DIGIT else None,
        }
        if as_text:  # in which NA may be a word
            options["na_values"] = {name: [""] if name in as_text else marks for name in names}
        if layout.top and re.search(r"[^\r]\n$", layout.top[-1]) and b"\r" in self.file.utf8:
            options["lineterminator"] = "\n"  # so that a CR inside a cell does not end its row
        try:
            with warnings.catch_warnings(action="ignore"):  # of mixed types, which `parse` mends
                return pd.read_csv(source, **options)
        except pd.errors.ParserError as error:
            too_long = re.search(r"in line (\d+), saw", str(error))
            if not too_long:
                raise ValueError(f'The rows cannot be read. Is a " left open? ({error})') from None
            if spare:
                raise wrong_length(int(too_long[1]) + len(layout.top) - skipped, "more") from None
        return self._read_csv(as_text, thousands, SPARE_COLUMNS)


def text_columns(table: pd.DataFrame) -> list[str]:
    """The names of the columns that hold text."""
    return list(compress(table.columns, [dtype.kind == "O" for dtype in table.dtypes]))


def wrong_length(line: object, how: str) -> ValueError:
    """The error for a line with "more" or "fewer" cells than it should have."""
    return ValueError(
        f"Line {line} has {how} cells than there are column names. Put quotes round any cell that "
        "holds the separator, and write NA for a gap between spaces. Or choose another separator."
    )


def _holds_text(first_cells: list[str]) -> bool:
    """Whether a column starts with words, dates or identifiers."""
    are_numbers = all(cell in MISSING or is_number(cell) for cell in first_cells[:20])
    return not are_numbers or any(map(IDENTIFIER.fullmatch, first_cells))


def _has_lost_zero(table: pd.DataFrame, name: str, first_cells: list[str]) -> bool:
    """Whether a column of five-digit numbers, say, has one further down that may be 04740."""
    cells = [cell for cell in first_cells if cell]
    digits = len(cells[0]) if cells else 0
    if digits < 4 or not all(cell.isdigit() and len(cell) == digits for cell in cells):
        return False
    return table[name].dtype.kind in "iuf" and 0 <= table[name].min() < 10 ** (digits - 1)


def _fill_gaps(text: str, layout: Layout) -> str:
    """The rows with "" in each gap. Spaces show a gap only if the columns are lined up."""
    width = len(layout.sample)
    lines = text.splitlines()
    rows = [[] if line.startswith("#") else re.findall(r'"[^"]*"|\S+', line) for line in lines]
    short = [
        at
        for at, row in enumerate(rows)
        if len(row) < width and sum(map(is_value, row)) > len(row) / 2
    ]
    if not short:
        return text
    full = [line for line, row in zip(lines, rows, strict=True) if len(row) == width][:20]
    block = "\n".join([lines[at] for at in short] + full)
    aligned = pd.read_fwf(
        io.StringIO(block), infer_nrows=len(lines), header=None, dtype=str, na_filter=False
    ).to_numpy()
    for at, cells in zip(short, aligned, strict=False):
        if len(cells) != width or list(filter(None, cells)) != rows[at] or "  " not in block:
            raise wrong_length(len(layout.top) + at + 1, "fewer")
        lines[at] = " ".join(cell or '""' for cell in cells)
    return "\n".join(lines)


def _refuse_swallowed_rows(table: pd.DataFrame, separator: str) -> None:
    """Two stray quotes make one cell of all the rows between them."""
    for name in text_columns(table):
        column = table[name]
        for cell in column.tolist():
            if isinstance(cell, str) and "\n" in cell:
                whole_rows = cell.count(separator) == cell.count("\n") * (table.shape[1] - 1)
                if whole_rows and any(map(is_value, re.split(f"[{separator}\r\n]", cell))):
                    raise ValueError(
                        f'A " in column {name!r}, line {column.eq(cell).idxmax():,}, is '
                        "not closed on that line, so it swallows the next rows. Remove it."
                    )
