"""What a chapter's module declares. docs/writing-exercises.md explains it."""

import inspect
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from textwrap import dedent
from typing import Any

import numpy as np

from coolant.core.checks import Array
from coolant.exercises.compare import difference, difference_in_kind
from coolant.exercises.source import Function, edited

Case = tuple[Any, ...]  # the arguments of one call
Cases = Callable[[], Iterable[Case]]

# One entry of `mistakes_from`: edits at the margin, and then an indented diagnosis.
EDITS_AND_DIAGNOSIS = re.compile(r"((?:^\S.*\n)+)((?:^ .*\n)+)", re.MULTILINE)
HUGE_NUMBER = re.compile(r"(?<![\d.])\d(?:,?\d){9,}(?:\.\d+)?")  # ten digits or more


@dataclass(frozen=True)
class Mistake:
    """A wrong way to write an exercise, and what to tell a learner whose results match it."""

    diagnosis: str
    original: Function
    edits: Sequence[str] = ()

    @cached_property
    def function(self) -> Function:
        return edited(self.original, self.edits) if self.edits else self.original


@dataclass(frozen=True, eq=False)
class Exercise:
    """A solution, and all that is needed to judge another function or class against it."""

    solution: Function
    cases: Cases
    """Gives tuples of arguments, the easiest first."""
    returns: Sequence[str]
    """A name for each returned value."""
    hints: Sequence[str]
    rtol: float = 1e-7
    atol: float = 1e-9
    use: Function | None = None
    """`use(answer, *case)` puts a class or a closure to work, and returns the values to check."""
    review: Callable[..., str] | None = None
    """`review(result, *case)` judges with `require`, in place of a comparison with ours."""
    probe: Callable[[Function], object] | None = None
    """`probe(answer)` runs once the cases pass, and judges with `require` how the answer works."""
    bug: Sequence[str] = ()
    """Edits that turn the solution into the broken program that the learner is given to mend."""
    needs: str = ""
    """An optional library, without which the answer cannot be checked."""
    patience: float = 1
    """Multiplies the limits at which a loop counts as endless, where an answer may train long."""
    mistakes: list[Mistake] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.solution.__name__

    @property
    def input_names(self) -> list[str]:
        """A name for each value in a case."""
        names = list(inspect.signature(self.use or self.solution).parameters)
        return names[1:] if self.use else names

    def result_of(self, answer: Function, case: Case) -> Any:
        """What there is to check, once `answer` has been given `case`."""
        return self.use(answer, *case) if self.use else answer(*case)

    @cached_property
    def broken(self) -> Function:
        """The program that a debugging exercise starts from."""
        return edited(self.solution, self.bug)

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self.solution(*arguments, **named)

    def __instancecheck__(self, value: object) -> bool:
        # The decorator gives a solution's name to this object, so `isinstance(x, Name)` comes here.
        return type(value) is self.solution

    def mistakes_from(self, table: str) -> None:
        """Add mistakes as edits of the solution, each with its diagnosis indented below it."""
        for edits, words in EDITS_AND_DIAGNOSIS.findall(dedent(table)):
            diagnosis = " ".join(words.split())
            self.mistakes.append(Mistake(diagnosis, self.solution, edits.splitlines()))

    def mistake(self, diagnosis: str, function: Function | None = None) -> Function:
        """Add a mistake that is a function of its own. Also works as a decorator."""

        def add(wrong: Function) -> Function:
            self.mistakes.append(Mistake(diagnosis, wrong))
            return wrong

        return add(function) if function else add


def exercise(**parts: Any) -> Callable[[Function], Exercise]:
    """Mark the solution of the exercise that bears its name. `Exercise` lists the parts."""
    return lambda solution: Exercise(solution, **parts)


class Shortfall(Exception):
    """A requirement that an answer does not meet: what was seen, and its cause if that is known."""

    def __init__(self, finding: str, diagnosis: str = "") -> None:
        # A diverged answer can have an error of sixty digits.
        self.finding = HUGE_NUMBER.sub(_as_power_of_ten, finding)
        self.diagnosis = diagnosis
        super().__init__(self.finding, diagnosis)


def _as_power_of_ten(number: re.Match[str]) -> str:
    return f"{float(number[0].replace(',', '')):.1e}"


def require(holds: object, finding: str, diagnosis: str = "") -> None:
    """In a review or a probe: unless `holds`, end the check with this finding."""
    if not holds:
        raise Shortfall(finding, diagnosis)


def require_numbers(name: str, value: Any, shape: tuple[int, ...] = ()) -> Array:
    """In a review: `value` as finite numbers of this shape, or else the check ends."""
    if found := difference(value, np.zeros(shape), atol=np.finfo(float).max):
        raise Shortfall(f"{name} {found.words}")
    if words := difference_in_kind(value, np.zeros(shape)):
        raise Shortfall(f"{name} {words}")
    return np.asarray(value, float)


@dataclass(frozen=True)
class Answer:
    """One choice in a question, and the reason why it is right or wrong."""

    text: str
    why: str


class Right(Answer):
    """The answer that holds."""


class Wrong(Answer):
    """An answer that tempts."""


class Question:
    """A question, and its answers in the order in which they are shown."""

    def __init__(self, text: str, *answers: Answer) -> None:
        self.text = text
        self.answers = answers
