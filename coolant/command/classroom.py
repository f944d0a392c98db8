"""`coolant progress`: one learner's exercises, or a table of a whole class."""

import os
from codecs import BOM_UTF8
from collections import Counter
from pathlib import Path

from coolant.command.course_folder import course_in
from coolant.exercises.record import passes, progress_report
from coolant.files import replacing
from coolant.progress import FOLDER as PROGRESS

Passes = dict[str, dict[str, bool]]  # by chapter, and then by exercise


def report(folders: list[Path], csv: Path | None = None) -> str:
    """Each folder is a learner's. One folder that is no course is taken to hold the class."""
    if len(folders) == 1 and folders[0].is_dir():
        work = _work_in(folders[0])
        if learners := _class_in(folders[0]):
            folders = learners
        elif work and not csv:
            return f"{work}\n{progress_report(work)}"
    return _class_report(folders, csv)


def _work_in(folder: Path) -> Path | None:
    """A learner's course, or else a folder with only their passes."""
    return course_in(folder) or (folder if os.access(folder / PROGRESS, os.R_OK) else None)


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
    return "\n".join([_table(learners, csv), *left_out, *_stuck_at(learners)])


def _table(learners: dict[str, Passes], csv: Path | None) -> str:
    """Each learner's passes by chapter, as text. Also writes them to `csv`."""
    import pandas as pd

    from coolant.tables.writing import as_csv

    rows = []
    for name, chapters in learners.items():
        counts = {f"{key} (of {len(its)})": sum(its.values()) for key, its in chapters.items()}
        rows.append({"learner": name, **counts, "total": sum(counts.values())})
    table = pd.DataFrame(rows)
    if csv:
        if csv.exists() and not csv.read_bytes().removeprefix(BOM_UTF8).startswith(b"learner,"):
            raise ValueError(f"{csv} holds something else. Choose another name.")
        with replacing(csv) as file:
            file.write(as_csv(table))
    shown = table.set_index("learner").rename_axis(None)
    headings = [(key, f"/{len(exercises)}") for key, exercises in chapters.items()]
    shown.columns = pd.MultiIndex.from_tuples([*headings, ("total", "")])
    return shown.to_string()


def _stuck_at(learners: dict[str, Passes]) -> list[str]:
    """The exercises that most often come next in a chapter that is begun."""
    stuck = Counter[str]()
    for chapters in learners.values():
        for key, exercises in chapters.items():
            to_do = [name for name, passed in exercises.items() if not passed]
            if 0 < len(to_do) < len(exercises):
                stuck[f"{to_do[0]} in {key}"] += 1
    if not stuck:
        return []
    lines = [f"{count:>4} of {len(learners)}  {name}" for name, count in stuck.most_common(5)]
    return ["", "Not passed yet, and next in a chapter that is begun:", *lines]


def _names(folders: list[Path]) -> list[str]:
    """The parts of the paths that differ: `ada` for /home/ada/coolant-course."""
    paths = [folder.relative_to(os.path.commonpath(folders)) for folder in folders]
    while all(path.parent.name and path.name == paths[0].name for path in paths):
        paths = [path.parent for path in paths]
    return [path.as_posix() if path.name else folders[0].name for path in paths]
