"""The model that `coolant.fit` returns: a weighted mean of a straight line and a few networks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from coolant.core.checks import Array, Indices
from coolant.core.metrics import rmse
from coolant.core.network import Network, with_ones
from coolant.core.random_numbers import Mulberry32
from coolant.core.uncertainty import conformal_margin, coverage
from coolant.runs.model import Model
from coolant.runs.report import Report, aligned
from coolant.tables.data import Data, Rows

if TYPE_CHECKING:
    import pandas as pd

LEVEL = 0.9
FEWEST_FOR_MARGIN = 9  # validation rows: fewer cannot promise that level
INPUTS_IN_VIEW = 8
NOT_CAUSE = (
    "This shows what the model relies on, not what causes what. "
    "Correlated inputs can replace each other."
)


@dataclass(frozen=True, repr=False)
class FitReport(Report):
    """A `Report`, with the share of these rows inside the interval, and which inputs matter."""

    margin: float | None
    coverage: float | None
    importance: dict[str, float]
    name = "fit"

    def __repr__(self) -> str:
        interval = "There were too few validation rows for an interval."
        if self.margin is not None:
            interval = (
                f"The {LEVEL:.0%} interval, +/- {self.margin:#.3g}, holds {self.coverage:.0%} of "
                + ("these rows." if self.part == "test" else "these rows, but they set its width.")
            )
        rises = [[name, f"{rise:+z#.3g}"] for name, rise in self.importance.items()]
        inputs = aligned([["shuffled input", "rise in validation RMSE"], *rises[:INPUTS_IN_VIEW]])
        return f"{super().__repr__()}\n{interval}\n\n{inputs}\n{NOT_CAUSE}"


@dataclass(eq=False, repr=False, kw_only=True)
class Fit(Model):
    """What `coolant.fit` made. It predicts, reports and saves as a `Run` does."""

    line: Array = field(default_factory=lambda: np.empty(0))
    """The straight line in scaled units: a weight for each column, and then its bias."""
    tails: Array = field(default_factory=lambda: np.empty((2, 0)))
    """The middle and the width of each scaled column with a long tail. Others have width 0."""
    networks: list[Network] = field(default_factory=list)
    shares: Array = field(default_factory=lambda: np.ones(1))
    """How much the line counts, and then each network. They add up to 1."""
    margin: float | None = None
    """Prediction ± margin should hold 90% of new targets. None with too few validation rows."""
    importance: dict[str, float] = field(default_factory=dict)
    """How far the validation RMSE rises when each input is shuffled, largest first."""

    def __repr__(self) -> str:
        return f"Fit of {self.target} from {len(self.inputs):,} inputs\n{self.choice}"

    @property
    def line_is_as_good(self) -> bool:
        """Whether no network clearly beat the straight line, so that the model is that line."""
        return not self.networks

    @property
    def parameter_count(self) -> int:
        """The number of weights and biases."""
        return self.line.size + sum(network.parameters.size for network in self.networks)

    @property
    def recipe(self) -> str:
        """How the model was made, in one line."""
        return f"coolant.fit: {self.choice}"

    @property
    def choice(self) -> str:
        """What it chose, in words."""
        if self.line_is_as_good:
            return (
                "Linear regression is as good: on the validation set, no network beat it by more "
                "than chance can explain. So this model is that linear regression."
            )
        names = [
            "linear regression",
            *(f"{network.activation} network" for network in self.networks),
        ]
        mix = ", ".join(
            f"{share:.0%} {name}" for share, name in zip(self.shares, names, strict=True)
        )
        tailed = ", ".join(np.array(self.columns)[self.tails[1] > 0])
        return (
            f"A weighted mean, chosen on the validation set: {mix}. Each network has layers of "
            f"{' and '.join(map(str, self.settings.layers))} neurons, and was trained with Adam, "
            "weight decay and early stopping."
        ) + (f" Long tails were compressed for: {tailed}." if tailed else "")

    def interval(self, inputs: ArrayLike | pd.DataFrame) -> tuple[Array, Array]:
        """The low and the high end of the 90% interval. It holds for rows like the validation's."""
        if self.margin is None:
            raise ValueError(
                f"An interval needs at least {FEWEST_FOR_MARGIN} validation rows. Bring more rows."
            )
        predicted = self.predict(inputs)
        return predicted - self.margin, predicted + self.margin

    def fed(self, z: Array) -> Array:
        """The networks' inputs: z, and then each long-tailed column on a logarithm-like scale."""
        tailed = self.tails[1] > 0
        middle, width = self.tails[:, tailed]
        return np.hstack([z, np.arcsinh((z[:, tailed] - middle) / width)]) if tailed.any() else z

    def answers(self, z: Array) -> Array:
        """ŷ in scaled units: a row from the line, and then one from each network."""
        fed = self.fed(z)
        return np.array([with_ones(z) @ self.line, *(each.predict(fed) for each in self.networks)])

    def examine(self, validation: Rows) -> Iterator[None]:
        """Set `margin` and `importance` from the validation rows, with a pause after each input."""
        if len(validation) >= FEWEST_FOR_MARGIN:
            self.margin = conformal_margin(self.predict(validation.x) - validation.y, LEVEL)
        widths = [len(self.levels.get(name, [name])) for name in self.inputs]
        errors = []
        for x, rows in shuffled(validation.x, widths, min(10 * len(validation), 1000)):
            errors.append(float(rmse(self.predict(x) - validation.y[rows])))
            yield
        rises = {
            name: error - errors[0] for name, error in zip(self.inputs, errors[1:], strict=True)
        }
        self.importance = dict(sorted(rises.items(), key=lambda item: -item[1]))

    def _predict_scaled(self, z: Array) -> Array:
        return self.shares @ self.answers(z)

    def _report(self, data: Data, part: str) -> FitReport:
        rows: Rows = getattr(data, part)
        errors = self.predict(rows.x) - rows.y
        inside = None if self.margin is None else coverage(errors, self.margin)
        scores = vars(super()._report(data, part))
        return FitReport(**scores, margin=self.margin, coverage=inside, importance=self.importance)


def shuffled(x: Array, widths: Sequence[int], count: int) -> Iterator[tuple[Array, Indices]]:
    """`count` rows of x and their numbers: first as they are, then with each input shuffled.

    An input takes up `widths` columns. Few rows are each used several times; wide ones use fewer.
    """
    stream = Mulberry32(0)
    rows = np.resize(stream.order(len(x)), min(count, 50 + 2_000_000 // x.shape[1] ** 2))
    sample, others = x[rows], x[rows[stream.order(len(rows))]]
    yield sample, rows
    for start, stop in pairwise(accumulate(widths, initial=0)):
        copy = sample.copy()
        copy[:, start:stop] = others[:, start:stop]
        yield copy, rows


def find_tails(z: Array) -> Array:
    """`Fit.tails`: a column has a long tail if its middle half is narrow, or sits to one side."""
    sample = z[:: len(z) // 10_000 + 1]
    lowest, low, middle, high, highest = np.quantile(sample, [0, 0.25, 0.5, 0.75, 1], axis=0)
    width, spread = high - low, sample.std(axis=0)
    lopsided = (width < 0.9 * spread) | (np.abs(middle - sample.mean(axis=0)) > 0.25 * spread)
    return np.array([middle, np.where(lopsided & (highest - lowest > 2 * width), width / 2, 0)])
