"""`experiment` takes a `Training` to its end, and returns the trained network as a `Run`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from coolant.core.checks import Array, whole_number
from coolant.core.network import Network
from coolant.core.progress import Progress
from coolant.core.settings import MAX_EPOCHS, Settings, check_size
from coolant.core.threads import one_thread
from coolant.core.training import descend
from coolant.runs.model import Model, as_data
from coolant.runs.waiting import Interrupted
from coolant.tables.data import Data

if TYPE_CHECKING:
    import pandas as pd

EXPLODED = 10  # times the loss at the start, or the loss of always predicting 0 if that is more


class DivergedError(ArithmeticError):
    """The training loss `overflowed` at `epoch`, or exploded there and never came back.

    `losses` and `history` hold the epochs that gave a number, as on a `Run`.
    """

    def __init__(self, epoch: int, overflowed: bool, losses: Array, learning_rate: float) -> None:
        super().__init__(epoch, overflowed, losses, learning_rate)
        self.epoch = epoch
        self.overflowed = overflowed
        self.losses = losses
        self.learning_rate = learning_rate

    @property
    def history(self) -> pd.DataFrame:
        """`train_mse` and `validation_mse` at every epoch, from 0."""
        return _as_history(self.losses)

    def __str__(self) -> str:
        what = "overflowed" if self.overflowed else "exploded"
        return (
            f"Training diverged: the loss {what} at epoch {self.epoch:,}. The steps are too "
            f"long. Try a learning_rate below {self.learning_rate:g}, "
            f"such as {self.learning_rate / 10:g}."
        )


@dataclass(eq=False, repr=False, kw_only=True)
class Run(Model):
    """A trained network, with its settings, scaler and history."""

    network: Network
    progress: Progress

    def __repr__(self) -> str:
        kept = f", at epoch {self.kept_epoch:,}" if self.settings.early_stopping else ""
        return (
            f"Run({self.settings.as_arguments()})\n"
            f"training MSE {self.train_mse:.6f}, validation MSE {self.validation_mse:.6f}{kept}"
        )

    @property
    def parameter_count(self) -> int:
        """The number of weights and biases."""
        return self.network.parameters.size

    @property
    def kept_epoch(self) -> int:
        """The epoch whose weights it has: the last or, with early stopping, the best."""
        return self.progress.kept_epoch

    @property
    def train_mse(self) -> float:
        """The mean squared error on the training set, in scaled units, at `kept_epoch`."""
        return self.progress.losses[2 * self.kept_epoch]

    @property
    def validation_mse(self) -> float:
        """The same on the validation set."""
        return self.progress.losses[2 * self.kept_epoch + 1]

    @property
    def losses(self) -> Array:
        """`history` as an array of shape (epochs + 1, 2)."""
        return np.array(self.progress.losses).reshape(-1, 2)

    @property
    def history(self) -> pd.DataFrame:
        """`train_mse` and `validation_mse` at every epoch, from 0."""
        return _as_history(self.losses)

    def resume(self, epochs: int, data: Data | None = None, *, new_rows: bool = False) -> Run:
        """A new run, `epochs` further on, exactly as if training had never stopped.

        With `new_rows=True`, `data` may hold other rows with the same columns. The scaler stays,
        and any row, group or period that this run has trained on goes into the training set.
        """
        return Training.resuming(self, epochs, data, new_rows=new_rows).finish()

    def _predict_scaled(self, z: Array) -> Array:
        return self.network.predict(z)

    def _contents(self) -> dict[str, Any]:
        progress = self.progress
        return super()._contents() | {
            "kind": "run",
            "settings": asdict(replace(self.settings, epochs=progress.epoch)),
            "kept_epoch": progress.kept_epoch,
            "shuffle_state": progress.shuffle_state,
            "adam_steps": progress.adam_steps,
            "parameters": self.network.parameters,
            "adam_sums": progress.adam_sums,
            "latest": progress.latest if self.settings.early_stopping else None,
            "history": self.losses,
        }


class Training:
    """An experiment under way. Widgets advance it a little at a time, and stay responsive.

    It begins with a copy of the run `start`, or else afresh. `model` is the run so far.
    """

    def __init__(self, data: Data | None, settings: Settings, start: Run | None = None) -> None:
        data = as_data(data)
        check_size(len(data), len(data.columns), settings.layers)
        if start is None:
            inputs = len(data.columns)
            network = Network(inputs, settings.layers, settings.activation, settings.slope)
            network.randomise(settings.seed)
            progress = Progress.at_start(network, settings)
            self.model = Run.untrained(data, settings, network=network, progress=progress)
        else:
            self.model = _copy(start.with_rows(data, new_rows=True), settings)
            if self.model.fingerprint != start.fingerprint:  # the best epoch was best on other rows
                self.model.progress.kept_epoch = self.epoch
        self.data = as_data(self.model.data)
        self.settings = settings
        self._first_epoch = self.epoch
        self._steps = self._descend()
        with one_thread(), np.errstate(all="ignore"):
            while next(self._steps) is None:  # measure the starting point
                pass

    @classmethod
    def resuming(
        cls, run: Run, epochs: int, data: Data | None = None, *, new_rows: bool = False
    ) -> Training:
        """Carry on from a copy of `run`, for `epochs` more."""
        done = run.progress.epoch
        total = done + whole_number("epochs", epochs, 0, MAX_EPOCHS - done)
        data = run.with_rows(data, new_rows).data
        return cls(data, replace(run.settings, epochs=total), run)

    @property
    def epoch(self) -> int:
        """The number of finished epochs."""
        return self.model.progress.epoch

    @property
    def done(self) -> float:
        """The share of the epochs that are finished, from 0 to 1."""
        return 1.0 if self.finished else self.epoch / self.settings.epochs

    @property
    def finished(self) -> bool:
        """Whether every epoch that the settings ask for is done."""
        return self.epoch >= self.settings.epochs

    @property
    def ceiling(self) -> float:
        """The training loss above which a run counts as exploded."""
        y = self.model.scaler[-1].scale(self.data.train.y)
        at_start = self.model.progress.losses[0]
        of_predicting_zero = float(y @ y) / len(y)
        return EXPLODED * max(at_start, of_predicting_zero)

    @property
    def diverged_at(self) -> int | None:
        """The epoch since which the training loss has been above `ceiling`, if it is now."""
        latest_train_mse = self.model.progress.losses[-2]
        if self.epoch == self._first_epoch or latest_train_mse <= self.ceiling:
            return None
        return int(np.flatnonzero(self.model.losses[:, 0] <= self.ceiling)[-1]) + 1

    def advance(self, should_pause: Callable[[], object] | None = None) -> None:
        """Train to the end, or until `should_pause()` says yes.

        It is asked after every epoch, and now and then inside a long one. An overflow raises
        `DivergedError` at once. A loss that is only huge may come back, so it raises at the end.
        """
        eta = self.settings.learning_rate
        try:
            if not self.finished:
                self._train_until(should_pause)
        except BaseException as error:
            # An error ends a generator, so the next call needs a new one.
            self._steps = self._descend()
            if isinstance(error, FloatingPointError):
                raise DivergedError(self.epoch + 1, True, self.model.losses, eta) from None
            raise
        if self.finished and self.diverged_at:
            raise DivergedError(self.diverged_at, False, self.model.losses, eta)

    def snapshot(self) -> Run:
        """The run as of the last whole epoch, which further training leaves alone."""
        return _copy(self.model, replace(self.settings, epochs=self.epoch))

    def finish(self) -> Run:
        """Train to the end."""
        try:
            self.advance()
        except KeyboardInterrupt:
            where = f"epoch {self.epoch:,} of {self.settings.epochs:,}"
            words = f"Training was stopped at {where}. Run it again before you use its result."
            raise Interrupted(words) from None
        return self.model if self.epoch == self.settings.epochs else self.snapshot()

    def _train_until(self, should_pause: Callable[[], object] | None) -> None:
        last = self.settings.epochs
        with one_thread(), np.errstate(all="ignore"):
            for epoch in self._steps:
                if should_pause is not None and should_pause():
                    return
                if epoch == last:
                    return

    def _descend(self) -> Iterator[int | None]:
        run = self.model
        eta = np.array(self.settings.learning_rate)  # NumPy would convert a plain number every step
        z, y = run.scaled(self.data.validation)
        if run.trained_earlier is None:  # it may have trained on these rows: report no score
            y = y * np.nan
        train = run.scaled(self.data.train)
        return descend(run.network, run.progress, train, (z, y), self.settings, lambda _: eta)


def experiment(data: Data | None = None, **settings: Any) -> Run:
    """Train a network on `data` from `coolant.split`, or on the lesson's 240 rows.

    The main hyperparameters are `hidden=6`, `learning_rate=0.03`, `epochs=350` and `seed=42`;
    `coolant.Settings` explains them all. Raises `DivergedError` if the loss explodes.
    """
    return Training(data, Settings.named(**settings)).finish()


def _copy(run: Run, settings: Settings) -> Run:
    """A copy with its own network and progress: the two parts that training changes."""
    return replace(
        run, settings=settings, network=deepcopy(run.network), progress=deepcopy(run.progress)
    )


def _as_history(losses: Array) -> pd.DataFrame:
    import pandas as pd

    epochs = pd.RangeIndex(len(losses), name="epoch")
    return pd.DataFrame(losses, epochs, ["train_mse", "validation_mse"], copy=False)
