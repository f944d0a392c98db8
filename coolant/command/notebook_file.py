"""Read and write the files of a course folder."""

import hashlib
import json
from pathlib import Path
from typing import Any

from coolant.command import merge
from coolant.files import free_path, replacing


def chapter_key(path: Path) -> str:
    """What a learner calls a chapter: 03, or capstone."""
    return path.stem.split("_")[0]


def file_hash(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def read(path: Path) -> dict[str, Any]:
    """A notebook as JSON. If it is damaged, raise a ValueError that says how to get a new one."""
    try:
        notebook = json.loads(path.read_bytes())
        if isinstance(notebook["cells"], list) and all(map(_is_cell, notebook["cells"])):
            return notebook
    except (AttributeError, KeyError, TypeError, ValueError):
        pass
    advice = f"For a new one, run: coolant restore {chapter_key(path)}"
    raise ValueError(f"Your {path.name} is damaged, and was left as it is. {advice}")


def _is_cell(cell: merge.Cell) -> bool:
    """Whether it has the parts that Coolant reads. Importing nbformat for this takes too long."""
    tags = cell["metadata"].get("tags", [])
    texts = [cell["cell_type"], cell.get("id", ""), merge.text(cell), *tags]
    return all(isinstance(text, str) for text in texts)


def write(path: Path, content: bytes | dict[str, Any]) -> None:
    """Write bytes or JSON, unless the file holds just that already."""
    if isinstance(content, dict):
        content = json.dumps(content, indent=1).encode()
    if not path.exists() or path.read_bytes() != content:
        with replacing(path) as file:
            file.write(content)


def write_edited(path: Path, notebook: dict[str, Any]) -> None:
    """Write back a notebook that was read from `path` and may have gained cells."""
    if notebook.get("nbformat_minor", 0) < 5:  # cells have ids from format 4.5 on
        for cell in notebook["cells"]:
            cell.pop("id", None)
    write(path, notebook)


def keep_a_copy(path: Path) -> Path:
    """Copy a notebook to the next `_old_N` name, unless one of those is such a copy already."""
    content = path.read_bytes()
    for copy in path.parent.glob(f"{path.stem}_old_*.ipynb"):
        if copy.read_bytes() == content:
            return copy
    copy = free_path(path, joint="_old_", first=1)
    write(copy, content)
    return copy
