"""Answer the page's requests: show a widget, check an answer, pass on a click."""

import ast
import io
import json
import traceback
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode

import comm

from coolant import progress

from . import cells, stand_ins
from .stand_ins import Message

MOST_PRINTED = 5000  # letters


class Printed(io.StringIO):
    """The start of what was printed. An endless loop may print without end."""

    def write(self, text: str) -> int:
        room = MOST_PRINTED - self.tell()
        if room >= 0:
            super().write(text if len(text) <= room else f"{text[:room]}\n… and more")
        return len(text)


class Session:
    """One page's Python. The working folder stands for the learner's course folder."""

    def __init__(self, post: Callable[[str], object]) -> None:
        self.post = lambda message: post(json.dumps(message))
        self.shell = stand_ins.install(self.post)
        self.files: dict[str, str] = {}

    def handle(self, text: str) -> None:
        """Do what a request asks, and always reply. `src/messages.ts` lists the requests."""
        request = json.loads(text)
        number = request.pop("id")
        action = getattr(self, request.pop("kind"))
        try:
            reply = {"result": action(**request)}
        except Exception as error:
            traceback.print_exc()
            reply = {"error": f"{type(error).__name__}: {error}"}
        self.save()
        self.post({"kind": "reply", "id": number, **reply})

    def restore(self, files: dict[str, str]) -> None:
        """Put back the progress that the browser has kept."""
        for name, content in files.items() - self.files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(content, encoding="utf-8")
        self.files |= files

    def save(self) -> None:
        """Give the browser each file of progress that has changed."""
        for path in Path(progress.FOLDER).glob("*.json"):
            name = path.as_posix()
            content = path.read_text(encoding="utf-8")
            if self.files.get(name) != content:
                self.files[name] = content
                self.post({"kind": "file", "name": name, "content": content})

    def comm_msg(self, target: str, data: Message) -> None:
        """Tell a widget what happened to its front end."""
        comm.get_comm_manager().comms[target].handle_msg({"content": {"data": data}, "buffers": []})

    def widget(
        self, earlier: Sequence[str], source: str, widget: str, settings: str | None
    ) -> Message:
        """Make the widget that a cell shows. A seal is opened; a lab gets a link's `settings`."""
        self.shell.in_cell = True
        try:
            shown = self._run(earlier, source)
            if widget == "seal":
                shown.look()
        finally:
            self.shell.in_cell = False
        refusal = ""
        if widget == "lab":
            refusal = _follow_link(shown, settings) if settings else ""
            shown.observe(lambda _: self._tell_settings(shown), "values")
            self._tell_settings(shown)
        return {"model": shown.model_id, "refusal": refusal}

    def check(self, earlier: Sequence[str], name: str, code: str) -> Message:
        """Give a learner's `code` to the course's check, with the names that it uses."""
        from coolant.exercises.typed_in import FILE, check_source

        cell = []
        with suppress(SyntaxError, ValueError):  # the check will say what is wrong
            cell = list(cells.statements(code, FILE))
        names = self._prepare(earlier, cell)
        with redirect_stdout(Printed()) as printed, redirect_stderr(printed):
            verdict = check_source(name, code, names)
        if verdict["status"] == "passed":
            progress.save_pass(name)
        return {"printed": printed.getvalue(), "html": verdict["html"], "status": verdict["status"]}

    def output(self, earlier: Sequence[str], source: str) -> str:
        """What a cell prints and shows, as HTML. It may call a learner's broken program."""
        from coolant.exercises.endless import Endless, limited
        from coolant.views.markup import as_html

        with redirect_stdout(Printed()) as printed, redirect_stderr(printed):
            try:
                with limited("__main__"):
                    shown = self._run(earlier, source)
            except Endless as endless:
                shown = endless.verdict.finding
            except Exception as error:
                shown = f"With your code, this cell stops: {type(error).__name__}: {error}"
        return as_html(*(thing for thing in (printed.getvalue(), shown) if thing))

    def _run(self, earlier: Sequence[str], source: str) -> Any:
        """Run a cell, and give the value of its last line."""
        lines = ast.parse(source).body
        if isinstance(lines[-1], ast.Expr):
            lines[-1] = ast.parse(f"_shown = {ast.unparse(lines[-1])}").body[0]
        cell = list(cells.statements(ast.unparse(ast.Module(lines, [])), "<cell>"))
        names = self._prepare(earlier, cell)
        for statement in cell:
            exec(statement.code, names)
        return names.get("_shown")

    def _prepare(self, earlier: Sequence[str], cell: Sequence[cells.Statement]) -> dict[str, Any]:
        """The names that `cell` would find in the notebook, made afresh and in silence."""
        above = [each for source in earlier for each in cells.statements(source, "<earlier cell>")]
        names: dict[str, Any] = {"__name__": "__main__"}
        with redirect_stdout(Printed()):
            for statement in cells.needed(above, cell):
                exec(statement.code, names)
        return names

    def _tell_settings(self, lab: Any) -> None:
        self.post({"kind": "settings", "model": lab.model_id, "settings": urlencode(lab.values)})


def _follow_link(lab: Any, query: str) -> str:
    """Move the lab's sliders, or say why not. Anyone can write a link, so the lab checks it."""
    try:
        lab.set_values({name: text for name, text in parse_qsl(query) if name in lab.values})
    except ValueError as error:
        return f"The link's settings were not used. {str(error)[:200]}"
    return ""
