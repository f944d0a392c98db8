"""Find the separator, the header and the units from the first lines of a table."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice, takewhile, zip_longest

from coolant.tables.dates import is_date
from coolant.tables.spelling import MISSING, AmbiguousError, is_number, one_of, without_unit

SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
MAX_COLUMNS = 10_000

_LINE = re.compile(rb"[^\r\n]*(?:\r*\n|\r)|[^\r\n]+")
_UNIT = re.compile(
    r"[\[(].*[\])]|\w{0,4}[/°%²³^№]\S{0,6}"  # by its signs, in any language
    r"|[µmchkM]?(?:m|g|s|l|W|Wh|J|Pa|bar|V|A|N|K|Hz)|(?i:deg.?|kn|nm|mt|min|[rp]pm)"
)


@dataclass(frozen=True)
class Line:
    """A row of cells, its text, and the number of the line on which it ends."""

    cells: list[str]
    text: str
    number: int

    def at(self, columns: list[int]) -> list[str]:
        """Its cells in these columns, as far as it reaches."""
        return [self.cells[column] for column in columns if column < len(self.cells)]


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
    units: list[str]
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
    count = min(max(utf8.count(b"\n", 0, 200_000), 40), 200)  # fewer, if they are very long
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
        return Layout(separator, 0, 0, [], [], [], _by_name([], lines), False)

    header = next(line for line in every if line.number >= header_line)
    above = max((line.number for line in every if line.number < header_line), default=0)
    below = [line for line in lines if line.number > header.number]
    units = list(takewhile(lambda line: _is_units(line, columns), below[:3]))
    rows = below[len(units) :]
    names = [re.sub(r"^# +(?!of )", "", header.cells[0]), *header.cells[1:]]
    is_counted = all(row.cells[0] == str(count) for count, row in enumerate(rows, 1))
    is_longer = {len(row.cells) if row.cells[-1] else 0 for row in rows} == {len(names) + 1}
    has_row_names = is_longer and (is_counted or '"' in header.text)
    if has_row_names:
        names.insert(0, "")
    comments = [text.strip().rstrip(separator).lstrip("# ") for text in texts[:above]]
    return Layout(
        separator,
        above + 1,
        len(names),
        [comment for comment in comments if comment],
        units[0].cells if units else [],
        texts[: (units or [header])[-1].number],
        _by_name(names, rows),
        has_row_names,
    )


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
    plain = (text.replace('"', "") if text.startswith("#") else text for text in texts)
    if separator == " ":
        plain = (" ".join(text.removeprefix("# ").split()) for text in plain)
    reader = csv.reader(plain, delimiter=separator, skipinitialspace=True)
    try:
        return [
            Line(
                [cell.strip() for cell in row or [""]], texts[reader.line_num - 1], reader.line_num
            )
            for row in reader
        ]
    except csv.Error as error:
        raise ValueError(f"Line {reader.line_num} is not a row of a table: {error}.") from None


def _body(lines: list[Line]) -> list[list[str]]:
    """The cells of a few rows that are surely below any title."""
    filled = [line.cells for line in lines if any(line.cells) and not line.text.startswith("# ")]
    return filled[len(filled) // 2 :][-20:]


def _find_separator(texts: list[str]) -> str:
    """Of those that cut most rows, the one that leaves the most text in whole numbers and dates."""
    if texts and (hint := re.match(r'"?sep=([\t;,|])', texts[0])):  # Excel's own way to say it
        return hint[1]
    scores: dict[str, int] = {}
    for separator in SEPARATORS:
        is_last_resort = separator == " "  # most often, spaces stand between words
        if separator not in "".join(texts) or (is_last_resort and any(scores.values())):
            continue
        rows = _body(_cut(texts, separator))
        cells = [cell for row in rows for cell in row]
        values = list(filter(is_value, cells))
        needed = len(cells) / 2 if scores else 0
        cuts_most_rows = 2 * sum(len(row) > 1 for row in rows) >= len(rows)
        if cuts_most_rows and (not is_last_resort or len(values) > needed):
            scores[separator] = len("".join(values))
    return max(scores, key=scores.__getitem__, default=",")


def _value_columns(lines: list[Line]) -> list[int]:
    """The positions at which rows hold more numbers and dates than words."""
    columns = zip_longest(*_body(lines), fillvalue="")
    bare = (without_unit([cell for cell in cells if cell not in MISSING])[0] for cells in columns)
    return [at for at, cells in enumerate(bare) if 2 * sum(map(is_value, cells)) > len(cells)]


def _find_header(lines: list[Line], columns: list[int]) -> int | None:
    """The number of the line that has names where the rows below it have values."""
    body = _body(lines)
    width = max((sum(map(bool, row)) for row in body), default=1)
    wide = [line for line in lines if 2 * sum(map(bool, line.cells)) > width]
    plain = [line for line in wide if not line.text.startswith("#")] or wide
    if not columns:
        return plain[0].number if plain else None

    # Settings such as "Samples 20 20" may come before the names. A clean row cannot.
    top = list(takewhile(lambda line: any(map(is_word, line.at(columns))), plain))
    all_words = [
        line.number for line in top if sum(map(is_word, line.at(columns))) == len(columns) > 1
    ]
    start = all_words[-1] if all_words and top != plain else 0
    rows = (line for line in plain if 2 * _values_in(line, columns) > len(columns))
    first = next((line for line in rows if line.number > start), None)
    above = [line for line in wide if first is None or line.number < first.number]
    named = [line for line in above if line in plain and any(map(is_word, line.at(columns)))]
    # Failing those, names in a comment, as numpy.savetxt and many loggers write them.
    named = named or [line for line in above[-2:] if len(line.at(columns)) == len(columns)]
    if not named and first:  # the names may themselves be numbers, such as stations or years
        is_header = any(map(is_word, first.at(columns))) or _are_years(first, lines, columns)
        return first.number if is_header else None
    while len(named) > 1 and not _is_title(named[-2], named[-1], lines):
        if not _cannot_be_names(named[-1], body, columns):
            raise _which_header({}, named[::-1][:5])
        named.pop()
    return named[-1].number if named else None


def _are_years(header: Line, lines: list[Line], columns: list[int]) -> bool:
    """Whether this line, and no other, has a year in each column of values."""
    is_year = re.compile(r"(1[89]|2[01])\d\d").fullmatch
    return [line for line in lines if all(map(is_year, line.at(columns)))] == [header]


def _which_header(choices: dict[str, int], lines: list[Line]) -> AmbiguousError:
    choices |= {f"line {line.number}: {line.text.strip()[:40]}": line.number for line in lines}
    return AmbiguousError("Which line holds the column names?", one_of("header_line", choices))


def _values_in(line: Line, columns: list[int]) -> int:
    return sum(is_value(without_unit([cell])[0][0]) for cell in line.at(columns))


def _is_title(upper: Line, lower: Line, lines: list[Line]) -> bool:
    """Whether the upper of two lines of words has fewer names, is set off, or reads as prose."""
    names = set(filter(is_word, upper.cells))
    rivals = {cell for cell in lower.cells if is_word(cell) and not _UNIT.fullmatch(cell)}
    has_gaps = upper.cells[1:].count("") > lower.cells.count("")
    has_fewer = len(names) < len(rivals) or has_gaps or len(upper.cells) != len(lower.cells)
    following = next((line.number for line in lines if line.number > lower.number), 0)
    is_set_off = lower.number - upper.number > max(following - lower.number, 1)
    is_prose = upper.cells[0].endswith(":") or (", " in upper.text and ", " not in lower.text)
    return has_fewer or is_set_off or is_prose


def _cannot_be_names(line: Line, body: list[list[str]], columns: list[int]) -> bool:
    """Whether a line of words has gaps, repeats, units or a label like those of the rows."""
    used = [at for at, cells in enumerate(zip_longest(*body)) if any(cells)]
    cells = line.at(used)
    marks = [
        cell for cell in line.at(columns) if _UNIT.fullmatch(cell) or re.match(r"\W*\d|#", cell)
    ]
    labels = {re.sub(r"\d+", "0", row[0]) for row in body}
    return (
        len(set(filter(is_word, cells))) < len(cells)
        or 2 * len(marks) >= len(columns)
        or re.sub(r"\d+", "0", line.cells[0]) in labels
    )


def _is_units(line: Line, columns: list[int]) -> bool:
    """Whether the line below the names is their units, and not a row with a stray word."""
    words = {cell for cell in line.at(columns) if not re.match(r"\W*\d", cell)} - MISSING
    if not words or any(is_value(cell) and cell != "1" for cell in line.cells):
        return False
    has_label = any(cell not in MISSING for at, cell in enumerate(line.cells) if at not in columns)
    return (
        len(words) > 1
        or (not has_label and len(line.cells) > 1)
        or any(map(_UNIT.fullmatch, words))
    )
