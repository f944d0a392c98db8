"""The `coolant` command, and the promise that a learner's work is never overwritten."""

import json
import os
from pathlib import Path

import pytest

import coolant
from coolant.command import course_folder, hub, launch, notebook_file, self_check
from coolant.command.main import main
from coolant.progress import save_pass
from tests import ROOT

FIRST, SECOND = "00_start_here.ipynb", "01_data_generator.ipynb"


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "мій курс 冷却"


def test_init_copies_every_notebook(folder, capsys):
    assert main(["init", str(folder)]) == 0
    published = sorted((ROOT / "notebooks").glob("*.ipynb"))
    assert [path.read_bytes() for path in sorted(folder.glob("*.ipynb"))] == [
        path.read_bytes() for path in published
    ]
    assert f"Copied {len(published)} of" in capsys.readouterr().out
    main(["init", str(folder)])
    assert "up to date" in capsys.readouterr().out


def test_a_folder_where_a_script_saved_a_pass_is_not_the_course(tmp_path, monkeypatch, capsys):
    (scripts := tmp_path / "scripts").mkdir()
    save_pass("scale", scripts)
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.chdir(scripts)
    assert main(["init"]) == 0
    assert (tmp_path / "coolant-course" / FIRST).exists() and not (scripts / FIRST).exists()
    assert main(["progress", str(scripts)]) == 0
    assert "passed 1 of" in capsys.readouterr().out


def test_it_starts_in_a_folder_that_it_cannot_write_to(folder, monkeypatch, capsys):
    def refuse(path):
        raise PermissionError(13, "Permission denied", str(path))

    main(["init", str(folder)])
    (folder / FIRST).unlink()
    (folder / SECOND).write_bytes((folder / SECOND).read_bytes() + b" ")
    opened = []
    monkeypatch.setattr(notebook_file, "replacing", refuse)
    monkeypatch.setattr(launch, "lab", lambda chapter, options: opened.append(chapter))
    assert main(["start", str(folder)]) == 0
    assert opened == [folder / SECOND]
    assert "Permission denied" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("words", "name", "options"),
    [
        ("--browser firefox", "coolant-course", ["--browser=firefox"]),
        ("--port 8890 --no-browser", "coolant-course", ["--port=8890", "--no-browser"]),
        ("start --no-browser mine", "mine", ["--no-browser"]),
        ("start --ServerApp.base_url /x mine -y", "mine", ["--ServerApp.base_url=/x", "-y"]),
    ],
)
def test_the_value_of_an_option_is_not_the_folder(words, name, options, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(launch, "lab", lambda *given: opened.append(given))
    assert main(words.split()) == 0
    assert opened == [(tmp_path / name / FIRST, options)]
    assert [path.name for path in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize(
    ("served", "first_page"),
    [("home", "coolant-course"), ("home/work", "coolant-course"), (".", "home/coolant-course")],
)
def test_on_a_hub_the_course_is_in_the_folder_that_is_served(
    served, first_page, tmp_path, monkeypatch
):
    monkeypatch.setattr(Path, "home", lambda: tmp_path / "home")
    monkeypatch.setattr(os, "environ", {"JUPYTERHUB_ROOT_DIR": str(tmp_path / served)})
    monkeypatch.setattr(os, "execvp", lambda *_: None)
    assert main(["hub"]) == 0
    assert os.environ["JUPYTERHUB_DEFAULT_URL"] == hub.FIRST_PAGE
    assert hub.chapter_address() == f"/lab/tree/{first_page}/{FIRST}"
    with (tmp_path / served / first_page / SECOND).open("ab") as file:
        file.write(b" ")  # saved while the server runs
    assert hub.chapter_address() == f"/lab/tree/{first_page}/{SECOND}"


def test_restore_keeps_every_old_copy(folder):
    main(["init", str(folder)])
    for chapter, work in [("1", b"monday"), (SECOND, b"tuesday")]:
        (folder / SECOND).write_bytes(work)
        assert main(["restore", chapter, str(folder)]) == 0
    versions = [path.read_bytes() for path in sorted(folder.glob("01_*"))]
    assert versions == [course_folder.originals()[1].read_bytes(), b"monday", b"tuesday"]


def test_mistakes_get_a_message_and_no_traceback(folder, tmp_path, capsys):
    (tmp_path / "file").touch()
    main(["init", str(tmp_path)])
    assert main(["restore", "99", str(tmp_path)]) == 1
    assert main(["restore", "00", str(folder)]) == 1
    assert main(["init", str(tmp_path / "file")]) == 1
    assert main(["import", str(tmp_path / "lost.json")]) == 1
    said = capsys.readouterr().err
    assert "lost.json: No such file" in said and "Errno" not in said
    assert "no chapter '99'" in said and "no course in" in said and "file" in said


def test_progress_lists_exercises_of_a_new_folder(folder, capsys):
    main(["init", str(folder)])
    assert main(["progress", str(folder)]) == 0
    assert "fit_scaler" in capsys.readouterr().out


def test_check_names_a_kernel_that_is_in_the_way(tmp_path, monkeypatch):
    (old := tmp_path / "kernels/python3/kernel.json").parent.mkdir(parents=True)
    old.write_text(json.dumps({"argv": [str(tmp_path / "gone")], "display_name": "Old"}))
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path))
    monkeypatch.setenv("JUPYTER_PREFER_ENV_PATH", "0")
    passed, sentence = self_check.kernel()
    assert not passed and f"{old} is in the way" in sentence


def test_check_passes_here(capsys):
    assert main(["check"]) == 0
    said = capsys.readouterr().out
    assert "0.024146" in said and "ready" in said


def test_check_names_a_wrong_number_a_missing_kernel_and_missing_widgets(monkeypatch, capsys):
    def no_kernel(**_):
        raise self_check.NoSuchKernel("python3")

    experiment = coolant.experiment
    monkeypatch.setattr(coolant, "experiment", lambda **_: experiment(epochs=3))
    monkeypatch.setattr(self_check, "run_kernel", no_kernel)
    monkeypatch.setattr(self_check, "jupyter_path", lambda *_: [])
    assert main(["check"]) == 1
    problems = [line for line in capsys.readouterr().out.splitlines() if line.startswith("PROBLEM")]
    for words in ("Training MSE", "ipykernel install", "jupyterlab_widgets"):
        assert any(words in line for line in problems)
