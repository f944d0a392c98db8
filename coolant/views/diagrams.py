"""Boxes and arrows, and the still diagrams that are made of them."""

import math
from collections.abc import Sequence

import numpy as np

from coolant.core.checks import whole_number
from coolant.views.style import INK, PURPLE
from coolant.views.svg import Picture, segment, tag, text

Point = tuple[float, float]

INPUTS = {"z₁": "heat load", "z₂": "flow", "z₃": "inlet"}
SUBSCRIPTS = "₁₂₃₄₅₆₇₈₉"
LEFT, CENTRE, RIGHT = 70, 350, 610  # the x of the inputs, the neurons and the output
NEURON_SPACING = 48
CELL = 18  # pixels for one number of a matrix
CELLS_FOR = {"N": 6, "H": 4, "3": 3}  # how many numbers stand for each size


def box(x: float, y: float, name: str, value: str, lit: bool = False) -> str:
    """A name above its value, in a box of 80 by 40 pixels around (x, y)."""
    colour = PURPLE if lit else INK
    frame = tag(
        "rect",
        x=x - 40,
        y=y - 20,
        width=80,
        height=40,
        rx=9,
        fill=colour,
        fill_opacity=0.16 if lit else 0.04,
        stroke=colour,
        stroke_width=2.5 if lit else 1,
        stroke_opacity=1 if lit else 0.35,
    )
    return frame + text(x, y - 9, name, font_weight=700, font_size=13) + text(x, y + 9, value)


def arrow(corners: Sequence[Point], lit: bool = False) -> str:
    """A line through `corners`, with a head at the last one."""
    *_, before, tip = np.array(corners, dtype=float)
    along = (tip - before) / math.dist(tip, before)
    base = tip - 9 * along
    across = 4.5 * np.array([along[1], -along[0]])
    colour = PURPLE if lit else INK
    shaft = _points([*corners[:-1], base])
    line = tag("polyline", points=shaft, fill="none", stroke=colour, stroke_width=3 if lit else 1)
    head = tag("polygon", points=_points([tip, base + across, base - across]), fill=colour)
    return tag("g", line + head, opacity=1 if lit else 0.35)


def _points(corners: list) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in corners)


def wiring(hidden: int = 6) -> Picture:
    """Three inputs, `hidden` tanh neurons (up to 9) and the output. Each line is a weight."""
    hidden = whole_number("hidden", hidden, 1, len(SUBSCRIPTS))
    height = 44 + NEURON_SPACING * max(hidden, 5)
    middle = height / 2 + 18
    inputs = [middle + 84 * (i - 1) for i in range(len(INPUTS))]
    shapes = [
        text(x, 14, words, font_weight=600, font_size=13)
        for x, words in ((LEFT, "3 inputs"), (CENTRE, f"{hidden} neurons"), (RIGHT, "1 output"))
    ]
    shapes += [
        text(205, 14, f"{3 * hidden} input weights w"),
        text(484, 14, f"{hidden} output weights v"),
    ]
    for j, mark in enumerate(SUBSCRIPTS[:hidden]):
        y = middle + NEURON_SPACING * (j - (hidden - 1) / 2)
        lit = j == 0
        colour = PURPLE if lit else INK
        look = {"stroke_width": 2.5} if lit else {"opacity": 0.25}
        shapes += [segment(LEFT + 40, start, CENTRE - 40, y, colour, **look) for start in inputs]
        shapes.append(segment(CENTRE + 40, y, RIGHT - 40, middle, colour, **look))
        shapes.append(box(CENTRE, y, f"s{mark} → a{mark}", f"bias b{mark}", lit))
        if lit:
            for i, start in zip(SUBSCRIPTS, inputs, strict=False):
                place = 0.8 * start + 0.2 * y - 14
                shapes.append(text(LEFT + 72, place, f"w₁{i}", font_weight=700, font_size=14))
            shapes.append(text(490, (y + middle) / 2 - 12, "v₁", font_weight=700, font_size=14))
    shapes += [box(LEFT, y, *names) for y, names in zip(inputs, INPUTS.items(), strict=True)]
    shapes += [box(RIGHT, middle, "ŷ", "bias c"), text(690, middle, "outlet", "start")]
    shapes.append(arrow([(RIGHT + 40, middle), (684, middle)]))
    alt = (
        f"Three inputs each feed {hidden} tanh neurons, which all feed the output. The first "
        "neuron is picked out, with its three input weights, its bias and its output weight."
    )
    return Picture("".join(shapes), 740, height, alt)


def cooling_circuit() -> Picture:
    """Where on a ship the three inputs and the target are measured."""
    shapes = [
        arrow([(150, 100), (260, 100)], lit=True),
        arrow([(340, 100), (490, 100), (490, 210), (340, 210)], lit=True),
        arrow([(260, 210), (110, 210), (110, 120)], lit=True),
        arrow([(300, 34), (300, 80)]),
        arrow([(300, 230), (300, 266)]),
        box(110, 100, "pump", "moves it"),
        box(300, 100, "engine", "warms it", lit=True),
        box(300, 210, "cooler", "cools it"),
        text(300, 156, "the water goes round and round", font_style="italic"),
        text(300, 278, "the heat goes to the sea"),
    ]
    for x, y, name, role in [
        (300, 8, "heat load Q (kW)", "input"),
        (52, 156, "flow m (kg/s)", "input"),
        (203, 68, "inlet Tᵢ (°C)", "input"),
        (420, 68, "outlet Tₒ (°C)", "the target"),
    ]:
        shapes += [text(x, y, name, font_weight=700, font_size=13), text(x, y + 16, role)]
    alt = (
        "A closed loop of water. A pump drives the flow m into the engine at the inlet temperature "
        "Ti. It takes up the heat load Q, leaves at the outlet temperature To, passes a cooler "
        "that gives the heat to the sea, and returns to the pump."
    )
    return Picture("".join(shapes), 510, 290, alt)


def matrix_product(left: str, right: str, sizes: str) -> Picture:
    """The shapes in `left @ right`. `sizes` such as "N 3 H" has the shared size in the middle."""
    rows, shared, *columns = sizes.split()
    left_shape = (rows, shared)
    right_shape = (shared, *columns)
    result_shape = (rows, *columns)
    shapes = [
        _array(70, left, left_shape, lit=np.s_[0, :]),
        text(147, 80, "@", font_size=18),
        _array(225, right, right_shape, lit=np.s_[:, 0]),
        text(302, 80, "=", font_size=18),
        _array(380, f"{left} @ {right}", result_shape, lit=np.s_[0, 0]),
    ]
    alt = (
        f"{left}, of shape {_written(left_shape)}, times {right}, of shape "
        f"{_written(right_shape)}, has the shape {_written(result_shape)}. "
        "The first row and the first column make the first number of the result."
    )
    return Picture("".join(shapes), 460, 160, alt)


def _array(x: float, name: str, shape: tuple[str, ...], lit: tuple) -> str:
    """A grid of cells centred on `x`, with those at the index `lit` coloured."""
    rows = CELLS_FOR[shape[0]]
    columns = CELLS_FOR[shape[1]] if len(shape) == 2 else 1
    is_lit = np.zeros((rows, columns), dtype=bool)
    is_lit[lit] = True
    shapes = [text(x, 10, name, font_weight=700, font_size=14), text(x, 148, _written(shape))]
    for (i, j), on in np.ndenumerate(is_lit):
        corner = {"x": x + CELL * (j - columns / 2), "y": 80 + CELL * (i - rows / 2)}
        look = {"fill": PURPLE if on else INK, "opacity": 1 if on else 0.15}
        shapes.append(tag("rect", width=CELL - 2, height=CELL - 2, **corner, **look))
    return "".join(shapes)


def _written(shape: tuple[str, ...]) -> str:
    """As NumPy writes a shape: (N, 3) or (N,)."""
    return str(shape).replace("'", "")
