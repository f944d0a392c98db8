"""Test scores, worked out only when the learner chooses to look. Every look is counted."""

from html import escape

from ipywidgets import HTML, VBox, Widget
from numpy.typing import ArrayLike

from coolant import progress
from coolant.core.checks import one_of
from coolant.files import NOTEBOOKS
from coolant.tables.data import Data
from coolant.views.markup import as_html
from coolant.widgets.base import Panel
from coolant.widgets.controls import notice, row

DISCUSSIONS = NOTEBOOKS / "solutions" / "sealed"


def sealed(
    *things: object,
    data: Data | ArrayLike,
    title: str = "Open the test scores",
    discussion: str | None = None,
) -> "Seal":
    """Keep `things` behind a button: text, tables, reports, pictures or widgets.

    A function is called when the button is pressed, and returns one such thing or a tuple of them.
    `data` is the split whose test set they score, or that set's targets.
    `discussion` names a text in notebooks/solutions/sealed/, which is shown with them.
    """
    if discussion is not None:
        one_of("discussion", discussion, sorted(path.stem for path in DISCUSSIONS.glob("*.md")))
    test_targets = data.test.y if isinstance(data, Data) else data
    return Seal(things, test_targets, title, discussion)


def sealed_notice(looks: int, more: str = "") -> str:
    """What stands in the place of scores that have not been opened."""
    earlier = f" Looks so far: {looks}." if looks else ""
    return notice(f"Sealed. Make your choices on the validation set, then look.{more}{earlier}")


def look_notice(look: int) -> str:
    """What the number of this look means for the scores."""
    if look == 1:
        return notice("Look 1. No earlier look at these rows is on record.", "good")
    return notice(
        f"Look {look} at these rows. If an earlier look guided a choice, they are now a second "
        "validation set, and these scores may be optimistic.",
        "warning",
    )


class Seal(Panel):
    """What `coolant.sealed` returns. A saved notebook keeps its title, and nothing else."""

    saved_note = "A notebook keeps no test score. Run this cell to get the button."

    def __init__(
        self,
        things: tuple[object, ...],
        test_targets: ArrayLike,
        title: str,
        discussion: str | None,
    ) -> None:
        super().__init__()
        self._things = things
        self._targets = test_targets
        self._title = title
        self._discussion = discussion
        self.inside = VBox([self._closed()])
        self.open_button = self.button(title, self.look, icon="unlock")
        self.lay_out(row(self.open_button), self.inside)

    def look(self) -> None:
        """Work the scores out, show them, and count the look. A failure counts as no look."""
        if self.open_button.disabled:  # a double click is one look
            return
        self.open_button.disabled = True
        self.inside.children = [HTML(notice("Working out the scores..."))]
        try:
            shown = [_as_widget(thing) for thing in self.contents()]
            shown.append(HTML(self.discussion()))
        except BaseException:
            self.open_button.disabled = False
            self.inside.children = [self._closed()]
            raise
        look = progress.count_look(self._targets)
        self.inside.children = [*shown, HTML(look_notice(look))]

    def contents(self) -> list[object]:
        """The sealed things, with each function replaced by what it returns."""
        contents: list[object] = []
        for thing in self._things:
            made = thing() if callable(thing) else thing
            contents += made if isinstance(made, tuple) else [made]
        return contents

    def discussion(self) -> str:
        """The text that discusses the scores, as HTML."""
        if self._discussion is None:
            return ""
        import mistune  # not at the top: every lab imports this module, and would start later

        text = (DISCUSSIONS / f"{self._discussion}.md").read_text(encoding="utf-8")
        return f'<div style="max-width:760px;line-height:1.5">{mistune.html(text)}</div>'

    def summary(self) -> str:
        """The title alone."""
        return f"Sealed: {self._title}"

    def _closed(self) -> HTML:
        return HTML(sealed_notice(progress.looks(self._targets)))

    def _repr_html_(self) -> str:
        rows = progress.rows_key(self._targets)
        title = escape(self._title)
        return f'<p class="coolant-sealed" data-rows="{rows}">Sealed: <b>{title}</b></p>'


def _as_widget(thing: object) -> Widget:
    return thing if isinstance(thing, Widget) else HTML(as_html(thing))
