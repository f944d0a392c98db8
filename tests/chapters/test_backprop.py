"""Chapter 03 keeps its promise for answers that are not the course's own."""

import coolant
from tests.exercises.answers.ch03_backprop import starting_weights, train_loop


def test_other_right_answers_train_the_network_to_the_published_loss():
    z, y = coolant.experiment(epochs=0).scaled(coolant.lesson_data().train)
    start = starting_weights(coolant.Mulberry32(42).draw(24).reshape(6, 4))
    losses, *_ = train_loop(z, y, *start, 0.03, 350)
    assert f"{losses[-1]:.6f}" == "0.024146"
