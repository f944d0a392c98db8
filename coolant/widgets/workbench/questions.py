"""Show a question of `read_table` or `split` as a menu, and keep the answers."""

from collections.abc import Callable, Iterator
from typing import Any

from ipywidgets import HTML, Dropdown, Text, VBox, Widget

from coolant.tables.spelling import AmbiguousError, Arguments, with_answer
from coolant.widgets.base import Panel
from coolant.widgets.controls import caption, columns, notice, row


class Questions(VBox):
    """`arguments` holds the answers so far. `try_again()` is called whenever they change."""

    def __init__(self, panel: Panel, try_again: Callable[[], object]) -> None:
        super().__init__()
        self.arguments: dict[str, Any] = {}
        self.menu: Dropdown | None = None
        self.format_box: Text | None = None
        self._panel = panel
        self._try_again = try_again
        self.undo_button = panel.button("Undo my answers", self._undo, icon="undo")

    def show(self, question: AmbiguousError | None) -> None:
        """Show the open question, if there is one, and the answers so far."""
        shown: list[Widget] = []
        self.menu = None
        self.format_box = None
        if question:
            shown.append(HTML(notice(question.question, "warning")))
            shown.append(columns(*self._controls(question)))
        if self.arguments:
            answers = HTML(caption(f"Your answers: {as_code(self.arguments)}"))
            shown.append(row(self.undo_button, answers))
        self.children = shown

    def forget(self) -> None:
        """Drop the question and the answers."""
        self.arguments = {}
        self.show(None)

    def _controls(self, question: AmbiguousError) -> Iterator[Widget]:
        if question.answers:
            menu = Dropdown(description="answer", options=[*question.answers], value=None)
            self._panel.watch(lambda: self._answer(question.answers[menu.value]), menu)
            self.menu = menu
            yield menu
        if question.date_column:  # no menu can list every way to write a date
            column = question.date_column
            box = Text(description="date format", placeholder="%d %m %Y %H:%M")
            box.continuous_update = False
            self._panel.watch(lambda: self._answer({"dates": {column: box.value}}), box)
            self.format_box = box
            yield box

    def _answer(self, answer: Arguments) -> None:
        self.arguments = with_answer(self.arguments, answer)
        self._try_again()

    def _undo(self) -> None:
        self.forget()
        self._try_again()


def as_code(arguments: Arguments) -> str:
    """Keyword arguments as they are typed in a call."""
    return ", ".join(f"{name}={value!r}" for name, value in arguments.items())
