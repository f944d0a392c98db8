"""`coolant import`: the work that a learner downloaded from the web site."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from coolant.command import course_folder, merge, notebook_file
from coolant.exercises.record import passes
from coolant.progress import adopt, save_pass

FORMAT = "coolant-answers"
VERSION = 2


@dataclass(frozen=True)
class Download:
    """A downloaded file. Its format is in docs/course-folder.md."""

    answers: dict[str, str]
    """The code for each exercise."""
    drafts: dict[str, str]
    """What was typed into an exercise after its answer."""
    passed: set[str]
    edits: dict[str, str]
    """The code of other cells that were changed, by "chapter/cell id"."""
    notes: dict[str, dict[str, Any]]
    """Looks at test sets and chosen settings, as `coolant.progress` keeps them."""


def read(path: Path) -> Download:
    """Read a downloaded file. Runs none of its code."""
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] == FORMAT and stored["version"] <= VERSION:
            entries = stored["answers"].items()
            return Download(
                answers={name: entry.get("code", "").strip() for name, entry in entries},
                drafts={
                    name: entry["draft"].strip() for name, entry in entries if "draft" in entry
                },
                passed={name for name, entry in entries if entry.get("passed") is True},
                edits={place: code.strip() for place, code in stored.get("cells", {}).items()},
                notes={name: dict(note) for name, note in stored.get("notes", {}).items()},
            )
    except (AttributeError, KeyError, TypeError, ValueError):
        pass
    raise ValueError(f"{path} is not a file of answers from the site, or needs a newer Coolant.")


def take_in(download: Download, folder: Path) -> list[str]:
    """Put the download into a course folder. Return what was done, line by line."""
    messages = course_folder.take_in(download.answers, folder)
    messages += course_folder.take_in(download.drafts, folder)
    for place, code in download.edits.items():
        try:
            messages += _take_in_edit(place, code, folder)
        except ValueError as error:
            messages.append(f"Left out your edit of {place}. {error}")
    known = {name for chapter in passes(folder).values() for name in chapter}
    saved = [name for name in download.passed & known if save_pass(name, folder)]
    messages.append(f"Passes taken in: {len(saved)} of {len(download.passed)}.")
    if download.notes:
        new = [name for name, note in download.notes.items() if adopt(name, note, folder)]
        messages.append(
            f"Test-set looks and lab settings taken in: {len(new)} of {len(download.notes)}. "
            "Those that the folder had already stay as they were."
        )
    return messages


def _take_in_edit(place: str, code: str, folder: Path) -> list[str]:
    """Put edited code into its cell. If that cell has changed here too, quote the code below it."""
    chapter, _, cell_id = place.partition("/")
    original = {path.stem: path for path in course_folder.originals()}.get(chapter)
    if original is None:
        raise ValueError("The course has no such chapter.")
    theirs = folder / original.name
    notebook = notebook_file.read(theirs)
    cells = notebook["cells"]
    note = merge.quoted("Your edit from the site:", code)
    if any(merge.text(cell).strip() in (code, merge.text(note)) for cell in cells):
        return []
    as_published = merge.edition_of(notebook_file.read(original)["cells"]).get(cell_id)
    cell = next((cell for cell in cells if cell.get("id") == cell_id), None)
    if cell and cell["cell_type"] == "code" and merge.fingerprint(cell) == as_published:
        cell.update(merge.with_code(cell, code))
        message = f"Your edit of a cell is now in {theirs.name}."
    elif cell:
        cells.insert(cells.index(cell) + 1, note)
        message = f"Kept a cell of {theirs.name} as it is here, with your other edit below it."
    else:
        cells.append(note)
        message = f"A cell that you edited is not in {theirs.name}, so your edit is at the end."
    notebook_file.write_edited(theirs, notebook)
    return [message]
