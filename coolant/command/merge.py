"""Carry what a learner wrote into another edition of a chapter. Nothing here touches a file."""

import hashlib
import re
import uuid
from collections.abc import Container
from dataclasses import dataclass, field
from typing import Any

from coolant.cells import checks_in, without_checks

Cell = dict[str, Any]
Edition = dict[str, str]  # a chapter as published: the fingerprint of each cell, by its id


@dataclass
class Merged:
    """A newer chapter with a learner's work in it."""

    cells: list[Cell] = field(default_factory=list)
    moving: dict[str, str] = field(default_factory=dict)
    """The answers whose exercises are now in other chapters."""
    remarks: list[str] = field(default_factory=list)


def text(cell: Cell) -> str:
    return "".join(cell["source"])


def fingerprint(cell: Cell) -> str:
    """A hash of the text alone, since running and saving change the outputs and the metadata."""
    lines = (line.rstrip() for line in text(cell).strip().splitlines())
    return hashlib.sha256("\n".join(lines).encode(errors="replace")).hexdigest()[:12]


def edition_of(cells: list[Cell]) -> Edition:
    return {cell["id"]: fingerprint(cell) for cell in cells}


def nearest(cells: list[Cell], editions: list[Edition]) -> Edition:
    """The edition that a learner's notebook came from: the one with the fewest other cells.

    In a tie, it is the last in the list.
    """
    theirs = set(map(fingerprint, cells))
    return min(reversed(editions), key=lambda edition: len(theirs ^ set(edition.values())))


def is_outdated(cells: list[Cell], editions: list[Edition], latest: Edition) -> bool:
    """Whether it is an older edition, or partly so, as a merge by git may leave it."""
    withdrawn = {pair for edition in editions for pair in edition.items()} - latest.items()
    mixed = any((cell.get("id"), fingerprint(cell)) in withdrawn for cell in cells)
    return mixed or nearest(cells, editions) != latest


def is_theirs(cell: Cell, published: Container[str]) -> bool:
    """Whether the learner wrote or changed this cell."""
    return bool(text(cell).strip()) and fingerprint(cell) not in published


def exercises_in(cells: list[Cell]) -> dict[str, Cell]:
    """The cell that sets each exercise: the first that checks it."""
    found: dict[str, Cell] = {}
    for cell in cells:
        if cell["cell_type"] == "code":
            for check in checks_in(text(cell)):
                found.setdefault(check.name, cell)
    return found


def answered(stub: Cell, name: str, code: str) -> Cell:
    """An exercise's cell with the learner's code in place of the function or class to fill in."""
    # From `def name` or `class name` up to the next line that is not indented.
    definition = rf"(?ms)^(?:def|class) {name}\b.*?(?=^[^\s)]|\Z)"
    before, *rest = re.split(definition, text(stub), maxsplit=1)
    after = "".join(rest)
    if any(check.name == name for check in checks_in(code)):
        after = without_checks(after)
    # What stands round the stub is kept, unless their code has it already.
    if before.strip() in code:
        before = ""
    if after.strip() in code:
        after = ""
    parts = [part.strip("\n") for part in (before, code, after) if part.strip()]
    return with_code(stub, "\n\n\n".join(parts))


def with_code(cell: Cell, code: str) -> Cell:
    """A code cell with the learner's code in place of its own, and no outputs."""
    return _may_fail(cell | {"source": code, "outputs": [], "execution_count": None})


def note(words: str) -> Cell:
    return {"cell_type": "markdown", "id": _new_id(), "metadata": {}, "source": words}


def quoted(heading: str, code: str) -> Cell:
    """A note that keeps some code without running it."""
    return note(f"{heading}\n\n````python\n{code}\n````")


def retired_answer(code: str) -> Cell:
    """An answer to an exercise that the course no longer has, as a cell of the learner's own."""
    return with_code({"cell_type": "code", "id": _new_id(), "metadata": {}}, without_checks(code))


def merge(
    old: list[Cell],
    new: list[Cell],
    base: Edition,
    published: Container[str],
    chapter_of: dict[str, str],
) -> Merged:
    """The cells `new`, with the learner's work from `old`, which began as the edition `base`.

    `published` holds the fingerprints of the course's own cells, and `chapter_of` names the
    chapter of each of today's exercises.
    """
    merged = Merged()
    cells = {cell["id"]: cell for cell in new}
    stubs = exercises_in(new)
    names = _exercise_names(old, base, stubs)
    keeps_places = _is_same_lesson(names, stubs, base, edition_of(new))
    place = None if keeps_places else new[-1]["id"]
    added: dict[str | None, list[Cell]] = {}  # their own cells, by the cell that they follow
    retired = []  # these go last, where they cannot replace a function that the chapter uses
    for cell, name in zip(old, names, strict=True):
        key = cell.get("id", "")
        if keeps_places and key in cells:
            place = key
        if not is_theirs(cell, published):
            continue
        if name in stubs:
            cells[stubs[name]["id"]] = answered(stubs[name], name, text(cell))
        elif name in chapter_of:
            merged.moving[name] = without_checks(text(cell))
            merged.remarks.append(f"Your answer to {name} moves to {chapter_of[name]}.")
        elif name:
            retired.append(retired_answer(text(cell)))
            merged.remarks.append(
                f"The exercise {name} is retired. Your answer is at the end of the chapter: "
                "run it before any cell of yours that uses it."
            )
        elif key not in base:  # a cell of their own
            added.setdefault(place, []).append(_may_fail(cell | {"id": _new_id()}))
        elif key in cells and fingerprint(cells[key]) == base[key]:  # only they changed it
            cells[key] = _may_fail(cell)
        else:
            first_line = text(cell).strip().splitlines()[0].replace("`", "")
            merged.remarks.append(
                f"The cell `{first_line[:50]}` is rewritten. Your change to it is in your old file."
            )
    merged.cells += added.get(None, [])
    for key, cell in cells.items():
        merged.cells += [cell, *added.get(key, [])]
    merged.cells += retired
    return merged


def _exercise_names(old: list[Cell], base: Edition, stubs: Container[str]) -> list[str]:
    """For each of the learner's cells, the exercise that it answers, or ""."""
    handed_out = [cell for cell in old if cell.get("id") in base]
    checked = exercises_in(old) | exercises_in(handed_out)  # a copy of a cell is not the answer
    names = []
    for cell in old:
        candidates = [name for name, answer in checked.items() if answer is cell]
        if cell.get("id") in base:  # they may have removed the line that checks
            defined = re.findall(r"(?m)^(?:def|class) (\w+)", text(cell))
            candidates += [name for name in defined if name in stubs and name not in checked]
        names.append(candidates[0] if candidates else "")
    return names


def _is_same_lesson(names: list[str], stubs: Container[str], old: Edition, new: Edition) -> bool:
    """With most exercises and most cells gone, the places of the old cells mean nothing."""
    exercises = [name for name in names if name]
    kept_exercises = [name for name in exercises if name in stubs]
    kept_cells = old.items() & new.items()
    return len(kept_exercises) >= len(exercises) / 2 or len(kept_cells) >= len(old) / 2


def _may_fail(cell: Cell) -> Cell:
    """The cell, with the tag that lets Run All go on if it raises: it may need an older name."""
    if cell["cell_type"] != "code":
        return cell
    tags = sorted({*cell["metadata"].get("tags", []), "raises-exception"})
    return cell | {"metadata": cell["metadata"] | {"tags": tags}}


def _new_id() -> str:
    return uuid.uuid4().hex[:8]
