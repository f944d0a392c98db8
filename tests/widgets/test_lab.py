"""The lab, driven from Python. `tests/browser/test_lab.py` drives it with keys and a mouse."""

import asyncio
import gc
import re
import shutil
import tracemalloc
from base64 import b64decode
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.linear_model import LinearRegression

import coolant
from coolant.tables.data import Rows
from coolant.tables.writing import stored_facts
from coolant.views.style import NEGATIVE, POSITIVE
from coolant.widgets import fix_choice, last_lab_settings, my_choice
from coolant.widgets.lab import recording
from coolant.widgets.lab.maps import Slice, network_diagram, surfaces
from tests import FIXTURES
from tests.widgets.test_widget_kit import in_loop, until_idle

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def tab(lab, title):
    lab.tabs.selected_index = lab.tabs.titles.index(title)
    return lab.tabs.children[lab.tabs.selected_index]


def everything_shown(lab):
    pages = [tab(lab, title).result.value for title in lab.tabs.titles]
    assert lab.problem.value == ""
    shown = re.sub(r'base64,[^"]*', "", "".join([lab.screen.value, *pages]))
    ElementTree.fromstring(f"<all>{shown}</all>")
    assert not re.search(r"\b(nan|inf)\b", shown, re.IGNORECASE)
    return shown


def made_up(names, rows=60, size=1.0):
    values = np.random.default_rng(0).normal(size=(rows, len(names))) * size
    values[:, -1] += values[:, 0]
    return coolant.split(pd.DataFrame(values, columns=names), names[:-1], names[-1])


def test_it_opens_on_the_published_run():
    lab = coolant.lab()
    assert "Training MSE 0.024146, validation MSE 0.031164" in lab.summary()
    assert "31 parameters" in lab.summary()
    assert "does not beat" in lab.screen.value
    assert repr(lab).isascii()
    assert lab.run.history.equals(coolant.experiment().history)


def test_the_level_to_beat_is_the_least_squares_line():
    data = coolant.lesson_data()
    line = LinearRegression().fit(data.train.x, data.train.y)
    errors = line.predict(data.validation.x) - data.validation.y
    assert coolant.lab().shown.line_mse == pytest.approx(np.mean(errors**2) / data.train.y.var())


def test_each_slider_retrains_and_reset_trains_once():
    lab, runs = coolant.lab(optimizer="adam"), []
    for name, value in {"hidden": 3, "learning_rate": 0.1, "epochs": 50, "seed": 7}.items():
        getattr(lab, name).value = value
        assert getattr(lab.run.settings, name) == value
    names = {"coolant": coolant}
    exec(lab.code, names)
    assert names["run"].history.equals(lab.run.history)
    lab.observe(lambda change: runs.append(change.new.settings), "run")
    lab.reset()
    assert runs == [coolant.Settings(optimizer="adam")]


def test_any_starting_settings_are_on_the_sliders():
    start = {"hidden": (40, 3), "learning_rate": 0.0123, "epochs": 7, "seed": 2**32 - 1}
    lab = coolant.lab(**start, activation="logistic")
    lab.hidden.value = 2
    lab.reset()
    assert lab.run.settings == coolant.Settings(**start, activation="logistic")
    tab(lab, "Seeds").run_button.click()
    assert "+8 more" in everything_shown(lab)


@pytest.mark.parametrize("bad", [{"hidden": 0}, {"rate": 0.1}, {"data": [[1, 2]]}])
def test_bad_arguments_are_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        coolant.lab(**bad)


def test_nothing_on_show_depends_on_the_test_rows():
    data = made_up(["a", "b", "c"])
    other = replace(data, test=Rows(data.test.x * 9, data.test.y + 100))
    assert everything_shown(coolant.lab(data)) == everything_shown(coolant.lab(other))
    assert "Test report" not in coolant.lab(test_report=False).tabs.titles


def test_the_report_is_sealed_again_and_looks_are_counted():
    lab = coolant.lab()
    page = tab(lab, "Test report")
    assert (lab.report, lab.looks, "Sealed" in page.result.value) == (None, 0, True)
    page.open_button.click()
    lab.replay.scrubber.value = 3
    assert lab.open_report() == coolant.experiment().test_report()
    assert lab.looks == 1
    assert all(score in page.result.value for score in ("1.327 °C", "1.334 °C", "0.175 °C"))
    lab.seed.value = 1
    assert (lab.report, "RMSE" in page.result.value) == (None, False)
    page.open_button.click()
    assert lab.looks == 2
    assert "second validation set" in page.result.value
    assert "Looks so far: 2" in tab(coolant.lab(), "Test report").result.value
    assert coolant.lab(made_up(["a", "b"])).looks == 0


def test_an_overflow_is_a_result_and_not_a_run():
    with pytest.raises(coolant.DivergedError) as overflow:
        coolant.experiment(learning_rate=1.0)
    lab = coolant.lab()
    lab.learning_rate.value = 1.0
    tab(lab, "Seeds").run_button.click()
    assert f"diverged at epoch {overflow.value.epoch}" in everything_shown(lab)
    assert lab.run.settings.learning_rate == 0.03
    for refused in (lab.open_report, lab.pin):
        with pytest.raises(ValueError, match="did not diverge"):
            refused()


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"learning_rate": 1.0, "epochs": 50}, "shot up"),
        ({"learning_rate": 1e300}, "diverged at epoch 1"),
        ({"learning_rate": 1e150, "epochs": 1}, "diverged at epoch 1"),
        ({"learning_rate": 0.7}, "up as well as down"),
        ({"learning_rate": 0.1, "epochs": 1000}, "beats linear regression"),
        ({"epochs": 0}, "does not beat"),
    ],
)
def test_the_verdict(settings, words):
    lab = coolant.lab(**settings)
    tab(lab, "Seeds").run_button.click()
    assert words in everything_shown(lab)


@pytest.mark.parametrize("room", [10**6, 1000, 1])
def test_each_frame_has_the_weights_of_a_run_that_stopped_there(monkeypatch, room):
    monkeypatch.setattr(recording, "MOST_WEIGHTS", room)
    lab = coolant.lab()
    for position in (0, 1, 60, 99, 100):
        lab.replay.scrubber.value = position
        shorter = coolant.experiment(epochs=lab.shown.run.kept_epoch)
        np.testing.assert_array_equal(lab.shown.run.network.parameters, shorter.network.parameters)
        assert f"{shorter.validation_mse:.6f}" in lab.screen.value
    assert shorter.settings == lab.run.settings


@pytest.mark.parametrize("epochs", [1, 5, 100, 350, 5000])
def test_the_replay_goes_from_the_first_epoch_to_the_last_and_repeats_none_if_it_can(epochs):
    lab = coolant.lab(epochs=epochs)
    shown = [lab.shown.recording.at(position).kept_epoch for position in range(101)]
    assert lab.replay.scrubber.max == 100
    assert shown == sorted(shown)
    assert (shown[0], shown[-1], len(set(shown))) == (0, epochs, min(epochs, 100) + 1)


def test_play_and_pause():
    async def story():
        lab = coolant.lab()
        await until_idle(lab.runner)
        lab.replay.play.click()
        assert (lab.replay.scrubber.value, lab.replay.play.description) == (0, "Pause")
        lab.replay.play.click()
        await asyncio.sleep(0.1)
        assert ">0 of 350" in lab.screen.value
        assert lab.replay.play.description == "Play"
        lab.replay.scrubber.value = 98
        lab.replay.play.click()
        await until_idle(lab.replay._player)
        assert "350 of 350" in lab.screen.value

    in_loop(story())


def test_a_cancelled_run_keeps_the_last_result_and_carries_on_exactly(monkeypatch, tmp_path):
    monkeypatch.setattr("coolant.widgets.runner.SLICE", 0)  # so that the first slice is one epoch
    monkeypatch.setattr("coolant.widgets.runner.FIRST_SLICE", 0)
    monkeypatch.chdir(tmp_path)

    async def story():
        lab = coolant.lab(epochs=0)
        lab.epochs.value = 20
        lab.runner.cancel_button.click()
        assert "Cancelled at epoch" in lab.screen.value
        assert (lab.run.settings.epochs, lab.can_report) == (0, False)
        tab(lab, "Export").save.click()
        saved = coolant.read_table("results/history.csv")
        assert stored_facts(saved, "history", 1)["settings"]["epochs"] == len(saved) - 1 < 20
        assert f"epochs={len(saved) - 1}," in tab(lab, "Export").result.value
        lab.train_button.click()
        await until_idle(lab.runner)
        assert lab.run.history.equals(coolant.experiment(epochs=20).history)

    in_loop(story())


def test_a_long_first_run_does_not_hold_up_its_cell(monkeypatch):
    monkeypatch.setattr("coolant.widgets.lab.in_cell", lambda: True)
    lab = coolant.lab(made_up(["a", "b", "c", "d"], 100_000), epochs=20_000)
    assert lab.run is None
    assert "Press Train" in lab.summary()
    assert len(everything_shown(lab)) < 100_000


def test_a_network_past_the_limit_is_refused_in_the_widget(monkeypatch):
    monkeypatch.setattr("coolant.core.settings.MAX_SIGNALS", 3000)
    lab = coolant.lab()
    lab.hidden.value = 32
    assert "past the limit" in lab.problem.value
    assert not lab.can_report
    assert "still the run of hidden=6" in lab.screen.value


def test_the_prediction_stands_beside_the_heat_balance():
    lab = coolant.lab()
    assert "25.00 °C" in tab(lab, "Predict").result.value
    tab(lab, "Predict").controls[1].value = 8
    for expected in (lab.run.predict([[418, 8, 20]])[0], 32.5):
        assert f"{expected:.2f} °C" in tab(lab, "Predict").result.value
    assert "outside the training range" in tab(lab, "Predict").result.value


def test_links_show_the_sign_and_the_size_of_each_weight():
    run = coolant.experiment()
    drawn = ElementTree.fromstring(network_diagram(run, Slice(0, 1, np.zeros(3))).svg)
    links = drawn.findall(".//{*}path[@stroke-width]")
    weights = np.concatenate([layer.ravel() for layer in run.network.weights])
    assert [link.get("stroke") for link in links] == [
        POSITIVE if w > 0 else NEGATIVE for w in weights
    ]
    widths = [float(link.get("stroke-width")) for link in links]
    assert np.corrcoef(widths, np.abs(weights))[0, 1] > 0.99


def test_the_surfaces_of_a_perfect_network_do_not_differ():
    run = coolant.experiment(epochs=0)
    run.predict = coolant.heat_balance
    drawn = surfaces(run, Slice(0, 1, np.full(3, 20.0)), "heat balance", coolant.heat_balance)
    learned, true, _, difference, _ = (
        np.array(Image.open(BytesIO(b64decode(png))))
        for png in re.findall(r'base64,([^"]*)', drawn.svg)
    )
    np.testing.assert_array_equal(learned, true)
    assert true[-1, -1] > true[0, -1] > true[0, 0]  # hottest at a high load and a low flow
    assert set(difference.ravel()) == {127}


def test_a_pinned_run_stays_until_it_is_unpinned():
    lab = coolant.lab()
    lab.pin()
    lab.hidden.value = 2
    assert re.search("Pinned: hidden=6.*0.031164", lab.screen.value)
    lab.unpin()
    assert "inned" not in lab.screen.value


def test_a_pin_during_a_replay_is_of_the_epoch_on_show():
    lab = coolant.lab()
    lab.replay.scrubber.value = 7
    lab.pin()
    lab.hidden.value = 2
    shorter = coolant.experiment(epochs=7)
    assert f"{shorter.validation_mse:.6f} at epoch 7." in lab.screen.value
    x = lab.data.validation.x
    np.testing.assert_array_equal(lab.shown.pinned.predict(x), shorter.predict(x))


def test_the_seeds_are_real_runs_and_go_with_their_settings():
    lab = coolant.lab(epochs=20)
    tab(lab, "Seeds").run_button.click()
    expected = {s: coolant.experiment(epochs=20, seed=s).validation_mse for s in range(42, 52)}
    assert lab.seeds.finals == expected
    assert f"{max(expected.values()):.6f}" in lab.seeds.result.value
    lab.hidden.value = 2
    assert "<svg" not in lab.seeds.result.value


def test_a_saved_history_matches_its_fixture_and_replaces_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lab = coolant.lab(epochs=5)
    tab(lab, "Export").save.click()
    assert "Saved" in tab(lab, "Export").saved.value
    lab.seed.value = 1
    assert tab(lab, "Export").saved.value == ""
    tab(lab, "Export").save.click()
    assert len([*Path("results").iterdir()]) == 2
    saved = coolant.read_table("results/history.csv")
    fixture = coolant.read_table(FIXTURES / "history-v1.csv")
    pd.testing.assert_frame_equal(saved, fixture, rtol=1e-9)
    settings = stored_facts(fixture, "history", 1)["settings"]
    np.testing.assert_allclose(coolant.experiment(**settings).history, fixture.iloc[:, 1:])


@pytest.mark.parametrize(("inputs", "size"), [(1, 1e-9), (2, 1e12), (77, 1)])
def test_any_number_of_inputs_in_any_unit(inputs, size):
    lab = coolant.lab(made_up([f"x{k}" for k in range(inputs + 1)], size=size), epochs=20)
    page = tab(lab, "Predict")
    page.controls[-1].index = 0
    assert page.chosen[len(page.controls) - 1] == page.controls[-1].value
    assert ("at their median" in page.result.value) == (inputs > 20)
    assert "heat balance" not in everything_shown(lab)


def test_constant_inputs_and_a_perfect_line_can_be_drawn():
    table = pd.DataFrame({"zero": 0.0, "one": 1.0, "x": np.arange(30.0), "y": np.arange(30.0)})
    lab = coolant.lab(coolant.split(table, ["zero", "one", "x"], "y"))
    assert "Difference" in everything_shown(lab)


def test_hostile_column_names_stay_text():
    lab = coolant.lab(made_up(["$x^$", "=1+1", "<script>"]))
    lab.open_report()
    assert "&lt;script&gt;" in everything_shown(lab)
    assert "<script>" not in everything_shown(lab) + lab._repr_html_()
    assert "$" not in tab(lab, "Predict").controls[0].description


def test_the_verdict_follows_the_replay():
    lab = coolant.lab(learning_rate=0.1, epochs=1000)
    lab.replay.scrubber.value = 3
    assert "at epoch 3. The network does not beat" in lab.screen.value
    lab = coolant.lab(learning_rate=1.0)
    lab.replay.scrubber.value = 0
    assert "diverged" not in lab.screen.value


@pytest.mark.parametrize("rate", [0.7, 1.0, 2.5, 1e9])
def test_a_suggested_rate_is_on_the_slider_and_an_exploded_run_is_no_result(rate):
    lab = coolant.lab(hidden=32, learning_rate=rate, epochs=20)
    assert lab.run is None
    lab.set_values({"learning_rate": re.search(r"such as ([\d.]+)\.", lab.summary())[1]})
    assert lab.settings.learning_rate <= rate / 9.9


def test_values_from_a_link_are_all_checked_before_any_is_used():
    lab, seen = coolant.lab(), []
    lab.observe(lambda change: seen.append(change.new), "values")
    for bad in ({"seed": "1e9"}, {"epochs": 10**6}, {"data": 1}, {"seed": None}, {"seed": "1;"}):
        with pytest.raises(ValueError, match=next(iter(bad))):
            lab.set_values({"hidden": 3} | bad)
    lab.set_values({"hidden": "8", "learning_rate": "0.0001", "epochs": 5.0})
    assert seen == [{"hidden": 8, "learning_rate": 0.0001, "epochs": 5, "seed": 42}]
    assert lab.run.settings == coolant.Settings(**seen[0])


def test_the_last_finished_run_on_the_lessons_rows_is_kept():
    lab = coolant.lab(optimizer="adam", hidden=(3, 2))
    assert last_lab_settings() == {}
    lab.seed.value = 3
    coolant.lab().learning_rate.value = 1.0
    coolant.lab(made_up(["a", "b"])).seed.value = 4
    assert coolant.Settings(**last_lab_settings()) == lab.settings
    coolant.progress.keep("lab", {"hidden": "many"})
    assert last_lab_settings() == {}


def test_a_simple_lab_has_no_tabs_and_keeps_nothing():
    coolant.lab().hidden.value = 8
    simple = coolant.lab(simple=True)
    simple.hidden.value = 2
    assert simple.tabs not in simple.children
    assert my_choice()["hidden"] == 8


def test_a_lab_resumes_from_settings_that_an_earlier_release_kept(tmp_path):
    (tmp_path / ".coolant-progress").mkdir()
    shutil.copy(FIXTURES / "kept-v1.json", tmp_path / ".coolant-progress/kept-lab.json")
    lab = coolant.lab(resume=True)
    assert lab.run.settings == coolant.Settings(hidden=8) == coolant.Settings(**my_choice())
    lab.reset()
    assert lab.run.settings == coolant.Settings()


@pytest.mark.parametrize("chose", [True, False])
@pytest.mark.parametrize(
    "look",
    [
        lambda lab: fix_choice(my_choice()),
        lambda lab: lab.open_report(),
        lambda lab: coolant.progress.count_look(lab.data.test.y),  # as an earlier release did
    ],
)
def test_the_first_look_makes_the_choice_final(look, chose):
    lab = coolant.lab()
    if chose:
        lab.hidden.value = 8
    before = my_choice()
    assert bool(before) == chose
    look(lab)
    lab.hidden.value = 2
    lab.hidden.value = 3
    assert my_choice() == fix_choice({"hidden": 5}) == before
    assert last_lab_settings()["hidden"] == 3


@pytest.mark.parametrize("ending", ["rest", "asked", "loop closes"])
def test_a_drag_is_written_once_and_never_lost(monkeypatch, ending):
    written = []
    monkeypatch.setattr(coolant.progress, "keep", lambda _, kept: written.append(kept["seed"]))

    async def story():
        lab = coolant.lab(epochs=0)
        for seed in range(5):
            lab.seed.value = seed
        assert written == []
        while ending == "rest" and not written:
            await asyncio.sleep(0.01)
        if ending == "asked":
            last_lab_settings()
            assert written == [4]

    in_loop(story())
    assert written == [4]


def test_moving_a_slider_leaves_nothing_behind():
    lab = coolant.lab(epochs=5)

    def memory_after_moves():
        for seed in range(8):
            lab.seed.value = seed
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        before, after = memory_after_moves(), memory_after_moves()
    finally:
        tracemalloc.stop()
    assert after - before < 3 * len(lab.screen.value)  # keeping each picture would be 8 times


def test_gaps_and_dates():
    random = np.random.default_rng(0)
    table = pd.DataFrame({"date": pd.date_range("2020-01-01", periods=500)})
    table["load"] = random.uniform(1, 9, 500)
    table["hull"] = random.choice(["clean", "foul"], 500)
    table["fuel"] = 3 * table["load"] + table["date"].dt.day_of_week
    table.loc[::7, "load"] = np.nan
    table.loc[::11, "hull"] = None
    lab = coolant.lab(coolant.split(table, ["date", "load", "hull"], "fuel", warn=False), epochs=50)
    page = tab(lab, "Predict")
    date, load, hull = page.controls
    date.index += 3
    case = {"date": pd.to_datetime([date.label]), "load": load.value, "hull": hull.label}
    assert f"<td>{lab.run.predict(pd.DataFrame(case))[0]:.2f}</td>" in page.result.value
    across, up = tab(lab, "Surface").children[1].children
    for across.label, up.label in [("date", "load"), ("hull", "date"), ("date", "date")]:
        assert "linear regression" in everything_shown(lab)
    assert ">2020-01-0" in tab(lab, "Surface").result.value


def test_early_stopping_decay_and_relu():
    settings = {"activation": "relu", "weight_decay": 0.01, "optimizer": "adam", "hidden": 20}
    lab = coolant.lab(made_up(["a", "b", "c"]), **settings, early_stopping=True)
    run = coolant.experiment(lab.data, **settings, early_stopping=True)
    assert 0 < run.kept_epoch < 300
    tab(lab, "Seeds").run_button.click()
    assert lab.seeds.finals[42] == run.validation_mse
    for words in (f"weights of epoch {run.kept_epoch}.", f"{run.validation_mse:.6f}", "decay=0.01"):
        assert words in everything_shown(lab)
    lab.replay.scrubber.value = 99
    assert lab.shown.run.kept_epoch > 300
    later = coolant.experiment(lab.data, **settings, epochs=lab.shown.run.kept_epoch)
    np.testing.assert_array_equal(lab.shown.run.network.parameters, later.network.parameters)


@pytest.mark.parametrize("inputs", [["hull", "speed"], ["hull"]])
def test_a_category_is_chosen_from_a_list(inputs):
    table = pd.DataFrame({"hull": ["clean", "foul", "<new>"] * 20, "speed": np.arange(60.0)})
    table["fuel"] = table["speed"] + 30 * (table["hull"] == "foul")
    lab = coolant.lab(coolant.split(table, inputs, "fuel"))
    for level in ("foul", "<new>", "clean"):
        page = tab(lab, "Predict")
        page.controls[0].label = level
        case = pd.DataFrame({"hull": [level], "speed": [page.controls[-1].value]})
        assert f"<td>{lab.run.predict(case)[0]:.1f}</td>" in tab(lab, "Predict").result.value
    assert "hull = foul" in everything_shown(lab)
