import numpy as np

import coolant


def sloped_logistic(s, alpha):
    half = np.tanh(alpha * s / 2)
    return (1 + half) / 2, alpha * (1 - half**2) / 4


def earlier_delta(delta_after, weights_after, derivative):
    return np.einsum("nk,kj,nj->nj", delta_after, weights_after, derivative)


def quick_network(data):
    steps = {"optimizer": "adam", "learning_rate": 0.002, "batch_size": 32}
    run = coolant.experiment(data, hidden=(30, 15), epochs=9, **steps)
    return run, coolant.score(data.validation.y, run.predict(data.validation.x)).rmse


def minibatch_descent(network, z, y, epochs):
    rng = np.random.default_rng(5)
    table = np.column_stack([z, y])
    losses = np.empty(epochs)
    for epoch in range(epochs):
        rng.shuffle(table)
        for batch in np.array_split(table, len(y) // 32):
            network.parameters -= 0.1 * network.loss_and_gradient(batch[:, :-1], batch[:, -1])[1]
        losses[epoch] = network.loss_and_gradient(z, y)[0]
    return losses
