"""Let pandas cut the rows below the header into cells, and read the plain numbers."""

import io
import re
import warnings
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mode
from typing import Any

import pandas as pd

from coolant.tables.layout import Layout, is_value, is_word
from coolant.tables.sources import Text
from coolant.tables.spelling import CODE, GROUPING, MISSING, NUMBER, OTHER_MARK

_DIGITS_AS_SHAPES = bytes.maketrans(b"0123456789", b"\3" + b"\4" * 9)
_SPARE_COLUMNS = 20  # for separators left at the end of a line
_ROUNDS_LAST_DIGIT = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)


@dataclass(frozen=True)
class Parser:
    """Parses the rows of one file."""

    file: Text
    layout: Layout
    mark: str | None
    """The decimal mark, if the file's first rows settle it."""
    is_export: bool

    def parse(self, texts: set[str]) -> pd.DataFrame:
        """Columns of plain numbers as numbers, and `texts` and the rest as text, by line number."""
        layout = self.layout
        sample = layout.sample
        texts = texts | {name for name, cells in sample.items() if _holds_text(cells)}
        numbers = " | ".join(cell for name in sample.keys() - texts for cell in sample[name])
        between = OTHER_MARK[self.mark or "."] + GROUPING
        groupings = re.findall(rf"(?<=\d)[{between}](?=\d{{3}})", numbers)
        if self.mark and groupings:
            table = self._parse_grouped(texts, self.mark, mode(groupings))
        else:
            table = self._read_csv(self._source(), texts)
        late = {name for name in sample.keys() - texts if _needs_text(table[name], sample[name])}
        if late:
            return self.parse(texts | late)
        if layout.separator == " " and table[list(sample)[-1]].hasnans:
            filled = _fill_gaps(self.file.content, layout).encode()
            if filled != self.file.utf8:
                return replace(self, file=Text(filled, self.file.name)).parse(texts)
        table.index += len(layout.top) + 1
        if b'"' in self.file.utf8 and not self.is_export:
            _refuse_swallowed_rows(table, layout.separator)
        nameless = [name for at, name in enumerate(table, 1) if name == f"column {at}"]
        return table.drop(columns=[name for name in nameless if table[name].isna().all()])

    def _rows(self) -> bytes:
        return self.file.utf8[len("".join(self.layout.top).encode()) :]

    def _source(self) -> Path | bytes:
        """Given a path, pandas can use several cores; but quotes and lone CRs upset its count."""
        simple_line = re.compile(r'[^"\r]*("[^"\r]*"[^"\r]*)*\r?\n')
        is_simple = all(map(simple_line.fullmatch, self.layout.top))
        return self.file.path if self.file.path and is_simple else self._rows()

    def _read_csv(self, source: Path | bytes, texts: set[str], **more: Any) -> pd.DataFrame:
        """The call to pandas, in which `more` overrules any option."""
        layout = self.layout
        names = more.get("names", list(layout.sample))
        skipped = len(layout.top) if isinstance(source, Path) else 0
        marks = list(MISSING)
        has_padding = self.file.utf8.find(f"{layout.separator} ".encode(), 0, 200_000) >= 0
        options: dict[str, Any] = {
            "skiprows": skipped,
            "compression": None,
            "sep": r"\s+" if layout.separator == " " else layout.separator,
            "names": names,
            "dtype": dict.fromkeys(texts, object),
            # While the decimal mark is in doubt, every fraction is left as text.
            "decimal": self.mark or ("." if layout.separator == "," else "\x01"),
            "skipinitialspace": has_padding and not self.is_export,  # it slows pandas down
            "skip_blank_lines": False,
            "keep_default_na": False,
            "na_values": {n: [""] if n in texts else marks for n in names} if texts else marks,
            "float_precision": "round_trip" if self.is_export and _ROUNDS_LAST_DIGIT else None,
        }
        if layout.top and re.search(r"[^\r]\n$", layout.top[-1]) and b"\r" in self.file.utf8:
            options["lineterminator"] = "\n"  # so that a CR inside a cell does not end its row
        try:
            with warnings.catch_warnings(action="ignore"):
                file = source if isinstance(source, Path) else io.BytesIO(source)
                return pd.read_csv(file, **options | more)
        except pd.errors.ParserError as error:
            long = re.search(r"in line (\d+), saw", str(error))
            if not long:
                raise ValueError(f'The rows cannot be read. Is a " left open? ({error})') from None
            if "names" in more:
                raise misfit(int(long[1]) + len(layout.top) - skipped, "more") from None
        spare = [f"column {len(names) + extra + 1}" for extra in range(_SPARE_COLUMNS)]
        return self._read_csv(source, texts, names=names + spare, **more)

    def _parse_grouped(self, texts: set[str], mark: str, grouping: str) -> pd.DataFrame:
        """pandas drops a thousands separator wherever it stands, so first check where it does."""
        rows = self._rows()
        shapes = rows.translate(_DIGITS_AS_SHAPES)
        table = self._read_csv(shapes, set(), dtype="category", na_filter=False)
        for name, column in table.items():
            kinds = {str(shape).translate({3: "0", 4: "1"}) for shape in column.cat.categories}
            if not all(map(NUMBER[mark].fullmatch, kinds - MISSING)):
                texts = texts | {str(name)}
        if grouping.isascii():
            return self._read_csv(self._source(), texts, thousands=grouping)
        # pandas takes only a single byte.
        table = self._read_csv(rows.replace(grouping.encode(), b"\2"), texts, thousands="\2")
        return table.replace("\2", grouping, regex=True)


def misfit(line: object, how: str) -> ValueError:
    """The error for a line with "more" or "fewer" cells than it should have."""
    return ValueError(
        f"Line {line} has {how} cells than there are column names. Put quotes round any cell that "
        "holds the separator, and write NA for a gap between spaces. Or choose another separator."
    )


def _fill_gaps(text: str, layout: Layout) -> str:
    """Spaces cannot show an empty cell, unless the columns are lined up."""
    top = "".join(layout.top)
    width = len(layout.sample)
    lines = text[len(top) :].splitlines()
    rows = [[] if line.startswith("#") else re.findall(r'"[^"]*"|\S+', line) for line in lines]
    short = [i for i, r in enumerate(rows) if len(r) < width and 2 * sum(map(is_value, r)) > len(r)]
    if not short:
        return text
    full = [line for line, row in zip(lines, rows, strict=True) if len(row) == width][:20]
    block = "\n".join([lines[at] for at in short] + full)
    aligned = pd.read_fwf(
        io.StringIO(block), infer_nrows=len(lines), header=None, dtype=str, na_filter=False
    ).to_numpy()
    for at, cells in zip(short, aligned, strict=False):
        if len(cells) != width or list(filter(None, cells)) != rows[at] or "  " not in block:
            raise misfit(len(layout.top) + at + 1, "fewer")
        lines[at] = " ".join(cell or '""' for cell in cells)
    return top + "\n".join(lines)


def _holds_text(cells: list[str]) -> bool:
    return any(map(CODE.fullmatch, cells)) or any(map(is_word, cells[:20]))


def _needs_text(column: pd.Series, sample: list[str]) -> bool:
    """Whether a column may hold, below its first rows, text or a code such as 047401."""
    if column.dtype.kind not in "iuf":
        return bool(column.dtype == object or column.dtype == bool)
    digits = len(next(filter(None, sample), ""))
    is_fixed = digits >= 4 and all(c.isdigit() and len(c) == digits for c in filter(None, sample))
    return is_fixed and 0 <= column.min() < 10 ** (digits - 1)


def _refuse_swallowed_rows(table: pd.DataFrame, separator: str) -> None:
    """Two stray quotes make one cell of all the rows between them."""
    for name, column in table.select_dtypes(exclude="number").items():
        for cell in column.unique():
            if isinstance(cell, str) and "\n" in cell:
                whole_rows = cell.count(separator) == cell.count("\n") * (table.shape[1] - 1)
                if whole_rows and any(map(is_value, re.split(f"[{separator}\r\n]", cell))):
                    raise ValueError(
                        f'A " in column {name!r}, line {column.eq(cell).idxmax():,}, is '
                        "not closed on that line, so it swallows the next rows. Remove it."
                    )
