"""Chapters as nbgrader assignments."""

import ast
import re
import shutil
import subprocess
import sys

import nbformat
import pytest

from coolant import cells, exercises
from coolant.exercises import catalogue
from coolant.exercises.assignment import as_assignment, write_assignments
from tests import ROOT

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
CHAPTER = next(path for path in NOTEBOOKS if path.name.startswith("02"))


def checks_in(path):
    code = "\n".join(cell.source for cell in nbformat.read(path, 4).cells)
    return [check.name for check in cells.checks_in(code)]


def in_role(notebook, role):
    return [cell for cell in notebook.cells if cell.metadata.get("nbgrader", {}).get(role)]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_each_exercise_gets_an_answer_cell_and_a_mark_and_nothing_is_revealed(path):
    chapter = nbformat.read(path, as_version=4)
    names = checks_in(path)
    assignment = as_assignment(chapter)
    nbformat.validate(assignment)
    assert [cells.checks_in(cell.source)[0].name for cell in in_role(assignment, "grade")] == names
    answers = "\n".join(cell.source for cell in in_role(assignment, "solution"))
    for statement in ast.parse(answers).body:  # a syntax error would take anything else with it
        assert getattr(statement, "name", None) in names, ast.unparse(statement)
    assert ["### BEGIN SOLUTION" in cell.source for cell in in_role(assignment, "solution")] == [
        True for _ in names
    ]
    for cell in assignment.cells:
        assert "last fold" not in cell.source, "it points to a solution that was taken out"
        if cell.cell_type == "code":
            assert not cell.outputs
            assert not re.search(r"(reveal|hint|listing|solution_source)\(|open=", cell.source)


@pytest.mark.parametrize("chapter", catalogue.modules())
def test_progress_lists_the_exercises_in_the_order_of_their_chapter(chapter):
    (path,) = (path for path in NOTEBOOKS if path.name.startswith(chapter))
    assert list(catalogue.names_in(chapter)) == checks_in(path)


def test_a_class_keeps_its_given_methods_and_gets_a_solution_in_each_blank_one():
    chapter = nbformat.read(next(path for path in NOTEBOOKS if path.name.startswith("15")), 4)
    (cell,) = (it for it in as_assignment(chapter).cells if "class Logged" in it.source)
    assert cell.source.count("### BEGIN SOLUTION") == 2
    exec(cell.source, names := {})
    assert exercises.is_right("Logged", names["Logged"])


def test_an_instructors_changes_are_kept(tmp_path):
    assert write_assignments([CHAPTER], tmp_path)[1].endswith(f" {len(checks_in(CHAPTER))} marks.")
    assert write_assignments([CHAPTER], tmp_path)[1].endswith("is up to date.")
    source = tmp_path / "source" / CHAPTER.stem / CHAPTER.name
    source.write_bytes(b"mine")
    assert write_assignments([CHAPTER], tmp_path)[1].startswith("Kept your")
    assert source.read_bytes() == b"mine"
    with pytest.raises(ValueError, match="Choose another folder"):
        write_assignments([CHAPTER], source)


def solved(cell, source):
    return [source]


def untouched(cell, source):
    return [cell]


def copied(cell, source):
    """nbgrader marks the last of two cells that have one id."""
    return [nbformat.from_dict({**cell, "id": f"copy-{cell.id}"}), source]


def lent(cell, source):
    name = exercise_of(cell)
    cell.source = f'{name} = exercises.reveal("{name}")'
    return [cell]


def endless(cell, source):
    source.source = "def forward(z, w, b, v, c):\n    while True:\n        z = z"
    return [source]


def mistyped(cell, source):
    source.source += "\n    return (z"
    return [source]


CHAPTERS = [path for path in NOTEBOOKS if path.name[:2] in ("03", "10", "15")]
# How one student fills in the answer cells of those chapters. Every other cell is solved.
RIGHT = {"starting_weights": copied, "train_step": copied}
WRONG = {
    "forward": endless,
    "output_gradients": untouched,
    "hidden_gradients": mistyped,
    "linear_descent": untouched,  # a broken program
    "read_backwards": lent,
    "logged_relu": lent,
}


def exercise_of(cell):
    return cell.metadata.get("nbgrader", {}).get("grade_id", "").partition("-")[2]


@pytest.mark.deployment
def test_nbgrader_takes_one_mark_for_each_unsolved_exercise_and_no_other(tmp_path):
    from nbgrader.api import Gradebook

    def nbgrader(step):
        command = [sys.executable, "-m", "nbgrader", step, "*"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        assert "No nbgrader_config.py" not in done.stderr and "Timeout" not in done.stderr

    def read(stage, path):
        return nbformat.read(tmp_path / stage / path.stem / path.name, as_version=4)

    write_assignments(CHAPTERS, tmp_path)
    nbgrader("generate_assignment")
    shutil.copytree(tmp_path / "release", tmp_path / "submitted/student")
    for path in CHAPTERS:
        notebook = read("release", path)
        filled_in = []
        for cell, source in zip(notebook.cells, read("source", path).cells, strict=True):
            if cell.metadata.get("nbgrader", {}).get("solution"):
                name = exercise_of(cell)
                assert "SOLUTION" not in cell.source
                assert ("NotImplementedError" in cell.source) == (not catalogue.find(name).bug)
                filled_in += (RIGHT | WRONG).get(name, solved)(cell, source)
            else:
                filled_in.append(cell)
        notebook.cells = filled_in
        nbformat.write(notebook, tmp_path / "submitted/student" / path.stem / path.name)

    nbgrader("autograde")
    marks = {}
    with Gradebook(f"sqlite:///{tmp_path / 'gradebook.db'}") as book:
        for path in CHAPTERS:
            for grade in book.find_submission_notebook(path.stem, path.stem, "student").grades:
                marks[grade.name.removeprefix("check-")] = grade.score
            for cell in read("autograded/student", path).cells:
                raised = [out for out in cell.get("outputs", []) if out.output_type == "error"]
                assert not raised or exercise_of(cell) in WRONG, cell.source
    names = [name for path in CHAPTERS for name in checks_in(path)]
    assert {*RIGHT, *WRONG} <= {*names}
    assert marks == {name: 0 if name in WRONG else 1 for name in names}
