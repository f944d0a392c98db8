"""Find exercises by reading the chapters' modules as text, and import only the one in use."""

import re
import tomllib
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from pathlib import Path

from coolant.core.checks import one_of
from coolant.exercises.declare import Answer, Exercise, Question, Right, Wrong
from coolant.exercises.source import as_typed
from coolant.files import NOTEBOOKS

SOLUTIONS = NOTEBOOKS / "solutions"


def modules() -> dict[str, Path]:
    """Each chapter's file by its key: "03" for ch03_backprop.py, "capstone" for capstone.py."""
    paths = sorted(SOLUTIONS.glob("*.py"))
    found = [(re.match(r"ch(\d\d)_|capstone", path.name), path) for path in paths]
    return dict(sorted((match[1] or match[0], path) for match, path in found if match))


@cache
def names_in(chapter: str) -> tuple[str, ...]:
    """The names of a chapter's exercises, in the order of its module."""
    source = modules()[chapter].read_text(encoding="utf-8")
    return tuple(re.findall(r"(?ms)^@exercise\(.*?^(?:def|class) (\w+)", source))


def find(name: str) -> Exercise:
    """The exercise called `name`."""
    known = {each: path for chapter, path in modules().items() for each in names_in(chapter)}
    if not isinstance(name, str):
        raise ValueError('Give the name of the exercise first, in quotes: check("name", function).')
    if name not in known:
        close = get_close_matches(name, known, 1)
        advice = f"Did you mean {close[0]!r}?" if close else "exercises.progress() lists them all."
        raise ValueError(f"There is no exercise called {name!r}. {advice}")
    return getattr(import_module(f"coolant.solutions.{known[name].stem}"), name)


def questions(chapter: str) -> list[Question]:
    """The questions that close a chapter: its file in `questions/`, or its module's `QUESTIONS`."""
    files = {path.stem: path for path in SOLUTIONS.glob("questions/*.toml")}
    if one_of("chapter", chapter, sorted({*files, *modules()})) not in files:
        module = import_module(f"coolant.solutions.{modules()[chapter].stem}")
        return getattr(module, "QUESTIONS", [])
    entries = tomllib.loads(files[chapter].read_text(encoding="utf-8"))["question"]
    return [Question(_unwrapped(each["text"]), *map(_answer, each["answer"])) for each in entries]


def _answer(entry: dict[str, str]) -> Answer:
    kind, text = (Right, entry["right"]) if "right" in entry else (Wrong, entry["wrong"])
    return kind(_unwrapped(text), _unwrapped(entry["why"]))


def _unwrapped(text: str) -> str:
    return text.strip().replace("\n", " ")


def solution_source(exercise: Exercise) -> str:
    """The solution as a learner would type it."""
    return as_typed(exercise.solution)
