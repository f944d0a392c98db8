"""Maps of any region: its stations, an estimated field and, around Japan, the coastline."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from coolant.core.checks import Array
from coolant.core.metrics import rmse
from coolant.views.plot import Plot
from coolant.views.scales import Axis, colours
from coolant.views.style import DIVERGING, GREY, INK, SEQUENTIAL, TEST, TRAIN, VALIDATION
from coolant.views.svg import LETTER_WIDTH, Picture, beside, tag, text
from coolant.weather.geometry import km_to_nearest
from coolant.weather.region import JAPAN, as_places
from coolant.weather.splits import Estimator, Split

ERROR_SCALE = Axis("estimated − measured (°C)", -4, 4)  # fixed, so that days can be compared
CELL = 3  # pixels: the side of one cell of a field
CLEARANCE = 20  # pixels that a label keeps from every station and label, if it can
PAPER = "fill:var(--jp-layout-color0, white)"  # the page's colour, in either theme

Offset = tuple[float, float]  # pixels to the right, and down


@cache
def coastline() -> list[Array]:
    """The land around Japan, as closed shapes. Each row is a latitude and a longitude."""
    corners = np.loadtxt(JAPAN.parent / "coastline" / "japan.csv", delimiter=",", skiprows=1)
    return np.split(corners[:, 1:], np.flatnonzero(np.diff(corners[:, 0])) + 1)


class Map(Plot):
    """A plot that holds a table of `places`. In its middle, east and north have the same scale."""

    def __init__(
        self,
        places: pd.DataFrame,
        title: str = "",
        width: float = 430,
        height: float = 420,
        colour_bar: Axis | None = None,
        palette: Sequence[str] = SEQUENTIAL,
    ) -> None:
        self.places = as_places(places)
        north = Axis.around("latitude (° N)", self.places["latitude"], pad=0.06)
        east = Axis.around("longitude (° E)", self.places["longitude"], pad=0.06)
        super().__init__(east, north, title, width, height, colour_bar, palette)

        _, _, across, down = self.frame
        # Away from the equator, a degree of longitude is shorter than one of latitude.
        narrowing = max(math.cos(math.radians((north.low + north.high) / 2)), 0.1)
        degrees_per_pixel = max(
            (north.high - north.low) / down, (east.high - east.low) * narrowing / across
        )
        # Lay the frame out again: the wider range has other labels, which need other room.
        north = _widened(north, degrees_per_pixel * down)
        super().__init__(east, north, title, width, height, colour_bar, palette)
        self.x = _widened(east, degrees_per_pixel * (self.right - self.left) / narrowing)
        self.add(tag("path", d=self._land, fill=INK, opacity=0.07))
        self._draw_coast(0.35)
        self._taken = np.column_stack(
            self.pixels(self.places["longitude"], self.places["latitude"])
        )

    def stations(self, places: pd.DataFrame, *look: Any, **more: Any) -> None:
        """Mark places. Colour, label, radius, shape and outline are as for `Plot.points`."""
        self.points(places["longitude"], places["latitude"], *look, **more)

    def readings(self, places: pd.DataFrame, values: ArrayLike, label: str, **look: Any) -> None:
        """Mark places in the colours of their values. A missing value is left out."""
        if self.colour_bar is None:
            raise ValueError("Readings need their scale. Pass colour_bar=Axis(...) to Map.")
        known = np.isfinite(values)
        paints = colours(np.asarray(values)[known], self.colour_bar, self.palette)
        self.stations(places[known], paints, label, **{"outline": GREY, **look})

    def roles(self, split: Split) -> None:
        """Mark the part that each station plays."""
        self.stations(split.set_aside, GREY, "set aside" if len(split.set_aside) else "", radius=2)
        self.stations(split.inputs, INK, "input", shape="square")
        self.stations(split.train, TRAIN, "training")
        self.stations(split.validation, VALIDATION, "validation", outline=INK, radius=2.6)
        self.stations(split.test, TEST, "test", shape="square")

    def name(self, place: pd.Series, words: str, offset: Offset | None = None) -> None:
        """Ring `place`, and draw a line from it to `words`: `offset` away, or in a clear spot."""
        x, y = map(float, self.pixels(place["longitude"], place["latitude"]))
        dx, dy = offset or self._clear_offset(x, y, words)
        self._taken = np.vstack([self._taken, self._label_points(x, y, words, (dx, dy))])
        self.add(tag("circle", cx=x, cy=y, r=6, fill="none", stroke=INK, stroke_width=1.3))
        self.add(tag("path", d=f"M{x:.1f} {y:.1f}l{dx:.1f} {dy:.1f}", stroke=INK))
        self.add(text(x + dx + math.copysign(3, dx), y + dy, words, "end" if dx < 0 else "start"))

    def field(self, estimate: Callable[[pd.DataFrame], ArrayLike], reach_km: float) -> None:
        """Shade the map with `estimate(places)`, only near the stations that can check it."""
        north, east = np.meshgrid(
            _middles(self.y, self.bottom - self.top),
            _middles(self.x, self.right - self.left),
            indexing="ij",
        )
        grid = pd.DataFrame({"latitude": north.ravel(), "longitude": east.ravel()})
        near = km_to_nearest(grid, self.places) < reach_km
        near &= (abs(north) <= 90).ravel() & (abs(east) <= 180).ravel()
        values = np.full(len(grid), np.nan)
        values[near] = estimate(grid[near])
        self.heat(values.reshape(north.shape))
        if self._land:  # pale the sea, so that the land keeps its shape
            sea = f"M0 0H{self.width:g}V{self.height:g}H0z{self._land}"
            self.add(tag("path", d=sea, fill_rule="evenodd", style=PAPER, opacity=0.7))
        self._draw_coast(0.7)

    @cached_property
    def _land(self) -> str:
        """The coastline as an SVG path, or nothing if the stations are not all within its box."""
        shapes = coastline()
        corners = np.vstack(shapes)
        if not self.places.clip(corners.min(axis=0), corners.max(axis=0)).equals(self.places):
            return ""
        pixels = np.column_stack(self.pixels(corners[:, 1], corners[:, 0]))
        pattern = "".join("M" + "%.1f %.1f " * len(shape) + "z" for shape in shapes)
        return pattern % tuple(pixels.ravel().tolist())

    def _label_points(self, x: float, y: float, words: str, offset: Offset) -> Array:
        """Points along the words of a label, in pixels. They run away from the place."""
        length = math.copysign(LETTER_WIDTH * len(words), offset[0])
        across = x + offset[0] + np.linspace(0, length, len(words) + 1)
        return np.column_stack([across, np.full(len(across), y + offset[1])])

    def _clear_offset(self, x: float, y: float, words: str) -> Offset:
        """The shortest line to a label that is inside the frame, and beside no other station."""

        def clearance(offset: Offset) -> float:
            points = self._label_points(x, y, words, offset)
            inside = (points > [self.left, self.top + 8]) & (points < [self.right, self.bottom - 8])
            nearest = np.linalg.norm(points[:, None] - self._taken, axis=2).min()
            return min(nearest, CLEARANCE) if inside.all() else 0

        offsets = [
            (length * math.cos(angle), length * math.sin(angle))
            for length in (25, 40, 60, 85)
            for angle in np.radians(range(15, 360, 30))
        ]
        return max(offsets, key=clearance)

    def _draw_coast(self, opacity: float) -> None:
        look = {"fill": "none", "stroke": INK, "stroke_width": 0.6, "opacity": opacity}
        self.add(tag("path", d=self._land, **look))


def split_picture(split: Split) -> Picture:
    """Which stations play which part, and which stations and days make each part's rows."""
    chart = Map(split.region.stations, "The stations")
    chart.roles(split)
    days = np.cumsum([0, *map(len, (split.train_days, split.validation_days, split.test_days))])
    stations = np.cumsum([0, *map(len, (split.train, split.validation, split.test))])
    across = Axis("days, in order", 0, days[-1], ticks={day: f"{day:,}" for day in days})
    down = Axis("stations, by part", stations[-1], 0, ticks={n: f"{n:,}" for n in stations})
    plot = Plot(across, down, "The rows", 430, 420)

    def block(day_part: int, station_part: int, colour: str, words: str, label: str = "") -> None:
        left, right = days[day_part : day_part + 2]
        top, bottom = stations[station_part : station_part + 2]
        plot.boxes(left, right, top, bottom, colour, label, opacity=0.65 if label else 0.3)
        plot.note((left + right) / 2, (top + bottom) / 2, words, font_size=10 if day_part else 13)

    block(0, 0, TRAIN, "training set", "training")
    block(1, 0, VALIDATION, "known")
    block(1, 1, VALIDATION, "unseen", "validation")
    block(2, 0, TEST, "known")
    block(2, 2, TEST, "unseen", "test")
    plot.note(days[1] / 2, (stations[1] + stations[2]) / 2, "not used", opacity=0.7)
    alt = (
        "A grid of stations against days. The training set is the training stations on the "
        "early days. On validation and test days, known and unseen stations are scored apart."
    )
    return beside(chart.picture("A map of the part that each station plays."), plot.picture(alt))


def day_picture(
    split: Split, estimate: Estimator, day: str | pd.Timestamp, unseen: pd.DataFrame
) -> Picture:
    """The field at sea level on `day`, beside the errors at the training and `unseen` stations."""
    everywhere = split.region.stations
    readings = split.readings(day)[0]
    scale = Axis.around("temperature (°C)", readings)
    title = f"The estimated field on {split.dates(day)[0]:%Y-%m-%d}"
    field = Map(everywhere, title, 422, 370, replace(scale, ticks=scale.marks(7)))
    if np.isnan(estimate(unseen, day)).all():
        field.title = "This method cannot answer between stations"
    else:
        field.field(lambda grid: estimate(grid.assign(elevation_m=0), day)[0], split.spacing_km / 2)
    field.readings(split.inputs, readings, "input, as measured", shape="square", outline=INK)

    error_map = Map(everywhere, "The errors", 422, 370, ERROR_SCALE, DIVERGING)
    stations = pd.concat([split.train, unseen])
    errors = pd.Series(split.errors(estimate, stations, day)[0], stations.index).dropna()
    for part, kind, radius in ((split.train, "known", 2.6), (unseen, "unseen", 4.6)):
        own = errors[errors.index.isin(part.index)]
        if len(own):
            label = f"{kind}: RMSE {rmse(own):.2f} °C"
            error_map.readings(part.loc[own.index], own, label, radius=radius)
    for station in errors.abs().nlargest(1).index:
        words = f"{stations['name'][station]} {errors[station]:+.1f} °C".replace(" -", " −")
        error_map.name(stations.loc[station], words)
    left = field.picture(f"A map. {field.title}.")
    return beside(left, error_map.picture("A map of the errors."))


def _widened(axis: Axis, span: float) -> Axis:
    middle = (axis.low + axis.high) / 2
    return Axis(axis.label, middle - span / 2, middle + span / 2)


def _middles(axis: Axis, pixels: float) -> Array:
    cells = round(pixels / CELL)
    return axis.low + (axis.high - axis.low) * (np.arange(cells) + 0.5) / cells
