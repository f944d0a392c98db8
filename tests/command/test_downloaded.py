"""The looks and the settings in a download from the site."""

import json

from coolant import progress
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
