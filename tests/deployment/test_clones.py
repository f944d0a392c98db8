"""The folders that nbgitpuller and Binder make: a clone, with the course in notebooks/."""

import os
import shutil
import sys

import nbformat
import pytest

from coolant.progress import save_pass

from .conftest import ROOT, run

pytestmark = pytest.mark.deployment

CHAPTER = "notebooks/02_split_then_scale.ipynb"
ANSWER = (
    'def scale(x, mu, sigma):\n    return (x - mu) / sigma\n\n\nexercises.check("scale", scale)'
)


def commit(repository):
    run("git", "add", ".", cwd=repository)
    teacher = ["-c", "user.name=Teacher", "-c", "user.email=teacher@example.org"]
    run("git", *teacher, "commit", "-m", "Publish", cwd=repository)


def rewrite(path, words, source):
    notebook = nbformat.read(path, as_version=4)
    next(cell for cell in notebook.cells if words in cell.source).source = source
    nbformat.write(notebook, path)


def coolant(*words, home, **environment):
    environment = os.environ | {"HOME": str(home), "USERPROFILE": str(home)} | environment
    return run(sys.executable, "-m", "coolant", *words, cwd=home, env=environment)


@pytest.fixture
def repository(tmp_path):
    for name in ("coolant", "notebooks"):
        shutil.copytree(ROOT / name, tmp_path / "published" / name)
    shutil.copy(ROOT / ".gitignore", tmp_path / "published")
    run("git", "init", "--initial-branch=main", cwd=tmp_path / "published")
    commit(tmp_path / "published")
    return tmp_path / "published"


def test_nbgitpuller_updates_a_worked_chapter(repository, tmp_path):
    from nbgitpuller import GitPuller

    def pull():
        list(GitPuller(str(repository), str(clone), branch="main").pull())

    clone = tmp_path / "home/coolant"
    pull()
    rewrite(clone / CHAPTER, "def scale(", ANSWER)
    save_pass("scale", clone / "notebooks")
    rewrite(repository / CHAPTER, "## What to remember", "A correction.")
    commit(repository)
    pull()
    merged = {cell.source for cell in nbformat.read(clone / CHAPTER, as_version=4).cells}
    assert {ANSWER, "A correction."} <= merged
    assert "passed 1 of" in coolant("progress", home=clone.parent)
    assert "_old_1" in coolant("restore", "02", home=clone.parent)
    assert (clone / CHAPTER).read_bytes() == (ROOT / CHAPTER).read_bytes()
    pull()
    assert len(list(clone.glob("notebooks/02*"))) == 2


def test_on_binder_the_home_is_the_clone_and_the_install(repository):
    binder = {"home": repository, "PYTHONPATH": str(repository)}
    rewrite(repository / CHAPTER, "def scale(", ANSWER)
    worked = (repository / CHAPTER).read_bytes()
    save_pass("scale", repository / "notebooks")
    assert "passed 1 of" in coolant("progress", **binder)
    coolant("restore", "02", **binder)
    assert (repository / CHAPTER).read_bytes() == (ROOT / CHAPTER).read_bytes()
    assert next(repository.glob("notebooks/02*_old_1.ipynb")).read_bytes() == worked


def test_on_binder_a_plain_server_starts_kernels_with_the_help_after_a_restart(tmp_path):
    shutil.copytree(ROOT / ".jupyter", tmp_path / ".jupyter")
    program = (
        "from jupyter_server.serverapp import ServerApp; app = ServerApp(); "
        "app.initialize([], find_extensions=False, new_httpserver=False); "
        "print(app.kernel_manager.pre_start_kernel(None, {})[0].format_kernel_cmd())"
    )
    environment = {name: text for name, text in os.environ.items() if "JUPYTER" not in name}
    environment |= {"HOME": str(tmp_path), "USERPROFILE": str(tmp_path)}
    assert "restart_help" in run(sys.executable, "-c", program, cwd=tmp_path, env=environment)
