"""Tie each number in the prose to the value that it reports. docs/maintaining.md has the rules.

A note in an HTML comment accounts for the text above it, back to the previous note:

    <!-- numbers: 0.262 = report.rmse; 27 = 100 * (1 - ours / theirs); given 4.18 240 -->
"""

import ast
import re
from dataclasses import dataclass
from decimal import Decimal
from textwrap import dedent

import nbformat

from tests import ROOT

SEALED = ROOT / "notebooks" / "solutions" / "sealed"
NOTE = re.compile(r"<!-- numbers(?: from (\w+))?:(.*?)-->", re.DOTALL)
INSTRUCTION = re.compile(r"<!-- (run|not secret):(.*?)-->", re.DOTALL)
NUMBER = re.compile(
    r"(?:(?<![\w.)}])[−-]|(?<![\w.]))(?:\d{1,3}(?:(?:,|\{,\})\d{3})+(?!\d)|\d+)(?:\.\d+)?"
)
UNIT = re.compile(r"[%×]|\\%| (?:°C|ms|s|MB|times)\b")
FENCE = re.compile(r"```.*?```", re.DOTALL)
CODE_BEFORE_COMMENT = re.compile(r"^[^#\n]*", re.MULTILINE)
NOT_PROSE = re.compile(
    r"`[^`\n]*`|\]\([^)]*\)|https?://\S+|\*\*Time:\*\*[^\n]*|</?[a-z][^<>\n]*>|&#\d+;"
)


def decimal(quoted):
    return Decimal(re.sub(r"[{,}]", "", quoted).replace("−", "-"))


def blank(match):
    return " " * len(match[0])


@dataclass(frozen=True)
class Tie:
    quoted: str
    expression: str
    where: str

    def fault(self, value):
        """None if `value`, rounded to the digits that the text gives, is the quoted number."""
        quoted = decimal(self.quoted)
        half_a_digit = Decimal(5).scaleb(quoted.as_tuple().exponent - 1)
        if not abs(float(quoted) - value) <= float(half_a_digit) * (1 + 1e-9):
            return f"{self.where}: the text says {self.quoted}, but {self.expression} is {value}"


@dataclass(frozen=True)
class Passage:
    where: str
    text: str
    note: str
    chapter: str | None
    """Whose kernel knows the names in the note. None for a plain Python with `coolant`."""

    @property
    def entries(self):
        entries = (entry.strip("# \t") for entry in re.split(r"[;\n]", self.note))
        return [entry for entry in entries if entry]

    @property
    def ties(self):
        pairs = (entry.partition("=") for entry in self.entries if not entry.startswith("given "))
        return [Tie(quoted.strip(), source.strip(), self.where) for quoted, _, source in pairs]

    @property
    def given(self):
        lists = (entry.split()[1:] for entry in self.entries if entry.startswith("given "))
        return {decimal(number) for numbers in lists for number in numbers}

    @property
    def numbers(self):
        """A match for each number in the prose, at its place in `text`."""
        prose = FENCE.sub(lambda fence: CODE_BEFORE_COMMENT.sub(blank, fence[0]), self.text)
        return list(NUMBER.finditer(NOT_PROSE.sub(blank, prose)))

    @property
    def results(self):
        """The numbers that the ties claim, each the first of its value after the one before."""
        numbers = iter(self.numbers)
        found = (
            next((each for each in numbers if str(decimal(each[0])) == str(decimal(tie.quoted))), 0)
            for tie in self.ties
        )
        return [each for each in found if each]

    def faults(self):
        """Every way in which the text and its note disagree."""
        for tie in self.ties:
            if not (NUMBER.fullmatch(tie.quoted) and names_something(tie.expression)):
                return [f"{self.where}: {tie.quoted} needs `= an expression that computes it`"]
        if len(self.results) < len(self.ties):
            lost = self.ties[len(self.results)].quoted
            return [f"{self.where}: the note ties {lost}, which the text lacks at that place"]
        tied = {each.start() for each in self.results}
        rest = [each for each in self.numbers if each.start() not in tied]
        facts = {decimal(each[0]) for each in rest}
        loose = [each[0] for each in rest if decimal(each[0]) not in self.given and not count(each)]
        return [f"{self.where}: {number} is neither tied nor given" for number in loose] + [
            f"{self.where}: {number} is given, but not in the text" for number in self.given - facts
        ]


def count(number):
    """Whether this is a small whole number with no unit, such as a chapter's or a formula's."""
    digits = number[0].lstrip("−-")
    return digits.isdigit() and int(digits) <= 20 and not UNIT.match(number.string, number.end())


def names_something(expression):
    return any(isinstance(node, ast.Name) for node in ast.walk(ast.parse(expression)))


def passages_of(text, name, chapter=None):
    *noted, rest = NOTE.split(text)
    parts = [*zip(noted[::3], noted[1::3], noted[2::3], strict=True), (rest, None, "")]
    return [
        Passage(f"{name}, from {prose.strip()[:40]!r}", prose, note, other or chapter)
        for prose, other, note in parts
    ]


def chapter_of(path):
    return path.stem.split("_")[0]


def passages(path):
    """The passages of a chapter, a file of questions or a page of the docs."""
    if path.suffix == ".ipynb":
        cells = nbformat.read(path, as_version=4).cells
        texts = [cell.source for cell in cells if cell.cell_type == "markdown"]
    else:
        texts = [INSTRUCTION.sub("", path.read_text(encoding="utf-8"))]
    chapter = None if path.suffix == ".md" and path.parent != SEALED else chapter_of(path)
    return [passage for text in texts for passage in passages_of(text, path.name, chapter)]


def published():
    """Every file whose prose may quote a result."""
    patterns = [
        "notebooks/*.ipynb",
        "notebooks/solutions/questions/*.toml",
        "notebooks/solutions/sealed/*.md",
        "docs/*.md",
        "README.md",
    ]
    return [path for pattern in patterns for path in sorted(ROOT.glob(pattern))]


def ties_for(chapter):
    """The ties, from any file, that this chapter's kernel must bear out."""
    everything = (passage for path in published() for passage in passages(path))
    return [tie for passage in everything if passage.chapter == chapter for tie in passage.ties]


def instructions(chapter, kind):
    """What the `<!-- kind: ... -->` comments in a chapter's sealed texts say."""
    texts = (path.read_text(encoding="utf-8") for path in sorted(SEALED.glob(f"{chapter}*.md")))
    found = (match for text in texts for match in INSTRUCTION.finditer(text))
    return [dedent(match[2]).strip() for match in found if match[1] == kind]


def setup_for(chapter):
    """The code that must run in the chapter's kernel before its ties are asked."""
    return "\n".join(instructions(chapter, "run"))
