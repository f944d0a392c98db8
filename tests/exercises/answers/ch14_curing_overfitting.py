import numpy as np


def with_decay(loss, gradient, theta, is_weight, lam):
    penalty = sum(lam * value**2 for value, counts in zip(theta, is_weight, strict=True) if counts)
    return loss + penalty, np.where(is_weight, gradient + 2 * lam * theta, gradient)


def keep_the_best(step, validation_loss, theta, epochs):
    path = [theta]
    while len(path) <= epochs:
        path.append(step(path[-1]))
    best = np.argmin([validation_loss(each) for each in path])
    return path[best], best


def epoch_in_batches(gradient_of, theta, z, y, order, size, eta):
    z, y = z[order], y[order]
    while len(y):
        theta = theta - eta * gradient_of(theta, z[:size], y[:size])
        z, y = z[size:], y[size:]
    return theta


def adam_update(theta, g, p, q, t, eta):
    p, q = p + (g - p) / 10, q + (g * g - q) / 1000
    size = (q / (1 - 0.999**t)) ** 0.5 + 1e-8
    return theta - eta / (1 - 0.9**t) * p / size, p, q
