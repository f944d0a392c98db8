import math
import statistics

import numpy as np

from coolant import heat_balance


def shuffled_order(count, draws):
    waiting, settled = list(range(count)), []
    for u in draws:
        j = math.floor(u * len(waiting))
        settled.append(waiting[j])
        waiting[j] = waiting[-1]
        waiting.pop()
    return np.array(waiting + settled[::-1])


def split_rows(order):
    fifth = len(order) // 5
    return np.split(order, [3 * fifth, 4 * fifth])


def fit_scaler(table, train):
    columns = [[row[i] for i in train] for row in table.T.tolist()]
    return np.array([(statistics.mean(c), statistics.pstdev(c) or 1) for c in columns]).T


def scale(x, mu, sigma):
    return x / sigma - mu / sigma


def four_inputs(table):
    inputs = table[:, :3]
    return np.c_[inputs, 4.18 * (heat_balance(inputs) - inputs[:, 2])]


HARMLESS = {
    "split_rows": {
        # The chapter leaves open which way a cut is rounded, so both are right.
        "first, second = (int(0.6 * len(order)), round(0.8 * len(order)))",
        "first, second = (round(0.6 * len(order)), int(0.8 * len(order)))",
    },
    "fit_scaler": {
        # A mean equals an extreme only in a constant column.
        "constant = np.mean(rows, axis=0) == rows.min(axis=0)",
        "constant = rows.max(axis=0) == np.mean(rows, axis=0)",
    },
}
