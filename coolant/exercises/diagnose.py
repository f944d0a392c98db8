"""Name a known mistake, but only one that gives the learner's results in every case."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from itertools import combinations

from coolant.exercises.calls import Outcome, call, remembered_call, unpack
from coolant.exercises.compare import difference, is_all_nan
from coolant.exercises.declare import Case, Exercise, Function, Mistake, Shortfall
from coolant.exercises.endless import Endless
from coolant.exercises.source import edited


def diagnose(exercise: Exercise, answer: Function, cases: list[Case], failed: int) -> str:
    """The diagnosis of the one known mistake that behaves like `answer`, or "".

    A learner can make two mistakes at once. So if none matches in full, look for one that explains
    the first wrong output, and then for a pair.
    """
    # The failed case comes first, since it rules most mistakes out.
    numbers = [failed, *range(failed), *range(failed + 1, len(cases))]
    yours = {number: call(exercise, answer, cases[number]) for number in numbers}
    if all(is_all_nan(each.result) for each in yours.values()):
        return ""  # too many mistakes end in NaN for it to point at one

    def explains(mistake: Mistake, outputs: Sequence[int]) -> bool:
        try:
            for number in numbers:
                known = remembered_call(exercise, mistake.function, cases, number)
                if not alike(exercise, yours[number], known, outputs):
                    return False
        except Endless:
            return False
        return True

    all_outputs = range(len(exercise.returns))
    right = remembered_call(exercise, exercise.solution, cases, failed)
    wrong = [i for i in all_outputs if not alike(exercise, yours[failed], right, [i])]
    first_wrong = wrong[:1] or all_outputs

    partly = [mistake for mistake in exercise.mistakes if explains(mistake, first_wrong)]
    matches = [mistake for mistake in partly if explains(mistake, all_outputs)] or partly
    if not matches:
        matches = [pair for pair in _pairs(exercise) if explains(pair, all_outputs)]
    return matches[0].diagnosis if len(matches) == 1 else ""  # one of two would be a guess


def behaves_like(exercise: Exercise, answer: Function, other: Function) -> bool:
    """Whether two functions give the same results in every case."""
    all_outputs = range(len(exercise.returns))
    return all(
        alike(exercise, call(exercise, answer, case), call(exercise, other, case), all_outputs)
        for case in exercise.cases()
    )


def alike(exercise: Exercise, this: Outcome, that: Outcome, outputs: Sequence[int]) -> bool:
    """Whether two calls gave the same error, or the same values at these indices of the result."""
    if repr(this.error) != repr(that.error):
        return False
    if this.error and not isinstance(this.error, Shortfall):
        return True
    these = unpack(exercise, this.result)
    those = unpack(exercise, that.result)
    pairs = [(this.result, that.result)]
    if these and those:
        pairs = [(these[output], those[output]) for output in outputs]
    return not any(difference(a, b, exercise.rtol, exercise.atol) for a, b in pairs)


@cache
def _pairs(exercise: Exercise) -> list[Mistake]:
    """Every two known mistakes, made together."""
    pairs = []
    editing = [mistake for mistake in exercise.mistakes if mistake.edits]
    for first, second in combinations(editing, 2):
        words = f"{first.diagnosis} There is a second mistake too. {second.diagnosis}"
        with suppress(LookupError, SyntaxError):  # both edit the same code
            pairs.append(Mistake(words, edited(exercise.solution, [*first.edits, *second.edits])))
    return pairs
