"""`coolant import`: the work that a learner downloaded from the web site."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from coolant.command import course_folder
from coolant.exercises.record import passes
from coolant.progress import adopt, save_pass

FORMAT = "coolant-answers"
VERSION = 2


@dataclass(frozen=True)
class Download:
    """The code of each answer, and the names of the exercises that were passed."""

    answers: dict[str, str]
    passed: set[str]
    notes: dict[str, dict[str, Any]]
    """Looks at test sets and chosen settings, as `coolant.progress` keeps them."""


def read(path: Path) -> Download:
    """Read a downloaded file. Runs none of its code."""
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] == FORMAT and stored["version"] <= VERSION:
            entries = stored["answers"].items()
            answers = {name: entry.get("code", "").strip() for name, entry in entries}
            passed = {name for name, entry in entries if entry.get("passed") is True}
            notes = {name: dict(note) for name, note in stored.get("notes", {}).items()}
            return Download(answers, passed, notes)
    except (AttributeError, KeyError, TypeError, ValueError):
        pass
    raise ValueError(f"{path} is not a file of answers from the site, or needs a newer Coolant.")


def take_in(download: Download, folder: Path) -> list[str]:
    """Put the download into a course folder. Return what was done, line by line."""
    messages = course_folder.take_in(download.answers, folder)
    known = {name for chapter in passes(folder).values() for name in chapter}
    saved = [name for name in download.passed & known if save_pass(name, folder)]
    messages.append(f"Passes taken in: {len(saved)} of {len(download.passed)}.")
    if download.notes:
        new = [name for name, note in download.notes.items() if adopt(name, note, folder)]
        messages.append(
            f"Looks and settings taken in: {len(new)} of {len(download.notes)}. "
            "Those that the folder had already stay as they were."
        )
    return messages
