"""Sort a learning platform's download of all hand-ins into the learners' folders."""

import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from coolant.command.project.answers import Answers
from coolant.command.project.hand_in import MAX_BYTES, visible_files
from coolant.command.project.roster import UNSAFE
from coolant.files import free_path
from coolant.tables.columns import plain_name

MAX_TOTAL_BYTES = 2_000_000_000  # unpacked
MAX_FILES = 100_000
STROKES = str.maketrans("łøđ", "lod")  # accents that Unicode does not count as such
MOODLE = re.compile(r"(?P<who>.+)_(?P<number>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
CANVAS = re.compile(r"(?P<who>[^_]+)_(?:LATE_)?(?P<number>\d+)_\d+_(?P<file>.+)", re.IGNORECASE)


@dataclass(frozen=True)
class Entry:
    """One file of the download."""

    path: PurePosixPath
    size: int
    read: Callable[[], bytes]


def take_in(download: Path, folder: Path, problems: list[Answers]) -> list[str]:
    """Copy each learner's files to their folder in submitted/. Return what to tell the teacher."""
    by_spelling: dict[str, list[Answers]] = {}
    for answers in problems:
        for spelling in _spellings(answers.learner.name):
            by_spelling.setdefault(spelling, []).append(answers)

    messages = []
    with _entries(download) as entries:
        if len(entries) > MAX_FILES or sum(entry.size for entry in entries) > MAX_TOTAL_BYTES:
            limit = f"{MAX_FILES:,} files and {MAX_TOTAL_BYTES / 1e9:g} GB"
            raise ValueError(f"{download.name} is past the limit of {limit}, unpacked.")
        hand_ins: dict[tuple[str, str], dict[PurePosixPath, Entry]] = {}
        for entry in entries:
            if named := _sender(entry.path):
                who, number, inside = named
                hand_ins.setdefault((who, number), {})[inside] = entry
            else:
                messages.append(f"Not matched to a learner: {entry.path}")
        owners = {
            (who, number): _owner(by_spelling.get(_letters(who), []), number, files)
            for (who, number), files in hand_ins.items()
        }
        taken = 0
        for sender, files in hand_ins.items():
            owner = owners[sender]
            if owner is None or [*owners.values()].count(owner) > 1:
                messages += [f"Not matched to a learner: {entry.path}" for entry in files.values()]
            else:
                messages += _copy(files, folder / "submitted" / owner)
                taken += 1
    return [f"Hand-ins taken from {download.name}: {taken}.", *messages]


@contextmanager
def _entries(download: Path) -> Iterator[list[Entry]]:
    if download.is_dir():
        root = download.resolve()
        yield [
            Entry(PurePosixPath(*it.relative_to(root).parts), it.stat().st_size, it.read_bytes)
            for it in visible_files(root)
        ]
        return
    try:
        with zipfile.ZipFile(download, metadata_encoding="utf-8") as archive:
            yield [
                Entry(PurePosixPath(it.filename), it.file_size, partial(archive.read, it))
                for it in archive.infolist()
                if not it.is_dir() and not re.search(r"(^|/)\.[^./]", it.filename)
            ]
    except (zipfile.BadZipFile, UnicodeDecodeError, RuntimeError) as error:
        advice = "Unpack it yourself, and name the folder."
        raise ValueError(f"Cannot read {download.name} as a zip file ({error}). {advice}") from None


def _sender(path: PurePosixPath) -> tuple[str, str, PurePosixPath] | None:
    """The name and the number that the platform wrote, and the file's place in the hand-in."""
    for position, part in enumerate(path.parts):
        if found := MOODLE.fullmatch(part) or CANVAS.fullmatch(part):
            inside = [name for name in (found["file"], *path.parts[position + 1 :]) if name]
            if inside:  # made safe, so that no name such as ".." leads out of the folder
                safe = PurePosixPath(*(UNSAFE.sub("_", name) for name in inside))
                return found["who"], found["number"], safe
    return None


def _owner(namesakes: list[Answers], number: str, files: dict[PurePosixPath, Entry]) -> str | None:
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


def _copy(files: dict[PurePosixPath, Entry], place: Path) -> list[str]:
    """Make `files` the hand-in at `place`. Another that is there is moved aside, and kept."""
    new = {place / path: entry.read() for path, entry in files.items()}
    old = {path: path.read_bytes() for path in visible_files(place)}
    if old == new:
        return []
    messages = []
    if old:
        kept = place.rename(free_path(place.parents[1] / "replaced" / place.name))
        messages.append(f"The download has another hand-in than {place}, which is now {kept}.")
    for path, content in new.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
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
