"""One step downhill: plain gradient descent or Adam, with or without weight decay."""

import math

import numpy as np

from coolant.core.checks import Array
from coolant.core.network import Network
from coolant.core.settings import Settings

# Adam's usual constants.
BETA_1 = 0.9  # how slowly it forgets the gradient
BETA_2 = 0.999  # and its square
EPSILON = 1e-8  # keeps it from dividing by zero


class Optimizer:
    """Changes a network's parameters. `sums` and `steps` are what Adam remembers."""

    def __init__(self, network: Network, settings: Settings, sums: Array, steps: int) -> None:
        self.parameters = network.parameters
        self.settings = settings
        self.is_adam = settings.optimizer == "adam"
        self.sums = sums
        self.steps = steps
        self.gradient_sum, self.square_sum = sums
        # As arrays, because NumPy would convert a plain number at every step.
        self.beta_1 = np.array(BETA_1)
        self.beta_2 = np.array(BETA_2)
        self.decay = np.full_like(self.parameters, 2 * settings.weight_decay)
        for layer in network.as_layers(self.decay):
            layer[:, -1] = 0  # biases do not decay

    def step(self, gradient: Array, eta: float | Array) -> None:
        """θ ← θ − η ∂L/∂θ, for all parameters at once; or Adam's step. It overwrites `gradient`."""
        if self.settings.weight_decay:
            gradient += self.decay * self.parameters  # the derivative of λ·w² is 2λ·w
        if self.is_adam:
            self.parameters -= self._adam(gradient, float(eta))
        else:
            gradient *= eta
            self.parameters -= gradient

    def _adam(self, gradient: Array, eta: float) -> Array:
        """η times the recent mean gradient, divided by its recent root mean square."""
        self.steps += 1
        self.gradient_sum *= self.beta_1
        self.gradient_sum += gradient
        self.square_sum *= self.beta_2
        self.square_sum += np.square(gradient)
        # Dividing a decaying sum by its total weight makes it a mean: Adam's bias correction.
        weight_1 = (1 - BETA_1**self.steps) / (1 - BETA_1)
        root_weight_2 = math.sqrt((1 - BETA_2**self.steps) / (1 - BETA_2))
        root = np.sqrt(self.square_sum)
        root += EPSILON * root_weight_2
        step = np.divide(self.gradient_sum, root, out=root)
        step *= eta * root_weight_2 / weight_1
        return step
