"""The model that `coolant.fit` returns: a weighted mean of linear regression and a few networks."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from coolant.core.checks import Array
from coolant.core.formatting import number
from coolant.core.network import Network, with_ones
from coolant.runs.interval import LEVEL as LEVEL, Interval
from coolant.runs.model import Model
from coolant.runs.report import Report, aligned
from coolant.tables.data import Data, Rows
from coolant.tables.encoding import Input

if TYPE_CHECKING:
    import pandas as pd

INPUTS_IN_VIEW = 8
NOT_CAUSE = (
    "This shows what the model relies on, not what causes what. "
    "Correlated inputs can replace each other."
)
TREND_NOT_SHOWN = (
    "The importance of {name!r} does not show what its trend is worth, because it is shuffled "
    "only within the validation period."
)
NO_NEW_DRIFT = "The interval holds only while the errors stay as in the validation period."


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
            f"The {LEVEL:.0%} interval, +/- {number(self.margin, zeros=True)} on average, holds "
            f"{self.coverage:.0%} of these rows{but}."
        )
        return [words, *super().notes]

    def __repr__(self) -> str:
        rises = [[name, _signed(rise)] for name, rise in self.importance.items()]
        inputs = aligned([["shuffled input", "rise in validation RMSE"], *rises[:INPUTS_IN_VIEW]])
        return f"{super().__repr__()}\n\n{inputs}\n{NOT_CAUSE}"


def _signed(value: float) -> str:
    written = number(value, zeros=True)
    return written if written.startswith("-") else f"+{written}"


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
    trends: dict[str, float | None] = field(default_factory=dict)
    """For each input that tells the time, how its trend goes on after the training period.

    0 holds it level. Another number is the slope of a straight line, in the target's unit per day
    (or per unit, if the time is a number). None lets the networks extrapolate it themselves.
    """
    widths: Interval | None = None
    """The 90% interval round each prediction, if there is one."""
    margin: float | None = None
    """One margin for all rows, which should hold 90% of them overall. `interval` fits each row."""
    why_no_interval: str = ""
    """The reason, if the validation set cannot support an interval."""
    importance: dict[str, float] = field(default_factory=dict)
    """How far the validation RMSE rises when each input is shuffled, largest first."""

    def __repr__(self) -> str:
        inputs = "1 input" if len(self.inputs) == 1 else f"{len(self.inputs):,} inputs"
        title = f"Fit of {self.target} from {inputs}"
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
                "On the validation set, no network beat linear regression by more than chance "
                "can explain. So this model is linear regression alone."
            )
        names = ["linear regression", *(f"{each.activation} network" for each in self.networks)]
        mix = [f"{share:.0%} {name}" for share, name in zip(self.shares, names, strict=True)]
        sizes = " and ".join(map(str, self.settings.layers))
        words = (
            f"A weighted mean, chosen on the validation set: {', '.join(mix)}. Each network has "
            f"layers of {sizes} neurons, and was trained with Adam, weight decay and early "
            "stopping."
        )
        tailed = ", ".join(np.array(self.columns)[self.tails[1] > 0])
        return f"{words} Long tails were compressed for: {tailed}." if tailed else words

    @property
    def notes(self) -> list[str]:
        """What a user of its predictions should know: about its target, trends and interval."""
        if self.widths is not None and self.looked_ahead:
            return [*super().notes, NO_NEW_DRIFT]
        return super().notes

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
        return self.widths.around(self.predict(inputs))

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

    def _predict_scaled(self, z: Array) -> Array:
        first, last = self.scaler[:-1].scale(self.input_range)
        carried = np.zeros(len(z))
        for name, column in self.trend_columns.items():
            slope = self.trends[name]
            if slope is not None:
                days_after = np.maximum(z[:, column] - last[column], 0) * self.scaler.spread[column]
                carried += slope * days_after / self.scaler.spread[-1]
                z[:, column] = np.clip(z[:, column], first[column], last[column])
        return self.shares @ self.members(z) + carried

    def _beyond_the_period(self, trend: Input) -> str:
        slope = self.trends[trend.name]
        if not self.looked_ahead:
            return "its trend is held level. Only a split by time can show whether to carry it on"
        if slope:
            unit = "day" if trend.kind == "date" else "unit"
            return (
                f"its trend is carried on in a line, at {_signed(slope)} a {unit} with the other "
                "inputs held fixed. No other way did clearly better on the validation set"
            )
        way = "left to the networks to extrapolate" if slope is None else "held level"
        return f"its trend is {way}, as chosen on the validation set"

    def _report(self, data: Data, part: str) -> FitReport:
        rows: Rows = getattr(data, part)
        margin = coverage = None
        if self.widths is not None:
            low, high = self.interval(rows.x)
            margin = float(np.mean(high - low)) / 2
            coverage = float(np.mean((low <= rows.y) & (rows.y <= high)))
        report = super()._report(data, part)
        if self.looked_ahead:
            cautions = [TREND_NOT_SHOWN.format(name=name) for name in self.trend_columns]
            report = replace(report, model_notes=(*report.model_notes, *cautions))
        return FitReport(
            **vars(report),
            margin=margin,
            coverage=coverage,
            why_no_interval=self.why_no_interval,
            importance=self.importance,
        )

    def _contents(self) -> dict[str, Any]:
        contents = super()._contents()
        if self.widths is not None:
            contents["widths"] = np.array([self.widths.predictions, self.widths.margins])
            contents["stops_at_zero"] = self.widths.stops_at_zero
        return contents | {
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
        }
