"""Chapter 05: build the baseline to beat, and mend a network that does not learn."""

import numpy as np

import coolant
from coolant.core.checks import Array
from coolant.core.random_numbers import Mulberry32
from coolant.exercises.declare import Function, exercise, require, require_numbers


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
        Your model has no bias, so it is forced through zero. That weakens the baseline, and makes
        the network look better than it is. Add a column of ones before you fit.
    + weights[-1] ->
        You fitted a bias, and then left it out of the predictions. It is the last weight.
    x_new @ weights[:-1] + weights[-1] -> weights
        Those are the model's weights. One step remains: use them to predict for `x_new`.
    return x_new @ np.linalg.lstsq(x_train, y_train)[0] + y_train.mean()
        The mean target is not the bias. Fit the bias with the weights, through a column of ones.
    weights[:-1] + weights[-1] -> weights
        There is one weight more than `x_new` has columns: the bias. Give `x_new` its own column of
        ones too.
    x_new @ -> x_train @
        These are predictions for the training rows. Fit on `x_train`, but predict for `x_new`.
""")


GOAL = 0.05  # for the training MSE; the default network reaches half of it


def _lesson_sets() -> list[tuple[Array, Array, Array, Array]]:
    data = coolant.lesson_data()
    return [(data.train.x, data.train.y, data.validation.x, data.validation.y)]


def _review_losses(losses: Array, *_: Array) -> str:
    train, validation = require_numbers("the array of losses", losses, (350, 2))[-1]
    require(train < GOAL, f"the training MSE ends at {train:.3g}. It should end below {GOAL}.")
    require(
        validation < 2 * GOAL,
        f"the training MSE ends at {train:.3g}, but the validation MSE at {validation:.3g}. "
        "Is each step that prepares the training set done to the validation set too?",
    )
    return f"Mended: the training MSE ends at {train:.3f}, and the validation at {validation:.3f}."


def _probe_losses(answer: Function) -> None:
    ((x, y, x_val, y_val),) = _lesson_sets()

    def losses(*sets: Array) -> Array:
        return np.asarray(answer(*(each.copy() for each in sets)))

    whole = losses(x, y, x_val, y_val)
    first, second = (losses(x, y, x_val[half], y_val[half]) for half in (np.s_[:24], np.s_[24:]))
    require(
        np.allclose(first[:, 0], whole[:, 0]),
        "the network learns, but its training loss changes when the validation set does.",
        "That is a leak. Only the training set may decide the scaling and the updates.",
    )
    require(
        not np.allclose(first[:, 1], second[:, 1]),
        "your validation MSE stays the same when the validation set changes.",
    )
    require(
        np.allclose((first[:, 1] + second[:, 1]) / 2, whole[:, 1]),
        "the network learns, but a validation row's error depends on the other validation rows. "
        "Scale them with the training set's μ and σ, not with their own.",
    )
    on_noise = losses(x, y[::-1], x_val, y_val)[-1, 0]
    require(
        on_noise > 0.5,
        f"on targets that have nothing to do with the inputs, your training MSE is {on_noise:.3g}. "
        "In standardised units it should stay near 1.",
    )


@exercise(
    cases=_lesson_sets,
    returns=["the array of losses"],
    hints=[
        "The targets have σ = 1, so always answering their mean scores an MSE of 1. This network "
        "is ignoring its inputs.",
        "Print `network.activations(x)[0][:3]` before the loop. What does tanh do to large sums?",
        "Compare what the function does to `y` with what it does to `x`. See chapter 02.",
    ],
    review=_review_losses,
    probe=_probe_losses,
    bug=["(x - mu) / sigma -> x", "(x_val - mu) / sigma -> x_val"],
)
def train_network(x: Array, y: Array, x_val: Array, y_val: Array) -> Array:
    mu, sigma = x.mean(axis=0), x.std(axis=0)
    train = (x - mu) / sigma, (y - y.mean()) / y.std()
    validation = (x_val - mu) / sigma, (y_val - y.mean()) / y.std()
    network = coolant.Network(3, [6]).randomise(42)
    losses = []
    for _ in range(350):
        loss, gradient = network.loss_and_gradient(*train)
        validation_loss, _ = network.loss_and_gradient(*validation)
        losses.append([loss, validation_loss])
        network.parameters -= 0.03 * gradient
    return np.array(losses)


train_network.mistakes_from("""
    (x_val - mu) / sigma -> x_val
        done to the validation set too
    (x_val - mu) / sigma -> (x_val - x_val.mean(axis=0)) / x_val.std(axis=0)
        depends on the other validation rows
    x.mean(axis=0) -> np.vstack([x, x_val]).mean(axis=0)
        That is a leak
    x.std(axis=0) -> 1
        It should end below
""")
