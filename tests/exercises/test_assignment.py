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


def test_a_class_keeps_its_given_methods_and_gets_a_solution_in_each_blank_one():
    chapter = nbformat.read(next(path for path in NOTEBOOKS if path.name.startswith("15")), 4)
    (cell,) = (it for it in as_assignment(chapter).cells if "class Logged" in it.source)
    assert cell.source.count("### BEGIN SOLUTION") == 2
    exec(cell.source, names := {})
    assert exercises.is_right("Logged", names["Logged"])


def test_an_instructors_changes_are_kept(tmp_path):
    assert write_assignments([CHAPTER], tmp_path)[0].endswith(f" {len(checks_in(CHAPTER))} marks.")
    assert write_assignments([CHAPTER], tmp_path)[0].endswith("is up to date.")
    source = tmp_path / "source" / CHAPTER.stem / CHAPTER.name
    source.write_bytes(b"mine")
    assert write_assignments([CHAPTER], tmp_path)[0].startswith("Kept your")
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
    name = cell.metadata.nbgrader.grade_id.removeprefix("answer-")
    cell.source = f'{name} = exercises.reveal("{name}")'
    return [cell]


def with_forward(body):
    def answer(cell, source):
        if cell.metadata.nbgrader.grade_id == "answer-forward":
            source.source = f"def forward(z, w, b, v, c):\n    {body}"
        return [source]

    return answer


# For each student: how they fill in an answer cell, and how many marks that loses. None is all.
CLASSES = {
    "03": {
        "a-copied": (copied, 0),
        "endless": (with_forward("while True:\n        z = z"), 1),
        "syntax": (with_forward("return (z"), 1),
        "untouched": (untouched, None),
    },
    "10": {"solved": (solved, 0)},
    "15": {"lent": (lent, None), "solved": (solved, 0)},
}


@pytest.mark.deployment
@pytest.mark.parametrize("chapter", CLASSES)
def test_nbgrader_takes_one_mark_for_each_unsolved_exercise(chapter, tmp_path):
    from nbgrader.api import Gradebook

    (path,) = (path for path in NOTEBOOKS if path.name.startswith(chapter))

    def nbgrader(*arguments):
        command = [sys.executable, "-m", "nbgrader", *arguments, path.stem]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        assert "No nbgrader_config.py" not in done.stderr and "Timeout" not in done.stderr

    def read(*stage):
        return nbformat.read(tmp_path.joinpath(*stage, path.stem, path.name), as_version=4)

    write_assignments([path], tmp_path)
    nbgrader("generate_assignment")
    for cell in in_role(read("release"), "solution"):
        exercise = catalogue.find(cell.metadata.nbgrader.grade_id.removeprefix("answer-"))
        assert "SOLUTION" not in cell.source
        assert ("raise NotImplementedError" in cell.source) == (not exercise.bug)

    for student, (answer, _) in CLASSES[chapter].items():
        notebook = read("release")
        filled_in = []
        for cell, source in zip(notebook.cells, read("source").cells, strict=True):
            is_answer = cell.metadata.get("nbgrader", {}).get("solution")
            filled_in += answer(cell, source) if is_answer else [cell]
        notebook.cells = filled_in
        folder = tmp_path / "submitted" / student / path.stem
        shutil.copytree(tmp_path / "release" / path.stem, folder)
        nbformat.write(notebook, folder / path.name)

    nbgrader("autograde")
    with Gradebook(f"sqlite:///{tmp_path / 'gradebook.db'}") as book:
        marks = {each.student.id: each.score for each in book.assignment_submissions(path.stem)}
    full = len(checks_in(path))
    for student, (_, lost) in CLASSES[chapter].items():
        assert marks[student] == (0 if lost is None else full - lost), student
        if lost == 0:
            graded = read("autograded", student).cells
            outputs = [output for cell in graded for output in cell.get("outputs", [])]
            assert not [output for output in outputs if output.output_type == "error"]
