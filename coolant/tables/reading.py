"""`read_table`: the one reader of tables, for files as people really save them."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd

from coolant.core.checks import whole_number
from coolant.core.settings import MAX_ROWS, check_size
from coolant.tables.arguments import Answers
from coolant.tables.converting import TELLING_CELLS, Converter
from coolant.tables.dates import ORDERS
from coolant.tables.extra_lines import lines_to_skip
from coolant.tables.file_cells import FileName
from coolant.tables.layout import SEPARATORS, Layout, find_layout
from coolant.tables.parsing import Parser, wrong_length
from coolant.tables.sources import ENCODINGS, Source, Text, read_text
from coolant.tables.spelling import decimal_marks
from coolant.tables.workbooks import without_added_zeros
from coolant.tables.writing import is_export, parse_facts, without_apostrophes

LINES_ABOUT_THE_ROWS = 1_000
"""Room for a title, a header and a footer, beyond the limit on rows."""
CHOICES: dict[str, dict[str, Any]] = {
    "encoding": ENCODINGS,
    "decimal": {"point: 1,234.5": ".", "comma: 1.234,5": ","},
    "dayfirst": ORDERS,
    "separator": {name: mark for mark, name in SEPARATORS.items()},
}
"""For the arguments of `read_table` that take few values: a label for each."""


def read_table(
    source: Source,
    *,
    encoding: str | None = None,
    decimal: str | None = None,
    dayfirst: bool | str | None = None,
    separator: str | None = None,
    header_line: int | None = None,
    sheet: str | None = None,
    text: Sequence[str] = (),
    missing: Sequence[Any] = (),
    keep: Sequence[Any] = (),
) -> pd.DataFrame:
    """Read a text table or a workbook from a path, from bytes or from an open file.

    No value is changed on a guess. The other arguments are for when the file does not settle
    the matter itself:

    - `encoding`: such as `"cp1254"`, if the letters come out wrong.
    - `decimal`: `"."` or `","`.
    - `dayfirst`: `True` if 03/04/05 is in April, `False` if in March, `"year"` if in 2003.
    - `separator`: the character between cells.
    - `header_line`: the line with the column names, counted from 1, or 0 if there is none.
    - `sheet`: the name of a workbook's sheet.
    - `text`: columns to keep exactly as text.
    - `missing`: further marks for a missing value, such as `[-200, "off"]`.
    - `keep`: what `split` need not ask about, such as `[600]`. `"totals"` keeps exact totals too.

    The result's `attrs` record what was read; `coolant.describe` puts it in words.
    """
    _check_options(
        encoding=encoding, decimal=decimal, dayfirst=dayfirst, separator=separator, sheet=sheet
    )
    if header_line is not None:
        header_line = whole_number("header_line", header_line, 0, 10_000)
    file = read_text(source, encoding, sheet)
    _check_lines(file)
    layout = find_layout(file.utf8, "\t" if file.sheet else separator, header_line)
    names = pd.DataFrame(columns=list(layout.sample))
    answers = Answers.of(names, text=text, missing=missing, keep=keep)
    facts = parse_facts(layout.comments)
    first_cells = islice(chain(*zip(*layout.sample.values(), strict=True)), TELLING_CELLS)
    converter = Converter(
        decimal,
        dayfirst,
        answers,
        separator=None if file.sheet else layout.separator,
        is_export=is_export(facts),
        marks_seen=set(decimal_marks(first_cells)),
    )
    parser = Parser(file, layout, converter.file_mark(), is_export(facts))

    # Until the last step, each row is labelled by its line in the file.
    cells = parser.parse(answers.text)
    check_size(len(cells), 0)
    table = converter.convert(cells)
    keep_totals = is_export(facts) or "totals" in answers.given("keep")
    skipped = lines_to_skip(cells, table, keep_totals)
    if skipped:
        table = table.drop(index=list(skipped))
    if table.empty:
        raise ValueError(f"There are no rows below the column names in {file.name}.")
    _remove_unnamed_columns(table, cells, layout)
    converter.finish(table, cells)
    if layout.has_row_names and table["column 1"].dtype.kind == "i":
        del table["column 1"]

    name = FileName(file.name)
    name.table = without_apostrophes(table, facts)
    name.read_as_text = partial(_read_as_text, parser)
    table = name.table.reset_index(drop=True)
    notes = _notes_on(skipped)
    if "total" in notes:
        warnings.warn(f"{notes['total']} They sum up or average other rows.", stacklevel=2)
    cell_units = {column: unit for column, unit in converter.units.items() if unit}
    table.attrs = {
        "file": name,
        "encoding": file.encoding,
        "encoding_guessed": not (encoding or (file.encoding or "utf").startswith("utf")),
        "sheet": file.sheet,
        "sheets": list(file.sheets),
        "separator": layout.separator,
        "decimal": decimal or "".join(sorted(converter.marks_seen)) or ".",
        "dayfirst": dayfirst,
        "header_line": layout.header_line,
        "comments": layout.comments,
        "units": layout.units | cell_units,
        "cell_units": cell_units,
        "notes": [*notes.values(), *converter.notes],
        "text": sorted(answers.text),
        "missing": answers.entries["missing"],
        "keep": answers.entries["keep"],
    }
    return table


def _check_lines(file: Text) -> None:
    """Refuse too many rows before they are parsed."""
    lines = np.count_nonzero(np.frombuffer(file.utf8, np.uint8) == ord("\n"))
    if lines > MAX_ROWS + LINES_ABOUT_THE_ROWS:
        raise ValueError(f"{file.name} is past the limit of {MAX_ROWS:,} rows. Use fewer rows.")


def _remove_unnamed_columns(table: pd.DataFrame, cells: pd.DataFrame, layout: Layout) -> None:
    """Only a line that was skipped may have had cells beyond the header."""
    named = set(list(layout.sample)[: layout.named or None])
    for name in cells.columns.tolist():
        if name not in named:
            line = cells[name][table.index].first_valid_index()
            if line is not None:
                raise wrong_length(line, "more")
            del table[name]


def _notes_on(skipped: dict[int, str]) -> dict[str, str]:
    """A sentence for each kind of line that was skipped."""
    notes = {}
    for kind in sorted(set(skipped.values())):
        lines = [line for line in skipped if skipped[line] == kind]
        notes[kind] = f"Skipped {kind} lines: {len(lines):,}, from line {min(lines):,}."
    return notes


def _read_as_text(parser: Parser, names: set[str]) -> pd.DataFrame:
    """Parse a file again with these columns as text. The one on disk may have changed since."""
    if parser.is_export:  # whose names may have apostrophes too
        names = set(parser.layout.sample)
    cells = replace(parser, file=replace(parser.file, path=None)).parse(names)
    if parser.file.sheet:
        cells = without_added_zeros(cells)
    return without_apostrophes(cells, parse_facts(parser.layout.comments))


def _check_options(**options: Any) -> None:
    for name, value in options.items():
        if name in ("encoding", "sheet"):
            fits = isinstance(value, str)
            wanted = "a name in quotes"
        else:
            fits = np.isscalar(value) and value in CHOICES[name].values()
            wanted = " or ".join(map(repr, CHOICES[name].values()))
        if value is not None and not fits:
            raise ValueError(f"{name} must be {wanted}, not {value!r}.")
