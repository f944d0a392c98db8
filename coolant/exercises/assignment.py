"""Turn chapters into nbgrader source notebooks, with the solutions put in from this package."""

import ast
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from coolant.cells import checks_in, without_checks
from coolant.exercises.catalogue import find, solution_source
from coolant.files import FilePath, as_path
from coolant.tables.writing import write_new

SPOILER = re.compile(r"^(exercises\.hint|listing)\([^)]*\).*", re.MULTILINE)
REVEAL = re.compile(r'exercises\.reveal\(\s*("\w+")[^)]*\)')
DEFINITION = re.compile(r"^(?:def|class) (\w+)", re.MULTILINE)
CHAPTER_LINK = re.compile(r"\[([^]]*)]\(\w+\.ipynb.*?\)")
NOTE = (
    "**This copy is an assignment.** Write your code where it says `YOUR CODE HERE`, and remove "
    "the `raise` line below it. A broken program has no such line: mend it where it stands. "
    "Each check is worth one mark, also in an exercise that is called optional. The solutions are "
    "not shown. Until your function is right, the later cells use the course's own, which earns no "
    "mark. Hand in this very file, under this name: the chapter in your course folder earns none."
)
CONFIGURATION = """\
c = get_config()

c.CourseDirectory.course_id = "coolant"

# nbgrader stops a cell after 30 s. A cell that trains can take longer on a busy server.
c.Execute.timeout = 300

# What the chapters and Coolant write beside a notebook is no part of a hand-in.
c.CourseDirectory.ignore = [".*", "*.pyc", "__pycache__", "feedback", "results"]

# Two steps of nbgrader's are replaced: see coolant/exercises/grading.py.
from coolant.exercises import grading

c.GenerateAssignment.preprocessors = grading.RELEASE_STEPS
c.Autograde.sanitize_preprocessors = grading.HAND_IN_STEPS
"""


def write_assignments(notebooks: Iterable[Path], folder: FilePath) -> list[str]:
    """Make `folder`/source/CHAPTER/CHAPTER.ipynb for each chapter that has exercises.

    Also writes nbgrader's configuration, and beside each chapter the pages that it may link to.
    A file that is there already is never changed. Returns what was done, line by line.
    """
    root = as_path(folder)
    messages = [_write_if_new(root / "nbgrader_config.py", CONFIGURATION.encode())]
    for original in notebooks:
        notebook = as_assignment(nbformat.read(original, as_version=4))
        marks = sum(cell.metadata.get("nbgrader", {}).get("points", 0) for cell in notebook.cells)
        if marks:
            target = root / "source" / original.stem / original.name
            messages.append(_write_if_new(target, f"{nbformat.writes(notebook)}\n".encode(), marks))
            for page in original.parent.glob("*.md"):
                _write_if_new(target.with_name(page.name), page.read_bytes())
    return messages


def _write_if_new(target: Path, content: bytes, marks: int = 0) -> str:
    """Returns what to tell the teacher."""
    try:
        if target.exists():
            if target.read_bytes() == content:
                return f"{target} is up to date."
            return f"Kept your {target}. Move it away to get a new one."
        target.parent.mkdir(parents=True, exist_ok=True)
        write_new(target, content)
    except OSError as error:
        raise ValueError(f"Cannot write {target} ({error}). Choose another folder.") from None
    return f"Wrote {target}: {marks} marks." if marks else f"Wrote {target}."


def as_assignment(chapter: NotebookNode) -> NotebookNode:
    """A copy with an answer cell and a graded cell for each exercise, and nothing revealed."""
    code = "\n".join(cell.source for cell in chapter.cells if cell.cell_type == "code")
    names = [check.name for check in checks_in(code)]
    cells: list[NotebookNode] = []
    for cell in chapter.cells:
        if cell.cell_type == "code":
            cells += _code_cells(cell.source, names)
        else:  # each assignment has a folder to itself, so links to other chapters lead nowhere
            cells.append(new_markdown_cell(CHAPTER_LINK.sub(r"\1", cell.source)))
    cells.insert(1, new_markdown_cell(NOTE))
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    return nbformat.v4.new_notebook(cells=cells, metadata=chapter.metadata)


def _code_cells(source: str, names: list[str]) -> Iterator[NotebookNode]:
    """What one cell of a chapter becomes: its code, and then a graded cell for each check."""
    rest = SPOILER.sub("", without_checks(source)).strip()
    # A cell with a syntax error defines nothing, and the cells below must not fail with it.
    rest = REVEAL.sub(r"exercises.fallback(\1, globals().get(\1))", rest)
    stubs = [name for name in DEFINITION.findall(rest) if name in names]
    for name in stubs:
        rest = _with_mended_program(rest, name) if find(name).bug else _with_solution(rest, name)
    if stubs:
        yield _nbgrader_cell(rest, f"answer-{stubs[0]}", solution=True)
    elif rest:
        yield new_code_cell(rest)
    for check in checks_in(source):
        grade_id = f"check-{check.name}"
        yield _nbgrader_cell(check.source, grade_id, grade=True, locked=True, points=1)


def _with_mended_program(source: str, name: str) -> str:
    """The broken program stays as it is, and the solution defines it again underneath."""
    return f"{source}\n\n\n### BEGIN SOLUTION\n{solution_source(find(name))}\n### END SOLUTION"


def _with_solution(source: str, name: str) -> str:
    """Keep each stub's heading and docstring. Its blanks stay too, as comments to work from."""
    solution = solution_source(find(name))
    solved = {function.name: function for function in _functions(solution, name)}
    lines = source.splitlines()
    for stub in reversed(_functions(source, name)):
        if stub.name != name and "..." not in ast.unparse(stub):  # a method that is given
            continue
        first = stub.body[0]
        indent = " " * first.col_offset
        start = first.end_lineno if ast.get_docstring(stub) else first.lineno - 1
        guide = [line.removeprefix(indent) for line in lines[start : stub.end_lineno]]
        guide = [line.removeprefix("# ") for line in guide if line.strip() not in ("", "...")]
        right = solved[stub.name]
        lines[start : stub.end_lineno] = [
            *(f"{indent}# {line}" for line in guide),
            f"{indent}### BEGIN SOLUTION",
            *solution.splitlines()[right.lineno : right.end_lineno],
            f"{indent}### END SOLUTION",
        ]
    return "\n".join(lines)


def _functions(source: str, name: str) -> list[ast.FunctionDef]:
    """The function of that name, or the methods of the class."""
    top = next(node for node in ast.parse(source).body if getattr(node, "name", "") == name)
    parts = top.body if isinstance(top, ast.ClassDef) else [top]
    return [node for node in parts if isinstance(node, ast.FunctionDef)]


def _nbgrader_cell(source: str, grade_id: str, **role: bool | int) -> NotebookNode:
    defaults = {"grade": False, "locked": False, "solution": False, "task": False}
    metadata = {**defaults, **role, "grade_id": grade_id, "schema_version": 3}
    return new_code_cell(source, metadata={"nbgrader": metadata})
