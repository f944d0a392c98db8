"""Chapters as nbgrader assignments."""

import re
import shutil
import subprocess
import sys

import nbformat
import pytest

from coolant import exercises
from coolant.exercises.assignment import CHECK, as_assignment, write_assignments
from tests import ROOT

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
CHAPTER = next(path for path in NOTEBOOKS if path.name.startswith("02"))


def checks_in(path):
    return CHECK.findall("\n".join(cell.source for cell in nbformat.read(path, 4).cells))


GRADED = list(filter(checks_in, NOTEBOOKS))


def in_role(notebook, role):
    return [cell for cell in notebook.cells if cell.metadata.get("nbgrader", {}).get(role)]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_each_exercise_gets_an_answer_cell_and_a_mark_and_nothing_is_revealed(path):
    chapter = nbformat.read(path, as_version=4)
    names = checks_in(path)
    assignment = as_assignment(chapter)
    nbformat.validate(assignment)
    assert [CHECK.fullmatch(cell.source)[1] for cell in in_role(assignment, "grade")] == names
    answers = "\n".join(cell.source for cell in in_role(assignment, "solution"))
    compile(answers, path.name, "exec")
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


@pytest.mark.deployment
@pytest.mark.parametrize("path", GRADED, ids=lambda path: path.stem)
def test_nbgrader_gives_full_marks_and_none(path, tmp_path):
    from nbgrader.api import Gradebook

    def nbgrader(*arguments):
        command = [sys.executable, "-m", "nbgrader", *arguments, path.stem]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        assert "No nbgrader_config.py" not in done.stderr and "Timeout" not in done.stderr

    write_assignments([path], tmp_path)
    nbgrader("generate_assignment")
    students = {"solved": "source", "untouched": "release"}
    if path == CHAPTER:
        students["lent"] = "release"
    for student, stage in students.items():
        folder = tmp_path / "submitted" / student / path.stem
        shutil.copytree(tmp_path / stage / path.stem, folder)
        notebook = nbformat.read(folder / path.name, as_version=4)
        for cell in in_role(notebook, "solution"):
            name = cell.metadata.nbgrader.grade_id.removeprefix("answer-")
            assert ("BEGIN SOLUTION" in cell.source) == (stage == "source")
            if student == "lent":
                cell.source = f'{name} = exercises.reveal("{name}")'
        nbformat.write(notebook, folder / path.name)

    nbgrader("autograde")
    with Gradebook(f"sqlite:///{tmp_path / 'gradebook.db'}") as book:
        marks = {each.student.id: each.score for each in book.assignment_submissions(path.stem)}
    assert marks == dict.fromkeys(students, 0) | {"solved": len(checks_in(path))}
    graded = nbformat.read(tmp_path / "autograded/solved" / path.stem / path.name, as_version=4)
    outputs = [output for cell in graded.cells for output in cell.get("outputs", [])]
    assert not [output for output in outputs if output.output_type == "error"]
