"""Saving never harms the file that is there, and says what to do if that file is locked."""

import errno
import os

import pytest

import coolant
from coolant.files import free_path, replacing, set_aside


def save_bytes(path):
    with replacing(path) as file:
        file.write(b"new")


def save_a_run(path):
    coolant.experiment(epochs=0).save(path)


@pytest.mark.parametrize("change", [save_bytes, save_a_run, set_aside])
def test_a_file_that_windows_holds_open_is_named_and_left_whole(change, tmp_path, monkeypatch):
    def refuse(source, target):
        raise PermissionError(errno.EACCES, "Access is denied", str(source), 5, str(target))

    path = tmp_path / "run.npz"
    save_a_run(path)
    before = path.read_bytes()
    monkeypatch.setattr(os, "replace", refuse)
    monkeypatch.setattr(os, "rename", refuse)
    with pytest.raises(PermissionError, match="close it there and try again") as caught:
        change(path)
    assert caught.value.filename == str(path)
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes() == before


def test_a_save_that_is_interrupted_leaves_the_old_file_and_no_draft(tmp_path):
    path = tmp_path / "mine.csv"
    path.write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes() == b"old"


def test_every_earlier_file_is_kept(tmp_path):
    for content in ("monday", "tuesday"):
        (tmp_path / "marks.csv").write_text(content)
        set_aside(tmp_path / "marks.csv")
    kept = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert kept == {"marks-earlier-1.csv": "monday", "marks-earlier-2.csv": "tuesday"}


def test_a_free_name_is_free_with_each_ending(tmp_path):
    (tmp_path / "model.npz").touch()
    (tmp_path / "model-2.html").touch()
    assert free_path(tmp_path / "model.npz", ".html").name == "model-3.npz"
