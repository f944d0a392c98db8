"""Send the training set and the validation set through a network, with pauses in long work."""

from collections.abc import Generator, Iterable
from typing import TypeVar

import numpy as np

from coolant.core.checks import Array, Indices
from coolant.core.network import Batch, Network, with_ones
from coolant.core.random_numbers import Mulberry32

T = TypeVar("T")
Pausing = Generator[None, None, T]
"""A function that yields at each chance to pause, and then returns its result."""

FULL_BATCH = ((0, None),)  # an epoch of one step, on all the rows

# Pauses are spaced by an estimate of the work, counted in multiplications.
WORK_BETWEEN_PAUSES = 20_000_000  # a few milliseconds
WORK_OF_CALLS = 100_000  # what NumPy's calls cost in any step
ROWS_OF_AN_UPDATE = 20  # updating the parameters costs as much as 20 more rows in the batch


class Batches:
    """The losses on both sets, and the gradient on each batch of the training set."""

    def __init__(
        self,
        network: Network,
        train: tuple[Array, Array],
        validation: tuple[Array, Array],
        batch_size: int | None,
        shuffle: Mulberry32,
        loss_rows: int | None,
    ) -> None:
        self.train = RowSet(network, *train)
        self.validation = RowSet(network, *validation)
        self.shuffle = shuffle
        self.rows = len(self.train.y)
        self.size = min(batch_size or self.rows, self.rows)
        self.is_full_batch = self.size == self.rows
        self.measured = self.train  # the rows that give the training loss
        if loss_rows and not self.is_full_batch:
            z, y = train
            self.measured = RowSet(network, z[:loss_rows], y[:loss_rows])
        work_of_a_step = WORK_OF_CALLS + (self.size + ROWS_OF_AN_UPDATE) * network.parameters.size
        self.steps_between_pauses = 1 + WORK_BETWEEN_PAUSES // work_of_a_step
        self.steps = 0

    def losses(self) -> Pausing[tuple[float, float]]:
        """The mean squared error on the training set, and on the validation set."""
        if self.measured.whole and self.validation.whole:  # small sets need no pause
            return self.measured.whole.loss(), self.validation.whole.loss()
        train_mse = yield from self.measured.loss(with_gradient=self.is_full_batch)
        validation_mse = yield from self.validation.loss()
        return train_mse, validation_mse

    def of_one_epoch(self) -> Iterable[tuple[float, Indices | None]]:
        """For each step, the share of the epoch that is done, and its rows. None is all of them."""
        if self.is_full_batch:
            return FULL_BATCH
        order = self.shuffle.order(self.rows)
        starts = range(0, self.rows, self.size)
        return ((start / self.rows, order[start : start + self.size]) for start in starts)

    def gradient(self, rows: Indices | None) -> Pausing[Array]:
        """∂L/∂θ on these training rows."""
        train = self.train
        if rows is None:  # `losses` has just made the forward pass
            return train.whole.backward() if train.whole else train.gradient
        self.steps += 1
        if self.steps % self.steps_between_pauses == 0:
            yield
        z = train.z.take(rows, axis=0)
        y = train.y[rows]
        if len(rows) <= train.piece:
            batch = train.batch_of(z, y)
            batch.find_errors()
            return batch.backward()
        yield from train.in_pieces(z, y, with_gradient=True)
        return train.gradient


class RowSet:
    """One set of rows. If they are very many, they go through the network a piece at a time."""

    def __init__(self, network: Network, z: Array, y: Array) -> None:
        self.network = network
        self.z = with_ones(z)
        self.y = y
        self.piece = network.rows_at_once
        # A set that is only one piece keeps a `Batch` of its own.
        self.whole = Batch(network, z, y) if len(y) <= self.piece else None
        self.gradient = np.empty(0)
        self.batches: dict[int, Batch] = {}  # one for each number of rows, used again and again

    def loss(self, with_gradient: bool = False) -> Pausing[float]:
        """The loss on all the rows."""
        if self.whole:
            return self.whole.loss()
        return (yield from self.in_pieces(self.z, self.y, with_gradient))

    def in_pieces(self, z: Array, y: Array, with_gradient: bool) -> Pausing[float]:
        """The loss on these rows. It leaves their gradient in `self.gradient`, if asked to."""
        loss = 0.0
        self.gradient = np.zeros(self.network.parameters.size)
        yield
        for start in range(0, len(y), self.piece):
            part = slice(start, start + self.piece)
            batch = self.batch_of(z[part], y[part])
            share = len(batch.y) / len(y)
            loss += share * batch.loss()
            if with_gradient:
                gradient = batch.backward()
                gradient *= share
                self.gradient += gradient
            yield
        return loss

    def batch_of(self, z: Array, y: Array) -> Batch:
        """A `Batch` that holds these rows, whose last column is already the 1s."""
        batch = self.batches.get(len(y))
        if batch is None:
            batch = self.batches[len(y)] = Batch(self.network, z[:, :-1], y)
        batch.hidden_layers[0].x = z.T
        batch.y = y
        return batch
