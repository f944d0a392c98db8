"""Controls that all widgets share. None takes typed numbers, so no decimal comma is misread."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import traitlets
from ipywidgets import Box, Button, Checkbox, Dropdown, SelectionSlider, VBox, Widget

from coolant.views.svg import numeral, plain


def slider(
    label: str, values: Iterable[Any], value: Any, text: Callable[[Any], str] = numeral
) -> SelectionSlider:
    """A slider over `values`, in rising order. The starting `value` is always among them."""
    # Tuples, such as hidden=(20, 10), come after the numbers.
    ordered = sorted({*values, value}, key=lambda option: (isinstance(option, tuple), option))
    options = [(text(option), option) for option in ordered]
    return SelectionSlider(options=options, value=value, **inert(label))


def choice(label: str, options: Iterable[Any] | Mapping[str, Any], value: Any = None) -> Dropdown:
    """A menu of `options`, which may map names to values. It starts on `value`, or the first."""
    menu = Dropdown(options=options, **inert(label))
    if value is not None:
        menu.value = value
    return menu


def switch(label: str, value: bool = False) -> Checkbox:
    """A box to tick."""
    return Checkbox(value, indent=False, **inert(label))


def button(label: str, primary: bool = False) -> Button:
    """A button for an `Explorer`. `primary` makes it stand out."""
    return Button(description=label, button_style="primary" if primary else "")


class Group(VBox):
    """Several controls as one, under a line of this `colour`. Its value is a tuple of theirs."""

    value = traitlets.Tuple()

    def __init__(self, *controls: Widget, colour: str = "transparent") -> None:
        super().__init__(controls, layout={"border_top": f"2px solid {colour}"})
        self._collect()
        for control in controls:
            control.observe(self._collect, "value")
        self.observe(self._hand_out, "value")

    def _collect(self, _: object = None) -> None:
        self.value = tuple(control.value for control in self.children)

    def _hand_out(self, change: traitlets.Bunch) -> None:
        for control, value in zip(self.children, change.new, strict=True):
            control.value = value


def inert(label: str) -> dict[str, Any]:
    """The arguments that give a control this label, even if it looks like HTML or mathematics."""
    words = plain(label).replace("$", "&#36;").replace("\\", "&#92;")
    return {
        "description": f"<code>{words}</code>",
        "description_allow_html": True,
        "tooltip": label,
    }


def row(*children: Widget) -> Box:
    """Controls from left to right, wrapping in a narrow window."""
    return Box(children).add_class("coolant-row")


def columns(*children: Widget) -> Box:
    """Sliders in two even columns, or in one if the window is narrow."""
    return Box(children).add_class("coolant-columns")


def notice(words: str, kind: str = "info") -> str:
    """HTML for a message in a box. `kind` is "info", "good", "warning" or "error"."""
    role = "alert" if kind == "error" else "status"
    lines = "<br>".join(map(plain, words.splitlines()))
    return f'<div class="coolant-notice coolant-{kind}" role="{role}">{lines}</div>'


def caption(words: str) -> str:
    """HTML for small print under a picture."""
    return f'<p class="coolant-caption">{plain(words)}</p>'
