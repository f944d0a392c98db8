"""The chapters as they are published, today and in earlier releases."""

import json
from functools import cached_property
from pathlib import Path

from coolant.command import merge, notebook_file
from coolant.command.course_record import CourseRecord

# Each release's cells and the retired exercises. A folder made by git has no record of its own.
PAST = json.loads(Path(__file__).with_name("editions.json").read_bytes())


class Published:
    """Today's chapters by file name, each read once."""

    def __init__(self, paths: list[Path]) -> None:
        self.notebooks = {path.name: notebook_file.read(path) for path in paths}

    def cells(self, chapter: str) -> list[merge.Cell]:
        return self.notebooks[chapter]["cells"]

    @cached_property
    def chapter_of(self) -> dict[str, str]:
        """The chapter of each of today's exercises."""
        return {
            exercise: chapter
            for chapter in self.notebooks
            for exercise in merge.exercises_in(self.cells(chapter))
        }

    def editions(self, chapter: str, record: CourseRecord) -> list[merge.Edition]:
        """Every edition of a chapter that a folder with this record may hold. Today's is first."""
        released = [each[chapter] for each in PAST["releases"].values() if chapter in each]
        recorded = record.editions.get(chapter, [])
        return [merge.edition_of(self.cells(chapter)), *released, *recorded]
