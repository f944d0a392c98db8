"""Exercises, questions and the widgets of chapters 01 and 02, in JupyterLab."""

import pytest
from playwright.sync_api import expect

from coolant.exercises.record import passes
from tests import ROOT

pytestmark = pytest.mark.browser
CHAPTER = ROOT / "notebooks" / "01_data_generator.ipynb"


def test_feedback_and_both_explorers(open_notebook):
    notebook = open_notebook(
        "from coolant.widgets.generator import generator_explorer\ngenerator_explorer()",
        "from coolant.widgets.leak import leak_explorer\nleak_explorer()",
        "from coolant import exercises\ndef scale(x, mu, sigma):\n    return (x - mu) / sigm\n"
        'exercises.check("scale", scale)',
        'exercises.check("unscale", lambda z, mu, sigma: mu + z * sigma)',
        dark=True,
        locale="de-DE",
    )
    notebook.sees("line 3, in scale")
    notebook.sees("return (x - mu) / sigm")
    assert passes(notebook.folder)["02"]["unscale"]

    notebook.slide("heat load", "400")
    notebook.slide("flow", "21")
    notebook.slide("inlet", "22")
    notebook.sees("22 + 400 / (4.18 × 21) = 26.56 °C")
    notebook.slide("rows", "480")
    notebook.slide("noise", "0.5")
    notebook.sees("Noise floor: 0.289 °C")
    picture = notebook.widgets.first.locator("[role=img]")
    before = picture.inner_html()
    notebook.slide("data seed", -1)
    expect(picture).not_to_have_js_property("innerHTML", before)
    notebook.click("Reset")
    notebook.sees("these 240 rows: 0.167 °C")

    notebook.sees("202.9")
    notebook.slide("its reading", 1)
    expect(notebook.widgets.last).not_to_contain_text("202.9")
    notebook.check_widgets()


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


def test_a_misspelling_above_a_blank_and_a_list_for_an_array(open_notebook):
    notebook = open_notebook(
        "from coolant import exercises\ndef fit_scaler(table, train):\n    mu = tabel.mean()\n"
        '    sigma = ...\n    return mu, sigma\nexercises.check("fit_scaler", fit_scaler)',
        "def scale(x, mu, sigma):\n    return list((x - mu) / sigma)\n"
        'exercises.check("scale", scale)\nscale = exercises.reveal("scale", scale)',
        'import numpy as np\nprint("mean", scale(np.array([3.0, 7.0]), 1, 2).mean())',
    )
    notebook.sees("line 3, in fit_scaler")
    notebook.sees("NameError: name 'tabel' is not defined")
    notebook.sees("the cells below need a NumPy array")
    notebook.sees("mean 2.0")
