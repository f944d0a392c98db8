"""The lab as a learner feels it, in real JupyterLab and Chromium; and its work in the kernel."""

import itertools
import time
from collections.abc import Iterator
from statistics import median

from playwright.sync_api import Locator

import coolant
from coolant.cooling import INPUTS, TARGET
from tests.benchmarks.harness import Row, timed
from tests.browser.driver import Notebook, chromium, open_notebook
from tests.browser.moves import megabytes_over_moves, seconds_to_paint
from tests.browser.server import jupyter_server

LAB = "import coolant\nlab = coolant.lab()\nlab"
LARGE = """rows = coolant.generate(100_000)
coolant.lab(coolant.split(rows, rows.columns[:3], "outlet_c"), epochs=100_000)"""
PEER = """import matplotlib.pyplot as plt
import numpy as np
from ipywidgets import interact

data = coolant.lesson_data()
grid = np.stack(np.broadcast_arrays(*np.ogrid[30:870:140j, 7:43:140j], 20), -1).reshape(-1, 3)

def panels(seed, surfaces):
    run = coolant.experiment(seed=seed)
    figure = plt.figure(figsize=(8.3, 5.6 if surfaces else 2.9))
    loss, fit = (figure.add_subplot(1 + surfaces, 2, place) for place in (1, 2))
    loss.semilogy(run.history, label=["training", "validation"])
    loss.axhline(lab.shown.line_mse, linestyle="--", label="linear regression")
    loss.set(xlabel="epoch", ylabel="MSE (scaled units)", title="Loss while training")
    fit.axline((20, 20), slope=1)
    fit.plot(data.train.y, run.predict(data.train.x), ".", label="training")
    fit.plot(data.validation.y, run.predict(data.validation.x), "s", label="validation")
    fit.set(xlabel="actual (°C)", ylabel="predicted (°C)", title="Predicted against actual")
    for axes in (loss, fit):
        axes.grid()
        axes.legend()
    if surfaces:
        learned, known = run.predict(grid), coolant.heat_balance(grid)
        maps = {"Network": learned, "Heat balance": known, "Difference": learned - known}
        for place, (title, values) in enumerate(maps.items(), 4):
            axes = figure.add_subplot(2, 3, place, title=title, xlabel="heat load Q (kW)")
            look = {"origin": "lower", "extent": (30, 870, 7, 43), "aspect": "auto"}
            image = axes.imshow(values.reshape(140, 140).T, **look)
            axes.plot([100, 800, 800, 100, 100], [10, 10, 40, 40, 10], "k--")
            if place > 4:
                figure.colorbar(image)
    plt.show()"""
INTERACT = "interact(lambda seed=42: panels(seed, {}), seed=(0, 99));"
# What Jupyter and the browser take by themselves: no training, and one number for a picture.
EMPTY = """from ipywidgets import HTML, IntSlider, VBox
seed, page = IntSlider(description="seed"), HTML("<svg role=img></svg>")
seed.observe(lambda c: setattr(page, "value", f"<svg role=img><text y=20>{c.new}"), "value")
VBox([seed, page])"""
CLICK_TO_STOP = """button => new Promise(done => {
  const lab = button.closest('.coolant'), start = performance.now();
  new MutationObserver(() => {
    if (lab.textContent.includes('Cancelled at')) done((performance.now() - start) / 1000);
  }).observe(lab, {childList: true, subtree: true});
  button.click();
})"""


def measure() -> Iterator[Row]:
    yield from _in_kernel()
    with jupyter_server() as server, chromium() as browser:
        cells = [LAB, "import os\nprint(os.getpid())", PEER, LARGE, EMPTY]
        cells += [INTERACT.format(False), INTERACT.format(True)]
        nb = open_notebook(browser, server, *cells, run=False)
        start = time.perf_counter()
        nb.run_cell(0)
        nb.sees("0.031164")
        yield Row("lab: first picture after a kernel starts", time.perf_counter() - start)

        before, after = megabytes_over_moves(nb.slider("seed"), int(nb.run_cell(1)))
        yield Row("lab: the kernel's memory before 500 slider moves", before, "MB")
        yield Row("lab: the kernel's memory after them", after, "MB")

        for cell in (2, 4, 5, 6):
            nb.run_cell(cell)
        nb.output(6).locator("img").wait_for()
        work = "lab: slider to painted picture, with training"
        ours, theirs, empty = _slider_times(nb, 0, 5, 4)
        yield Row(f"{work}, two panels", ours, "s", "interact and pyplot", theirs, 8)
        yield Row("an empty widget, with no training", empty, "s", "the same peer", theirs)
        nb.tab("Surface")
        ours, theirs = _slider_times(nb, 0, 6)
        yield Row(
            f"{work}, Surface tab open: five panels", ours, "s", "interact and pyplot", theirs, 8
        )
        nb.tab("Predict")

        nb.slider("epochs").locator(".noUi-handle").press("End")
        yield Row("lab: Cancel click to stopped", _cancelling(nb, 0))
        nb.run_cell(3)
        nb.click("Train", nb.output(3))
        yield Row("lab: Cancel click to stopped, 100,000 rows", _cancelling(nb, 3))


def _in_kernel() -> Iterator[Row]:
    for rows in (240, 2400):
        lab = coolant.lab(coolant.split(coolant.generate(rows), INPUTS, TARGET))
        yield timed(f"lab: making one, {rows:,} rows", lambda lab=lab: coolant.lab(lab.data))
        seeds = itertools.count()
        for index, tab in enumerate(lab.tabs.titles[:3]):
            lab.tabs.selected_index = index
            yield timed(
                f"lab: a move in the kernel, {tab} tab, {rows:,} rows",
                lambda lab=lab, seeds=seeds: setattr(lab.seed, "value", next(seeds)),
            )


def _slider_times(nb: Notebook, *cells: int) -> list[float]:
    sliders = [nb.slider("seed", nb.output(cell)) for cell in cells]
    rounds = [[_after_a_rest(nb, slider) for slider in sliders] for _ in range(23)]
    return [median(times) for times in zip(*rounds[2:], strict=True)]


def _after_a_rest(nb: Notebook, slider: Locator) -> float:
    slider.evaluate("e => e.closest('.jp-OutputArea').scrollIntoView()")
    nb.page.wait_for_timeout(200)
    return seconds_to_paint(slider)


def _cancelling(nb: Notebook, cell: int) -> float:
    lab, times = nb.output(cell), []
    for _ in range(3):
        if times:
            nb.click("Train", lab)
        nb.sees("Training…", lab)
        times.append(nb.button("Cancel", lab).evaluate(CLICK_TO_STOP))
    return median(times)
