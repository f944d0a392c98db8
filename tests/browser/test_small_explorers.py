"""The explorers of Parts I and IV answer their controls in JupyterLab. They share one kernel."""

import pytest

pytestmark = pytest.mark.browser


def generator(nb, explorer):
    nb.slide("noise", "0.5", explorer)
    nb.sees("Expected from the noise: 0.289 °C")


def leak(nb, explorer):
    nb.slide("its reading", "800", explorer)
    nb.sees("One validation row reads 800 kW")


def neurons(nb, explorer):
    nb.click("Descend from random")
    nb.sees("from random start 1, the loss is")
    nb.slide("height v₂", -1, explorer)
    nb.sees("With these sliders")


def landscape(nb, explorer):
    nb.slide("steps", "100", explorer)
    nb.sees("reached the floor")


def stepper(nb, explorer):
    nb.click("Next")
    nb.slide("weight w₁", 1, explorer)
    nb.sees("0.3 × 1 + (−0.1) × 0")
    nb.click("Reset")
    nb.sees("0.2 × 1 + (−0.1) × 0")
    nb.click("Back")
    nb.sees("Stage 1 of 10")


def beyond_range(nb, explorer):
    nb.sees("Inside the training ranges")
    nb.slide("heat load", 3, explorer)
    nb.slide("flow", "25", explorer)
    nb.slide("inlet", "25", explorer)
    nb.click("formula")
    nb.sees(f"Outside the training ranges. The formula says {25 + 900 / (4.18 * 25):.1f} °C")


def overfitting(nb, explorer):
    nb.slide("epochs", -2, explorer)
    nb.sees("RMSE at epoch 300:")
    explorer.get_by_label("early stopping").check()
    nb.sees("kept epoch")


def depth(nb, explorer):
    nb.click("Train")
    nb.sees("1.000, 1.000, 1.000, 1.000, 1.000")


def threshold(nb, explorer):
    nb.sees("Misses: 1 of the 2 hot rows. False alarms: 1.")
    nb.slider("threshold", explorer).locator(".noUi-handle").press("End")
    nb.sees("Misses: 2 of the 2 hot rows. False alarms: 0.")


VISITS = {
    "generator_explorer()": generator,
    "leak_explorer()": leak,
    "neurons_explorer()": neurons,
    "landscape_explorer()": landscape,
    "step_explorer()": stepper,
    "beyond_range_explorer(models)": beyond_range,
    "wiggle_explorer()": overfitting,
    "depth_explorer()": depth,
    "threshold_explorer([0.1, 0.4, 0.6, 0.9], [22, 31, 28, 35], 30)": threshold,
}
SET_UP = """import coolant
from coolant import widgets
models = {"network": coolant.experiment().predict, "formula": coolant.heat_balance}"""


def test_each_explorer_answers_its_controls(open_notebook):
    nb = open_notebook(SET_UP, *(f"widgets.{call}" for call in VISITS))
    for cell, visit in enumerate(VISITS.values(), 1):
        visit(nb, nb.output(cell))
    nb.check_widgets()
