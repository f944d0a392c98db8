"""Which exercises a learner has passed, chapter by chapter."""

from pathlib import Path

from coolant.exercises.catalogue import modules, names_in
from coolant.files import FilePath
from coolant.progress import has_passed


def passes(course: FilePath) -> dict[str, dict[str, bool]]:
    """For each chapter, each exercise and whether it was passed in the folder `course`."""
    folder = Path(course).expanduser()
    if not folder.is_dir():
        raise ValueError(f"There is no folder {str(course)!r}. Name the one with your notebooks.")
    chapters = [chapter for chapter in modules() if names_in(chapter)]
    return {
        chapter: {name: has_passed(name, folder) for name in names_in(chapter)}
        for chapter in chapters
    }


def progress_report(course: FilePath) -> str:
    """`passes(course)` as text: a total, then a line for each chapter."""
    chapters = passes(course)
    marks = [passed for chapter in chapters.values() for passed in chapter.values()]
    lines = [f"You have passed {sum(marks)} of {len(marks)} exercises."]
    for key, chapter in chapters.items():
        to_do = ", ".join(name for name, passed in chapter.items() if not passed)
        count = f"{sum(chapter.values())} of {len(chapter)}"
        state = f"to do: {to_do}" if to_do else "complete"
        lines.append(f"{key:>8}  {count}  {state}")
    return "\n".join(lines)
