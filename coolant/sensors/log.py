"""A year of measurements from a solar plant's heat exchanger, with every fault left in."""

from pathlib import Path

import pandas as pd

LOG_FILE = Path(__file__).parents[1] / "data" / "heat-exchanger" / "condat-2020.csv.gz"
M3_H_PER_KG_S = 3.6  # taking a cubic metre of water as 1,000 kg


def load_log() -> pd.DataFrame:
    """A row every 15 minutes of 2020, under the column names and units of Part I.

    Measured by Newheat; © SOLID Solar Energy Systems GmbH; published by SunPeek; CC BY-SA 4.0.
    """
    table = pd.read_csv(LOG_FILE, parse_dates=["time_utc"])
    return pd.DataFrame(
        {
            "time": table["time_utc"],
            "heat_load_kw": table["heat_load_kW"],
            "flow_kg_s": table["water_flow_m3_h"] / M3_H_PER_KG_S,
            "inlet_c": table["water_in_C"],
            "outlet_c": table["water_out_C"],
            "second_outlet_c": table["water_out_meter_C"],
            "outdoor_c": table["outdoor_C"],
        }
    )
