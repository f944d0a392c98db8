"""One JupyterLab and one Chromium for all the browser tests."""

import os
from contextlib import ExitStack

import pytest

from . import driver
from .server import jupyter_server


@pytest.fixture(scope="package")
def browser():
    # Playwright keeps an event loop running, so it must stop before the other tests start.
    with ExitStack() as stack:
        try:
            started = stack.enter_context(driver.chromium())
        except driver.NoBrowserError as error:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"No browser. {error}")
        yield started


@pytest.fixture(scope="session")
def server():
    with jupyter_server(app=os.environ.get("COOLANT_FRONT_END", "lab")) as started:
        yield started


@pytest.fixture(scope="package")
def shared(browser, server):
    return driver.SharedPage(browser, server)


@pytest.fixture
def open_notebook(browser, server, shared):
    """`open_notebook("cell", ...)` or `open_notebook(path)`; also dark=, locale= and run=."""

    def opened(*cells, run=True, **look):
        if look or shared.in_use or server.app != "lab":
            return driver.open_notebook(browser, server, *cells, run=run, **look)
        notebook = shared.open(server.add(*cells))
        return notebook.run_all() if run else notebook

    yield opened
    shared.clear()
    for context in browser.contexts:
        if shared.page not in context.pages:
            context.close()
    server.stop_kernels()
