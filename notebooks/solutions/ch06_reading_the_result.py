"""Chapter 06: the three scores."""

import numpy as np

from coolant.core.checks import Array
from coolant.exercises.declare import exercise

Scores = tuple[np.floating, np.floating]


def _predictions() -> list[tuple[Array, Array, float, float]]:
    return [
        (np.array([-1.0, 0, 2]), np.array([19.0, 23, 24]), 20.0, 2.0),
        (np.sin(np.arange(48.0)), 25 + 7 * np.sin(np.arange(48) + 0.2), 24.8, 6.6),
    ]


@exercise(
    cases=_predictions,
    returns=["RMSE", "MAE"],
    hints=[
        "First bring the predictions back to °C: `sigma_y * y_hat + mu_y`.",
        "RMSE, from the inside out: error, square, mean, root. For MAE use `np.abs`.",
    ],
)
def error_scores(y_hat: Array, actual: Array, mu_y: float, sigma_y: float) -> Scores:
    errors = sigma_y * y_hat + mu_y - actual
    return np.sqrt(np.mean(errors**2)), np.mean(np.abs(errors))


error_scores.mistakes_from("""
    sigma_y * y_hat + mu_y - actual -> y_hat - (actual - mu_y) / sigma_y
        Your scores are in standardised units. Bring ŷ back to °C, and leave `actual` as it is.
    sigma_y * y_hat + mu_y -> y_hat
        You compared a standardised ŷ with temperatures in °C. Use `sigma_y * y_hat + mu_y`.
    + mu_y ->
        You multiplied by `sigma_y` but did not add `mu_y`, so every prediction is far too cold.
    np.sqrt ->
        Your first score is the MSE, in °C². The R in RMSE is the square root.
    np.mean -> np.sum
        The 1/N is missing. Both scores take the mean over the rows, not the sum.
    np.sqrt(np.mean( -> np.mean(np.sqrt(
        You took the root before the mean, which gives the MAE again. The root comes last.
    np.abs ->
        Your MAE averages errors with their signs, so too warm and too cold cancel. Use `np.abs`.
""")


@exercise(
    cases=_predictions,
    returns=["R²"],
    hints=[
        "SSE is the sum of the squared errors, in °C².",
        "SST is the same sum for a model that always answers `actual.mean()`.",
    ],
)
def r_squared(y_hat: Array, actual: Array, mu_y: float, sigma_y: float) -> float:
    sse = np.sum((sigma_y * y_hat + mu_y - actual) ** 2)
    sst = np.sum((actual - actual.mean()) ** 2)
    return 1 - sse / sst


r_squared.mistakes_from("""
    actual.mean() -> mu_y
        You took SST about the training mean, `mu_y`. It belongs about the mean of the rows that are
        being scored: `actual.mean()`.
    sse = np.sum -> sse = np.mean
        Your SSE is a mean, but your SST is a sum. Make both of them sums.
    1 - sse -> sse
        That is SSE/SST, the share that the model leaves unexplained. R² is 1 minus that.
    sigma_y * y_hat + mu_y -> y_hat
        You compared a standardised ŷ with temperatures in °C. Use `sigma_y * y_hat + mu_y`.
    return np.corrcoef(y_hat, actual)[0, 1] ** 2
        That is the squared correlation. It forgives a model that is always 10 °C too warm, and 1 −
        SSE/SST does not.
""")
