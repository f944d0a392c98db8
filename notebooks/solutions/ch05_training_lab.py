"""Chapter 05: read a loss in °C, and build the baseline to beat."""

import numpy as np

from coolant.core.checks import Array
from coolant.core.random_numbers import Mulberry32
from coolant.exercises.declare import exercise


@exercise(
    cases=lambda: [(0.25, 6.0), (0.031164, 6.573), (1.8, 0.4)],
    returns=["the error in °C"],
    hints=[
        "An MSE is a mean of squares. Undo the square first.",
        "One standardised unit is `sigma_y` degrees. An error is a difference, so μ cancels.",
    ],
)
def loss_in_degrees(mse: float, sigma_y: float) -> float:
    return np.sqrt(mse) * sigma_y


loss_in_degrees.mistakes_from("""
    * sigma_y ->
        That is the RMSE, but still in standardised units. Multiply by σᵧ to reach °C.
    np.sqrt(mse) -> mse
        The square root is missing. The MSE is in squared units, and σᵧ is not.
    return mse * sigma_y**2
        That is the MSE in °C². Take its square root to reach °C.
    return np.sqrt(mse * sigma_y)
        σᵧ is under your square root. Take the root of the MSE alone, and then multiply.
    np.sqrt(mse) -> mse**1 / 2
        `mse**1/2` is half of the MSE, because the power is taken first. Use `np.sqrt(mse)`.
    * sigma_y -> / sigma_y
        Dividing by σᵧ goes from °C to standardised units. To come back, multiply.
""")


def _line_cases() -> list[tuple[Array, Array, Array]]:
    x = Mulberry32(5).draw(120).reshape(40, 3) * [700, 30, 20]
    y = x[:, 2] + x[:, 0] / (x[:, 1] + 10)
    return [
        (np.array([[0.0], [1], [2]]), np.array([1.0, 3, 5]), np.array([[4.0], [10]])),
        (x[:30], y[:30], x[30:]),
    ]


@exercise(
    cases=_line_cases,
    returns=["the array of predictions"],
    hints=[
        "`np.column_stack([x, np.ones(len(x))])` adds a column of ones. Its weight is the bias.",
        "`np.linalg.lstsq(A, y)[0]` gives the weights that bring `A @ weights` closest to `y`.",
        "`x_new` needs its own column of ones before you multiply it by the weights.",
    ],
)
def line_predictions(x_train: Array, y_train: Array, x_new: Array) -> Array:
    with_ones = np.column_stack([x_train, np.ones(len(x_train))])
    weights = np.linalg.lstsq(with_ones, y_train)[0]
    return x_new @ weights[:-1] + weights[-1]


line_predictions.mistakes_from("""
    np.ones -> np.zeros
        Your line has no bias, so it is forced through zero. That weakens the baseline and flatters
        the network. Add a column of ones before you fit.
    + weights[-1] ->
        You fitted a bias, and then left it out of the predictions. It is the last weight.
    x_new @ weights[:-1] + weights[-1] -> weights
        Those are the line's weights. One step remains: use them to predict for `x_new`.
    return x_new @ np.linalg.lstsq(x_train, y_train)[0] + y_train.mean()
        The mean target is not the bias. Fit the bias with the weights, through a column of ones.
    weights[:-1] + weights[-1] -> weights
        There is one weight more than `x_new` has columns: the bias. Give `x_new` its own column of
        ones too.
    x_new @ -> x_train @
        These are predictions for the training rows. Fit on `x_train`, but predict for `x_new`.
""")
