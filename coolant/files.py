"""Write a file so that a crash midway cannot damage the one that was there."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import BinaryIO

FilePath = str | os.PathLike[str]

PACKAGE = Path(__file__).parent
# Installing copies the notebooks into the package. In a checkout they are beside it.
NOTEBOOKS = PACKAGE / "notebooks"
if not NOTEBOOKS.is_dir():
    NOTEBOOKS = PACKAGE.parent / "notebooks"


def as_path(path: FilePath) -> Path:
    """The path that a caller gave, with `~` spelt out."""
    if not isinstance(path, str | os.PathLike):
        raise ValueError(f"path must be the name of a file, not a {type(path).__name__}.")
    return Path(path).expanduser()


def numbered(path: Path, joint: str) -> Path:
    """The first of name + joint + 1, 2, 3, … that no file beside `path` has yet."""
    names = (path.with_stem(f"{path.stem}{joint}{number}") for number in count(1))
    return next(name for name in names if not name.exists())


@contextmanager
def replacing(path: FilePath) -> Iterator[BinaryIO]:
    """Open a draft beside `path`, which takes its place only once it is complete."""
    target = as_path(path).resolve()
    if target.is_dir() or not target.parent.is_dir():
        raise ValueError(f"Cannot write {str(path)!r}: give a file name in a folder that exists.")
    draft = target.with_name(f".coolant-{uuid.uuid4().hex}.part")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
