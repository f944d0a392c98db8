"""Which `NameError`s get the advice to run the cells above."""

import nbformat
import pytest
from jupyter_client.manager import KernelManager

from coolant.command.kernels import KernelWithRestartHelp
from coolant.command.restart_help import made_above
from tests import ROOT


@pytest.mark.parametrize(
    ("first", "name", "expected"),
    [
        ("import coolant", "coolant", True),
        ("import coolant", "scale", True),
        ("import coolant", "scael", False),
        ("import coolant", "inner", False),
        ("import coolant", "below", False),
        ("import other", "scale", False),
    ],
)
def test_only_a_name_that_a_chapter_makes_further_up(tmp_path, first, name, expected):
    sources = [first, "unfinished(", "def scale():\n    inner = 1", name, "below = 1"]
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "chapter.ipynb")
    (tmp_path / "damaged.ipynb").write_bytes(b"\xff[")
    assert made_above(name, cells[3].id, tmp_path) == expected


def test_a_kernel_gets_the_help_and_runs_no_file_beside_the_notebook(tmp_path):
    for name in ("coolant", "restart_help", "runpy", "symtable"):
        (tmp_path / f"{name}.py").write_text("open('ran', 'w')")
    manager = KernelManager()
    manager.kernel_spec.argv = KernelWithRestartHelp().format_kernel_cmd()
    manager.kernel_spec.argv[manager.kernel_spec.argv.index("-f") + 1] = "{connection_file}"
    manager.start_kernel(cwd=tmp_path)
    client = manager.client()
    try:
        client.wait_for_ready(timeout=120)
        hooks = "[hook.__name__ for hook in get_ipython().events.callbacks['post_run_cell']]"
        asked = {"hooks": hooks, "names": "[name for name in dir() if name.islower()]"}
        reply = client.execute("", user_expressions=asked, reply=True, timeout=120)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    said = {
        key: it["data"]["text/plain"] for key, it in reply["content"]["user_expressions"].items()
    }
    assert "explain" in said["hooks"] and "explain" not in said["names"]
    assert not (tmp_path / "ran").exists()


def test_binder_gets_the_same_jupyterlab_settings_as_the_command():
    settings = "labconfig/default_setting_overrides.json"
    for_binder = (ROOT / ".jupyter" / settings).read_bytes()
    assert for_binder == (ROOT / "coolant" / "command" / settings).read_bytes()
