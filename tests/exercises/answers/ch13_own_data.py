import numpy as np
import pandas as pd

import coolant


def impute(train, new):
    column = pd.Series(new)
    return column.fillna(pd.Series(train).median()).to_numpy(), column.isna().to_numpy()


def bias_by_ship(ships, actual, predicted):
    return pd.Series(predicted - actual).groupby(ships).mean()


def own_fleet(past, later):
    """Holds September out by hand, so that the split of the other months may be at random."""
    is_early = past["Date"].dt.month < 9
    data = coolant.split(past[is_early], ["Speed", "Draught", "Wind", "Ship"], "Fuel")
    run = coolant.experiment(data, hidden=8, optimizer="adam", epochs=2000, weight_decay=1e-4)
    errors = run.predict(past[~is_early]) - past["Fuel"][~is_early]
    return run.predict(later), np.sqrt(np.mean(errors**2))


HARMLESS = {
    "impute": {
        # The indicator holds only 0 and 1.
        "return (filled, truncated(is_gap.astype(float)))",
        "return (filled, rounded(is_gap.astype(float), 3))",
    },
}
