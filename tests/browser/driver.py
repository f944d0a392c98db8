"""Use a notebook in Chromium as a learner would, whichever server it comes from."""

import os
import re
import shutil
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

PATIENCE = 120_000  # milliseconds; only a failing test waits this long
expect.set_options(timeout=PATIENCE / 2)


class NoBrowserError(RuntimeError):
    pass


@contextmanager
def chromium():
    """The browser named by COOLANT_BROWSER, or one on PATH, or Playwright's own."""
    with sync_playwright() as playwright:
        names = [os.environ.get("COOLANT_BROWSER", ""), "chromium", "chromium-browser"]
        names += ["google-chrome", playwright.chromium.executable_path]
        path = next(filter(None, map(shutil.which, names)), None)
        if path is None:
            raise NoBrowserError("Run `playwright install chromium`, or set COOLANT_BROWSER.")
        yield playwright.chromium.launch(executable_path=path)


def new_page(browser, *, dark=False, locale="en-GB", width=1280, height=1000, scale=1):
    page = browser.new_page(
        viewport={"width": width, "height": height},
        color_scheme="dark" if dark else "light",
        locale=locale,
        device_scale_factor=scale,
    )
    page.set_default_timeout(PATIENCE)
    return page


class Notebook:
    """A notebook open in `page`. If it is a file on this machine, `folder` is where it lies."""

    def __init__(self, page, folder=None):
        self.page, self.folder = page, folder
        self.cells = page.locator(".jp-Notebook .jp-CodeCell")
        self.widgets = page.locator(".jp-OutputArea .coolant")
        # Notebook 7 keeps the plain arrow keys for itself, in any widget.
        self.shift = "Shift+" if "/notebooks/" in page.url else ""

    def wait_for_kernel(self):
        # The indicator says "idle" before there is a kernel, when Run All would do nothing.
        name = self.page.locator(".jp-Toolbar-kernelName").first
        expect(name).not_to_contain_text("No Kernel", timeout=PATIENCE)
        self.page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]").wait_for()
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")
        return self

    def run_all(self):
        """Run ▸ Run All Cells, and fail if a cell raises."""
        before = self._prompts().last.inner_text()
        self.page.locator(".lm-MenuBar-itemLabel:text-is('Run')").click()
        self.page.locator(".lm-Menu-item[data-command='runmenu:run-all']").click()
        self._wait_until_run(before, self._prompts().last)
        return self

    def run_cell(self, index):
        """Run one code cell, and give the text of its output."""
        prompt = self._prompts().nth(index)
        before = prompt.inner_text()
        self.cells.nth(index).locator(".cm-content").first.click()
        self.page.keyboard.press("Control+Enter")
        self._wait_until_run(before, prompt)
        return self.output(index).inner_text().strip()

    def save(self):
        with self.page.expect_response(
            lambda reply: reply.request.method == "PUT" and "/api/contents/" in reply.url
        ):
            self.page.keyboard.press("Control+s")

    def index_of(self, code):
        """The place, among the code cells, of the first that holds `code`."""
        sources = self.cells.locator(".jp-InputArea-editor").all_text_contents()
        return next(place for place, source in enumerate(sources) if code in source)

    def output(self, index):
        return self.cells.nth(index).locator(".jp-OutputArea").first

    def slider(self, label, within=None):
        """The first visible slider whose label contains `label`."""
        labelled = self.page.locator(".widget-label", has_text=label)
        return (within or self.page).locator(".widget-slider:visible", has=labelled).first

    def slide(self, label, to, within=None):
        """With the arrow keys, move a slider until its readout is `to`; or by `to` steps."""
        slider = self.slider(label, within)
        handle, readout = slider.locator(".noUi-handle"), slider.locator(".widget-readout")
        if isinstance(to, int):
            for _ in range(abs(to)):
                handle.press(self.shift + ("ArrowRight" if to > 0 else "ArrowLeft"))
            return
        for key, end in (("ArrowRight", "aria-valuemax"), ("ArrowLeft", "aria-valuemin")):
            while (shown := readout.inner_text()) != to:
                if float(handle.get_attribute("aria-valuenow")) == float(handle.get_attribute(end)):
                    break
                handle.press(self.shift + key)
                expect(readout).not_to_have_text(shown)
        expect(readout).to_have_text(to)

    def button(self, label, within=None):
        """The first visible button with exactly this label."""
        exactly = re.compile(rf"^\s*{re.escape(label)}\s*$")
        return (within or self.page).locator(".jupyter-button:visible", has_text=exactly).first

    def click(self, label, within=None):
        self.button(label, within).click()

    def tab(self, label, within=None):
        (within or self.page).locator(".widget-tab .lm-TabBar-tab", has_text=label).first.click()

    def sees(self, words, within=None):
        """Wait until an output shows `words`: a string or a compiled pattern."""
        outputs = within or self.page.locator(".jp-OutputArea")
        expect(outputs.get_by_text(words).filter(visible=True).first).to_be_visible()

    def check_widgets(self):
        """No widget shows an error or scrolls sideways, and every picture is described."""
        expect(self.widgets.first).to_be_visible()
        faults = self.page.evaluate(
            """() => [...document.querySelectorAll('.coolant, .coolant *')].flatMap(e =>
              e.matches('.coolant-error') ? [e.textContent]
              : e.matches('[role=img]') && !e.ariaLabel ? ['a picture has no text alternative']
              : e.matches('.coolant, .widget-box') && e.scrollWidth > e.clientWidth + 2
                ? [`too wide: ${e.innerText.slice(0, 60)}`] : [])"""
        )
        assert not faults, faults

    def screenshot(self, path, widget=0):
        """Save a picture of one widget."""
        with self._window(int(self.widgets.nth(widget).bounding_box()["height"]) + 400):
            self.widgets.nth(widget).screenshot(path=path)

    def screenshots(self, folder, height=1500):
        """Save the whole notebook as numbered pages, and give their paths."""
        paths, top = [], 0
        scroller = self.page.locator(".jp-Notebook .jp-WindowedPanel-outer")
        with self._window(height):
            while top < scroller.evaluate("e => e.scrollHeight"):
                scroller.evaluate("(e, top) => e.scrollTop = top", top)
                self.page.wait_for_timeout(300)
                paths.append(Path(folder) / f"page-{len(paths) + 1:02}.png")
                scroller.screenshot(path=paths[-1])
                last = self.page.locator(".jp-Notebook .jp-Cell").last.bounding_box()
                if last["y"] + last["height"] < height - 30:
                    break
                top += height - 200
        return paths

    @contextmanager
    def _window(self, height):
        usual = self.page.viewport_size
        self.page.set_viewport_size(usual | {"height": height})
        self.page.wait_for_timeout(500)
        yield
        self.page.set_viewport_size(usual)

    def _prompts(self):
        filled = self.cells.filter(has=self.page.locator(".cm-line", has_text=re.compile(r"\S")))
        return filled.locator(".jp-InputPrompt")

    def _wait_until_run(self, before, prompt):
        # A stored prompt can equal the new one, so a pause stands in for seeing it change.
        self.page.wait_for_timeout(300 if re.search(r"\d", before) else 0)
        errors = self.page.locator("[data-mime-type='application/vnd.jupyter.error']")
        tracebacks = self.page.locator(".jp-OutputArea-output", has_text="Traceback (most recent")
        failed = errors.or_(tracebacks)
        done = prompt.filter(has_text=re.compile(r"\d"))
        done.or_(failed).first.wait_for(state="attached")
        assert not failed.count(), failed.first.inner_text()
        expect(self.page.get_by_text("Loading widget...")).to_have_count(0)


class SharedPage:
    """One JupyterLab page for many notebooks in turn, since loading it takes seconds."""

    def __init__(self, browser, server):
        self.browser, self.server = browser, server
        self.page = None
        self.in_use = False

    def open(self, path):
        self.in_use = True
        if self.page is None or self.page.is_closed():
            notebook = reopen(self.browser, self.server, path)
            self.page = notebook.page
            self.size = self.page.viewport_size
            return notebook
        name = path.relative_to(self.server.root).as_posix()
        opening = "path => jupyterapp.commands.execute('docmanager:open', {path}).then(() => 0)"
        self.page.evaluate(opening, name)
        return Notebook(self.page, path.parent).wait_for_kernel()

    def clear(self):
        """Close each document unsaved, and whatever a test left open over it."""
        if self.in_use and not self.page.is_closed():
            self.page.keyboard.press("Escape")
            self.page.evaluate("[...jupyterapp.shell.widgets('main')].forEach(w => w.dispose())")
            self.page.set_viewport_size(self.size)
        self.in_use = False


def reopen(browser, server, path, **look):
    """Open a notebook that is on a `Server` already."""
    page = new_page(browser, **look)
    page.goto(server.url(path))
    return Notebook(page, path.parent).wait_for_kernel()


def open_notebook(browser, server, *cells, run=True, **look):
    """Open code cells, or a copy of the notebook at a Path, on a `Server`, and run them."""
    notebook = reopen(browser, server, server.add(*cells), **look)
    return notebook.run_all() if run else notebook
