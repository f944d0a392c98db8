"""`coolant` on the second day."""

import json
import os
import secrets
import sys

import pytest
from playwright.sync_api import expect

from coolant.command.course_folder import hand_out

from .driver import Notebook, new_page
from .server import Server, free_port, private_environment, running

pytestmark = pytest.mark.browser

CHAPTER = "01_data_generator.ipynb"
PLACE = "coolant_stopped_at"


@pytest.fixture
def second_day(tmp_path):
    """The server that `coolant` starts, for a learner who stopped at `make_rows` in chapter 01."""
    folder = tmp_path / "course"
    hand_out(folder)
    notebook = json.loads((folder / CHAPTER).read_bytes())
    notebook["metadata"][PLACE] = cell_with("def make_rows", notebook)["id"]
    (folder / CHAPTER).write_text(json.dumps(notebook))

    port = free_port()
    server = Server(f"http://127.0.0.1:{port}", secrets.token_hex(), folder, "lab")
    environment = os.environ | private_environment(tmp_path) | {"JUPYTER_TOKEN": server.token}
    next(tmp_path.rglob("notification.jupyterlab-settings")).unlink()  # as for a new learner
    command = [sys.executable, "-m", "coolant", "start", folder, "--no-browser", f"--port={port}"]
    command.append("--ServerApp.jpserver_extensions=jupyter_lsp=False")  # it slows the start
    with running(server, command, environment, tmp_path / "log"):
        yield server


def cell_with(code, notebook):
    return next(cell for cell in notebook["cells"] if code in "".join(cell["source"]))


def test_it_opens_where_the_learner_stopped_and_run_all_does_not_move_that(browser, second_day):
    page = new_page(browser)
    page.goto(f"{second_day.base}/?token={second_day.token}")
    nb = Notebook(page).wait_for_kernel()
    marked = page.locator(".coolant-bookmark.jp-mod-active")
    expect(marked).to_contain_text("def make_rows")
    expect(marked).to_be_in_viewport()
    assert "You stopped here" in marked.evaluate("e => getComputedStyle(e, '::before').content")
    expect(page.get_by_text("Jupyter news")).to_have_count(0)

    nb.cells.nth(nb.index_of("def outlet_temperature")).locator(".cm-content").first.click()
    page.locator(".lm-MenuBar-itemLabel:text-is('Run')").click()
    page.locator(".lm-Menu-item[data-command='runmenu:run-all']").click()
    expect(page.locator(".jp-Notebook .jp-Cell").last).to_contain_class("jp-mod-active")
    nb.save()
    page.close()
    saved = json.loads((second_day.root / CHAPTER).read_bytes())
    assert saved["metadata"][PLACE] == cell_with("def outlet_temperature", saved)["id"]
