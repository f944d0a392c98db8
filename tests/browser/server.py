"""A real Jupyter server on loopback, which leaves the user's own settings alone."""

import json
import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import nbformat

from coolant.command.launch import KERNELS
from coolant.files import PACKAGE

SETTINGS = {
    "apputils-extension/themes": {"adaptive-theme": True},  # the browser chooses light or dark
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},  # every cell is in the page
    "docmanager-extension/plugin": {"autosave": False},
}


def private_environment(home):
    """Environment variables that keep all of Jupyter's own files under `home`."""
    for plugin, values in SETTINGS.items():
        path = home / "JUPYTERLAB_SETTINGS_DIR" / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values), encoding="utf-8")
    names = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    names += ["JUPYTERLAB_SETTINGS_DIR", "JUPYTERLAB_WORKSPACES_DIR"]
    return {name: str(home / name) for name in names}


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@dataclass
class Server:
    base: str
    token: str
    root: Path
    app: str

    def api(self, path, method="GET"):
        headers = {"Authorization": f"token {self.token}"}
        request = Request(f"{self.base}/api/{path}", headers=headers, method=method)
        with build_opener(ProxyHandler({})).open(request, timeout=60) as reply:
            return json.loads(reply.read() or "null")

    def add(self, *cells):
        """Put code cells, or a copy of the notebook at a Path, in a new folder. Gives its path."""
        folder = Path(tempfile.mkdtemp(prefix="course-", dir=self.root))
        if isinstance(cells[0], Path):
            path = folder / cells[0].name
            path.write_bytes(cells[0].read_bytes())
            return path
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        notebook = nbformat.v4.new_notebook(metadata={"kernelspec": kernel})
        notebook.cells = [nbformat.v4.new_code_cell(cell) for cell in cells]
        nbformat.write(notebook, folder / "trial.ipynb")
        return folder / "trial.ipynb"

    def url(self, path):
        route = f"lab/workspaces/{path.parent.name}/tree" if self.app == "lab" else "notebooks"
        return f"{self.base}/{route}/{path.relative_to(self.root).as_posix()}?token={self.token}"

    def stop_kernels(self):
        for session in self.api("sessions"):
            self.api(f"sessions/{session['id']}", "DELETE")


@contextmanager
def jupyter_server(python=sys.executable, app="lab", home=None):
    """Start JupyterLab, or Notebook 7 with app="notebook", from the environment of `python`.

    Give the same `home` again to come back to the same files and settings.
    """
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        home, port = home or Path(folder), free_port()
        server = Server(f"http://127.0.0.1:{port}", secrets.token_hex(), home / "root", app)
        server.root.mkdir(exist_ok=True)
        command = [
            *(python, "-m", "jupyterlab" if app == "lab" else app, "--no-browser", "--allow-root"),
            *("--ip=127.0.0.1", f"--port={port}", "--port-retries=0"),
            f"--ServerApp.root_dir={server.root}",
            KERNELS,
            "--LabApp.expose_app_in_browser=True",  # so that one page can serve many tests
            "--LabApp.extension_manager=readonly",
            "--ServerApp.jpserver_extensions=jupyter_lsp=False",
        ]
        environment = os.environ | private_environment(home) | {"JUPYTER_TOKEN": server.token}
        environment["JUPYTER_CONFIG_PATH"] = str(PACKAGE / "command")  # as `coolant` sets it
        with running(server, command, environment, home / "log"):
            yield server


@contextmanager
def running(server, command, environment, log):
    """Start `command`, wait until `server` answers, and stop it afterwards."""
    with log.open("wb") as file:
        process = subprocess.Popen(command, env=environment, stdout=file, stderr=file)
    try:
        wait_for(server, process, log)
        yield
    finally:
        process.terminate()
        process.wait()


def wait_for(server, process, log, path="status"):
    deadline = time.monotonic() + 180
    while process.poll() is None and time.monotonic() < deadline:
        try:
            return server.api(path)
        except OSError:
            time.sleep(0.1)
    raise RuntimeError(f"Jupyter did not start:\n{log.read_text(encoding='utf-8')}")
