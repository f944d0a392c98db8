"""`coolant hub`: a learner's server on a JupyterHub."""

import os
from pathlib import Path
from urllib.parse import quote

from coolant.command import course_folder, launch

FIRST_PAGE = "/coolant"
EXTENSION = "--ServerApp.jpserver_extensions=coolant.command.hub_page=True"  # adds that page


def served_folder() -> Path:
    """The folder that the hub serves to this learner: `Spawner.notebook_dir`, or their home."""
    return Path(os.environ.get("JUPYTERHUB_ROOT_DIR") or Path.home()).expanduser().resolve()


def course() -> Path:
    """The usual course folder, unless the server could not show that one."""
    usual = Path.home().resolve() / course_folder.DEFAULT
    if usual.is_relative_to(served_folder()):
        return usual
    return served_folder() / course_folder.DEFAULT


def chapter_address() -> str:
    """Where the server shows the chapter that was saved last."""
    chapter = course_folder.stopped_in(course()).relative_to(served_folder())
    return f"/lab/tree/{quote(chapter.as_posix())}"


def become_server(options: list[str]) -> None:
    """Replace this process with the learner's server."""
    launch.set_environment()
    os.environ.setdefault("JUPYTERHUB_DEFAULT_URL", FIRST_PAGE)
    os.environ.setdefault("JUPYTERHUB_ROOT_DIR", str(served_folder()))
    command = ["jupyterhub-singleuser", launch.KERNELS, EXTENSION, *options]
    os.execvp(command[0], command)
