"""What training remembers, for early stopping and to carry on exactly where it stopped."""

import math
from array import array
from copy import copy
from dataclasses import dataclass
from typing import Self

import numpy as np

from coolant.core.checks import Array
from coolant.core.network import Network
from coolant.core.optimizer import Optimizer
from coolant.core.random_numbers import Mulberry32
from coolant.core.settings import Settings


@dataclass(eq=False)
class Progress:
    """The state of training after a whole epoch."""

    losses: array  # training and validation MSE in turn, from epoch 0
    kept_epoch: int  # whose weights the network has: the last or, with early stopping, the best
    latest: Array  # with early stopping, θ after the last epoch
    shuffle_state: int
    adam_steps: int
    adam_sums: Array  # decaying sums of the gradient, and of its square

    @classmethod
    def at_start(cls, network: Network, settings: Settings) -> Self:
        """Nothing learned yet."""
        sums = np.zeros((2, network.parameters.size))
        return cls(array("d"), 0, network.parameters.copy(), settings.shuffle_seed, 0, sums)

    @property
    def epoch(self) -> int:
        """The number of finished epochs."""
        return max(len(self.losses) // 2 - 1, 0)

    def working_copy(self, network: Network, settings: Settings) -> Network:
        """The network to go on training. The original then never holds half an epoch."""
        working = copy(network)
        if settings.early_stopping and self.kept_epoch < self.epoch:
            working.parameters = self.latest.copy()  # `network` holds an earlier, better epoch
        else:
            working.parameters = network.parameters.copy()
        return working


class Recorder:
    """Copies the state of training into `network` and `progress`, after each whole epoch."""

    def __init__(
        self, network: Network, progress: Progress, optimizer: Optimizer, shuffle: Mulberry32
    ) -> None:
        self.network = network
        self.progress = progress
        self.optimizer = optimizer
        self.shuffle = shuffle
        self.stops_early = optimizer.settings.early_stopping

    def record(self, epoch: int, train_mse: float, validation_mse: float) -> None:
        """Note this epoch's losses. Keep its weights, unless early stopping has better ones."""
        if not math.isfinite(train_mse):
            raise FloatingPointError("the training loss overflowed")
        progress = self.progress
        optimizer = self.optimizer
        losses = progress.losses
        if self.stops_early:
            progress.latest[...] = optimizer.parameters
        if optimizer.is_adam:
            progress.adam_sums[...] = optimizer.sums
            progress.adam_steps = optimizer.steps
        del losses[2 * epoch :]  # a resumed run has just measured its last epoch again
        losses.fromlist([train_mse, validation_mse])
        kept_validation_mse = losses[2 * progress.kept_epoch + 1]
        if not self.stops_early or validation_mse < kept_validation_mse:
            self.network.parameters[...] = optimizer.parameters
            progress.kept_epoch = epoch
        progress.shuffle_state = self.shuffle.state
