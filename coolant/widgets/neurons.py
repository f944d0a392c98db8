"""Chapter 03: three tanh neurons on one input add up to a curve. Fit it by hand, or by descent."""

from functools import cache

import numpy as np

from coolant import shaft
from coolant.core.checks import Array
from coolant.core.network import Network
from coolant.core.random_numbers import Mulberry32
from coolant.core.scaling import Scaler
from coolant.views.plot import Plot
from coolant.views.scales import Axis
from coolant.views.style import GREY, INK, PURPLE, RED, SKY, TRAIN
from coolant.views.svg import beside
from coolant.widgets.controls import Group, button, slider
from coolant.widgets.explorer import Explorer, Frames, View

Ramp = tuple[float, float, float]  # a neuron's height v, steepness w and position p

COLOURS = (PURPLE, RED, SKY)
DASHES = (None, "7 3", "2 3")
TENTHS = [tenths / 10 for tenths in range(-20, 21)]
LEARNING_RATE = 0.1
EPOCHS = 3000
DRAWN_EPOCHS = set(np.geomspace(1, EPOCHS, 50).round())  # most of the change comes early
GOOD_LOSS = 0.1


def neurons_explorer() -> Explorer:
    """Sliders for three neurons on one input, and buttons that train them."""
    output_bias = slider("output bias c", TENTHS, 0)
    output_bias.layout.border_top = f"2px solid {GREY}"  # it belongs to none of the neurons
    return Explorer(
        view,
        first=ramp_sliders("₁", COLOURS[0], height=0.5, position=-1),
        second=ramp_sliders("₂", COLOURS[1], height=0, position=0),
        third=ramp_sliders("₃", COLOURS[2], height=0, position=1),
        c=output_bias,
        descend=button("Descend from the sliders", primary=True),
        random=button("Descend from random"),
    )


def ramp_sliders(subscript: str, colour: str, height: float, position: float) -> Group:
    return Group(
        slider(f"height v{subscript}", TENTHS, height),
        slider(f"steepness w{subscript}", [halves / 2 for halves in range(1, 11)], 2),
        slider(f"position p{subscript}", TENTHS, position),
        colour=colour,
    )


def view(
    first: Ramp, second: Ramp, third: Ramp, c: float, descend: int, random: int
) -> View | Frames:
    network = Network(1, [3])
    if random:
        return descent(network.randomise(seed=random), f"random start {random}")
    v, w, p = np.transpose([first, second, third])
    network.weights[0][:, 0] = w
    network.biases[0][:] = -w * p
    network.weights[1][0] = v
    network.biases[1][:] = c
    return descent(network, "the sliders") if descend else draw(network, "With these sliders")


@cache
def scaled_rows() -> tuple[Array, Array]:
    """The speed z, as a column, and the vibration y of 40 slightly noisy readings."""
    speed = np.linspace(shaft.SLOWEST, shaft.FASTEST, 40)
    noise = 0.48 * Mulberry32(3).draw(40)
    rows = np.column_stack([speed, shaft.vibration(speed) + noise])
    scaled = Scaler.zscore(rows).scale(rows)
    return scaled[:, :1], scaled[:, 1]


def descent(network: Network, start: str) -> Frames:
    z, y = scaled_rows()
    yield draw(network, f"At epoch 0 from {start}", done=0)
    for epoch in range(1, EPOCHS + 1):
        _, gradient = network.loss_and_gradient(z, y)
        network.parameters -= LEARNING_RATE * gradient
        if epoch in DRAWN_EPOCHS:
            yield draw(network, f"At epoch {epoch:,} from {start}", done=epoch / EPOCHS)


def draw(network: Network, when: str, done: float | None = None) -> View:
    """Each neuron's part of the prediction, and their sum over the rows."""
    z, y = scaled_rows()
    grid = np.linspace(-2, 2, 121)
    heights = network.weights[1][0]
    parts = heights * network.activations(grid[:, None])[0]
    limit = max(2.5, np.ceil(np.abs(parts).max()))
    x_axis = Axis("speed z (scaled)", -2, 2)

    left = Plot(x_axis, Axis("v · tanh(wz + b) (scaled)", -limit, limit), "Each neuron")
    for j, part in enumerate(parts.T):
        left.line(grid, part, COLOURS[j], f"neuron {j + 1}", width=2.5, dash=DASHES[j])
    left.level(network.biases[1][0], GREY, "c", dash=None)

    right = Plot(x_axis, Axis("vibration (scaled)", -2.5, 2.5), "Their sum")
    right.points(z[:, 0], y, TRAIN, "rows y")
    right.line(grid, network.predict(grid[:, None]), INK, "prediction ŷ", width=2.5)

    picture = beside(
        left.picture(f"Three S-shaped ramps, with the heights {heights.round(1).tolist()}."),
        right.picture("Their sum, over rows that rise, fall and rise again."),
    )
    loss, _ = network.loss_and_gradient(z, y)
    words = f"{when}, the loss is {loss:.3f}."
    if loss < GOOD_LOSS:
        return View(picture, f"{words} That is a good fit.", "good", done=done)
    return View(picture, f"{words} Aim for under {GOOD_LOSS}.", done=done)
