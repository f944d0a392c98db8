"""Find the separator, the header and the units from the first lines of a table."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from itertools import dropwhile, islice, takewhile, zip_longest
from typing import NamedTuple

from coolant.tables.dates import is_date
from coolant.tables.spelling import MISSING, AmbiguousError, is_number, one_of, without_unit

SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
MAX_COLUMNS = 10_000
TOP_BYTES = 200_000
"""The layout is found from the lines in this many bytes, but from 40 to 200 of them."""

_LINE = re.compile(rb"[^\r\n]*(?:\r*\n|\r)|[^\r\n]+")
_UNIT = re.compile(
    r"[\[(].*[\])]|\w{0,4}[/°%²³^№]\S{0,6}"  # by its signs, in any language
    r"|[µmchkM]?(?:m|g|s|l|W|Wh|J|Pa|bar|V|A|N|K|Hz)|(?i:deg.?|kn|nm|m?t|min|[rp]pm)"
    r"|[-=_]{3,}"  # a rule below the names is skipped like them
)


class Line(NamedTuple):
    """A row of cells, its text, and the number of the line on which it ends."""

    cells: list[str]
    text: str
    number: int

    def at(self, columns: list[int]) -> list[str]:
        """Its cells in these columns, as far as it reaches."""
        return [self.cells[column] for column in columns if column < len(self.cells)]

    def has_words(self, columns: list[int]) -> bool:
        """Whether any of them is a word."""
        return any(is_word(without_unit([cell])[0]) for cell in self.at(columns))


@dataclass(frozen=True)
class Layout:
    """Where the parts of a table are."""

    separator: str
    header_line: int
    """Counted from 1, or 0 if there is no header."""
    named: int
    """How many columns the header has."""
    comments: list[str]
    """The lines above the header."""
    units: dict[str, str]
    top: list[str]
    """All the lines above the first row, as they stand."""
    sample: dict[str, list[str]]
    """Each column's name, and its first cells."""
    has_row_names: bool
    """R writes a label before each row, and no name above the labels."""


def is_value(cell: str) -> bool:
    """Whether `cell` is a number or a date."""
    return is_number(cell) or is_date(cell)


def is_word(cell: str) -> bool:
    """Whether `cell` is neither a value nor the mark of a missing one."""
    return cell not in MISSING and not is_value(cell)


def find_layout(utf8: bytes, separator: str | None, header_line: int | None) -> Layout:
    """Look at the top of a text. An argument that is not None is taken on trust."""
    count = min(max(utf8.count(b"\n", 0, TOP_BYTES), 40), 200)
    texts = [line[0].decode() for line in islice(_LINE.finditer(utf8), count + (header_line or 0))]
    separator = separator or _find_separator(texts)
    every = _cut(texts, separator)
    lines = [line for line in every if any(line.cells)]
    if not lines:
        raise ValueError("The file is empty. It needs a line of column names, and rows below it.")
    columns = _value_columns(lines)
    if header_line is None:
        header_line = _find_header(lines, columns)
    if header_line is None and separator in ", " and len(lines[0].cells) == 1:
        return find_layout(utf8, ";", None)  # one column, which its own commas do not cut
    if header_line is None:
        raise _which_header({"no names": 0}, lines[:-1][:3])
    if header_line > len(texts):
        raise ValueError(f"The header line {header_line} is past the end of the file.")
    if header_line == 0:
        return Layout(separator, 0, 0, [], {}, [], _by_name([], lines), False)
    return _layout_around(header_line, texts, every, separator, columns)


def _layout_around(
    header_line: int, texts: list[str], every: list[Line], separator: str, columns: list[int]
) -> Layout:
    """Tell the comments above the header, the names in it, and the units and rows below it."""
    header = next(line for line in every if line.number >= header_line)
    above = max((line.number for line in every if line.number < header_line), default=0)
    below = [line for line in every if line.number > header.number and any(line.cells)]
    units = list(takewhile(lambda line: _is_units(line, columns), below[:3]))
    rows = below[len(units) :]
    names = [re.sub(r"^# +(?!of )", "", header.cells[0]), *header.cells[1:]]  # "# of" is a name
    has_row_names = _has_row_names(header, rows)
    if has_row_names:
        names.insert(0, "")
    comments = [text.strip().rstrip(separator).lstrip("# ") for text in texts[:above]]
    sample = _by_name(names, rows)
    unit_cells = units[0].cells if units else []
    return Layout(
        separator=separator,
        header_line=above + 1,
        named=len(names),
        comments=[comment for comment in comments if comment],
        units={name: unit for name, unit in zip(sample, unit_cells, strict=False) if unit},
        top=texts[: (units or [header])[-1].number],
        sample=sample,
        has_row_names=has_row_names,
    )


def _has_row_names(header: Line, rows: list[Line]) -> bool:
    """Whether every row has one cell more than the header, as R writes a table."""
    widths = {len(row.cells) if row.cells[-1] else 0 for row in rows}
    are_counted = all(row.cells[0] == str(count) for count, row in enumerate(rows, 1))
    return widths == {len(header.cells) + 1} and (are_counted or '"' in header.text)


def _by_name(header: list[str], rows: list[Line]) -> dict[str, list[str]]:
    """The cells of each column. A nameless or a repeated one is named by its number."""
    columns = list(zip_longest(header, *(row.cells for row in rows), fillvalue=""))
    if len(columns) > MAX_COLUMNS:
        raise ValueError(
            f"{len(columns):,} columns are past the limit of {MAX_COLUMNS:,}. Keep fewer."
        )
    names = [" ".join(column[0].split()) for column in columns]
    uses = Counter(names)
    sample = {}
    for number, (name, column) in enumerate(zip(names, columns, strict=True), 1):
        if not name:
            name = f"column {number}"
        elif uses[name] > 1:
            name = f"{name} (column {number})"
        sample[name] = list(column[1:])
    return sample


def _cut(texts: list[str], separator: str) -> list[Line]:
    """Cut lines into cells. A quote in a comment does not open a cell."""
    plain = (text.replace('"', "") if text.startswith("#") else text for text in texts)
    if separator == " ":
        plain = (" ".join(text.removeprefix("# ").split()) for text in plain)
    reader = csv.reader(plain, delimiter=separator, skipinitialspace=True)
    lines = []
    try:
        for row in reader:
            cells = [cell.strip() for cell in row] or [""]
            lines.append(Line(cells, texts[reader.line_num - 1], reader.line_num))
    except csv.Error as error:
        raise ValueError(f"Line {reader.line_num} is not a row of a table: {error}.") from None
    return lines


def _body(lines: list[Line]) -> list[list[str]]:
    """The cells of a few rows that are surely below any title."""
    filled = [line.cells for line in lines if any(line.cells) and not line.text.startswith("# ")]
    return filled[len(filled) // 2 :][-20:]


def _find_separator(texts: list[str]) -> str:
    """Of those that cut most rows, the one that leaves the most text in whole numbers and dates."""
    text = "".join(texts)
    stated = re.match(r'"?sep=([\t;,|])', text)  # Excel's own way to say it
    if stated:
        return stated[1]
    scores: dict[str, int] = {}
    for separator in SEPARATORS:
        is_last_resort = separator == " "  # most often, spaces stand between words
        if separator not in text or (is_last_resort and any(scores.values())):
            continue
        rows = _body(_cut(texts, separator))
        cells = [cell for row in rows for cell in row]
        values = list(filter(is_value, cells))
        needed = len(cells) / 2 if scores else 0
        cuts_most_rows = sum(len(row) > 1 for row in rows) >= len(rows) / 2
        if cuts_most_rows and (not is_last_resort or len(values) > needed):
            scores[separator] = len("".join(values))
    return max(scores, key=scores.__getitem__, default=",")


def _value_columns(lines: list[Line]) -> list[int]:
    """The positions at which rows hold more numbers and dates than words."""
    positions = []
    for position, column in enumerate(zip_longest(*_body(lines), fillvalue="")):
        cells = without_unit([cell for cell in column if cell not in MISSING])
        if sum(map(is_value, cells)) > len(cells) / 2:
            positions.append(position)
    return positions


def _find_header(lines: list[Line], columns: list[int]) -> int | None:
    """The number of the line that has names where the rows below it have values."""
    body = _body(lines)
    width = max((sum(map(bool, row)) for row in body), default=1)
    wide = [line for line in lines if sum(map(bool, line.cells)) > width / 2]
    plain = [line for line in wide if not line.text.startswith("#")] or wide
    if not columns:
        return plain[0].number if plain else None

    top = list(takewhile(lambda line: line.has_words(columns), plain))  # down to a clean row
    # Failing those, names in a comment, as numpy.savetxt and many loggers write them.
    top = top or list(takewhile(lambda line: line.text.startswith("#"), wide))[-2:]
    if not top:  # or they are years, and no row is
        is_year = re.compile(r"(1[89]|2[01])\d\d").fullmatch
        years = [line for line in plain if all(map(is_year, line.at(columns)))]
        return years[0].number if years and years == plain[:1] else None

    # The names are the line with the most different words. If another has as many, ask.
    counts = [len(_names_in(line, body)) for line in top]
    best = [line for line, count in zip(top, counts, strict=True) if count == max(counts)]
    first, *rivals = dropwhile(lambda line: _is_title(line, best), best)
    rivals = [line for line in rivals if not _has_known_units(line, columns)]
    if rivals:
        raise _which_header({}, [first, *rivals][::-1][:5])
    return first.number


def _names_in(line: Line, body: list[list[str]]) -> set[str]:
    """The words of a line, but not those that the rows have too, nor such as <0.1."""
    columns = zip_longest(*(row for row in body if row != line.cells))
    pairs = zip(line.cells, columns, strict=False)
    own = {cell for cell, below in pairs if any(below) and cell not in below}
    return {cell for cell in own if is_word(cell) and cell[0] not in "<>"}


def _which_header(choices: dict[str, int], lines: list[Line]) -> AmbiguousError:
    choices |= {f"line {line.number}: {line.text.strip()[:40]}": line.number for line in lines}
    return AmbiguousError("Which line holds the column names?", one_of("header_line", choices))


def _is_title(line: Line, others: list[Line]) -> bool:
    """Whether a line is set off from the last of the `others`, or reads as prose."""
    following = min((other.number for other in others if other.number > line.number), default=0)
    is_prose = line.cells[0].endswith(":") or (", " in line.text and ", " not in others[-1].text)
    return following > 0 and (following > line.number + 1 or is_prose)


def _has_known_units(line: Line, columns: list[int]) -> bool:
    """Whether two of its cells above values are units, or its only one is."""
    return sum(bool(_UNIT.fullmatch(cell)) for cell in line.at(columns)) >= min(len(columns), 2)


def _is_units(line: Line, columns: list[int]) -> bool:
    """Whether the line below the names is their units, and not a row with a stray word."""
    words = {cell for cell in line.at(columns) if not re.match(r"\W*\d", cell)} - MISSING
    if not words or any(is_value(cell) and cell != "1" for cell in line.cells):
        return False
    has_label = any(cell not in MISSING for at, cell in enumerate(line.cells) if at not in columns)
    return any(map(_UNIT.fullmatch, words)) or (len(words) > 1 and not has_label)
