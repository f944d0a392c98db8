"""`coolant progress`: one learner's exercises, or a table of a whole class."""

import os
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from coolant.command.course_folder import course_in
from coolant.exercises.record import passes, progress_report
from coolant.files import replacing
from coolant.progress import FOLDER as PROGRESS

Passes = dict[str, dict[str, bool]]  # by chapter, and then by exercise
EXERCISES_LISTED = 5


def report(folders: list[Path], csv: Path | None = None) -> str:
    """Each folder is a learner's. One folder that is no course is taken to hold the class."""
    if len(folders) == 1 and folders[0].is_dir():
        work = _work_in(folders[0])
        learners = _class_in(folders[0])
        if learners:
            folders = learners
        elif work and not csv:
            return f"{work}\n{progress_report(work)}"
    return _class_report(folders, csv)


def _work_in(folder: Path) -> Path | None:
    """A learner's course, or else a folder with only their passes."""
    course = course_in(folder)
    if course is None and os.access(folder / PROGRESS, os.R_OK):
        return folder
    return course


def _class_in(folder: Path) -> list[Path]:
    """The folders inside `folder`, if they are several learners' and not parts of one's."""
    course = course_in(folder)
    if course and folder in (course, course.parent):
        return []
    inside = sorted(path for path in folder.glob("[!.]*") if path.is_dir())
    with_work = [path for path in inside if _work_in(path)]
    is_one_clone = course is not None and len(with_work) <= 1
    return inside if with_work and not is_one_clone else []


def _class_report(folders: list[Path], csv: Path | None) -> str:
    learners: dict[str, Passes] = {}
    left_out = []
    for name, folder in zip(_names(folders), folders, strict=True):
        try:
            course = _work_in(folder)
            if course is None:
                raise ValueError("found no course that you may read")
            learners[name] = passes(course)
        except (OSError, ValueError) as error:
            left_out.append(f"Left out {name}: {error}")
    if not learners:
        raise ValueError(
            "\n".join(["Found no course. Name the folders with notebooks.", *left_out])
        )
    if csv:
        _write_csv(learners, csv)
    return "\n".join([*_table(learners), *left_out, *_next_exercises(learners)])


def _counts(chapters: Passes) -> list[int]:
    """One learner's passes in each chapter, and then their total."""
    counts = [sum(exercises.values()) for exercises in chapters.values()]
    return [*counts, sum(counts)]


def _sizes(learners: dict[str, Passes]) -> dict[str, int]:
    """How many exercises each chapter has, which is the same for every learner."""
    chapters = next(iter(learners.values()))
    return {chapter: len(exercises) for chapter, exercises in chapters.items()}


def _table(learners: dict[str, Passes]) -> list[str]:
    sizes = _sizes(learners)
    headings = [*sizes, "total"]
    rows: list[tuple[str, Sequence[object]]] = [
        ("chapter", headings),
        ("exercises", [*sizes.values(), sum(sizes.values())]),
    ]
    rows += [(name, _counts(chapters)) for name, chapters in learners.items()]
    name_width = max(len(name) for name, _ in rows)
    lines = []
    for name, cells in rows:
        padded = [f"{cell:>{len(heading)}}" for cell, heading in zip(cells, headings, strict=True)]
        lines.append(" ".join([name.ljust(name_width), *padded]))
    return lines


def _write_csv(learners: dict[str, Passes], path: Path) -> None:
    # Imported here, so that the report on the screen need not wait for pandas.
    import pandas as pd

    from coolant.tables.writing import as_csv

    if path.exists() and not path.read_bytes().removeprefix(BOM_UTF8).startswith(b"learner,"):
        raise ValueError(f"{path} holds something else. Choose another name.")
    headings = [f"{chapter} (of {size})" for chapter, size in _sizes(learners).items()]
    rows = [[name, *_counts(chapters)] for name, chapters in learners.items()]
    with replacing(path) as file:
        file.write(as_csv(pd.DataFrame(rows, columns=["learner", *headings, "total"])))


def _next_exercises(learners: dict[str, Passes]) -> list[str]:
    """The exercises that are most often the first one left in a chapter that is begun."""
    waiting = Counter[str]()
    for chapters in learners.values():
        for chapter, exercises in chapters.items():
            to_do = [name for name, passed in exercises.items() if not passed]
            if 0 < len(to_do) < len(exercises):
                waiting[f"{to_do[0]} in {chapter}"] += 1
    if not waiting:
        return []
    lines = ["", "The first exercise not yet passed, in chapters that learners have begun:"]
    for exercise, count in waiting.most_common(EXERCISES_LISTED):
        lines.append(f"{count:>4} of {len(learners)}  {exercise}")
    return lines


def _names(folders: list[Path]) -> list[str]:
    """The parts of the paths that differ: `ada` for /home/ada/coolant-course."""
    paths = [folder.relative_to(os.path.commonpath(folders)) for folder in folders]
    while all(path.parent.name and path.name == paths[0].name for path in paths):
        paths = [path.parent for path in paths]
    return [path.as_posix() if path.name else folders[0].name for path in paths]
