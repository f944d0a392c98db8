"""What a course folder notes about the notebooks that it was given. See docs/course-folder.md."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from coolant.command.merge import Edition

NAME = ".coolant-course.json"
VERSION = 2


@dataclass
class CourseRecord:
    """Losing it loses no work: cells that no known edition has then count as the learner's."""

    stopped_in: str = ""
    """The chapter that had been saved last, at the last start."""
    notebooks: dict[str, str] = field(default_factory=dict)
    """Each file's hash as it was handed out."""
    seen: dict[str, str] = field(default_factory=dict)
    """Each file's hash at the last start."""
    editions: dict[str, list[Edition]] = field(default_factory=dict)
    """The editions of each chapter that this folder has had, the oldest first."""
    moving: dict[str, str] = field(default_factory=dict)
    """Answers on their way to another chapter, in case the upgrade is interrupted."""

    @classmethod
    def read(cls, folder: Path) -> "CourseRecord":
        """The folder's record. A part that is missing or damaged counts as empty."""
        try:
            stored = json.loads((folder / NAME).read_bytes())
            parts = {name: stored.get(name) for name in SHAPES}
        except (AttributeError, OSError, RecursionError, ValueError):
            return cls()
        return cls(**{name: part for name, part in parts.items() if _has_shape(part, SHAPES[name])})

    def add_edition(self, chapter: str, edition: Edition) -> None:
        """Note `edition` as the latest that the folder has had of this chapter."""
        earlier = [each for each in self.editions.get(chapter, []) if each != edition]
        self.editions[chapter] = [*earlier, edition]

    def as_json(self) -> dict[str, Any]:
        return {"version": VERSION, **asdict(self)}


# How each part is nested: (dict, str) is a dictionary of strings.
SHAPES: dict[str, tuple[type, ...]] = {
    "stopped_in": (str,),
    "notebooks": (dict, str),
    "seen": (dict, str),
    "editions": (dict, list, dict, str),
    "moving": (dict, str),
}


def _has_shape(value: Any, shape: tuple[type, ...]) -> bool:
    if not isinstance(value, shape[0]):
        return False
    if len(shape) == 1:
        return True
    items: Any = value.values() if isinstance(value, dict) else value
    return all(_has_shape(item, shape[1:]) for item in items)
