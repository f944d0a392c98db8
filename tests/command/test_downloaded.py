"""The drafts, edited cells, looks and settings in a download from the site."""

import json

import nbformat

from coolant import progress
from coolant.command.course_folder import hand_out
from coolant.command.main import main
from tests import ROOT

DOWNLOAD = ROOT / "tests/fixtures/answers-v2.json"


def test_looks_count_once_and_the_folders_own_settings_stay(tmp_path):
    progress.keep("lab", {"seed": 3}, tmp_path)
    for _ in range(2):
        assert main(["import", str(DOWNLOAD), str(tmp_path)]) == 0
    assert len([*tmp_path.glob(".coolant-progress/look-*")]) == 2
    assert progress.kept("choice", tmp_path)["settings"]["seed"] == 40
    assert progress.kept("lab", tmp_path) == {"seed": 3}
    assert progress.has_passed("scale", tmp_path)


def test_a_note_of_another_name_or_kind_is_left_out(tmp_path, capsys):
    notes = {"kept-other": {"format": "coolant-kept"}, "kept-lab": {"format": "coolant-look"}}
    (tmp_path / "a.json").write_text(
        json.dumps(json.loads(DOWNLOAD.read_bytes()) | {"notes": notes})
    )
    assert main(["import", str(tmp_path / "a.json"), str(tmp_path / "course")]) == 0
    assert "settings taken in: 0 of 2" in capsys.readouterr().out
    assert not [*tmp_path.rglob("kept-*")]


def test_a_stored_download_with_a_draft_and_an_edited_cell_opens_whole(tmp_path):
    assert main(["import", str(DOWNLOAD.with_name("answers-v2-cells.json")), str(tmp_path)]) == 0
    scaling = (tmp_path / "02_split_then_scale.ipynb").read_text(encoding="utf-8")
    assert "return x / sigma - mu / sigma" in scaling
    assert "experiment(hidden=3)" in (tmp_path / "00_start_here.ipynb").read_text(encoding="utf-8")


def take_in_twice(folder, **parts):
    path = folder / "a.json"
    path.write_text(json.dumps(json.loads(DOWNLOAD.read_bytes()) | parts))
    for _ in range(2):
        assert main(["import", str(path), str(folder)]) == 0


def test_a_later_draft_goes_below_the_answer(tmp_path):
    answer = {"code": "def scale(): return 1", "draft": "def scale(): return 2", "passed": True}
    take_in_twice(tmp_path, answers={"scale": answer})
    cells = nbformat.read(tmp_path / "02_split_then_scale.ipynb", 4).cells
    (place,) = (place for place, cell in enumerate(cells) if answer["draft"] in cell.source)
    assert cells[place].cell_type == "markdown"
    assert cells[place - 1].source.startswith(answer["code"])


def test_an_edited_cell_replaces_only_a_cell_that_is_as_published(tmp_path, capsys):
    hand_out(tmp_path)
    path = tmp_path / "00_start_here.ipynb"
    notebook = nbformat.read(path, 4)
    untouched, changed, *_ = (cell for cell in notebook.cells if cell.cell_type == "code")
    changed.source = "mine = 0"
    nbformat.write(notebook, path)
    edits = {
        f"00_start_here/{untouched.id}": "first = 1",
        f"00_start_here/{changed.id}": "second = 2",
        "00_start_here/gone": "third = 3",
        "no_chapter/cell": "fourth = 4",
    }
    take_in_twice(tmp_path, cells=edits)
    nbformat.validate(json.loads(path.read_bytes()))
    sources = [cell.source for cell in nbformat.read(path, 4).cells]
    assert len(sources) == len(notebook.cells) + 2
    assert sources[notebook.cells.index(untouched)] == "first = 1"
    assert "second = 2" in sources[sources.index("mine = 0") + 1]
    assert "third = 3" in sources[-1]
    assert "Left out your edit of no_chapter/cell" in capsys.readouterr().out
