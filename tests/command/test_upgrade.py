"""A newer edition reaches every chapter, and a learner's work comes along."""

import json
import os
import shutil
import zipfile
from itertools import count
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from coolant.command import course_folder, course_record, merge, notebook_file
from coolant.command.course_folder import hand_out, originals, stopped_in
from coolant.command.main import main
from coolant.exercises.record import passes
from coolant.progress import has_passed, kept
from tests import FIXTURES, NOTEBOOKS

FIRST, SECOND = "00_start_here.ipynb", "01_data_generator.ipynb"


def stub(name, body="..."):
    return f'def {name}(x):\n    {body}\n\n\nexercises.check("{name}", {name})'


def write(path, **sources):
    cells = [
        (new_markdown_cell if source.startswith("#") else new_code_cell)(source, id=key)
        for key, source in sources.items()
    ]
    nbformat.write(new_notebook(cells=cells), path)


def read(path):
    nbformat.validate(json.loads(path.read_bytes()))
    return nbformat.read(path, as_version=4)


def sources(path):
    return [cell.source for cell in read(path).cells if not cell.source.startswith("Updated")]


def chapter(folder, key):
    return folder / next(path.name for path in originals() if path.name.startswith(key))


@pytest.fixture
def release(tmp_path, monkeypatch):
    """A course of two notebooks, which a test may rewrite to play an upgrade."""
    paths = [tmp_path / FIRST, tmp_path / SECOND]
    write(paths[0], title="# One", size="H = 6", a=stub("a"), end="# End")
    write(paths[1], title="# Two", b=stub("b"))
    monkeypatch.setattr(course_folder, "originals", lambda: paths)
    return paths


@pytest.fixture
def folder(tmp_path, release):
    hand_out(tmp_path / "мій курс 冷却")
    return tmp_path / "мій курс 冷却"


@pytest.fixture
def released(tmp_path):
    """Made by the first release's `coolant init`, then worked in. All but 00 were saved."""
    zipfile.ZipFile(FIXTURES / "course-folder-v1.zip").extractall(tmp_path / "old")
    return tmp_path / "old"


@pytest.fixture
def second_release(tmp_path):
    """Made by version 2.0.0, with every exercise answered and cells of their own in 05."""
    zipfile.ZipFile(FIXTURES / "course-folder-v2.zip").extractall(tmp_path / "old")
    return tmp_path / "old"


def test_a_folder_of_the_first_release_is_upgraded(released):
    before = {path.name: path.read_bytes() for path in released.glob("*.ipynb")}
    own = [source for source in sources(chapter(released, "04")) if 'print("my ' in source]
    said = "\n".join(hand_out(released))
    for original in originals():
        theirs = released / original.name
        if original.name.startswith(("02", "04", "05", "capstone")):
            assert theirs.with_stem(f"{theirs.stem}_old_1").read_bytes() == before[theirs.name]
            assert {cell.id for cell in read(original).cells} < {c.id for c in read(theirs).cells}
        elif original.name != SECOND:  # which gets an answer from the old capstone
            assert theirs.read_bytes() == original.read_bytes()
    worked = "".join(sources(chapter(released, "02")))
    assert "sub(x, mu) / sigma  # mine" in worked
    assert "My note: σ comes from the **training** rows." in worked
    assert len(own) == 2 and set(own) <= set(sources(chapter(released, "04"))), "untouched"
    assert "If an import fails" in read(chapter(released, "04")).cells[1].source
    assert "`import matplotlib.pyplot as plt` is rewritten" in said
    assert "from memory" in "".join(sources(released / SECOND))
    assert f"outlet_temperature moves to {SECOND}" in said
    assert has_passed("scale", released)
    assert hand_out(released)[1:] == ["Every notebook is up to date."]


@pytest.mark.parametrize("has_record", [True, False], ids=["coolant", "nbgitpuller"])
def test_every_answer_of_the_second_release_comes_along(second_release, has_record):
    names = {path.stem for path in second_release.glob(".coolant-progress/*.json")}
    names = {name for name in names if "-" not in name}  # not the looks and the settings
    if not has_record:
        (second_release / course_record.NAME).unlink()
    hand_out(second_release)
    cells = [cell for path in originals() for cell in read(second_release / path.name).cells]
    today = merge.exercises_in(cells)
    retired = names - today.keys()
    assert len(names) == 60 and retired <= course_folder.PAST["retired"].keys()
    for name in names:
        (answer,) = (cell for cell in cells if f"# my {name}\n" in cell.source)
        assert answer.cell_type == "code" and has_passed(name, second_release)
        assert answer is today[name] if name in today else "check(" not in answer.source
    ours = sum(len(read(path).cells) for path in originals())
    notes = sum(cell.source.startswith("Updated") for cell in cells)
    assert len(cells) == ours + notes + len(retired) + 3
    assert kept("lab", second_release)["hidden"] == 8
    assert hand_out(second_release)[1:] == ["Every notebook is up to date."]


def test_run_all_goes_on_past_an_import_that_no_longer_works(second_release):
    hand_out(second_release)
    notebook = read(chapter(second_release, "05"))
    notebook.cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    ours = sources(chapter(NOTEBOOKS, "05"))
    theirs = [cell for cell in notebook.cells if cell.source not in ours]
    notebook.cells = [notebook.cells[0], *theirs]  # nbval runs the course's own cells
    NotebookClient(notebook, resources={"metadata": {"path": second_release}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [it.ename for it in outputs if it.output_type == "error"] == ["ModuleNotFoundError"]
    assert "my run 0.0" in json.dumps(outputs)


def test_a_retired_name_is_never_used_again(tmp_path):
    in_use = {name for exercises in passes(tmp_path).values() for name in exercises}
    assert in_use.isdisjoint(course_folder.PAST["retired"])


def test_work_is_carried_through_two_editions(folder, release):
    mine = {"title": "# One", "size": "H = 9", "a": stub("a", "return x"), "own": "a(H)"}
    write(folder / FIRST, **mine, end="# End, and my words")
    assert hand_out(folder)[1:] == ["Every notebook is up to date."]
    for edition in ("2", "3"):
        write(release[0], title="# One", size="H = 6", a=stub("a"), end=f"# End {edition}")
        said = "\n".join(hand_out(folder))
        assert sources(folder / FIRST) == [*mine.values(), f"# End {edition}"]
        assert ("`# End, and my words` is rewritten" in said) == (edition == "2")
    assert "my words" in (folder / "00_start_here_old_1.ipynb").read_text()
    assert "my words" in (folder / FIRST).read_text(), "the notebook names it too"


def test_another_problem_takes_no_old_places(folder, release):
    write(folder / SECOND, title="# Two", own="# Mine", b=stub("b", "return 1"))
    write(release[1], title="# Another problem", b=stub("c"))
    assert "b is retired" in "\n".join(hand_out(folder))
    assert sources(folder / SECOND) == [
        "# Another problem",
        stub("c"),
        "# Mine",
        "def b(x):\n    return 1",
    ]


@pytest.mark.parametrize("answer", ["def a(x):\n    return 1", stub("a", "return (")])
def test_an_unfinished_answer_or_one_without_its_check_is_carried(folder, release, answer):
    write(folder / FIRST, title="# One", size="H = 6", a=answer, end="# End")
    write(release[0], title="# New", renamed=stub("a"))
    hand_out(folder)
    carried = sources(folder / FIRST)[1]
    assert carried.startswith(answer) and carried.count('check("a", a)') == 1


def test_a_learner_is_told_where_an_answer_went(folder, release):
    write(folder / FIRST, title="# One", size="H = 6", a=stub("a", "return H"), end="# End")
    write(release[0], title="# One", size="H = 6", end="# New end")
    write(release[1], title="# Two", b=stub("b"), a=stub("a"))
    said = "\n".join(hand_out(folder))
    for words in (said, read(folder / FIRST).cells[1].source):
        assert f"Your answer to a moves to {SECOND}." in words
    assert sources(folder / SECOND)[-1] == stub("a", "return H")


def test_exercises_change_places_and_a_kill_at_any_write_loses_nothing(folder, release, tmp_path):
    write(folder / FIRST, title="# One", size="H = 6", a=stub("a", "return 1"), end="# End")
    write(folder / SECOND, title="# Two", b=stub("b", "return 2"))
    write(release[0], title="# One", size="H = 6", b=stub("b"), end="# End")
    write(release[1], title="# Two", a=stub("a"))
    real = notebook_file.replacing
    for survived in count():
        copy, writes = shutil.copytree(folder, tmp_path / str(survived)), count(survived, -1)

        def dying(path, writes=writes):
            if not next(writes):
                raise SystemExit
            return real(path)

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(notebook_file, "replacing", dying)
            try:
                hand_out(copy)
                break
            except SystemExit:
                pass
        hand_out(copy)
        assert sources(copy / FIRST) == ["# One", "H = 6", stub("b", "return 2"), "# End"]
        assert sources(copy / SECOND) == ["# Two", stub("a", "return 1")]
        assert len(list(copy.glob("*_old_*"))) == 2
    assert survived >= 8


WRONG_VALUES = [None, 3, "", "../elsewhere", [], [3], [[]], [{}], [{"a": []}], {"a": 3}, {"a": "x"}]


def damaged_copies(stored):
    """`stored` with each of its parts in turn, at any depth, missing or of a wrong value."""
    yield from WRONG_VALUES
    if isinstance(stored, dict):
        for key, part in stored.items():
            yield {other: stored[other] for other in stored if other != key}
            yield from (stored | {key: damaged} for damaged in damaged_copies(part))
    elif isinstance(stored, list) and stored:
        yield from ([*stored[:-1], damaged] for damaged in damaged_copies(stored[-1]))


def test_no_damage_to_the_record_stops_an_upgrade_or_loses_work(folder, release, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)
    path = folder / course_record.NAME
    records = [json.dumps(each).encode() for each in damaged_copies(json.loads(path.read_bytes()))]
    records += [b"", b"\xff\xfe\x00", path.read_bytes()[:100], b"[" * 100_000]
    mine = {"title": "# One", "size": "H = 9", "a": stub("a", "return 1"), "own": "a(H)"}
    write(folder / FIRST, **mine, end="# End")
    worked = (folder / FIRST).read_bytes()
    write(release[0], title="# One", size="H = 6", a=stub("a"), end="# New end")
    for record in records:
        path.write_bytes(record)
        (folder / FIRST).write_bytes(worked)
        assert stopped_in(folder) == folder / FIRST
        said = "".join(hand_out(folder))
        assert "out of date" not in said, record
        now = {merge.text(cell) for cell in notebook_file.read(folder / FIRST)["cells"]}
        assert {mine["a"], mine["own"]} <= now, record
        assert "H = 9" in now or "`H = 9` is rewritten" in said, record
    assert (folder / "00_start_here_old_1.ipynb").read_bytes() == worked


@pytest.mark.parametrize("chapter", ["", "../elsewhere/00_start_here.ipynb", "gone.ipynb"])
def test_a_record_that_names_no_chapter_opens_the_first(folder, chapter):
    (folder / course_record.NAME).write_text(json.dumps({"stopped_in": chapter}))
    assert stopped_in(folder) == folder / FIRST


def test_a_folder_in_the_place_of_the_record_is_named(folder):
    (folder / course_record.NAME).unlink()
    (folder / course_record.NAME).mkdir()
    assert course_record.NAME in hand_out(folder)[-1]


def test_no_damage_to_a_notebook_stops_an_upgrade_or_loses_the_file(folder, release, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)
    write(folder / FIRST, title="# One", size="H = 6", end="# End", a=stub("a", "return 1"))
    stored = json.loads((folder / FIRST).read_bytes())
    stored["cells"][-1]["metadata"]["tags"] = ["mine"]
    write(release[0], title="# New", a=stub("a"))
    for damaged in damaged_copies(stored):
        content = json.dumps(damaged).encode()
        (folder / FIRST).write_bytes(content)
        assert "out of date" not in "".join(hand_out(folder)), content
        if b"return 1" in content:
            assert content in [path.read_bytes() for path in folder.glob("00_*")]
        for copy in folder.glob("*_old_*"):
            copy.unlink()
    (folder / FIRST).write_bytes(b"my work")
    assert "coolant restore 00" in hand_out(folder)[1]
    assert (folder / FIRST).read_bytes() == b"my work"


def test_an_answer_that_cannot_move_is_reported_and_stays_in_the_old_file(folder, release):
    write(folder / FIRST, title="# One", size="H = 6", a=stub("a", "return H"), end="# End")
    (folder / SECOND).write_bytes(b"damaged")
    write(release[0], title="# One", size="H = 6", end="# New end")
    write(release[1], title="# Two", a=stub("a"))
    assert "Left out your answer to a." in hand_out(folder)[-1]
    assert "return H" in (folder / "00_start_here_old_1.ipynb").read_text()


def test_a_version_1_record_still_marks_untouched_notebooks(folder, release):
    shutil.copy(FIXTURES / "course-v1.json", folder / course_record.NAME)
    (folder / FIRST).write_bytes(b"first edition")
    hand_out(folder)
    assert (folder / FIRST).read_bytes() == release[0].read_bytes()


def test_a_version_2_record_knows_its_edition_and_its_last_chapter(folder, release):
    shutil.copy(FIXTURES / "course-v2.json", folder / course_record.NAME)
    write(release[0], title="# New")
    assert "written nothing" in hand_out(folder)[1]
    assert stopped_in(folder).name == SECOND


def test_the_glossary_is_handed_out_and_updated_unless_changed(folder, tmp_path):
    for edition, expected in [("one", "one"), ("two", "two"), ("three", "mine")]:
        (tmp_path / "glossary.md").write_text(edition)
        if expected == "mine":
            (folder / "glossary.md").write_text("mine")
        hand_out(folder)
        assert (folder / "glossary.md").read_text() == expected


def test_the_last_chapter_saved_is_remembered_through_upgrades(folder, release):
    assert stopped_in(folder).name == FIRST
    write(folder / SECOND, title="# Two", b=stub("b"), empty="")
    write(release[0], title="# New")
    write(release[1], title="# Newer", b=stub("b"))
    for _ in range(2):
        hand_out(folder)
        assert stopped_in(folder).name == SECOND
    write(folder / FIRST, title="# New", own="1")
    assert stopped_in(folder).name == FIRST


def test_import_fills_empty_exercises_and_never_replaces_an_answer(released, capsys):
    for _ in range(2):
        assert main(["import", str(FIXTURES / "answers-v1.json"), str(released)]) == 0
    cells = sources(chapter(released, "02"))
    (other,) = (place for place, source in enumerate(cells) if "on the site" in source)
    assert "# mine" in cells[other - 1] and cells[other].startswith("Your other answer")
    assert cells[-1].endswith("return z * sigma"), "the answer to a retired exercise"
    assert "Kept your scale" in capsys.readouterr().out


def test_import_puts_a_class_in_the_place_of_its_stub(tmp_path):
    code = "class Logged:\n    pass"
    stored = json.loads((FIXTURES / "answers-v1.json").read_bytes())
    answers = {"answers": {"Logged": {"code": code, "passed": False}}}
    (tmp_path / "a.json").write_text(json.dumps(stored | answers))
    assert main(["import", str(tmp_path / "a.json"), str(tmp_path / "new")]) == 0
    cells = sources(chapter(tmp_path / "new", "15"))
    assert f'{code}\n\n\nexercises.check("Logged", Logged)' in cells


def test_import_in_a_clone_goes_to_the_folder_that_coolant_opens(tmp_path, monkeypatch):
    clone = shutil.copytree(NOTEBOOKS, tmp_path / "clone" / "notebooks").parent
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.chdir(clone)
    assert main(["import", str(FIXTURES / "answers-v1.json")]) == 0
    assert has_passed("scale", tmp_path / "coolant-course")
    assert not has_passed("scale", clone / "notebooks")


def test_import_keeps_a_retired_answer_and_a_notebook_of_an_older_format(folder, monkeypatch):
    monkeypatch.setitem(course_folder.PAST, "retired", {"gone": FIRST})
    notebook = read(folder / FIRST)
    notebook.nbformat_minor = 4
    for cell in notebook.cells:
        del cell["id"]
    nbformat.write(notebook, folder / FIRST)
    course_folder.take_in({"gone": stub("gone", "return 1")}, folder)
    assert sources(folder / FIRST)[-1] == "def gone(x):\n    return 1"


def test_import_makes_the_course_and_keeps_passes(tmp_path):
    assert main(["import", str(FIXTURES / "answers-v1.json"), str(tmp_path / "new")]) == 0
    assert has_passed("scale", tmp_path / "new") and not has_passed("unscale", tmp_path / "new")
    assert 'exercises.check("scale", scale)' in next(
        source for source in sources(chapter(tmp_path / "new", "02")) if "on the site" in source
    )


@pytest.mark.parametrize("change", [{"version": 3}, {"answers": {"a": {"code": 1}}}, {"format": 0}])
def test_import_refuses_another_file_and_writes_nothing(tmp_path, change, capsys):
    stored = json.loads((FIXTURES / "answers-v1.json").read_bytes())
    (tmp_path / "a.json").write_text(json.dumps(stored | change))
    assert main(["import", str(tmp_path / "a.json"), str(tmp_path / "new")]) == 1
    assert "not a file of answers" in capsys.readouterr().err
    assert not (tmp_path / "new").exists()
