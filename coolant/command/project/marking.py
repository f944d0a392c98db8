"""Mark a class: a row of marks.csv and a page of feedback for each learner."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from coolant.command.project.answers import Answers, load_answers
from coolant.command.project.feedback import feedback_page, findings
from coolant.command.project.hand_in import read_hand_in
from coolant.command.project.scoring import judge
from coolant.files import free_path
from coolant.tables.columns import plain_name
from coolant.tables.writing import as_csv, write_new

MARKS = ["mark", "accuracy", "honesty", "inputs"]
ERRORS = ["error", "claim", "line", "floor"]
COLUMNS = ["name", "id", "email", *MARKS, *ERRORS, "traps", "remarks", "feedback"]


def class_answers(folder: Path) -> list[Answers]:
    """A fault in these is the teacher's: it stops the marking, and costs no learner a mark."""
    problems = load_answers(folder)
    if not problems:
        raise ValueError(f"{folder} holds no project. Name the folder that you dealt into.")
    return problems


def mark(folder: Path) -> tuple[pd.DataFrame, list[Path]]:
    """Write the marks and the feedback. Returns the marks, and the hand-ins that are nobody's."""
    problems = class_answers(folder)
    submitted: dict[str, list[Path]] = {}
    for path in sorted((folder / "submitted").glob("[!.]*")):
        if not path.is_dir() or any(path.glob("[!.]*")):  # the deal makes an empty one for each
            submitted.setdefault(plain_name(path.name), []).append(path)
    (folder / "feedback").mkdir(exist_ok=True)

    rows = []
    for answers in problems:
        row, page = _mark_one(answers, submitted.pop(plain_name(answers.folder_name), []))
        page_name = f"feedback/{answers.folder_name}.html"
        write_new(folder / page_name, page.encode(), overwrite=True)
        rows.append(asdict(answers.learner) | {"traps": "", "feedback": page_name} | row)
    marks = pd.DataFrame(rows, columns=COLUMNS)
    marks[MARKS + ERRORS] = marks[MARKS + ERRORS].astype(float).round(3)
    target = folder / "marks.csv"
    content = as_csv(marks)
    if target.exists() and target.read_bytes() != content:  # the teacher may have written in it
        target.rename(free_path(target, joint="-earlier-", first=1))
    write_new(target, content)
    return marks, [path for paths in submitted.values() for path in paths]


def _mark_one(answers: Answers, folders: list[Path]) -> tuple[dict[str, Any], str]:
    """The learner's part of marks.csv, and their page of feedback."""

    def not_marked(reason: str, marks: float | None = None) -> tuple[dict[str, Any], str]:
        row = dict.fromkeys(MARKS, marks) | {"remarks": reason}
        return row, feedback_page(answers, None, [reason])

    if not folders:
        return not_marked("Nothing was handed in.")
    if len(folders) > 1:
        return not_marked(f"Several folders are called submitted/{answers.folder_name}.")
    try:
        hand_in = read_hand_in(folders[0], answers.table["id"])
    except OSError as error:  # its own words give a path, which the learner should not see
        return not_marked(f"The hand-in could not be opened: {error.strerror}.")
    except ValueError as error:
        return not_marked(str(error), 0.0)
    result = judge(answers.table, answers.scheme, hand_in.predicted, hand_in.claim)
    row = {name: getattr(result, name) for name in MARKS + ERRORS}
    traps = dict.fromkeys(trap for trap, _ in findings(answers, result))
    row |= {"traps": " ".join(traps), "remarks": " ".join(hand_in.remarks)}
    return row, feedback_page(answers, result, hand_in.remarks)
