"""An explorer is a view function and its controls."""

from collections import Counter
from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

from ipywidgets import HTML, Button, Widget

from coolant.views.markup import as_html
from coolant.views.svg import Picture
from coolant.widgets.base import Panel
from coolant.widgets.controls import columns, notice, row
from coolant.widgets.runner import Job, in_callback


@dataclass(frozen=True)
class View:
    """What an explorer shows: a picture, any `details` such as a table, and a line of words."""

    picture: Picture | None
    """None leaves the picture that is on the screen."""
    words: str = ""
    tone: str = "info"
    """The colour of the words' box: "info", "good" or "warning"."""
    details: object = None
    done: float | None = None
    """For a frame: the share of the work that is done, from 0 to 1."""
    stored: "View | None" = None
    """What a saved notebook keeps, if not this view itself."""


Frames = Generator[View | float, None, None]
"""What a view function gives if it yields. A number only moves the progress bar."""


class Cancelled(Exception):
    """Raised at a view function's `yield` by Cancel. It may catch this, and yield a last view."""


class Explorer(Panel):
    """Shows `view(name=value, ...)`, and calls it again whenever a control changes.

    `view` returns a `View`, or yields them as frames. `shown` is the one on the screen.
    A button's value is 0, except in the call that it starts: there, it counts the presses.
    """

    def __init__(self, view: Callable[..., View | Frames], /, **controls: Widget) -> None:
        super().__init__()
        self.view = view
        self.controls = controls
        self.shown = View(None)
        self._screen = HTML().add_class("coolant-screen")
        self._presses: Counter[str] = Counter()
        self._setting_several = False
        self._inputs: dict[str, Widget] = {}
        self._buttons: dict[str, Button] = {}
        for name, control in controls.items():
            if isinstance(control, Button):
                self._buttons[name] = control
                control.on_click(partial(self._clicked, name))
            elif isinstance(control, Widget) and control.has_trait("value"):
                self._inputs[name] = control
                self.watch(self._update, control)
            else:
                raise ValueError(f'{name} must be a control, such as slider("{name}", [1, 2], 1).')
        self._opening = self.values
        self._button_row = row(*self._buttons.values())
        self.lay_out(columns(*self._inputs.values()), self._button_row, self._screen)
        self._update()

    @property
    def values(self) -> dict[str, Any]:
        """What each control is set to, by its name. Buttons are left out."""
        return {name: control.value for name, control in self._inputs.items()}

    def set(self, **values: Any) -> View:
        """Move several controls, call the view once, and return what is shown."""
        self._setting_several = True
        try:
            for name, value in values.items():
                self._inputs[name].value = value
        finally:
            self._setting_several = False
            self._update()
        return self.shown

    def press(self, name: str) -> View:
        """Press the button of this name, and return what is shown."""
        self._presses[name] += 1
        self._update(**{name: self._presses[name]})
        return self.shown

    def with_reset(self, keep: Iterable[str] = ()) -> Self:
        """Add a Reset button. It puts back every control but those named in `keep`."""
        opening = {name: value for name, value in self._opening.items() if name not in keep}
        reset = self.button("Reset", partial(self.set, **opening), icon="undo")
        self._button_row.children = [reset, *self._button_row.children]
        return self

    def summary(self) -> str:
        """The words that a saved notebook keeps."""
        return (self.shown.stored or self.shown).words

    def _repr_html_(self) -> str:
        view = self.shown.stored or self.shown
        parts = [part for part in (view.picture, view.details) if part is not None]
        return as_html(*parts, view.words)

    def _clicked(self, name: str, _: Button) -> None:
        self.attempt(partial(self.press, name))

    def _update(self, **pressed: int) -> None:
        if self._setting_several:
            return
        self.runner.stop()
        buttons = dict.fromkeys(self._buttons, 0) | pressed
        result = self.view(**self.values, **buttons)
        if isinstance(result, Generator):
            if self.runner not in self._button_row.children:
                self._button_row.children += (self.runner,)
            self.runner.start(self._playing(result), on_cancel=partial(self._cancel, result))
        else:
            self._take(result)
            self._draw()

    def _playing(self, frames: Frames) -> Job:
        watched = in_callback()  # a cell shows the last frame alone
        for frame in frames:
            if not isinstance(frame, int | float):
                self._take(frame)
                if watched:
                    self._draw()
            yield frame
        self._draw()

    def _cancel(self, frames: Frames) -> None:
        try:
            self._take(frames.throw(Cancelled()))
        except (Cancelled, StopIteration):
            self._take(View(None, f"Cancelled. {self.shown.words}", details=self.shown.details))
        self._draw()

    def _take(self, view: object) -> None:
        if not isinstance(view, View):
            found = type(view).__name__
            raise ValueError(f"The view function must give a View(picture, words), not a {found}.")
        if not isinstance(view.picture, Picture | None):
            raise ValueError('A View needs a finished picture: plot.picture("what it shows").')
        self.shown = replace(view, picture=view.picture or self.shown.picture)
        if view.done is not None:
            self.runner.bar.value = view.done

    def _draw(self) -> None:
        view = self.shown
        page = view.picture.svg if view.picture else ""
        if view.details is not None:
            page += as_html(view.details)
        if view.words:
            page += notice(view.words, view.tone)
        self._screen.value = page  # one message, so that picture and words change together
