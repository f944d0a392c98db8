"""Mark a class: a row of marks.csv and a page of feedback for each learner."""

from pathlib import Path

import pandas as pd

from coolant.command.project.feedback import feedback_page
from coolant.command.project.hand_in import read_hand_in
from coolant.command.project.scoring import Result, judge
from coolant.files import free_path
from coolant.tables.columns import plain_name
from coolant.tables.reading import read_table
from coolant.tables.writing import as_csv, stored_facts, write_new

PARTS = ["mark", "accuracy", "honesty"]
ERRORS = ["error", "claim", "line", "floor"]


def mark(folder: Path) -> tuple[pd.DataFrame, list[Path]]:
    """Write the marks and the feedback. Returns the marks, and the hand-ins that are nobody's."""
    problems = sorted((folder / "secret").glob("*.csv"), key=plain_name)
    if not problems:
        raise ValueError(f"{folder} holds no project. Name the folder that you dealt into.")
    submitted: dict[str, list[Path]] = {}
    for path in sorted((folder / "submitted").glob("[!.]*")):
        if not path.is_dir() or any(path.glob("*")):  # the deal makes an empty one for each
            submitted.setdefault(plain_name(path.name), []).append(path)
    (folder / "feedback").mkdir(exist_ok=True)

    rows = []
    for path in problems:
        name, result, remarks = _mark_one(path, submitted.pop(plain_name(path.stem), []))
        page = folder / "feedback" / f"{path.stem}.html"
        write_new(page, feedback_page(name, result, remarks).encode(), overwrite=True)
        rows.append(
            {
                "name": name,
                **{part: getattr(result, part, 0.0) for part in PARTS},
                **{error: getattr(result, error, None) for error in ERRORS},
                "traps": " ".join(result.traps if result else []),
                "remarks": " ".join(remarks),
                "feedback": page.relative_to(folder).as_posix(),
            }
        )
    marks = pd.DataFrame(rows).astype(dict.fromkeys(ERRORS, float)).round(3)
    target, content = folder / "marks.csv", as_csv(marks)
    if target.exists() and target.read_bytes() != content:  # the teacher may have written in it
        target.rename(free_path(target, joint="-earlier-", first=1))
    write_new(target, content)
    return marks, [path for paths in submitted.values() for path in paths]


def _mark_one(problem: Path, folders: list[Path]) -> tuple[str, Result | None, list[str]]:
    answers = read_table(problem)  # a fault in these is the teacher's, and costs no learner a mark
    name = stored_facts(answers, "project-answers")["name"]
    try:
        if not folders:
            raise ValueError("Nothing was handed in.")
        if folders[1:]:
            raise ValueError(f"Several folders are called submitted/{problem.stem}.")
        hand_in = read_hand_in(folders[0], answers["id"])
    except OSError as error:  # its own words give a path, which the learner should not see
        return name, None, [f"The hand-in could not be opened: {error.strerror}."]
    except ValueError as error:
        return name, None, [str(error)]
    return name, judge(answers, hand_in.predicted, hand_in.claim), hand_in.remarks
