import numpy as np

import coolant
from coolant.core.uncertainty import conformal_margin


def add_history(log):
    table = log.copy()
    outlet = table["outlet_c"]
    table["outlet_change"] = outlet.shift(1) - outlet.shift(2)
    table["last_outlet"] = outlet.shift(1)
    table["load_change"] = table["heat_load_kw"].diff()
    return table.fillna(0)


def range_flag(train, new):
    return np.array([any(row != np.clip(row, train.min(0), train.max(0))) for row in new])


def margin_for(errors, level):
    return conformal_margin(errors, level)


def residual_model(past, later, settings):
    def formula(rows):
        return rows["inlet_c"] + rows["heat_load_kw"] / 4.18 / rows["flow_kg_s"]

    table = past.assign(outlet_c=formula(past) - past["outlet_c"])
    data = coolant.split(table, list(past.columns[:3]), "outlet_c", seed=2)
    predicted = formula(later) - coolant.experiment(data, **settings).predict(later)
    return predicted, np.sqrt(np.mean((predicted - later["outlet_c"]) ** 2))


HARMLESS = {
    "range_flag": {
        # No value is both too low and too high.
        "return ((new < low) ^ (new > high)).any(axis=1)",
    },
    "margin_for": {
        # It is whole already.
        "k = round(np.ceil(level * (len(errors) + 1)))",
    },
}
