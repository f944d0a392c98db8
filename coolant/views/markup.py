"""Pieces of HTML in which a user's text stays text."""

from collections.abc import Iterable
from dataclasses import dataclass

from coolant.views.svg import plain


@dataclass(frozen=True, repr=False)
class Output:
    """One output of a cell: HTML for a browser, and text for everywhere else."""

    html: str
    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return self.html


class Html(str):
    """Text that is markup already, and so must not be escaped again."""

    def _repr_html_(self) -> str:
        return str(self)


def folded(title: str, *things: object, is_open: bool = False) -> Output:
    """Text, tables, reports and pictures, out of sight until the reader clicks on `title`."""
    words = title if isinstance(title, Html) else plain(title)
    heading = f'<summary style="cursor:pointer">{words}</summary>'
    start = "<details open>" if is_open else "<details>"
    return Output(f"{start}{heading}{as_html(*things)}</details>", f"Folded: {title}")


def as_html(*things: object) -> str:
    """Each thing as a notebook would show it, one under the other."""
    parts = []
    for thing in things:
        if hasattr(thing, "savefig"):
            raise ValueError('A figure needs its text: pass figure(fig, "what it shows").')
        html = getattr(thing, "_repr_html_", lambda: None)()
        lines = "\n".join(map(plain, str(thing).splitlines()))
        parts.append(html or f'<pre style="white-space:pre-wrap">{lines}</pre>')
    return "".join(parts)


def table(header: Iterable[object], rows: Iterable[Iterable[object]]) -> Html:
    """HTML for a table of text. The first cell of each row is its heading."""
    headings = map(plain, header)  # an empty corner is no heading, to a screen reader
    lines = ["".join(f'<th scope="col">{cell}</th>' if cell else "<td></td>" for cell in headings)]
    for first, *rest in rows:
        cells = "".join(f"<td>{plain(cell)}</td>" for cell in rest)
        lines.append(f'<th scope="row">{plain(first)}</th>{cells}')
    body = "".join(f"<tr>{line}</tr>" for line in lines)
    return Html(f"<table>{body}</table>")
