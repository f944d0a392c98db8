"""Chapter 08: the logistic function, a second layer, and training in mini-batches."""

from typing import Any

import numpy as np

import coolant
from coolant.core.checks import Array
from coolant.exercises.declare import Function, exercise, require, require_numbers
from coolant.exercises.watch import recording, row_numbers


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


def _descent_case() -> tuple[Array, Array, int]:
    z = np.random.default_rng(8).normal(size=(320, 3))
    y = 0.8 * z[:, 0] - 0.6 * z[:, 1]  # its variance is about 1, like a scaled target's
    return z, y, 6


def _on_new_network(answer: Function, z: Array, y: Array, epochs: int) -> Any:
    return answer(coolant.Network(3, (5, 4)).randomise(1), z, y, epochs)


def _review_losses(losses: list, z: Array, y: Array, epochs: int) -> str:
    last = require_numbers("the list of losses", np.array(losses), (epochs,))[-1]
    require(last < 0.1, f"the loss is {last:.3g} after {epochs} epochs.")
    return "Each row keeps its target, and the rows come in a new order in every epoch."


def _probe_batches(answer: Function) -> None:
    z, y, epochs = _descent_case()
    batches = []

    class Recording(coolant.Network):
        def loss_and_gradient(self, z: Any, y: Any) -> tuple[float, Array]:
            batches.append(np.column_stack([z, y]))  # a copy: the answer may shuffle in place
            return super().loss_and_gradient(z, y)

    answer(Recording(3, (5, 4)).randomise(1), z.copy(), y.copy(), epochs)
    batches = [batch for batch in batches if len(batch) < len(y)]
    require(batches, "your function takes no step on a mini-batch.")
    rows = row_numbers(np.vstack(batches), np.column_stack([z, y]))
    require(None not in rows, "some rows come with a target that is not their own.")
    orders = [tuple(rows[start : start + len(y)]) for start in range(0, len(rows), len(y))]
    complete = len(orders) == epochs and all(len(set(order)) == len(y) for order in orders)
    require(complete, "each epoch must use every row once.")
    require(len(set(orders)) == epochs, "the rows come in the same order in several epochs.")


@exercise(
    cases=lambda: [_descent_case()],
    use=_on_new_network,
    review=_review_losses,
    probe=_probe_batches,
    bug=[
        "order = rng.permutation(len(y)) -> pass",
        "z[order] -> rng.permutation(z)",
        "y[order] -> rng.permutation(y)",
    ],
    returns=["the losses"],
    hints=[
        "The scaled targets have a variance of 1. So a loss of 1 is that of predicting their mean.",
        "The mean is the best prediction when the inputs say nothing about the targets. Does row 0 "
        "of `z_shuffled` still belong to `y_shuffled[0]`?",
        "Shuffle the row numbers once, with `rng.permutation(len(y))`. Use them for both arrays.",
    ],
)
def minibatch_descent(network: "coolant.Network", z: Array, y: Array, epochs: int) -> list:
    rng = np.random.default_rng(0)
    losses = []
    for _ in range(epochs):
        order = rng.permutation(len(y))
        z_shuffled = z[order]
        y_shuffled = y[order]
        for start in range(0, len(y), 32):
            batch = slice(start, start + 32)
            _, gradient = network.loss_and_gradient(z_shuffled[batch], y_shuffled[batch])
            network.parameters -= 0.1 * gradient
        losses.append(np.mean((network.predict(z) - y) ** 2))
    return losses


minibatch_descent.mistakes_from("""
    rng.permutation(len(y)) -> np.arange(len(y))
        same order
    rng.permutation(len(y)) -> rng.choice(len(y), len(y))
        every row once
    y[order] -> y
        loss is
""")


def _one_day_in_six() -> "coolant.Data":
    return coolant.weather.example_data(coolant.weather.split_region(), every=6)


def _review_run(result: tuple, data: "coolant.Data") -> str:
    run, claimed = result
    is_ours = isinstance(run, coolant.Run) and run.fingerprint == data.fingerprint
    require(is_ours, "the first value must be a run that was trained on `data`.")
    require(len(run.settings.layers) == 2, "it needs two hidden layers, like `hidden=(20, 10)`.")
    require(run.settings.epochs <= 10, "it trains for more than 10 epochs.")
    split = coolant.weather.split_region()
    goal = split.rmse(coolant.weather.baselines.nearest(split), "unseen")
    rmse = run.validation_report(data).rmse
    advice = "" if run.settings.batch_size else "Without a `batch_size`, an epoch is only one step."
    require(rmse < goal, f"{rmse:.2f} °C does not beat the nearest station's {goal:.2f}.", advice)
    finding = f"`rmse` is not the run's validation RMSE, which is {rmse:.2f} °C."
    require(abs(require_numbers("`rmse`", claimed) - rmse) <= 0.005, finding)
    return f"Your network scores {rmse:.2f} °C, against the nearest station's {goal:.2f} °C."


def _quick_answer(answer: Function, data: "coolant.Data") -> object:
    with recording(coolant.Run, "test_report") as looks:
        result = answer(data)
    require(not looks, "your function called `test_report()`.", "Choose on the validation set.")
    return result


@exercise(
    cases=lambda: [(_one_day_in_six(),)],
    use=_quick_answer,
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
        only one step
    epochs=10 -> epochs=11
        more than 10 epochs
    run.validation_report().rmse -> run.validation_mse
        not the run's validation RMSE
    validation_report -> test_report
        called `test_report()`
""")
