"""An upload button that sends its file in pieces.

`ipywidgets.FileUpload` sends one message. Above 10 MB Jupyter drops the connection, and the kernel
never hears of the file. Here the browser writes each piece into a hidden text box, and waits for
the kernel to empty it.
"""

import json
from base64 import b64decode
from collections.abc import Callable
from html import escape
from importlib.resources import files

from ipywidgets import HTML, Box, Textarea

from coolant.widgets.base import Panel

SCRIPT = files("coolant.widgets.workbench").joinpath("upload.js").read_text(encoding="utf-8")
PIECE = 2_000_000  # bytes in one message
LIMIT = 100_000_000  # bytes. The workbench keeps an uploaded file in memory


class Upload(Box):
    """Calls `on_file(name, content)` when a whole file has arrived."""

    def __init__(self, panel: Panel, label: str, on_file: Callable[[str, bytes], object]) -> None:
        self._on_file = on_file
        self._content = bytearray()
        self.box = Textarea(layout={"display": "none"})
        # The transparent colour hides the browser's own "No file chosen".
        button = HTML(
            f'<label>{label} <input type="file" style="color:transparent;width:11em" '
            f'data-piece="{PIECE}" data-limit="{LIMIT}" onchange="{escape(SCRIPT)}"></label>'
        )
        super().__init__([button, self.box])
        self.add_class("coolant-upload")
        panel.watch(self._receive, self.box)

    def _receive(self) -> None:
        if not self.box.value:
            return
        piece = json.loads(self.box.value)
        self.box.value = ""  # asks for the next piece
        if piece["size"] > LIMIT:
            raise ValueError(
                f"{piece['name']} is above the {LIMIT // 10**6} MB of an upload, and was not read. "
                "Drag it into Jupyter's file list, and use it from there."
            )
        del self._content[piece["start"] :]  # what an interrupted upload left behind
        self._content += b64decode(piece["url"].partition(",")[2])
        if len(self._content) == piece["size"]:
            content = bytes(self._content)
            self._content.clear()
            self._on_file(piece["name"], content)
