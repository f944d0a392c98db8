"""The explorers of chapters 01 to 04, 14 and 15 answer their controls in JupyterLab."""

import pytest

pytestmark = pytest.mark.browser


@pytest.fixture
def explorer(open_notebook):
    return lambda call: open_notebook(f"from coolant import widgets\nwidgets.{call}")


def test_generator(explorer):
    notebook = explorer("generator_explorer()")
    notebook.slide("noise", "0.5")
    notebook.sees("Expected from the noise: 0.289 °C")
    notebook.check_widgets()


def test_leak(explorer):
    notebook = explorer("leak_explorer()")
    notebook.slide("its reading", "800")
    notebook.sees("One validation row reads 800 kW")
    notebook.check_widgets()


def test_neurons(explorer):
    notebook = explorer("neurons_explorer()")
    notebook.click("Descend from random")
    notebook.sees("At epoch 3,000 from random start 1, the loss is 0.009")
    notebook.slide("height v₂", -1)
    notebook.sees("With these sliders")
    notebook.check_widgets()


def test_landscape(explorer):
    notebook = explorer("landscape_explorer()")
    notebook.slide("steps", "100")
    notebook.sees("reached the floor")
    notebook.check_widgets()


def test_stepper(explorer):
    notebook = explorer("step_explorer()")
    notebook.click("Next")
    notebook.slide("weight w₁", 1)
    notebook.sees("0.3 × 1 + (−0.1) × 0")
    notebook.click("Reset")
    notebook.sees("0.2 × 1 + (−0.1) × 0")
    notebook.check_widgets()
    notebook.click("Back")
    notebook.sees("Stage 1 of 10")


def test_wiggle(explorer):
    notebook = explorer("wiggle_explorer()")
    notebook.slide("epochs", "300")
    notebook.sees("RMSE at epoch 300:")
    notebook.page.get_by_label("early stopping").check()
    notebook.sees("kept epoch")
    notebook.check_widgets()


def test_depth(explorer):
    notebook = explorer("depth_explorer()")
    notebook.click("Train")
    notebook.sees("1.000, 1.000, 1.000, 1.000, 1.000")
    notebook.check_widgets()
