"""One pair of axes, drawn as SVG. Add marks in the data's own units, then take the picture."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from coolant.core.checks import Array
from coolant.views.scales import Axis, raster
from coolant.views.style import INK, SEQUENTIAL
from coolant.views.svg import LETTER_WIDTH, Picture, segment, shorten, tag, text

# All in pixels.
LINE_HEIGHT = 18
X_TICK_GAP = 64  # at least, roughly
Y_TICK_GAP = 36
KEY_WIDTH = 23  # of the sample that stands before a label in the legend
FAR = 1e4  # anything further off the page is drawn as if it were here
TICK_LOOK: dict[str, Any] = {"font_size": 11, "opacity": 0.75}


class Plot:
    """Marks are cut off at the frame. Each `label` goes into a legend under the axes.

    `height` leaves out the legend. `colour_bar` is the scale for `heat`, drawn on the right.
    """

    def __init__(
        self,
        x: Axis,
        y: Axis,
        title: str = "",
        width: float = 420,
        height: float = 280,
        colour_bar: Axis | None = None,
        palette: Sequence[str] = SEQUENTIAL,
    ) -> None:
        self.x = x
        self.y = y
        self.width = width
        self.height = height
        self.title = title
        self.colour_bar = colour_bar
        self.palette = palette
        # The edges of the frame leave room for the title, the ticks and the labels.
        self.top = 28 if title else 10
        self.bottom = height - 40
        self._y_marks = y.marks(max(int(self.bottom - self.top) // Y_TICK_GAP, 2))
        self.left = max(52, 26 + _widest(self._y_marks))
        self.right = width - 16
        if colour_bar:
            self.right -= max(58, 28 + _widest(colour_bar.marks(4)))
        self._marks: list[str] = []
        self._legend: dict[str, str] = {}

    def pixels(self, x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
        """Where these points lie on the page."""
        across = self.left + (self.right - self.left) * self.x.share(x).clip(-FAR, FAR)
        down = self.bottom - (self.bottom - self.top) * self.y.share(y).clip(-FAR, FAR)
        return across.clip(-FAR, FAR), down.clip(-FAR, FAR)

    def add(self, shapes: str) -> None:
        """Raw SVG, in pixels."""
        self._marks.append(shapes)

    def line(
        self,
        x: ArrayLike,
        y: ArrayLike,
        colour: str = INK,
        label: str = "",
        width: float = 2,
        dash: str | None = None,
        opacity: float | None = None,
    ) -> None:
        """Join the points. NaN leaves a gap. `dash` is a pattern such as "5 4"."""
        look = {"stroke_width": width, "stroke_dasharray": dash, "opacity": opacity}
        path = _path(*_thinned(*self.pixels(x, y)))
        self.add(tag("path", d=path, fill="none", stroke=colour, stroke_linejoin="round", **look))
        self._legend[label] = segment(0, 0, 18, 0, colour, **look)

    def level(self, y: float, colour: str = INK, label: str = "", dash: str | None = "5 4") -> None:
        """A line right across, at the height `y`."""
        self.line([self.x.low, self.x.high], [y, y], colour, label, 1.25, dash)

    def upright(
        self, x: float, colour: str = INK, label: str = "", dash: str | None = "5 4"
    ) -> None:
        """A line from bottom to top, at `x`."""
        self.line([x, x], [self.y.low, self.y.high], colour, label, 1.25, dash)

    def points(
        self,
        x: ArrayLike,
        y: ArrayLike,
        colour: str | Sequence[str] = INK,
        label: str = "",
        radius: float = 3,
        opacity: float | None = None,
        shape: str = "round",
        outline: str | None = None,
    ) -> None:
        """Dots, "round" or "square", in one colour or in one colour each."""
        spots = np.column_stack(self.pixels(x, y))
        known = np.isfinite(spots).all(axis=1)
        spots = spots[known]

        def dots(places: Array, paint: str, size: float) -> str:
            # A stroke of no length is a dot, and one path is far quicker than many circles.
            path = _for_each_row("M%.1f %.1fh.01", places)
            look = {"stroke_width": 2 * size, "stroke_linecap": shape, "opacity": opacity}
            return tag("path", d=path, stroke=paint, **look)

        if outline:
            self.add(dots(spots, outline, radius + 1))
        if isinstance(colour, str):
            self.add(dots(spots, colour, radius))
        else:
            paints, paint_of_spot = np.unique(np.asarray(colour)[known], return_inverse=True)
            for k, paint in enumerate(paints.tolist()):
                self.add(dots(spots[paint_of_spot == k], paint, radius))
        key = np.array([[9.0, 0]])
        size = min(max(radius, 3), 5)
        rim = dots(key, outline, size + 1) if outline else ""
        self._legend[label] = rim + dots(key, colour if isinstance(colour, str) else INK, size)

    def band(
        self,
        x: ArrayLike,
        low: ArrayLike,
        high: ArrayLike,
        colour: str = INK,
        label: str = "",
        opacity: float = 0.2,
    ) -> None:
        """Shade between two curves."""
        x, low, high = np.broadcast_arrays(x, low, high)
        edge = self.pixels(np.r_[x, x[::-1]], np.r_[low, high[::-1]])
        self._area(_path(*edge), colour, label, opacity)

    def boxes(
        self,
        x1: ArrayLike,
        x2: ArrayLike,
        y1: ArrayLike,
        y2: ArrayLike,
        colour: str = INK,
        label: str = "",
        opacity: float = 1,
    ) -> None:
        """Filled rectangles from (x1, y1) to (x2, y2): one, or an array of them."""
        left, foot = self.pixels(x1, y1)
        right, head = self.pixels(x2, y2)
        corners = np.column_stack(np.broadcast_arrays(left, foot, right, head, left))
        corners = corners[np.isfinite(corners).all(axis=1)]
        self._area(_for_each_row("M%.1f %.1fH%.1fV%.1fH%.1fz", corners), colour, label, opacity)

    def bars(
        self, x: ArrayLike, y: ArrayLike, colour: str = INK, label: str = "", width: float = 0.8
    ) -> None:
        """Upright bars from zero, each `width` wide in the units of x."""
        self.boxes(np.subtract(x, width / 2), np.add(x, width / 2), 0, y, colour, label)

    def heat(self, values: ArrayLike) -> None:
        """Fill the frame with a grid of values: `values[row, column]`, row 0 at the bottom."""
        if self.colour_bar is None:
            raise ValueError("A heat map needs its scale. Pass colour_bar=Axis(...) to Plot.")
        self.add(raster(values, self.colour_bar, self.palette, self.frame))

    def training_box(self, x: ArrayLike, y: ArrayLike, label: str = "") -> None:
        """Outline the training ranges, each as (lowest, highest), in ink for any ground."""
        corners = np.take(x, [0, 1, 1, 0, 0]), np.take(y, [0, 0, 1, 1, 0])
        self.line(*corners, "white", width=1.5)
        self.line(*corners, "black", label, 1.5, "5 4")
        self._legend[label] = segment(0, 0, 18, 0, stroke_width=1.5, stroke_dasharray="5 4")

    def note(self, x: float, y: float, words: str, anchor: str = "middle", **look: Any) -> None:
        """Words at a point. `look` is SVG attributes, such as `fill=RED`."""
        across, down = self.pixels(x, y)
        self.add(text(float(across), float(down), words, anchor, **look))

    def picture(self, alt: str) -> Picture:
        """The finished plot. `alt` says what it shows, for a reader who cannot see it."""
        x, y, width, height = self.frame
        view = f"{x:g} {y:g} {width:g} {height:g}"
        marks = tag("svg", "".join(self._marks), x=x, y=y, width=width, height=height, viewBox=view)
        legend, legend_height = self._draw_legend()
        shapes = self._draw_axes() + marks + self._draw_colour_bar() + legend
        return Picture(shapes, self.width, self.height + legend_height, alt)

    @property
    def frame(self) -> tuple[float, float, float, float]:
        """The x, y, width and height of the area inside the axes, in pixels."""
        return self.left, self.top, self.right - self.left, self.bottom - self.top

    def _area(self, path: str, colour: str, label: str, opacity: float) -> None:
        self.add(tag("path", d=path, fill=colour, opacity=opacity))
        self._legend[label] = tag("path", d="M1-5h16v10H1z", fill=colour, opacity=opacity)

    def _draw_axes(self) -> str:
        left, top, width, height = self.frame
        x_marks = self._x_marks()
        across, down = self.pixels(list(x_marks), list(self._y_marks))
        grid = ""
        ticks = ""
        for x, words in zip(across.tolist(), x_marks.values(), strict=True):
            grid += f"M{x:.1f} {top}v{height + 4}"
            furthest = self.width - LETTER_WIDTH * len(words) / 2  # or it would be cut off
            ticks += text(min(x, furthest), self.bottom + 13, words)
        for y, words in zip(down.tolist(), self._y_marks.values(), strict=True):
            grid += f"M{left - 4:.1f} {y:.1f}h{width + 4:.1f}"
            ticks += text(left - 7, y, words, "end")
        corner = f"M{left:g} {top}V{self.bottom}h{width:g}"
        title = shorten(self.title, self.width - left)
        return (
            tag("path", d=grid, stroke=INK, opacity=0.1)
            + tag("path", d=corner, stroke=INK, fill="none", opacity=0.45)
            + tag("g", ticks, **TICK_LOOK)
            + text(left + width / 2, self.bottom + 30, shorten(self.x.label, width + 30))
            + self._sideways(9, self.y.label)
            + text(left, 12, title, "start", font_weight=600, font_size=13)
        )

    def _x_marks(self) -> Mapping[float, str]:
        """The marks along the x axis. Numbers that would touch are thinned out."""
        width = self.right - self.left
        marks = self.x.marks(max(int(width) // X_TICK_GAP, 2))
        if self.x.ticks is not None:
            return marks
        every = int(len(marks) * _widest(marks) / width) + 1
        return dict(list(marks.items())[every // 2 :: every])

    def _sideways(self, x: float, words: str) -> str:
        turn = f"translate({x:g} {(self.top + self.bottom) / 2:g}) rotate(-90)"
        return text(0, 0, shorten(words, self.height - 20), transform=turn)

    def _draw_colour_bar(self) -> str:
        scale = self.colour_bar
        if scale is None:
            return ""
        x = self.right + 8
        height = self.bottom - self.top
        ramp = np.linspace(0, 1, 64)[:, None]
        shapes = raster(ramp, Axis("", 0, 1), self.palette, (x, self.top, 10, height))
        marks = scale.marks(4)
        for value, words in marks.items():
            y = self.bottom - height * float(scale.share(value))
            shapes += text(x + 14, y, words, "start", **TICK_LOOK)
        return shapes + self._sideways(x + 24 + _widest(marks), scale.label)

    def _draw_legend(self) -> tuple[str, float]:
        """The legend, wrapped into rows, and its height."""
        shapes = ""
        rows = 0
        x = self.left
        for label, key in self._legend.items():
            if not label:
                continue
            words = shorten(label, self.width - self.left - KEY_WIDTH - 1)
            length = KEY_WIDTH + LETTER_WIDTH * len(words)
            if rows == 0 or x + length > self.width:
                rows += 1
                x = self.left
            place = f"translate({x:g} {self.height + LINE_HEIGHT * rows - 7:g})"
            shapes += tag("g", key + text(KEY_WIDTH, 0, words, "start"), transform=place)
            x += length + 8
        return shapes, LINE_HEIGHT * rows + 2


def _widest(marks: Mapping[float, str]) -> float:
    return LETTER_WIDTH * max(map(len, marks.values()), default=0)


def _for_each_row(pattern: str, rows: Array) -> str:
    """`pattern` filled in with the numbers of each row. One `%` is far quicker than a loop."""
    return (pattern * len(rows)) % tuple(rows.ravel().tolist())


def _path(x: Array, y: Array) -> str:
    """SVG path data through the points. After a gap, "M" starts a new stroke."""
    known = np.isfinite(x) & np.isfinite(y)
    joined = np.append(False, known[:-1])[known].tolist()
    pattern = "".join([" %.1f %.1f" if follows else "M%.1f %.1f" for follows in joined])
    return pattern % tuple(np.column_stack([x, y])[known].ravel().tolist())


def _thinned(x: Array, y: Array) -> tuple[Array, Array]:
    """Of a long series, keep each pixel column's lowest and highest point: it looks the same."""
    if len(x) < 1000 or not (x[1:] >= x[:-1]).all():
        return x, y
    starts = np.flatnonzero(np.diff(np.floor(x), prepend=-np.inf))  # each column's first point
    lowest = np.fmin.reduceat(y, starts)
    highest = np.fmax.reduceat(y, starts)
    rising = y[starts] - lowest < highest - y[starts]
    ends = np.where(rising, [lowest, highest], [highest, lowest])
    return x[starts].repeat(2), ends.T.ravel()
