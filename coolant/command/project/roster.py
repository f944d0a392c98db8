"""Read a class list, and give each learner a folder name of their own."""

import csv
import hashlib
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from coolant.tables.columns import plain_name
from coolant.tables.sources import read_text

LINES_ABOVE_HEADINGS = 10  # a title may stand there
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
# What some file system forbids in a name, or reads as a path, a hidden file or a device.
UNSAFE = re.compile(
    r'[\x00-\x1f\x7f<>:"/\\|?*]|^[.\-~]|\.$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))', re.I
)
LONGEST_FOLDER_NAME = 50


@dataclass(frozen=True)
class Learner:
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


def read_roster(path: Path) -> list[Learner]:
    """The learners in a list of names, or in a table with a heading above the names."""
    text = read_text(path, None, None).content
    # A comma with a space after it was typed, as in "Last, First".
    separator = re.search(r"\t|;|,(?! )", re.sub(r'"[^"]*"', "", text))
    rows = list(csv.reader(text.splitlines(), delimiter=separator[0] if separator else "\t"))
    for number, headings in enumerate(rows[:LINES_ABOVE_HEADINGS]):
        if _cells("name", headings, headings):
            learners = [_learner(headings, row) for row in rows[number + 1 :]]
            break
    else:
        if any(sum(map(bool, row)) > 1 for row in rows):
            raise ValueError(f"{path.name} has several columns. Write 'name' above the names.")
        learners = [Learner(_tidy("".join(row))) for row in rows]
    return [learner for learner in learners if learner.name]


def folder_name(name: str) -> str:
    """The name itself if any system takes it as a folder's, or else a safe one like it."""
    safe = UNSAFE.sub("_", name[:LONGEST_FOLDER_NAME])
    digest = hashlib.sha256(plain_name(name).encode()).hexdigest()[:6]
    return name if safe == name else f"{safe}-{digest}"


def _learner(headings: list[str], row: list[str]) -> Learner:
    name = _tidy(" ".join(_cells("name", headings, row)))
    ids = _cells("id", headings, row)
    emails = _cells("email", headings, row)
    return Learner(name, ids[0] if ids else "", emails[0] if emails else "")


def _cells(kind: str, headings: list[str], row: list[str]) -> list[str]:
    """The cells of `row` that stand under a heading of this kind."""
    pairs = zip(headings, row, strict=False)
    return [_tidy(cell) for heading, cell in pairs if HEADINGS[kind].fullmatch(plain_name(heading))]


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))
