"""Call an answer on one case, and keep what it did."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

from coolant.exercises.declare import Case, Cases, Exercise, Function
from coolant.exercises.endless import limited


@dataclass(frozen=True)
class Outcome:
    """What one call did: its result or its error, and its arguments afterwards."""

    result: Any
    error: BaseException | None
    arguments: Case
    remark: str = ""
    """What a review said of a result that it accepted."""


_remembered: dict[tuple[Function, Cases, int], Outcome] = {}


def call(exercise: Exercise, answer: Function, case: Case) -> Outcome:
    """Call `answer` on a copy of `case`, and have its result reviewed. Raises only `Endless`."""
    arguments = deepcopy(case)
    result = None
    remark = ""
    try:
        with guarded(exercise, answer):
            result = exercise.result_of(answer, arguments)
            if exercise.review and _is_complete(exercise, result):
                remark = exercise.review(result, *deepcopy(case))
    except (Exception, SystemExit) as error:
        return Outcome(result, error, arguments)
    return Outcome(result, None, arguments, remark)


def remembered_call(exercise: Exercise, ours: Function, cases: list[Case], number: int) -> Outcome:
    """Call the solution or a known mistake on a case, but only once: it may train a network."""
    key = (ours, exercise.cases, number)
    if key not in _remembered:
        outcome = call(exercise, ours, cases[number])
        _remembered[key] = replace(outcome, arguments=())  # they can be large
    return _remembered[key]


@contextmanager
def guarded(exercise: Exercise, answer: Function) -> Iterator[None]:
    """Stop an endless loop in `answer`, and hide warnings: a NaN gets a clearer message from us."""
    module = getattr(answer, "__module__", "__main__")
    with warnings.catch_warnings(action="ignore"), limited(module, exercise.patience):
        yield


def unpack(exercise: Exercise, result: Any) -> list[Any]:
    """One value for each name in `returns`, or none if `result` does not unpack like that."""
    if len(exercise.returns) == 1:
        return [result]
    is_sequence = isinstance(result, tuple | list) or getattr(result, "ndim", 0) > 0
    if is_sequence and len(result) == len(exercise.returns):
        return list(result)
    return []


def _is_complete(exercise: Exercise, result: Any) -> bool:
    values = unpack(exercise, result)
    return result is not None and bool(values) and all(value is not ... for value in values)
