"""`coolant import`: the answers and passes that a learner downloaded from the web site."""

import json
from pathlib import Path

from coolant.command import course_folder
from coolant.exercises.record import passes
from coolant.progress import save_pass

FORMAT, VERSION = "coolant-answers", 1


def read(path: Path) -> tuple[dict[str, str], set[str]]:
    """The code of each answer, and the names of those that passed. Runs none of it."""
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] == FORMAT and stored["version"] <= VERSION:
            answers = stored["answers"].items()
            passed = {name for name, each in answers if each.get("passed") is True}
            return {name: each.get("code", "").strip() for name, each in answers}, passed
    except (AttributeError, KeyError, TypeError, ValueError):
        pass
    raise ValueError(f"{path} is not a file of answers from the site, or needs a newer Coolant.")


def take_in(answers: dict[str, str], passed: set[str], folder: Path) -> list[str]:
    known = {name for chapter in passes(folder).values() for name in chapter}
    news = course_folder.take_in(answers, folder)
    saved = sum(save_pass(name, folder) for name in passed & known)
    return [*news, f"Passes taken in: {saved} of {len(passed)}."]
