"""The six explorers of Part II. tests/chapters/test_weather_tries.py does what the chapters ask."""

import math
import re
from dataclasses import replace

import numpy as np
import pytest

import coolant
from coolant import weather
from coolant.widgets import (
    Cancelled,
    example_explorer,
    field_explorer,
    flattery_explorer,
    head_to_head_explorer,
    profile_explorer,
    resume_explorer,
    runner,
)
from coolant.widgets.selection_bias import NOISE, TYPICAL_ERROR
from tests.weather.regions import invented_split


@pytest.fixture(scope="module")
def split():
    return invented_split()


def field_lab(split):
    settings = weather.NETWORK_77 | {"epochs": 10, "batch_size": 16}
    return field_explorer(split, coolant.experiment(weather.example_data(split), **settings))


def head_to_head(split):
    methods = {"<b>near</b>": weather.baselines.nearest(split), "idw": weather.baselines.idw(split)}
    return head_to_head_explorer(split, methods)


def test_an_example_is_scaled_as_training_scales_it(split):
    explorer = example_explorer(split)
    data = weather.example_data(split)
    day, station = data.validation.index[0]
    words = explorer.set(day=day, station=station).words
    for scaling, name in {"zscore": "z-score", "minmax": "min-max"}.items():
        run = coolant.experiment(data, epochs=0, scaling=scaling)
        assert f"{name} {run.scaled(data.validation)[1][0]:.2f}" in words

    day, station = np.argwhere(np.isnan(split.observed(split.train, split.train_days)))[0]
    shown = explorer.set(day=split.train_days[day], station=split.train.index[station])
    assert "no reading" in shown.words and "<b>" not in shown.picture.svg


def test_the_lab_trains_what_its_controls_say_once_train_is_pressed(split):
    lab = field_lab(split)
    before = lab.shown
    chosen = {"slope": 4, "learning_rate": 0.01, "epochs": 3, "optimizer": "sgd"}
    waiting = lab.set(**chosen, scaling=("minmax", (-1, 1)))
    assert "Press Train" in waiting.words and waiting.picture == before.picture
    settings = weather.NETWORK_77 | chosen | {"batch_size": 16, "minmax_range": (-1, 1)}
    run = coolant.experiment(weather.example_data(split), **settings, scaling="minmax")
    shown = lab.press("train")
    assert f"{run.validation_report().rmse:#.3g} °C at unseen" in shown.words
    assert "network before" in shown.picture.svg


def test_the_labs_bars_are_as_long_as_their_numbers():
    from coolant.widgets.field import _bars

    svg = _bars({"a": (1, 1), "b": (1, 1), "c": (30, np.nan)}).svg
    (left, short), _, (_, long), *_ = np.array(
        re.findall(r"M([\d.]+) [\d.]+H([\d.]+)V", svg), float
    )
    assert (long - left) / (short - left) == pytest.approx(30, rel=0.02)


def test_the_lab_refuses_a_network_from_another_split(split):
    other = weather.example_data(weather.split_region(split.region, seed=1))
    with pytest.raises(ValueError, match="this very split"):
        field_explorer(split, coolant.experiment(other, epochs=0))


def test_head_to_head_shows_the_validation_scores(split):
    shown = head_to_head(split).shown
    before = split.rmse(weather.baselines.nearest(split), "unseen")
    after = split.rmse(weather.baselines.idw(split), "unseen")
    assert f"Unseen: {before:.2f} -> {after:.2f}." in shown.words
    assert "&lt;b&gt;near" in shown.picture.svg and "<b>" not in shown.picture.svg


@pytest.mark.parametrize("explorer", [example_explorer, field_lab, head_to_head])
def test_no_test_reading_reaches_an_explorer(split, explorer):
    changed = split.region.temperatures.copy()
    changed.loc[split.test_days] += 9
    changed[split.test.index] += 9
    other = replace(split, region=replace(split.region, temperatures=changed))
    ours = explorer(split)
    assert ours.shown == explorer(other).shown
    offered = str([getattr(control, "options", ()) for control in ours.controls.values()])
    assert not any(f"'{station}'" in offered for station in split.test.index)
    assert f"{split.test_days[0]:%Y-%m-%d}" not in offered


@pytest.mark.parametrize(
    ("tries", "expected_lowest"),  # of so many standard normal draws
    [(1, 0), (2, -1 / math.sqrt(math.pi)), (3, -1.5 / math.sqrt(math.pi))],
)
@pytest.mark.parametrize("differences", [0, 0.02, 0.1])
def test_the_simulated_winner_matches_theory(tries, expected_lowest, differences):
    words = flattery_explorer().set(tries=tries, differences=differences).words
    sd = math.hypot(differences, NOISE)
    scored, true = (np.array(re.findall(r"\d\.\d+", words)[:2], float) - TYPICAL_ERROR) / sd
    assert scored == pytest.approx(expected_lowest, abs=0.1)
    assert true == pytest.approx(expected_lowest * (differences / sd) ** 2, abs=0.1)


def test_the_profiler_waits_to_be_asked_and_then_shows_every_version():
    calls = []
    explorer = profile_explorer({"<b>": lambda: calls.append(1), "second": lambda: sum(range(9))})
    assert not calls and explorer.shown.picture is None
    svg = explorer.press("pressed").picture.svg
    assert calls == [1] and svg.count("ms in all") == 2
    assert "builtins.sum" in svg and "<b>" not in svg
    with pytest.raises(ValueError, match="a name and a function"):
        profile_explorer({"called": 3})


@pytest.fixture
def path(tmp_path):
    (tmp_path / "results").mkdir()
    return tmp_path / "results" / "mine.npz"


@pytest.fixture(scope="module")
def unbroken():
    return coolant.experiment(epochs=10, optimizer="adam", batch_size=32)


def epochs_on_disk(path):
    return {file.name: coolant.load(file).settings.epochs for file in path.parent.iterdir()}


def test_every_earlier_file_is_kept_and_none_reaches_the_notebook(unbroken, path):
    path.parent.rmdir()
    first = resume_explorer(unbroken, path)
    at_first = first._repr_html_()
    assert "nothing to continue" in first.press("resume").words and not path.parent.exists()
    first.press("afresh")
    first.press("resume")
    first.set(epochs=2)
    assert "mine-earlier-2.npz" in first.press("afresh").words
    kept = {"mine.npz": 2, "mine-earlier-1.npz": 5, "mine-earlier-2.npz": 10}
    assert epochs_on_disk(path) == kept
    assert resume_explorer(unbroken, path)._repr_html_() == at_first


@pytest.mark.parametrize("kind", ["damaged", "foreign", "fit"])
def test_a_file_that_cannot_be_continued_is_explained_and_kept(unbroken, path, kind):
    if kind == "fit":
        coolant.fit(coolant.lesson_data()).save(path)
    else:
        unbroken.save(path)
        path.write_bytes(path.read_bytes()[:2000] if kind == "damaged" else b"my notes")
    content = path.read_bytes()
    explorer = resume_explorer(unbroken, path)
    refusal = explorer.press("resume")
    assert refusal.tone == "warning" and path.name in refusal.words
    explorer.press("afresh")
    assert path.with_name("mine-earlier-1.npz").read_bytes() == content
    assert coolant.load(path).settings.epochs == 5


def test_a_checkpoint_of_other_rows_is_not_continued(unbroken, path):
    other = coolant.split(coolant.generate(seed=3), list(unbroken.inputs), unbroken.target)
    coolant.experiment(other, epochs=3).save(path)
    explorer = resume_explorer(unbroken, path)
    explorer.controls["resume"].click()
    assert "other rows" in explorer.problem.value
    assert epochs_on_disk(path) == {"mine.npz": 3}


def test_a_diverged_run_leaves_the_file_alone(path):
    wild = coolant.experiment(epochs=0, learning_rate=50)
    wild.save(path)
    assert "diverged" in resume_explorer(wild, path).press("resume").words
    assert epochs_on_disk(path) == {"mine.npz": 0}


def test_cancel_saves_the_finished_epochs(unbroken, path, monkeypatch):
    monkeypatch.setattr(runner, "SLICE", -1)  # a pause after every epoch
    unbroken.save(path)
    frames = resume_explorer(unbroken, path).view(epochs=500, resume=1, afresh=0)
    next(frames)
    assert "holds epoch 11." in frames.throw(Cancelled()).words
    assert epochs_on_disk(path) == {"mine.npz": 11, "mine-earlier-1.npz": 10}
