"""The live pages as a learner uses them, in Chromium and, for what may differ, in Firefox.

Starting Python is the slow step, so each test does all that it can with one start.
test_reading.py uses every widget and exercise of every page.
"""

import json
from urllib.parse import quote

import pytest
from selenium.webdriver import Keys

import coolant
from coolant import progress
from coolant.command.main import main

from ..browser.webdriver import started
from .host import ROOT, WRITE

pytestmark = pytest.mark.deployment
LAB = ".live-widget"
STATUS = ".live-status"
STILL = ".live-widget + .cell_output img"
SCALE = "[data-exercise=scale]"
RIGHT = "def scale(x, mu, sigma):\n    return (x - mu) / sigma\n"
ENDLESS = "def scale(x, mu, sigma):\n    while True: pass\n"
STORED = json.loads((ROOT / "tests/fixtures/browser-storage-v1.json").read_bytes())


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module")
def tab(downloads):
    with started("chromium", downloads) as opened:
        yield opened


def loss(**settings):
    return f"{coolant.experiment(**settings).validation_mse:.6f}"


def write(tab, code, name="scale"):
    tab.driver.execute_script(f"({WRITE})(arguments[0])", [name, code])


def check(tab, code, expected):
    write(tab, code)
    tab.click(f"{SCALE} button", "Check")
    tab.until(lambda: not tab.shown(f"{SCALE} progress"), "the end of the check")
    said = tab.sees(SCALE).text
    assert expected in said
    return said


def download(tab, downloads):
    saved = downloads / "coolant-answers.json"
    saved.unlink(missing_ok=True)
    tab.click("button", "Download my answers")
    tab.until(lambda: saved.exists() and saved.stat().st_size, "the download")
    return saved


def take_home(tab, downloads, folder):
    assert main(["import", str(download(tab, downloads)), str(folder)]) == 0


def test_the_lab_loads_after_a_failure_and_gives_the_published_losses(tab, host):
    tab.driver.get(host.chapter("00"))
    tab.sees(STILL)
    assert not [path for path in host.asked if path.endswith((".wasm", ".zip", ".pack"))]

    for part in ("worker.js", "pyodide.asm.wasm"):
        host.lost = [part, "widgets.js"]
        tab.click("button", "Make it live")
        tab.sees(STATUS, f"{part} did not load")
    host.lost = ["widgets.js"]
    host.held = "libraries.pack"
    tab.click("button", "Make it live")
    tab.until(lambda: 0.3 < tab.sees("progress").get_property("value") < 1, "some progress")
    tab.click(".live-bar button", "Cancel")
    tab.sees(STATUS, "Cancelled")
    assert tab.shown(STILL)
    host.release.set()

    asked = []
    listening = tab.driver.network.add_event_handler("before_request_sent", asked.append)
    bad = quote("<img src=x onerror=document.title='run'>")
    tab.driver.get(f"{host.chapter('00')}?hidden={bad}&learning_rate=0.1&epochs=5&seed=7&lab=1")
    tab.sees(STATUS, "The controls did not load")
    host.lost = []
    tab.click("button", "Make it live")
    tab.sees(STATUS, "The link's settings were not used.")
    tab.sees(LAB, "0.024146")
    tab.sees(LAB, "0.031164")
    assert not tab.shown(STILL) and not tab.all("img[src=x]")
    assert host.megabytes() <= 15

    tab.press("seed", Keys.RIGHT)
    tab.sees(LAB, loss(seed=43))
    tab.until(lambda: "seed=43" in tab.driver.current_url, "the settings in the address")
    tab.driver.network.remove_event_handler("before_request_sent", listening)
    addresses = [event["request"]["url"] for event in asked]
    assert any(address.endswith(".wasm") for address in addresses)  # the worker is heard too
    assert [each for each in addresses if not each.startswith((host.base, "data:"))] == []


def test_a_linked_choice_is_kept_and_its_look_is_counted_with_earlier_ones(
    tab, host, downloads, tmp_path
):
    link = "?hidden=7&learning_rate=0.03&epochs=350&seed=41&lab=1"
    tab.driver.get(host.chapter("05") + link)
    tab.until(lambda: tab.driver.execute_script("return scrollY") > 0, "the lab in view")
    tab.sees(LAB, loss(hidden=7, seed=41))
    tab.press("seed", Keys.LEFT)
    kept = "return localStorage['coolant/1/file/.coolant-progress/kept-lab.json'] ?? ''"
    tab.until(lambda: '"seed": 40' in tab.driver.execute_script(kept), "the kept settings")

    tab.driver.execute_script("Object.assign(localStorage, arguments[0])", STORED)  # one look
    score = f"{coolant.experiment(hidden=7, seed=40).test_report().rmse:.3f}"
    tab.driver.get(host.chapter("06"))
    assert score not in tab.driver.page_source
    tab.click("button", "Open the test report")
    tab.sees(LAB, score)
    tab.sees(LAB, "Look 2")

    folder = tmp_path / "course"
    take_home(tab, downloads, folder)
    assert progress.kept("choice", folder)["settings"]["seed"] == 40
    assert len([*folder.glob(".coolant-progress/look-*")]) == 2


def test_a_stored_seal_is_fetched_at_the_click_and_counts_its_looks(tab, host):
    for look in ("Look 1", "Look 2"):
        tab.driver.get(host.chapter("13"))
        before = tab.driver.page_source
        tab.click(".live-bar button", "Open the")
        tab.sees(STATUS, look)
        discussion = tab.sees(".live-stored", "Stored results.").text.splitlines()[-1]
        assert discussion[:40] not in before


def test_an_exercise_is_diagnosed_stopped_passed_kept_and_taken_home(tab, host, downloads):
    tab.driver.get(host.chapter("02"))
    editor = tab.sees(f"{SCALE} .cm-content")
    editor.send_keys(Keys.CONTROL, "a")
    lines = ["def scale(x, mu, sigma):", "print('<b>', 6 * 7)", "return x - mu / sigma"]
    editor.send_keys(Keys.ENTER.join(lines))  # the editor does the indenting
    editor.send_keys(Keys.SHIFT, Keys.ENTER)
    assert "Hint 1" in tab.sees(f"{SCALE} .live-result", "The likely cause.").text
    tab.sees(f"{SCALE} .live-printed", "<b> 42")
    check(tab, "def scale(x, mu, sigma:\n", "SyntaxError")
    check(tab, RIGHT.replace("sigma\n", "math.fabs(sigma)\n"), "knows no math")
    limits = "from coolant.exercises import endless\nendless.MOST_TURNS = {}\n"
    check(tab, limits.format(10_000) + ENDLESS, "loop turns")
    slow_turns = ENDLESS.replace("pass", "print(np.ones(10**5).sum())")
    sooner = limits.format(10**9) + "endless.MOST_SECONDS = 0.2\n"
    assert len(check(tab, sooner + slow_turns, "seconds")) < 9000
    tab.driver.execute_script("localStorage['coolant/1/passed/scale'] = 'scale = max'")
    check(tab, "scale = max", "passed an earlier check, but not this one")
    check(tab, RIGHT, "Passed.")

    write(tab, "import itertools\nsum(itertools.count())\n")  # no line of Python to stop at
    tab.click(f"{SCALE} button", "Check")
    tab.click(f"{SCALE} button", "Cancel")
    tab.sees(STATUS, "Cancelled")

    tab.driver.refresh()
    tab.sees(SCALE, "Other code of yours has passed")
    assert not tab.shown(STATUS, "This code has passed")
    tab.click(f"{SCALE} button", "Bring back")
    tab.sees(SCALE, "This code has passed")
    tab.click(f"{SCALE} button", "Start again")
    tab.click(f"{SCALE} button", "Undo")
    tab.sees(SCALE, "This code has passed")
    write(tab, ENDLESS)  # the download has the code that passed, all the same
    folder = downloads / "course"
    take_home(tab, downloads, folder)
    assert progress.has_passed("scale", folder)
    assert "return (x - mu) / sigma" in next(folder.glob("02_*.ipynb")).read_text("utf-8")


def test_full_storage_is_reported_and_the_work_can_still_be_downloaded(tab, host, downloads):
    tab.driver.get(host.chapter("02"))
    tab.driver.execute_script("Storage.prototype.setItem = () => { throw new Error('full') }")
    tab.sees(f"{SCALE} .cm-content").send_keys("# mine")
    tab.sees(SCALE, "not keeping your work")
    assert "# mine" in download(tab, downloads).read_text("utf-8")


def test_an_edited_cell_is_taken_home(tab, host, downloads, tmp_path):
    tab.driver.get(host.chapter("00"))
    tab.click("button", "Edit")
    tab.sees(".cm-content").send_keys("# my own line", Keys.ENTER)
    take_home(tab, downloads, tmp_path)
    assert "# my own line" in (tmp_path / "00_start_here.ipynb").read_text("utf-8")


def test_firefox_keeps_the_first_releases_work_and_runs_a_widget_and_a_check(host, tmp_path):
    with started("firefox", tmp_path) as tab:
        tab.driver.get(f"{host.base}site.html")
        tab.driver.execute_script("Object.assign(localStorage, arguments[0])", STORED)
        tab.driver.get(host.chapter("02"))
        tab.sees(SCALE, "This code has passed")
        answers = json.loads(download(tab, tmp_path).read_bytes())["answers"]
        assert answers["unscale"]["code"] == STORED["coolant/1/answer/unscale"]  # now retired

        tab.click("button", "Make it live")
        before = tab.sees(f"{LAB} .coolant-screen").text
        tab.sees(f"{LAB} .noUi-handle").send_keys(Keys.LEFT, Keys.HOME)
        tab.until(lambda: tab.sees(f"{LAB} .coolant-screen").text != before, "a new picture")
        check(tab, RIGHT, "Passed.")
