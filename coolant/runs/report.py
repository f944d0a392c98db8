"""A model's scores on the validation or the test set, beside those of the baselines."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from coolant.cooling import has_heat_balance, heat_balance
from coolant.core.baselines import Predictor, straight_line, training_mean
from coolant.core.checks import Array
from coolant.core.metrics import Scores
from coolant.tables.data import Data, Rows

if TYPE_CHECKING:
    import pandas as pd

MOST_NAMED = 5  # worst rows, in one set
FEW = 1 / 20  # of a set's rows. With normal errors, these make about a quarter of its squared error
SETS = {"train": "training", "validation": "validation", "test": "test"}


class WorstRow(NamedTuple):
    """One of the few rows that make most of the squared error of a set."""

    part: str
    label: Any
    """Its label in the table or, for rows that came from no table, its place in its set."""
    actual: float
    predicted: float
    share: float
    has_gap: bool
    """Whether one of its inputs was imputed."""


@dataclass(frozen=True, repr=False)
class Report(Scores):
    """The network's `rmse`, `mae` and `r2`, and the same for each of the `baselines`."""

    baselines: dict[str, Scores]
    part: str
    rows: int
    target: str
    worst_rows: tuple[WorstRow, ...] = ()
    """Of this set, and of those that were used before it. It is empty unless a few stand out."""
    model_notes: tuple[str, ...] = ()
    name = "network"

    @property
    def notes(self) -> list[str]:
        """What the scores do not show: the worst rows, and the model's own notes."""
        notes = []
        for part, name in SETS.items():
            rows = [row for row in self.worst_rows if row.part == part]
            if rows:
                notes.append(_name_worst_rows(name, rows))
        return [*notes, *self.model_notes]

    @property
    def methods(self) -> dict[str, Scores]:
        """The scores of the network, and then of each baseline."""
        return {self.name: Scores(self.rmse, self.mae, self.r2), **self.baselines}

    @property
    def table(self) -> pd.DataFrame:
        """`methods`, a row each."""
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
    if squares.mean() <= 1e-20 * np.mean(rows.y**2):  # a perfect fit has only rounding errors
        return []
    few = min(MOST_NAMED, int(FEW * len(rows)))
    worst = np.argpartition(-squares, range(few + 1))[:few]
    shares = squares[worst] / squares.sum()
    if shares.sum() <= 0.5:
        return []
    worst = worst[: np.argmax(np.cumsum(shares) > 0.5) + 1]
    labels = worst if rows.index is None else rows.index[worst]
    has_gap = (
        np.zeros(len(worst), bool) if rows.missing is None else rows.missing[worst].any(axis=1)
    )
    columns = (labels, rows.y[worst], predicted[worst], shares[: len(worst)], has_gap)
    return [WorstRow(part, *row) for row in zip(*(each.tolist() for each in columns), strict=True)]


def _name_worst_rows(name: str, rows: list[WorstRow]) -> str:
    share = sum(row.share for row in rows)
    subject = "One row makes" if len(rows) == 1 else f"{len(rows)} rows make"
    each = []
    for row in rows:
        gap = " with a gap in its inputs" if row.has_gap else ""
        each.append(
            f"row {row.label} is {row.actual:.6g}, predicted {_rounded(row.predicted):g}{gap}"
        )
    return (
        f"{subject} {share:.0%} of the squared error of the {name} set: {'; '.join(each)}. "
        "A row is named by the table's index, which usually counts from 0. Look each one up. "
        "If it is a mistake, correct it. If it is true, keep it."
    )


def _rounded(value: float) -> float:
    return float(f"{value:.3g}")  # as a float again, so that 12300 is not printed as 1.23e+04


def aligned(cells: list[list[str]]) -> str:
    """Rows of text as a table: names to the left, and numbers to the right."""
    names, *columns = zip(*cells, strict=True)
    name_width = max(map(len, names))
    widths = [max(len(title) + 1, *map(len, numbers)) for title, *numbers in columns]
    lines = [[name.ljust(name_width), *map(str.rjust, rest, widths)] for name, *rest in cells]
    return "\n".join(" ".join(line) for line in lines)


def score_format(errors: Iterable[float]) -> Callable[[float], str]:
    """Three decimals suit °C, but would print the errors of a target in small units as 0.000."""
    return ("{:#.3g}" if any(error < 0.1 for error in errors) else "{:.3f}").format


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
    """What to call a key of `Report.methods` in front of a reader."""
    return "linear regression" if key == "straight line" else key
