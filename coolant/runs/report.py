"""A network's scores on one part of the data, beside those of the baselines."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING

from coolant.cooling import has_heat_balance, heat_balance
from coolant.core.baselines import Predictor, straight_line, training_mean
from coolant.core.metrics import Scores
from coolant.tables.data import Data

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class Report(Scores):
    """The network's `rmse`, `mae` and `r2`, and the same for each of the `baselines`."""

    baselines: dict[str, Scores]
    part: str
    rows: int
    target: str
    name = "network"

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
        return f"{self.target} on {self.rows:,} {self.part} rows\n{aligned(cells)}"

    def __str__(self) -> str:
        return repr(self)


def aligned(cells: list[list[str]]) -> str:
    """Rows of text as a table: names to the left, and numbers to the right."""
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    widths = [max(width, len(title) + 1) for width, title in zip(widths, cells[0][1:], strict=True)]
    return "\n".join(
        " ".join([name.ljust(first), *map(str.rjust, rest, widths)]) for name, *rest in cells
    )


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
