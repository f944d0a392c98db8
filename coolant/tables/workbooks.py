"""Write one sheet of a workbook as tab-separated text, to be read like any other table."""

import csv
import io
import zipfile
from collections.abc import Iterator
from datetime import timedelta
from xml.etree import ElementTree

import pandas as pd
import python_calamine as calamine

from coolant.tables.spelling import AmbiguousError, one_of

FEW_LINES = 20
"""A sheet this short may be a page of notes."""
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
WORKBOOK_ERRORS = (zipfile.BadZipFile, calamine.CalamineError, ElementTree.ParseError)


def read_sheet(name: str, raw: bytes, sheet: str | None) -> tuple[str, str, list[str]]:
    """The text of a sheet, its title, and the titles of all the visible sheets."""
    book = calamine.load_workbook(io.BytesIO(raw))
    visible = calamine.SheetVisibleEnum.Visible
    titles = [each.name for each in book.sheets_metadata if each.visible == visible]
    if sheet is None:
        sheet = _sheet_with_table(name, book, titles)
    if sheet not in book.sheet_names:
        raise _which_sheet(f"{name} has no sheet {sheet!r}.", titles)

    is_ods = raw.startswith(b"PK") and "content.xml" in zipfile.ZipFile(io.BytesIO(raw)).namelist()
    found = book.get_sheet_by_name(sheet, load_merged_cells=not is_ods)
    rows = found.to_python(skip_empty_area=False)
    merged = _merged_in_ods(raw, sheet) if is_ods else found.merged_cell_ranges
    for (top, left), (bottom, _) in merged:
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    text = io.StringIO()
    csv.writer(text, delimiter="\t").writerows(map(_as_cell, row) for row in rows)
    return text.getvalue(), sheet, titles


def _sheet_with_table(name: str, book: calamine.CalamineWorkbook, titles: list[str]) -> str:
    """The first sheet with two columns, unless it may be a page of notes before the table."""
    if len(titles) == 1:
        return titles[0]
    sheets = (book.get_sheet_by_name(title, load_merged_cells=False) for title in titles)
    tables = (sheet for sheet in sheets if sheet.width > 1)
    first = next(tables, None)
    if first is None:
        return (titles or book.sheet_names)[0]
    if first.height < FEW_LINES and any(other.height > first.height for other in tables):
        fact = f"The sheet {first.name!r} of {name} has only {first.height} lines."
        raise _which_sheet(fact, titles)
    return first.name


def _which_sheet(fact: str, titles: list[str]) -> AmbiguousError:
    choices = {title: title for title in titles}
    return AmbiguousError(f"{fact} Which sheet holds the table?", one_of("sheet", choices))


def _merged_in_ods(raw: bytes, sheet: str) -> Iterator[tuple[tuple[int, int], tuple[int, int]]]:
    """The top and the bottom of each cell that spans rows, which calamine cannot tell."""
    content = zipfile.ZipFile(io.BytesIO(raw)).read("content.xml")
    if b"rows-spanned" not in content:
        return
    tables = ElementTree.fromstring(content).iter(f"{_ODS}table")
    table = next(table for table in tables if table.get(f"{_ODS}name") == sheet)
    top = 0
    for row in table.iter(f"{_ODS}table-row"):
        left = 0
        for cell in row:
            height = int(cell.get(f"{_ODS}number-rows-spanned", 1))
            if height > 1:
                yield (top, left), (top + height - 1, left)
            left += int(cell.get(f"{_ODS}number-columns-repeated", 1))
        top += int(row.get(f"{_ODS}number-rows-repeated", 1))


def _as_cell(value: object) -> object:
    """A stored number 1.234 becomes 1.2340, so that its point is never taken for thousands."""
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        return f"{text}0" if text[-4:-3] == "." and "e" not in text else text
    if isinstance(value, timedelta):  # as a spreadsheet shows it: 27:00:00, not "1 day, 3:00:00"
        hours, rest = divmod(value, timedelta(hours=1))
        return f"{hours}{str(rest)[1:]}"
    return value


def without_added_zeros(cells: pd.DataFrame) -> pd.DataFrame:
    """A sheet's cells of text, with 1.2340 as 1.234 again."""
    return cells.replace(r"^(-?\d+\.\d{3})0$", r"\1", regex=True)
