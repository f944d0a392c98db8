import statistics

import numpy as np


def k_folds(order, k):
    """Deals the rows out like cards."""
    return [(np.setdiff1d(order, order[fold::k]), order[fold::k]) for fold in range(k)]


def cross_validate(learn, x, y, folds):
    """Scales by hand, with N - 1, and centres the targets too."""

    def score(train, validation):
        z = (x - x[train].mean(axis=0)) / x[train].std(axis=0, ddof=1)
        centred = y - y[train].mean()
        errors = learn(z[train], centred[train])(z)[validation] - centred[validation]
        return np.linalg.norm(errors) / len(errors) ** 0.5

    return np.array([score(*fold) for fold in folds])


def paired_difference(a, b):
    return a.mean() - b.mean(), (statistics.variance((a - b).tolist()) / len(a)) ** 0.5


def bias_and_variance(curves, truth):
    variance = curves.var(axis=0).mean()
    return np.mean((curves - truth) ** 2) - variance, variance


def group_folds(group, order, k):
    fold_of = {name: place % k for place, name in enumerate(order)}
    rows = range(len(group))
    return [
        (
            [row for row in rows if fold_of[group[row]] != fold],
            [row for row in rows if fold_of[group[row]] == fold],
        )
        for fold in range(k)
    ]
