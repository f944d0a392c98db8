"""Start JupyterLab at a chapter, with Coolant's additions."""

import os
import sys
from pathlib import Path

# The course needs no network, so JupyterLab need not ask for news or extensions.
OFFLINE = [
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
KERNELS = (
    "--MappingKernelManager.kernel_manager_class=coolant.command.kernels.KernelWithRestartHelp"
)


def join_values(words: list[str]) -> list[str]:
    """Turn `--browser firefox` into `--browser=firefox`, so that no value is taken for a folder."""
    if all("=" in word for word in words if word.startswith("-")):
        return words  # no option waits for a value, and JupyterLab is slow to import
    from jupyter_server import serverapp
    from jupyterlab.labapp import LabApp

    flags = {"h", "help", *LabApp.flags, *serverapp.flags}  # these take no value
    joined: list[str] = []
    wants_value = False
    for word in words:
        is_option = word.startswith("-")
        if wants_value and not is_option:
            joined[-1] += f"={word}"
        else:
            joined.append(word)
        wants_value = is_option and "=" not in word and word.lstrip("-") not in flags
    return joined


def lab(chapter: Path, options: list[str]) -> None:
    """Run JupyterLab in the chapter's folder, with the chapter open."""
    from jupyterlab.labapp import LabApp

    if hasattr(os, "geteuid") and os.geteuid() == 0 and "--allow-root" not in options:
        print("You are the root user, so the notebooks will run as root too.", flush=True)
        options = ["--allow-root", *options]
    set_environment()
    os.chdir(chapter.parent)
    root = f"--ServerApp.root_dir={chapter.parent}"
    first_page = f"--LabApp.default_url=/lab/tree/{chapter.name}"
    LabApp.launch_instance([root, first_page, KERNELS, *OFFLINE, *options])


def set_environment() -> None:
    """Set the variables that a server reads as it starts."""
    # JupyterLab's terminal should find `coolant` even if its environment was never activated.
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    # Beside this file, labconfig/ stops the offer of news, and labextensions/ has the bookmark.
    for variable in ("JUPYTER_CONFIG_PATH", "JUPYTER_PATH"):
        places = [os.environ.get(variable), str(Path(__file__).parent)]
        os.environ[variable] = os.pathsep.join(filter(None, places))
