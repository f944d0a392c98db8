"""Name a known mistake, but only one that gives the learner's results in every case."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations

from coolant.exercises.calls import Outcome, call, quantities
from coolant.exercises.compare import difference, is_all_nan
from coolant.exercises.declare import Case, Exercise, Function, Mistake, Shortfall
from coolant.exercises.endless import Endless
from coolant.exercises.source import edited


def diagnose(exercise: Exercise, answer: Function, cases: list[Case], failed: int) -> str:
    """The words for the one known mistake that behaves like `answer`, or nothing.

    A learner can make two mistakes at once. So if none matches in full, look for one that explains
    the first wrong quantity, and then for a pair.
    """
    # The failed case comes first, since it rules most mistakes out.
    cases = [cases[failed], *cases[:failed], *cases[failed + 1 :]]
    yours = [call(exercise, answer, case) for case in cases]
    if all(is_all_nan(outcome.result) for outcome in yours):
        return ""  # too many mistakes end in NaN for it to point at one
    right = call(exercise, exercise.solution, cases[0])
    every = range(len(exercise.returns))
    wrong = [place for place in every if not alike(exercise, yours[0], right, [place])]

    def explains(mistake: Mistake, places: Sequence[int]) -> bool:
        try:
            return all(
                alike(exercise, outcome, call(exercise, mistake.function, case), places)
                for case, outcome in zip(cases, yours, strict=True)
            )
        except Endless:
            return False

    partial = [mistake for mistake in exercise.mistakes if explains(mistake, wrong[:1] or every)]
    matches = [mistake for mistake in partial if explains(mistake, every)] or partial
    if not matches:
        matches = [pair for pair in _pairs(exercise) if explains(pair, every)]
    return matches[0].diagnosis if len(matches) == 1 else ""  # one of two would be a guess


def behaves_like(exercise: Exercise, answer: Function, other: Function) -> bool:
    """Whether two functions give the same results in every case."""
    every = range(len(exercise.returns))
    return all(
        alike(exercise, call(exercise, answer, case), call(exercise, other, case), every)
        for case in exercise.cases()
    )


def alike(exercise: Exercise, this: Outcome, that: Outcome, places: Sequence[int]) -> bool:
    """Whether two calls gave the same error, or the same quantities at `places`."""
    if repr(this.error) != repr(that.error):
        return False
    if this.error and not isinstance(this.error, Shortfall):
        return True
    these = quantities(exercise, this.result)
    those = quantities(exercise, that.result)
    pairs = [(this.result, that.result)]
    if these and those:
        pairs = [(these[place], those[place]) for place in places]
    return not any(difference(a, b, exercise.rtol, exercise.atol) for a, b in pairs)


def _pairs(exercise: Exercise) -> Iterator[Mistake]:
    editing = [mistake for mistake in exercise.mistakes if mistake.edits]
    for first, second in combinations(editing, 2):
        words = f"{first.diagnosis} There is a second mistake too. {second.diagnosis}"
        with suppress(LookupError, SyntaxError):  # both edit the same place
            yield Mistake(words, edited(exercise.solution, [*first.edits, *second.edits]))
