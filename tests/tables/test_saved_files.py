"""Small files as people save them, each beside the table that its owner means."""

import numpy as np
import pandas as pd
import pytest
from babel.dates import get_month_names

from coolant import load, read_table, split
from coolant.tables.dates import LANGUAGES, named_month
from coolant.tables.spelling import AmbiguousError
from tests import FIXTURES

pytestmark = pytest.mark.filterwarnings("ignore:Skipped total lines")

LOG = pd.DataFrame(
    {
        "ship": np.repeat(["Eider", "Tern", "Auk"], 4),
        "speed": [12.7, 10.8, 16.3, 12.1, 13.9, 16.4, 17.1, 14.6, 17.3, 11.0, 10.6, 13.4],
        "fuel": [21.5, 15.2, 38.9, 19.4, 27.7, 40.1, 44.8, 30.3, 47.6, 16.9, 14.1, 25.2],
        "crew": [21, 19, 24, 22, 18, 25, 23, 20, 26, 17, 21, 22],
    }
)
NUMBERS = LOG.drop(columns="ship")
DAYS = NUMBERS.assign(day=pd.date_range("2024-05-13", periods=12))[["day", *NUMBERS]]
VOYAGES = LOG.assign(ship=[f"V{n}" for n in range(12)])
PORTS = ["Oslo", "Bergen", "Kiel", "Riga", "Gdynia", "Turku"]
PORTS += ["Malmo", "Aarhus", "Hull", "Leith", "Cork", "Brest"]
NAMED = LOG.assign(ship=PORTS)
WORDS = LOG[["ship", "speed"]]


def csv(table, **options):
    return table.to_csv(index=False, lineterminator="\n", **options)


def body(table, **options):
    return csv(table, header=False, **options)


def line(label, rows, how, digits=1):
    cells = [f"{round(value, digits):g}" for value in rows[list(NUMBERS)].agg(how)]
    return ",".join(cells if label is None else [label, *cells]) + "\n"


def german(text):
    return text.replace(",", ";").replace(".", ",")


def blocks(write, table=LOG, sizes=(4, 4, 4)):
    groups = table.groupby(np.repeat(range(len(sizes)), sizes))
    return csv(table[:0]) + "".join(write(group) for _, group in groups)


def coded(code, table=LOG, **places):
    written, meant = table.copy(), table.copy()
    for name, rows in places.items():
        written[name] = written[name].astype(object).mask(table.index.isin(rows), code)
        meant[name] = meant[name].mask(table.index.isin(rows))
    return csv(written), meant


def plain(**columns):
    table = pd.DataFrame(columns)
    return csv(table), table


def beside(values):
    return plain(x=values, y=np.resize(LOG["fuel"], len(values)))


def topped(top, below="", table=LOG):
    return top + csv(table[:0]) + below + body(table), table


def dated(spelling, start, step="MS", months=None, count=14):
    days = pd.date_range(start, periods=count, freq=step)
    names = [months.split()[day.month - 1] if months else "" for day in days]
    cells = [f"{day:{spelling}}".replace("@", name) for day, name in zip(days, names, strict=True)]
    table = pd.DataFrame({"day": days, "x": np.resize(LOG["fuel"], count)})
    return csv(table.assign(day=cells)), table


def lettered(encoding, *names):
    table = NUMBERS.set_axis(names, axis=1)
    return csv(table).encode(encoding), table


TOTALS = {
    "Polish subtotals": (blocks(lambda b: body(b) + line("Razem", b, "sum")), LOG),
    "subtotals that name their group": (
        blocks(lambda b: body(b) + line(f"{b.iloc[0, 0]} Ergebnis", b, "sum"))
        + line("Gesamtergebnis", LOG, "sum"),
        LOG,
    ),
    "subtotals and empty lines": (
        german(blocks(lambda b: body(b) + line("Summe", b, "sum") + "\n", DAYS, (5, 2, 5))),
        DAYS,
    ),
    "a mean below each group": (blocks(lambda b: body(b) + line("moyenne", b, "mean")), LOG),
    "a sum and a mean below each group": (
        blocks(lambda b: body(b) + line("suma", b, "sum") + line("media", b, "mean")),
        LOG,
    ),
    "a subtotal of one row": (
        blocks(lambda b: body(b) + line("Toplam", b, "sum"), DAYS, (5, 1, 6)),
        DAYS,
    ),
    "a subtotal in one column": (
        blocks(lambda b: body(b) + f"小計,,{b['fuel'].sum():.1f},\n"),
        LOG,
    ),
    "a total on top": topped("", line("Σύνολο", LOG, "sum")),
    "a total on top of names": topped("", line("World", LOG, "sum"), NAMED),
    "a total below names": (csv(NAMED) + line("Yhteensä", LOG, "sum"), NAMED),
    "a total of one column": (csv(DAYS) + "Totaal,,341.7,\n", DAYS),
    "a total with no label": (csv(NUMBERS) + line(None, LOG, "sum"), NUMBERS),
    "a total of unrounded values": (csv(LOG) + "Total,166.1,341.9,258\n", LOG),
    "a total rounded to whole numbers": (csv(LOG) + line("Total", LOG, "sum", 0), LOG),
    "a total that is out of date": (csv(DAYS) + line("Total", LOG[:-1], "sum"), DAYS),
    "sums and means in one line": (csv(DAYS) + "Итого,13.9,341.7,21.5\n", DAYS),
    "a mean rounded to whole numbers": (csv(DAYS) + line("Середнє", LOG, "mean", 0), DAYS),
    "a mean with more digits": (csv(VOYAGES) + line("Ø", LOG, "mean", 4), VOYAGES),
    "a mean below names": (csv(NAMED) + line("Average", LOG, "mean", 2), NAMED),
    "a mean of one column": (csv(WORDS) + "Average,13.85\n", WORDS),
    "least and most": (csv(LOG) + line("Min", LOG, "min") + line("Max", LOG, "max"), LOG),
    "least and most below names": (
        csv(NAMED) + line("Lowest", LOG, "min") + line("Highest", LOG, "max"),
        NAMED,
    ),
    "most alone": (csv(DAYS) + "\n" + line("最大", LOG, "max"), DAYS),
    "mean, spread and count": (
        csv(VOYAGES) + "".join(line(how, LOG, how, 2) for how in ("mean", "std", "count")),
        VOYAGES,
    ),
    "a total and a signature": (csv(DAYS) + line("Total", LOG, "sum") + "\nChecked,AB\n", DAYS),
    "a column of totals too": (
        csv(LOG.assign(all=NUMBERS.sum(axis=1).round(1))) + "All,166.2,341.7,258,765.9\n",
        LOG.assign(all=NUMBERS.sum(axis=1).round(1)),
    ),
    "doubling": plain(step=range(9), cells=[1, 1, 2, 4, 8, 16, 32, 64, 128]),
    "halving": plain(well=list("ABCDEFGH"), dose=[64, 32, 16, 8, 4, 2, 1, 1]),
    "counts that happen to sum": plain(site=PORTS[:5], birds=[3, 1, 4, 2, 10]),
    "counts that sum in two columns": plain(a=[1, 2, 3, 6], b=[2, 1, 1, 4]),
    "Fibonacci": plain(n=range(1, 11), pairs=[1, 1, 2, 3, 5, 8, 13, 21, 34, 55]),
    "a last row that repeats the highest": plain(
        ship=[*"AAABBBC"], load=[10, 20, 30, 10, 20, 30, 30], kw=[5, 9, 14, 6, 8, 14, 14]
    ),
    "a tank that ends full": plain(
        state=["fill"] * 6 + ["stop"], level=[5.5, 21.2, 48.9, 70.4, 93.1, 99.5, 99.5]
    ),
    "new ships with few faults": plain(ship=[*"ADDDDEFFGGHH"], faults=[*map(int, "000010100001")]),
    "half of a sum": plain(ship=[*"AAEEF"], a=[4, 5, 2, 5, 8], b=[1, 4, 3, 1, 5], n=range(5)),
    "new ports at the end": plain(
        port=["Kiel", "Riga", "Kiel", "Kiel", "Riga", "Oslo", "Riga", "Bergen"],
        frost=[1, 3, 5, -1, 5, -1, 8, 13],
        faults=[0, 1, 1, 1, 1, 2, 4, 5],
        day=range(8),
    ),
    "a last row at the mean": plain(port=PORTS[:6], depth=[11.2, 14.8, 9.1, 16.9, 13.0, 13.0]),
}
CODES = {
    "9999 once": coded(9999, fuel=[3]),
    "999.9 once": coded(999.9, fuel=[3]),
    "-99.9 once": coded(-99.9, speed=[0]),
    "-99 once": coded(-99, crew=[11]),
    "32767 once": coded(32767, crew=[5]),
    "-32768 twice": coded(-32768, crew=[5, 6]),
    "65535 in two columns": coded(65535, crew=[5], fuel=[2]),
    "-200 once in each column": coded(-200, speed=[4], fuel=[4], crew=[4]),
    "-1 among counts": coded(-1, crew=[1, 5, 8]),
    "99.9 twice": coded(99.9, speed=[1, 7]),
    "a code in most rows": coded(-999, fuel=range(7)),
    "1e30": coded(1e30, fuel=[2, 9]),
    "Spanish words": coded("s/d", speed=[1, 2], fuel=[2, 6]),
    "German words": coded("k.A.", speed=[1, 2], fuel=[2, 6]),
    "real zeros": beside([0, 0, 812, 790, 805, 0, 798, 821, 809, 0]),
    "saturated at 1023": beside([310, 455, 1023, 1023, 620, 871, 1023, 540, 990, 702]),
    "saturated at 99.9": beside([71.2, 85.5, 99.9, 99.9, 64.0, 93.8, 99.9, 78.1, 90.4, 88.8]),
    "saturated at 255": beside([12, 40, 255, 255, 180, 96, 255, 33, 141, 77]),
    "prices": beside([199, 249, 999, 349, 999, 499, 299, 599, 149, 799]),
    "one dear thing": beside([120, 85, 240, 999, 310, 150, 95, 410, 60, 275]),
    "a heavy tail": beside([1.2, 0.4, 3.1, 0.9, 250.7, 2.2, 14.5, 0.3, 1890.2, 5.6]),
    "a storm in two gauges": plain(a=[0, 1, 2, 0, 85, 3, 1, 4], b=[1, 0, 3, 2, 85, 0, 5, 4]),
    "two frosts": beside([4, 7, -2, 9, 5, 3, -2, 8, 6, 11]),
    "a rudder hard over": beside([-35, 2, 15, -35, -9, 1, 27, -35, -4, 35]),
    "each day for several stations": beside([-2, 4, 5, 7, 8, 9, 11, 12] * 5),
    "doses": beside([0, 1, 3, 10, 30, 1000] * 3),
    "two sizes of ship": beside([52, 48, 61, 55, 399, 399, 58, 50, 366, 47]),
}
HEADERS = {
    "a title of as many cells": topped("Noon reports,Aurora,May,final\n"),
    "a title with a date": topped("Report,Aurora,2024-05-01,page 1\n"),
    "a title of two cells": topped("Vessel,Aurora\n", table=WORDS),
    "a title with commas": topped("Engine log, Aurora, May, final\n"),
    "a title and units": topped("Noon reports,Aurora,May,final\n", ",kn,t/d,persons\n"),
    "a logger's title": topped("TOA5,Station,CR1000,Table1\n", "TS,m/s,kg,n\n,Avg,Tot,Smp\n", DAYS),
    "groups above the names": topped("Vessel,Engine,Engine,People\n"),
    "letters above the names": topped("A,B,C,D\n"),
    "details above": topped("Station:,Kiel,Height:,12 m\nFrom:,May,To:,June\n"),
    "units": topped("", "-,kn,t,pax\n"),
    "units in words": topped("", ",nudos,toneladas,personas\n"),
    "units below every name": topped("", "kn,t,n\n", NUMBERS),
    "units with a date pattern": topped("", "dd.mm.yyyy,км/год,кг,осіб\n", DAYS),
    "units with a label": topped("", "Einheit,km/h,Liter,Stück\n"),
    "units in brackets": topped("", "[-],[kn],[t],[1]\n"),
    "one unit": topped("", ",,t,\n"),
    "a stray cell far above": topped(",,,draft\n\n"),
    "headings between groups": (
        blocks(lambda b: f"Week of {b.iloc[0, 0]:%d %b}\n{body(b)}", DAYS),
        DAYS,
    ),
    "the names on each page": (blocks(lambda b: body(b) + "\n" + csv(b[:0])), LOG),
    "a footer below names": (csv(NAMED) + "\nSource: port authority\n", NAMED),
    "a rule below the names": topped("", "----,-----,----,----\n"),
}
DATES = {
    "1999 to 2000": dated("%d.%m.%y", "1999-12-25", "D"),
    "1968 to 1969": dated("%m/%d/%y", "1968-12-25", "D"),
    "1968 to 1969 by name": dated("%d-%b-%y", "1968-06-01"),
    "year first, 1999 to 2000": dated("%y-%m-%d", "1999-12-25", "D"),
    "German months": dated(
        "%d. @ %Y",
        "2023-06-01",
        months="Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
    ),
    "French months": dated(
        "%d @ %Y",
        "2023-06-01",
        months="janv. févr. mars avr. mai juin juil. août sept. oct. nov. déc.",
    ),
    "Spanish months": dated(
        "%d-@-%y", "2023-06-01", months="ene feb mar abr may jun jul ago sep oct nov dic"
    ),
    "Ukrainian months": dated(
        "%d @ %Y",
        "2023-06-01",
        months="січня лютого березня квітня травня червня "
        "липня серпня вересня жовтня листопада грудня",
    ),
    "Turkish months": dated(
        "@ %Y",
        "2023-06-01",
        months="Ocak Şubat Mart Nisan Mayıs Haziran Temmuz Ağustos Eylül Ekim Kasım Aralık",
    ),
    "Finnish November": dated(
        "%d. @ %Y", "2023-11-01", "D", months="- - - - - - - - - - marraskuuta -"
    ),
    "Japanese dates": dated("%Y年%m月%d日", "2023-12-25", "D"),
    "names that begin like months": plain(
        boat=["Marlin 2019", "Junker 2021", "Decca 2020"], x=[1, 5, 2]
    ),
}
LETTERS = {
    "one ø": lettered("utf-8", "a", "ø", "c"),
    "one µ": lettered("utf-8", "µm", "b", "c"),
    "Icelandic": lettered("utf-8", "þ", "b", "c"),
    "Maltese": lettered("utf-8", "ħin", "b", "c"),
    "Georgian": lettered("utf-8", "დრო", "b", "c"),
    "Vietnamese": lettered("utf-8", "độ", "b", "c"),
    "an emoji": lettered("utf-8", "🌡", "b", "c"),
    "a subscript": lettered("utf-8", "x₁", "x₂", "y"),
    "one degree": lettered("cp1252", "T °C", "b", "c"),
    "Czech": lettered("cp1250", "rychlost větru", "spotřeba", "počet členů"),
    "Greek": lettered("cp1253", "ταχύτητα", "καύσιμο", "πλήρωμα"),
    "Japanese": lettered("cp932", "速力", "燃料の量", "乗組員"),
}
FILES = TOTALS | CODES | HEADERS | DATES | LETTERS
DOUBTFUL = {
    *("a subtotal in one column", "a total on top", "a total on top of names"),
    *("a total of unrounded values", "a total rounded to whole numbers"),
    *("a total that is out of date", "a mean rounded to whole numbers", "a mean with more digits"),
    *("a mean below names", "a mean of one column", "least and most", "most alone"),
    *("least and most below names", "mean, spread and count"),
    *list(CODES)[:14],
}
"""The reader leaves these as they are, and `split` asks."""
NAMES_IN_LINE = {  # no rule can tell these from names above units, or from a title above names
    "a title of as many cells": 2,
    "a title of two cells": 2,
    "a title and units": 2,
    "a logger's title": 2,
    "letters above the names": 2,
    "units with a date pattern": 1,
    "units with a label": 1,
}


@pytest.mark.parametrize("name", [name for name in FILES if name not in DOUBTFUL])
def test_a_file_gives_the_table_that_is_meant(name):
    text, meant = FILES[name]
    raw = text if isinstance(text, bytes) else text.encode()
    if header_line := NAMES_IN_LINE.get(name):
        with pytest.raises(AmbiguousError, match=f"header_line={header_line} for line"):
            read_table(raw)
    assert csv(read_table(raw, header_line=header_line)) == csv(meant)


@pytest.mark.parametrize("name", sorted(DOUBTFUL))
def test_a_doubtful_file_is_left_as_it_is_until_the_user_answers(name):
    text, meant = FILES[name]
    table = read_table(text.encode())
    assert len(table) == len(text.split("\n\n")[0].splitlines()) - 1 + text.count("\n\n")
    *inputs, target = meant.select_dtypes("number").columns[::-1]
    inputs = inputs or ["ship"]
    with pytest.raises(AmbiguousError) as asked:
        split(table, inputs, target, warn=False)
    yes = next(iter(asked.value.answers.values()))
    found = split(table, inputs, target, warn=False, **yes)
    assert found.fingerprint == split(meant, inputs, target, warn=False).fingerprint


@pytest.mark.parametrize("name", list(CODES)[14:])
def test_real_values_raise_no_question(name):
    table = CODES[name][1]
    assert len(split(table, table.columns[0], table.columns[1])) == len(table)


def test_no_language_takes_a_month_of_another():
    for language in LANGUAGES.split():
        for width in ("wide", "abbreviated"):
            for number, name in get_month_names(width, "format", language).items():
                assert named_month(name) in (number, None), (language, name)


def test_an_old_checkpoint_resumes_on_its_file_with_the_doubtful_values_kept():
    table = read_table(FIXTURES / "files" / "code-and-total.csv")
    run = load(FIXTURES / "checkpoint-v1-code-and-total.npz")
    data = split(table, ["speed"], "fuel", keep=["codes", "totals"])
    assert run.resume(5, data).progress.epoch == 15
