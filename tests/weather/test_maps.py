"""The map, and the pictures that are drawn on it."""

import re
from base64 import b64decode
from io import BytesIO
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.path import Path as Outline
from PIL import Image

from coolant import weather
from coolant.views.scales import Axis
from coolant.weather.geometry import distances
from coolant.weather.maps import Map, coastline, day_picture, split_picture
from tests.weather.regions import NAME, invented_split


@pytest.fixture(scope="module")
def split():
    return invented_split()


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


@pytest.mark.parametrize("size", [(422, 380), (600, 560)])
def test_every_label_is_far_from_all_stations_and_inside_the_frame(size):
    stations = weather.load_region().stations
    for _, station in stations.iterrows():
        chart = Map(stations, "", *size, Axis("", 0, 1))
        chart.name(station, station["name"])
        svg = ElementTree.fromstring(chart.picture("a").svg)
        label = next(each for each in svg.iter() if each.text == station["name"])
        x, y = float(label.get("x")), float(label.get("y"))
        across, down = chart.pixels(stations["longitude"], stations["latitude"])
        assert np.hypot(across - x, down - y).min() > 16, station["name"]
        assert chart.left < x < chart.right and chart.top < y < chart.bottom
