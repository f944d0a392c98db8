"""Find the exercises and the questions in notebooks/solutions/."""

import tomllib
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType

from coolant.core.checks import one_of
from coolant.exercises.declare import Answer, Exercise, Question, Right, Wrong
from coolant.exercises.source import as_typed
from coolant.files import NOTEBOOKS

SOLUTIONS = NOTEBOOKS / "solutions"


@cache
def modules() -> dict[str, Path]:
    """Each chapter's file by its key: "03" for ch03_backprop.py, "capstone" for capstone.py."""
    chapters = {path.name[2:4]: path for path in sorted(SOLUTIONS.glob("ch[0-9][0-9]_*.py"))}
    return {**chapters, "capstone": SOLUTIONS / "capstone.py"}


def module_of(chapter: str) -> ModuleType:
    """A chapter's module. Each imports with NumPy alone, and does no work until it is used."""
    return import_module(f"coolant.solutions.{modules()[chapter].stem}")


def names_in(chapter: str) -> tuple[str, ...]:
    """The names of a chapter's exercises, in the order of its module."""
    module = module_of(chapter)
    found = [value for value in vars(module).values() if isinstance(value, Exercise)]
    return tuple(each.name for each in found if each.solution.__module__ == module.__name__)


def find(name: str) -> Exercise:
    """The exercise called `name`."""
    if not isinstance(name, str):
        raise ValueError('Give the name of the exercise first, in quotes: check("name", function).')
    known: list[str] = []
    for chapter in modules():
        known += names_in(chapter)
        if name in known:
            return getattr(module_of(chapter), name)
    close = get_close_matches(name, known, 1)
    advice = f"Did you mean {close[0]!r}?" if close else "exercises.progress() lists them all."
    raise ValueError(f"There is no exercise called {name!r}. {advice}")


def solution_source(exercise: Exercise) -> str:
    """The solution as a learner would type it."""
    return as_typed(exercise.solution)


def questions(chapter: str) -> list[Question]:
    """The questions that close a chapter: its file in `questions/`, or its module's `QUESTIONS`."""
    files = {path.stem: path for path in SOLUTIONS.glob("questions/*.toml")}
    one_of("chapter", chapter, sorted({*files, *modules()}))
    if chapter not in files:
        return getattr(module_of(chapter), "QUESTIONS", [])
    entries = tomllib.loads(files[chapter].read_text(encoding="utf-8"))["question"]
    return [Question(_unwrapped(each["text"]), *map(_answer, each["answer"])) for each in entries]


def _answer(entry: dict[str, str]) -> Answer:
    why = _unwrapped(entry["why"])
    if "right" in entry:
        return Right(_unwrapped(entry["right"]), why)
    return Wrong(_unwrapped(entry["wrong"]), why)


def _unwrapped(text: str) -> str:
    return text.strip().replace("\n", " ")
