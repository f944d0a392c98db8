import numpy as np

import coolant


def count_left_out(table, columns):
    return len(table) - len(table.dropna(subset=columns))


def bias_by_ship(ships, actual, predicted):
    return [np.mean((predicted - actual)[ships == ship]) for ship in np.unique(ships)]


def own_fleet(past, later):
    data = coolant.split(past, ["Speed", "Draught", "Wind", "Ship"], "Fuel")
    run = coolant.experiment(data, hidden=8, optimizer="adam", epochs=2000, weight_decay=1e-4)
    return run.predict(later), run.test_report().rmse
