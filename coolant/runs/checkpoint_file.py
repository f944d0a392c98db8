"""A checkpoint as a file: one .npz archive, with a JSON header and arrays. Nothing is pickled."""

import json
import zipfile
import zlib
from typing import Any

import numpy as np

from coolant.files import FilePath, as_path, replacing
from coolant.version import __version__

FORMAT = "coolant-checkpoint"
VERSION = 3
MAX_BYTES = 400_000_000  # more than the largest network and the longest history need together

# The many ways in which zipfile, NumPy and json say "these bytes make no sense".
UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


class DamagedCheckpoint(ValueError):
    """The file began as a checkpoint, but cannot be used."""

    def __init__(self, path: FilePath, fault: object) -> None:
        super().__init__(path, fault)

    def __str__(self) -> str:
        path, fault = self.args
        return (
            f"The checkpoint {str(path)!r} is damaged: {str(fault).rstrip('.')}. "
            "Copy it again from where it came, or train afresh."
        )


def write(contents: dict[str, Any], path: FilePath) -> None:
    """Write a model's contents. An earlier checkpoint stays whole until the new one is complete."""
    if not np.isfinite(contents["parameters"]).all():
        raise ValueError("These weights have overflowed, so there is nothing to save. Train again.")
    header = {"format": FORMAT, "version": VERSION, "coolant": __version__}
    arrays: dict[str, Any] = {}
    for name, value in contents.items():
        if isinstance(value, np.ndarray):
            arrays[name] = value
        elif value is not None:
            header[name] = value
    _check_replaceable(path)
    with replacing(path) as file:
        # The header goes first, so that even a cut file says what it was.
        np.savez(file, header=json.dumps(header), **arrays)


def read(path: FilePath) -> dict[str, Any]:
    """The header's entries and the arrays of a whole checkpoint, of a version that is known."""
    file = as_path(path)
    if not file.is_file():
        raise ValueError(f"There is no file {str(path)!r}. Check the name and the folder.")
    versions = range(1, VERSION + 1)
    with file.open("rb") as opened:
        start = opened.read(1024)
        is_zip = start.startswith(b"PK")
        # If the archive cannot be opened, only its start tells a damaged checkpoint from another
        # file. A zip file names its first member at byte 30, and NumPy stores text as UTF-32.
        is_ours = start[30:40] == b"header.npy" and FORMAT.encode("utf-32-le") in start
        try:
            with zipfile.ZipFile(opened) as archive:
                _check_archive(archive)
            with np.lib.npyio.NpzFile(opened, allow_pickle=False) as stored:
                header = json.loads(str(stored.get("header")))
                is_ours = isinstance(header, dict) and header.get("format") == FORMAT
                if is_ours and is_zip and header.get("version") in versions:
                    return header | dict(stored)
        except (*UNREADABLE, MemoryError) as error:
            if is_ours:
                fault = "it is truncated" if isinstance(error, zipfile.BadZipFile) else error
                raise DamagedCheckpoint(path, fault) from None
    if not (is_ours and is_zip):
        raise ValueError(
            f"{str(path)!r} is not a Coolant checkpoint. Choose a file that run.save() wrote."
        )
    version = header.get("version")
    if isinstance(version, int) and version > VERSION:
        raise ValueError(
            f"{str(path)!r} comes from a newer Coolant: its format is version {version}, and this "
            f"Coolant reads up to version {VERSION}. Upgrade Coolant to open it."
        )
    raise DamagedCheckpoint(path, f"there is no format version {version!r}")


def _check_archive(archive: zipfile.ZipFile) -> None:
    if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
        raise ValueError(f"it is past the limit of {MAX_BYTES:,} bytes")
    broken = archive.testzip()
    if broken:
        raise ValueError(f"{broken} fails its checksum")


def _check_replaceable(path: FilePath) -> None:
    """Only an empty file or a checkpoint that this version can read may be replaced."""
    file = as_path(path)
    if file.is_file() and file.stat().st_size:
        try:
            read(path)
        except DamagedCheckpoint:
            pass
        except ValueError as error:
            raise ValueError(
                f"Nothing was saved, because {str(path)!r} exists and is not a checkpoint that "
                "this Coolant can read. Choose another file name."
            ) from error
