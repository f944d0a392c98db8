"""`coolant` on the second day."""

import os
import secrets
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from coolant.command.course_folder import hand_out

from .driver import Notebook, new_page
from .server import Server, free_port, private_environment, wait_for

pytestmark = pytest.mark.browser


def test_it_opens_the_chapter_saved_last_and_offers_no_news(browser, tmp_path):
    port, token, folder = free_port(), secrets.token_hex(), tmp_path / "course"
    hand_out(folder)
    saved = folder / "02_split_then_scale.ipynb"
    saved.write_bytes(saved.read_bytes() + b"\n")
    environment = os.environ | private_environment(tmp_path) | {"JUPYTER_TOKEN": token}
    next(tmp_path.rglob("notification.jupyterlab-settings")).unlink()  # as for a new learner
    command = [sys.executable, "-m", "coolant", "start", folder, "--no-browser", f"--port={port}"]
    server = Server(f"http://127.0.0.1:{port}", token, folder, "lab")
    with (tmp_path / "log").open("wb") as log:
        process = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
    try:
        wait_for(server, process, tmp_path / "log")
        page = new_page(browser)
        page.goto(f"{server.base}/?token={token}")
        expect(page.get_by_role("heading", name="Split, then scale").first).to_be_visible()
        Notebook(page).wait_for_kernel()
        expect(page.get_by_text("Jupyter news")).to_have_count(0)
        page.close()
    finally:
        process.terminate()
        process.wait()
