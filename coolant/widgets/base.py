"""What every widget of the course has in common."""

from collections.abc import Callable
from importlib.resources import files
from typing import Any

from IPython.display import display
from ipywidgets import HTML, Button, VBox, Widget

from coolant.widgets.controls import notice
from coolant.widgets.runner import Runner, tie_to_cell

STYLE = files("coolant.widgets").joinpath("style.css").read_text(encoding="utf-8")
SCRIPT = files("coolant.widgets").joinpath("name_sliders.js").read_text(encoding="utf-8")
VIEW = "application/vnd.jupyter.widget-view+json"
# In a reopened notebook, this hides the "model not found" that stands above a saved picture.
HIDE_DEAD_WIDGET = (
    ".jp-OutputArea-child:has(> .lm-Panel):has(+ * .coolant-still):not(:has(.coolant))"
    "{display:none}"
)


class Panel(VBox):
    """A widget that shows its own errors, and leaves a picture for readers without a kernel.

    A subclass makes its controls, calls `lay_out`, and defines `summary` and `_repr_html_`.
    """

    saved_note = (
        "This is a saved picture of the widget as it opened, before any control was moved. "
        "To use the controls, run this cell."
    )

    def __init__(self) -> None:
        super().__init__()
        self.add_class("coolant")
        self.problem = HTML()
        self.runner = Runner(self.show_error)

    def summary(self) -> str:
        """The key numbers, rounded so that they are the same on every machine."""
        raise NotImplementedError

    def lay_out(self, *rows: Widget) -> None:
        """Stack `rows` from top to bottom. Include `self.runner` if there are long jobs."""
        hide_still = f'[data-of="{self.model_id}"] + .coolant-still {{ display: none; }}'
        self.children = [HTML(f"<style>{STYLE}{hide_still}</style>"), *rows, self.problem]

    def watch(self, action: Callable[[], object], *controls: Widget, trait: str = "value") -> None:
        """Call `action()` whenever one of `controls` changes."""
        for control in controls:
            control.observe(lambda _: self.attempt(action), trait)

    def button(self, label: str, action: Callable[[], object], **look: Any) -> Button:
        """A button that calls `action()`."""
        button = Button(description=label, **look)
        button.on_click(lambda _: self.attempt(action))
        return button

    def attempt(self, action: Callable[[], object]) -> None:
        """Call `action()`. Jupyter would hide an error in a callback, so show it here."""
        self.problem.value = ""
        try:
            action()
        except Exception as error:
            self.show_error(error)

    def show_error(self, error: Exception) -> None:
        """Put `error` at the foot of the widget."""
        kind = "" if isinstance(error, ValueError) else f"{type(error).__name__}: "
        self.problem.value = notice(f"{kind}{error}", "error")

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: a widget, which shows in a notebook>"

    def _repr_html_(self) -> str:
        """What a saved notebook keeps of the widget."""
        raise NotImplementedError

    def _ipython_display_(self) -> None:
        """Show the live widget and then a picture of it, as two outputs that hide each other.

        In a single output, a saved notebook would prefer the widget even after its kernel ends.
        """
        if self.runner.asked_to:  # its cell is being run again, and shows this same widget
            self.runner.cancel()
        tie_to_cell(self)
        live = f"<style>{HIDE_DEAD_WIDGET}</style><script>{SCRIPT}</script>"
        switch = f'<span data-of="{self.model_id}">{live}</span>'
        note = f'<p class="coolant-asleep"><i>{self.saved_note}</i></p>'
        still = f'{switch}<div class="coolant-still">{note}{self._repr_html_()}</div>'
        display(
            {VIEW: {"model_id": self.model_id, "version_major": 2, "version_minor": 0}}, raw=True
        )
        display({"text/html": still, "text/plain": self.summary()}, raw=True)
