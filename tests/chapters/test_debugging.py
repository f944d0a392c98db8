"""Each broken program of chapters 02 to 04 and 15 shows its symptom, and loses it when fixed."""

from dataclasses import replace

import numpy as np
import pytest
from coolant.solutions.ch02_split_scale import four_inputs
from coolant.solutions.ch03_backprop import linear_descent
from coolant.solutions.ch04_finite_differences import row_gradient
from coolant.solutions.ch15_gradients import he_weights

import coolant
from coolant import cooling
from coolant.exercises.source import edited

DATA = coolant.lesson_data()
Z, Y = coolant.experiment(epochs=0).scaled(DATA.train)


def broken(exercise):
    return edited(exercise.solution, exercise.bug)


def test_only_the_leaking_input_takes_the_error_below_the_noise_floor():
    def validation_rmse(inputs_of):
        sets = [
            replace(rows, x=inputs_of(np.column_stack([rows.x, rows.y])))
            for rows in (DATA.train, DATA.validation, DATA.test)
        ]
        data = coolant.Data(("Q", "m", "Ti", "heat_per_kg"), "To", *sets)
        return coolant.experiment(data, learning_rate=0.1, epochs=20_000).validation_report().rmse

    assert validation_rmse(broken(four_inputs)) < cooling.NOISE_FLOOR < validation_rmse(four_inputs)


def test_broadcasting_holds_the_loss_at_that_of_the_mean():
    assert broken(linear_descent)(Z, Y, 0.05, 60)[-1] == pytest.approx(1, abs=1e-3)
    least_squares = np.linalg.lstsq(Z, Y)[1][0] / len(Y)
    assert linear_descent(Z, Y, 0.05, 60)[-1] == pytest.approx(least_squares, abs=1e-3)


def test_the_curve_shows_the_flipped_sign_and_hides_the_missing_factor():
    def changes_in_loss(gradient):
        network = coolant.Network(3, [1])
        network.parameters[:] = 0.2, -0.1, 0.3, 0, 0.5, 0.1
        z = np.array([1.0, 0, -1])
        losses = []
        for _ in range(30):
            losses.append(network.loss_and_gradient([z], [0.2])[0])
            network.parameters -= 0.01 * gradient(network.parameters, z, 0.2)
        return np.diff(losses)

    assert (changes_in_loss(broken(row_gradient)) > 0).all()
    assert (changes_in_loss(edited(row_gradient.solution, row_gradient.bug[1:])) < 0).all()


@pytest.mark.parametrize("seed", range(3))
def test_negative_weights_kill_the_second_relu_layer(seed):
    def start(initialise):
        network = coolant.Network(3, [12, 12, 12], "relu")
        stream = coolant.Mulberry32(seed)
        for weights in network.weights:
            weights[:] = initialise(stream.draw(weights.size).reshape(weights.shape))
        return network

    dead = start(broken(he_weights))
    assert [a.any() for a in dead.activations(Z)] == [True, False, False]
    assert not dead.loss_and_gradient(Z, Y)[1][:-1].any()
    alive = start(he_weights)
    for _ in range(350):
        loss, gradient = alive.loss_and_gradient(Z, Y)
        alive.parameters -= 0.03 * gradient
    assert loss < 0.1
