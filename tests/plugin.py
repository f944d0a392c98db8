"""How pytest runs the notebooks, and shares the tests among the cores. pyproject.toml loads it."""

import os
import tempfile
from importlib.util import find_spec
from pathlib import Path

import nbval.plugin
import pytest
from nbval.kernel import RunningKernel

from coolant import progress
from tests import quotes, seals

LIBRARIES = ["sklearn", "torch"]


class KernelInEmptyFolder(RunningKernel):
    """Keeps a test run away from the results and progress of a learner who works in notebooks/."""

    def __init__(self, kernel_name, cwd=None, **options):
        self.folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        super().__init__(kernel_name, self.folder.name, **options)

    def stop(self):
        super().stop()
        self.folder.cleanup()


nbval.plugin.RunningKernel = KernelInEmptyFolder


class QuotedNumbers(pytest.Item):
    """After a chapter's last cell, asks its kernel for each value that the prose quotes."""

    def runtest(self):
        kernel = self.parent.kernel.kc
        chapter = quotes.chapter_of(self.path)
        faults = seals.faults(kernel, self.path)
        ties = quotes.ties_for(chapter)
        asked = {str(place): f"float({tie.expression})" for place, tie in enumerate(ties)}
        reply = kernel.execute_interactive(
            quotes.setup_for(chapter),
            user_expressions=asked,
            output_hook=lambda message: None,
            timeout=600,
        )
        assert reply["content"]["status"] == "ok", reply["content"]
        for place, tie in enumerate(ties):
            answer = reply["content"]["user_expressions"][str(place)]
            if answer["status"] != "ok":
                faults.append(f"{tie.where}: {tie.expression} raises {answer['evalue']}")
            elif fault := tie.fault(float(answer["data"]["text/plain"])):
                faults.append(fault)
        if faults:
            pytest.fail("\n".join(faults), pytrace=False)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    report = yield
    if isinstance(collector, nbval.plugin.IPyNbFile):
        report.result.append(QuotedNumbers.from_parent(collector, name="quoted numbers"))
    return report


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests stay on one worker, in order. So do all that share a server or a build."""
    shared = ["browser", "deployment"]
    if not os.environ.get("COOLANT_SITE"):
        shared.append("site")
    for item in items:
        folder = item.path.parent.name
        group = folder if folder in shared else item.path.stem
        item.add_marker(pytest.mark.xdist_group(group))


def pytest_runtest_setup(item):
    """The stored outputs of two chapters need the optional libraries. CI must have them."""
    needed = {"16_the_usual_libraries": LIBRARIES, "17_comparing_models": ["sklearn"]}
    marked = item.get_closest_marker("libraries")
    for library in LIBRARIES if marked else needed.get(item.path.stem, []):
        if find_spec(library) is None:
            give_up = pytest.fail if os.environ.get("CI") else pytest.skip
            give_up(f"{library} is not installed: see docs/install.md.")


@pytest.fixture(autouse=True)
def _own_progress(monkeypatch, tmp_path):
    monkeypatch.setattr(progress, "course", tmp_path)
    monkeypatch.setattr(progress, "_unsaved_looks", [])


def pytest_configure(config):
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):  # the workers fill the cores already
        os.environ.setdefault(name, "1")
    config.option.nbval_sanitize_with = str(Path(__file__).parent / "nbval.cfg")
