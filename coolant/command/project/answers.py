"""The teacher's copy of a problem: whose it is, how it is marked, and its answers.

They are stored, not made again, so that any later release marks the same problem in the same way.
"""

import math
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from coolant.command.project import pages
from coolant.command.project.problem import Problem
from coolant.command.project.roster import Learner
from coolant.command.project.scoring import Scheme
from coolant.core.metrics import rmse
from coolant.tables.columns import plain_name
from coolant.tables.writing import stored_facts, write_table

KIND = "project-answers"
VERSION = 2


@dataclass(frozen=True)
class Answers:
    """One learner's file in secret/."""

    folder_name: str
    learner: Learner
    table: pd.DataFrame
    scheme: Scheme
    unit: str
    new_rows: str
    """How the new rows differ from the log, in words."""
    right_split: str
    machine: str
    """The story's word for a machine, such as "kiln"."""
    machine_spread: float
    """The RMS of the new rows' offsets, if they are of machines that the log lacks. Else 0."""


def save_answers(problem: Problem, learner: Learner, path: Path) -> None:
    """Refuses with a ValueError if other answers are at `path`."""
    facts = asdict(learner) | {
        "scheme": asdict(Scheme()),
        "unit": problem.plan.scenario["target"]["unit"],
        "new rows": pages.new_rows(problem.plan),
        "right split": pages.right_split(problem.plan),
        "machine": problem.plan.scenario["machine"],
        "machine spread": problem.machine_spread,
    }
    write_table(problem.answers, path, KIND, VERSION, facts)


def load_answers(folder: Path) -> list[Answers]:
    """The answers of every learner in a project's folder."""
    # macOS leaves a hidden ._NAME.csv beside each file on some disks.
    paths = sorted((folder / "secret").glob("[!.]*.csv"), key=plain_name)
    return [_load(path) for path in paths]


def _load(path: Path) -> Answers:
    table, facts = _read(path)
    if facts["version"] == 1:
        table, facts = _from_version_1(table, facts)
    return Answers(
        path.stem,
        Learner(facts["name"], facts["id"], facts["email"]),
        table,
        Scheme(**facts["scheme"]),
        facts["unit"],
        facts["new rows"],
        facts["right split"],
        facts.get("machine", "machine"),
        facts["machine spread"],
    )


def _read(path: Path) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Coolant wrote this file, so it needs none of the slow care that `read_table` takes."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            comments = [line.removeprefix("#").strip() for line in file if line.startswith("#")]
        table = pd.read_csv(path, skiprows=len(comments), encoding="utf-8-sig")
    except ValueError as error:
        raise ValueError(f"{path} is damaged ({error}). Bring back your copy of it.") from None
    table.attrs = {"comments": comments, "file": path.name}
    facts = stored_facts(table, KIND, VERSION)
    table.attrs = {}  # pandas would copy them at every step
    if table.empty or table.isna().any(axis=None):
        raise ValueError(f"{path} is damaged: values are missing. Bring back your copy of it.")
    return table, facts


def _from_version_1(
    table: pd.DataFrame, facts: dict[str, Any]
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Every problem of version 1 had the same story, traps and marking scheme."""
    offset = 1.2  # of a machine, in units of the noise
    machines_share = offset**2 / (1 + offset**2)  # of the squared noise floor
    near_claim = math.exp(machines_share * math.sqrt(2 / 20))  # 2 standard errors on 20 machines
    floor = rmse(table["best"].to_numpy() - table["truth"].to_numpy())
    scheme = Scheme(70, 30, inputs=0, near_floor=1, near_claim=near_claim, far_claim=2)
    names = {"leak": "leak: valve trim (%)", "codes": "codes: one of the inputs"}
    added = {
        "id": "",
        "email": "",
        "scheme": asdict(scheme),
        "unit": "°C",
        "new rows": "other compressors, in the three months after the log ends",
        "right split": 'a split with time="date" and group="machine"',
        "machine spread": floor * math.sqrt(machines_share),
    }
    return table.rename(columns=names), facts | added
