"""The lab's tabs that try the network on inputs of the learner's choice."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from ipywidgets import HTML, VBox, Widget

from coolant.runs.report import method_name
from coolant.views.markup import table
from coolant.widgets.base import Panel
from coolant.widgets.controls import caption, choice, columns, notice, row, slider
from coolant.widgets.lab.maps import Slice, network_diagram, surfaces, training_range, wide_axis
from coolant.widgets.lab.recording import Shown
from coolant.widgets.lab.words import in_own_unit, label

WORKED_CASE = (418.0, 20.0, 20.0)  # the Q, m and Tᵢ of chapter 00, which give 25 °C
MOST_CONTROLS = 20
SLIDER_STEPS = 70  # roughly


class PredictTab(VBox):
    """A control for each input, and what the network and the baselines make of them."""

    def __init__(self, panel: Panel, shown: Shown) -> None:
        self.shown = shown
        self.result = HTML()
        encoding = shown.data.encoding
        typical_row = encoding.typical(shown.data.train.x)
        self._typical = [
            typical_row[place].argmax() if each.levels else typical_row[place][0]
            for each, place in encoding.layout()
        ]
        self.controls = [self._control(k) for k in range(min(len(self._typical), MOST_CONTROLS))]
        panel.watch(self.refresh, *self.controls)
        super().__init__([columns(VBox(self.controls), self.result)])

    @property
    def chosen(self) -> np.ndarray:
        """One number for each input. For a category, it is the place of the level."""
        values = [control.value for control in self.controls]
        return np.array(values + self._typical[len(values) :], dtype=float)

    def refresh(self) -> None:
        """Predict for the chosen inputs."""
        run = self.shown.run
        x = self.shown.data.encoding.expand(self.chosen[None])
        methods = {"network": run.predict, **self.shown.baselines}
        del methods["training mean"]
        answers = [
            (method_name(key), in_own_unit(predict(x)[0], run, 3))
            for key, predict in methods.items()
        ]
        page: str = table(["", label(run.target)], answers)
        if run.outside_range(x)[0]:
            page += notice("These inputs lie outside the training range.", "warning")
        if len(self._typical) > MOST_CONTROLS:
            page += caption("The other inputs are at their median, or their commonest level.")
        self.result.value = page

    def _control(self, k: int) -> Widget:
        each = self.shown.data.encoding.inputs[k]
        typical = self._typical[k]
        if each.levels:
            return choice(each.name, {name: n for n, name in enumerate(each.levels)}, typical)
        axis = replace(wide_axis(self.shown.run, k), ticks=None)
        marks = axis.marks(SLIDER_STEPS)
        values = [float(f"{mark:.12g}") for mark in marks]  # 0.3, and not 0.30000000000000004
        lowest, highest = training_range(self.shown.run, k)
        inside = [value for value in values if lowest <= value <= highest]
        start = min(inside, key=lambda value: abs(value - typical), default=float(typical))
        if self.shown.is_lesson:
            start = WORKED_CASE[k]
        if each.kind == "date":
            whole_days = [float(round(value)) for value in values]
            return slider(each.name, whole_days, float(round(start)), each.show)
        return slider(label(each.name), values, start)


class MapTab(VBox):
    """A tab whose `page()` is a picture over two inputs, with any `menus` that choose them."""

    def __init__(self, page: Callable[[], str], *menus: Widget) -> None:
        self._page = page
        self.result = HTML()
        super().__init__([self.result, row(*menus)])

    def refresh(self) -> None:
        """Draw the picture again."""
        self.result.value = self._page()


def input_tabs(panel: Panel, shown: Shown) -> dict[str, VBox]:
    """Predict, Network and Surface, by their titles."""
    predict = PredictTab(panel, shown)
    inputs = shown.data.encoding.inputs
    numbers_first = sorted(range(len(inputs)), key=lambda k: inputs[k].kind != "number")
    options = [(label(inputs[k].name), k) for k in numbers_first]
    across = choice("across", options)
    up = choice("up", options)
    up.index = min(1, len(options) - 1)
    menus = [] if shown.is_lesson else [across, up]

    def chosen_slice() -> Slice:
        return Slice(across.value, up.value, predict.chosen)

    def explained(words: str) -> str:
        if len(inputs) > len({across.value, up.value}):
            words += " The other inputs are as in the Predict tab."
        return caption(words)

    def network_page() -> str:
        return network_diagram(shown.run, chosen_slice()).svg + explained(
            "A red link is a positive weight and a blue link a negative one; the thicker, the "
            "larger. Each square is one neuron's output, from low (blue) to high (red), over "
            f"{label(inputs[across.value].name)} across and {label(inputs[up.value].name)} up."
        )

    def surface_page() -> str:
        key = "heat balance" if "heat balance" in shown.baselines else "straight line"
        name = method_name(key)
        truth = "The heat balance is the true surface. " if shown.is_lesson else ""
        return surfaces(shown.run, chosen_slice(), name, shown.baselines[key]).svg + explained(
            f"{truth}The network saw no rows outside the marked training range. The difference is "
            f"the network minus the {name}; values beyond a colour bar get its last colour."
        )

    network = MapTab(network_page, *menus)
    surface = MapTab(surface_page, *menus)
    panel.watch(network.refresh, across, up)
    panel.watch(surface.refresh, across, up)
    return {"Predict": predict, "Network": network, "Surface": surface}
