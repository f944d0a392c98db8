"""`Panel`, `Runner` and the shared controls."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from coolant.views.markup import as_html
from coolant.views.svg import Picture
from coolant.widgets import base
from coolant.widgets.base import Panel
from coolant.widgets.controls import slider


def in_loop(story):
    """Run a coroutine as a kernel runs callbacks, clear of any loop that Playwright has open."""
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, story).result()


async def until_idle(runner):
    while runner.busy:
        await asyncio.sleep(0.001)


def counting(log, name, steps):
    try:
        for _ in range(steps):
            log.append(name)
            yield "a frame"
    finally:
        log.append(f"{name} closed")


class Sample(Panel):
    def _repr_html_(self):
        return as_html(Picture("", 10, 10, "Nothing."), self.summary())

    def summary(self):
        return "a < b\n0.031"


def test_a_widget_is_followed_by_its_picture_and_key_numbers(monkeypatch):
    shown = []
    monkeypatch.setattr(base, "display", lambda forms, raw: shown.append(forms))
    Sample()._ipython_display_()
    live, stored = shown
    assert [*live] == ["application/vnd.jupyter.widget-view+json"]
    assert stored["text/plain"] == "a < b\n0.031"
    for part in ('alt="Nothing."', "a &lt; b\n0.031", "as it opened", "run this cell"):
        assert part in stored["text/html"]


def test_an_error_in_a_callback_shows_until_the_next_success():
    panel, control = Sample(), slider("x", [0, 1, 2], 1)
    panel.watch(lambda: 1 / control.value, control)
    control.value = 0
    assert "ZeroDivisionError" in panel.problem.value
    control.value = 2
    assert panel.problem.value == ""


def test_a_slider_takes_in_its_starting_value():
    assert [label for label, _ in slider("x", [1000, 0.1], 0.25).options] == [
        "0.1",
        "0.25",
        "1,000",
    ]


def test_without_a_loop_a_job_runs_at_once_and_raises():
    log, runner = [], Sample().runner
    runner.start(counting(log, "a", 2))
    assert log == ["a", "a", "a closed"]
    with pytest.raises(ZeroDivisionError):
        runner.start(1 / n for n in (1, 0))
    assert not runner.busy


def test_the_newest_job_wins():
    async def story():
        log, runner = [], Sample().runner
        runner.start(counting(log, "old", 99), lambda: log.append("cancelled"))
        runner.start(counting(log, "new", 3))
        await until_idle(runner)
        assert log == ["old", "old closed", "new", "new", "new", "new closed"]
        assert runner.layout.visibility == "hidden"

    in_loop(story())


def test_cancel_stops_a_job_that_would_never_end():
    async def story():
        log, runner = [], Sample().runner
        runner.start(counting(log, "a", 10**12), lambda: log.append("cancelled"))
        await asyncio.sleep(0.005)
        runner.cancel_button.click()
        await asyncio.sleep(0.01)
        assert log[-2:] == ["a closed", "cancelled"]

    in_loop(story())


def test_an_error_in_a_later_slice_shows_in_the_widget():
    async def story():
        panel = Sample()
        panel.runner.start(str(1 / n) for n in (2, 1, 0))
        await until_idle(panel.runner)
        assert "ZeroDivisionError" in panel.problem.value

    in_loop(story())


def test_an_interrupt_in_a_cell_cancels_the_job():
    def interrupted():
        yield 0
        raise KeyboardInterrupt

    log = []
    with pytest.raises(KeyboardInterrupt):
        Sample().runner.start(interrupted(), lambda: log.append("cancelled"))
    assert log == ["cancelled"]
