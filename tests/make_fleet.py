"""Write the made-up files of chapter 13, as a spreadsheet in much of Europe would save them."""

import numpy as np
import pandas as pd

from coolant.core.random_numbers import Mulberry32
from tests import ROOT

FOLDER = ROOT / "coolant" / "data" / "fleet"
SHIPS = (
    "Albatross Avocet Cormorant Curlew Dunlin Eider Fulmar Gannet Grebe Guillemot "
    "Heron Kittiwake Osprey Pelican Plover Puffin Sanderling Shearwater Skua Tern"
)
REPORTS = 45  # for each ship
CHARTERED = 100  # ships in the second log
draw = Mulberry32(13).draw


def between(low: float, high: float, count: int = 1) -> np.ndarray:
    return low + (high - low) * draw(count)


def fuel_law(length, draught, speed, wind):
    calm = 28 * (length / 180) ** (4 / 3) * (draught / 10) ** (2 / 3) * (speed / 14) ** 3
    return calm * (1 + 0.001 * wind**2)


def reports_of(ship: str) -> pd.DataFrame:
    length, hull = between(140, 220).round(), between(0.85, 1.15)
    days = np.sort(np.argsort(draw(365))[:REPORTS])
    speed, wind = between(10, 17, REPORTS).round(1), between(0, 16, REPORTS).round(1)
    draught = (length / 18 * between(0.7, 1.1, REPORTS)).round(1)
    fuel = hull * fuel_law(length, draught, speed, wind) * between(0.97, 1.03, REPORTS)
    dates = pd.Timestamp(2025, 1, 1) + pd.to_timedelta(days, "D")
    columns = {"Date": dates, "Ship": ship, "Length": int(length[0]), "Speed": speed}
    return pd.DataFrame(columns | {"Draught": draught, "Wind": wind, "Fuel": fuel.round(2)})


def charter_log() -> pd.DataFrame:
    """Many ships with a drift, and a wind gauge that fails in gales."""
    ship = np.repeat(np.arange(CHARTERED), 30)
    length = between(140, 220, CHARTERED).round()[ship]
    hull = between(0.97, 1.03, CHARTERED)[ship]
    day = between(0, 365, len(ship)).astype(int)
    speed = between(10, 17, len(ship)).round(1)
    wind = between(0, 20, len(ship)).round(1)
    draught = (length / 18 * between(0.7, 1.1, len(ship))).round(1)
    fouling = 1 + 0.25 * day / 365
    noise = between(0.97, 1.03, len(ship))
    columns = {
        "Date": pd.Timestamp(2026, 1, 1) + pd.to_timedelta(day, "D"),
        "Ship": [f"S{number + 1:03}" for number in ship],
        "Length": length.astype(int),
        "Speed": speed,
        "Draught": draught,
        "Wind": np.where(wind > 17, -999, wind),
        "Fuel": (hull * fouling * noise * fuel_law(length, draught, speed, wind)).round(2),
    }
    return pd.DataFrame(columns).sort_values("Date", kind="stable")


def as_text(table: pd.DataFrame) -> str:
    options = {"sep": ";", "decimal": ",", "na_rep": "n/a", "date_format": "%d/%m/%Y"}
    return table.to_csv(index=False, lineterminator="\n", **options)


if __name__ == "__main__":
    fleet = pd.concat(map(reports_of, SHIPS.split())).sort_values("Date", kind="stable")
    fleet["Wind"] = fleet["Wind"].mask(draw(len(fleet)) < 0.02)
    fleet["Fuel"] = fleet["Fuel"].mask(draw(len(fleet)) < 0.01)
    names, rows = as_text(fleet).split("\n", 1)
    text = f"Noon reports 2025 (made-up data);;;;;;\n{names}\n;;m;kn;m;m/s;t/day\n{rows}"
    (FOLDER / "noon-reports.csv").write_text(text, encoding="utf-8", newline="\n")
    plan = pd.DataFrame(
        {
            "Leg": ["harbour", "coast", "open sea", "gale", "catching up", "no forecast"],
            "speed": [6.0, 12.5, 14.0, 11.0, 19.5, 13.0],
            "wind": [3.0, 5.5, 9.0, 22.0, 7.0, np.nan],
            "draught": 9.5,
            "length": 185,
        }
    )
    charter_log().to_csv(FOLDER / "charter-log.csv", index=False, lineterminator="\n")
    plan.to_csv(FOLDER / "voyage-plan.csv", index=False, lineterminator="\n")
