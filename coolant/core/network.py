"""The network of chapter 03. `Network` holds the parameters, and `Batch` does the arithmetic.

Read `Batch.forward`, `Batch.loss` and `Batch.backward` first: they are that chapter's formulas.

At this size NumPy spends its time on calls, not on arithmetic. Two habits keep the calls few:

- All parameters live in one flat array, θ. Each layer is a view of a part of it.
- A bias is the weight of one more input that is always 1. So `w.dot(x)` is all of w·x + b.

An extra argument, as in `w.dot(x, out)` or `np.exp(s, out)`, is the array to put the result in.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from coolant.core.checks import Array, finite_array, finite_rows, one_of
from coolant.core.random_numbers import Mulberry32

# As arrays, because NumPy would convert a plain number at every call.
ZERO = np.array(0.0)
ONE = np.array(1.0)
TWO = np.array(2.0)

NUMBERS_IN_CACHE = 2**16  # half a megabyte, which stays close to the processor
FEWEST_ROWS_AT_ONCE = 32


def tanh(s: Array, out: Array) -> Array:
    """1 − 2 / (e²ˢ + 1). This is `np.tanh`, which takes longer on many processors."""
    np.multiply(s, TWO, out)
    np.exp(out, out)
    out += ONE
    np.divide(TWO, out, out)
    return np.subtract(ONE, out, out)


def logistic(s: Array, out: Array) -> Array:
    """1 / (1 + e⁻ˢ)."""
    np.negative(s, out)
    np.exp(out, out)
    out += ONE
    return np.divide(ONE, out, out)


def relu(s: Array, out: Array) -> Array:
    """s where it is positive, and 0 elsewhere."""
    return np.maximum(s, ZERO, out=out)


# Each activation a = f(s), and its derivative f′(s) written in terms of a.
ACTIVATIONS: dict[str, tuple[Callable[..., Array], Callable[[Array], np.ndarray]]] = {
    "tanh": (tanh, lambda a: ONE - a * a),
    "logistic": (logistic, lambda a: a * (ONE - a)),
    "relu": (relu, lambda a: a > ZERO),
}


class Network:
    """Hidden layers, then one linear output. It works in scaled units.

    `Network(3, [6])` has three inputs, six hidden neurons and every parameter at zero.
    """

    def __init__(
        self, inputs: int, hidden: Sequence[int], activation: str = "tanh", slope: float = 1.0
    ) -> None:
        self.sizes = (inputs, *hidden, 1)
        self.activation = one_of("activation", activation, ACTIVATIONS)
        self.slope = slope  # α: a hidden neuron applies its activation to α·s
        count = sum(neurons * (inputs + 1) for inputs, neurons in pairwise(self.sizes))
        self.parameters = np.zeros(count)

    def as_layers(self, flat: Array) -> list[Array]:
        """Views of θ or its gradient: a row for each neuron, its weights and then its bias."""
        layers = []
        start = 0
        for inputs, neurons in pairwise(self.sizes):
            stop = start + neurons * (inputs + 1)
            layers.append(flat[start:stop].reshape(neurons, inputs + 1))
            start = stop
        return layers

    @property
    def weights(self) -> list[Array]:
        """For each layer, an array of shape (neurons, inputs). In Part I: w, then v."""
        return [layer[:, :-1] for layer in self.as_layers(self.parameters)]

    @property
    def biases(self) -> list[Array]:
        """For each layer, one bias per neuron. In Part I: b, then c."""
        return [layer[:, -1] for layer in self.as_layers(self.parameters)]

    def randomise(self, seed: int) -> Self:
        """Draw each weight within ±√(6 / (inputs + neurons)) of zero, neuron by neuron."""
        stream = Mulberry32(seed)
        *early, last, output = self.weights
        for weights in early:
            weights[:] = stream.draw(weights.size).reshape(weights.shape)
        # A neuron of the last hidden layer draws its input weights, then its output weight.
        draws = stream.draw(last.size + output.size).reshape(len(last), -1)
        last[:] = draws[:, :-1]
        output[:] = draws[:, -1]
        for weights in self.weights:
            weights[:] = (2 * weights - 1) * math.sqrt(6 / sum(weights.shape))
        return self

    @property
    def rows_at_once(self) -> int:
        """How many rows to send through together, so that their activations fit in the cache."""
        return max(FEWEST_ROWS_AT_ONCE, NUMBERS_IN_CACHE // sum(self.sizes))

    def predict(self, z: ArrayLike) -> Array:
        """ŷ for each row of scaled inputs."""
        rows = finite_rows("z", z, self.sizes[0])
        predictions = np.empty(len(rows))
        step = self.rows_at_once
        with np.errstate(over="ignore"):  # an exponential may overflow, and a is still right
            for start in range(0, len(rows), step):
                part = slice(start, start + step)
                predictions[part] = Batch(self, rows[part]).forward()
        return predictions

    def activations(self, z: ArrayLike) -> list[Array]:
        """The activations of each hidden layer, of shape (rows, neurons)."""
        batch = Batch(self, finite_rows("z", z, self.sizes[0]))
        with np.errstate(over="ignore"):
            batch.forward()
        return [layer.a.T for layer in batch.hidden_layers]

    def loss_and_gradient(self, z: ArrayLike, y: ArrayLike) -> tuple[float, Array]:
        """The mean squared error L on these rows, and ∂L/∂θ."""
        rows = finite_rows("z", z, self.sizes[0])
        targets = finite_array("y", y)
        if targets.shape != (len(rows),):
            raise ValueError(f"y must have the shape ({len(rows)},), not {targets.shape}.")
        batch = Batch(self, rows, targets)
        with np.errstate(over="ignore"):
            return batch.loss(), batch.backward()


@dataclass(slots=True)
class Layer:
    """One hidden layer at work on a batch. In `x` and `a`, each column is one row of data."""

    x: Array  # what it receives: the inputs, or the layer before's a, and then a row of 1s
    w: Array  # a row for each neuron: its weights, and then its bias
    a: Array  # its activations
    v: Array  # a row for each neuron: the weights that the next layer puts on its activation
    delta: Array  # δ, on the way back: one for each a
    gradient: Array  # ∂L/∂w


class Batch:
    """Some rows on their way through a network: forward to the loss, and back to the gradient."""

    def __init__(self, network: Network, z: Array, y: Array = ZERO) -> None:
        self.activation, self.derivative = ACTIVATIONS[network.activation]
        self.slope = network.slope
        self.y = y
        self.two_over_n = np.array(2 / len(z))
        self.gradient = np.empty_like(network.parameters)
        weights = network.as_layers(network.parameters)
        gradients = network.as_layers(self.gradient)

        # Every array is made once, here. The passes below only fill them, which is quicker.
        self.hidden_layers = []
        x = with_ones(z).T
        for k, w in enumerate(weights[:-1]):
            a_and_ones = np.ones((len(w) + 1, len(z)))
            a = a_and_ones[:-1]
            v = weights[k + 1][:, :-1].T
            self.hidden_layers.append(Layer(x, w, a, v, np.empty_like(a), gradients[k]))
            x = a_and_ones
        self.last_to_first = self.hidden_layers[::-1]

        # The output neuron: what it receives, its weights and bias, and their gradient.
        self.a = x
        self.v = weights[-1][0]
        self.v_gradient = gradients[-1][0]
        self.errors = np.empty(len(z))
        self.output_delta = np.empty((1, len(z)))
        self.d = self.output_delta[0]

    def forward(self, out: Array | None = None) -> Array:
        """From the inputs to ŷ. Each layer keeps its a for the way back."""
        for layer in self.hidden_layers:
            s = layer.w.dot(layer.x, layer.a)  # s = w·x + b
            if self.slope != 1:
                s *= self.slope
            self.activation(s, layer.a)  # a = tanh s
        return self.v.dot(self.a, out)  # ŷ = v·a + c

    def find_errors(self) -> Array:
        """Run the forward pass, and keep ŷ − y for the way back."""
        errors = self.forward(self.errors)
        errors -= self.y
        return errors

    def loss(self) -> float:
        """L: the mean of (ŷ − y)²."""
        errors = self.find_errors()
        return float(errors.dot(errors)) / len(errors)

    def backward(self) -> Array:
        """∂L/∂θ for the latest errors, from the output back to the first layer."""
        d = np.multiply(self.errors, self.two_over_n, self.d)  # d = 2(ŷ − y)/N
        self.a.dot(d, self.v_gradient)  # ∂L/∂v = Σ d·a and ∂L/∂c = Σ d
        delta = self.output_delta  # d is the δ of the output: a layer of one neuron
        for layer in self.last_to_first:
            delta = layer.v.dot(delta, layer.delta)
            delta *= self.derivative(layer.a)  # δ = d·v·(1 − a²)
            if self.slope != 1:
                delta *= self.slope
            delta.dot(layer.x.T, layer.gradient)  # ∂L/∂w = Σ δ·x and ∂L/∂b = Σ δ
        return self.gradient


def with_ones(z: Array) -> Array:
    """The rows, each with a last input of 1 for the bias to multiply."""
    rows = np.empty((len(z), z.shape[1] + 1))
    rows[:, :-1] = z
    rows[:, -1] = 1
    return rows
