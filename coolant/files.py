"""Where the notebooks are, and how to write a file without harming one that is there."""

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


def describe(error: Exception) -> str:
    """An error's message. For an error of the system: the file and the cause, with no number."""
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return str(error)


def free_path(path: FilePath, *endings: str, joint: str = "-", first: int = 2) -> Path:
    """`path` if no file is there, or else `name-2`, `name-3` and so on. Makes its folder.

    The name is free with each of the other `endings` too, such as ".html" for a model's card.
    """
    wanted = as_path(path)
    wanted.parent.mkdir(parents=True, exist_ok=True)
    free = wanted
    numbers = count(first)
    while free.exists() or any(free.with_suffix(ending).exists() for ending in endings):
        free = wanted.with_stem(f"{wanted.stem}{joint}{next(numbers)}")
    return free


@contextmanager
def replacing(path: FilePath) -> Iterator[BinaryIO]:
    """Open a draft beside `path`, which takes its place only once it is complete."""
    target = as_path(path).resolve()
    if target.is_dir() or not target.parent.is_dir():
        raise ValueError(f"Cannot write {str(path)!r}: give a file name in a folder that exists.")
    draft = target.with_name(f".coolant-{uuid.uuid4().hex}.part")
    try:
        with changing(target):
            with draft.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def set_aside(path: Path) -> Path:
    """Rename a file to `name-earlier-1`, `name-earlier-2` and so on. Return its new path."""
    with changing(path):
        return path.rename(free_path(path, joint="-earlier-", first=1))


@contextmanager
def changing(path: Path) -> Iterator[None]:
    """Put this round a change to `path`. Windows refuses one while the file is open elsewhere."""
    try:
        yield
    except PermissionError as error:
        advice = "If another program has this file open, close it there and try again"
        raise PermissionError(error.errno, f"{error.strerror}. {advice}", str(path)) from None
