"""Live pages from a host on this machine, in Chromium, beside the same work in JupyterLab."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Locator, Page

from tests.benchmarks.harness import Row
from tests.browser.driver import PATIENCE, chromium, open_notebook
from tests.browser.moves import seconds_to_paint
from tests.browser.server import Server, jupyter_server
from tests.browser.webdriver import program
from tests.site.host import WRITE, Host, build, hosted

VISITS = 3
CLICK_TO_PICTURE = """button => new Promise(done => {
  const cell = button.closest('.cell'), start = performance.now();
  new MutationObserver(() => {
    if (cell.querySelector('.live-widget svg'))
      requestAnimationFrame(() => setTimeout(() => done((performance.now() - start) / 1000)));
  }).observe(cell, {childList: true, subtree: true});
  button.click();
})"""
# Runs before the page's own scripts. The recording's second frame is the first that shows movement.
WATCH_RECORDING = """window.moved = new Promise(done => addEventListener('DOMContentLoaded', () => {
  const screen = document.querySelector('.arrival .coolant-screen');
  let frames = 0;
  if (screen) new MutationObserver(() => {
    if (++frames === 2)
      requestAnimationFrame(() => setTimeout(() => done(performance.now() / 1000)));
  }).observe(screen, {childList: true});
}))"""
KEY_TO_VERDICT = """cell => new Promise(done => {
  const verdict = () => cell.querySelector(':is(.live-result, .jp-OutputArea) b');
  const before = verdict(), start = performance.now();
  const watcher = new MutationObserver(() => {
    if (!verdict() || verdict() === before) return;
    watcher.disconnect();
    requestAnimationFrame(() => setTimeout(() => done((performance.now() - start) / 1000)));
  });
  watcher.observe(cell, {childList: true, subtree: true});
  const key = {key: 'Enter', keyCode: 13, ctrlKey: true, bubbles: true, cancelable: true};
  cell.querySelector('.cm-content').dispatchEvent(new KeyboardEvent('keydown', key));
})"""
WRONG_SCALE = "def scale(x, mu, sigma):\n    return x - mu / sigma\n"


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        site = Path(os.environ.get("COOLANT_SITE") or build(Path(scratch, "site"))).resolve()
        # An ordinary profile: a private window keeps neither large files nor compiled code.
        profile = browser.browser_type.launch_persistent_context(
            Path(scratch, "profile"),
            executable_path=program("chromium", "chromium-browser", "google-chrome"),
            viewport={"width": 1280, "height": 1000},
        )
        profile.set_default_timeout(PATIENCE)
        page = profile.new_page()
        page.add_init_script(WATCH_RECORDING)
        moving = median(_first_movement(page, site) for _ in range(VISITS))
        yield Row("site: front page, to the first movement", moving, "s", "aim", 1, 1)

        visits = []
        for _ in range(VISITS):
            with hosted(site) as host:  # a new address, so nothing is cached
                cold = _first_picture(page, host)
                size = host.megabytes()
                visits.append((cold, median(_first_picture(page, host) for _ in range(VISITS))))
        cold, cached = map(median, zip(*visits, strict=True))
        yield Row("site: chapter 00 and its live lab, gzipped", size, "MB", "limit", 15, 1)
        yield Row("site: click to first live picture, cold", cold, "s", "aim", 5, 1)
        yield Row("site: click to first live picture, cached", cached, "s", "aim", 2, 1)

        with jupyter_server() as server:
            nb = open_notebook(browser, server, "import coolant\ncoolant.lab(test_report=False)")
            sliders = page.locator(".widget-slider", has_text="seed").first, nb.slider("seed")
            rounds = [[_after_a_rest(slider) for slider in sliders] for _ in range(23)]
            ours, theirs = map(median, zip(*rounds[2:], strict=True))
            yield Row("site: slider to painted picture", ours, "s", "JupyterLab", theirs, 0.5)
            yield _wrong_answer(page, site, browser, server)
        profile.close()


def _first_movement(page: Page, site: Path) -> float:
    with hosted(site) as host:  # a new address, so nothing is cached
        page.goto(host.base)
        return page.evaluate("moved")


def _wrong_answer(page: Page, site: Path, browser: Browser, server: Server) -> Row:
    source = f"from coolant import exercises\n{WRONG_SCALE}exercises.check('scale', scale)"
    in_jupyter = open_notebook(browser, server, source).cells.first
    with hosted(site) as host:
        page.goto(host.chapter("02"))
        page.evaluate(WRITE, ["scale", WRONG_SCALE])
        cells = page.locator("[data-exercise=scale]"), in_jupyter
        rounds = [[_key_to_verdict(cell) for cell in cells] for _ in range(9)]
    ours, theirs = map(median, zip(*rounds[2:], strict=True))
    return Row("site: a wrong answer, key to verdict", ours, "s", "JupyterLab", theirs)


def _key_to_verdict(cell: Locator) -> float:
    cell.locator(".cm-content").click()
    cell.page.wait_for_timeout(200)
    return cell.evaluate(KEY_TO_VERDICT)


def _first_picture(page: Page, host: Host) -> float:
    page.goto(host.chapter("00"), wait_until="networkidle")
    return page.get_by_role("button", name="Make it live").first.evaluate(CLICK_TO_PICTURE)


def _after_a_rest(slider: Locator) -> float:
    slider.scroll_into_view_if_needed()
    slider.page.wait_for_timeout(200)
    return seconds_to_paint(slider)
