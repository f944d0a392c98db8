"""A learner's own copy of the notebooks. Nothing that they wrote is ever overwritten."""

import os
import subprocess
from pathlib import Path

from coolant.cells import without_checks
from coolant.command import course_record, merge
from coolant.command.course_record import CourseRecord
from coolant.command.notebook_file import (
    chapter_key,
    file_hash,
    keep_a_copy,
    read,
    write,
    write_edited,
)
from coolant.command.published import PAST, Published
from coolant.files import NOTEBOOKS, describe

DEFAULT = "coolant-course"
IF_IT_FAILS = (
    "The code that you had written is unchanged. If it raises an error, Run All goes on to the "
    "next cell. If an import fails or a name is not defined, look in your old file for the cell "
    "that made that name, and compare it with this chapter."
)


def originals() -> list[Path]:
    """The chapters as published."""
    return sorted(NOTEBOOKS.glob("*.ipynb"))


def _original_of(theirs: Path) -> Path:
    return originals()[0].with_name(theirs.name)


def is_course(folder: Path) -> bool:
    # Saved passes are no sign of a course: a script leaves those anywhere.
    signs = (course_record.NAME, originals()[0].name)
    return os.access(folder, os.X_OK) and any((folder / name).exists() for name in signs)


def course_in(folder: Path) -> Path | None:
    """The course at or below `folder`, where `coolant`, Binder or nbgitpuller puts it."""
    for place in (folder, folder / DEFAULT, folder / "notebooks"):
        if is_course(place):
            return place
    clones = list(folder.glob(f"*/notebooks/{originals()[0].name}"))
    return clones[0].parent if len(clones) == 1 else None


def hand_out(folder: Path) -> list[str]:
    """Copy missing notebooks and upgrade older ones. Return what was done, line by line."""
    messages: list[str] = []
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if not folder.samefile(originals()[0].parent):
            _bring_up_to_date(folder, messages)
    except (OSError, ValueError) as error:
        if not is_course(folder):
            raise
        messages.append(f"Some notebooks may be out of date. {describe(error)}")
    return [f"Your course folder is {folder}", *(messages or ["Every notebook is up to date."])]


def stopped_in(folder: Path) -> Path:
    """The chapter that the learner saved last, or else the first."""
    record = CourseRecord.read(folder)
    chapters = {original.name: folder / original.name for original in originals()}
    saved = [path for path in chapters.values() if _was_saved(path, record)]
    if saved:
        return max(saved, key=lambda path: path.stat().st_mtime)
    return chapters.get(record.stopped_in, folder / originals()[0].name)


def _was_saved(theirs: Path, record: CourseRecord) -> bool:
    """Whether the learner has saved this chapter since the last start."""
    if not os.access(theirs, os.R_OK):
        return False
    their_hash = file_hash(theirs)
    if their_hash in (record.seen.get(theirs.name), record.notebooks.get(theirs.name)):
        return False
    return their_hash != file_hash(_original_of(theirs))


def restore(chapter: str, folder: Path) -> str:
    """Put back one notebook as published. The learner's version gets a new name."""
    chapters = {chapter_key(path): path for path in originals()}
    original = chapters.get(chapter_key(Path(chapter)).lower().zfill(2))
    if original is None:
        raise ValueError(f"There is no chapter {chapter!r}. Choose from: {', '.join(chapters)}.")
    theirs = folder / original.name
    if folder.samefile(original.parent):  # as on Binder, where they work in the originals
        command = ["git", "show", f"HEAD:./{theirs.name}"]
        git = subprocess.run(command, cwd=folder, capture_output=True)
        if git.returncode:
            raise ValueError("These are the course's originals, and git has no copy of them.")
        published = git.stdout
    else:
        published = original.read_bytes()
    message = f"Restored {theirs}."
    if theirs.exists() and theirs.read_bytes() != published:
        message += f" Your version is now {keep_a_copy(theirs).name}."
    write(theirs, published)
    return message


def take_in(answers: dict[str, str], folder: Path) -> list[str]:
    """Put each answer into its exercise. If another answer is there, the new one goes below it."""
    messages = []
    published = Published(originals())
    chapter_of = PAST["retired"] | published.chapter_of
    for name, answer in answers.items():
        if name not in chapter_of:
            messages.append(f"Left out your answer to {name}. The course has no such exercise.")
            continue
        try:
            messages += _take_in_one(name, answer, folder / chapter_of[name], published)
        except (FileNotFoundError, ValueError) as error:
            messages.append(f"Left out your answer to {name}. {describe(error)}")
    return messages


def _take_in_one(name: str, answer: str, theirs: Path, published: Published) -> list[str]:
    notebook = read(theirs)
    cells = notebook["cells"]
    code = without_checks(answer)
    if any(code in merge.text(cell) for cell in cells):
        return []
    cell = merge.exercises_in(cells).get(name)
    stub = merge.exercises_in(published.cells(theirs.name)).get(name)
    if cell is None or stub is None:
        cells.append(merge.retired_answer(code))
        message = f"{theirs.name} has no exercise {name} now, so your answer is in its last cell."
    elif merge.fingerprint(cell) == merge.fingerprint(stub):
        cell.update(merge.answered(cell, name, code))
        message = f"Your answer to {name} is now in {theirs.name}."
    else:
        cells.insert(cells.index(cell) + 1, merge.quoted("Your other answer:", code))
        message = f"Kept your {name} in {theirs.name}, with your other answer below it."
    write_edited(theirs, notebook)
    return [message]


def _bring_up_to_date(folder: Path, messages: list[str]) -> None:
    """Each step leaves whole files, in an order from which a second start can go on."""
    published = Published(originals())
    record = CourseRecord.read(folder)
    record.stopped_in = stopped_in(folder).name
    missing = [name for name in published.notebooks if not (folder / name).exists()]
    for original in [*originals(), *originals()[0].parent.glob("*.md")]:  # and the glossary
        messages += _hand_out_one(folder / original.name, published, record)
    if missing:
        messages.insert(0, f"Copied {len(missing)} of {len(published.notebooks)} notebooks.")
    write(folder / course_record.NAME, record.as_json())
    if record.moving:
        messages += take_in(record.moving, folder)
    record.moving = {}
    record.seen = {name: file_hash(folder / name) for name in published.notebooks}
    write(folder / course_record.NAME, record.as_json())


def _hand_out_one(theirs: Path, published: Published, record: CourseRecord) -> list[str]:
    """Copy, replace or upgrade one file, and note it in the record."""
    name = theirs.name
    latest = _original_of(theirs).read_bytes()
    messages = []
    if not theirs.exists():
        write(theirs, latest)
    elif theirs.read_bytes() != latest:
        if file_hash(theirs) == record.notebooks.get(name):
            messages = _replace(theirs)
        elif name in published.notebooks:
            messages = _upgrade(theirs, published, record)
    if theirs.read_bytes() == latest:
        record.notebooks[name] = file_hash(theirs)
    if name in published.notebooks:
        record.add_edition(name, merge.edition_of(published.cells(name)))
    return messages


def _upgrade(theirs: Path, published: Published, record: CourseRecord) -> list[str]:
    """If their notebook is of an older edition, rebuild it from the latest, with their work."""
    try:
        old = read(theirs)["cells"]
    except ValueError as error:
        return [str(error)]
    editions = published.editions(theirs.name, record)
    if not merge.is_outdated(old, editions, latest=editions[0]):
        return []
    ours = {fingerprint for edition in editions for fingerprint in edition.values()}
    if not any(merge.is_theirs(cell, ours) for cell in old):
        return _replace(theirs)

    kept = keep_a_copy(theirs)
    new = published.cells(theirs.name)
    merged = merge.merge(old, new, merge.nearest(old, editions), ours, published.chapter_of)
    messages = [f"Updated {theirs.name}, with your work. Your old file is {kept.name}."]
    messages += [f"- {remark}" for remark in merged.remarks]
    # The notebook says it too, since on a hub nobody sees what is printed.
    merged.cells.insert(1, merge.note("\n".join([*messages, "", IF_IT_FAILS])))
    record.moving |= merged.moving
    write(theirs.with_name(course_record.NAME), record.as_json())
    write(theirs, published.notebooks[theirs.name] | {"cells": merged.cells})
    return messages


def _replace(theirs: Path) -> list[str]:
    write(theirs, _original_of(theirs).read_bytes())
    return [f"Updated {theirs.name}, in which you had written nothing."]
