"""How far predictions are from the truth."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from coolant.core.checks import finite_array


@dataclass(frozen=True)
class Scores:
    """RMSE and MAE in the target's unit, and R², which is None where it is undefined."""

    rmse: float
    mae: float
    r2: float | None

    def __str__(self) -> str:
        r2 = "undefined (the targets do not vary)" if self.r2 is None else f"{self.r2:.3f}"
        return f"RMSE {self.rmse:#.4g}, MAE {self.mae:#.4g}, R2 {r2}"


def rmse(errors: ArrayLike, axis: int | None = None) -> Any:
    """The root of the mean squared error: of all `errors`, or along one axis."""
    return np.sqrt(np.mean(np.square(errors), axis=axis))


def score(actual: ArrayLike, predicted: ArrayLike) -> Scores:
    """Score predictions. R² = 1 − SSE/SST, with SST about the mean of these very targets."""
    y = finite_array("actual", actual)
    y_hat = finite_array("predicted", predicted)
    if y.shape != y_hat.shape or y.size == 0:
        raise ValueError(
            "actual and predicted must have the same shape and at least one value, "
            f"not {y.shape} and {y_hat.shape}."
        )
    errors = y_hat - y
    sse = float(np.sum(errors**2))
    sst = float(np.sum((y - y.mean()) ** 2))
    r2 = 1 - sse / sst if y.max() > y.min() else None
    return Scores(float(rmse(errors)), float(np.abs(errors).mean()), r2)
