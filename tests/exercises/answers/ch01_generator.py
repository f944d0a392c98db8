import numpy as np
import pandas as pd


def outlet_temperature(Q, m, Ti):
    kilojoules_per_kilogram = Q / m
    return kilojoules_per_kilogram / 4.18 + Ti


def make_rows(draws):
    ranges = [(100, 800), (10, 40), (10, 30), (-0.3, 0.3)]
    rows = []
    for four in draws:
        Q, m, Ti, noise = (np.interp(u, (0, 1), ends) for u, ends in zip(four, ranges, strict=True))
        rows.append({"Q": Q, "m": m, "Ti": Ti, "To": outlet_temperature(Q, m, Ti) + noise})
    return pd.DataFrame(rows).to_numpy()
