"""The made-up files on which chapter 13 runs until you bring your own."""

from pathlib import Path

NOON_REPORTS = Path(__file__).parent / "data" / "fleet" / "noon-reports.csv"
VOYAGE_PLAN = NOON_REPORTS.with_name("voyage-plan.csv")
