"""Start JupyterLab at a chapter, on the learner's own computer or on a hub."""

import os
import sys
from pathlib import Path

# The course needs no network, so JupyterLab need not ask for news or extensions.
QUIET = [
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]


def lab(chapter: Path, options: list[str]) -> None:
    from jupyterlab.labapp import LabApp

    if hasattr(os, "geteuid") and os.geteuid() == 0 and "--allow-root" not in options:
        print("You are the root user, so the notebooks will run as root too.", flush=True)
        options = ["--allow-root", *options]
    _set_environment()
    os.chdir(chapter.parent)
    root, url = f"--ServerApp.root_dir={chapter.parent}", f"/lab/tree/{chapter.name}"
    LabApp.launch_instance([root, f"--LabApp.default_url={url}", *QUIET, *options])


def for_hub(chapter: Path, options: list[str]) -> None:
    _set_environment()
    url = f"/lab/tree/{chapter.relative_to(Path.home()).as_posix()}"
    os.environ.setdefault("JUPYTERHUB_DEFAULT_URL", url)
    os.execvp("jupyterhub-singleuser", ["jupyterhub-singleuser", *options])


def _set_environment() -> None:
    # JupyterLab's terminal should find `coolant` even if its environment was never activated.
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    # Only a setting stops the pop-up that offers news. It is in labconfig/, beside this file.
    places = [os.environ.get("JUPYTER_CONFIG_PATH"), str(Path(__file__).parent)]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, places))
