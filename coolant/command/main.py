"""The `coolant` command."""

import argparse
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from coolant.command import course_folder, launch
from coolant.command.course_folder import DEFAULT
from coolant.command.project import commands as project
from coolant.version import __version__

COMMANDS = {
    "start": "copy the course and open it in JupyterLab (what plain `coolant` does)",
    "init": "only copy the course",
    "restore": "put back one chapter as published, and keep your version beside it",
    "progress": "show which exercises you have passed, or a whole class has",
    "import": "take in the answers that you downloaded from the web site",
    "check": "recompute the published numbers, and check the kernel and the widgets",
    "project": "deal the marked project to a class or to yourself, and mark it",
    "assignment": "for instructors: write the chapters as nbgrader assignments",
    "hub": "for JupyterHub's Spawner.cmd: copy the course and start the learner's server",
}


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "start")
    parser = _parser()
    asked, for_jupyter = parser.parse_known_args(words)
    if for_jupyter and asked.command not in ("start", "hub"):
        parser.error(f"unrecognised arguments: {' '.join(for_jupyter)}")
    try:
        asked.for_jupyter = for_jupyter
        return asked.run(asked) or 0
    except (OSError, ValueError) as error:
        print(f"coolant: {error}", file=sys.stderr)
        return 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="coolant", description="Open and look after the course.")
    parser.add_argument("--version", action="version", version=f"Coolant {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    sub = {name: commands.add_parser(name, help=text) for name, text in COMMANDS.items()}
    sub["start"].epilog = "Other options go to JupyterLab, such as --no-browser or --port=8890."
    sub["start"].add_argument("--port", type=int, help="the port for JupyterLab")
    sub["start"].add_argument("--ip", help="the address for JupyterLab")
    sub["restore"].add_argument("chapter", help="such as 03, or capstone")
    sub["import"].add_argument("file", type=_path, help="coolant-answers.json")
    sub["assignment"].add_argument("folder", type=_path, help="your nbgrader course folder")
    sub["progress"].add_argument("folders", nargs="*", type=_path, help="one for each learner")
    sub["progress"].add_argument("--csv", type=_path, help="write the class's table to this file")
    for name in ("start", "init", "restore", "import"):
        where = "your course folder (default: this folder if it is one, else ~/coolant-course)"
        sub[name].add_argument("folder", nargs="?", type=_path, help=where)
    project.add_arguments(sub["project"])
    runs = [_start, _init, _restore, _progress, _import, _check, _project, _assignment, _hub]
    for run in runs:
        sub[run.__name__[1:]].set_defaults(run=run)
    return parser


def _path(word: str) -> Path:
    return Path(word).expanduser().resolve()


def _course(named: Path | None) -> Path:
    """A course that is there already."""
    here = [Path.cwd()] if course_folder.is_course(Path.cwd()) else [Path.home(), Path.cwd()]
    for folder in [named] if named else here:
        if found := course_folder.course_in(folder):
            return found
    raise ValueError(f"There is no course in {folder}. Name the folder with your notebooks.")


def _init(asked: argparse.Namespace) -> None:
    usual = Path.cwd() if course_folder.is_course(Path.cwd()) else Path.home() / DEFAULT
    asked.folder = asked.folder or usual
    print(*course_folder.hand_out(asked.folder), sep="\n", flush=True)


def _start(asked: argparse.Namespace) -> None:
    _init(asked)
    given = [
        f"--{name}={vars(asked)[name]}" for name in ("port", "ip") if vars(asked)[name] is not None
    ]
    launch.lab(course_folder.stopped_in(asked.folder), [*asked.for_jupyter, *given])


def _hub(asked: argparse.Namespace) -> None:
    folder = Path.home() / DEFAULT
    main(["init", str(folder)])  # if that fails, they still need a server to mend it in
    launch.for_hub(course_folder.stopped_in(folder), asked.for_jupyter)


def _restore(asked: argparse.Namespace) -> None:
    print(course_folder.restore(asked.chapter, _course(asked.folder)))


def _progress(asked: argparse.Namespace) -> None:
    from coolant.command import classroom

    print(classroom.report(asked.folders or [_course(None)], asked.csv))


def _import(asked: argparse.Namespace) -> None:
    from coolant.command import downloaded

    answers, passed = downloaded.read(asked.file)
    with suppress(ValueError):  # with no course yet, one is made
        asked.folder = _course(asked.folder)
    _init(asked)
    print(*downloaded.take_in(answers, passed, asked.folder), sep="\n")


def _project(asked: argparse.Namespace) -> None:
    print(*project.run(asked), sep="\n")


def _assignment(asked: argparse.Namespace) -> None:
    from coolant.exercises.assignment import write_assignments

    print(*write_assignments(course_folder.originals(), asked.folder), sep="\n")


def _check(_: argparse.Namespace) -> int:
    from coolant.command.self_check import findings

    problems = 0
    for passed, sentence in findings():
        print(f"{'ok' if passed else 'PROBLEM':8}{sentence}", flush=True)
        problems += not passed
    print("Mend what is marked PROBLEM, and check again." if problems else "The course is ready.")
    return 1 if problems else 0
