"""Run a learner's function on every case, and work out what to tell them."""

import dis
import inspect
import traceback
import warnings
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any, Literal

import numpy as np

from coolant.exercises import blanks
from coolant.exercises.compare import brief, difference, difference_in_kind
from coolant.exercises.declare import Case, Exercise, Function, Mistake, Shortfall
from coolant.exercises.errors import advice
from coolant.exercises.source import edited


@dataclass(frozen=True)
class Verdict:
    """The result of a check."""

    status: Literal[
        "passed", "not attempted yet", "not mended yet", "not right yet", "not your own"
    ]
    finding: str
    diagnosis: str = ""
    evidence: tuple[tuple[str, str], ...] = ()
    """Labelled values or lines of code, shown side by side."""
    inputs: str = ""


@dataclass(frozen=True)
class Outcome:
    """What one call did: its result or its error, and its arguments afterwards."""

    result: Any
    error: BaseException | None
    arguments: Case
    remark: str = ""
    """What a review said of a result that it accepted."""


FILL_IN = "Replace each `...` with your code and run the cell again."
ROUNDING = 1e-12  # what is left in an input that was nudged and put back


def judge(exercise: Exercise, answer: Function) -> Verdict:
    """The first thing that is wrong with `answer`, and the known mistake behind it, if any."""
    if exercise.needs and find_spec(exercise.needs) is None:
        return Verdict(
            "not checked", f"This check needs `{exercise.needs}`, which is not installed."
        )
    verdict = _try_cases(exercise, answer)
    if verdict.status == "passed":
        verdict = _probe(exercise, answer) or verdict
    if verdict.status == "not right yet" and exercise.bug and _still_broken(exercise, answer):
        finding = f"`{exercise.name}` still gives the results of the broken program."
        return Verdict("not mended yet", finding)
    return verdict


def _probe(exercise: Exercise, answer: Function) -> Verdict | None:
    try:
        if exercise.probe:
            with warnings.catch_warnings(action="ignore"):
                exercise.probe(answer)
    except Shortfall as shortfall:
        finding, diagnosis = shortfall.args
        return Verdict("not right yet", finding[0].upper() + finding[1:], diagnosis)
    except (Exception, SystemExit) as error:
        return _error_fault(exercise, answer, error)
    return None


def _still_broken(exercise: Exercise, answer: Function) -> bool:
    every = list(range(len(exercise.returns)))
    return all(
        _alike(
            exercise, _call(exercise, answer, case), _call(exercise, exercise.broken, case), every
        )
        for case in exercise.cases()
    )


def _try_cases(exercise: Exercise, answer: Function) -> Verdict:
    cases, names = list(exercise.cases()), _input_names(exercise)
    flaw, remark = None, ""
    for number, case in enumerate(cases):
        yours = _call(exercise, answer, case)
        right = yours.result
        if not exercise.review:
            right = _run(exercise, exercise.solution, deepcopy(case))
        if fault := _fault(exercise, answer, yours, right):
            if blank := _blank(exercise, answer, case, yours, fault):
                return blank
            cause = _diagnose(exercise, answer, cases, number) or _stray_array(answer, yours)
            fault = replace(fault, diagnosis=cause or fault.diagnosis)
            return _in_case(fault, names, cases, number)
        # Wrong values matter more, so these wait until every case has been tried.
        found = _changed_input(names, case, yours) or _wrong_kind(exercise, yours.result, right)
        flaw = flaw or (found and _in_case(found, names, cases, number))
        remark = yours.remark
    success = remark or f"`{exercise.name}` is right in each of the {len(cases)} cases."
    return flaw or Verdict("passed", success)


def stopped(error: BaseException, files: set[str]) -> Verdict | None:
    """The deepest line in the learner's own `files` at which `error` arose, if there is one."""
    lines = [step for step in traceback.extract_tb(error.__traceback__) if step.filename in files]
    if not lines:
        return None
    place = (f"line {lines[-1].lineno}, in {lines[-1].name}", lines[-1].line or "")
    evidence = (place, _described(error))
    return Verdict("not right yet", "your code stopped with an error.", advice(error), evidence)


def _run(exercise: Exercise, answer: Function, case: Case) -> Any:
    return exercise.use(answer, *case) if exercise.use else answer(*case)


def _call(exercise: Exercise, answer: Function, case: Case) -> Outcome:
    arguments, result = deepcopy(case), None
    with warnings.catch_warnings(action="ignore"):  # a NaN gets a better message from us
        try:
            result = _run(exercise, answer, arguments)
            if exercise.review and not _unfinished(exercise, result):
                return Outcome(result, None, arguments, exercise.review(result, *deepcopy(case)))
            return Outcome(result, None, arguments)
        except (Exception, SystemExit) as error:
            return Outcome(result, error, arguments)


def _input_names(exercise: Exercise) -> list[str]:
    names = list(inspect.signature(exercise.use or exercise.solution).parameters)
    return names[1:] if exercise.use else names


def _in_case(fault: Verdict, names: list[str], cases: list[Case], number: int) -> Verdict:
    inputs = (
        f"{name} = " + brief(value).replace("\n", "\n" + " " * (len(name) + 3))
        for name, value in zip(names, cases[number], strict=False)
    )
    finding = f"Case {number + 1} of {len(cases)}: {fault.finding}"
    if len(cases) == 1:
        finding = fault.finding[0].upper() + fault.finding[1:]
    return replace(fault, finding=finding, inputs="\n".join(inputs))


def _quantities(exercise: Exercise, result: Any) -> list[Any]:
    """One value for each name in `returns`, or none if `result` does not unpack like that."""
    if len(exercise.returns) == 1:
        return [result]
    unpacks = isinstance(result, tuple | list) or getattr(result, "ndim", 0) > 0
    return list(result) if unpacks and len(result) == len(exercise.returns) else []


def _unfinished(exercise: Exercise, result: Any) -> bool:
    values = _quantities(exercise, result)
    return result is None or not values or any(value is ... for value in values)


def _fault(exercise: Exercise, answer: Function, yours: Outcome, right: Any) -> Verdict | None:
    if isinstance(yours.error, Shortfall):
        return Verdict("not right yet", *yours.error.args)
    if yours.error:
        return _error_fault(exercise, answer, yours.error)
    wanted = ", ".join(exercise.returns)
    if yours.result is None and (right is not None or exercise.review):
        return Verdict(
            "not right yet",
            f"your function gave back `None`. Did you forget `return`? It should return {wanted}. "
            "Printing a value does not return it.",
        )
    if not (values := _quantities(exercise, yours.result)):
        finding = f"return {len(exercise.returns)} values, in this order: {wanted}."
        return Verdict("not right yet", finding, evidence=(("yours", brief(yours.result)),))
    for name, mine, ours in zip(
        exercise.returns, values, _quantities(exercise, right), strict=True
    ):
        if mine is ...:
            return Verdict("not attempted yet", f"{name} is still blank. {FILL_IN}")
        if not exercise.review and (found := difference(mine, ours, exercise.rtol, exercise.atol)):
            evidence = (("yours", found.yours), ("right", found.right))
            return Verdict("not right yet", f"{name} {found.words}", evidence=evidence)
    return None


def _error_fault(exercise: Exercise, answer: Function, error: BaseException) -> Verdict:
    if fault := stopped(error, {code.co_filename for code in blanks.parts(answer)}):
        return fault
    inputs = ", ".join(_input_names(exercise))
    finding = f"your function could not be called. It must take `({inputs})`."
    if exercise.use or exercise.review:
        finding = "the check could not use your answer. Read again what it must take and give back."
    return Verdict("not right yet", finding, evidence=(_described(error),))


def _described(error: BaseException) -> tuple[str, str]:
    return "error", f"{type(error).__name__}: {error}"[:600]


def _blank(
    exercise: Exercise, answer: Function, case: Case, yours: Outcome, fault: Verdict
) -> Verdict | None:
    """The verdict for a fault that only shows that the learner has not got that far."""
    if isinstance(yours.error, NameError):
        return None
    if fault.status == "not attempted yet":
        return fault
    if name := blanks.empty_part_called(answer, lambda: _call(exercise, answer, case)):
        which = "" if name == getattr(answer, "__name__", "") else f"`{name}` is still blank. "
        return Verdict("not attempted yet", which + FILL_IN)
    shown = yours.result if exercise.review else fault.evidence
    used = "Ellipsis" in str(shown) or (yours.error and blanks.tripped_on_blank(yours.error))
    if isinstance(yours.error, NotImplementedError) or (used and blanks.has_blank(answer)):
        return Verdict("not attempted yet", FILL_IN)
    return None


def _changed_input(names: list[str], before: Case, yours: Outcome) -> Verdict | None:
    for name, old, new in zip(names, before, yours.arguments, strict=False):
        is_data = isinstance(old, list | tuple | dict) or hasattr(old, "__array__")
        if is_data and difference(new, old, ROUNDING, ROUNDING):
            return Verdict(
                "not right yet",
                f"the result is right, but your function changed its input `{name}`, which the "
                "caller still needs. `x -= y` and `x[i] = y` change an array in place. "
                "Write `x = x - y`, or work on `x.copy()`.",
                evidence=(("before", brief(old)), ("after", brief(new))),
            )
    return None


def _wrong_kind(exercise: Exercise, result: Any, right: Any) -> Verdict | None:
    pairs = zip(_quantities(exercise, result), _quantities(exercise, right), strict=True)
    for name, (mine, ours) in zip(exercise.returns, pairs, strict=True):
        if words := difference_in_kind(mine, ours):
            return Verdict("not right yet", f"the values are right, but {name} {words}")
    return None


def _diagnose(exercise: Exercise, answer: Function, cases: list[Case], failed: int) -> str:
    """The planted mistake that behaves like `answer` in every case.

    A learner can make two mistakes at once. So if none matches in full, look for one that explains
    the first wrong quantity, and then for a pair.
    """
    if exercise.review:  # it names the cause itself
        return ""
    yours = [_call(exercise, answer, case) for case in cases]
    right = _call(exercise, exercise.solution, cases[failed])
    every = list(range(len(exercise.returns)))
    first_wrong = [i for i in every if not _alike(exercise, yours[failed], right, [i])][:1]
    order = sorted(range(len(cases)), key=lambda number: number != failed)

    def explains(mistake: Mistake, at: list[int]) -> bool:
        theirs = ((n, _call(exercise, mistake.function, cases[n])) for n in order)
        return all(_alike(exercise, yours[n], outcome, at) for n, outcome in theirs)

    partly = [mistake for mistake in exercise.mistakes if explains(mistake, first_wrong or every)]
    matches = [mistake for mistake in partly if explains(mistake, every)] or partly
    matches = matches or [pair for pair in _pairs(exercise) if explains(pair, every)]
    return matches[0].diagnosis if len(matches) == 1 else ""  # one of two would be a guess


def _pairs(exercise: Exercise) -> Iterator[Mistake]:
    for a, b in combinations([mistake for mistake in exercise.mistakes if mistake.edits], 2):
        words = f"{a.diagnosis} There is a second mistake too. {b.diagnosis}"
        with suppress(LookupError, SyntaxError):  # both edit the same place
            yield Mistake(words, edited(exercise.solution, [*a.edits, *b.edits]))


def _alike(exercise: Exercise, this: Outcome, that: Outcome, at: list[int]) -> bool:
    """Whether two calls gave the same error, or the same quantities in the places `at`."""
    if this.error or that.error:
        return repr(this.error) == repr(that.error)
    a, b = _quantities(exercise, this.result), _quantities(exercise, that.result)
    pairs = [(a[i], b[i]) for i in at] if a and b else [(this.result, that.result)]
    return not any(difference(*pair, exercise.rtol, exercise.atol) for pair in pairs)


def _stray_array(answer: Function, yours: Outcome) -> str:
    """A warning, if `answer` reads an array that another cell has left in the notebook."""
    if not inspect.isfunction(answer) or isinstance(yours.error, NameError | Shortfall):
        return ""
    for step in dis.get_instructions(answer):
        value = answer.__globals__.get(step.argval) if step.opname == "LOAD_GLOBAL" else None
        if isinstance(value, np.ndarray):
            return (
                f"Your function reads `{step.argval}` from another cell. The check passes in other "
                "values, so work from the names in the `def` line."
            )
    return ""
