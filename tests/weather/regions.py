"""A small region for quick tests."""

import numpy as np
import pandas as pd

from coolant import weather

NAME = "<b>$x$ & co"


def invented_split():
    """45 invented stations in the south-western quarter of the globe, with gaps and no heights."""
    draws = np.random.default_rng(0)
    where = {"latitude": draws.uniform(-40, -25, 45), "longitude": draws.uniform(-70, -55, 45)}
    stations = pd.DataFrame({"station": [f"s{k}" for k in range(45)], "name": NAME, **where})
    values = 40 + where["latitude"] + draws.normal(0, 4, (80, 1)) + draws.normal(0, 0.5, (80, 45))
    values[draws.random(values.shape) < 0.05] = np.nan
    days = pd.date_range("2001-01-01", periods=80, name="date")
    region = weather.load_region(stations, pd.DataFrame(values, days, stations["station"]))
    return weather.split_region(region)
