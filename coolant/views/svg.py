"""Pictures as SVG text, which is quick enough to redraw at every move of a slider."""

from base64 import b64encode
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

from coolant.core.formatting import number
from coolant.views.style import INK

FONT_SIZE = 12
LETTER_WIDTH = 0.56 * FONT_SIZE  # a generous average, for leaving room
SMALLEST = 0.75  # of its full size. In less room, a picture scrolls sideways and stays readable
# An image cannot take its ink from the page, but it can ask whether the page is dark.
_THEMES = (
    "<style>:root{color:#212121;background:#fff}"
    "@media(prefers-color-scheme:dark){:root{color:#e6e6e6;background:#111}}</style>"
)
_SCROLLING = "overflow-x:auto"
_WRAPPING = "display:flex;flex-wrap:wrap"
# XML refuses these characters even when they are escaped.
_UNPRINTABLE = dict.fromkeys([*range(32), 0xFFFE, 0xFFFF], " ")


def plain(words: object) -> str:
    """`words` as text that neither HTML nor SVG will read as markup."""
    written = str(words)
    return escape(written if written.isprintable() else written.translate(_UNPRINTABLE))


def numeral(value: float, digits: int = 9) -> str:
    """A number for a picture or a control, with a true minus sign."""
    return number(value, digits).replace("-", "−")


def shorten(words: str, pixels: float) -> str:
    """Cut `words` to about this width. The end stays: it often holds a unit or a number."""
    letters = max(int(pixels / LETTER_WIDTH), 2)
    if len(words) <= letters:
        return words
    tail = letters // 3
    return f"{words[: letters - 1 - tail]}…{words[len(words) - tail :]}"


def tag(name: str, inner: str = "", /, **attributes: Any) -> str:
    """One element. `stroke_width=2` becomes `stroke-width="2"`. `inner` is markup, not text."""
    written = "".join(map(_attribute, attributes, attributes.values()))
    return f"<{name}{written}>{inner}</{name}>"


def text(x: float, y: float, words: object, anchor: str = "middle", **attributes: Any) -> str:
    """Words centred on the height `y`. `anchor` is "start", "middle" or "end"."""
    return tag("text", plain(words), x=x, y=y, dy=".35em", text_anchor=anchor, **attributes)


def segment(x1: float, y1: float, x2: float, y2: float, colour: str = INK, **more: Any) -> str:
    """A straight line between two points."""
    return tag("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=colour, **more)


@dataclass(frozen=True, repr=False)
class Picture:
    """Shapes on a page of `width` by `height` pixels, and what they show in words."""

    shapes: str
    width: float
    height: float
    alt: str
    rows: tuple[tuple["Picture", ...], ...] = ()
    """In place of shapes, the pictures that it joins. On a narrow page, each row wraps."""

    @property
    def svg(self) -> str:
        """For a live widget. Its ink follows the theme."""
        parts = self._laid_out(lambda part: part._element(style=_fitting(part.width)))
        return tag("div", parts, role="img", aria_label=self.alt, tabindex=0, style=_SCROLLING)

    @property
    def img(self) -> str:
        """For a stored output: this form shows even in a notebook that is not trusted."""
        alts = iter([self.alt])  # the first part carries the text for all of them

        def image(part: Picture) -> str:
            alt = next(alts, "The next part of the same picture.")
            return image_tag(part._element(_THEMES).encode(), "image/svg+xml", alt, part.width)

        return scrolling(self._laid_out(image))

    def __repr__(self) -> str:
        return f"Figure: {self.alt}"

    def _repr_html_(self) -> str:
        return self.img

    def _element(self, head: str = "", **more: Any) -> str:
        return tag(
            "svg",
            head + self.shapes,
            xmlns="http://www.w3.org/2000/svg",
            viewBox=f"0 0 {self.width:g} {self.height:g}",
            width=self.width,
            fill=INK,
            font_size=FONT_SIZE,
            font_family="system-ui, Helvetica, Arial, sans-serif",
            **more,
        )

    def _laid_out(self, draw: Callable[["Picture"], str]) -> str:
        """HTML in which `draw` has drawn this picture, or else each one that it joins."""
        if not self.rows:
            return draw(self)

        def cell(part: Picture) -> str:
            share = f"flex:{part.width:.0f} 1 {SMALLEST * part.width:.0f}px"
            return tag("div", part._laid_out(draw), style=f"{share};max-width:{part.width:.0f}px")

        return "".join(tag("div", "".join(map(cell, row)), style=_WRAPPING) for row in self.rows)


def image_tag(content: bytes, mime_type: str, alt: str, width: float) -> str:
    """An HTML image. Only in this form does JupyterLab keep a text alternative."""
    source = f"data:{mime_type};base64,{b64encode(content).decode()}"
    return f'<img src="{source}" alt="{plain(alt)}" width="{width:.0f}" style="{_fitting(width)}">'


def scrolling(html: str) -> str:
    """A frame for something that may be wider than the page."""
    return tag("div", html, tabindex=0, style=_SCROLLING)


def beside(*pictures: Picture, alt: str = "") -> Picture:
    """Pictures from left to right."""
    width = sum(picture.width for picture in pictures)
    height = max(picture.height for picture in pictures)
    return Picture("", width, height, alt or _all_alts(pictures), (pictures,))


def above(*pictures: Picture, alt: str = "") -> Picture:
    """Pictures from top to bottom."""
    width = max(picture.width for picture in pictures)
    height = sum(picture.height for picture in pictures)
    rows = tuple((picture,) for picture in pictures)
    return Picture("", width, height, alt or _all_alts(pictures), rows)


def _fitting(width: float) -> str:
    return f"display:block;height:auto;max-width:100%;min-width:{SMALLEST * width:.0f}px"


def _all_alts(pictures: Sequence[Picture]) -> str:
    return " ".join(picture.alt for picture in pictures).strip()


def _attribute(name: str, value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        value = f"{value:.5g}"
    elif not isinstance(value, int):
        value = plain(value)
    return f' {name.replace("_", "-")}="{value}"'
