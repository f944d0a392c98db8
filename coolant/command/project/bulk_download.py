"""Sort a learning platform's download of all hand-ins into the learners' folders."""

import re
import unicodedata
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from coolant.command.project.answers import Answers
from coolant.command.project.hand_in import MAX_BYTES, visible_files
from coolant.command.project.roster import UNSAFE
from coolant.files import changing, free_path, replacing
from coolant.tables.columns import plain_name

MAX_TOTAL_BYTES = 2_000_000_000  # unpacked
MAX_FILES = 100_000
STROKES = str.maketrans("łøđ", "lod")  # accents that Unicode does not count as such
HIDDEN = re.compile(r"(^|/)\.[^./]")
# Such as "First Last_98765_assignsubmission_file/" and "lastfirst_98765_4321_predictions.csv".
MOODLE = re.compile(r"(?P<name>.+)_(?P<number>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
CANVAS = re.compile(r"(?P<name>[^_]+)_(?:LATE_)?(?P<number>\d+)_\d+_(?P<file>.+)", re.IGNORECASE)
LATE = re.compile(r"_LATE_\d+_\d+_", re.IGNORECASE)


@dataclass(frozen=True)
class Entry:
    """One file of the download."""

    path: PurePosixPath
    size: int
    read: Callable[[], bytes]


@dataclass(frozen=True)
class Sender:
    """Whom a file is from, as the platform wrote it in the file's name."""

    name: str
    number: str


Files = dict[PurePosixPath, Entry]  # one hand-in, by each file's place in it


def take_in(download: Path, folder: Path, problems: list[Answers]) -> list[str]:
    """Copy each learner's files to their folder in submitted/. Return what to tell the teacher."""
    by_spelling = defaultdict(list)
    for answers in problems:
        for spelling in _spellings(answers.learner.name):
            by_spelling[spelling].append(answers)

    with _entries(download) as entries:
        if len(entries) > MAX_FILES or sum(entry.size for entry in entries) > MAX_TOTAL_BYTES:
            limit = f"{MAX_FILES:,} files and {MAX_TOTAL_BYTES / 1e9:g} GB"
            raise ValueError(f"{download.name} is past the limit of {limit}, unpacked.")
        by_owner = defaultdict(list)
        for sender, files in _by_sender(entries).items():
            owner = _owner(by_spelling[_letters(sender.name)], sender.number, files)
            if owner:
                by_owner[owner].append(files)
        # If two senders fit one learner, it is for the teacher to choose.
        taken = {owner: found[0] for owner, found in by_owner.items() if len(found) == 1}

        messages = [f"Hand-ins taken from {download.name}: {len(taken)}."]
        for owner, files in taken.items():
            messages += _copy(files, folder / "submitted" / owner)
            if any(LATE.search(str(entry.path)) for entry in files.values()):
                messages.append(f"Canvas calls the hand-in of {owner} late. It is marked as usual.")

    matched = {entry.path for files in taken.values() for entry in files.values()}
    unmatched = [entry.path for entry in entries if entry.path not in matched]
    messages += [f"Not matched to a learner: {path}" for path in unmatched]
    if unmatched:
        messages.append(f"Copy any of those to its learner's folder in {folder / 'submitted'}.")
    return messages


@contextmanager
def _entries(download: Path) -> Iterator[list[Entry]]:
    """The files in a folder or a zip file, less the hidden ones."""
    if download.is_dir():
        root = download.resolve()
        yield [
            Entry(_inside(file, root), file.stat().st_size, file.read_bytes)
            for file in visible_files(root)
        ]
        return
    try:
        with zipfile.ZipFile(download, metadata_encoding="utf-8") as archive:
            yield [
                Entry(PurePosixPath(file.filename), file.file_size, partial(archive.read, file))
                for file in archive.infolist()
                if not file.is_dir() and not HIDDEN.search(file.filename)
            ]
    except (zipfile.BadZipFile, UnicodeDecodeError, RuntimeError) as error:
        advice = "Unpack it yourself, and name the folder."
        raise ValueError(f"Cannot read {download.name} as a zip file ({error}). {advice}") from None


def _inside(file: Path, folder: Path) -> PurePosixPath:
    return PurePosixPath(file.relative_to(folder).as_posix())


def _by_sender(entries: list[Entry]) -> dict[Sender, Files]:
    """The files that are named as Moodle or Canvas names them, or are in such a folder."""
    hand_ins: dict[Sender, Files] = defaultdict(dict)
    for entry in entries:
        for position, part in enumerate(entry.path.parts):
            found = MOODLE.fullmatch(part) or CANVAS.fullmatch(part)
            if not found:
                continue
            names = [name for name in (found["file"], *entry.path.parts[position + 1 :]) if name]
            if names:
                # Made safe, so that no name such as ".." leads out of the learner's folder.
                place = PurePosixPath(*(UNSAFE.sub("_", name) for name in names))
                hand_ins[Sender(found["name"], found["number"])][place] = entry
                break
    return hand_ins


def _owner(namesakes: list[Answers], number: str, files: Files) -> str | None:
    """The folder name of the one learner who fits."""
    if len(namesakes) > 1:
        # The platform's number is not always the roster's id, but a problem's row ids are its own.
        contents = [entry.read() for entry in files.values() if entry.size <= MAX_BYTES]
        by_number = [each for each in namesakes if each.learner.id == number]
        by_rows = [
            each
            for each in namesakes
            if any(each.table["id"].iloc[0].encode() in content for content in contents)
        ]
        namesakes = by_number or by_rows
    return namesakes[0].folder_name if len(namesakes) == 1 else None


def _copy(files: Files, place: Path) -> list[str]:
    """Make `files` the hand-in at `place`. Another that is there is moved aside, and kept."""
    new = {place / path: entry.read() for path, entry in files.items()}
    old = {path: path.read_bytes() for path in visible_files(place)}
    if old == new:
        return []
    messages = []
    if old:
        with changing(place):
            kept = place.rename(free_path(place.parents[1] / "replaced" / place.name))
        messages.append(f"The download replaces what was in {place}. That is kept in {kept}.")
    for path, content in new.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            file.write(content)
    return messages


def _spellings(name: str) -> set[str]:
    """A name's letters as a platform may write them: family name first, with accents or not."""
    words = name.split()
    orders = [_letters("".join(words[start:] + words[:start])) for start in range(len(words))]
    spellings = set(orders)
    for letters in orders:
        without_accents = unicodedata.normalize("NFKD", letters)
        for each in (letters, without_accents, without_accents.translate(STROKES)):
            spellings.add(each.encode("ascii", "ignore").decode())
    return spellings - {""}


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, plain_name(text)))
