"""`coolant progress`: one learner's exercises, or a table of a whole class."""

import os
from codecs import BOM_UTF8
from collections import Counter
from pathlib import Path

from coolant.command.course_folder import course_in
from coolant.exercises.record import passes, progress_report
from coolant.files import replacing
from coolant.progress import FOLDER as PROGRESS


def report(folders: list[Path], csv: Path | None = None) -> str:
    """Each folder is a learner's. One folder that is no course is taken to hold the class."""
    if len(folders) == 1 and folders[0].is_dir():
        course, inside = (
            course_in(folders[0]),
            sorted(filter(Path.is_dir, folders[0].glob("[!.]*"))),
        )
        its_own = course and folders[0] in (course, course.parent)
        if not its_own and sum(bool(_work_in(each)) for each in inside) > bool(course):
            folders = inside
        elif (work := _work_in(folders[0])) and not csv:
            return f"{work}\n{progress_report(work)}"
    return _class(folders, csv)


def _work_in(folder: Path) -> Path | None:
    """A learner's course, or else a folder with only their passes."""
    return course_in(folder) or (folder if os.access(folder / PROGRESS, os.R_OK) else None)


def _class(folders: list[Path], csv: Path | None) -> str:
    import pandas as pd

    from coolant.tables.writing import as_csv

    rows, absent, stuck = [], [], Counter[str]()
    for learner, folder in zip(_names(folders), folders, strict=True):
        try:
            if not (course := _work_in(folder)):
                raise ValueError("found no course that you may read")
            chapters = passes(course)
        except (OSError, ValueError) as error:
            absent.append(f"Left out {learner}: {error}")
            continue
        counts = {f"{key} (of {len(its)})": sum(its.values()) for key, its in chapters.items()}
        rows.append({"learner": learner, **counts, "total": sum(counts.values())})
        for key, its in chapters.items():
            if 0 < sum(its.values()) < len(its):
                stuck[f"{next(name for name in its if not its[name])} in {key}"] += 1
    if not rows:
        raise ValueError("\n".join(["Found no course. Name the folders with notebooks.", *absent]))
    table = pd.DataFrame(rows)
    if csv:
        if csv.exists() and not csv.read_bytes().removeprefix(BOM_UTF8).startswith(b"learner,"):
            raise ValueError(f"{csv} holds something else. Choose another name.")
        with replacing(csv) as file:
            file.write(as_csv(table))
    shown = table.set_index("learner").rename_axis(None)
    shown.columns = pd.MultiIndex.from_tuples(
        [*((key, f"/{len(its)}") for key, its in chapters.items()), ("total", "")]
    )
    lines = [shown.to_string(), *absent, "", "Not passed yet, and next in a chapter that is begun:"]
    lines += [f"{count:>4} of {len(rows)}  {name}" for name, count in stuck.most_common(5)]
    return "\n".join(lines if stuck else lines[:-2])


def _names(folders: list[Path]) -> list[str]:
    """The parts of the paths that differ: `ada` for /home/ada/coolant-course."""
    paths = [folder.relative_to(os.path.commonpath(folders)) for folder in folders]
    while all(path.parent.name and path.name == paths[0].name for path in paths):
        paths = [path.parent for path in paths]
    return [path.as_posix() if path.name else folders[0].name for path in paths]
