"""Each "Things to try" and "Predict first" of chapters 07 to 11, from the opening settings."""

import cProfile
import pstats
import re
import time
from functools import partial

import numpy as np
import pytest

import coolant
from coolant import weather
from coolant.weather import baselines
from coolant.widgets import (
    example_explorer,
    field_explorer,
    flattery_explorer,
    head_to_head_explorer,
    profile_explorer,
    resume_explorer,
)
from tests.benchmarks.search import chapter_functions


@pytest.fixture(scope="module")
def split():
    return weather.split_region()


@pytest.fixture(scope="module")
def data(split):
    return weather.example_data(split)


@pytest.fixture(scope="module")
def network_77(data):
    return coolant.experiment(data, **weather.NETWORK_77)


def numbers(words):
    return [float(number) for number in re.findall(r"-?\d+\.\d+", words)]


def station(split, name):
    return split.region.stations.query("name == @name").index[0]


def test_07_the_examples(split):
    explorer = example_explorer(split)
    opening = explorer.values
    takayama = station(split, "Takayama")
    two_places = split.region.stations.loc[[opening["station"], takayama]]
    table = weather.example_table(split, two_places, opening["day"])
    assert list(table.columns[table.nunique() > 1]) == ["lat", "lon", "T"]

    north_to_south = np.ptp(split.readings(split.train_days), axis=1)
    month = split.train_days.month
    assert north_to_south[month == 1].mean() > 1.5 * north_to_south[month == 8].mean()

    assert "not used" in explorer.set(station=takayama).words
    assert "at an unseen station" in explorer.set(day=split.validation_days[0]).words


def test_08_the_lab(split, network_77):
    lab = field_explorer(split, network_77)
    lab.set(epochs=10)
    quick = lab.values

    def train(**changes):
        lab.set(**quick | changes)
        return lab.press("train")

    def unseen(**changes):
        return numbers(train(**changes).words)[-1]

    usual, wide, centred = (unseen(scaling=("minmax", ends)) for ends in [(0, 1), (0, 5), (-1, 1)])
    assert usual - centred > 2 * max(usual - wide, 0.1)
    assert unseen() + 0.3 < min(usual, unseen(slope=0.1), unseen(slope=16))
    adam = train(learning_rate=3)
    assert adam.tone == "warning" and "has not learned" in adam.words
    sgd = train(learning_rate=3, optimizer="sgd")
    assert "diverged" in sgd.words and sgd.picture == adam.picture


def test_08_the_maps(split, network_77):
    days = split.validation_days
    high = split.region.stations.drop(split.inputs.index).drop(split.test.index)
    high = high.nlargest(4, "elevation_m")
    network = split.errors(weather.network_estimator(split, network_77), high, days)
    kriging = split.errors(baselines.kriging(split), high, days)
    assert (network > 0).mean() > 0.75 and network[0].max() > 2
    assert (abs(kriging.mean(axis=0)) < network.mean(axis=0)).all()
    for method in (baselines.nearest, baselines.idw):
        field = method(split)(split.train, days)
        assert (field.min(axis=1) >= split.readings(days).min(axis=1)).all()


def test_09_selection_bias():
    explorer = flattery_explorer()
    opening = explorer.values

    def score_truth_bias(**changes):
        return numbers(explorer.set(**opening | changes).words)

    def pessimistic_winners(tries):
        explorer.set(**opening | {"tries": tries})
        alts = [explorer.press("search").picture.alt for _ in range(12)]
        return sum(score > truth for score, truth in map(numbers, alts))

    score, truth, bias = score_truth_bias()
    many = score_truth_bias(tries=300)
    assert many[0] < score - 0.01 and many[1] == truth
    assert abs(score_truth_bias(tries=1)[2]) <= 0.001
    assert pessimistic_winners(2) > 0 == pessimistic_winners(18)
    assert score_truth_bias(repeats=4)[2] == pytest.approx(bias / 2, abs=0.001)
    _, better, small_bias = score_truth_bias(differences=0.1)
    assert better < truth - 0.15 and 0 < small_bias < bias / 3


def test_10_the_profiles(data):
    own = chapter_functions()
    run = coolant.experiment(data, hidden=(20, 10), activation="logistic", epochs=0)
    z, y = (values[:320] for values in run.scaled(data.validation))
    epoch = partial(own.epoch, run.network.as_layers(run.network.parameters), z, y)
    loops = partial(epoch, own.product, own.logistic, own.descend)
    assert "time is in product." in profile_explorer({"a": loops}).press("pressed").picture.alt

    def own_and_cumulative(job):
        """In processor time, which other programs cannot add to."""
        recorder = cProfile.Profile(time.process_time)
        recorder.runcall(job)
        return {name: times[2:4] for (_, _, name), times in pstats.Stats(recorder).stats.items()}

    slow = own_and_cumulative(loops)
    assert slow["epoch"][0] < 0.05 * slow["epoch"][1] < 0.1 * slow["product"][0]
    fast = own_and_cumulative(partial(epoch, np.matmul, own.logistic, own.descend))
    assert fast["logistic"][1] + fast["descend"][1] > 0.5 * fast["epoch"][1]


def test_10_continuing_after_a_restart_is_exact(data, tmp_path):
    unbroken = coolant.experiment(data, **weather.NETWORK_77 | {"epochs": 10})
    path = tmp_path / "my_network.npz"
    resume_explorer(unbroken, path).press("afresh")
    restarted = resume_explorer(unbroken, path)
    assert "holds epoch 5." in restarted.shown.words
    restarted.press("resume")
    assert np.array_equal(coolant.load(path).losses, unbroken.losses)


def test_11_head_to_head(split):
    region = split.region
    flat = weather.load_region(region.stations.drop(columns="elevation_m"), region.temperatures)
    methods = {
        "idw": baselines.idw(split),
        "kriging": baselines.kriging(split),
        "kriging, no height": baselines.kriging(weather.split_region(flat)),
        "regression_kriging": weather.regression_kriging(split),
        "idw, power 3": baselines.idw(split, 3),
    }
    explorer = head_to_head_explorer(split, methods)
    assert explorer.values["station"] == station(split, "Takayama")
    errors = explorer.view.args[1]

    def change(before, after):
        explorer.set(before=before, after=after)
        return (errors[after] ** 2).mean() ** 0.5 - (errors[before] ** 2).mean() ** 0.5

    by_height = change("kriging, no height", "kriging")
    assert region.stations.loc[by_height.nsmallest(4).index, "elevation_m"].min() > 400
    assert 0.1 < by_height.max() < 0.5
    old, new = (
        errors[name][explorer.values["station"]] for name in ["kriging, no height", "kriging"]
    )
    assert abs(old.mean()) - abs(new.mean()) > 5 * abs(old.std() - new.std())

    by_regression = change("kriging", "regression_kriging")
    assert (
        by_regression[split.train.index].max()
        < 0
        < by_regression[split.validation.index].max() - 0.1
    )
    obihiro = errors["regression_kriging"][station(split, "Obihiro")]
    assert obihiro["2022-02"].mean() > 0.5 and obihiro["2022-04":].mean() < -0.5
    assert "idw, power 3" in explorer.set(after="idw, power 3").picture.svg
