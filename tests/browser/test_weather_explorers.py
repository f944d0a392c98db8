"""The explorers of Part II, and a stopped search, in real JupyterLab."""

import re

import pytest

import coolant

pytestmark = pytest.mark.browser

WEATHER = """
from coolant import experiment, weather, widgets
split = weather.split_region()
run = experiment(weather.example_data(split), **weather.NETWORK_77 | {"epochs": 1})
"""
RESUMING = """
import coolant
from coolant import widgets
data = coolant.split(coolant.generate(4000), ["heat_load_kw", "flow_kg_s", "inlet_c"], "outlet_c")
run = coolant.experiment(data, epochs=1, batch_size=1, learning_rate=0.001)
resume = widgets.resume_explorer(run, "results/mine.npz")
resume.controls["epochs"].options = [("2", 2), ("endless", 900_000)]
resume
"""
SEARCH = """
import time, coolant
def wait_for_the_stop(done, total):
    print(done, "of", total, "runs", flush=True)
    if done == 2 and "stopped" not in globals():
        globals()["stopped"] = True
        time.sleep(600)
coolant.search(None, "sizes.csv", [2, 6], progress=wait_for_the_stop)
"""


def choose(notebook, label, option):
    notebook.page.get_by_role("combobox", name=label).select_option(label=option)


def test_the_explorers_with_stations(open_notebook):
    nb = open_notebook(
        WEATHER,
        "widgets.example_explorer(split)",
        "widgets.field_explorer(split, run)",
        dark=True,
    )
    choose(nb, "station", "Takayama (validation)")
    nb.slide("day", "2020-01-03")
    nb.sees("Takayama on 2020-01-03: not used")

    choose(nb, "scaling", "min–max onto [-1, 1]")
    nb.slide("epochs", "3")
    nb.sees("Press Train")
    nb.click("Train")
    nb.sees("77-20-10-1 at epoch 3:")
    nb.check_widgets()


def test_the_other_explorers(open_notebook):
    nb = open_notebook(
        RESUMING,
        "widgets.flattery_explorer()",
        'widgets.profile_explorer({"first": lambda: 1, "second": lambda: 2})',
        "split = coolant.weather.split_region()\n"
        "widgets.head_to_head_explorer(split, coolant.weather.fit_baselines(split))",
    )
    nb.click("Start afresh")
    nb.sees("holds epoch 2.")
    nb.slide("epochs to train", "endless")
    nb.click("Continue")
    nb.click("Cancel")
    nb.sees("kept as mine-earlier-1.npz")
    assert coolant.load(nb.folder / "results/mine-earlier-1.npz").settings.epochs == 2

    nb.slide("tries", "30")
    nb.click("Another search")
    nb.sees("best of 30 scores 1.65")
    nb.sees("Search number 2")

    nb.click("Profile")
    nb.sees(re.compile("first: .* ms in all"))
    nb.sees(re.compile("second: .* ms in all"))

    choose(nb, "after", "station_regression")
    nb.sees("-> no answer")
    nb.check_widgets()


def test_an_interrupted_search_says_how_to_go_on_and_does(open_notebook):
    nb = open_notebook(SEARCH, run=False)
    nb.cells.first.locator(".cm-content").click()
    nb.page.keyboard.press("Control+Enter")
    nb.sees("2 of 6 runs")
    nb.page.locator("[data-command='notebook:interrupt-kernel']").first.click()
    nb.sees(re.compile("Run the same search again"))
    assert "Traceback" not in nb.output(0).inner_text()

    nb.cells.first.locator(".cm-content").click()
    nb.page.keyboard.press("Control+Enter")
    nb.sees("Validation RMSE of 6 runs")
