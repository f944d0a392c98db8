"""Chapter 15's automatic differentiation."""

import operator

import numpy as np
import pytest
from coolant.solutions.ch15_gradients import Logged, logged_relu, read_backwards


def logged_tanh(s):
    return Logged(s.book, np.tanh(s.value), [(s.line, np.cosh(s.value) ** -2)])


def random_formula(seed, values):
    """Each step uses any earlier numbers, so that paths part and meet again."""
    random, book = np.random.default_rng(seed), []
    numbers = [Logged(book, value) for value in values]
    for _ in range(12):
        join = random.choice([operator.add, operator.sub, operator.mul])
        activation = random.choice([logged_tanh, logged_relu, lambda s: s])
        numbers.append(activation(join(*random.choice(numbers, 2))))
    return np.sum(numbers)


@pytest.mark.parametrize("seed", range(20))
def test_the_engine_agrees_with_finite_differences_on_any_formula(seed):
    at = np.random.default_rng(seed).uniform(-1, 1, 3)
    measured = [
        (random_formula(seed, at + step).value - random_formula(seed, at - step).value) / 2e-6
        for step in 1e-6 * np.eye(3)
    ]
    assert read_backwards(random_formula(seed, at).book)[:3] == pytest.approx(measured, abs=1e-6)
