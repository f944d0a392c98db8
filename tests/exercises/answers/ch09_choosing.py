from statistics import mean, stdev

import numpy as np

import coolant


def summarise_repeats(errors):
    means = [mean(row) for row in errors.tolist()]
    return np.array(means), np.array([stdev(row) for row in errors]), means.index(min(means))


def winners_scores(first, second):
    pairs = [min(zip(a, b, strict=True)) for a, b in zip(first, second, strict=True)]
    return mean(a for a, _ in pairs), mean(b for _, b in pairs)


def smallest_good_size(parameters, means, margin):
    good = [k for k, error in enumerate(means) if error - min(means) <= margin]
    return min(good, key=lambda k: parameters[k])


def best_learning_rate(data, rates):
    def error(rate, seed):
        try:
            return coolant.experiment(data, learning_rate=rate, seed=seed).validation_report().rmse
        except ArithmeticError:
            return np.inf

    means = {rate: sum(error(rate, seed) for seed in range(1, 4)) / 3 for rate in rates}
    return min(means.items(), key=lambda pair: pair[1])


HARMLESS = {
    "smallest_good_size": {
        # It is whole already.
        "return round(np.where(good, parameters, np.inf).argmin())",
    },
}
