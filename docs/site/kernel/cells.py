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

LIVE_CHAPTERS = ("00", "01", "02", "03", "04", "05", "06", "14", "15")
CHECK = re.compile(r"""^exercises\.check\(\s*["'](\w+)["'].*\n?""", re.MULTILINE)


def code_cells(notebook: Path) -> list[dict[str, Any]]:
    """A live chapter's code cells, as `Cell` in `src/messages.ts`; nothing for another chapter."""
    if not notebook.name.startswith(LIVE_CHAPTERS):
        return []
    found = []
    for index, cell in enumerate(json.loads(notebook.read_bytes())["cells"]):
        if cell["cell_type"] == "code":
            whole = "".join(cell["source"])
            exercise, widget = exercise_in(whole), widget_in(whole)
            source = without_check(whole) if exercise else whole
            found.append({"index": index, "source": source, "exercise": exercise, "widget": widget})
    return found


def exercise_in(source: str) -> str | None:
    """The name of the exercise that a cell checks."""
    found = CHECK.search(source)
    return found[1] if found else None


def without_check(source: str) -> str:
    """The part of an exercise's cell that a learner edits."""
    return CHECK.sub("", source).rstrip() + "\n"


def widget_in(source: str) -> str | None:
    """The function that makes a cell's widget: `lab`, an explorer, or a seal around one."""
    *above, last = ast.parse(source).body or [ast.Pass()]
    shown = last.value if isinstance(last, ast.Expr) else None
    for line in reversed(above):
        if isinstance(shown, ast.Name) and isinstance(line, ast.Assign):
            shown = line.value if ast.unparse(line.targets[0]) == shown.id else shown
    calls = [node for node in ast.walk(shown) if isinstance(node, ast.Call)] if shown else []
    names = [ast.unparse(call.func).rpartition(".")[2] for call in calls]
    return names[0] if any(name == "lab" or name.endswith("_explorer") for name in names) else None


@dataclass
class Statement:
    """One top-level statement, and what it does to the notebook's names."""

    code: CodeType
    makes: set[str]
    reads: set[str]
    reads_later: set[str]  # by the functions that it defines, whenever they are called


def statements(source: str, filename: str) -> Iterator[Statement]:
    """A cell taken apart, with an import for each name, so that each can run alone."""
    for node in ast.parse(source, filename).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in list(node.names):
                node.names = [alias]
                yield _statement(node, filename)
        else:
            yield _statement(node, filename)


def needed(earlier: Sequence[Statement], cell: Sequence[Statement]) -> list[Statement]:
    """Those of the `earlier` statements that `cell` depends on, in their order."""
    program, visited = [*earlier, *cell], set()

    def visit(place: int, caller: int) -> None:
        if (place, caller) in visited:
            return
        visited.add((place, caller))
        wanted = [(name, place) for name in program[place].reads]
        wanted += [(name, caller) for name in program[place].reads_later]
        for name, before in wanted:
            makers = [other for other in range(before) if name in program[other].makes]
            if makers:
                visit(makers[-1], before)

    for place in range(len(earlier), len(program)):
        visit(place, len(program))
    places = {place for place, _ in visited}
    return [statement for place, statement in enumerate(earlier) if place in places]


def _statement(node: ast.stmt, filename: str) -> Statement:
    code = compile(ast.Module([node], []), filename, "exec")
    makes, reads = set(), set()
    for step in dis.get_instructions(code):
        if step.opname == "STORE_NAME":
            makes.add(step.argval)
        elif step.opname == "LOAD_NAME" and step.argval not in makes:
            reads.add(step.argval)
    makes, inside = makes | set(_changed(node)), set(_read_inside(code))
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return Statement(code, makes, reads, inside)
    return Statement(code, makes, reads | inside, set())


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
