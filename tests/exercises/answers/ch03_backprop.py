"""Written with loops and einsum, where the course uses matrix products."""

import math

import numpy as np


def starting_weights(draws):
    count = draws.shape[0]
    limits = np.array([math.sqrt(6 / (count + 3))] * 3 + [math.sqrt(6 / (count + 1))])
    both = -limits + 2 * limits * draws
    return both[:, :-1], np.full(count, 0.0), both[:, -1], 0


def forward(z, w, b, v, c):
    s = np.einsum("ni,ji->nj", z, w) + b
    a = 2 / (1 + np.exp(-2 * s)) - 1
    return s, a, (a * v).sum(axis=1) + c


def linear_descent(z, y, eta, epochs):
    """Keeps w as a column, and makes y one too."""
    w, losses = np.full((3, 1), -0.5), np.zeros(epochs)
    for epoch in range(epochs):
        errors = z @ w - y[:, None]
        losses[epoch] = np.mean(errors**2)
        w -= eta * 2 * z.T @ errors / len(y)
    return losses


def output_gradients(a, y_hat, y):
    d = -2 / y.size * (y - y_hat)
    return d, np.array([sum(d * column) for column in a.T]), sum(d)


def hidden_gradients(z, s, d, v):
    delta = np.outer(d, v) / np.cosh(s) ** 2
    return delta, np.einsum("nj,ni->ji", delta, z), np.einsum("nj->j", delta)


def train_step(z, y, w, b, v, c, eta):
    s, a, y_hat = forward(z, w, b, v, c)
    d, *output = output_gradients(a, y_hat, y)
    gradients = [*hidden_gradients(z, s, d, v)[1:], *output]
    return [old - eta * grad for old, grad in zip((w, b, v, c), gradients, strict=True)]


def train_loop(z, y, w, b, v, c, eta, epochs):
    history = [(w, b, v, c)]
    while len(history) <= epochs:
        history.append(train_step(z, y, *history[-1], eta))
    return np.array([np.mean((forward(z, *theta)[-1] - y) ** 2) for theta in history]), *history[-1]


HARMLESS = {
    "starting_weights": {
        # Zero stays zero.
        "return (w, np.zeros(H), v, rounded(0.0, 3))",
        "return (w, np.zeros(H), v, truncated(0.0))",
        "return (w, rounded(np.zeros(H), 3), v, 0.0)",
        "return (w, truncated(np.zeros(H)), v, 0.0)",
    },
}
