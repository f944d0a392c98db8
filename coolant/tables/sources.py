"""Get the text of a table from a path, an upload, a gzip file or a workbook."""

import codecs
import gzip
import io
import os
import re
import zipfile
import zlib
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO, Any

import chardet

from coolant.files import FilePath
from coolant.tables.spelling import AmbiguousError, one_of
from coolant.tables.workbooks import WORKBOOK_ERRORS, read_sheet

Source = FilePath | bytes | bytearray | memoryview | IO[Any]

MAX_BYTES = 500_000_000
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
# How each kind of file begins. An .xlsx or an .ods is a zip file.
_GZIP = b"\x1f\x8b"
_ZIP = b"PK\x03\x04"
_XLS = b"\xd0\xcf\x11\xe0"
_MARKUP = re.compile(rb"(?i)\s*<(!doctype|html|table|\?xml|meta|head)\b")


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
    if raw.startswith(_GZIP):
        raw = _unzip(name, raw)
        path = None
    if raw.startswith((_ZIP, _XLS)):
        return _read_workbook(name, raw, sheet)

    encoding = encoding or _likely_encoding(raw)
    utf8 = _as_utf8(raw, encoding)
    if utf8 is None or b"\0" in utf8[:100]:
        raise _not_text(name, raw, encoding)
    if _MARKUP.match(utf8):
        raise ValueError(f"{name} is a web page or XML. Open it, and save it as .xlsx or CSV.")
    is_plain = path is not None and encoding == "utf-8" and path.is_file()
    return Text(utf8, name, encoding, path=path if is_plain else None)


def _likely_encoding(raw: bytes) -> str:
    if raw.isascii():
        return "utf-8"
    # chardet is shown the letters alone: a table's digits and repeats would drown them.
    lines = b"".join(islice((line for line in io.BytesIO(raw) if not line.isascii()), 1_000))
    letters = b"\n".join(dict.fromkeys(lines.translate(None, b"0123456789").split(b"\n")))
    known = [*ENCODINGS.values(), "utf-8-sig"]
    found = chardet.detect(letters, include_encodings=known, compat_names=False)
    return found["encoding"] or "text"


def _as_utf8(raw: bytes, encoding: str) -> bytes | None:
    """`raw` in UTF-8, or None if it does not have this encoding."""
    if encoding == "utf-8" and raw.isascii():  # so that a long file is not copied twice
        return raw
    try:
        return raw.decode(encoding).encode().removeprefix(codecs.BOM_UTF8)
    except (LookupError, ValueError):
        return None


def _not_text(name: str, raw: bytes, encoding: str) -> ValueError:
    """The error for a file that does not have this encoding."""
    fault = f"{name} cannot be read as {encoding}."
    if b"\0" in raw:
        line = raw.count(b"\n", 0, raw.index(0)) + 1
        return ValueError(
            f"{fault} Line {line:,} has a NUL byte. If the file is UTF-16, pass encoding='utf-16'. "
            "If not, it is damaged or is not a table: save it again as .xlsx or CSV."
        )
    others = {label: other for label, other in ENCODINGS.items() if other != "utf-16"}
    fitting = {label: other for label, other in others.items() if _as_utf8(raw, other)}
    if not fitting:
        return ValueError(f"{fault} Save it again as .xlsx or CSV.")
    return AmbiguousError(f"{fault} Which encoding does it have?", one_of("encoding", fitting))


def _fetch(source: object) -> tuple[str, bytes | str]:
    """The name of a source, and all that it holds."""
    if isinstance(source, bytes | bytearray | memoryview):
        return _fetch(io.BytesIO(source))
    if isinstance(source, Path):
        try:
            _check_size(source.name, source.stat().st_size)
            with source.open("rb") as file:  # a pipe has no size, so it is read up to the limit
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


def _read_workbook(name: str, raw: bytes, sheet: str | None) -> Text:
    try:
        if raw.startswith(_ZIP):
            members = zipfile.ZipFile(io.BytesIO(raw)).infolist()
            _check_size(f"{name}, unpacked,", sum(member.file_size for member in members))
        text, title, titles = read_sheet(name, raw, sheet)
    except WORKBOOK_ERRORS:
        raise ValueError(
            f"{name} is not a readable workbook. Save it as .xlsx or CSV, with no password."
        ) from None
    return Text(text.encode(), name, None, title, tuple(titles))
