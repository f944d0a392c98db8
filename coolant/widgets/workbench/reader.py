"""Read a table from a path or an upload, and ask what the file leaves open."""

import io
import re
import warnings
from collections.abc import Callable, Sequence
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
from coolant.widgets.workbench.listings import listing
from coolant.widgets.workbench.questions import Questions
from coolant.widgets.workbench.upload import Upload

AUTOMATIC = {"automatic": ""}
MENUS = {  # arguments of `read_table`, each with its label and its choices
    "encoding": ("encoding", CHOICES["encoding"]),
    "decimal": ("decimal mark", CHOICES["decimal"]),
    "dayfirst": ("dates have", CHOICES["dayfirst"]),
    "separator": ("separator", CHOICES["separator"]),
    "header_line": ("column names", {"no names": 0} | {f"line {n}": n for n in range(1, 51)}),
    "sheet": ("sheet", {}),
}
LISTS = {  # arguments that are typed with semicolons, each with its label and a hint
    "missing": ("no reading", "such as -999; off"),
    "text": ("categories", "column names"),
}
LINES_IN_VIEW = 8  # of a file that cannot be read
WORDS_IN_VIEW = 3  # to judge an encoding by


class Reader(VBox):
    """Calls `on_change` whenever `table` changes. It is `None` while the file cannot be read."""

    def __init__(self, panel: Panel, on_change: Callable[[], object], upload_label: str) -> None:
        self.table: pd.DataFrame | None = None
        self.name = ""
        self.uploaded: bytes | None = None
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
        stem = Path(self.name).name.split(".")[0]
        return re.sub(r"[^\w -]", "_", stem)[:60] or "table"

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
        if name != self.name or uploaded != self.uploaded:
            self.clear()  # the answers about the last file could be wrong for this one
        self.name = name
        self.uploaded = uploaded
        if uploaded is not None:
            self.path.value = ""
        self._read()

    def clear(self) -> None:
        """Forget the file, its answers and its options."""
        self.name = ""  # first, so that resetting the options reads nothing
        self.uploaded = None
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
        if self.uploaded is None:
            return self.name
        file = io.BytesIO(self.uploaded)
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
        arguments = self.arguments
        try:
            text = read_text(self._source(), arguments.get("encoding"), arguments.get("sheet"))
        except ValueError:
            return ""
        self._offer_sheets(text.sheets)
        lines = text.content[:10_000].splitlines()[:LINES_IN_VIEW]
        starts = [line[:100] for line in lines]
        return table(["line", text.name], enumerate(starts, 1))

    def _offer_sheets(self, sheets: Sequence[str]) -> None:
        menu = self.options["sheet"]
        if not menu.value:  # new options would reset a choice
            menu.options = AUTOMATIC | {name: name for name in sheets}


def _about_encoding(rows: pd.DataFrame) -> AmbiguousError | None:
    """If the encoding is a guess, offer the first words that are not ASCII in each other one."""
    if not rows.attrs["encoding_guessed"]:
        return None
    words = [*rows.columns, *rows.attrs["units"].values()]
    for _, column in rows.items():
        if column.dtype.kind == "O":
            words += map(str, column.unique())
    doubtful = list(dict.fromkeys(word for word in words if not word.isascii()))
    if not doubtful:  # the letters in doubt are in a title or a comment
        return None
    sample = ", ".join(word[:30] for word in doubtful[:WORDS_IN_VIEW])
    choices = {}
    for label, encoding in CHOICES["encoding"].items():
        if encoding.startswith("utf"):  # Unicode is never guessed, so this file is not in it
            continue
        with suppress(UnicodeError):
            spelling = sample.encode(rows.attrs["encoding"]).decode(encoding)
            choices[f"{label}: {spelling}"] = encoding
    question = f"Is '{sample}' spelt correctly? If so, go on. If not, choose the right spelling."
    return AmbiguousError(question, one_of("encoding", choices))
