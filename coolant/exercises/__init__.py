"""Exercises that say what went wrong. The solutions are in notebooks/solutions/."""

import os
from dataclasses import replace
from functools import wraps
from typing import Any

from coolant import progress as store
from coolant.core.checks import Array
from coolant.exercises import cards, catalogue, record
from coolant.exercises.declare import Exercise, Function
from coolant.exercises.judge import judge
from coolant.exercises.typed_in import check_source
from coolant.exercises.verdict import Verdict
from coolant.files import FilePath
from coolant.views.markup import Output

__all__ = [
    "check",
    "check_source",
    "fallback",
    "hint",
    "is_right",
    "listing",
    "progress",
    "quiz",
    "reveal",
    "stopping_trials",
]

# The exercises whose solution, as `fallback` returns it, was called during the current check.
_solutions_called: set[str] = set()
# For each exercise, the answer that was last stopped in an endless loop.
_stopped: dict[str, Function] = {}


def check(name: str, function: Function) -> None:
    """Try `function` on several inputs, and show the first thing that is wrong with it.

    A failed check raises only under nbgrader, so Run All goes on.
    """
    exercise = catalogue.find(name)
    verdict = _verdict(exercise, function)
    grading = "NBGRADER_EXECUTION" in os.environ
    if verdict.status == "passed" and not grading and not store.save_pass(name):
        note = "This folder cannot keep your progress, so the pass is not saved."
        verdict = replace(verdict, finding=f"{verdict.finding} {note}")
    card = cards.verdict_card(verdict, exercise.hints)
    if grading and verdict.status != "passed":
        raise AssertionError(cards.printable(card.text))
    _display(card)


def hint(name: str) -> None:
    """Show the hints, to unfold one at a time, and after them the solution."""
    exercise = catalogue.find(name)
    _display(cards.hint_card(name, exercise.hints, catalogue.solution_source(exercise)))


def reveal(name: str, yours: Function | None = None, *, open: bool = False) -> Function:
    """Show the solution, folded unless `open`. Return `yours` if it is right, or else ours."""
    function = fallback(name, yours)
    whose = "your own function" if function is yours else "the course's solution"
    source = catalogue.solution_source(catalogue.find(name))
    _display(cards.solution_card(name, source, f"The cells below use {whose}.", open))
    return function


def fallback(name: str, yours: Function | None = None) -> Function:
    """Like `reveal`, but show nothing."""
    exercise = catalogue.find(name)
    if yours is not None and is_right(name, yours):
        return yours
    if isinstance(exercise.solution, type):
        return exercise.solution

    @wraps(exercise.solution)
    def solution(*arguments: Any, **named: Any) -> Any:
        _solutions_called.add(name)
        return exercise(*arguments, **named)

    return solution


def is_right(name: str, function: Function) -> bool:
    """Whether `function` would pass, as the learner's own. Shows nothing and saves nothing."""
    exercise = catalogue.find(name)
    if name in _stopped and _stopped[name] is function:
        return False
    undiagnosed = replace(exercise, mistakes=[])  # the cause of a failure would not be shown
    return _verdict(undiagnosed, function).status == "passed"


def listing(*names: str) -> None:
    """Show the solutions of these exercises as one program."""
    from IPython.display import display

    source = "\n\n\n".join(catalogue.solution_source(catalogue.find(name)) for name in names)
    display({"text/markdown": f"```python\n{source}\n```", "text/plain": source}, raw=True)


def quiz(chapter: str) -> None:
    """Show the questions of a chapter, such as "03". Each answer unfolds into its reason."""
    _display(cards.quiz_card(catalogue.questions(chapter)))


def progress(folder: FilePath | None = None) -> None:
    """Show which exercises you have passed, in every chapter of this course folder."""
    print(record.progress_report(store.course if folder is None else folder))


def stopping_trials(count: int = 400, seed: int = 1, size: float = 1.0) -> tuple[Array, Array]:
    """The capstone's invented trials: x (knots, tonnes, % astern, wind in m/s) and metres run."""
    return catalogue.module_of("capstone").stopping_trials(count, seed, size)


def _verdict(exercise: Exercise, function: Function) -> Verdict:
    if not callable(function):
        raise ValueError(
            f"Give the function itself, with no brackets after it: {exercise.name}, "
            f"not {exercise.name}(...)."
        )
    _solutions_called.clear()
    _stopped.pop(exercise.name, None)
    try:
        verdict = judge(exercise, function)
    except KeyboardInterrupt:
        raise KeyboardInterrupt from None  # with no traceback through the checker
    if verdict.status == "stopped":
        _stopped[exercise.name] = function
    if exercise.name in _solutions_called or _is_the_solution(exercise, function):
        finding = "This is the course's solution. Run the cell with your own `def`, then check."
        return Verdict("not your own", finding)
    return verdict


def _is_the_solution(exercise: Exercise, answer: Function) -> bool:
    if isinstance(answer, type):
        return exercise.solution in answer.__mro__  # a subclass counts too
    if isinstance(answer, Exercise):
        return answer.solution is exercise.solution
    return answer is exercise.solution


def _display(card: Output) -> None:
    from IPython import get_ipython
    from IPython.display import display

    if get_ipython():
        display(card)
    else:
        print(cards.printable(card.text))
