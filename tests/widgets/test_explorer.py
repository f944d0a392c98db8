"""`Explorer`: a view function and its controls."""

import asyncio
from itertools import count

import pytest

import coolant
from coolant.core.formatting import number
from coolant.views import Axis, Plot, table
from coolant.widgets import Cancelled, Explorer, Group, View, advancing, button, choice, slider
from tests.widgets.test_widget_kit import in_loop, until_idle


def dot(x):
    plot = Plot(Axis("x", 0, 9), Axis("y", 0, 9))
    plot.points([x], [x])
    return plot.picture(f"A dot at {x}.")


def screen(explorer):
    return explorer._screen.value


def test_a_control_redraws_the_view():
    def view(x, unit):
        return View(dot(x), f"{x} <{unit}>", details=table(["name"], [["a & b"]]))

    explorer = Explorer(view, x=slider("x", range(9), 2), unit=choice("unit", ["m", "s"], "s"))
    explorer.controls["x"].value = 5
    for page in screen(explorer), explorer._repr_html_():
        assert all(part in page for part in ("A dot at 5.", "5 &lt;s&gt;", "a &amp; b</th>"))


def test_set_calls_the_view_once_and_reset_goes_back():
    calls = []

    def view(pair, z):
        calls.append((*pair, z))
        return View(None)

    x, y, z = (slider(name, range(9), 0) for name in "xyz")
    explorer = Explorer(view, pair=Group(x, y), z=z).with_reset(keep=["z"])
    explorer.set(pair=(1, 2), z=3)
    y.value = 4
    explorer._button_row.children[0].click()
    assert calls == [(0, 0, 0), (1, 2, 3), (1, 4, 3), (0, 0, 3)]


def test_a_button_counts_its_presses_only_in_the_call_that_it_starts():
    def view(x, go):
        return View(None if go else dot(x), str(go))

    explorer = Explorer(view, x=slider("x", range(9), 2), go=button("Go"))
    explorer.controls["go"].click()
    assert explorer.press("go").words == "2"
    assert "A dot at 2." in screen(explorer)
    assert explorer.set(x=3).words == "0"


def test_a_script_gets_the_last_frame_and_a_callback_gets_each():
    def view(last):
        for x in range(last + 1):
            yield View(dot(x), f"frame {x}", done=x / last)

    async def story():
        explorer._screen.observe(lambda _: drawn.append(explorer.summary()), "value")
        explorer.controls["last"].value = 2
        await until_idle(explorer.runner)

    drawn = []
    explorer = Explorer(view, last=slider("last", range(1, 9), 8))
    assert "frame 8" in screen(explorer)
    in_loop(story())
    assert drawn == ["frame 0", "frame 1", "frame 2"]


@pytest.mark.parametrize(("catch", "words"), [(False, "Cancelled. busy"), (True, "kept")])
def test_cancel_ends_a_view_that_would_never_end(catch, words):
    def view(go):
        yield View(dot(1), "busy")
        try:
            for _ in count() if go else ():
                yield 0.5
        except Cancelled:
            if not catch:
                raise
            yield View(None, "kept")

    async def story():
        explorer.controls["go"].click()
        while explorer.runner.layout.visibility == "hidden":
            await asyncio.sleep(0.001)
        explorer.runner.cancel_button.click()

    explorer = Explorer(view, go=button("Go"))
    in_loop(story())
    assert explorer.summary() == words
    assert "A dot at 1." in screen(explorer)
    assert not explorer.runner.busy


def test_advancing_gives_the_run_that_experiment_gives(monkeypatch):
    monkeypatch.setattr("coolant.widgets.runner.SLICE", 0)
    monkeypatch.setattr("coolant.widgets.runner.REDRAW", -1)
    training = coolant.Training(None, coolant.Settings(epochs=4))
    steps = list(advancing(training, lambda: "frame", part=1, of=2))
    assert steps == [0.625, "frame", 0.75, "frame", 0.875, "frame"]
    assert training.model.train_mse == coolant.experiment(epochs=4).train_mse


def test_slips_are_named():
    with pytest.raises(ValueError, match="x must be a control"):
        Explorer(dot, x=(0, 9))
    with pytest.raises(ValueError, match="must give a View"):
        Explorer(dot, x=slider("x", [1], 1))
    with pytest.raises(ValueError, match="finished picture"):
        Explorer(lambda: View(Plot(Axis("x", 0, 1), Axis("y", 0, 1))))


def test_dir_lists_the_explorers():
    assert {"Explorer", "leak_explorer", "step_explorer"} <= set(dir(coolant.widgets))


@pytest.mark.parametrize(
    ("value", "how", "text"),
    [
        (20000, {}, "20,000"),
        (999.6, {}, "1,000"),
        (0.03124, {}, "0.0312"),
        (-1.5e-7, {}, "-1.5e-7"),
        (-0.0, {}, "0"),
        (1.5, {"zeros": True}, "1.50"),
        (150, {"zeros": True}, "150"),
        (-1e-9, {"decimals": 2}, "0.00"),
        (1.234e66, {"decimals": 3}, "1.23e66"),
        (float("nan"), {"decimals": 3}, "nan"),
        (float("inf"), {}, "inf"),
    ],
)
def test_a_number_is_written_short(value, how, text):
    assert number(value, **how) == text
