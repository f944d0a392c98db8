"""A learner's state, kept in their course folder: passes, looks at test rows, last settings.

Each fact is a small file of its own, so two kernels never need to share one, and two
folders are merged by copying the files of one into the other.
"""

import hashlib
import json
import re
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from coolant.files import replacing

FOLDER = ".coolant-progress"
INSTALL = Path(__file__).resolve().parent
# The notes that a download from the site may bring, by their names.
PORTABLE = re.compile(r"look-[0-9a-f]{16}-[0-9a-f]{32}|kept-(lab|choice)")

course = Path.cwd()
"""The folder that is meant when none is named. A kernel starts in its notebook's folder."""

_unsaved_looks: list[str] = []  # where nothing can be written, they last as long as the kernel


def save_pass(exercise: str, folder: Path | None = None) -> bool:
    """Note a pass. Return False if the folder cannot keep it."""
    if has_passed(exercise, folder):
        return True
    return _write(exercise, "progress", {"exercise": exercise, "passed": True}, folder)


def has_passed(exercise: str, folder: Path | None = None) -> bool:
    """Whether a pass was noted."""
    return _read(exercise, "progress", folder).get("passed") is True


def count_look(test_targets: ArrayLike) -> int:
    """Note one more look at the test rows that have these targets. Return its number."""
    rows = rows_key(test_targets)
    if not _write(f"look-{rows}-{uuid.uuid4().hex}", "look", {"rows": rows}):
        _unsaved_looks.append(rows)
    return looks(test_targets)


def looks(test_targets: ArrayLike) -> int:
    """How often the test rows that have these targets were looked at."""
    rows = rows_key(test_targets)
    saved = list((course / FOLDER).glob(f"look-{rows}-*.json"))
    return len(saved) + _unsaved_looks.count(rows)


def rows_key(targets: ArrayLike) -> str:
    """A name for some rows. Other inputs, or another order, do not make them new rows."""
    rounded = np.sort(np.asarray(targets, dtype="<f4"), axis=None)
    return hashlib.sha256(rounded.tobytes()).hexdigest()[:16]


def keep(name: str, values: dict[str, Any], folder: Path | None = None) -> bool:
    """Keep `values` in place of the last of that name. Return False if the folder cannot."""
    return _write(f"kept-{name}", "kept", {"values": values}, folder)


def kept(name: str, folder: Path | None = None) -> dict[str, Any]:
    """What `keep` was last given under this name, or nothing."""
    values = _read(f"kept-{name}", "kept", folder).get("values")
    return values if isinstance(values, dict) else {}


def adopt(name: str, note: dict[str, Any], folder: Path) -> bool:
    """Take in a look or a choice that was noted elsewhere. A note that is here already stays."""
    kind = name.partition("-")[0]
    if not PORTABLE.fullmatch(name) or note.get("format") != f"coolant-{kind}":
        return False
    return not _read(name, kind, folder) and _write(name, kind, note, folder)


def _write(name: str, kind: str, facts: dict[str, Any], folder: Path | None = None) -> bool:
    store = (folder or course) / FOLDER
    if store.resolve().is_relative_to(INSTALL):
        return False
    with suppress(OSError):
        store.mkdir(exist_ok=True)
        with replacing(store / f"{name}.json") as file:
            file.write(json.dumps({"format": f"coolant-{kind}", "version": 1, **facts}).encode())
        return True
    return False


def _read(name: str, kind: str, folder: Path | None) -> dict[str, Any]:
    # A missing or damaged file counts as none, and the next write mends it.
    with suppress(OSError, KeyError, TypeError, ValueError):
        note = json.loads(((folder or course) / FOLDER / f"{name}.json").read_bytes())
        if note["format"] == f"coolant-{kind}":
            return dict(note)
    return {}
