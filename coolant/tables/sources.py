"""Get the text of a table from a path, an upload, a gzip file or a workbook."""

import codecs
import csv
import gzip
import io
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from itertools import islice
from pathlib import Path
from typing import IO, Any
from xml.etree import ElementTree

import chardet
import python_calamine as calamine

from coolant.core.settings import MAX_ROWS
from coolant.files import FilePath
from coolant.tables.spelling import AmbiguousError, one_of

Source = FilePath | bytes | bytearray | memoryview | IO[Any]

MAX_BYTES = 500_000_000
FEW_LINES = 20
"""A sheet this short may be a page of notes."""
ENCODINGS = {
    "UTF-8": "utf-8",
    "UTF-16": "utf-16",
    "Western": "cp1252",
    "Central European": "cp1250",
    "Cyrillic": "cp1251",
    "Greek": "cp1253",
    "Turkish": "cp1254",
    "Japanese": "cp932",
    "Chinese": "gb18030",
}
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


@dataclass(frozen=True)
class Text:
    """A table's text, and where it came from."""

    utf8: bytes
    name: str
    encoding: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    path: Path | None = None
    """The file itself, if it holds just this text in UTF-8."""

    @property
    def content(self) -> str:
        """The text itself."""
        return self.utf8.decode()


def read_text(source: Source, encoding: str | None, sheet: str | None) -> Text:
    """The text in `source`. A workbook's sheet comes back as tab-separated text."""
    path = Path(source).expanduser() if isinstance(source, str | os.PathLike) else None
    name, raw = _fetch(path or source)
    if isinstance(raw, str):
        return Text(raw.removeprefix("\ufeff").encode(), name)
    if raw.startswith(b"\x1f\x8b"):
        raw = _unzip(name, raw)
        path = None
    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):  # how .xlsx, .ods and .xls begin
        return _read_sheet(name, raw, sheet)
    if raw.count(b"\n") > MAX_ROWS + 1_000:
        raise ValueError(f"{name} is past the limit of {MAX_ROWS:,} rows. Use fewer rows.")

    is_ascii = raw.isascii()
    encoding = encoding or ("utf-8" if is_ascii else _likely_encoding(raw))
    utf8 = raw if is_ascii and encoding == "utf-8" else _as_utf8(raw, encoding)
    if utf8 is None or b"\0" in utf8[:100]:
        raise _not_text(name, raw, encoding)
    if re.match(rb"(?i)\s*<(!doctype|html|table|\?xml|meta|head)\b", utf8):
        raise ValueError(f"{name} is a web page or XML. Open it, and save it as .xlsx or CSV.")
    is_plain = path is not None and encoding == "utf-8" and path.is_file()
    return Text(utf8, name, encoding, path=path if is_plain else None)


def _not_text(name: str, raw: bytes, encoding: str | None) -> ValueError:
    """The question of which encoding it has, or a refusal if none gives lines of text."""
    fault = f"{name} cannot be read as {encoding or 'text'}."
    if b"\0" in raw:
        line = raw.count(b"\n", 0, raw.index(0)) + 1
        fault += f" Line {line:,} has a NUL byte, as in UTF-16, or a damaged or binary file."
    working = {}
    for label, other in ENCODINGS.items():
        utf8 = _as_utf8(raw, other) or b"\0"
        # Any bytes make letters in UTF-16, but only true UTF-16 keeps its lines.
        if b"\0" not in utf8[:100] and 2 * utf8.count(b"\n") >= raw.count(b"\n"):
            working[label] = other
    if not working:
        return ValueError(f"{fault} Mend it, or save it as .xlsx or CSV.")
    return AmbiguousError(f"{fault} Which encoding does it have?", one_of("encoding", working))


def _likely_encoding(raw: bytes) -> str | None:
    # Digits, repeats and lines of plain ASCII tell no code page from another, and only dilute.
    lines = b"".join(islice((line for line in io.BytesIO(raw) if not line.isascii()), 1_000))
    letters = b"\n".join(dict.fromkeys(lines.translate(None, b"0123456789").split(b"\n")))
    known = [*ENCODINGS.values(), "utf-8-sig"]
    return chardet.detect(letters, include_encodings=known, compat_names=False)["encoding"]


def _as_utf8(raw: bytes, encoding: str | None) -> bytes | None:
    with suppress(LookupError, ValueError):
        return raw.decode(str(encoding)).encode().removeprefix(codecs.BOM_UTF8)
    return None


def _fetch(source: object) -> tuple[str, bytes | str]:
    if isinstance(source, bytes | bytearray | memoryview):
        return _fetch(io.BytesIO(source))
    if isinstance(source, Path):
        try:
            _check_size(source.name, source.stat().st_size)
            with source.open("rb") as file:
                return (source.name, file.read()) if source.is_file() else _fetch(file)
        except OSError as error:
            raise ValueError(
                f"Cannot open {str(source)!r}: {error.strerror}. Give the path of a file; "
                f"a relative path starts from {Path.cwd()}."
            ) from error
    if not hasattr(source, "read"):
        raise ValueError(f"Give a path, bytes or an open file, not a {type(source).__name__}.")
    name = Path(str(getattr(source, "name", "the file"))).name
    raw = source.read(MAX_BYTES + 1)
    _check_size(name, len(raw))
    return name, raw


def _check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(f"{name} is past the limit of {MAX_BYTES // 10**6} MB. Keep fewer rows.")


def _unzip(name: str, packed: bytes) -> bytes:
    try:
        with gzip.open(io.BytesIO(packed)) as file:
            raw = file.read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise ValueError(f"{name} is a damaged gzip file. Copy or pack it again.") from None
    _check_size(f"{name}, unpacked,", len(raw))
    return raw


def _read_sheet(name: str, raw: bytes, sheet: str | None) -> Text:
    try:
        members = zipfile.ZipFile(io.BytesIO(raw)).infolist() if raw.startswith(b"PK") else []
        _check_size(f"{name}, unpacked,", sum(member.file_size for member in members))
        book = calamine.load_workbook(io.BytesIO(raw))
        visible = calamine.SheetVisibleEnum.Visible
        shown = [each.name for each in book.sheets_metadata if each.visible == visible]
        title = _only_table(name, book, shown) if sheet is None else sheet
        if title not in book.sheet_names:
            raise _which_sheet(f"{name} has no sheet {sheet!r}.", shown)
        is_ods = any(member.filename == "content.xml" for member in members)
        found = book.get_sheet_by_name(title, load_merged_cells=not is_ods)
        merged = list(_merged_in_ods(raw, title)) if is_ods else found.merged_cell_ranges
    except (zipfile.BadZipFile, calamine.CalamineError, ElementTree.ParseError):
        raise ValueError(
            f"{name} is not a readable workbook. Save it as .xlsx or CSV, with no password."
        ) from None
    rows = found.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in merged:
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    text = io.StringIO()
    csv.writer(text, delimiter="\t").writerows(map(_beyond_doubt, row) for row in rows)
    return Text(text.getvalue().encode(), name, None, title, tuple(shown))


def _only_table(name: str, book: calamine.CalamineWorkbook, shown: list[str]) -> str:
    """The first sheet with two columns, unless it may be a page of notes before the table."""
    sheets = (book.get_sheet_by_name(title, load_merged_cells=False) for title in shown)
    tables = (sheet for sheet in sheets if sheet.width > 1)
    first = next(tables, None)
    if first is None:
        return (shown or book.sheet_names)[0]
    if first.height < FEW_LINES and any(other.height > first.height for other in tables):
        fact = f"The sheet {first.name!r} of {name} has only {first.height} lines."
        raise _which_sheet(fact, shown)
    return first.name


def _which_sheet(fact: str, shown: list[str]) -> AmbiguousError:
    choices = {title: title for title in shown}
    return AmbiguousError(f"{fact} Which sheet holds the table?", one_of("sheet", choices))


def _merged_in_ods(raw: bytes, sheet: str) -> Iterator[tuple[tuple[int, int], tuple[int, int]]]:
    """The top and the bottom of each cell that spans rows, which calamine cannot tell."""
    content = zipfile.ZipFile(io.BytesIO(raw)).read("content.xml")
    if b"rows-spanned" not in content:
        return
    tables = ElementTree.fromstring(content).iter(f"{_ODS}table")
    top = 0
    for row in next(t for t in tables if t.get(f"{_ODS}name") == sheet).iter(f"{_ODS}table-row"):
        left = 0
        for cell in row:
            if (height := int(cell.get(f"{_ODS}number-rows-spanned", 1))) > 1:
                yield (top, left), (top + height - 1, left)
            left += int(cell.get(f"{_ODS}number-columns-repeated", 1))
        top += int(row.get(f"{_ODS}number-rows-repeated", 1))


def _beyond_doubt(cell: object) -> object:
    """A stored number 1.234 becomes 1.2340, so that its point is never taken for thousands."""
    if isinstance(cell, timedelta):  # as a spreadsheet shows it: 27:00:00, not "1 day, 3:00:00"
        hours, rest = divmod(cell, timedelta(hours=1))
        return f"{hours}{str(rest)[1:]}"
    if not isinstance(cell, float):
        return cell
    text = repr(cell).removesuffix(".0")
    return f"{text}0" if text[-4:-3] == "." and "e" not in text else text
