"""A real JupyterHub on loopback, with the configuration that the course ships."""

import os
import secrets
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest

from ..browser.driver import Notebook, new_page
from ..browser.server import Server, free_port, private_environment, wait_for
from .conftest import ROOT, Install

pytestmark = pytest.mark.deployment

# A test may not create system accounts, so it swaps the login and the way homes are made.
CONFIGURATION = """
load_subconfig({shipped!r})
c.JupyterHub.authenticator_class = "shared-password"
c.SharedPasswordAuthenticator.user_password = {password!r}
c.Authenticator.allowed_users = {{"learner"}}
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = {homes!r}
c.Spawner.args = {arguments!r}
c.Spawner.environment.update({environment!r})
c.JupyterHub.bind_url = "http://127.0.0.1:{ports[0]}"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{ports[1]}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{ports[2]}"
"""
# Most of these come only with the tests' libraries, and all are slow to load.
NBGRADER = ["formgrader", "validate_assignment", "assignment_list", "course_list"]
UNUSED = ["nbgitpuller", "notebook", "jupyter_lsp", "jupyterlab_jupytext"]
UNUSED += [f"nbgrader.server_extensions.{name}" for name in NBGRADER]
ARGUMENTS = ["--ServerApp.allow_root=True", "--LabApp.extension_manager=readonly"]
ARGUMENTS += [f"--ServerApp.jpserver_extensions={name}=False" for name in UNUSED]


@contextmanager
def hub(folder, install, password):
    ports = [free_port() for _ in range(3)]
    settings = private_environment(folder)["JUPYTERLAB_SETTINGS_DIR"]
    next(folder.rglob("notification.jupyterlab-settings")).unlink()  # as for a new learner
    text = CONFIGURATION.format(
        shipped=str(ROOT / "docs/jupyterhub_config.py"),
        password=password,
        arguments=ARGUMENTS,
        homes=str(folder / "homes/{username}"),
        environment=install.environment | {"JUPYTERLAB_SETTINGS_DIR": settings},
        ports=ports,
    )
    (folder / "jupyterhub_config.py").write_text(text, encoding="utf-8")
    with (folder / "log").open("wb") as log:
        command = [sys.executable, "-m", "jupyterhub"]
        environment = os.environ | install.environment
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
    try:
        server = Server(f"http://127.0.0.1:{ports[0]}/hub", "", folder, "lab")
        wait_for(server, process, folder / "log", "")
        yield server.base
    finally:
        process.terminate()
        process.wait()


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files if "__pycache__" not in path.parts}


def test_a_learner_works_in_their_own_copy_and_changes_nothing_shared(wheel, tmp_path, browser):
    install = Install.of(wheel, tmp_path / "site")
    if not shutil.which("configurable-http-proxy", path=install.environment["PATH"]):
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("JupyterHub needs its proxy: npm install --global configurable-http-proxy")
    for path in install.folder.rglob("*"):
        path.chmod(path.stat().st_mode & ~0o222)
    installed = contents(install.folder)
    password = secrets.token_hex()

    with hub(tmp_path, install, password) as address:
        page = new_page(browser)
        page.goto(f"{address}/login")
        page.get_by_label("Username").fill("learner")
        page.get_by_label("Password").fill(password)
        page.keyboard.press("Enter")
        notebook = Notebook(page).wait_for_kernel()
        notebook.run_cell(0)
        notebook.slide("hidden neurons", "7")
        notebook.sees("36")  # 5H + 1 parameters
        assert not page.get_by_text("Jupyter news").count()
        notebook.save()
        page.close()

    original = (install.folder / "coolant/notebooks/00_start_here.ipynb").read_bytes()
    copy = tmp_path / "homes/learner/coolant-course/00_start_here.ipynb"
    assert copy.read_bytes() != original, "it was saved in the learner's own home"
    assert copy.with_name("01_data_generator.ipynb").stat().st_mode & 0o200, "it must be writable"
    assert contents(install.folder) == installed  # root ignores the permissions, so compare too
