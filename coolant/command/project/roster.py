"""Read a class list, and give each learner a folder name of their own."""

import csv
import hashlib
import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from coolant.tables.columns import plain_name
from coolant.tables.sources import read_text

LINES_ABOVE_HEADINGS = 10  # a title may stand there
SEPARATORS = "\t;,"
HEADINGS = {
    "name": re.compile(
        r"(first|given|last|family|sur|full|student|learner|vor|nach)?('s)?[ _]?names?|students?|"
        r"learners?|(pré)?nom|nombre|apellidos?|nome|фио|фамилия|имя|氏名|名前|姓名|이름|الاسم"
    ),
    "id": re.compile(
        r"((student|learner|user|sis user)[ _]?)?id( number)?|identifier|"
        r"student (number|no\.?)|matrikelnummer|学籍番号|学号"
    ),
    "email": re.compile(r"e?-?mail([ _-]?(address|adresse))?|courriel|correo"),
}
CANVAS_ROW = "Points Possible"  # in the column of names, in an export of Canvas's gradebook
LIST_MARKER = re.compile(r"^\s*(\d+[.)]|[-*\u2022])\s+")  # a number or a bullet
EMAIL = re.compile(r"[,\s]*[<(]?(?P<address>[^\s,<>()]+@[^\s,<>()]+)[>)]?")
QUOTED = re.compile(r'"[^"]*"')
# What some file system forbids in a name, or reads as a path, a hidden file or a device.
UNSAFE = re.compile(
    r'[\x00-\x1f\x7f<>:"/\\|?*]|^[.\-~]|\.$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))', re.I
)
LONGEST_FOLDER_NAME = 50


@dataclass(frozen=True)
class Learner:
    """One line of a roster."""

    name: str
    id: str = ""
    email: str = ""

    @property
    def keys(self) -> set[str]:
        """Two entries that may be one person share at least one of these."""
        return {plain_name(each) for each in (self.name, self.id, self.email) if each}

    def may_be(self, other: "Learner") -> bool:
        """Whether both can be one person. An id decides, or else an address, or else the name."""
        if self.id and other.id:
            return plain_name(self.id) == plain_name(other.id)
        if self.email and other.email:
            return plain_name(self.email) == plain_name(other.email)
        return plain_name(self.name) == plain_name(other.name)


@dataclass(frozen=True)
class Header:
    """A line of headings, counted from 0, and what stands under each."""

    line: int
    separator: str
    kinds: list[str | None]


def read_roster(path: Path) -> list[Learner]:
    """The learners in a table with a heading above the names, or else in a list of names."""
    lines = read_text(path, None, None).content.splitlines(keepends=True)
    learners = _from_table(lines)
    if learners is None:
        learners = _from_list(lines, path.name)
    if len(learners) == 1 and learners[0].name.count(",") > 1:
        raise ValueError(f"{path.name} has all its names on one line. Write one on each line.")
    return [learner for learner in learners if _is_a_name(learner.name)]


def folder_name(name: str) -> str:
    """The name itself if any system takes it as a folder's, or else a safe one like it."""
    safe = UNSAFE.sub("_", name[:LONGEST_FOLDER_NAME])
    digest = hashlib.sha256(plain_name(name).encode()).hexdigest()[:6]
    return name if safe == name else f"{safe}-{digest}"


def _from_table(lines: list[str]) -> list[Learner] | None:
    """None if no line near the top has a heading for the names."""
    headers = []
    for number, line in enumerate(lines[:LINES_ABOVE_HEADINGS]):
        for separator in SEPARATORS:
            [headings] = _rows([line], separator)
            kinds = [_kind(heading) for heading in headings]
            if "name" in kinds:
                headers.append(Header(number, separator, kinds))
    if not headers:
        return None
    # A title such as "Students" looks like a header too, but names fewer columns.
    header = max(headers, key=lambda each: len([kind for kind in each.kinds if kind]))

    learners = []
    for row in _rows(lines[header.line + 1 :], header.separator):
        cells = defaultdict(list)
        for kind, cell in zip(header.kinds, row, strict=False):
            cells[kind].append(cell)
        learner = _from_line(" ".join(cells["name"]))
        ids = [*cells["id"], ""]
        emails = [*cells["email"], learner.email]
        learners.append(Learner(learner.name, ids[0], emails[0]))
    return learners


def _from_list(lines: list[str], file_name: str) -> list[Learner]:
    """A name on each line. Above a list with numbers or bullets there may be a title."""
    lines = [line for line in lines if line.strip()]
    items = [line for line in lines if LIST_MARKER.match(line)]
    if 2 * len(items) > len(lines):
        lines = lines[lines.index(items[0]) :]
    # A comma with a space after it was typed, as in "Last, First", and separates no columns.
    found = re.search(r"\t|;|,(?! )", QUOTED.sub("", "".join(lines)))
    learners = []
    for row in _rows(lines, found[0] if found else "\t"):
        if sum(1 for cell in row if cell and not EMAIL.fullmatch(cell)) > 1:
            raise ValueError(f"{file_name} has several columns. Write 'name' above the names.")
        if any(row):
            learners.append(_from_line(" ".join(row)))
    return learners


def _from_line(text: str) -> Learner:
    """A name as people type one, such as "1. First Last <first@example.org>"."""
    found = EMAIL.search(text)
    email = found["address"] if found else ""
    name = _tidy(EMAIL.sub("", LIST_MARKER.sub("", text)))
    return Learner(name or email, email=email)


def _is_a_name(text: str) -> bool:
    return any(character.isalnum() for character in text) and text != CANVAS_ROW


def _rows(lines: list[str], separator: str) -> list[list[str]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return [[_tidy(cell) for cell in row] for row in reader]


def _kind(heading: str) -> str | None:
    """What stands under a heading: "name", "id", "email", or None for anything else."""
    plain = plain_name(heading).removesuffix(":")
    return next((kind for kind, pattern in HEADINGS.items() if pattern.fullmatch(plain)), None)


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))
