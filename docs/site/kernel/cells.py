"""Which cells of a chapter are live, and which earlier statements each of them needs."""

import ast
import dis
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import CodeType
from typing import Any

from coolant.cells import checks_in, without_checks

LIVE_CHAPTERS = ("00", "01", "02", "03", "04", "05", "06", "14", "15", "17", "18", "capstone")
NOT_IN_THE_PAGE = re.compile(r"\b(matplotlib|pandas|sklearn|torch|coolant\.generate|read_table)\b")
# A statement whose stored output is true whatever the learner has typed.
HELPER = re.compile(r"(import|from) |(\w+ = )?(exercises\.(reveal|hint|quiz)|listing)\(")
DRAWS = re.compile(r"\b(show|Plot)\(")


def code_cells(notebook: Path) -> list[dict[str, Any]]:
    """A live chapter's code cells, as `Cell` in `src/messages.ts`; nothing for another chapter."""
    if not notebook.name.startswith(LIVE_CHAPTERS):
        return []
    found: list[dict[str, Any]] = []
    above: list[Statement] = []
    for index, cell_id, whole, stored in _read(notebook):
        source = f"{without_checks(whole)}\n"
        exercise = next((check.name for check in checks_in(whole)), None)
        own = list(statements(source, ""))
        program = [*needed(above, own), *own]
        can_run = not any(NOT_IN_THE_PAGE.search(each.source) for each in program)
        helper = bool(own) and all(HELPER.match(each.source) for each in own)
        widget = _widget_in(source, stored)
        made = set().union(*(each.makes for each in program))
        found.append(
            {
                "index": index,
                "id": f"{notebook.stem}/{cell_id}",
                "source": source,
                "exercise": exercise,
                "debugging": exercise is not None and "Not mended yet" in stored,
                "widget": None if widget == "seal" and not can_run else widget,
                "helper": helper,
                "runs": can_run and not (exercise or widget or helper),
                "shows": stored != "[]",
                "uses": [cell["exercise"] for cell in found if cell["exercise"] in made],
                "folded": None if exercise else _fold_title(source, helper),
            }
        )
        above += own
    return found


def stored_seals(notebook: Path) -> list[int]:
    """The cell indices of the seals that the page cannot open by itself."""
    live = {cell["index"] for cell in code_cells(notebook) if cell["widget"]}
    return [
        index
        for index, _, source, stored in _read(notebook)
        if _widget_in(source, stored) == "seal" and index not in live
    ]


def _read(notebook: Path) -> Iterator[tuple[int, str, str, str]]:
    """Each code cell's index, its id, its source, and its stored outputs as one text."""
    for index, cell in enumerate(json.loads(notebook.read_bytes())["cells"]):
        if cell["cell_type"] == "code":
            yield index, cell["id"], "".join(cell["source"]), json.dumps(cell["outputs"])


def _widget_in(source: str, stored: str) -> str | None:
    if "coolant-sealed" in stored:
        return "seal"
    if "coolant-still" in stored:
        return "lab" if "coolant.lab(" in source else "explorer"
    return None


def _fold_title(source: str, helper: bool) -> str | None:
    if helper:
        return "Imports" if source.startswith(("import ", "from ")) else "Code"
    return "The code that draws this" if DRAWS.search(source) else None


@dataclass
class Statement:
    """One top-level statement, and what it does to the notebook's names."""

    source: str
    code: CodeType
    makes: set[str]
    reads: set[str]
    reads_later: set[str]  # by the functions that it defines, whenever they are called


def statements(source: str | ast.Module, filename: str) -> Iterator[Statement]:
    """A cell taken apart, with an import for each name, so that each can run alone."""
    tree = ast.parse(source, filename) if isinstance(source, str) else source
    for node in tree.body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in list(node.names):
                node.names = [alias]
                yield _statement(node, filename)
        else:
            yield _statement(node, filename)


def needed(earlier: Sequence[Statement], cell: Sequence[Statement]) -> list[Statement]:
    """Those of the `earlier` statements that `cell` depends on, in their order."""
    program = [*earlier, *cell]
    visited: set[tuple[int, int]] = set()

    def visit(index: int, caller: int) -> None:
        """Visit the last statement to make each name that this one reads.

        A function reads its names when it is called, so look back from `caller` for those.
        """
        if (index, caller) in visited:
            return
        visited.add((index, caller))
        wanted = [(name, index) for name in program[index].reads]
        wanted += [(name, caller) for name in program[index].reads_later]
        for name, before in wanted:
            makers = [other for other in range(before) if name in program[other].makes]
            if makers:
                visit(makers[-1], before)

    for index in range(len(earlier), len(program)):
        visit(index, len(program))
    indices = {index for index, _ in visited}
    return [statement for index, statement in enumerate(earlier) if index in indices]


def _statement(node: ast.stmt, filename: str) -> Statement:
    code = compile(ast.Module([node], []), filename, "exec")
    makes = set()
    reads = set()
    for step in dis.get_instructions(code):
        if step.opname == "STORE_NAME":
            makes.add(step.argval)
        elif step.opname == "LOAD_NAME" and step.argval not in makes:
            reads.add(step.argval)
    makes |= set(_changed(node))
    inside = set(_read_inside(code))
    if isinstance(node, ast.For):  # its body reads its own variable, not an earlier one
        inside -= {it.id for it in ast.walk(node.target) if isinstance(it, ast.Name)}
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return Statement(ast.unparse(node), code, makes, reads, inside)
    return Statement(ast.unparse(node), code, makes, reads | inside, set())


def _read_inside(code: CodeType) -> Iterator[str]:
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            steps = dis.get_instructions(inner)
            yield from (
                step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")
            )
            yield from _read_inside(inner)


def _changed(node: ast.AST) -> Iterator[str]:
    """The names changed in place: by `x[i] = ...`, `x.a = ...` or a bare `x.method(...)`."""
    target: ast.AST | None = None
    if isinstance(node, ast.Subscript | ast.Attribute) and isinstance(node.ctx, ast.Store):
        target = node
    elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        target = node.value.func if isinstance(node.value.func, ast.Attribute) else None
    while isinstance(target, ast.Subscript | ast.Attribute):
        target = target.value
    # Calling into a library, as in `exercises.quiz("01")`, leaves the library as it was.
    if isinstance(target, ast.Name) and target.id not in ("coolant", "exercises", "np", "plt"):
        yield target.id
    if not isinstance(node, ast.FunctionDef | ast.ClassDef):
        for child in ast.iter_child_nodes(node):
            yield from _changed(child)
