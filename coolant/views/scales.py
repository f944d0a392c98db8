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
from coolant.core.formatting import number
from coolant.views.style import SEQUENTIAL
from coolant.views.svg import tag

SHADES = 255  # the one index left over is for missing values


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
        every = np.log10(every[every > 0]) if log else every
        low, high = (every.min(), every.max()) if every.size else (0.0, 1.0)
        margin = pad * (high - low) if high > low else max(abs(low) / 10, 0.5)
        low, high = float(low - margin), float(high + margin)
        return cls(label, 10**low, 10 ** min(high, 308), True) if log else cls(label, low, high)

    def share(self, values: ArrayLike) -> Array:
        """How far along each value lies: 0 at `low` and 1 at `high`."""
        places, low, high = np.asarray(values, dtype=float), self.low, self.high
        if self.log:
            places, low, high = np.log(np.maximum(places, 1e-300)), math.log(low), math.log(high)
        return (places - low) / (high - low or 1)

    def marks(self, most: int) -> Mapping[float, str]:
        """Round values to mark, not many more than `most`, each with its text."""
        if self.ticks is not None:
            return self.ticks
        low, high = sorted((self.low, self.high))
        if self.log and high > 4 * low:
            first, last = math.floor(math.log10(low)), math.floor(math.log10(high))
            decades = math.log10(high) - math.log10(low)
            powers = range(first, last + 1, math.ceil(decades / most / 1.6))
            steps = (1, 2, 5) if 3 * decades <= most else (1, 3) if 2 * decades <= most else (1,)
            values = [step * 10.0**power for power in powers for step in steps]
            return {value: _tick(value) for value in values if low <= value <= high}
        rough = (high - low) / most or 1
        unit = 10.0 ** math.floor(math.log10(rough))
        step = unit * next(size for size in (1, 2, 5, 10, 20) if size * unit >= 0.8 * rough)
        counts = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
        if len(counts) < 3 and high > low and most < 6:
            return self.marks(most + 1)
        return {count * step: _tick(count * step) for count in counts}


def _tick(value: float) -> str:
    return number(value, 9).replace("-", "−")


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
    smooth: bool = True,
) -> str:
    """A grid of values as one image in `box` (x, y, width, height). Row 0 is at the bottom."""
    png = _png(_indices(values, scale)[::-1], _shades(tuple(palette)))
    return tag(
        "image",
        **dict(zip(("x", "y", "width", "height"), box, strict=True)),
        preserveAspectRatio="none",
        style=None if smooth else "image-rendering:pixelated",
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
    framed = ((len(it) - 4).to_bytes(4) + it + zlib.crc32(it).to_bytes(4) for it in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def _indices(values: ArrayLike, scale: Axis) -> NDArray[np.uint8]:
    shade = np.rint(np.clip(scale.share(values), 0, 1) * (SHADES - 1))
    return np.where(np.isnan(shade), SHADES, shade).astype(np.uint8)


@cache
def _shades(palette: tuple[str, ...]) -> NDArray[np.uint8]:
    stops = np.array([list(bytes.fromhex(colour[1:])) for colour in palette])
    places = np.arange(SHADES + 1) / (SHADES - 1) * (len(stops) - 1)
    channels = [np.interp(places, range(len(stops)), channel) for channel in stops.T]
    return np.column_stack(channels).round().astype(np.uint8)
