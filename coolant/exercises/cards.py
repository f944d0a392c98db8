"""Feedback, hints and questions as plain HTML, which folds and unfolds without a kernel."""

import re
import unicodedata
from collections.abc import Sequence
from html import escape
from string import ascii_uppercase

from coolant.exercises.declare import Question, Right
from coolant.exercises.verdict import Verdict
from coolant.views.markup import Html, Output, folded

# Colours as red, green and blue. Styles are inline, since an untrusted notebook loses all others.
GREY = "133,133,133"
GREEN = "0,158,115"
ORANGE = "224,138,0"
MARKS = {"passed": ("✓", GREEN), "not right yet": ("✗", ORANGE), "stopped": ("✗", ORANGE)}
NEUTRAL_MARK = ("○", GREY)
SPELLINGS = {"°": "°", "−": "-", "–": "-", "×": "*", "·": "*", "→": "->", "²": "^2", "ŷ": "y_hat"}
SPELLINGS |= {"∂": "d", "√": "sqrt ", "⁻": "^-", "λ": "lambda", "…": "..."}


def verdict_card(verdict: Verdict, hints: Sequence[str]) -> Output:
    """What a check found. Until it passes, the hints are folded underneath."""
    mark, colour = MARKS.get(verdict.status, NEUTRAL_MARK)
    headline = f"{verdict.status.capitalize()}."
    html = _line(f"<b>{mark} {headline}</b> {prose(verdict.finding)}")
    text = [f"{headline} {verdict.finding}"]
    if verdict.evidence:
        columns = (f"<div>{escape(label)}{code(value)}</div>" for label, value in verdict.evidence)
        html += f'<div style="display:flex;flex-wrap:wrap;gap:0 16px">{"".join(columns)}</div>'
        text += [f"{label}: {value}" for label, value in verdict.evidence]
    if verdict.diagnosis:
        html += _line(f"<b>The likely cause.</b> {prose(verdict.diagnosis)}")
        text.append(f"The likely cause. {verdict.diagnosis}")
    elif verdict.advice:
        html += _line(f"<b>Worth checking.</b> {prose(verdict.advice)}")
        text.append(f"Worth checking. {verdict.advice}")
    if verdict.inputs:
        html += _fold("The inputs of this case", code(verdict.inputs))
    if verdict.status != "passed":
        html += _nested_hints(hints)
    return Output(box(html, colour), "\n".join(text))


def hint_card(name: str, hints: Sequence[str], source: str) -> Output:
    """Each hint inside the one before it, and the solution inside the last."""
    return Output(
        box(_nested_hints(hints, _fold("Solution", code(source)))), f"Hints for {name}, folded."
    )


def solution_card(name: str, source: str, note: str, is_open: bool) -> Output:
    """The solution's source, and a note on which function the cells below will use."""
    html = _fold(prose(f"Solution: `{name}`"), code(source), is_open) + _line(prose(note))
    text = source if is_open else f"Solution of {name}, folded."
    return Output(box(html), f"{text}\n{note}")


def quiz_card(questions: Sequence[Question]) -> Output:
    """Questions whose answers each unfold into a reason."""
    html = [_line("Choose an answer, then open it to see why it is right or wrong.")]
    text = []
    for number, question in enumerate(questions, 1):
        inner = _line(f"<b>{number}. {prose(question.text)}</b>")
        text.append(f"{number}. {question.text}")
        for letter, answer in zip(ascii_uppercase, question.answers, strict=False):
            word, colour = ("✓ Right.", GREEN) if isinstance(answer, Right) else ("✗ No.", ORANGE)
            why = box(_line(f"<b>{word}</b> {prose(answer.why)}"), colour)
            inner += _fold(f"{letter}. {prose(answer.text)}", why)
            text.append(f"   {letter}. {answer.text}")
        html.append(box(inner))
    return Output("".join(html), "\n".join(text))


def printable(text: str) -> str:
    """`text` with its symbols spelt out, for a terminal that may know only ASCII and °."""
    return "".join(map(_spelt, text))


def _spelt(letter: str) -> str:
    if letter in SPELLINGS:
        return SPELLINGS[letter]
    base = unicodedata.normalize("NFKD", letter)[0]  # without its accent, and on the line
    if base.isascii():
        return base
    name = unicodedata.name(base, "?").lower()
    return name.split()[-1] if name.startswith("greek") else f"<{name}>"


def prose(words: str) -> str:
    """Text as HTML. Backticks mark code, and nothing else is markup."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(words, quote=False))


def code(source: str) -> str:
    """Code or values, exactly as they are."""
    style = f"margin:4px 0;padding:6px 10px;white-space:pre-wrap;background-color:rgba({GREY},0.12)"
    return f'<pre style="{style}">{escape(source, quote=False)}</pre>'


def box(inner: str, colour: str = GREY) -> str:
    """A tinted box that reads in the light and the dark theme."""
    style = (
        "max-width:860px;margin:6px 0;padding:4px 12px;line-height:1.5;"
        f"border-left:4px solid rgb({colour});background-color:rgba({colour},0.08)"
    )
    return f'<div style="{style}">{inner}</div>'


def _fold(title: str, inner: str, is_open: bool = False) -> str:
    return folded(Html(title), Html(inner), is_open=is_open).html


def _line(html: str) -> str:
    return f'<div style="margin:4px 0">{html}</div>'


def _nested_hints(hints: Sequence[str], last: str = "") -> str:
    for number, hint in reversed(list(enumerate(hints, 1))):
        last = _fold(f"Hint {number} of {len(hints)}", _line(prose(hint)) + last)
    return last
