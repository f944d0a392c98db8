"""Read a table from a path or an upload, and ask what the file leaves open."""

import io
import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd
from ipywidgets import HTML, Accordion, Dropdown, Text, VBox

from coolant.files import FilePath
from coolant.tables.reading import CHOICES, read_table
from coolant.tables.sources import read_text
from coolant.tables.spelling import AmbiguousError, one_of, with_answer
from coolant.tables.summary import how_read, remarks
from coolant.views.markup import table
from coolant.widgets.base import Panel
from coolant.widgets.controls import columns, notice, row
from coolant.widgets.workbench.questions import Questions
from coolant.widgets.workbench.upload import Upload

AUTOMATIC = {"automatic": ""}
MENUS = {
    "encoding": ("encoding", CHOICES["encoding"]),
    "decimal": ("decimal mark", CHOICES["decimal"]),
    "dayfirst": ("dates have", CHOICES["dayfirst"]),
    "separator": ("separator", CHOICES["separator"]),
    "header_line": ("column names", {"no names": 0} | {f"line {n}": n for n in range(1, 51)}),
    "sheet": ("sheet", {}),
}
LISTS = {"missing": ("no reading", "such as -999; off"), "text": ("categories", "column names")}
LINES_IN_VIEW = 8  # of a file that cannot be read


def listing(html: str) -> str:
    """HTML in a box that scrolls if it is long."""
    return f'<div class="coolant-listing" tabindex="0">{html}</div>'


class Reader(VBox):
    """Calls `on_change` whenever `table` changes. It is `None` while the file cannot be read."""

    def __init__(self, panel: Panel, on_change: Callable[[], object], upload_label: str) -> None:
        self.table: pd.DataFrame | None = None
        self.name = ""
        self._uploaded: bytes | None = None
        self._on_change = on_change
        self.path = Text(description="path", placeholder="my-log.csv", continuous_update=False)
        self.path.layout.flex = "1 1 320px"
        self.upload = Upload(panel, upload_label, self.choose)
        self.questions = Questions(panel, self._read)
        self.status = HTML()
        self.options: dict[str, Dropdown | Text] = {}
        for name, (label, choices) in MENUS.items():
            self.options[name] = Dropdown(description=label, options=AUTOMATIC | choices)
        for name, (label, hint) in LISTS.items():
            self.options[name] = Text(description=label, placeholder=hint, continuous_update=False)
        drawer = Accordion([columns(*self.options.values())], titles=["Reading options"])
        read = panel.button("Read", lambda: self.choose(self.path.value))
        super().__init__([row(self.path, read, self.upload), self.questions, self.status, drawer])
        panel.watch(self._path_typed, self.path)
        panel.watch(self._read, *self.options.values())

    @property
    def stem(self) -> str:
        """The file's name without its folder and its endings, in letters safe on any system."""
        return re.sub(r"[^\w -]", "_", Path(self.name).name.split(".")[0])[:60] or "table"

    @property
    def arguments(self) -> dict[str, Any]:
        """The answers, and then the options that were set, as `read_table` takes them."""
        chosen = {name: box.value for name, box in self.options.items() if box.value != ""}
        for name in LISTS.keys() & chosen.keys():
            chosen[name] = [word.strip() for word in chosen[name].split(";") if word.strip()]
        return with_answer(self.questions.arguments, chosen)

    def choose(self, path: FilePath, uploaded: bytes | None = None) -> None:
        """Read the file at `path`, or the `uploaded` one of that name."""
        name = str(path).strip().strip('"')  # Windows copies a path with quotes round it
        if not name:
            raise ValueError("Type the path of a file, or upload one.")
        if name != self.name or uploaded != self._uploaded:
            self.clear()  # what settled the last file could misread this one
        self.name = name
        self._uploaded = uploaded
        if uploaded is not None:
            self.path.value = ""
        self._read()

    def clear(self) -> None:
        """Forget the file, its answers and its options."""
        self.name = ""  # first, so that resetting the options reads nothing
        self._uploaded = None
        self.table = None
        self.status.value = ""
        self.questions.forget()
        for control in self.options.values():
            control.value = ""
        self.options["sheet"].options = AUTOMATIC

    def _path_typed(self) -> None:
        if self.path.value:
            self.choose(self.path.value)

    def _source(self) -> str | io.BytesIO:
        if self._uploaded is None:
            return self.name
        file = io.BytesIO(self._uploaded)
        file.name = self.name
        return file

    def _read(self) -> None:
        if not self.name:
            return
        self.table = None
        question = None
        try:
            with warnings.catch_warnings(action="ignore"):  # the remarks say the same
                self.table = read_table(self._source(), **self.arguments)
            self._show_how_read(self.table)
            question = _about_encoding(self.table)
        except AmbiguousError as error:
            question = error
            self.status.value = self._first_lines()
        except ValueError as error:
            self.status.value = notice(str(error), "warning") + self._first_lines()
        finally:
            self.questions.show(question)
            self._on_change()

    def _show_how_read(self, rows: pd.DataFrame) -> None:
        self.status.value = notice(how_read(rows), "good")
        if remarks(rows):
            self.status.value += listing(notice("\n".join(remarks(rows))))
        self._offer_sheets(rows.attrs["sheets"])

    def _first_lines(self) -> str:
        """The start of a file that could not be read, which may hold the answer."""
        try:
            text = read_text(self._source(), *map(self.arguments.get, ("encoding", "sheet")))
        except ValueError:
            return ""
        self._offer_sheets(text.sheets)
        lines = text.content[:10_000].splitlines()[:LINES_IN_VIEW]
        return table(["line", text.name], enumerate((line[:100] for line in lines), 1))

    def _offer_sheets(self, sheets: Any) -> None:
        menu = self.options["sheet"]
        if not menu.value:  # new options would reset a choice
            menu.options = AUTOMATIC | {name: name for name in sheets}


def _about_encoding(rows: pd.DataFrame) -> AmbiguousError | None:
    """If the code page is a guess: what each one makes of the first words that are not ASCII."""
    if not rows.attrs["encoding_guessed"]:
        return None
    words = [*rows, *rows.attrs["units"].values(), *rows.head(200).to_numpy(str).flat]
    doubtful = dict.fromkeys(word[:30] for word in words if not word.isascii())
    sample = ", ".join(list(doubtful)[:3])
    choices = {}
    for label, encoding in CHOICES["encoding"].items():
        with suppress(UnicodeError):
            reading = sample.encode(rows.attrs["encoding"]).decode(encoding)
            choices[f"{label}: {reading}"] = encoding
    question = f"The encoding is a guess. If the letters of '{sample}' are wrong, choose others."
    return AmbiguousError(question, one_of("encoding", choices))
