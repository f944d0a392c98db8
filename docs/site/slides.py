"""A Sphinx extension: a deck for each meeting of teaching.md, from the chapters' marked cells.

Each deck is composed as a notebook, which Sphinx then renders as it does a chapter.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

if TYPE_CHECKING:  # the quick tests run without Sphinx
    from sphinx.application import Sphinx

Cell = Any  # nbformat has no types

DECK = re.compile(r"`slides/(?P<name>[\w-]+)\.html`")
# A deck's chapters stand just before its name, as in "| 04, 05 | `slides/meeting-2.html` |".
MEETING = re.compile(rf"(?P<chapters>\d\d(, \d\d)*)[ |(]+{DECK.pattern}")
COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
BLOCK = re.compile(r"<details.*?</details>|```.*?```|\S.*?(?=\n\n|\Z)", re.DOTALL)
HEADING = re.compile(r"#+ (.*)")
EXERCISE = re.compile(r"(Optional e|E)xercise")
DISPLAYED = re.compile(r"\$\$|\||- |\d+\. |<details|```")  # a formula, table, list, fold or code
IN_BOLD = re.compile(r'\*\*"?\w[^*]*[.?]"?\*\*|^\*\*[^*]+\*\*$')  # a sentence, or a paragraph
FOLDED = re.compile(r"</summary>.*?</details>", re.DOTALL)
WORD = re.compile(r"\$\$.*?\$\$|\$.*?\$|\w\S*", re.DOTALL)  # a formula counts as one
MOST_WORDS = 70  # on a slide, unless one paragraph, list or table has more
RELATIVE_LINK = re.compile(r"\]\((?=[\w.-]+\.(md|ipynb)\b)")


@dataclass
class Slide:
    """`steps` appear one at a time. `link` is HTML that leads to the chapter."""

    title: str
    link: str
    steps: list[Cell] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def meetings(plans: str) -> dict[str, list[str]]:
    """Each deck's name, and the numbers of its chapters."""
    return {found["name"]: found["chapters"].split(", ") for found in MEETING.finditer(plans)}


def slides_of(chapter: Path) -> list[Slide]:
    """The slides that a chapter's `slideshow` metadata asks for."""
    cells = nbformat.read(chapter, as_version=4).cells
    name = cells[0].source.splitlines()[0].removeprefix("# ")
    title = name
    page = f"../notebooks/{chapter.stem}.html"
    slides = [Slide(title, "")]
    for index, cell in enumerate(cells):
        kind = cell.metadata.get("slideshow", {}).get("slide_type")
        if cell.cell_type == "code":
            if kind == "slide":
                slides.append(Slide(title, _link(f"{page}#cell-{index}", name)))
            if kind in ("slide", "fragment"):
                slides[-1].steps.append(_outputs(cell, f"{page}#cell-{index}"))
            continue
        sections = _sections(cell.source)
        is_plain = not any(_stands_out(block) for _, blocks in sections for block in blocks)
        for heading, blocks in sections:
            if EXERCISE.match(heading):
                continue
            title = heading or title
            if kind == "slide" or (kind == "fragment" and heading):
                slides.append(Slide(title, _link(page, name)))
            if kind in ("slide", "fragment"):
                _add_text(slides, blocks, whole=is_plain)
            elif kind == "notes" and not heading:
                slides[-1].notes += blocks
    return [slide for slide in slides if slide.steps]


def deck(title: str, slides: list[Slide]) -> Cell:
    """A notebook that holds the slides, between the tags that src/slides.ts looks for."""
    parts = [f"# {title}"]
    for slide in slides:
        parts.append(f'<div class="slide"><h2>{escape(slide.title)}</h2>')
        for step in slide.steps:
            parts += ['<div class="step">', step, "</div>"]
        parts += ['<div class="notes">', *slide.notes, f"</div>{slide.link}</div>"]
    cells = [_markdown(part) if isinstance(part, str) else part for part in parts]
    return new_notebook(cells=cells, metadata={"orphan": True, "no-search": True})


def _sections(source: str) -> list[tuple[str, list[str]]]:
    """The blocks of Markdown under each heading. Those before the first have the heading ""."""
    sections: list[tuple[str, list[str]]] = [("", [])]
    for block in BLOCK.findall(COMMENT.sub("", source)):
        heading = HEADING.match(block)
        if heading:
            sections.append((heading[1], []))
        else:
            sections[-1][1].append(block.strip())
    return sections


def _add_text(slides: list[Slide], blocks: list[str], whole: bool) -> None:
    """Show what can be taken in from the back of a room, and go on to a new slide when full.

    The other words go to the notes.
    """
    step: list[str] = []

    def end_step() -> None:
        if step:
            slides[-1].steps.append("\n\n".join(step))
            step.clear()

    for shown, notes in _passages(blocks, whole):
        texts = [each for each in slides[-1].steps if isinstance(each, str)]
        words = _count_words([*texts, *step])
        is_answer = shown and shown[0].startswith("<details")  # it stays with its question
        if shown and words and words + _count_words(shown) > MOST_WORDS and not is_answer:
            end_step()
            slides.append(Slide(slides[-1].title, slides[-1].link))
        step += shown
        slides[-1].notes += notes
    end_step()


def _passages(blocks: list[str], whole: bool) -> Iterator[tuple[list[str], list[str]]]:
    """Blocks that belong on one slide, such as a formula and its lead-in: (shown, notes)."""
    shown = []
    notes = []
    for block, following in pairwise([*blocks, ""]):
        leads_in = following.startswith(("$$", "**Predict first")) or block.endswith(":")
        if whole or leads_in or _stands_out(block):
            shown.append(block)
        else:
            notes.append(block)
        is_caption = block.startswith("**") and DISPLAYED.match(following)
        if not (following and (leads_in or is_caption)):
            yield shown, notes
            shown = []
            notes = []


def _count_words(blocks: list[str]) -> int:
    return len(WORD.findall(FOLDED.sub("", "\n".join(blocks))))


def _stands_out(block: str) -> bool:
    return bool(DISPLAYED.match(block) or IN_BOLD.search(block))


def _outputs(cell: Cell, address: str) -> Cell:
    """A code cell without its code. A seal or a widget gets a link to where it works."""
    stored = str(cell.outputs)
    outputs = list(cell.outputs)
    if "coolant-still" in stored:
        words = "Open it in the chapter" if "coolant-sealed" in stored else "Try it in the chapter"
        link = f'<p><a href="{address}" target="_blank">{words}</a></p>'
        outputs.append(new_output("display_data", {"text/html": link}))
    return new_code_cell(cell.source, outputs=outputs, metadata={"tags": ["remove-input"]})


def _markdown(text: str) -> Cell:
    return new_markdown_cell(RELATIVE_LINK.sub("](../notebooks/", text))


def _link(address: str, words: str) -> str:
    return f'<a class="chapter" href="{address}" target="_blank">{escape(words)}</a>'


def _write_decks(app: "Sphinx") -> None:
    source = Path(app.srcdir)  # build.py's scratch copy
    (source / "slides").mkdir(exist_ok=True)
    for name, numbers in meetings((source / "teaching.md").read_text(encoding="utf-8")).items():
        slides = []
        for number in numbers:
            [chapter] = source.glob(f"notebooks/{number}_*.ipynb")
            slides += slides_of(chapter)
        title = name.replace("-", " ").capitalize()
        nbformat.write(deck(title, slides), source / "slides" / f"{name}.ipynb")


def _link_decks(app: "Sphinx", page: str, source: list[str]) -> None:
    """The decks exist only on the site, so only there does a deck's name become a link."""
    if page == "teaching":
        source[0] = DECK.sub(r"[\g<0>](slides/\g<name>.ipynb)", source[0])


def _choose_template(app: "Sphinx", page: str, *_: object) -> str | None:
    return "slides.html" if page.startswith("slides/") else None


def setup(app: "Sphinx") -> None:
    """What Sphinx calls."""
    app.connect("builder-inited", _write_decks)
    app.connect("source-read", _link_decks)
    app.connect("html-page-context", _choose_template)
