"""The map, and the two widgets that draw on it."""

import re
from base64 import b64decode
from dataclasses import replace
from io import BytesIO
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.path import Path as Outline
from PIL import Image

import coolant
from coolant import weather
from coolant.views.scales import Axis
from coolant.weather.geometry import distances
from coolant.weather.maps import Map, coastline, day_picture, split_picture
from coolant.widgets.example import example_explorer
from coolant.widgets.field import field_explorer

NAME = "<b>$x$ & co"


@pytest.fixture(scope="module")
def split():
    """45 invented stations in the south-western quarter of the globe, with gaps and no heights."""
    draws = np.random.default_rng(0)
    where = {"latitude": draws.uniform(-40, -25, 45), "longitude": draws.uniform(-70, -55, 45)}
    stations = pd.DataFrame({"station": [f"s{k}" for k in range(45)], "name": NAME, **where})
    values = 40 + where["latitude"] + draws.normal(0, 4, (80, 1)) + draws.normal(0, 0.5, (80, 45))
    values[draws.random(values.shape) < 0.05] = np.nan
    days = pd.date_range("2001-01-01", periods=80, name="date")
    region = weather.load_region(stations, pd.DataFrame(values, days, stations["station"]))
    return weather.split_region(region)


@pytest.fixture
def lab(split):
    return field_lab(split)


def field_lab(split):
    settings = weather.NETWORK_77 | {"epochs": 10}
    return field_explorer(split, coolant.experiment(weather.example_data(split), **settings))


def table_of(corners):
    return pd.DataFrame(corners, columns=["latitude", "longitude"])


def words(picture):
    return [element.text for element in ElementTree.fromstring(picture.svg).iter() if element.text]


def test_the_coastline_parts_land_from_sea():
    def on_land(place):
        return any(Outline(shape).contains_point(place) for shape in coastline())

    takayama, asahikawa, seoul, open_sea = (36.15, 137.25), (43.76, 142.37), (37.6, 127), (40, 135)
    assert [*map(on_land, (takayama, asahikawa, seoul, open_sea))] == [True, True, True, False]


def test_only_a_map_around_japan_has_a_coastline():
    japan, elsewhere = (Map(table_of([[33, east], [43, east + 10]])) for east in (131, -8))
    assert len(japan.picture("a").svg) > len(elsewhere.picture("a").svg) + 10_000


@pytest.mark.parametrize("corners", [[[24, 123], [45, 146]], [[-60, -9], [-59, 9]], [[5, 5]]])
def test_a_map_holds_its_places_and_keeps_their_shape(corners):
    chart = Map(table_of(corners), colour_bar=Axis("", 0, 1))
    latitude, longitude = np.transpose(corners)
    for shares in (chart.y.share(latitude), chart.x.share(longitude)):
        assert ((shares > 0) & (shares < 1)).all()
    steps = np.mean(corners, axis=0) + np.array([[0, 0], [0.01, 0], [0, 0.01]])
    table = table_of(steps)
    x, y = chart.pixels(steps[:, 1], steps[:, 0])
    _, north_km, east_km = distances(table, table)[0]
    assert (y[0] - y[1]) / north_km == pytest.approx((x[2] - x[0]) / east_km, rel=0.01)


def test_a_field_is_painted_where_it_was_asked_for_and_only_near_stations():
    grid = np.mgrid[0:3, 0:3].reshape(2, -1).T
    chart = Map(table_of([*grid, [10, 12]]), colour_bar=Axis("", 0, 254))
    chart.field(lambda where: 20 + 15 * where["latitude"] + 5 * where["longitude"], 150)
    png = re.search(r"base64,([^\"]+)", chart.picture("a").svg)[1]
    image = np.array(Image.open(BytesIO(b64decode(png))))

    def shade(latitude, longitude):
        down, across = 1 - chart.y.share(latitude), chart.x.share(longitude)
        return int(image[int(down * image.shape[0]), int(across * image.shape[1])])

    assert [shade(0, 2), shade(2, 0), shade(10, 12)] == pytest.approx([30, 50, 230], abs=2)
    assert shade(8, 3) == 255  # transparent


@pytest.mark.parametrize("bad", [table_of([[1, np.nan]]), [[1, 2]]])
def test_bad_places_are_refused(bad):
    with pytest.raises(ValueError, match=r"longitude|DataFrame"):
        Map(bad)


def test_the_error_map_says_how_far_off_and_in_which_direction(split):
    day, worst = split.validation_days[0], split.validation.index[0]

    def estimate(where, days):
        if not where.index.isin(split.region.stations.index).all():
            return np.zeros((1, len(where)))
        return split.observed(where, days) + np.where(where.index == worst, -3, 0.5)

    shown = words(day_picture(split, estimate, day, split.validation))
    assert "known: RMSE 0.50 °C" in shown
    assert f"{NAME} −3.0 °C" in shown


def test_the_split_picture_counts_the_days(split):
    assert {"56", "64", "80", "unseen"} <= set(words(split_picture(split)))


def test_the_explorer_scales_as_training_does_and_names_the_part(split):
    explorer, data = example_explorer(split), weather.example_data(split)
    explorer.day.value, explorer.station.value = data.validation.index[0]
    explorer.interval.index = 1
    assert "validation row at an unseen station" in explorer.summary()
    runs = [
        coolant.experiment(data, epochs=0, scaling=scaling, minmax_range=(-1, 1))
        for scaling in ("zscore", "minmax")
    ]
    scaled = [run.scaled(data.validation)[1][0] for run in runs]
    assert explorer.targets == pytest.approx([data.validation.y[0], *scaled])
    explorer.day.index = 0
    assert "not used" in explorer.summary()

    day, station = np.argwhere(np.isnan(split.observed(split.train, split.train_days)))[0]
    explorer.day.index, explorer.station.value = int(day), split.train.index[station]
    assert "no reading" in explorer.summary()
    assert "<b>" not in explorer.status.value + explorer.screen.value
    assert not explorer.problem.value


def test_the_lab_trains_what_its_controls_say(lab):
    chosen = {"slope": 4, "learning_rate": 0.01, "epochs": 3, "seed": 7, "batch_size": 32}
    chosen["optimizer"] = "sgd"
    for name, value in {**chosen, "first": 5, "second": 0, "scaling": ("minmax", (-1, 1))}.items():
        lab.controls[name].value = value
    assert "Press Train" in lab.outdated.value
    before = lab.scores["network"]
    lab.train()
    run = coolant.experiment(
        lab.data, hidden=5, activation="logistic", scaling="minmax", minmax_range=(-1, 1), **chosen
    )
    assert np.array_equal(lab.run.network.parameters, run.network.parameters)
    assert lab.scores["network"][1] == pytest.approx(run.validation_report().rmse)
    assert lab.scores["network before"] == before

    pictures = set()
    for method in lab.method.options:
        lab.method.value = method
        pictures.add(lab.maps.value)
        assert not lab.problem.value
    assert len(pictures) == 5


@pytest.mark.parametrize("epochs", [3, 300], ids=["exploded", "overflowed"])
def test_a_diverging_run_is_explained_and_the_earlier_network_stays(lab, epochs):
    earlier, picture = lab.run, lab.learning.value
    for name, value in {"optimizer": "sgd", "learning_rate": 3, "epochs": epochs}.items():
        lab.controls[name].value = value
    lab.train()
    assert "diverged" in lab.status.value
    assert (lab.run, lab.learning.value) == (earlier, picture)


def test_the_status_keeps_the_result_and_says_when_the_controls_no_longer_match_it(lab):
    at_first = lab.status.value
    lab.controls["seed"].value = 7
    assert lab.status.value == at_first and "have changed" in lab.outdated.value
    lab.controls["seed"].value = 42
    assert not lab.outdated.value

    lab.runner.start = lambda job, on_cancel: (setattr(lab.controls["seed"], "value", 7), [*job])
    lab.train()  # a slider moves while it trains
    assert lab.run.settings.seed == 42
    assert "Finished" in lab.status.value and "have changed" in lab.outdated.value


def test_the_lab_refuses_a_network_from_another_split(split):
    other = weather.example_data(weather.split_region(split.region, seed=1))
    with pytest.raises(ValueError, match="this very split"):
        field_explorer(split, coolant.experiment(other, epochs=0))


@pytest.mark.parametrize("widget", [example_explorer, field_lab])
def test_no_test_reading_reaches_a_widget(split, widget):
    changed = split.region.temperatures.copy()
    changed.loc[split.test_days] += 9
    changed[split.test.index] += 9
    other = replace(split, region=replace(split.region, temperatures=changed))
    ours, theirs = widget(split), widget(other)
    for each in (ours, theirs):
        each.day.index = len(each.day.options) - 1
    assert ours.day.value == split.validation_days[-1]
    assert (ours.summary(), ours.still()) == (theirs.summary(), theirs.still())
    assert widget is example_explorer or ours.maps.value == theirs.maps.value
