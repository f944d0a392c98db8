"""The store of a learner's state."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from coolant import progress
from coolant.views import folded
from tests import FIXTURES

TARGETS = [21.5, 19.25, 30.0]


@pytest.fixture
def store(tmp_path):
    return tmp_path / progress.FOLDER


def test_the_files_of_version_1_open_and_are_what_we_write(store):
    progress.save_pass("scale")
    progress.keep("lab", {"hidden": 8})
    progress.count_look(TARGETS)
    for pattern, kind in {"scale.*": "progress", "kept-*": "kept", "look-*": "look"}.items():
        (path,), fixture = store.glob(pattern), FIXTURES / f"{kind}-v1.json"
        assert json.loads(path.read_bytes()) == json.loads(fixture.read_bytes())
        shutil.copyfile(fixture, path)
    assert progress.has_passed("scale")
    assert (progress.kept("lab"), progress.looks(TARGETS)) == ({"hidden": 8}, 1)


@pytest.mark.parametrize("damage", [b"", b"\xff\x00{", b"[1]", b'{"format": 1}'])
def test_a_damaged_file_costs_one_pass_and_mends(store, damage):
    for name in ("scale", "unscale"):
        progress.save_pass(name)
    (store / "scale.json").write_bytes(damage)
    assert (progress.has_passed("scale"), progress.has_passed("unscale")) == (False, True)
    assert progress.save_pass("scale")
    assert progress.has_passed("scale")


def test_nothing_is_written_into_the_install_and_looks_still_count(monkeypatch, tmp_path):
    monkeypatch.setattr(progress, "INSTALL", tmp_path.parent.resolve())
    assert not progress.save_pass("scale")
    assert [progress.count_look(TARGETS) for _ in range(2)] == [1, 2]
    assert not list(tmp_path.iterdir())


def test_looks_at_the_same_time_are_all_counted():
    with ThreadPoolExecutor(10) as pool:
        list(pool.map(progress.count_look, 20 * [TARGETS]))
    assert (progress.looks(TARGETS[::-1]), progress.looks(TARGETS[:2])) == (20, 0)


def test_folded_text_stays_text():
    html = folded("<b>", "<i>\n2")._repr_html_()
    assert html.startswith("<details><summary")
    assert "&lt;b&gt;" in html
    assert "&lt;i&gt;\n2" in html
