"""The lab's pictures of what a network has learned: its neurons, and its whole surface."""

from dataclasses import dataclass, replace

import numpy as np

from coolant.core.baselines import Predictor
from coolant.core.checks import Array
from coolant.core.formatting import number
from coolant.core.threads import one_thread
from coolant.runs.run import Run
from coolant.views.plot import Plot
from coolant.views.scales import Axis, raster
from coolant.views.style import DIVERGING, GREY, INK, NEGATIVE, POSITIVE, PURPLE, SEQUENTIAL
from coolant.views.svg import Picture, beside, shorten, tag, text
from coolant.widgets.lab.words import label

# Sizes in pixels. A pill is the rounded box that names an input or the output.
WIDTH = 830
NARROW_WIDTH = 380
MARGIN = 70
LAYER_GAP = 78
PILL_HEIGHT = 26
WIDEST_PILL = 190
LARGEST_NEURON = 72

MOST_INPUTS = 8  # that are drawn
MOST_NEURONS = 32  # that are drawn of one layer
NEURON_CELLS = 20  # along each side of a neuron's map
SURFACE_WORK = 2e6  # cells times weights: a larger network gets a coarser surface
BANDS = 14  # of colour on a surface, so that its shape shows as contours do


@dataclass(frozen=True)
class Slice:
    """A plane through the inputs: two of them vary, and the rest are `held` at these values."""

    across: int
    up: int
    held: Array

    def grid(self, run: Run, across: Array, up: Array) -> Array:
        """Rows of x for each pair of values, the bottom line of the picture first."""
        values = np.tile(self.held, (len(across) * len(up), 1))
        values[:, self.up] = np.repeat(up, len(across))
        values[:, self.across] = np.tile(across, len(up))
        for k, each in enumerate(run.encoding.inputs):
            if each.levels:  # nothing lies between two categories
                values[:, k] = np.rint(values[:, k]).clip(0, len(each.levels) - 1)
        return run.encoding.expand(values)


def training_range(run: Run, k: int) -> tuple[float, float]:
    """The lowest and the highest value of input number `k`. Categories count from 0."""
    each, columns = list(run.encoding.layout())[k]
    if each.levels:
        return -0.5, len(each.levels) - 0.5
    lowest, highest = run.input_range[:, columns.start]
    return lowest, highest


def wide_axis(run: Run, k: int) -> Axis:
    """An input's training range, and a quarter more at each end. A positive input stays so."""
    each = run.encoding.inputs[k]
    lowest, highest = training_range(run, k)
    if each.levels:
        names = {float(n): shorten(name, 50) for n, name in enumerate(each.levels)}
        return Axis(each.name, lowest, highest, ticks=names)
    axis = Axis.around(label(each.name), [lowest, highest], pad=0.25)
    if each.kind == "date":
        return replace(axis, ticks={day: each.show(day) for day in (lowest, highest)})
    return replace(axis, low=max(axis.low, lowest / 2)) if lowest >= 0 else axis


def network_diagram(run: Run, plane: Slice, narrow: bool = False) -> Picture:
    """Inputs at the top and the output at the foot. Each neuron is a map of its own response.

    A `narrow` diagram fits a phone. It has no words at its sides, so it suits a small network.
    """
    width = NARROW_WIDTH if narrow else WIDTH
    margin = 0 if narrow else MARGIN
    network = run.network
    across = np.linspace(*training_range(run, plane.across), NEURON_CELLS)
    up = np.linspace(*training_range(run, plane.up), NEURON_CELLS)
    with one_thread():
        activations = network.activations(run.scaler[:-1].scale(plane.grid(run, across, up)))

    inputs = len(run.columns)
    above, room = _places(min(inputs, MOST_INPUTS), width, margin)
    shapes = _pills(run.columns, above, 4, room - 8)
    side_words = _side_words("inputs", inputs - len(above), 4 + PILL_HEIGHT / 2)
    y: float = 4 + PILL_HEIGHT
    for weights, responses in zip(network.weights, activations, strict=False):
        below, room = _places(min(len(weights), MOST_NEURONS), width, margin)
        shapes += _links(weights, above, below, y)
        y += LAYER_GAP
        lowest = -1 if network.activation == "tanh" else 0
        highest = responses.max() if network.activation == "relu" else 1
        size = min(room - 3, LARGEST_NEURON)
        for x, response in zip(below - size / 2, responses.T, strict=False):
            cells = response.reshape(NEURON_CELLS, NEURON_CELLS)
            shapes += raster(cells, Axis("", lowest, highest), DIVERGING, (x, y, size, size))
            shapes += tag("rect", x=x, y=y, width=size, height=size, fill="none", stroke=GREY)
        side_words += _side_words("neurons", len(weights) - len(below), y + size / 2)
        y += size
        above = below
    below, room = _places(1, width, margin)
    shapes += _links(network.weights[-1], above, below, y)
    y += LAYER_GAP
    shapes += _pills((run.target,), below, y, room - 8)
    if not narrow:
        shapes += side_words + _side_words("output", 0, y + PILL_HEIGHT / 2)
    alt = (
        f"A {'-'.join(map(str, network.sizes))} network. Each link shows a weight's sign and size, "
        "and each neuron a map of its response to two inputs."
    )
    return Picture(shapes, width, y + PILL_HEIGHT + 4, alt)


def surfaces(run: Run, plane: Slice, name: str, reference: Predictor) -> Picture:
    """The network beside a `reference` called `name`, and the difference between them."""
    if plane.across == plane.up:
        return _curves(run, plane, name, reference)
    target = label(run.target)
    across = wide_axis(run, plane.across)
    up = wide_axis(run, plane.up)
    side = int(np.clip(np.sqrt(SURFACE_WORK / run.parameter_count), 24, 140))
    x = plane.grid(run, _centres(across, side), _centres(up, side))
    learned = run.predict(x).reshape(side, side)
    known = reference(x).reshape(side, side)

    ranges = training_range(run, plane.across), training_range(run, plane.up)
    inside = plane.grid(run, *(np.linspace(*ends, 10) for ends in ranges))
    if name == "heat balance":  # colours that ignore the weights let two runs be compared by eye
        outputs = Axis.around(target, reference(inside), pad=0.1)
        largest_difference = (outputs.high - outputs.low) / 8
    else:
        plausible = np.clip(run.predict(inside), *run.scaler[-1].unscale([-5, 5]))  # ±5 σ
        outputs = Axis.around(target, reference(inside), plausible)
        largest_difference = (outputs.high - outputs.low) / 2
    difference = Axis(f"difference in {target}", -largest_difference, largest_difference)

    def draw(title: str, values: Array, scale: Axis, has_bar: bool = True) -> Picture:
        palette = DIVERGING if scale is difference else SEQUENTIAL
        if has_bar:
            plot = Plot(across, up, title, 296, 250, scale, palette)
        else:
            plot = Plot(across, up, title, 238, 250)
        plot.add(raster(values, scale, palette, plot.frame, BANDS))
        plot.training_box(*ranges)
        return plot.picture("")

    return beside(
        draw("Network", learned, outputs, has_bar=False),
        draw(name.capitalize(), known, outputs),
        draw("Difference", learned - known, difference),
        alt=f"Maps of {target} over {across.label} and {up.label}: the network, the {name}, and "
        "their difference. A dashed box marks the training range.",
    )


def _curves(run: Run, plane: Slice, name: str, reference: Predictor) -> Picture:
    """A surface over one input is a curve."""
    across = wide_axis(run, plane.across)
    values = _centres(across, 140)
    x = plane.grid(run, values, values[:1])
    learned = run.predict(x)
    known = reference(x)
    up = Axis.around(label(run.target), known, learned)
    plot = Plot(across, up, "", WIDTH, 260)
    lowest, highest = training_range(run, plane.across)
    plot.boxes(lowest, highest, up.low, up.high, GREY, "training range", opacity=0.15)
    plot.line(values, learned, PURPLE, "network")
    plot.line(values, known, INK, name, width=1.25, dash="5 4")
    return plot.picture(f"{up.label} against {across.label}: the network and the {name}.")


def _centres(axis: Axis, cells: int) -> Array:
    return axis.low + (axis.high - axis.low) * (np.arange(cells) + 0.5) / cells


def _places(count: int, width: float, margin: float) -> tuple[Array, float]:
    """The x of each of so many things in a centred row, and the room that each has."""
    room = min((width - 2 * margin) / count, WIDEST_PILL)
    return width / 2 + room * (np.arange(count) - (count - 1) / 2), room


def _pills(columns: tuple[str, ...], places: Array, y: float, width: float) -> str:
    look = {"height": PILL_HEIGHT, "rx": PILL_HEIGHT / 2, "fill": GREY, "opacity": 0.2}
    shapes = ""
    for column, x in zip(columns, places, strict=False):
        shapes += tag("rect", x=x - width / 2, y=y, width=width, **look)
        shapes += text(x, y + PILL_HEIGHT / 2, shorten(label(column), width - 8))
    return shapes


def _side_words(words: str, left_out: int, y: float) -> str:
    rest = text(WIDTH, y, f"+{left_out:,} more", "end") if left_out else ""
    return tag("g", text(0, y, words, "start") + rest, opacity=0.7)


def _links(weights: Array, above: Array, below: Array, y: float) -> str:
    middle = y + LAYER_GAP / 2
    links = ""
    for end, row in zip(below.tolist(), weights, strict=False):
        for start, weight in zip(above.tolist(), row, strict=False):
            links += (
                f'<path d="M{start:.0f} {y:.0f}C{start:.0f} {middle:.0f} {end:.0f} {middle:.0f} '
                f'{end:.0f} {y + LAYER_GAP:.0f}" stroke="{POSITIVE if weight > 0 else NEGATIVE}" '
                f'stroke-width="{min(0.3 + 4.5 * abs(weight), 10):.1f}">'
                f"<title>{number(weight)}</title></path>"
            )
    return tag("g", links, fill="none", stroke_opacity=0.75)
