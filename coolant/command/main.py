"""The `coolant` command. Each subcommand imports what it needs, so that the others start fast."""

import argparse
import sys
from collections.abc import Callable, Sequence
from io import TextIOWrapper
from pathlib import Path

from coolant.command import course_folder, hub, launch
from coolant.command.project import commands as project
from coolant.files import describe
from coolant.version import __version__

Arguments = argparse.Namespace
OWN_OPTIONS = ("-h", "--help", "--version")  # any other is for JupyterLab


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    if isinstance(sys.stdout, TextIOWrapper):  # a user's folder may have any letters in its name
        sys.stdout.reconfigure(errors="backslashreplace")
    words = list(sys.argv[1:] if arguments is None else arguments)
    if not words or (words[0].startswith("-") and words[0] not in OWN_OPTIONS):
        words.insert(0, "start")
    parser = _parser()
    if words[0] in ("start", "hub"):
        args, for_jupyter = parser.parse_known_args(launch.join_values(words))
        args.for_jupyter = for_jupyter
        stray = [word for word in for_jupyter if not word.startswith("-")]
        if stray:
            parser.error(f"unrecognised arguments: {' '.join(stray)}")
    else:
        args = parser.parse_args(words)
    try:
        return args.run(args) or 0
    except (OSError, ValueError) as error:
        print(f"coolant: {describe(error)}", file=sys.stderr)
        return 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="coolant", description="Open and look after the course.")
    parser.add_argument("--version", action="version", version=f"Coolant {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def add(name: str, run: Callable[[Arguments], int | None]) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=run.__doc__, description=run.__doc__)
        command.set_defaults(run=run)
        return command

    start = add("start", _start)
    start.epilog = "Other options go to JupyterLab, such as --no-browser or --port=8890."
    init = add("init", _init)
    restore = add("restore", _restore)
    restore.add_argument("chapter", help="such as 03, or capstone")
    take_in = add("import", _import)
    take_in.add_argument("file", type=_path, help="coolant-answers.json")
    for command in (start, init, restore, take_in):
        where = "your course folder (default: this folder if it is one, else ~/coolant-course)"
        command.add_argument("folder", nargs="?", type=_path, help=where)
    progress = add("progress", _progress)
    progress.add_argument("folders", nargs="*", type=_path, help="one for each learner")
    progress.add_argument("--csv", type=_path, help="write the class's table to this file")
    add("check", _check)
    project.add_arguments(add("project", _project))
    assignment = add("assignment", _assignment)
    assignment.add_argument("folder", type=_path, help="your nbgrader course folder")
    add("hub", _hub)
    return parser


def _path(word: str) -> Path:
    return Path(word).expanduser().resolve()


def _usual_folder() -> Path:
    """The folder that plain `coolant` opens."""
    if course_folder.is_course(Path.cwd()):
        return Path.cwd()
    return Path.home() / course_folder.DEFAULT


def _existing_course(named: Path | None) -> Path:
    """The course at or below the folder that was named, or else where one usually is."""
    places = [named] if named else [_usual_folder(), Path.home(), Path.cwd()]
    for place in places:
        course = course_folder.course_in(place)
        if course:
            return course
    raise ValueError(f"There is no course in {place}. Name the folder with your notebooks.")


def _hand_out(folder: Path) -> Path:
    print(*course_folder.hand_out(folder), sep="\n", flush=True)
    return folder


def _start(args: Arguments) -> None:
    """Copy the course and open it in JupyterLab (what plain `coolant` does)."""
    folder = _hand_out(args.folder or _usual_folder())
    launch.lab(course_folder.stopped_in(folder), args.for_jupyter)


def _init(args: Arguments) -> None:
    """Only copy or upgrade the course."""
    _hand_out(args.folder or _usual_folder())


def _restore(args: Arguments) -> None:
    """Put back one chapter as published, and keep your version beside it."""
    print(course_folder.restore(args.chapter, _existing_course(args.folder)))


def _import(args: Arguments) -> None:
    """Take in the answers that you downloaded from the web site."""
    from coolant.command import downloaded

    download = downloaded.read(args.file)
    folder = _usual_folder()
    if args.folder:
        folder = course_folder.course_in(args.folder) or args.folder
    print(*downloaded.take_in(download, _hand_out(folder)), sep="\n")


def _progress(args: Arguments) -> None:
    """Show which exercises you have passed, or a whole class has."""
    from coolant.command import classroom

    print(classroom.report(args.folders or [_existing_course(None)], args.csv))


def _check(_: Arguments) -> int:
    """Recompute the published numbers, and check the kernel and the widgets."""
    from coolant.command.self_check import findings

    problems = 0
    for passed, sentence in findings():
        print(f"{'ok' if passed else 'PROBLEM':8}{sentence}", flush=True)
        if not passed:
            problems += 1
    print("Fix what is marked PROBLEM, and check again." if problems else "The course is ready.")
    return 1 if problems else 0


def _project(args: Arguments) -> None:
    """Deal the marked project to a class or to yourself, and mark it."""
    print(*project.run(args), sep="\n")


def _assignment(args: Arguments) -> None:
    """For teachers: write the chapters as nbgrader assignments."""
    from coolant.exercises.assignment import write_assignments

    print(*write_assignments(course_folder.originals(), args.folder), sep="\n")


def _hub(args: Arguments) -> None:
    """For JupyterHub's Spawner.cmd: copy the course and start the learner's server."""
    main(["init", str(hub.course())])  # if that fails, they still need a server to fix it in
    hub.become_server(args.for_jupyter)
