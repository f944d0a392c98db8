"""Chapter 15: what depth, the activation function and the initial weights do to the gradient."""

from dataclasses import replace
from functools import cache

import numpy as np

from coolant.cooling import lesson_data
from coolant.core.checks import Array
from coolant.core.formatting import number
from coolant.core.metrics import rmse
from coolant.core.network import Batch, Network
from coolant.core.scaling import Scaler
from coolant.core.settings import Settings
from coolant.views.plot import Plot
from coolant.views.scales import Axis
from coolant.views.style import GREY, PURPLE
from coolant.views.svg import Picture, beside
from coolant.widgets.controls import button, choice, slider
from coolant.widgets.explorer import Explorer, Frames, View

NEURONS = 12  # in each hidden layer
SEEDS = range(5)
DIVERGED = 1e6  # a final loss above this is not worth reading


def depth_explorer() -> Explorer:
    """Deep networks on the lesson's rows, with the gradient drawn layer by layer."""
    return Explorer(
        view,
        layers=slider("hidden layers", [1, 2, 3, 4, 6, 8, 12, 16, 20], 8),
        gain=slider("gain", [0.25, 0.35, 0.5, 0.7, 1, 1.4, 2, 3, 4, 6], 1),
        activation=choice("activation", {"logistic": "logistic", "tanh": "tanh", "ReLU": "relu"}),
        train=button("Train", primary=True),
    )


def view(layers: int, gain: float, activation: str, train: int) -> View | Frames:
    networks = [Network(3, [NEURONS] * layers, activation).randomise(seed) for seed in SEEDS]
    for network in networks:
        network.parameters *= gain
    activations = np.array([activation_sizes(network) for network in networks])
    gradients = np.array([gradient_sizes(network) for network in networks])
    medians = np.median(gradients, axis=0)
    start = View(
        beside(by_layer(activations, "activations"), by_layer(gradients, "weights' gradient")),
        f"Before training, the gradient's size is {number(medians[0], 2)} in the first hidden "
        f"layer, and {number(medians[-1], 2)} in the last.",
    )
    return training(networks, start) if train else start


@cache
def scaled_rows() -> tuple[Array, Array]:
    train = lesson_data().train
    return Scaler.zscore(train.x).scale(train.x), Scaler.zscore(train.y).scale(train.y)


def activation_sizes(network: Network) -> list[float]:
    """The root mean square of each hidden layer's activations."""
    z, _ = scaled_rows()
    return [rmse(a) for a in network.activations(z)]


def gradient_sizes(network: Network) -> list[float]:
    """The root mean square of the gradient for each hidden layer's weights."""
    _, gradient = network.loss_and_gradient(*scaled_rows())
    return [rmse(layer[:, :-1]) for layer in network.as_layers(gradient)[:-1]]


def training(networks: list[Network], start: View) -> Frames:
    """The default experiment's gradient descent, on more layers than `Settings` allows."""
    results = []
    for finished, network in enumerate(networks):
        batch = Batch(network, *scaled_rows())
        for epoch in range(Settings.epochs + 1):
            with np.errstate(all="ignore"):  # an overflow is reported below
                loss = batch.loss()
                network.parameters -= Settings.learning_rate * batch.backward()
            if not np.isfinite(loss):
                break
            if epoch % 25 == 0:
                yield (finished + epoch / Settings.epochs) / len(networks)
        results.append(number(loss, decimals=3) if loss < DIVERGED else "diverged")
        scores = f"Training MSE after {Settings.epochs} epochs: {', '.join(results)}."
        yield replace(start, words=f"{start.words}\n{scores} Predicting the mean scores 1.")


def by_layer(sizes: Array, name: str) -> Picture:
    """A line for each seed. The scale stays put while the lines fit, so that changes show."""
    layers = np.arange(1, sizes.shape[1] + 1)
    marked = layers if len(layers) <= 12 else layers[::2]
    ticks = {layer: str(layer) for layer in marked.tolist()}
    x_axis = Axis("hidden layer (1 is next to the inputs)", 0.5, len(layers) + 0.5, ticks=ticks)
    y_axis = Axis.around("root mean square (no unit)", sizes, [1e-6, 10], log=True)
    plot = Plot(x_axis, y_axis, f"The {name}")
    for one_seed in sizes:
        plot.line(layers, one_seed, GREY, "one seed", width=1)
    medians = np.median(sizes, axis=0)
    plot.line(layers, medians, PURPLE, "median of five seeds")
    plot.points(layers, medians, PURPLE)
    return plot.picture(
        f"The size of the {name}: {number(medians[0], 2)} in the first layer, "
        f"and {number(medians[-1], 2)} in the last."
    )
