"""One neuron from the readings to the loss, with the part at work lit."""

from collections.abc import Sequence

from coolant.views.diagrams import Point, arrow, box
from coolant.views.svg import Picture, numeral, text
from coolant.widgets.step.arithmetic import PARAMETERS, UNITS, Numbers
from coolant.widgets.step.stages import STAGES

WIDTH, HEIGHT = 860, 214
TOP, MIDDLE, BOTTOM = 30, 106, 182
BOX_CENTRES = {
    "Q": (46, TOP),
    "m": (46, MIDDLE),
    "Tᵢ": (46, BOTTOM),
    "Tₒ": (702, BOTTOM + 8),
    "z₁": (160, TOP),
    "z₂": (160, MIDDLE),
    "z₃": (160, BOTTOM),
    "y": (816, BOTTOM + 8),
    "s": (402, MIDDLE),
    "a": (516, MIDDLE),
    "ŷ": (712, MIDDLE),
    "L": (816, MIDDLE),
}
# The corners of each wire, in the forward direction.
WIRES: dict[str, Sequence[Point]] = {
    "z₁": [(86, TOP), (120, TOP)],
    "z₂": [(86, MIDDLE), (120, MIDDLE)],
    "z₃": [(86, BOTTOM), (120, BOTTOM)],
    "y": [(742, BOTTOM + 8), (776, BOTTOM + 8)],
    "w₁": [(200, TOP), (326, TOP), (362, MIDDLE - 14)],
    "w₂": [(200, MIDDLE), (362, MIDDLE)],
    "w₃": [(200, BOTTOM), (326, BOTTOM), (362, MIDDLE + 14)],
    "b": [(402, TOP - 14), (402, MIDDLE - 20)],
    "tanh": [(442, MIDDLE), (476, MIDDLE)],
    "v": [(556, MIDDLE), (672, MIDDLE)],
    "c": [(712, TOP - 14), (712, MIDDLE - 20)],
    "error": [(752, MIDDLE), (776, MIDDLE)],
    "L": [(816, BOTTOM - 12), (816, MIDDLE + 20)],
}
# Where each parameter and each derivative is written, and how it is aligned.
LABELS = {
    "w₁": (266, TOP - 13, "middle"),
    "w₂": (266, MIDDLE - 13, "middle"),
    "w₃": (266, BOTTOM - 13, "middle"),
    "b": (412, TOP - 5, "start"),
    "v": (614, MIDDLE - 13, "middle"),
    "c": (722, TOP - 5, "start"),
}
LABELS |= {f"∂L/∂{name}": (x, y + 27, anchor) for name, (x, y, anchor) in LABELS.items()}
LABELS |= {"δ": (402, MIDDLE + 33, "middle"), "d": (712, MIDDLE + 33, "middle")}


def neuron_at_work(numbers: Numbers, stage: int) -> Picture:
    """The numbers that are known by this stage. Lit wires point the way that the work goes."""
    now = STAGES[stage]
    lit = now.lit.split()
    known = {*UNITS, *PARAMETERS}.union(*(each.formulas for each in STAGES[: stage + 1]))

    def latest(name: str) -> str:
        return f"{name}′" if f"{name}′" in known else name

    def value(name: str) -> str:
        if name in UNITS:
            return f"{numbers[name]:.1f} {UNITS[name]}"
        return numeral(round(numbers[name], 4), 4) if name in known else "?"

    shapes = [text(459, MIDDLE - 14, "tanh", font_size=11)]
    for name, corners in WIRES.items():
        turned = now.backward and name in lit
        shapes.append(arrow(corners[::-1] if turned else corners, name in lit))
    for name, (x, y) in BOX_CENTRES.items():
        shapes.append(box(x, y, latest(name), value(latest(name)), name in lit))
    for name, (x, y, anchor) in LABELS.items():
        if name in known:
            label = f"{latest(name)} = {value(latest(name))}"
            weight = "bold" if name in lit else None
            style = None if name in PARAMETERS else "italic"
            shapes.append(text(x, y, label, anchor, font_weight=weight, font_style=style))
    alt = (
        "One neuron: the readings are scaled to z, weighted into s, passed through tanh to a and "
        f"weighted into the prediction, which meets y in the loss. Stage {stage + 1}: {now.title}."
    )
    return Picture("".join(shapes), WIDTH, HEIGHT, alt)
