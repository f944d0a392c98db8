"""The ways in which people write numbers and gaps, and the error for what a table leaves open."""

import re
from collections.abc import Iterable, Mapping
from statistics import mode
from typing import Any

MISSING = frozenset(
    spelling
    for mark in (
        *("", "-", "--", "---", "–", "—", "?", ".", "..", "NA", "N/A", "n.a.", "NaN", "NaT"),
        *("<NA>", "null", "missing", "\\N", "#N/A", "#NV", "#Н/Д", "#YOK"),
        *("#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"),
    )
    for spelling in (mark, mark.lower(), mark.upper(), mark.title())
)
"""Among numbers these can only be gaps. "nil" and "none" are not here: they may mean zero."""
TRUTHS = {"true": True, "false": False}
IDENTIFIER = re.compile(r"0\d+|\d{16,}")
"""Digits that would change on becoming a number, such as the station 047401."""
SAMPLE_SIZE = 200
"""This many cells are enough to tell what a column holds."""

OTHER_MARK = {".": ",", ",": "."}
GROUPING = " '’\u00a0\u2009\u202f"
"""What may stand between thousands, whichever the decimal mark."""


def _number_pattern(mark: str) -> re.Pattern[str]:
    other = OTHER_MARK[mark]
    in_threes = rf"[1-9]\d{{0,2}}(?:[{other}{GROUPING}]\d{{3}})+"
    indian = rf"[1-9]\d?(?:[{other}]\d\d)+[{other}]\d{{3}}"
    digits = rf"(?:\d+|{in_threes}|{indian})(?:[{mark}]\d*)?|[{mark}]\d+"
    return re.compile(rf"[-+−–]?(?:(?:{digits})(?:[eE][-+−]?\d+)?|(?i:inf|infinity))", re.ASCII)


NUMBER = {mark: _number_pattern(mark) for mark in ".,"}
"""For each decimal mark, the pattern of a number."""
_AS_PYTHON = {mark: str.maketrans(f"{mark}−–", ".--", OTHER_MARK[mark] + GROUPING) for mark in ".,"}
_SYMBOL = r"[%‰€$£¥₺₴₹₽]|R\$"
_WITH_UNIT = re.compile(
    rf"(?P<sign>[-+−]?)(?P<before>{_SYMBOL}|)\s?"  # -$5 and %40,5
    rf"(?P<digits>[-+−]?[.,]?\d(?:[\d.,{GROUPING}]*\d)?)\s?"
    rf"(?P<after>{_SYMBOL}|°[CF]?|(?<=\s)[^\W\d]\S{{0,7}}"  # after a space, any short word
    r"|[µmckM]?(?:m|g|l|W|Wh|J|Pa|bar|V|Hz)(?:[²³]|/\w+)?|kn|rpm|min|)"  # 12kg, but not 1st or 5B
)

Arguments = Mapping[str, Any]


class AmbiguousError(ValueError):
    """A `question` that a table leaves open.

    `answers` has a label for each answer, and the argument that gives it to the function that
    asked: `{"a real value": {"keep": [600]}}`. If the question is how dates are written,
    `date_column` names their column, and any format of the user's own is an answer too.
    """

    def __init__(
        self, question: str, answers: Mapping[str, Arguments], date_column: str | None = None
    ) -> None:
        super().__init__(question, answers, date_column)
        self.question = question
        self.answers = dict(answers)
        self.date_column = date_column

    @property
    def argument(self) -> str:
        """The argument of the first answer."""
        return next((name for answer in self.answers.values() for name in answer), "dates")

    @property
    def choices(self) -> dict[str, Any]:
        """A label for each value of that argument."""
        name = self.argument
        return {label: answer[name] for label, answer in self.answers.items() if name in answer}

    def __str__(self) -> str:
        ways = [
            f"{name}={value!r} for {label}"
            for label, answer in self.answers.items()
            for name, value in answer.items()
        ]
        if self.date_column is not None:
            ways.append(
                f"dates={{{self.date_column!r}: FORMAT}} with a format like '%d %m %Y %H:%M'"
            )
        return f"{self.question} Pass {', or '.join(ways)}."


def one_of(argument: str, choices: Mapping[str, Any]) -> dict[str, Arguments]:
    """The answers to a question that one argument settles."""
    return {label: {argument: value} for label, value in choices.items()}


def with_answer(arguments: Arguments, answer: Arguments) -> dict[str, Any]:
    """Keyword arguments with one more answer. Lists and dictionaries keep the earlier ones."""
    merged = dict(arguments)
    for name, value in answer.items():
        if isinstance(value, list):
            value = [*merged.get(name, []), *value]
        elif isinstance(value, dict):
            value = merged.get(name, {}) | value
        merged[name] = value
    return merged


def as_written(value: object) -> str:
    """A value as text: -200, not -200.0."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def is_number(cell: str) -> bool:
    """Whether `cell` is a number with either decimal mark."""
    return bool(NUMBER["."].fullmatch(cell) or NUMBER[","].fullmatch(cell))


def to_floats(cells: Iterable[str], mark: str) -> list[float]:
    """Each cell as a number with this decimal mark, or else as NaN."""
    fits = NUMBER[mark].fullmatch
    joined = "\n".join([cell if fits(cell) else "nan" for cell in cells])
    return list(map(float, joined.translate(_AS_PYTHON[mark]).split()))  # quicker than one by one


def unit_in(cells: list[str]) -> str:
    """The unit that most of the cells have, such as the € of "6,46 €", or else ""."""
    matches = map(_WITH_UNIT.fullmatch, sample_of(cells))
    return mode([_unit(match) for match in matches] or [""])


def without_unit(cells: list[str]) -> list[str]:
    """The cells, without the unit that most of them have."""
    unit = unit_in(cells)
    if not unit:
        return cells
    return [
        match["sign"] + match["digits"] if match and _unit(match) == unit else cell
        for cell, match in zip(cells, map(_WITH_UNIT.fullmatch, cells), strict=True)
    ]


def _unit(match: re.Match[str] | None) -> str:
    return match["before"] + match["after"] if match else ""


def sample_of(cells: list[str]) -> list[str]:
    """Up to `SAMPLE_SIZE` cells from all over a column."""
    return cells[:: len(cells) // SAMPLE_SIZE + 1]


def decimal_marks(cells: Iterable[str]) -> list[str]:
    """The decimal mark of each cell that leaves no doubt of it: 1,5 does, but 1,234 does not."""
    marks = []
    for cell in cells:
        if "." in cell or "," in cell:
            fits_point = NUMBER["."].fullmatch(cell) is not None
            fits_comma = NUMBER[","].fullmatch(cell) is not None
            if fits_point != fits_comma:
                marks.append("." if fits_point else ",")
    return marks
