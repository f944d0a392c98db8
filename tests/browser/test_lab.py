"""The lab in real JupyterLab."""

import re

import nbformat
import pytest
from playwright.sync_api import expect

import coolant

pytestmark = pytest.mark.browser

LAB = "import coolant\nlab = coolant.lab()\nlab"


def score(**settings):
    return f"{coolant.experiment(**settings).validation_mse:.6f}"


def test_a_learner_with_only_a_keyboard_a_dark_theme_and_decimal_commas(open_notebook):
    nb = open_notebook(LAB, "print(lab.code, lab.looks)", dark=True, locale="de-DE")
    keys, figures = nb.page.keyboard, nb.page.locator(".coolant-figures")

    def press(label):
        nb.button(label).press("Enter")

    nb.sees("0.031164")
    expect(nb.widgets.locator("[role=img] text").first).to_have_css("fill", "rgb(255, 255, 255)")
    press("Pin this run")
    nb.slider("hidden neurons").locator(".noUi-handle").focus()
    for _ in range(4):
        keys.press(nb.shift + "ArrowRight")
        keys.press("Tab")
    chosen = {"hidden": 7, "learning_rate": 0.05, "epochs": 500, "seed": 43}
    expect(figures).to_contain_text(score(**chosen))
    nb.sees("500 of 500")
    nb.sees(re.compile("Pinned: hidden=6.*0.031164"))
    press("Unpin")
    expect(nb.widgets).not_to_contain_text("Pinned")

    readout = nb.slider("learning rate").locator(".widget-readout")
    readout.focus()
    keys.insert_text("0,03")
    assert readout.inner_text() == "0.05"
    nb.slide("inlet", 1)
    nb.sees("25.50 °C")

    replay = nb.slider("replay").locator(".noUi-handle")
    for key, epoch in [("Home", 0), (nb.shift + "ArrowRight", 1), ("End", 500)]:
        replay.press(key)
        nb.sees(re.compile(f"^{epoch} of 500"))
    nb.slide("replay", -2)
    nb.sees("Replay, at epoch 475")
    press("Play")
    nb.sees(re.compile("^500 of 500"))
    expect(nb.button("Play")).to_be_visible()

    nb.widgets.get_by_role("tab", name="Predict").focus()
    for words in ("A red link", "true surface", "only the seed", "hidden=7", "Sealed"):
        keys.press(nb.shift + "ArrowRight")
        keys.press("Enter")
        nb.sees(words)
        nb.check_widgets()
    press("Open the test report")
    nb.sees(f"{coolant.experiment(**chosen).test_report().rmse:.3f} °C")
    press("Reset")
    nb.sees("Sealed")
    press("Open the test report")
    nb.sees("second validation set")
    assert nb.run_cell(1).endswith("(hidden=6, learning_rate=0.03, epochs=350, seed=42) 2")


def test_a_learner_with_a_mouse(open_notebook):
    nb = open_notebook(LAB)
    mouse = nb.page.mouse
    track = nb.slider("seed").locator(".noUi-base").bounding_box()
    nb.slider("seed").locator(".noUi-handle").hover()
    mouse.down()
    for x in (track["x"], track["x"] + track["width"] + 20):
        mouse.move(x, track["y"], steps=5)
    mouse.up()
    nb.sees(score(seed=99))

    nb.tab("Seeds")
    nb.click("Run ten seeds")
    nb.sees("of 10 seeds beat")
    nb.tab("Surface")
    nb.sees("true surface")
    assert nb.widgets.locator("select:visible").count() == 0
    nb.tab("Export")
    nb.click("Save the history as CSV")
    nb.sees("Saved epochs 0 to 350")
    assert len(coolant.read_table(nb.folder / "results" / "history.csv")) == 351
    nb.slider("learning rate").locator(".noUi-handle").press("End")
    nb.sees("Training diverged at epoch")
    nb.check_widgets()

    nb.click("Reset")
    nb.sees("0.031164")


def test_a_large_table_with_hostile_names_can_be_started_and_cancelled(open_notebook):
    nb = open_notebook(
        "import coolant\n"
        "names = ['$x^$', '<img src=x>', '=1+1', '<script>']\n"
        "table = coolant.generate(20_000).set_axis(names, axis=1)\n"
        "lab = coolant.lab(coolant.split(table, names[:3], names[3]), epochs=100_000)\n"
        "lab"
    )
    nb.sees("Press Train to start")
    nb.click("Train")
    nb.sees("Training…")
    expect(nb.widgets.locator(".progress").first).to_be_visible()
    nb.click("Cancel")
    nb.sees("Cancelled at epoch")
    nb.click("Train")
    nb.slider("epochs").locator(".noUi-handle").press("Home")
    nb.sees(re.compile("^0 of 0"))
    expect(nb.button("Cancel")).to_be_hidden()
    for name in ("$x^$", "<img src=x>", "=1+1", "<script>"):
        nb.sees(name, within=nb.widgets.locator(".widget-tab"))
    assert nb.widgets.locator("img, script, mjx-container").count() == 0
    nb.check_widgets()


def test_the_still_shows_in_an_untrusted_notebook_without_its_widget(
    open_notebook, tmp_path, monkeypatch
):
    forms = []
    monkeypatch.setattr("coolant.widgets.base.display", lambda form, raw: forms.append(form))
    coolant.lab()._ipython_display_()
    outputs = [nbformat.v4.new_output("display_data", form) for form in forms]
    kernel = {"name": "python3", "display_name": "Python 3"}
    cells = [nbformat.v4.new_code_cell(LAB, outputs=outputs)]
    stored = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
    nbformat.write(stored, tmp_path / "stored.ipynb")
    nb = open_notebook(tmp_path / "stored.ipynb", run=False)
    nb.sees("validation MSE 0.031164")
    assert nb.output(0).inner_text().strip().startswith("This is a saved picture")
    assert nb.page.get_by_alt_text("Training and validation loss").evaluate("e => e.naturalWidth")


def test_after_a_restart_the_choice_is_kept_and_the_widget_says_what_to_do(open_notebook):
    nb = open_notebook("import coolant\ncoolant.lab(resume=True)")
    nb.slide("hidden neurons", 2)
    nb.sees(score(hidden=8))
    nb.page.locator("[data-command='notebook:restart-kernel']").first.click()
    nb.page.locator(".jp-Dialog .jp-mod-accept").click()
    expect(nb.widgets).to_have_class(re.compile("disconnected"))
    notes = nb.output(0).evaluate(
        """output => [...output.querySelectorAll('.jupyter-widgets-disconnected')]
          .map(part => getComputedStyle(part, '::before'))
          .filter(style => style.display != 'none').map(style => style.content)"""
    )
    assert len(notes) == 1
    assert "Run this cell again" in notes[0]
    nb.wait_for_kernel().run_cell(0)
    expect(nb.widgets).not_to_have_class(re.compile("disconnected"))
    nb.sees(score(hidden=8))


def test_sliders_have_names_and_never_cover_the_tabs(open_notebook):
    nb = open_notebook(LAB, "print(200 * '\\n')")
    expect(nb.page.get_by_role("slider", name="learning rate")).to_have_attribute(
        "aria-valuetext", "0.03"
    )
    nb.tab("Surface")
    nb.sees("true surface")
    for width in (1366, 800):
        nb.page.set_viewport_size({"width": width, "height": 660})
        nb.page.wait_for_timeout(300)
        overlaps = nb.page.locator(".jp-Notebook .jp-WindowedPanel-outer").evaluate(
            """page => Array.from({length: 100}, (_, step) => {
              const box = selector => page.querySelector(selector).getBoundingClientRect();
              page.scrollTop = 20 * step;
              return box('.coolant-front').bottom - box('.lm-TabBar').top;
            })"""
        )
        assert -2 < max(overlaps) < 4
