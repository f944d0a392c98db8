"""The model that `coolant.fit` returns: a weighted mean of linear regression and a few networks."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from coolant.core.checks import Array
from coolant.core.network import Network, with_ones
from coolant.runs import interval
from coolant.runs.interval import LEVEL as LEVEL, Interval
from coolant.runs.model import Model
from coolant.runs.report import Report, aligned
from coolant.tables.data import Data, Rows

if TYPE_CHECKING:
    import pandas as pd

INPUTS_IN_VIEW = 8
NOT_CAUSE = (
    "This shows what the model relies on, not what causes what. "
    "Correlated inputs can replace each other."
)


@dataclass(frozen=True, repr=False, kw_only=True)
class FitReport(Report):
    """A `Report`, with the share of these rows inside the interval, and which inputs matter."""

    margin: float | None
    """Half the width of the interval, as a mean over these rows."""
    coverage: float | None
    why_no_interval: str
    importance: dict[str, float]
    name = "fit"

    @property
    def notes(self) -> list[str]:
        """How the interval does on these rows, and then what any report has to say."""
        if self.margin is None:
            return [self.why_no_interval, *super().notes]
        but = "" if self.part == "test" else ", but they set its width"
        words = (
            f"The {LEVEL:.0%} interval, +/- {self.margin:#.3g} on average, holds "
            f"{self.coverage:.0%} of these rows{but}."
        )
        return [words, *super().notes]

    def __repr__(self) -> str:
        rises = [[name, f"{rise:+z#.3g}"] for name, rise in self.importance.items()]
        inputs = aligned([["shuffled input", "rise in validation RMSE"], *rises[:INPUTS_IN_VIEW]])
        return f"{super().__repr__()}\n\n{inputs}\n{NOT_CAUSE}"


@dataclass(eq=False, repr=False, kw_only=True)
class Fit(Model):
    """What `coolant.fit` made. It predicts, reports and saves as a `Run` does."""

    line: Array = field(default_factory=lambda: np.empty(0))
    """Linear regression in scaled units: a weight for each column, and then its bias."""
    tails: Array = field(default_factory=lambda: np.empty((2, 0)))
    """The middle and the width of each scaled column with a long tail. Others have width 0."""
    networks: list[Network] = field(default_factory=list)
    shares: Array = field(default_factory=lambda: np.ones(1))
    """The weight of linear regression in the mean, and then of each network. They add up to 1."""
    trends: dict[str, float] = field(default_factory=dict)
    """For each input that tells the time, the slope that is carried beyond the training period.

    It is in the target's unit per day, or per unit of a time that is a number. 0 holds it level.
    """
    widths: Interval | None = None
    """The margin of the 90% interval at each prediction, if there is an interval."""
    margin: float | None = None
    """One margin for all rows, which should hold 90% of them overall. `interval` fits each row."""
    why_no_interval: str = ""
    """The reason, if the validation set cannot support an interval."""
    importance: dict[str, float] = field(default_factory=dict)
    """How far the validation RMSE rises when each input is shuffled, largest first."""

    def __repr__(self) -> str:
        title = f"Fit of {self.target} from {len(self.inputs):,} inputs"
        return "\n".join([title, self.choice, *self.notes])

    @property
    def line_is_as_good(self) -> bool:
        """Whether no network clearly beat linear regression, so that the model is only that."""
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
        names = ["linear regression", *(f"{each.activation} network" for each in self.networks)]
        mix = [f"{share:.0%} {name}" for share, name in zip(self.shares, names, strict=True)]
        words = (
            f"A weighted mean, chosen on the validation set: {', '.join(mix)}. Each network has "
            f"layers of {' and '.join(map(str, self.settings.layers))} neurons, and was trained "
            "with Adam, weight decay and early stopping."
        )
        tailed = ", ".join(np.array(self.columns)[self.tails[1] > 0])
        return f"{words} Long tails were compressed for: {tailed}." if tailed else words

    @property
    def trend_columns(self) -> dict[str, int]:
        """For each input that tells the time, its column of x."""
        layout = self.encoding.layout()
        return {each.name: columns.start for each, columns in layout if each.is_trend}

    @property
    def looked_ahead(self) -> bool:
        """Whether its validation set came after its training set, as in a split by time."""
        return len(self.periods) > 0

    def interval(self, inputs: ArrayLike | pd.DataFrame) -> tuple[Array, Array]:
        """The low and the high end of the 90% interval. It holds for rows like the validation's."""
        if self.widths is None:
            raise ValueError(self.why_no_interval)
        predicted = self.predict(inputs)
        margins = self.widths.margin_at(predicted)
        return predicted - margins, predicted + margins

    def features(self, z: Array) -> Array:
        """The networks' inputs: z, and then each long-tailed column on a logarithm-like scale."""
        tailed = self.tails[1] > 0
        if not tailed.any():
            return z
        middle, width = self.tails[:, tailed]
        return np.hstack([z, np.arcsinh((z[:, tailed] - middle) / width)])

    def members(self, z: Array) -> Array:
        """ŷ in scaled units: a row from linear regression, and then one from each network."""
        x = self.features(z)
        return np.array([with_ones(z) @ self.line, *(each.predict(x) for each in self.networks)])

    def within_period(self, z: Array) -> Array:
        """z, with each trend stopped at the ends of the training period."""
        columns = list(self.trend_columns.values())
        if not columns:
            return z
        first, last = self.scaler[:-1].scale(self.input_range)[:, columns]
        stopped = z.copy()
        stopped[:, columns] = np.clip(z[:, columns], first, last)
        return stopped

    def carried_on(self, z: Array) -> Array:
        """What `trends` add to ŷ after the training period, in scaled units."""
        added = np.zeros(len(z))
        for name, column in self.trend_columns.items():
            beyond = self.scaler[column].unscale(z[:, column]) - self.input_range[1, column]
            added += self.trends[name] * np.maximum(beyond, 0)
        return added / self.scaler.spread[-1]

    def calibrate(self, data: Data) -> None:
        """Set the interval: its shape from the training set, its size from the validation set."""
        predicted = self.predict(data.validation.x)
        errors = predicted - data.validation.y
        self.why_no_interval = interval.why_no_interval(data.validation, errors)
        if self.why_no_interval:
            return
        fitted = self.predict(data.train.x)
        shape = interval.typical_errors(fitted, fitted - data.train.y)
        scores = np.abs(errors) / shape.margin_at(predicted)
        size = interval.conformal_quantile(scores, data.validation)
        self.widths = Interval(shape.predictions, size * shape.margins)
        self.margin = interval.conformal_quantile(np.abs(errors), data.validation)

    def _predict_scaled(self, z: Array) -> Array:
        return self.shares @ self.members(self.within_period(z)) + self.carried_on(z)

    def _beyond_the_period(self, name: str, unit: str) -> str:
        if self.trends[name]:
            return (
                f"its trend is carried on, at {self.trends[name]:+.3g} {unit}, because that "
                "lowered the validation error"
            )
        if self.looked_ahead:
            return "its trend is held level: carrying it on did not lower the validation error"
        return "its trend is held level. Only a split by time can show whether to carry it on"

    def _report(self, data: Data, part: str) -> FitReport:
        rows: Rows = getattr(data, part)
        margin = coverage = None
        if self.widths is not None:
            predicted = self.predict(rows.x)
            margins = self.widths.margin_at(predicted)
            margin = float(margins.mean())
            coverage = float(np.mean(np.abs(predicted - rows.y) <= margins))
        return FitReport(
            **vars(super()._report(data, part)),
            margin=margin,
            coverage=coverage,
            why_no_interval=self.why_no_interval,
            importance=self.importance,
        )

    def _contents(self) -> dict[str, Any]:
        widths = self.widths
        return super()._contents() | {
            "kind": "fit",
            "activations": [network.activation for network in self.networks],
            "trends": self.trends,
            "margin": self.margin,
            "why_no_interval": self.why_no_interval,
            "importance": self.importance,
            "line": self.line,
            "tails": self.tails,
            "shares": self.shares,
            "parameters": np.ravel([network.parameters for network in self.networks]),
            "widths": np.empty((2, 0)) if widths is None else np.array([*vars(widths).values()]),
        }
