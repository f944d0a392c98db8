"""Chapter 08: a baseline, the logistic function, and one more step of backpropagation."""

import numpy as np

import coolant
from coolant.core.checks import Array
from coolant.exercises.declare import exercise, require, require_numbers


@exercise(
    cases=lambda: [
        (np.array([10.0, 20]), np.array([5.0, 15]), 2),
        (np.array([80.0, 35, 120, 300]), np.array([-2.0, 4, 7.5, 18]), 1),
        (np.array([80.0, 35, 120, 300]), np.array([-2.0, 4, 7.5, 18]), 3),
    ],
    returns=["the estimate"],
    hints=[
        "Start with one weight for each station: `1 / km**power`.",
        "Multiply each reading by its weight and add up. Then divide by the sum of the weights.",
    ],
)
def inverse_distance(km: Array, readings: Array, power: float) -> float:
    weights = 1 / km**power
    return np.sum(weights * readings) / np.sum(weights)


inverse_distance.mistakes_from("""
    / np.sum(weights) ->
        The weights do not add up to 1, so the estimate shrinks towards 0 °C. Divide by their sum.
    np.sum(weights) -> len(weights)
        You divided by the number of stations. A weighted mean divides by the sum of the weights.
    1 / km -> km
        The farthest station counts most. The weight is one over the distance to that power.
    power = 2
        Your power is always 2. Use the argument `power`.
    **power ->
        The power is missing. Raise each distance to `power` before you divide by it.
    np.sum(weights * readings) -> weights * readings
        These are the stations' shares of the estimate. Add them up with `np.sum`.
    np.sum ->
        The weights have cancelled. Take `np.sum` above the line and below it, and then divide.
    np.sum(weights) -> np.sum(km**power)
        Below the line you added up the distances. Add up the weights, `1 / km**power`.
""")


@exercise(
    cases=lambda: [
        (np.array([-1.0, 0, 2]), 1.0),
        (np.array([-1.0, 0, 2]), 2.0),
        (np.array([[0.5, -3, 0.9], [1.5, 0.2, -0.4]]), 0.5),
    ],
    returns=["a", "the derivative"],
    hints=[
        "e to the power x is `np.exp(x)`. Here x is `-alpha * s`.",
        "The derivative needs no second `np.exp`: build it from `a`, and remember the α in front.",
    ],
)
def sloped_logistic(s: Array, alpha: float) -> tuple[Array, Array]:
    a = 1 / (1 + np.exp(-alpha * s))
    return a, alpha * a * (1 - a)


sloped_logistic.mistakes_from("""
    alpha * a * -> a *
        α is missing from the derivative. The chain rule brings it out of the exponent. With α = 1
        you would never notice.
    -alpha -> alpha
        The minus sign in the exponent is missing, so your curve falls instead of rising.
    alpha = 1
        α is not used. It multiplies s in the exponent, and stands in front of the derivative.
    a * (1 - a) -> s * (1 - s)
        You put s into the derivative. It is αa(1 − a), with the activation a.
    a * (1 - a) -> (1 - a**2)
        1 − a² belongs to tanh. For the logistic function it is a(1 − a).
    (1 + np.exp(-alpha * s)) -> 1 + np.exp(-alpha * s)
        Python divides before it adds. Put brackets round all that is below the line.
""")


def _layers() -> list[tuple[Array, Array, Array]]:
    delta = np.array([[0.2, -0.4], [0.1, 0.3], [-0.5, 0.6]])
    weights = np.array([[1.0, -2, 0.5, 0.3], [3, 0.5, -1, 2]])
    derivative = np.linspace(0.03, 0.25, 12).reshape(3, 4)
    return [(delta, weights, derivative), (delta.T, derivative, np.cos(weights) / 4)]


@exercise(
    cases=_layers,
    returns=["δ of the earlier layer"],
    hints=[
        "Look at the shapes. (rows, later) and (later, earlier) must give (rows, earlier).",
        "`delta_after @ weights_after` is the sum over k, for every row and every j at once. "
        "Multiply it by `derivative`, number by number.",
    ],
)
def earlier_delta(delta_after: Array, weights_after: Array, derivative: Array) -> Array:
    return (delta_after @ weights_after) * derivative


earlier_delta.mistakes_from("""
    * derivative ->
        The derivative is missing. The sum says how L changes with a. To reach s, multiply by the
        derivative of the activation.
    delta_after @ weights_after -> delta_after.sum(axis=1, keepdims=True)
        The weights are missing. Each later δ comes back multiplied by the weight of its link.
    * derivative -> * derivative / len(weights_after)
        You took a mean over the later neurons. Their effects on L add up, so take the sum.
    * derivative -> * derivative * (1 - derivative)
        `derivative` is already αa(1 − a). Multiply by it as it is.
    weights_after -> weights_after.T
        The transpose belongs to the forward pass. On the way back, use `weights_after` as it is.
    (delta_after -> np.sum(delta_after
        `@` has already taken the sum over k. Your `np.sum` adds up the rows and the earlier neurons
        too, so leave it out.
""")


def _review_run(result: tuple, data: "coolant.Data") -> str:
    run, claimed = result
    is_ours = isinstance(run, coolant.Run) and run.fingerprint == data.fingerprint
    require(is_ours, "the first value must be a run that was trained on `data`.")
    require(len(run.settings.layers) == 2, "it needs two hidden layers, like `hidden=(20, 10)`.")
    require(run.settings.epochs <= 10, "it trains for more than 10 epochs.")
    split = coolant.weather.split_region()
    goal = split.rmse(coolant.weather.baselines.nearest(split), "unseen")
    rmse = run.validation_report().rmse
    advice = "So few epochs need many steps in each. Try small batches, and Adam with a small η."
    require(rmse < goal, f"{rmse:.2f} °C does not beat the nearest station's {goal:.2f}.", advice)
    require(
        abs(require_numbers("rmse", claimed) - rmse) < 0.01, "that is not the run's RMSE in °C."
    )
    return f"Your network scores {rmse:.2f} °C, against the nearest station's {goal:.2f} °C."


@exercise(
    cases=lambda: [(coolant.weather.example_data(coolant.weather.split_region(), every=6),)],
    review=_review_run,
    returns=["run", "rmse"],
    hints=[
        "Start from `coolant.experiment(data, hidden=(20, 10), epochs=10)`. Add a `batch_size`.",
        'Try batches of 32, `optimizer="adam"` and a `learning_rate` of a few thousandths.',
    ],
)
def quick_network(data: "coolant.Data") -> tuple["coolant.Run", float]:
    shape: dict = {"hidden": (20, 10), "activation": "logistic", "slope": 2}
    steps: dict = {"optimizer": "adam", "learning_rate": 0.003, "batch_size": 32}
    run = coolant.experiment(data, epochs=10, **shape, **steps)
    return run, run.validation_report().rmse


quick_network.mistakes_from("""
    , **steps ->
        need many steps
    epochs=10 -> epochs=11
        more than 10 epochs
    run.validation_report().rmse -> run.validation_mse
        not the run's RMSE
""")
