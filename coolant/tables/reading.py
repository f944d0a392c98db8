"""`read_table`: the one reader of tables, for files as people really save them."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd

from coolant.core.checks import whole_number
from coolant.core.settings import check_size
from coolant.tables.answers import Answers
from coolant.tables.cells import Converter
from coolant.tables.dates import ORDERS
from coolant.tables.layout import SEPARATORS, find_layout
from coolant.tables.original import FileName
from coolant.tables.parsing import Parser, misfit
from coolant.tables.skipping import lines_to_skip
from coolant.tables.sources import ENCODINGS, Source, read_text
from coolant.tables.spelling import decimal_marks
from coolant.tables.writing import parse_facts, unguard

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

    The result's `attrs` record what was read; `coolant.tables.summary.describe` puts it in words.
    """
    _check_options(
        encoding=encoding, decimal=decimal, dayfirst=dayfirst, separator=separator, sheet=sheet
    )
    if header_line is not None:
        header_line = whole_number("header_line", header_line, 0, 10_000)
    file = read_text(source, encoding, sheet)
    layout = find_layout(file.utf8, "\t" if file.sheet else separator, header_line)
    answers = Answers.of(
        pd.DataFrame(columns=list(layout.sample)), text=text, missing=missing, keep=keep
    )
    facts = parse_facts(layout.comments)
    is_export = str(facts.get("format")).startswith("coolant-")
    first_cells = islice(chain(*zip(*layout.sample.values(), strict=True)), 2_000)
    marks = set(decimal_marks(first_cells))
    separator = None if file.sheet else layout.separator
    converter = Converter(decimal, dayfirst, separator, is_export, marks)
    parser = Parser(file, layout, converter.file_mark(), is_export)
    table, notes = _read(parser, converter, answers)

    def read_again() -> tuple[pd.DataFrame, pd.DataFrame]:
        from_memory = replace(parser, file=replace(file, path=None))
        cells = from_memory.parse(set(layout.sample))
        if file.sheet:  # without the zero that guards a stored number such as 1.234
            cells = cells.replace(r"^(-?\d+\.\d{3})0$", r"\1", regex=True)
        return _read(from_memory, converter, answers)[0], unguard(cells, facts)

    name = FileName(file.name)
    name.read_again = read_again
    for note in notes:
        if note.startswith("Skipped total"):
            warnings.warn(f"{note} They sum up or average other rows.", stacklevel=2)
    cell_units = {column: unit for column, unit in converter.units.items() if unit}
    table = table.reset_index(drop=True)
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
        "notes": notes,
        "text": sorted(answers.text),
        "missing": answers.entries["missing"],
        "keep": answers.entries["keep"],
    }
    return table


def _read(parser: Parser, converter: Converter, answers: Answers) -> tuple[pd.DataFrame, list[str]]:
    """The table, with rows labelled by their line, and notes on what was skipped or decided."""
    layout = parser.layout
    cells = parser.parse(answers.text)
    check_size(len(cells), 0)
    table = converter.convert(cells, answers)
    skipped = lines_to_skip(cells, table, parser.is_export or "totals" in answers.given("keep"))
    notes = [
        f"Skipped {kind} lines: {len(lines):,}, from line {lines[0]:,}."
        for kind, lines in skipped.groupby(skipped).groups.items()
    ]
    if len(skipped):
        table = table.drop(index=skipped.index)
    if table.empty:
        raise ValueError(f"There are no rows below the column names in {parser.file.name}.")

    named = list(layout.sample)[: layout.named or None]
    for name in cells.columns.difference(named):
        line = cells[name][table.index].first_valid_index()
        if line is not None:
            raise misfit(line, "more")
        del table[name]
    for name in table.columns:
        table[name] = converter.settle(table[name], cells[name], answers, notes)
    if layout.has_row_names and table["column 1"].dtype.kind == "i":
        del table["column 1"]
    return unguard(table, parse_facts(layout.comments)), notes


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
