import numpy as np

import coolant


def make_example(place, input_places, readings, target):
    line = list(place)
    for (latitude, longitude), reading in zip(input_places, readings, strict=True):
        line += [latitude, longitude, reading]
    return np.array([*line, target])


def minmax_scale(x, low, high, d1, d2):
    return np.polyval(np.polyfit([low, high], [d1, d2], 1), x)


def minmax_unscale(z, low, high, d1, d2):
    share = (z - d1) / (d2 - d1)
    return (1 - share) * low + share * high


def promised_and_delivered(table, new, settings):
    data = coolant.split(table, [name for name in table if name != "T"], "T", seed=5)
    run = coolant.experiment(data, seed=3, **settings)
    pairs = (data.validation.x, data.validation.y), (new, new["T"])
    return [np.sqrt(np.mean((run.predict(x) - y) ** 2)) for x, y in pairs]
