"""Chapter 04: follow one row through one neuron, forward and back, a stage at a time."""

from collections.abc import Sequence

import numpy as np
import traitlets
from ipywidgets import HBox

from coolant.core.scaling import Scaler
from coolant.views.markup import table
from coolant.views.svg import numeral
from coolant.widgets.controls import button, choice, slider
from coolant.widgets.explorer import Explorer, View
from coolant.widgets.step.arithmetic import GRADIENT, Numbers, one_step, training_set
from coolant.widgets.step.picture import neuron_at_work
from coolant.widgets.step.stages import STAGES

WORKED_ROW = (1.0, 0.0, -1.0, 0.2)  # z and y, already scaled
WEIGHTS = [tenths / 10 for tenths in range(-30, 31)]
FULL_GRADIENT = 7  # the place in STAGES at which every derivative is known


class BackAndNext(HBox):
    """Two buttons whose value is a place in `STAGES`."""

    value = traitlets.Int(0)

    def __init__(self) -> None:
        back = button("Back")
        back.on_click(lambda _: self.move(-1))
        forward = button("Next", primary=True)
        forward.on_click(lambda _: self.move(1))
        super().__init__([back, forward])

    def move(self, stages: int) -> None:
        # The buttons stay enabled at the ends: a disabled one would drop the keyboard's focus.
        self.value = min(max(self.value + stages, 0), len(STAGES) - 1)


def step_explorer() -> Explorer:
    """The backpropagation stepper. It opens on the worked example."""
    rows = {"worked example": WORKED_ROW}
    readings = training_set()
    scaled_rows = Scaler.zscore(readings).scale(readings)
    for (Q, m, Ti, _), scaled in zip(readings, scaled_rows, strict=True):
        rows[f"{Q:.0f} kW, {m:.1f} kg/s, {Ti:.1f} °C"] = tuple(scaled)
    return Explorer(
        view,
        row=choice("training row", rows),
        rate=slider("learning rate η", [0.001, 0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 2], 0.1),
        w1=slider("weight w₁", WEIGHTS, 0.2),
        v=slider("weight v", WEIGHTS, 0.5),
        stage=BackAndNext(),
    ).with_reset(keep=["stage"])


def view(row: Sequence[float], rate: float, w1: float, v: float, stage: int) -> View:
    theta = np.array([w1, -0.1, 0.3, 0.0, v, 0.1])  # the others are the worked example's
    numbers, measured = one_step(row, theta, rate)
    now = STAGES[stage]
    header = ["formula", "with the numbers", "result"]
    if now.backward:
        header.append("finite difference")
    lines = [working(name, formula, numbers, measured) for name, formula in now.formulas.items()]
    # A reader of a saved notebook cannot press Next, so it keeps the whole gradient.
    gradient = ", ".join(f"{numbers[name]:z.9f}" for name in GRADIENT)
    stored = View(neuron_at_work(numbers, FULL_GRADIENT), f"The gradient is {gradient}.")
    return View(
        neuron_at_work(numbers, stage),
        f"Stage {stage + 1} of {len(STAGES)}: {now.title}. {now.remark}",
        details=table(header, [line[: len(header)] for line in lines]),
        stored=stored,
    )


def working(name: str, formula: str, numbers: Numbers, measured: Numbers) -> list[str]:
    """A formula in symbols and in numbers, its result, and any finite difference that checks it."""
    symbols = {symbol: symbol for symbol in numbers}
    operands = {
        symbol: f"({written(value)})" if round(value, 9) < 0 else written(value)
        for symbol, value in numbers.items()
        if symbol in formula
    }
    return [
        f"{name} = {formula.format_map(symbols)}",
        formula.format_map(operands),
        written(numbers[name]),
        written(measured[name]) if name in measured else "",
    ]


def written(value: float) -> str:
    """To the nine decimals of the chapter, with no zeros at the end."""
    return numeral(round(value, 9))
