"""What must hold for every exercise and question of every chapter. Select one with `-k ch03`."""

import ast
import inspect
import json
import re
from functools import cache
from importlib import import_module

import pytest

from coolant.cells import checks_in
from coolant.exercises import catalogue
from coolant.exercises.declare import Right
from coolant.exercises.judge import judge
from docs.site.kernel.cells import needed, statements
from tests import ROOT
from tests.exercises.mutants import survivors

MODULES = catalogue.modules()
HOMES = [(key, name) for key in MODULES for name in catalogue.names_in(key)]
FOLDER = ROOT / "notebooks"
NOTEBOOKS = {path.stem.split("_")[0]: path for path in sorted(FOLDER.glob("*.ipynb"))}


def case(chapter, *name):
    marks = [pytest.mark.libraries] if chapter == "16" else []  # its checks need the real ones
    return pytest.param(chapter, *name, id="-".join([f"ch{chapter}", *name]), marks=marks)


every_exercise = pytest.mark.parametrize(("chapter", "name"), [case(*home) for home in HOMES])
every_notebook = pytest.mark.parametrize("chapter", [case(chapter) for chapter in NOTEBOOKS])


@cache
def code_of(chapter):
    cells = json.loads(NOTEBOOKS[chapter].read_bytes())["cells"]
    code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    return re.sub(r"(?m)^%.*", "", code)


def checked_in(chapter):
    return re.findall(r'(?m)^exercises\.check\("(\w+)", \1\)', code_of(chapter))


def run(statements, namespace):
    exec(compile(ast.Module(statements, []), "<notebook>", "exec"), namespace)
    return namespace


@every_exercise
def test_solution_and_another_right_answer_pass(chapter, name):
    exercise = catalogue.find(name)
    other = getattr(import_module(f"tests.exercises.answers.{MODULES[chapter].stem}"), name)
    assert inspect.getmodule(other).__name__.startswith("tests.exercises.answers")
    for function in (exercise.solution, other):
        verdict = judge(exercise, function)
        assert verdict.status == "passed", verdict


@every_exercise
def test_each_mistake_gets_its_own_diagnosis(chapter, name):
    exercise = catalogue.find(name)
    diagnoses = [mistake.diagnosis for mistake in exercise.mistakes]
    assert len(set(diagnoses)) == len(diagnoses) >= (1 if exercise.bug else 2)
    for mistake in exercise.mistakes:
        verdict = judge(exercise, mistake.function)
        assert verdict.status == "not right yet", (mistake, verdict)
        assert exercise.review or mistake.diagnosis.endswith((".", "?")), "a learner may see it"
        if exercise.review or exercise.probe:  # which has the words, and the mistake quotes them
            assert mistake.diagnosis in f"{verdict.finding} {verdict.diagnosis}", verdict
        else:
            assert verdict.diagnosis == mistake.diagnosis, (mistake, verdict)
        assert not re.search("NameError|could not be called", str(verdict)), verdict


@every_exercise
def test_is_complete_and_has_a_name_of_its_own(chapter, name):
    exercise = catalogue.find(name)
    assert [key for key, other in HOMES if other == name] == [chapter]
    assert len(list(exercise.cases())) >= (1 if exercise.review else 2)
    assert len(exercise.hints) >= 2
    assert not isinstance(exercise.returns, str)


@every_exercise
def test_no_array_in_a_case_has_two_sizes_alike(chapter, name):
    for case in catalogue.find(name).cases():
        for shape in (getattr(value, "shape", ()) for value in case):
            assert len(set(shape)) == len(shape), shape


@every_exercise
def test_every_mutant_that_changes_behaviour_fails(chapter, name):
    """A survivor needs a better case, or a place in `HARMLESS` beside the second answer."""
    answers = import_module(f"tests.exercises.answers.{MODULES[chapter].stem}")
    harmless = getattr(answers, "HARMLESS", {}).get(name, {})
    assert survivors(catalogue.find(name)) == set(harmless)


@every_exercise
def test_is_set_in_its_notebook(chapter, name):
    assert name in checked_in(chapter)


@every_notebook
def test_stubs_are_untouched_and_solutions_run_in_their_place(chapter):
    names, namespace, stubs = checked_in(chapter), {}, []
    assert len(names) == code_of(chapter).count("exercises.check(")
    assert len(names) >= 2 or chapter == "00"
    for statement in ast.parse(code_of(chapter)).body:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            run([statement], namespace)
        elif getattr(statement, "name", None) in names:
            exercise = catalogue.find(statement.name)
            stub = run([statement], namespace)[exercise.name]
            untouched = "not mended yet" if exercise.bug else "not attempted yet"
            assert judge(exercise, stub).status == untouched, exercise.name
            # As when a learner pastes it: only the notebook's imports and earlier answers exist.
            pasted = run(ast.parse(catalogue.solution_source(exercise)).body, namespace)
            assert inspect.signature(stub) == inspect.signature(pasted[exercise.name])
            verdict = judge(exercise, pasted[exercise.name])
            assert verdict.status == "passed", verdict
            stubs.append(exercise.name)
    assert stubs == names


@every_notebook
def test_only_the_cell_after_a_broken_program_may_fail_and_no_later_cell_needs_it(chapter):
    """It runs the learner's half-fixed code. Its tag lets Run All go on after an error."""
    cells = json.loads(NOTEBOOKS[chapter].read_bytes())["cells"]
    cells = [cell for cell in cells if cell["cell_type"] == "code"]
    sources = ["".join(cell["source"]) for cell in cells]
    for index in range(1, len(cells)):
        shows_symptom = any(catalogue.find(it.name).bug for it in checks_in(sources[index - 1]))
        assert ("raises-exception" in cells[index]["metadata"].get("tags", [])) == shows_symptom
        if shows_symptom:
            below = list(statements("\n".join(sources[index + 1 :]), "below"))
            assert not needed(list(statements(sources[index], "symptom")), below)


@pytest.mark.parametrize("chapter", [key for key in MODULES if key.isdigit()], ids="ch{}".format)
def test_questions_have_one_right_answer_and_explain_them_all(chapter):
    questions = catalogue.questions(chapter)
    assert 2 <= len(questions) <= 3
    for question in questions:
        assert sum(isinstance(answer, Right) for answer in question.answers) == 1
        assert len({answer.why for answer in question.answers if answer.why}) >= 2
        assert all(answer.why for answer in question.answers)
    assert f'exercises.quiz("{chapter}")' in code_of(chapter)
