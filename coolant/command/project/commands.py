"""`coolant project deal`, `practice` and `mark`.

Each step imports what it needs, so that the other commands start without pandas.
"""

import argparse
import math
from collections.abc import Iterator
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    steps = parser.add_subparsers(dest="step", required=True)
    deal = steps.add_parser("deal", help="give each learner on a roster a problem of their own")
    deal.add_argument("roster", type=Path, help="a name on each line, or a table with names")
    practice = steps.add_parser("practice", help="deal one problem to yourself")
    mark = steps.add_parser("mark", help="write marks.csv, and feedback for each learner")
    for step in (deal, practice, mark):
        step.add_argument("folder", type=Path, help="the project's folder")
    mark.add_argument(
        "download", type=Path, nargs="?", help="all hand-ins from Moodle or Canvas: zip or folder"
    )


def run(args: argparse.Namespace) -> Iterator[str]:
    """Do the step, and yield what to tell the user."""
    folder = args.folder.expanduser()
    if args.step == "deal":
        return _deal(args.roster.expanduser(), folder)
    if args.step == "practice":
        return _practice(folder)
    return _mark(folder, args.download)


def _deal(roster: Path, folder: Path) -> Iterator[str]:
    from coolant.command.project.dealing import deal
    from coolant.command.project.roster import read_roster

    dealt = deal(read_roster(roster), folder)
    yield from (f"Dealt to {place.name}" for place in dealt)
    yield f"New problems: {len(dealt)}. Give each learner their folder in {folder / 'handout'}."
    yield f"Keep {folder / 'secret'} to yourself: it holds the answers, and questions to ask."
    yield f"Put each hand-in into its learner's folder in {folder / 'submitted'}."


def _practice(folder: Path) -> Iterator[str]:
    from coolant.command.project.dealing import deal
    from coolant.command.project.roster import Learner

    deal([Learner("you")], folder, practice=True)
    yield f"Open {folder / 'submitted' / 'you' / 'project.ipynb'} in JupyterLab."
    yield f'When you have run its last cell: coolant project mark "{folder.resolve()}"'


def _mark(folder: Path, download: Path | None) -> Iterator[str]:
    from coolant.command.project.marking import mark

    folder = _project_around(folder)
    marks, messages = mark(folder, download.expanduser() if download else None)
    for row in marks.to_dict("records"):
        shown = "" if math.isnan(row["mark"]) else f"{row['mark']:.1f}"
        yield f"{shown:>5}  {Path(row['feedback']).stem}  {row['remarks']}".rstrip()
    yield from messages
    pages = marks["feedback"][0] if len(marks) == 1 else "feedback"
    yield f"The marks are in {folder / 'marks.csv'}, and the feedback in {folder / pages}."


def _project_around(folder: Path) -> Path:
    """JupyterLab opens a terminal where the notebook is, which is inside the project's folder."""
    for place in (folder, *folder.resolve().parents):
        if (place / "secret" / "key").exists():
            return place
    return folder
