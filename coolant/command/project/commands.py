"""`coolant project deal`, `practice` and `mark`."""

import argparse
from collections.abc import Iterator
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    steps = parser.add_subparsers(dest="step", required=True)
    deal = steps.add_parser("deal", help="give each learner on a roster a problem of their own")
    deal.add_argument(
        "roster", type=Path, help="a name on each line, or a table with a column of names"
    )
    practice = steps.add_parser("practice", help="deal one problem to yourself")
    mark = steps.add_parser("mark", help="write marks.csv, and feedback for each learner")
    for step in (deal, practice, mark):
        step.add_argument("folder", type=Path, help="the project's folder")


def run(asked: argparse.Namespace) -> Iterator[str]:
    """Do the step, and yield what to tell the user."""
    # Imported here, so that the other commands start without pandas.
    from coolant.command.project import dealing, marking

    folder = asked.folder.expanduser()
    if asked.step == "deal":
        dealt = dealing.deal(dealing.read_roster(asked.roster), folder)
        yield from (f"Dealt to {place.name}" for place in dealt)
        yield f"New problems: {len(dealt)}. Give each learner their folder in {folder / 'handout'}."
        yield f"Keep {folder / 'secret'} to yourself: it holds the answers."
        yield f"Put each hand-in into its learner's folder in {folder / 'submitted'}."
    elif asked.step == "practice":
        dealing.deal(["you"], folder, into="submitted")
        yield f"Open {folder / 'submitted' / 'you' / 'project.ipynb'} in JupyterLab."
        yield f'When you have run its last cell: coolant project mark "{folder.resolve()}"'
    else:
        # JupyterLab opens a terminal where the notebook is, which is inside the project's folder.
        around = [folder, *folder.resolve().parents]
        folder = next((each for each in around if (each / "secret/key").exists()), folder)
        marks, strays = marking.mark(folder)
        for row in marks.itertuples():
            yield f"{row.mark:5.1f}  {row.name}  {row.remarks}".rstrip()
        yield from (f"Not marked, because it is no learner's folder: {path}" for path in strays)
        pages = marks["feedback"][0] if len(marks) == 1 else "feedback"
        yield f"The marks are in {folder / 'marks.csv'}, and the feedback in {folder / pages}."
