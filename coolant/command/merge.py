"""Carry what a learner wrote into another edition of a chapter. Nothing here touches a file."""

import hashlib
import re
import uuid
from collections.abc import Container
from typing import Any

from coolant.command.old_code import Scope

Cell = dict[str, Any]
Edition = dict[str, str]  # a chapter as published: the fingerprint of each cell, by its id

CHECK = re.compile(r'^exercises\.check\(\s*"(\w+)",\s*\1\b[^)]*\).*', re.MULTILINE)


def text(cell: Cell) -> str:
    return "".join(cell["source"])


def fingerprint(cell: Cell) -> str:
    """Of the text alone, since running and saving change the outputs and the metadata."""
    lines = (line.rstrip() for line in text(cell).strip().splitlines())
    return hashlib.sha256("\n".join(lines).encode(errors="replace")).hexdigest()[:12]


def edition_of(cells: list[Cell]) -> Edition:
    return {cell["id"]: fingerprint(cell) for cell in cells}


def nearest(cells: list[Cell], editions: list[Edition]) -> Edition:
    """The edition that a learner's notebook came from. Of equals, the last in the list."""
    theirs = set(map(fingerprint, cells))
    return min(reversed(editions), key=lambda edition: len(theirs ^ set(edition.values())))


def is_outdated(cells: list[Cell], editions: list[Edition], latest: Edition) -> bool:
    """Whether it is an older edition, or partly so, as a merge by git may leave it."""
    withdrawn = {pair for edition in editions for pair in edition.items()} - latest.items()
    mixed = any((cell.get("id"), fingerprint(cell)) in withdrawn for cell in cells)
    return mixed or nearest(cells, editions) != latest


def is_theirs(cell: Cell, published: Container[str]) -> bool:
    return bool(text(cell).strip()) and fingerprint(cell) not in published


def exercises_in(cells: list[Cell]) -> dict[str, Cell]:
    """The cell that sets each exercise: the first that checks it."""
    code = [cell for cell in reversed(cells) if cell["cell_type"] == "code"]
    return {name: cell for cell in code for name in CHECK.findall(text(cell))}


def answered(stub: Cell, name: str, code: str) -> Cell:
    """An exercise's cell with the learner's code in place of the function or class to fill in."""
    definition = rf"(?ms)^(?:def|class) {name}\b.*?(?=^[^\s)]|\Z)"
    before, *rest = re.split(definition, text(stub), maxsplit=1)
    before, after = ("" if part.strip() in code else part for part in (before, "".join(rest)))
    if name in CHECK.findall(code):
        after = CHECK.sub("", after)
    parts = [part.strip("\n") for part in (before, code, after) if part.strip()]
    return stub | {"source": "\n\n\n".join(parts), "outputs": [], "execution_count": None}


def note(words: str) -> Cell:
    return {"cell_type": "markdown", "id": uuid.uuid4().hex[:8], "metadata": {}, "source": words}


def merge(
    old: list[Cell],
    new: list[Cell],
    base: Edition,
    published: Container[str],
    homes: dict[str, str],
) -> tuple[list[Cell], dict[str, str], list[str]]:
    """The cells `new` with the learner's work from `old`, which began as the edition `base`.

    Also gives the answers whose exercises now have other `homes`, and remarks for the learner.
    """
    cells = {cell["id"]: cell for cell in new}
    stubs, old_stubs = exercises_in(new), exercises_in([c for c in old if c.get("id") in base])
    names = {id(cell): name for name, cell in (exercises_in(old) | old_stubs).items()}
    # With most exercises and most cells gone it is another lesson, where old places mean nothing.
    same_lesson = 2 * len(stubs.keys() & names.values()) >= len(names)
    same_lesson |= 2 * len(base.items() & edition_of(new).items()) >= len(base)
    added: dict[str | None, list[Cell]] = {}
    place: str | None = None if same_lesson else new[-1]["id"]
    moving, remarks = {}, []
    for cell in old:
        key, name = cell.get("id", ""), names.get(id(cell))
        if name is None and key in base:  # they may have removed the line that checks
            defined = re.findall(r"(?m)^(?:def|class) (\w+)", text(cell))
            name = next((each for each in defined if each in stubs.keys() - names.values()), None)
        if same_lesson and key in cells:
            place = key
        if not is_theirs(cell, published):
            continue
        if name in stubs:
            cells[stubs[name]["id"]] = answered(stubs[name], name, text(cell))
        elif name and name in homes:
            moving[name], used = Scope(old).mend(CHECK.sub("", text(cell)))
            if stay := [each for each in used if each not in homes]:
                remarks.append(f"Your answer to {name} moves, but without {', '.join(stay)}.")
        elif name:
            remarks.append(f"Your answer to {name} has no place: that exercise is gone.")
        elif key not in base:
            added.setdefault(place, []).append(cell | {"id": uuid.uuid4().hex[:8]})
        elif key in cells and fingerprint(cells[key]) == base[key]:
            cells[key] = dict(cell)
        else:
            remarks.append(f"Your change to {_called(cell)} has no place: that cell is rewritten.")
    for home in sorted({homes[name] for name in moving}):
        which = ", ".join(name for name in moving if homes[name] == home)
        remarks.append(f"Moved to {home}, unless you had an answer there: {which}.")
    merged = added.get(None, []) + [c for k in cells for c in (cells[k], *added.get(k, []))]
    return merged, moving, remarks + _keep_running(merged, old, new)


def _keep_running(merged: list[Cell], old: list[Cell], new: list[Cell]) -> list[str]:
    """Mend the imports of the learner's cells, and switch off added ones that cannot run."""
    ours, remarks = {cell["id"]: cell for cell in new}, []
    code = [cell for cell in merged if cell["cell_type"] == "code"]
    theirs = [cell for cell in code if cell is not ours.get(cell["id"])]
    scope = Scope(old, theirs)
    for cell in code:
        if cell in theirs:
            called = _called(cell)
            cell["source"], gone = scope.mend(text(cell))
            if gone:
                remarks.append(f"Your code in {called} needs {', '.join(gone)}, now gone.")
            if cell["id"] not in ours and gone:
                remarks[-1] += " It is kept as a raw cell, which does not run."
                scope.forget(text(cell))
                cell["cell_type"] = "raw"
                del cell["outputs"], cell["execution_count"]
                continue
            if cell["id"] not in ours:  # whatever else has changed, Run All goes on past it
                tags = {*cell["metadata"].get("tags", []), "raises-exception"}
                cell["metadata"]["tags"] = sorted(tags)
        scope.run(text(cell))
    return remarks


def _called(cell: Cell) -> str:
    first = text(cell).strip().partition("\n")[0].replace("`", "")
    return f"the cell `{first[:50]}`"
