"""One step of training, for one row and one hidden neuron, with every number kept by its symbol."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from coolant.cooling import lesson_data
from coolant.core.checks import Array
from coolant.core.gradient_check import finite_differences
from coolant.core.network import Network
from coolant.core.scaling import Scaler

Numbers = dict[str, float]

PARAMETERS = ("w₁", "w₂", "w₃", "b", "v", "c")  # in the order of θ
GRADIENT = tuple(f"∂L/∂{name}" for name in PARAMETERS)
UNITS = {"Q": "kW", "m": "kg/s", "Tᵢ": "°C", "Tₒ": "°C"}


@cache
def training_set() -> Array:
    """Rows of Q, m, Tᵢ and Tₒ."""
    train = lesson_data().train
    return np.column_stack([train.x, train.y])


def one_step(row: Sequence[float], theta: Array, eta: float) -> tuple[Numbers, Numbers]:
    """Every number of the step on a scaled `row`, and a finite difference for each derivative."""
    scaler = Scaler.zscore(training_set())
    numbers = {"η": eta}
    numbers |= zip(UNITS, scaler.unscale(row), strict=True)
    numbers |= zip(("μ₁", "μ₂", "μ₃", "μᵧ"), scaler.centre, strict=True)
    numbers |= zip(("σ₁", "σ₂", "σ₃", "σᵧ"), scaler.spread, strict=True)
    numbers |= zip(("z₁", "z₂", "z₃", "y"), row, strict=True)
    numbers |= forward(row, theta)
    numbers["T̂"] = scaler[-1].unscale([numbers["ŷ"]])[0]
    numbers["da/ds"] = 1 - numbers["a"] ** 2

    network = Network(3, [1])
    network.parameters[:] = theta
    z = np.array([row[:3]])
    y = np.array(row[3:])
    _, gradient = network.loss_and_gradient(z, y)
    numbers |= derivatives(gradient)
    after_update = forward(row, theta - eta * gradient)
    numbers |= {f"{name}′": value for name, value in after_update.items()}
    numbers["change in L"] = numbers["L′"] - numbers["L"]
    return numbers, derivatives(finite_differences(network, z, y))


def forward(row: Sequence[float], theta: Array) -> Numbers:
    *z, y = row
    *w, b, v, c = theta
    s = np.dot(w, z) + b
    a = np.tanh(s)
    y_hat = v * a + c
    parameters = dict(zip(PARAMETERS, theta, strict=True))
    return parameters | {"s": s, "a": a, "ŷ": y_hat, "L": (y_hat - y) ** 2}


def derivatives(gradient: Array) -> Numbers:
    named = dict(zip(GRADIENT, gradient, strict=True))
    # b is added to s, and c to ŷ, so each pair has the same partial derivative.
    return named | {"δ": named["∂L/∂b"], "d": named["∂L/∂c"]}
