import numpy as np

import coolant


def fast_product(a, b):
    return (a[:, :, None] * b[None]).sum(axis=1)


def overall_gain(share, gain):
    return gain / (gain - share * (gain - 1))


def fast_logistic(s):
    return (1 + np.tanh(s / 2)) / 2


def train_to_goal(data, file, goal):
    run = coolant.load(file) if file.exists() else coolant.experiment(data, learning_rate=0.1)
    while not run.validation_report(data).rmse < goal:
        run = run.resume(250, data)
    run.save(file)
    return run
