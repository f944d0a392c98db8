"""A model's scores on the validation or the test set, beside those of the baselines."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from coolant.cooling import has_heat_balance, heat_balance
from coolant.core.baselines import Predictor, straight_line, training_mean
from coolant.core.checks import Array
from coolant.core.formatting import number
from coolant.core.metrics import Scores
from coolant.tables.data import Data, Rows

if TYPE_CHECKING:
    import pandas as pd

MOST_NAMED = 5  # worst rows, in one set
FEW = 1 / 20  # of a set's rows. With normal errors, these make about a quarter of its squared error
ROUNDING_ERROR = 1e-10  # as a share of the target's size
SUSPICIOUS_R2 = 0.9999  # the errors are then a hundredth of the target's standard deviation
SETS = {"train": "training", "validation": "validation", "test": "test"}
LEAK = (
    "The inputs give the target almost exactly. If one of them is calculated from the target, "
    "that is a leak: leave it out."
)
ADVICE = (
    "Look these rows up. Their numbers are the table's index, which usually starts at 0. "
    "Correct a mistake, but keep a true value."
)


class WorstRow(NamedTuple):
    """One of the few rows that make most of the squared error of a set."""

    part: str
    label: Any
    """Its index in the table. For rows that came from no table, its position in its set."""
    actual: float
    predicted: float
    share: float
    """Its share of the set's squared error."""
    has_gap: bool
    """Whether one of its inputs is missing."""


@dataclass(frozen=True, repr=False)
class Report(Scores):
    """The model's `rmse`, `mae` and `r2`, and the same for each of the `baselines`."""

    baselines: dict[str, Scores]
    part: str
    rows: int
    target: str
    worst_rows: tuple[WorstRow, ...] = ()
    """From this set and the earlier ones. It is empty unless a few rows stand out."""
    model_notes: tuple[str, ...] = ()
    name = "network"

    @property
    def notes(self) -> list[str]:
        """What the scores do not show: a likely leak, the worst rows, and the model's notes."""
        notes = []
        best_r2 = max(self.r2 or 0, self.baselines["straight line"].r2 or 0)
        if best_r2 > SUSPICIOUS_R2:
            notes.append(LEAK)
        for part, name in SETS.items():
            rows = [row for row in self.worst_rows if row.part == part]
            if rows:
                notes.append(_describe_worst_rows(name, rows))
        if self.worst_rows:
            notes.append(ADVICE)
        return [*notes, *self.model_notes]

    @property
    def methods(self) -> dict[str, Scores]:
        """The scores of the model, and then of each baseline."""
        return {self.name: Scores(self.rmse, self.mae, self.r2), **self.baselines}

    @property
    def table(self) -> pd.DataFrame:
        """The scores of `methods`, with a row for each."""
        import pandas as pd

        return pd.DataFrame([asdict(each) for each in self.methods.values()], list(self.methods))

    def __repr__(self) -> str:
        digits = score_format(each.rmse for each in self.methods.values())
        cells = [["", "RMSE", "MAE", "R2"]]
        for key, scores in self.methods.items():
            r2 = "undefined" if scores.r2 is None else digits(scores.r2)
            cells.append([method_name(key), digits(scores.rmse), digits(scores.mae), r2])
        title = f"{self.target} on {self.rows:,} {self.part} rows"
        return "\n".join([title, aligned(cells), *self.notes])

    def __str__(self) -> str:
        return repr(self)


def worst_rows(part: str, rows: Rows, predicted: Array) -> list[WorstRow]:
    """The fewest rows that make over half of the squared error, if a few are enough."""
    squares = (predicted - rows.y) ** 2
    if squares.mean() <= ROUNDING_ERROR**2 * np.mean(rows.y**2):
        return []
    shares = squares / squares.sum()
    few = min(MOST_NAMED, int(FEW * len(rows)))
    largest_first = np.argpartition(-shares, range(few + 1))[:few]
    labels = np.arange(len(rows)) if rows.index is None else rows.index
    worst = []
    for position, label in zip(largest_first, labels[largest_first].tolist(), strict=True):
        row = WorstRow(
            part,
            label,
            actual=float(rows.y[position]),
            predicted=float(predicted[position]),
            share=float(shares[position]),
            has_gap=rows.missing is not None and bool(rows.missing[position].any()),
        )
        worst.append(row)
        if sum(each.share for each in worst) > 0.5:
            return worst
    return []


def _describe_worst_rows(set_name: str, rows: list[WorstRow]) -> str:
    share = sum(row.share for row in rows)
    subject = "One row makes" if len(rows) == 1 else f"{len(rows)} rows make"
    listed = "; ".join(map(_describe_row, rows))
    return f"{subject} {share:.0%} of the squared error of the {set_name} set: {listed}."


def _describe_row(row: WorstRow) -> str:
    # Two digits of the error must show, however large the target is beside it.
    decimals = 1 - math.floor(math.log10(abs(row.predicted - row.actual)))
    predicted = number(row.predicted, decimals=max(decimals, 0))
    gap = ", with an input missing" if row.has_gap else ""
    return f"row {row.label} is {number(row.actual, 6)} (predicted {predicted}{gap})"


def aligned(cells: list[list[str]]) -> str:
    """Rows of text as a table: names to the left, and numbers to the right."""
    names, *columns = zip(*cells, strict=True)
    name_width = max(map(len, names))
    widths = [max(len(title) + 1, *map(len, numbers)) for title, *numbers in columns]
    lines = []
    for name, *numbers in cells:
        padded = map(str.rjust, numbers, widths)
        lines.append(" ".join([name.ljust(name_width), *padded]))
    return "\n".join(lines)


def score_format(errors: Iterable[float]) -> Callable[[float], str]:
    """Three decimals suit °C, but would print the errors of a target in small units as 0.000."""
    has_small_errors = any(error < 0.1 for error in errors)
    return "{:#.3g}".format if has_small_errors else "{:.3f}".format


def fit_baselines(data: Data) -> dict[str, Predictor]:
    """The training mean, linear regression and, for the lesson's columns, the heat balance."""
    baselines = {
        "training mean": training_mean(data.train.y),
        "straight line": straight_line(data.train.x, data.train.y),
    }
    if has_heat_balance(data):
        baselines["heat balance"] = heat_balance
    return baselines


def method_name(key: str) -> str:
    """The name that is shown for a key of `Report.methods`."""
    return "linear regression" if key == "straight line" else key
