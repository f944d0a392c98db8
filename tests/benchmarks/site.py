"""A live page from a host on this machine, in Chromium, beside the same lab in JupyterLab."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from playwright.sync_api import Locator, Page

from tests.benchmarks.harness import Row
from tests.browser.driver import PATIENCE, chromium, open_notebook
from tests.browser.moves import seconds_to_paint
from tests.browser.server import jupyter_server
from tests.browser.webdriver import program
from tests.site.host import Host, build, hosted

VISITS = 3
CLICK_TO_PICTURE = """button => new Promise(done => {
  const cell = button.closest('.cell'), start = performance.now();
  new MutationObserver(() => {
    if (cell.querySelector('.live-widget svg'))
      requestAnimationFrame(() => setTimeout(() => done((performance.now() - start) / 1000)));
  }).observe(cell, {childList: true, subtree: true});
  button.click();
})"""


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
        page, visits = profile.new_page(), []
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
        profile.close()


def _first_picture(page: Page, host: Host) -> float:
    page.goto(host.chapter("00"), wait_until="networkidle")
    return page.get_by_role("button", name="Make it live").first.evaluate(CLICK_TO_PICTURE)


def _after_a_rest(slider: Locator) -> float:
    slider.scroll_into_view_if_needed()
    slider.page.wait_for_timeout(200)
    return seconds_to_paint(slider)
