"""A learner who stops: the kernel, a cell or a training run."""

import pytest
from playwright.sync_api import expect

import coolant

pytestmark = pytest.mark.browser

CHAPTER = ["import coolant", "coolant.lab(test_report=False, resume=True)"]  # as in chapter 05
LONG_RUNS = "import coolant\nlabs = [*globals().get('labs', []), coolant.lab(hidden=500)]\nlabs[-1]"


def test_work_save_end_the_kernel_and_go_on(open_notebook, server, shared):
    nb = open_notebook(*CHAPTER)
    lab = nb.index_of("coolant.lab(")
    nb.slide("hidden neurons", 2, nb.output(lab))
    nb.sees(f"{coolant.experiment(hidden=8).validation_mse:.6f}")
    expect(nb.page.locator(".coolant-still:visible")).to_have_count(0)
    nb.save()
    shared.clear()
    server.stop_kernels()

    nb = shared.open(nb.folder / "trial.ipynb")
    dead = nb.output(lab).get_by_text("model not found")
    expect(dead).to_be_attached()  # so the notebook is trusted, and Jupyter has given up
    expect(nb.page.get_by_text("model not found").filter(visible=True)).to_have_count(0)
    nb.sees("run this cell", nb.output(lab))
    expect(nb.output(lab).get_by_alt_text("Training and validation loss")).to_be_visible()

    nb.cells.nth(lab).locator(".cm-content").click()
    nb.page.keyboard.press("Shift+Enter")
    nb.sees("Run All Above Selected Cell", nb.output(lab))
    nb.output(lab).get_by_role("button", name="Do that for me").click()
    nb.slide("seed", "43", nb.output(lab))
    nb.sees(f"{coolant.experiment(hidden=8, seed=43).validation_mse:.6f}")


def test_the_stop_button_and_running_the_cell_again_both_end_training(open_notebook):
    nb = open_notebook(LONG_RUNS, "print([lab.runner.busy for lab in labs])")
    nb.slider("epochs").locator(".noUi-handle").press("End")
    nb.sees("Training…")
    nb.page.locator("[data-command='notebook:interrupt-kernel']").first.click()
    nb.sees("Cancelled at epoch")
    nb.click("Train")
    nb.sees("Training…")
    assert nb.run_cell(1) == "[True]"
    nb.run_cell(0)
    nb.sees("350 of 350")
    nb.run_cell(1)
    nb.sees("[False, False]")
