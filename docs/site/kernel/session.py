"""Answer the page's requests: show a widget, check an answer, pass on a click."""

import ast
import io
import json
import traceback
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode

import comm

from coolant import progress
from coolant.exercises.endless import Endless, limited

from . import cells, stand_ins
from .memory import Memory
from .stand_ins import Message

MOST_PRINTED = 5000  # characters
REFUSED = "The link's settings were not used."
CELL_PATIENCE = 6  # a cell may train for longer than a check
THIS_CELL = "<this cell>"
CELL_ABOVE = "<a cell above>"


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
        self.memory = Memory()

    def handle(self, text: str) -> None:
        """Do what a request asks, and always reply. `src/messages.ts` lists the requests."""
        request = json.loads(text)
        number = request.pop("id")
        action = getattr(self, request.pop("kind"))
        try:
            reply = {"result": action(**request)}
        except Endless as endless:
            reply = {"error": endless.verdict.finding}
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
            self.memory.results.clear()  # a cell may read the learner's choice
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
            shown = self._run(earlier, source, {})
            if widget == "seal":
                shown.look()
        finally:
            self.shell.in_cell = False
        refusal = ""
        if widget == "lab":
            refusal = follow_link(shown, settings) if settings else ""
            shown.observe(lambda _: self._tell_settings(shown), "values")
            self._tell_settings(shown)
        return {"model": shown.model_id, "refusal": refusal}

    def check(self, earlier: Sequence[str], name: str, code: str) -> Message:
        """Give a learner's `code` to the course's check, with the names that it uses."""
        from coolant.exercises.typed_in import FILE, check_among

        cell = []
        with suppress(SyntaxError, ValueError):  # the check will say what is wrong
            cell = list(cells.statements(code, FILE))
        names: dict[str, Any] = {}
        self._prepare(earlier, cell, names, skip_failures=True)
        with redirect_stdout(Printed()) as printed, redirect_stderr(printed):
            verdict = check_among(names, name, code)
        if verdict["status"] == "passed":
            progress.save_pass(name)
        return {"printed": printed.getvalue(), "html": verdict["html"], "status": verdict["status"]}

    def output(self, earlier: Sequence[str], source: str) -> Message:
        """What a cell prints and shows, as HTML, and whose functions it ran with."""
        from coolant.views.markup import as_html

        names: dict[str, Any] = {}
        with redirect_stdout(Printed()) as printed, redirect_stderr(printed):
            try:
                with limited("__main__", CELL_PATIENCE):
                    last = self._run(earlier, source, names)
                shown = [*self.shell.displayed, last]
            except Endless as endless:
                shown = [endless.verdict.finding]
            except ModuleNotFoundError as error:
                shown = [f"This needs {error.name}, which the page does not have."]
            except (Exception, SystemExit) as error:
                shown = [_describe(error)]
        if printed.getvalue():
            shown.insert(0, printed.getvalue())
        functions = {name: value for name, value in names.items() if callable(value)}
        modules = {name: str(getattr(it, "__module__", "")) for name, it in functions.items()}
        return {
            "html": as_html(*(thing for thing in shown if thing is not None)),
            "defined": [name for name, module in modules.items() if module == "__main__"],
            "solutions": [name for name, module in modules.items() if ".solutions." in module],
        }

    def _run(self, earlier: Sequence[str], source: str, names: dict[str, Any]) -> Any:
        """Run a cell among `names`, and give the value of its last line."""
        tree = ast.parse(source, THIS_CELL)
        if tree.body and isinstance(tree.body[-1], ast.Expr):
            assignment = ast.Assign([ast.Name("_shown", ast.Store())], tree.body[-1].value)
            tree.body[-1] = ast.copy_location(assignment, tree.body[-1])
        cell = list(cells.statements(ast.fix_missing_locations(tree), THIS_CELL))
        done = self._prepare(earlier, cell, names)
        for statement in cell:
            self.memory.run(statement, done, names, recall=False)
            done.append(statement)
        return names.get("_shown")

    def _prepare(
        self,
        earlier: Sequence[str],
        cell: Sequence[cells.Statement],
        names: dict[str, Any],
        skip_failures: bool = False,
    ) -> list[cells.Statement]:
        """Silently put into `names` what `cell` would find in the notebook. Give what was run.

        A check skips what fails, and then says which name the learner's code could not find.
        """
        above = []
        for source in earlier:
            with suppress(SyntaxError):  # as in a notebook, such a cell defines nothing
                above += _statements_above(source)
        names["__name__"] = "__main__"
        program = cells.needed(above, cell)
        skipped = (Exception, Endless) if skip_failures else ()
        for place, statement in enumerate(program):
            with redirect_stdout(Printed()), suppress(*skipped), limited("__main__", CELL_PATIENCE):
                self.memory.run(statement, program[:place], names, recall=True)
        self.shell.displayed.clear()
        return program

    def _tell_settings(self, lab: Any) -> None:
        self.post({"kind": "settings", "model": lab.model_id, "settings": urlencode(lab.values)})


@cache  # every request sends all the cells above it again
def _statements_above(source: str) -> list[cells.Statement]:
    return list(cells.statements(source, CELL_ABOVE))


def _describe(error: BaseException) -> str:
    """An error's message, after the line of this cell from which it came."""
    message = "".join(traceback.format_exception_only(error))
    steps = traceback.extract_tb(error.__traceback__)
    lines = [step.lineno for step in steps if step.filename == THIS_CELL]
    if lines:
        return f"Line {lines[-1]}: {message}"
    if any(step.filename == CELL_ABOVE for step in steps):
        return f"In a cell above: {message}"
    return message  # a syntax error shows its own line


def follow_link(lab: Any, query: str) -> str:
    """Move the lab's sliders, or say why not. Anyone can write a link, so the lab checks it."""
    given = dict(parse_qsl(query, keep_blank_values=True))
    if list(given) == ["lab"]:
        return ""
    missing = [name for name in (*lab.values, "lab") if name not in given]
    if missing:
        return f"{REFUSED} It lacks {', '.join(missing)}: was it cut short, or misspelt?"
    # Somebody else may have made the link. It becomes a choice once the learner moves a slider.
    remembers = lab.remembers
    lab.remembers = False
    try:
        lab.set_values({name: given[name] for name in lab.values})
    except ValueError as error:
        return f"{REFUSED} {str(error)[:200]}"
    finally:
        lab.observe(lambda _: setattr(lab, "remembers", remembers), "values")
    return ""
