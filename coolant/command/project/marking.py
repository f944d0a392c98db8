"""Mark a class: a row of marks.csv and a page of feedback for each learner."""

from collections import defaultdict
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from coolant.command.project.answers import Answers, load_answers
from coolant.command.project.bulk_download import take_in
from coolant.command.project.feedback import findings, marked_page, unmarked_page
from coolant.command.project.hand_in import read_hand_in
from coolant.command.project.scoring import judge
from coolant.files import set_aside
from coolant.tables.columns import plain_name
from coolant.tables.writing import as_csv, write_new

MARKS = ["mark", "accuracy", "honesty", "inputs"]
NUMBERS = [*MARKS, "error", "claim", "line", "floor"]
COLUMNS = ["name", "id", "email", *NUMBERS, "traps", "remarks", "feedback"]


def mark(folder: Path, download: Path | None = None) -> tuple[pd.DataFrame, list[str]]:
    """Write the marks and the feedback. Returns the marks, and what else to tell the teacher."""
    # A fault in the answers is the teacher's: it stops the marking, and costs no learner a mark.
    problems = load_answers(folder)
    if not problems:
        raise ValueError(f"{folder} holds no project. Name the folder that you dealt into.")
    messages = take_in(download, folder, problems) if download else []
    submitted = _submitted(folder)
    (folder / "feedback").mkdir(exist_ok=True)

    rows = []
    for answers in problems:
        row, page = _mark_one(answers, submitted.pop(plain_name(answers.folder_name), []))
        page_name = f"feedback/{answers.folder_name}.html"
        write_new(folder / page_name, page.encode(), overwrite=True)
        rows.append({**asdict(answers.learner), "traps": "", "feedback": page_name, **row})
    marks = pd.DataFrame(rows, columns=COLUMNS)
    marks[NUMBERS] = marks[NUMBERS].astype(float).round(3)

    for strays in submitted.values():
        messages += [f"Not marked: {path}. Move it into its learner's folder." for path in strays]
    target = folder / "marks.csv"
    content = as_csv(marks)
    if target.exists() and target.read_bytes() != content:  # the teacher may have written in it
        messages.append(f"The earlier marks are kept in {set_aside(target)}.")
    write_new(target, content)
    return marks, messages


def _submitted(folder: Path) -> dict[str, list[Path]]:
    """All that is in submitted/, by its plain name, less the empty folders that dealing made."""
    found = defaultdict(list)
    for path in sorted((folder / "submitted").glob("[!.]*")):
        if not path.is_dir() or any(path.glob("[!.]*")):
            found[plain_name(path.name)].append(path)
    return found


def _mark_one(answers: Answers, folders: list[Path]) -> tuple[dict[str, Any], str]:
    """The learner's part of marks.csv, and their page of feedback."""

    def not_marked(reason: str) -> tuple[dict[str, Any], str]:
        return {"remarks": reason}, unmarked_page(answers, "Not marked", reason)

    if not folders:
        return not_marked("Nothing was handed in.")
    if len(folders) > 1:
        return not_marked(f"Several folders are called submitted/{answers.folder_name}.")
    try:
        hand_in = read_hand_in(folders[0], answers.table["id"])
    except OSError as error:  # its own words give a path, which the learner should not see
        return not_marked(f"The hand-in could not be opened: {error.strerror}.")
    except ValueError as error:
        page = unmarked_page(answers, "0 of 100", f"The hand-in could not be marked. {error}")
        return {**dict.fromkeys(MARKS, 0.0), "remarks": str(error)}, page

    result = judge(answers.table, answers.scheme, hand_in.predicted, hand_in.claim)
    traps = dict.fromkeys(trap for trap, _ in findings(answers, result))  # each once, in order
    row = {
        "mark": result.mark,
        "accuracy": result.accuracy,
        "honesty": result.honesty,
        "inputs": result.inputs,
        "error": result.error,
        "claim": result.claim,
        "line": result.linear_error,
        "floor": result.noise_floor,
        "traps": " ".join(traps),
        "remarks": " ".join(hand_in.remarks),
    }
    return row, marked_page(answers, result, hand_in.remarks)
