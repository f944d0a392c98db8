"""Long tables and texts, in a box that scrolls."""

import pandas as pd

from coolant.core.formatting import number
from coolant.tables.file_cells import lines_in_file
from coolant.views.markup import table

COLUMNS_IN_VIEW = 12
DIGITS = 6


def listing(html: str) -> str:
    """HTML in a box that scrolls if it is long."""
    return f'<div class="coolant-listing" tabindex="0">{html}</div>'


def list_rows(rows: pd.DataFrame) -> str:
    """The first columns of a few rows, each after its number."""
    cells = rows.iloc[:, :COLUMNS_IN_VIEW].map(_as_text)
    lines = table(["row", *cells.columns], cells.itertuples())
    return listing(f'<div class="coolant-predictions">{lines}</div>')


def file_lines(rows: pd.DataFrame) -> pd.Index:
    """The line of the file, or the row of the sheet, that each of these rows was read from."""
    lines = lines_in_file(rows.iloc[:, 0], rows.attrs)
    assert lines is not None  # the workbench never changes a table that it has read
    return lines


def _as_text(cell: object) -> str:
    if pd.isna(cell):
        return ""
    if isinstance(cell, float):
        return number(cell, DIGITS).replace(",", "")  # to some readers, a comma is a decimal mark
    return str(cell).removesuffix(" 00:00:00")
