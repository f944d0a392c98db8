"""Run a learner's function on every case, and work out what to tell them."""

import dis
import inspect
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

import numpy as np

from coolant.exercises import blanks
from coolant.exercises.calls import Outcome, call, guarded, remembered_call, unpack
from coolant.exercises.compare import brief, difference, difference_in_kind
from coolant.exercises.declare import Case, Exercise, Function, Shortfall
from coolant.exercises.diagnose import behaves_like, diagnose
from coolant.exercises.endless import Endless
from coolant.exercises.verdict import Verdict, error_evidence, error_verdict

FILL_IN = "Replace each `...` with your code and run the cell again."
ROUNDING = 1e-12  # what is left in an input that was changed and put back


def judge(exercise: Exercise, answer: Function) -> Verdict:
    """The first thing that is wrong with `answer`, and the known mistake behind it, if any."""
    if exercise.needs and find_spec(exercise.needs) is None:
        finding = f"This check needs `{exercise.needs}`, which is not installed."
        return Verdict("not checked", finding)
    try:
        verdict = _examine(exercise, answer)
        if exercise.bug and _is_still_broken(exercise, answer, verdict):
            finding = f"`{exercise.name}` still gives the results of the broken program."
            return Verdict("not mended yet", finding)
    except Endless as endless:
        return endless.verdict
    return verdict


def _examine(exercise: Exercise, answer: Function) -> Verdict:
    """Try the cases in turn, and then the probe."""
    cases = list(exercise.cases())
    success = f"`{exercise.name}` is right in each of the {len(cases)} cases."
    lesser_fault = None  # wrong values matter more, so it waits until every case has been tried
    for number, case in enumerate(cases):
        yours = call(exercise, answer, case)
        right = yours.result if exercise.review else _right_result(exercise, cases, number)

        fault = _fault(exercise, answer, yours, right)
        if fault:
            blank = _blank(exercise, answer, case, yours, fault)
            if blank:
                return blank
            if exercise.mistakes and not exercise.review:  # a review names the cause itself
                fault = replace(fault, diagnosis=diagnose(exercise, answer, cases, number))
            fault = replace(fault, advice=_stray_array(answer, yours) or fault.advice)
            return _in_case(exercise, fault, cases, number)

        fault = _changed_input(exercise, case, yours) or _wrong_kind(exercise, yours.result, right)
        if fault and not lesser_fault:
            lesser_fault = _in_case(exercise, fault, cases, number)
        success = yours.remark or success
    return lesser_fault or _run_probe(exercise, answer) or Verdict("passed", success)


def _right_result(exercise: Exercise, cases: list[Case], number: int) -> Any:
    outcome = remembered_call(exercise, exercise.solution, cases, number)
    if outcome.error:
        raise outcome.error  # not the learner's fault, so it is no verdict
    return outcome.result


def _run_probe(exercise: Exercise, answer: Function) -> Verdict | None:
    if exercise.probe is None:
        return None
    try:
        with guarded(exercise, answer):
            exercise.probe(answer)
    except (Exception, SystemExit) as error:
        fault = _error_fault(exercise, answer, error)
        return replace(fault, finding=_sentence(fault.finding))
    return None


def _is_still_broken(exercise: Exercise, answer: Function, verdict: Verdict) -> bool:
    if verdict.status != "not right yet" or not behaves_like(exercise, answer, exercise.broken):
        return False
    undiagnosed = replace(exercise, mistakes=[])
    return verdict.finding == _examine(undiagnosed, exercise.broken).finding


def _in_case(exercise: Exercise, fault: Verdict, cases: list[Case], number: int) -> Verdict:
    """`fault`, with the number and the inputs of the case in which it was found."""
    inputs = []
    for name, value in zip(exercise.input_names, cases[number], strict=False):
        label = f"{name} = "
        inputs.append(label + brief(value).replace("\n", "\n" + " " * len(label)))
    finding = f"Case {number + 1} of {len(cases)}: {fault.finding}"
    if len(cases) == 1:
        finding = _sentence(fault.finding)
    return replace(fault, finding=finding, inputs="\n".join(inputs))


def _sentence(finding: str) -> str:
    """`finding` with a capital, unless it starts with a symbol: σ is not Σ."""
    first = finding[0]
    return first.upper() + finding[1:] if first.isascii() else finding


def _fault(exercise: Exercise, answer: Function, yours: Outcome, right: Any) -> Verdict | None:
    """An error, a missing result or a wrong value."""
    if yours.error:
        return _error_fault(exercise, answer, yours.error)
    wanted = ", ".join(exercise.returns)
    if yours.result is None and (right is not None or exercise.review):
        return Verdict(
            "not right yet",
            f"your function gave back `None`. Did you forget `return`? It should return {wanted}. "
            "Printing a value does not return it.",
        )
    values = unpack(exercise, yours.result)
    if not values:
        finding = f"return {len(exercise.returns)} values, in this order: {wanted}."
        return Verdict("not right yet", finding, evidence=(("yours", brief(yours.result)),))
    right_values = unpack(exercise, right)
    for name, value, right_value in zip(exercise.returns, values, right_values, strict=True):
        if value is ...:
            return Verdict("not attempted yet", f"{name} is still blank. {FILL_IN}")
        if exercise.review:
            continue
        if found := difference(value, right_value, exercise.rtol, exercise.atol):
            evidence = (("yours", found.yours), ("right", found.right))
            return Verdict("not right yet", f"{name} {found.words}", evidence=evidence)
    return None


def _error_fault(exercise: Exercise, answer: Function, error: BaseException) -> Verdict:
    if isinstance(error, Shortfall):
        return Verdict("not right yet", error.finding, error.diagnosis)
    own_files = {code.co_filename for code in blanks.code_objects(answer)}
    if fault := error_verdict(error, own_files):
        return fault
    inputs = ", ".join(exercise.input_names)
    finding = f"your function could not be called. It must take `({inputs})`."
    if exercise.use or exercise.review or exercise.probe:
        finding = "the check could not use your answer. Read again what it must take and give back."
    return Verdict("not right yet", finding, evidence=(error_evidence(error),))


def _blank(
    exercise: Exercise, answer: Function, case: Case, yours: Outcome, fault: Verdict
) -> Verdict | None:
    """The verdict for a fault that only shows that the learner has not got that far."""
    if isinstance(yours.error, NameError):
        return None
    if fault.status == "not attempted yet":
        return fault
    if name := blanks.empty_part_called(answer, lambda: call(exercise, answer, case)):
        which = "" if name == getattr(answer, "__name__", "") else f"`{name}` is still blank. "
        return Verdict("not attempted yet", which + FILL_IN)
    returned_blank = "Ellipsis" in str(yours.result if exercise.review else fault.evidence)
    used_blank = returned_blank or (yours.error and blanks.tripped_on_blank(yours.error))
    if isinstance(yours.error, NotImplementedError) or (used_blank and blanks.has_blank(answer)):
        return Verdict("not attempted yet", FILL_IN)
    return None


def _changed_input(exercise: Exercise, before: Case, yours: Outcome) -> Verdict | None:
    for name, old, new in zip(exercise.input_names, before, yours.arguments, strict=False):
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
    values = unpack(exercise, result)
    right_values = unpack(exercise, right)
    for name, value, right_value in zip(exercise.returns, values, right_values, strict=True):
        if words := difference_in_kind(value, right_value):
            return Verdict("not right yet", f"the values are right, but {name} {words}")
    return None


def _stray_array(answer: Function, yours: Outcome) -> str:
    """A warning, if `answer` reads an array that another cell has left in the notebook."""
    if not inspect.isfunction(answer) or isinstance(yours.error, NameError | Shortfall):
        return ""
    for step in dis.get_instructions(answer):
        is_global = step.opname == "LOAD_GLOBAL"
        if is_global and isinstance(answer.__globals__.get(step.argval), np.ndarray):
            return (
                f"Your function reads `{step.argval}` from another cell. The check passes in other "
                "values, so work from the names in the `def` line."
            )
    return ""
