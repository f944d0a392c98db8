"""`coolant check`: do the published numbers come out here, and will the notebooks work?"""

import sys
from collections.abc import Iterator
from pathlib import Path
from subprocess import DEVNULL
from typing import cast

from jupyter_client.blocking.client import BlockingKernelClient
from jupyter_client.kernelspec import NoSuchKernel, find_kernel_specs
from jupyter_client.manager import run_kernel
from jupyter_core.paths import jupyter_path

import coolant

Finding = tuple[bool, str]


def published_numbers() -> Iterator[Finding]:
    """Compute each number afresh, and compare it in the digits that the course prints."""
    default = coolant.experiment()
    longer = coolant.experiment(learning_rate=0.1, epochs=20_000)
    neuron = coolant.Network(3, [1])
    neuron.parameters[:] = 0.2, -0.1, 0.3, 0, 0.5, 0.1
    loss, gradient = neuron.loss_and_gradient([[1, 0, -1]], [0.2])
    linear_rmse = default.validation_report().baselines["straight line"].rmse
    linear_mse = (linear_rmse / default.scaler.spread[-1]) ** 2
    for name, computed, published in [
        ("Training MSE of the default experiment", default.train_mse, "0.024146"),
        ("Validation MSE of the default experiment", default.validation_mse, "0.031164"),
        ("Validation MSE of linear regression", linear_mse, "0.024828"),
        ("Loss of the one-neuron example", loss, "0.022450227"),
        ("Its gradient for the first weight", gradient[0], "-0.148345590"),
    ]:
        decimals = len(published.split(".")[1])
        shown = f"{computed:.{decimals}f}"
        yield shown == published, f"{name}: {shown} (published: {published})."
    # Printing these would spoil the sealed report for a learner who has not reached it.
    sealed = [f"{run.test_report().rmse:.3f}" for run in (default, longer)]
    agree = sealed == ["1.327", "0.262"]
    yield agree, f"The test scores of chapter 06 {'match' if agree else 'differ from'} ours."


def kernel() -> Finding:
    """Start the kernel that the notebooks ask for, and build the lab in it."""
    code = "import coolant; coolant.lab()"
    try:
        with run_kernel(kernel_name="python3", stderr=DEVNULL) as client:
            blocking = cast(BlockingKernelClient, client)
            reply = blocking.execute(code, silent=True, reply=True, timeout=120)["content"]
        problem = reply.get("evalue")
    except (NoSuchKernel, OSError, RuntimeError) as error:
        problem = str(error)
    if problem is None:
        return True, "The Python 3 kernel starts, finds Coolant and builds the lab."
    advice = f"Run: {sys.executable} -m ipykernel install --sys-prefix"
    found = Path(find_kernel_specs().get("python3", sys.prefix), "kernel.json")
    if found.is_file() and not found.is_relative_to(sys.prefix):
        advice = f"{found} is in the way of this environment's kernel. Move its folder away."
    return False, f"The Python 3 kernel cannot run the course ({problem}). {advice}"


def widgets() -> Finding:
    """Look for the part of ipywidgets that runs in the browser."""
    places = jupyter_path("labextensions", "@jupyter-widgets", "jupyterlab-manager")
    if any(Path(place).is_dir() for place in places):
        return True, "JupyterLab has the extension that draws the sliders."
    return False, (
        "JupyterLab lacks the extension that draws the sliders. With the Python that runs "
        "JupyterLab, run: python -m pip install jupyterlab_widgets"
    )


def findings() -> Iterator[Finding]:
    """Each check in turn: whether it passed, and a sentence about it."""
    yield from published_numbers()
    yield kernel()
    yield widgets()
