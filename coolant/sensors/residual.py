"""Let the heat balance predict, and train a network on what it gets wrong: its residual."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike

from coolant.cooling import INPUTS, TARGET, has_heat_balance, heat_balance
from coolant.core.checks import Array
from coolant.runs.run import Run, experiment
from coolant.tables.columns import numbers
from coolant.tables.data import PARTS, Data, Rows


@dataclass(frozen=True)
class ResidualModel:
    """The heat balance, plus a network's correction to it."""

    correction: Run

    def predict(self, inputs: ArrayLike | pd.DataFrame) -> Array:
        """The outlet in °C, from rows of (Q, m, Tᵢ) or a DataFrame's named columns."""
        rows = numbers(inputs, INPUTS) if isinstance(inputs, pd.DataFrame) else inputs
        return heat_balance(rows) + self.correction.predict(rows)


def learn_residual(data: Data, **settings: Any) -> ResidualModel:
    """Like `coolant.experiment`, but the network's target is the outlet minus the heat balance."""
    if not (isinstance(data, Data) and has_heat_balance(data)):
        raise ValueError(
            f"The heat balance needs data split with inputs={list(INPUTS)} and "
            f"target={TARGET!r}, and a flow above 0 in every row. Drop the rows with the pump off."
        )
    parts: dict[str, Any] = {name: _with_residuals(getattr(data, name)) for name in PARTS}
    residuals = replace(data, target="residual_c", **parts)
    return ResidualModel(experiment(residuals, **settings))


def _with_residuals(rows: Rows) -> Rows:
    return replace(rows, y=rows.y - heat_balance(rows.x))
