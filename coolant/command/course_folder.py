"""A learner's own copy of the notebooks. Nothing that they wrote is ever overwritten."""

import hashlib
import json
import os
import subprocess
from pathlib import Path
from typing import Any

from coolant.command import merge
from coolant.command.old_code import FIRST_EDITION
from coolant.files import NOTEBOOKS, numbered, replacing

RECORD = ".coolant-course.json"  # docs/install.md describes it
RECORD_VERSION = 2
DEFAULT = "coolant-course"


def originals() -> list[Path]:
    """The chapters as published."""
    return sorted(NOTEBOOKS.glob("*.ipynb"))


def is_course(folder: Path) -> bool:
    signs = (RECORD, originals()[0].name)  # not saved passes: a script leaves those anywhere
    return os.access(folder, os.X_OK) and any((folder / name).exists() for name in signs)


def course_in(folder: Path) -> Path | None:
    """The course at or below `folder`, where `coolant`, Binder or nbgitpuller puts it."""
    places = [folder, folder / DEFAULT, folder / "notebooks"]
    if found := next(filter(is_course, places), None):
        return found
    clones = list(folder.glob(f"*/notebooks/{originals()[0].name}"))
    return clones[0].parent if len(clones) == 1 else None


def hand_out(folder: Path) -> list[str]:
    """Copy missing notebooks and upgrade older ones. Return what was done, line by line."""
    news = [f"Your course folder is {folder}"]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if not folder.samefile(originals()[0].parent):
            _bring_up_to_date(folder, news)
    except (OSError, ValueError) as error:
        if not is_course(folder):
            raise
        why = getattr(error, "strerror", error)
        news.append(f"Cannot write there ({why}), so some notebooks may be out of date.")
    return news if news[1:] else [*news, "Every notebook is up to date."]


def stopped_in(folder: Path) -> Path:
    """The chapter that the learner saved last, or else the first."""
    record = _read_record(folder)
    saved = [
        theirs
        for original in originals()
        if (theirs := folder / original.name).is_file()
        and _hash(theirs) not in (_hash(original), record["seen"].get(theirs.name))
        and _hash(theirs) != record["notebooks"].get(theirs.name)
    ]
    return max(saved, key=lambda path: path.stat().st_mtime, default=folder / record["stopped_in"])


def restore(chapter: str, folder: Path) -> str:
    """Put back one notebook as published. The learner's version gets a new name."""
    keys = {path.stem.split("_")[0]: path for path in originals()}
    original = keys.get(Path(chapter).stem.split("_")[0].lower().zfill(2))
    if original is None:
        raise ValueError(f"There is no chapter {chapter!r}. Choose from: {', '.join(keys)}.")
    theirs = folder / original.name
    if folder.samefile(original.parent):  # as on Binder, where they work in the originals
        command = ["git", "show", f"HEAD:./{theirs.name}"]
        git = subprocess.run(command, cwd=folder, capture_output=True)
        if git.returncode:
            raise ValueError("These are the course's originals, and git has no copy of them.")
        published = git.stdout
    else:
        published = original.read_bytes()
    news = f"Restored {theirs}."
    if theirs.exists() and theirs.read_bytes() != published:
        news += f" Your version is now {_keep(theirs).name}."
    _write(theirs, published)
    return news


def take_in(answers: dict[str, str], folder: Path, beside: bool = True) -> list[str]:
    """Put each answer into its exercise. One that finds another there goes `beside` it."""
    news: list[str] = []
    left = dict(answers)
    for original in originals():
        stubs, path = _stubs(original), folder / original.name
        if not (stubs.keys() & left.keys() and path.is_file()):
            continue
        try:
            notebook, before = _read(path), len(news)
        except ValueError:
            continue
        cells = notebook["cells"]
        for name, cell in merge.exercises_in(cells).items():
            code = merge.CHECK.sub("", left.pop(name, "")).strip() if name in stubs else ""
            if any(code in merge.text(each) for each in cells):
                continue
            if merge.fingerprint(cell) == merge.fingerprint(stubs[name]):
                cell |= merge.answered(cell, name, code)
                news.append(f"Your answer to {name} is now in {path.name}.")
            elif beside:
                other = merge.note(f"Your other answer:\n\n````python\n{code}\n````")
                cells.insert(cells.index(cell) + 1, other)
                news.append(f"Kept your {name} in {path.name}, with your other answer below it.")
        if news[before:]:
            _write(path, notebook)
    return news + [f"Found no exercise to go to for: {', '.join(left)}."] * bool(left)


def _bring_up_to_date(folder: Path, news: list[str]) -> None:
    """Each step leaves whole files, in an order from which a second start can go on."""
    record = _read_record(folder)
    record["stopped_in"] = stopped_in(folder).name
    missing = [path for path in originals() if not (folder / path.name).exists()]
    for original in [*originals(), *originals()[0].parent.glob("*.md")]:  # and the glossary
        name, theirs = original.name, folder / original.name
        if not theirs.exists():
            _write(theirs, original.read_bytes())
        elif record["notebooks"].get(name) == _hash(theirs) != _hash(original):
            news += _replace(theirs, original)
        if _hash(theirs) == _hash(original):
            record["notebooks"][name] = _hash(original)
        if original.suffix == ".ipynb":
            latest = merge.edition_of(_read(original)["cells"])
            had = record["editions"].get(name, [])
            editions = [latest, FIRST_EDITION["chapters"].get(name, latest), *had]
            news += _upgrade(theirs, original, editions, record)
            record["editions"][name] = [*(each for each in had if each != latest), latest]
    if missing:
        news.insert(1, f"Copied {len(missing)} notebook{'s' * (len(missing) > 1)}.")
    _write(folder / RECORD, record)
    if record["moving"]:
        take_in(record["moving"], folder, beside=False)
    seen = {path.name: _hash(folder / path.name) for path in originals()}
    _write(folder / RECORD, record | {"moving": {}, "seen": seen})


def _upgrade(
    theirs: Path, original: Path, editions: list[merge.Edition], record: dict[str, Any]
) -> list[str]:
    """`editions` are those that the notebook may have begun as, the latest first."""
    published = {mark for edition in editions for mark in edition.values()}
    try:
        old = _read(theirs)["cells"]
    except ValueError as error:
        return [str(error)]
    if _hash(theirs) == _hash(original) or not merge.is_outdated(old, editions, editions[0]):
        return []
    if not any(merge.is_theirs(cell, published) for cell in old):
        return _replace(theirs, original)
    notebook, kept = _read(original), _keep(theirs)
    base = merge.nearest(old, editions)
    homes = {name: path.name for path in originals() for name in _stubs(path)}
    cells, moving, remarks = merge.merge(old, notebook["cells"], base, published, homes)
    words = [f"Updated {theirs.name}, with your work. Your old file is {kept.name}."]
    words += [f"- {remark}" for remark in remarks]
    cells.insert(1, merge.note("\n".join(words)))  # on a hub, nobody sees what is printed
    record["moving"] |= moving
    _write(theirs.with_name(RECORD), record)
    _write(theirs, notebook | {"cells": cells})
    return words


def _replace(theirs: Path, original: Path) -> list[str]:
    _write(theirs, original.read_bytes())
    return [f"Updated {theirs.name}, in which you had written nothing."]


def _keep(theirs: Path) -> Path:
    """Copy a notebook to the next `…_old_N` name, unless one of those is such a copy already."""
    copies = theirs.parent.glob(f"{theirs.stem}_old_*.ipynb")
    kept = next((path for path in copies if _hash(path) == _hash(theirs)), None)
    _write(kept := kept or numbered(theirs, "_old_"), theirs.read_bytes())
    return kept


def _stubs(path: Path) -> dict[str, merge.Cell]:
    return merge.exercises_in(_read(path)["cells"])


def _hash(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _read(path: Path) -> dict[str, Any]:
    try:
        notebook = json.loads(path.read_bytes())
        merge.nearest(notebook["cells"], [{}])  # raises unless each cell has its text
        return notebook
    except (KeyError, TypeError, ValueError):
        advice = f"For a new one: coolant restore {path.stem.split('_')[0]}"
        raise ValueError(f"Kept your {path.name}, which is damaged. {advice}") from None


def _write(path: Path, content: bytes | dict[str, Any]) -> None:
    if isinstance(content, dict):
        content = json.dumps(content, indent=1).encode()
    if not path.exists() or path.read_bytes() != content:
        with replacing(path) as file:
            file.write(content)


def _read_record(folder: Path) -> dict[str, Any]:
    record: dict[str, Any] = {"notebooks": {}, "editions": {}, "moving": {}, "seen": {}}
    record["stopped_in"] = originals()[0].name
    try:
        stored = json.loads((folder / RECORD).read_bytes())
        record |= {key: stored[key] for key in record if type(stored.get(key)) is type(record[key])}
    except (AttributeError, OSError, ValueError):
        pass  # then cells that no known edition has count as the learner's
    return {"version": RECORD_VERSION} | record
