"""The live pages as a learner uses them, in Chromium and in Firefox."""

import json
import subprocess
import sys
from urllib.parse import quote

import pytest
from selenium.webdriver import Keys

import coolant
from coolant import progress
from coolant.exercises import catalogue
from docs.site.kernel.cells import code_cells

from ..browser.webdriver import started
from .host import ROOT, hosted
from .test_live_cells import CHAPTERS

pytestmark = pytest.mark.deployment
LAB, STATUS, STILL = ".live-widget", ".live-status", ".live-widget + .cell_output img"
SCALE = "[data-exercise=scale]"
RIGHT = "def scale(x, mu, sigma):\n    return (x - mu) / sigma\n"
STORED = ROOT / "tests/fixtures/browser-storage-v1.json"


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def tab(request, downloads):
    with started(request.param, downloads) as opened:
        yield opened


def loss(**settings):
    return f"{coolant.experiment(**settings).validation_mse:.6f}"


def write(tab, exercise, code):
    """Paste `code` over the editor's text."""
    paste = """const [editor, code] = arguments;
      editor.focus(); editor.select(); document.execCommand('insertText', false, code)"""
    tab.driver.execute_script(paste, tab.sees(f"{exercise} textarea"), code)


def check(tab, code, expected, exercise=SCALE):
    write(tab, exercise, code)
    tab.click(f"{exercise} button", "Check")
    tab.until(lambda: not tab.shown(f"{exercise} progress"), "the end of the check")
    said = tab.sees(exercise).text
    assert expected in said
    return said


def test_the_lab_gives_the_published_losses_answers_and_asks_no_other_host(tab, host):
    asked = []
    listening = tab.driver.network.add_event_handler("before_request_sent", asked.append)
    tab.driver.get(host.chapter("00"))
    tab.sees(STILL)
    assert not [path for path in host.asked if path.endswith((".wasm", ".zip", ".pack"))]
    tab.click("button", "Make it live")
    tab.sees(LAB, "0.024146")
    tab.sees(LAB, "0.031164")
    assert not tab.shown(STILL)
    assert host.megabytes() <= 15
    tab.press("seed", Keys.RIGHT)
    tab.sees(LAB, loss(seed=43))

    tab.press("hidden", Keys.END)
    tab.press("epochs", Keys.END)
    tab.click(f"{LAB} button", "Cancel")
    tab.sees(LAB, "Cancelled at epoch")
    tab.click(f"{LAB} button", "Reset")
    tab.sees(LAB, "0.031164")
    for page in tab.shown(f"{LAB} .lm-TabBar-tab"):
        tab.click(f"{LAB} .lm-TabBar-tab", page.text)
    tab.press("seed", Keys.LEFT)
    tab.sees(LAB, loss(seed=41))
    assert not tab.all(".coolant-error")

    tab.driver.network.remove_event_handler("before_request_sent", listening)
    addresses = [event["request"]["url"] for event in asked]
    assert any(address.endswith(".wasm") for address in addresses)  # the worker is heard too
    assert [each for each in addresses if not each.startswith((host.base, "data:"))] == []


def test_a_link_restores_its_settings(tab, host):
    tab.driver.get(host.chapter("05") + "?lab=1")
    tab.until(lambda: tab.driver.execute_script("return scrollY") > 0, "the lab in view")
    tab.press("hidden", Keys.RIGHT)
    tab.press("seed", Keys.LEFT)
    tab.until(lambda: "seed=41" in tab.driver.current_url, "the settings in the address")
    link = tab.driver.current_url
    with hosted(host.folder) as elsewhere:  # where the browser has kept nothing
        tab.driver.get(link.replace(host.base, elsewhere.base))
        tab.sees(LAB, loss(hidden=7, seed=41))


@pytest.mark.parametrize(
    "bad", ["__import__('js').close()", "<img src=x onerror=document.title='run'>", "1e9"]
)
def test_a_link_with_a_bad_setting_is_refused_whole(tab, host, bad):
    tab.driver.get(f"{host.chapter('00')}?lab=1&seed=7&hidden={quote(bad)}&source=print(1)")
    tab.sees(STATUS, "The link's settings were not used.")
    tab.sees(LAB, "0.031164")
    assert not tab.all("img[src=x]")


def test_an_exercise_is_diagnosed_passed_kept_and_taken_home(tab, host, downloads, tmp_path):
    tab.driver.get(host.chapter("02"))
    editor = tab.sees(f"{SCALE} textarea")
    editor.send_keys(Keys.CONTROL, "a")
    lines = ["def scale(x, mu, sigma):", "print('<b>', 6 * 7)", "return x - mu / sigma"]
    editor.send_keys(Keys.ENTER.join(lines))  # the editor does the indenting
    editor.send_keys(Keys.SHIFT, Keys.ENTER)
    assert "Hint 1" in tab.sees(f"{SCALE} .live-result", "The likely cause.").text
    tab.sees(f"{SCALE} .live-printed", "<b> 42")
    check(tab, "def scale(x, mu, sigma:\n", "SyntaxError")
    check(tab, "def scale(x, mu, sigma):\n    return x - muu\n", "return x - muu")
    check(tab, "def other():\n    pass\n", "does not define")
    check(tab, RIGHT, "Passed.")

    tab.driver.refresh()
    tab.sees(SCALE, "You have passed this")
    assert tab.sees(f"{SCALE} textarea").get_property("value") == RIGHT
    assert len(tab.shown(STATUS, "You have passed")) == 1

    saved = downloads / "coolant-answers.json"
    saved.unlink(missing_ok=True)
    tab.click("button", "Download my answers")
    tab.until(lambda: saved.exists() and saved.stat().st_size, "the download")
    folder = tmp_path / "course"
    subprocess.run([sys.executable, "-m", "coolant", "import", saved, folder], check=True)
    assert progress.has_passed("scale", folder)
    assert "return (x - mu) / sigma" in next(folder.glob("02_*.ipynb")).read_text("utf-8")


def test_work_stored_by_the_first_release_of_the_site_is_still_there(tab, host):
    tab.driver.get(host.base)
    stored = json.loads(STORED.read_bytes())
    tab.driver.execute_script("Object.assign(localStorage, arguments[0])", stored)
    tab.driver.get(host.chapter("02"))
    tab.sees(SCALE, "You have passed this")
    draft = tab.sees("[data-exercise=unscale] textarea").get_property("value")
    assert draft == stored["coolant/1/answer/unscale"]
    tab.driver.get(host.chapter("06"))
    tab.click(".coolant-sealed summary")
    tab.sees(".coolant-sealed", "Look 2")


def test_endless_work_is_stopped_and_the_page_carries_on(tab, host):
    tab.driver.get(host.chapter("02"))
    tab.click("button", "Make it live")
    tab.sees(f"{LAB} .coolant")
    endless = "def scale(x, mu, sigma):\n    while True:\n        print(x)\n"
    assert len(check(tab, endless, "never ends")) < 8000
    assert tab.shown(f"{LAB} .coolant")

    check(tab, "import itertools\nsum(itertools.count())\n", "never ends")  # no line to stop at
    assert tab.shown("button", "Make it live")
    assert not tab.shown(f"{LAB} .coolant")
    check(tab, RIGHT, "Passed.")


@pytest.mark.parametrize("part", ["worker.js", "pyodide.asm.wasm", "libraries.pack", "widgets.js"])
def test_a_failed_load_keeps_the_still_gives_the_reason_and_can_be_tried_again(tab, host, part):
    host.lost = part
    tab.driver.get(host.chapter("00"))
    tab.click("button", "Make it live")
    tab.sees(STATUS, "did not load")
    assert tab.shown(STILL)
    host.lost = ""
    tab.click("button", "Make it live")
    tab.sees(LAB, "0.031164")


def test_loading_shows_progress_and_can_be_cancelled(tab, host):
    host.held = "libraries.pack"
    tab.driver.get(host.chapter("00"))
    tab.click("button", "Make it live")
    tab.until(lambda: 0.3 < tab.sees("progress").get_property("value") < 1, "some progress")
    tab.click(".live-bar button", "Cancel")
    tab.sees(STATUS, "Cancelled")
    assert tab.shown(STILL)


def test_the_seal_holds_and_looks_are_counted_across_visits(tab, host):
    chosen = coolant.experiment(learning_rate=0.1, epochs=20_000)
    score = f"{chosen.test_report().rmse:.3f}"
    tab.driver.get(host.chapter("06"))
    assert not tab.all("article details[open]")
    assert not tab.shown("article", score)
    tab.click(".coolant-sealed summary")
    tab.sees(".coolant-sealed", "Look 1")
    tab.sees("article", score)

    tab.driver.get(host.chapter("06") + "?lab=1")
    tab.click(f"{LAB} .lm-TabBar-tab", "Test report")
    tab.sees(LAB, "Looks so far: 1")
    tab.click(f"{LAB} button", "Open")
    tab.sees(LAB, "Look 2")
    tab.driver.get(host.chapter("06"))
    assert not tab.shown("article", score)
    tab.click(".coolant-sealed summary")
    tab.sees(".coolant-sealed", "Look 3")


@pytest.mark.parametrize("notebook", CHAPTERS, ids=lambda path: path.stem)
def test_every_widget_and_exercise_of_a_chapter_is_live(tab, host, notebook):
    tab.driver.get(host.chapter(notebook.name[:2]))
    for cell in code_cells(notebook):
        place = f"#cell-{cell['index']}"
        if name := cell["exercise"]:
            solution = catalogue.solution_source(catalogue.find(name))
            check(tab, f"{cell['source']}\n{solution}", "Passed.", place)
        elif cell["widget"]:
            tab.click(f"{place} button", "Make it live")
            tab.sees(f"{place} .coolant")
            use_every_control(tab, place)


def use_every_control(tab, place):
    for handle in tab.shown(f"{place} .noUi-handle"):
        handle.send_keys(Keys.RIGHT)
    for button in tab.shown(f"{place} .coolant button"):
        tab.driver.execute_script("arguments[0].click()", button)
    tab.until(lambda: not tab.shown(f"{place} .coolant button", "Cancel"), "the end of the work")
    assert [error.text for error in tab.all(".coolant-error")] == []
