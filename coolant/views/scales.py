"""From numbers to places along an axis, and to colours."""

import math
import struct
import zlib
from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from coolant.core.checks import Array
from coolant.views.style import SEQUENTIAL
from coolant.views.svg import numeral, tag

SHADES = 255  # the one index left over is for missing values
LARGEST_POWER = 308  # of ten, that a float can hold


@dataclass(frozen=True)
class Axis:
    """A label with its unit, and a range. `ticks` may name the places to mark: {0: "Jan"}."""

    label: str
    low: float
    high: float
    log: bool = False
    ticks: Mapping[float, str] | None = None

    @classmethod
    def around(cls, label: str, *values: ArrayLike, log: bool = False, pad: float = 0.05) -> Self:
        """An axis that holds all the finite `values`, with a margin at each end."""
        every = np.concatenate([np.ravel(part) for part in values]).astype(float)
        every = every[np.isfinite(every)]
        if log:
            every = np.log10(every[every > 0])
        if every.size == 0:
            every = np.array([0.0, 1.0])
        low, high = float(every.min()), float(every.max())
        margin = pad * (high - low) if high > low else max(abs(low) / 10, 0.5)
        if log:
            return cls(label, 10 ** (low - margin), 10 ** min(high + margin, LARGEST_POWER), True)
        return cls(label, low - margin, high + margin)

    def share(self, values: ArrayLike) -> Array:
        """How far along each value lies: 0 at `low` and 1 at `high`."""
        places = np.asarray(values, dtype=float)
        low, high = self.low, self.high
        if self.log:
            places = np.log(np.maximum(places, 10.0**-LARGEST_POWER))
            low, high = math.log(low), math.log(high)
        return (places - low) / (high - low or 1)

    def marks(self, most: int) -> Mapping[float, str]:
        """Round values to mark, not many more than `most`, each with its text."""
        if self.ticks is not None:
            return self.ticks
        low, high = sorted((self.low, self.high))
        is_wide_log = self.log and high > 4 * low  # a narrow one looks linear
        values = _powers(low, high, most) if is_wide_log else _multiples(low, high, most)
        return {value: numeral(value) for value in values}


def _powers(low: float, high: float, most: int) -> list[float]:
    """Powers of ten: every second or third if they are many, with steps between if they are few."""
    decades = math.log10(high) - math.log10(low)
    stride = math.ceil(decades / most / 1.6)
    powers = range(math.floor(math.log10(low)), math.floor(math.log10(high)) + 1, stride)
    if 3 * decades <= most:
        steps = [1, 2, 5]
    elif 2 * decades <= most:
        steps = [1, 3]
    else:
        steps = [1]
    values = [step * 10.0**power for power in powers for step in steps]
    return [value for value in values if low <= value <= high]


def _multiples(low: float, high: float, most: int) -> list[float]:
    """Multiples of a round step, and at least three of them."""
    rough = (high - low) / most or 1
    unit = 10.0 ** math.floor(math.log10(rough))
    step = unit * next(size for size in (1, 2, 5, 10, 20) if size * unit >= 0.8 * rough)
    counts = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    if len(counts) < 3 and high > low and most < 6:
        return _multiples(low, high, most + 1)
    return [count * step for count in counts]


def colours(values: ArrayLike, scale: Axis, palette: Sequence[str] = SEQUENTIAL) -> list[str]:
    """The colour of each value on `scale`. A missing value has none."""
    shades = _shades(tuple(palette))
    return [
        f"#{shades[index].tobytes().hex()}" if index < SHADES else "none"
        for index in _indices(values, scale).ravel()
    ]


def raster(
    values: ArrayLike,
    scale: Axis,
    palette: Sequence[str],
    box: tuple[float, float, float, float],
    bands: int = SHADES - 1,
) -> str:
    """A grid of values as one image in `box` (x, y, width, height). Row 0 is at the bottom.

    With few `bands` of colour, their edges are contour lines.
    """
    png = _png(_indices(values, scale, bands)[::-1], _shades(tuple(palette)))
    x, y, width, height = box
    return tag(
        "image",
        x=x,
        y=y,
        width=width,
        height=height,
        preserveAspectRatio="none",
        href=f"data:image/png;base64,{b64encode(png).decode()}",
    )


def _png(indices: NDArray[np.uint8], shades: NDArray[np.uint8]) -> bytes:
    """A PNG file with a palette. It is written by hand, since a web page has no pillow."""
    height, width = indices.shape
    chunks = (
        b"IHDR" + struct.pack(">2I5B", width, height, 8, 3, 0, 0, 0),
        b"PLTE" + shades.tobytes(),
        b"tRNS" + b"\xff" * SHADES + b"\0",
        b"IDAT" + zlib.compress(np.insert(indices, 0, 0, axis=1).tobytes(), 3),
        b"IEND",
    )
    png = b"\x89PNG\r\n\x1a\n"
    for chunk in chunks:  # each stands between its length and its checksum
        png += (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)
    return png


def _indices(values: ArrayLike, scale: Axis, bands: int = SHADES - 1) -> NDArray[np.uint8]:
    band = np.rint(np.clip(scale.share(values), 0, 1) * bands)
    shade = np.rint(band * ((SHADES - 1) / bands))
    return np.where(np.isnan(shade), SHADES, shade).astype(np.uint8)


@cache
def _shades(palette: tuple[str, ...]) -> NDArray[np.uint8]:
    """A row of red, green and blue for each index, blended between the palette's colours."""
    stops = np.array([list(bytes.fromhex(colour[1:])) for colour in palette])
    places = np.arange(SHADES + 1) / (SHADES - 1) * (len(stops) - 1)
    channels = [np.interp(places, range(len(stops)), channel) for channel in stops.T]
    return np.column_stack(channels).round().astype(np.uint8)
