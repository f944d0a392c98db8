"""A learner's own copy of the notebooks. Nothing that they wrote is ever overwritten."""

import hashlib
import json
import os
import subprocess
from pathlib import Path
from typing import Any

from coolant.cells import without_checks
from coolant.command import course_record, merge
from coolant.command.course_record import CourseRecord
from coolant.files import NOTEBOOKS, free_path, replacing

DEFAULT = "coolant-course"
# Each release's cells and the retired exercises. A folder made by git has no record of its own.
PAST = json.loads(Path(__file__).with_name("editions.json").read_bytes())
IF_IT_FAILS = (
    "Your own code is as you wrote it, and an error in it does not stop Run All. If an import "
    "fails or a name is not defined, compare this chapter's first code cell with your old file's: "
    "that shows how the name is imported now."
)


def originals() -> list[Path]:
    """The chapters as published."""
    return sorted(NOTEBOOKS.glob("*.ipynb"))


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
        why = getattr(error, "strerror", error)
        messages.append(f"Cannot write there ({why}), so some notebooks may be out of date.")
    return [f"Your course folder is {folder}", *(messages or ["Every notebook is up to date."])]


def stopped_in(folder: Path) -> Path:
    """The chapter that the learner saved last, or else the first."""
    record = CourseRecord.read(folder)
    saved = []
    for original in originals():
        theirs = folder / original.name
        unsaved = (_hash(original), record.notebooks.get(theirs.name), record.seen.get(theirs.name))
        if theirs.is_file() and _hash(theirs) not in unsaved:
            saved.append(theirs)
    return max(saved, key=lambda path: path.stat().st_mtime, default=folder / record.stopped_in)


def restore(chapter: str, folder: Path) -> str:
    """Put back one notebook as published. The learner's version gets a new name."""
    chapters = {_key(path): path for path in originals()}
    original = chapters.get(_key(Path(chapter)).lower().zfill(2))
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
        message += f" Your version is now {_keep_a_copy(theirs).name}."
    _write(theirs, published)
    return message


def take_in(answers: dict[str, str], folder: Path) -> list[str]:
    """Put each answer into its exercise. One that finds another there goes below it."""
    messages = []
    homes = PAST["retired"] | _homes()
    for name, answer in answers.items():
        code = without_checks(answer).strip()
        if name not in homes:
            messages.append(f"Found no exercise to go to for {name}.")
            continue
        try:
            messages += _take_in_one(name, code, folder / homes[name])
        except (FileNotFoundError, ValueError) as error:
            messages.append(f"Left out your answer to {name}. {error}")
    return messages


def _take_in_one(name: str, code: str, path: Path) -> list[str]:
    notebook = _read(path)
    cells = notebook["cells"]
    if any(code in merge.text(cell) for cell in cells):
        return []
    cell = merge.exercises_in(cells).get(name)
    stub = _stubs(originals()[0].with_name(path.name)).get(name)
    if cell is None or stub is None:
        cells.append(merge.retired_answer(code))
        message = f"{path.name} has no exercise {name} now, so your answer is in its last cell."
    elif merge.fingerprint(cell) == merge.fingerprint(stub):
        cell.update(merge.answered(cell, name, code))
        message = f"Your answer to {name} is now in {path.name}."
    else:
        other = merge.note(f"Your other answer:\n\n````python\n{code}\n````")
        cells.insert(cells.index(cell) + 1, other)
        message = f"Kept your {name} in {path.name}, with your other answer below it."
    if notebook.get("nbformat_minor", 0) < 5:  # cells have ids from format 4.5 on
        for each in cells:
            each.pop("id", None)
    _write(path, notebook)
    return [message]


def _bring_up_to_date(folder: Path, messages: list[str]) -> None:
    """Each step leaves whole files, in an order from which a second start can go on."""
    record = CourseRecord.read(folder)
    record.stopped_in = stopped_in(folder).name
    missing = [path for path in originals() if not (folder / path.name).exists()]
    for original in [*originals(), *originals()[0].parent.glob("*.md")]:  # and the glossary
        theirs = folder / original.name
        if not theirs.exists():
            _write(theirs, original.read_bytes())
        elif record.notebooks.get(theirs.name) == _hash(theirs) != _hash(original):
            messages += _replace(theirs, original)
        if _hash(theirs) == _hash(original):
            record.notebooks[theirs.name] = _hash(original)
        if original.suffix == ".ipynb":
            messages += _upgrade(theirs, original, record)
            latest = merge.edition_of(_read(original)["cells"])
            earlier = [each for each in record.editions.get(theirs.name, []) if each != latest]
            record.editions[theirs.name] = [*earlier, latest]
    if missing:
        messages.insert(0, f"Copied {len(missing)} of {len(originals())} notebooks.")
    _write(folder / course_record.NAME, record.as_json())
    if record.moving:
        take_in(record.moving, folder)
    record.moving = {}
    record.seen = {path.name: _hash(folder / path.name) for path in originals()}
    _write(folder / course_record.NAME, record.as_json())


def _upgrade(theirs: Path, original: Path, record: CourseRecord) -> list[str]:
    """If their notebook is of an older edition, rebuild it from the latest, with their work."""
    if _hash(theirs) == _hash(original):
        return []
    try:
        old = _read(theirs)["cells"]
    except ValueError as error:
        return [str(error)]
    notebook = _read(original)
    latest = merge.edition_of(notebook["cells"])
    released = [each[theirs.name] for each in PAST["releases"].values() if theirs.name in each]
    editions = [latest, *released, *record.editions.get(theirs.name, [])]
    if not merge.is_outdated(old, editions, latest):
        return []
    published = {fingerprint for edition in editions for fingerprint in edition.values()}
    if not any(merge.is_theirs(cell, published) for cell in old):
        return _replace(theirs, original)

    kept = _keep_a_copy(theirs)
    merged = merge.merge(old, notebook["cells"], merge.nearest(old, editions), published, _homes())
    messages = [f"Updated {theirs.name}, with your work. Your old file is {kept.name}."]
    messages += [f"- {remark}" for remark in merged.remarks]
    # On a hub, nobody sees what is printed.
    merged.cells.insert(1, merge.note("\n".join([*messages, "", IF_IT_FAILS])))
    record.moving |= merged.moving
    _write(theirs.with_name(course_record.NAME), record.as_json())
    _write(theirs, notebook | {"cells": merged.cells})
    return messages


def _replace(theirs: Path, original: Path) -> list[str]:
    _write(theirs, original.read_bytes())
    return [f"Updated {theirs.name}, in which you had written nothing."]


def _keep_a_copy(theirs: Path) -> Path:
    """Copy a notebook to the next `_old_N` name, unless one of those is such a copy already."""
    for copy in theirs.parent.glob(f"{theirs.stem}_old_*.ipynb"):
        if _hash(copy) == _hash(theirs):
            return copy
    copy = free_path(theirs, joint="_old_", first=1)
    _write(copy, theirs.read_bytes())
    return copy


def _homes() -> dict[str, str]:
    """The file name of each exercise's chapter."""
    return {name: path.name for path in originals() for name in _stubs(path)}


def _stubs(original: Path) -> dict[str, merge.Cell]:
    return merge.exercises_in(_read(original)["cells"])


def _key(path: Path) -> str:
    """What a learner calls a chapter: 03, or capstone."""
    return path.stem.split("_")[0]


def _hash(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _read(path: Path) -> dict[str, Any]:
    try:
        notebook = json.loads(path.read_bytes())
        for cell in notebook["cells"]:
            merge.text(cell)  # raises if it has none
    except (KeyError, TypeError, ValueError):
        advice = f"For a new one: coolant restore {_key(path)}"
        raise ValueError(f"Kept your {path.name}, which is damaged. {advice}") from None
    return notebook


def _write(path: Path, content: bytes | dict[str, Any]) -> None:
    if isinstance(content, dict):
        content = json.dumps(content, indent=1).encode()
    if not path.exists() or path.read_bytes() != content:
        with replacing(path) as file:
            file.write(content)
