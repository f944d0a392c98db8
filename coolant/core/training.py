"""The training loop: measure the loss, find its gradient, step downhill, and again.

`batches.py` sends rows through the network, `optimizer.py` takes the step, and `progress.py`
remembers what early stopping and resuming need.
"""

from collections.abc import Callable, Iterator
from itertools import count

from coolant.core.batches import Batches
from coolant.core.checks import Array
from coolant.core.network import Network
from coolant.core.optimizer import Optimizer
from coolant.core.progress import Progress, Recorder
from coolant.core.random_numbers import Mulberry32
from coolant.core.settings import Settings

ScaledRows = tuple[Array, Array]
"""The scaled inputs z, and the scaled targets y."""
Schedule = Callable[[float], float | Array]
"""From the number of epochs done, such as 2.5, to the learning rate η."""


def descend(
    network: Network,
    progress: Progress,
    train: ScaledRows,
    validation: ScaledRows,
    settings: Settings,
    eta: Schedule,
    loss_rows: int | None = None,
) -> Iterator[int | None]:
    """Fit the training set, epoch after epoch. The validation set is only watched.

    Each `yield` lets the caller pause or stop. It gives the epoch's number after an epoch, and None
    inside a long one. Read `x = yield from f()` as `x = f()`, where `f` may pause too.
    With mini-batches, `loss_rows` saves time: only that many rows give the training loss.
    """
    working = progress.working_copy(network, settings)
    shuffle = Mulberry32(progress.shuffle_state)
    batches = Batches(working, train, validation, settings.batch_size, shuffle, loss_rows)
    optimizer = Optimizer(working, settings, progress.adam_sums.copy(), progress.adam_steps)
    recorder = Recorder(network, progress, optimizer, shuffle)
    del train, validation  # frees their memory: `batches` has its own copy

    for epoch in count(progress.epoch):
        # 1. Measure the loss.
        train_mse, validation_mse = yield from batches.losses()
        recorder.record(epoch, train_mse, validation_mse)
        yield epoch

        for share_done, rows in batches.of_one_epoch():
            # 2. Find its gradient, by backpropagation.
            gradient = yield from batches.gradient(rows)
            # 3. Step downhill.
            optimizer.step(gradient, eta(epoch + share_done))


def train_afresh(
    network: Network, train: ScaledRows, validation: ScaledRows, settings: Settings, eta: Schedule
) -> Iterator[float]:
    """`descend` to the last epoch, with no loss curves for the caller. Yields the share done."""
    progress = Progress.at_start(network, settings)
    for epoch in descend(network, progress, train, validation, settings, eta, loss_rows=1):
        if epoch == settings.epochs:
            return
        yield progress.epoch / settings.epochs
