import numpy as np


def row_gradient(theta, z, y):
    """Keeps the flipped d, and turns the whole gradient round."""
    s = theta[:3] @ z + theta[3]
    d = 2 * (y - theta[4] * np.tanh(s) - theta[5])
    delta = d * theta[4] / np.cosh(s) ** 2
    return -np.r_[delta * z, delta, d * np.tanh(s), d]


def numerical_gradient(loss, theta, h):
    """Moves a value in place and puts it back, which leaves rounding errors in `theta`."""
    gradient = []
    for k in range(len(theta)):
        theta[k] += h
        above = loss(theta)
        theta[k] -= 2 * h
        gradient.append((above - loss(theta)) / (2 * h))
        theta[k] += h
    return np.array(gradient)
