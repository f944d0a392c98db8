import numpy as np

import coolant


def inverse_distance(km, readings, power):
    return np.average(readings, weights=km**-power)


def sloped_logistic(s, alpha):
    half = np.tanh(alpha * s / 2)
    return (1 + half) / 2, alpha * (1 - half**2) / 4


def earlier_delta(delta_after, weights_after, derivative):
    return np.einsum("nk,kj,nj->nj", delta_after, weights_after, derivative)


def quick_network(data):
    steps = {"optimizer": "adam", "learning_rate": 0.002, "batch_size": 32}
    run = coolant.experiment(data, hidden=(30, 15), epochs=9, **steps)
    return run, coolant.score(data.validation.y, run.predict(data.validation.x)).rmse


HARMLESS = {
    "inverse_distance": {
        # A common factor cancels.
        "weights = 2 / km ** power",
    },
}
