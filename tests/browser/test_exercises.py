"""Exercises, questions and the seal, in JupyterLab."""

import pytest
from playwright.sync_api import expect

from coolant.exercises.record import passes
from tests import ROOT

pytestmark = pytest.mark.browser
CHAPTER = ROOT / "notebooks" / "01_data_generator.ipynb"


def test_feedback_an_endless_loop_and_a_seal(open_notebook):
    notebook = open_notebook(
        "from coolant import exercises\ndef fit_scaler(table, train):\n    mu = tabel.mean()\n"
        '    sigma = ...\n    return mu, sigma\nexercises.check("fit_scaler", fit_scaler)',
        'exercises.check("scale", lambda x, mu, sigma: (x - mu) / sigma)',
        "def wait():\n    while True:\n        pass",
        'def scale(x, mu, sigma):\n    wait()\nexercises.check("scale", scale)',
        'scale = exercises.reveal("scale", scale)\nprint("z is", scale(7, 1, 2))',
        "import coolant\ncoolant.sealed(lambda: f'RMSE {5 / 4}', data=[1], title='Open')",
    )
    notebook.sees("line 3, in fit_scaler")
    notebook.sees("NameError: name 'tabel' is not defined")
    assert passes(notebook.folder)["02"]["scale"]
    notebook.sees("Your code was still running after")
    notebook.sees("z is 3.0")
    expect(notebook.page.get_by_text("RMSE 1.25")).to_have_count(0)
    notebook.click("Open")
    notebook.sees("RMSE 1.25")
    notebook.sees("Look 1.")


def test_stored_hints_and_answers_unfold_by_keyboard(open_notebook):
    page = open_notebook(CHAPTER, run=False).page
    for heading, inside, key in [
        ("Hint 1 of 2", "Work out the rise in temperature first", "Enter"),
        ("Hint 2 of 2", "That product needs brackets", "Space"),
        ("Solution: outlet_temperature", "return Ti + Q / (4.18 * m)", "Enter"),
        ("A. 16 °C", "each kilogram gets less", "Enter"),
        ("B. 4 °C", "doubling m halves it", "Space"),
    ]:
        summary = page.locator("summary", has_text=heading).first
        expect(page.get_by_text(inside)).to_be_hidden()
        summary.scroll_into_view_if_needed()
        summary.press(key)
        expect(page.get_by_text(inside)).to_be_visible()
    page.keyboard.press("Tab")
    expect(page.locator("summary", has_text="C. It depends on the inlet")).to_be_focused()
