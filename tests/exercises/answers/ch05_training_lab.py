import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import MinMaxScaler

import coolant


def line_predictions(x_train, y_train, x_new):
    return LinearRegression().fit(x_train, y_train).predict(x_new)


def train_network(x, y, x_val, y_val):
    scaler = MinMaxScaler().fit(x)
    sets = [(scaler.transform(a), (b - y.mean()) / y.std()) for a, b in [(x, y), (x_val, y_val)]]
    network = coolant.Network(3, [8]).randomise(1)
    losses = np.empty((350, 2))
    for epoch in range(350):
        network.parameters -= 0.1 * network.loss_and_gradient(*sets[0])[1]
        losses[epoch] = [network.loss_and_gradient(*each)[0] for each in sets]
    return losses
