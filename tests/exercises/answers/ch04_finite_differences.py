import numpy as np


def central_difference(f, x, h):
    ahead, behind = (f(x + h) - f(x)) / h, (f(x) - f(x - h)) / h
    return (ahead + behind) / 2


def numerical_gradient(loss, theta, h):
    """Nudges in place and puts the value back, which leaves rounding errors in `theta`."""
    slopes = []
    for k in range(len(theta)):
        theta[k] += h
        above = loss(theta)
        theta[k] -= 2 * h
        slopes.append((above - loss(theta)) / (2 * h))
        theta[k] += h
    return np.array(slopes)
