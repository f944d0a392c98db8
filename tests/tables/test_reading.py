"""Files as people save them must give the clean file's numbers, or an error that helps."""

import gzip
import io

import numpy as np
import pandas as pd
import pytest

from coolant import read_table
from coolant.tables import sources
from coolant.tables.columns import find_column, numbers
from coolant.tables.summary import describe

CLEAN = pd.DataFrame(
    {
        "load": [1418.5, 250.25, 12345.0, 799.125],
        "flow": [20.0, 11.5, 39.75, 0.5],
        "inlet": [-3.5, 10.0, 29.9, 15.0],
    }
)
PLAIN = CLEAN.to_csv(index=False, lineterminator="\n")
HEADER, BODY = PLAIN.split("\n", 1)
GERMAN = PLAIN.replace(",", ";").replace(".", ",")


def read(text, /, **options):
    return read_table(text.encode(), **options)


def grouped(thousands, decimal, separator):
    marks = str.maketrans(",.", thousands + decimal)
    spelled = CLEAN.map(lambda value: f"{value:,}".translate(marks))
    return spelled.to_csv(sep=separator, index=False, lineterminator="\n")


SPELLINGS = {
    "plain": PLAIN,
    "semicolons": PLAIN.replace(",", ";"),
    "tabs": PLAIN.replace(",", "\t"),
    "spaces": PLAIN.replace(",", "   "),
    "decimal commas": GERMAN,
    "tabs and decimal commas": GERMAN.replace(";", "\t"),
    "quoted decimal commas": grouped(" ", ",", ","),
    "thousands commas": grouped(",", ".", ","),
    "thousands points": grouped(".", ",", ";"),
    "thousands apostrophes": grouped("'", ".", ";"),
    "typeset minus": "\ufeff" + PLAIN.replace("-", "−"),
    "Windows line ends": PLAIN.replace("\n", "\r\n"),
    "old Mac line ends": PLAIN.replace("\n", "\r"),
    "doubled line ends": PLAIN.replace("\n", "\r\r\n"),
    "no last line end": PLAIN.rstrip(),
    "title": "Engine room log, May, second copy\n\n" + PLAIN,
    "padded title": "Log;;\n;;\n" + GERMAN,
    "title with a quote": 'The 3" pipe\n' + PLAIN,
    "details above": "Ship,Aurora\nExported,2024-05-01\nRows,4\n" + PLAIN,
    "comments above": '# one, "two\n# a;b;c;d\n' + PLAIN,
    "names in a comment": "# " + PLAIN,
    "comment between rows": PLAIN.replace("250.25", "# pump off, valve open\n250.25"),
    "separator line": "sep=;\n" + GERMAN,
    "units": f"{HEADER}\nkW,kg/s,°C\n{BODY}",
    "units in brackets": f"Log\n{HEADER}\n[kW],,[deg]\n{BODY}",
    "empty rows": "\n" + PLAIN.replace("250.25", "\n,,\n \n250.25") + ",,\n\n",
    "empty columns": PLAIN.replace("\n", ",,\n"),
    "separator after each row": f"{HEADER}\n" + BODY.replace("\n", ",\n"),
    "stray spaces": PLAIN.replace(",", " , "),
    "a fence": f"```\n{PLAIN}```\n",
    "footer": PLAIN + "Source: the chief engineer\n",
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_clean_numbers(spelling, tmp_path):
    path = tmp_path / "log.csv"
    path.write_bytes(SPELLINGS[spelling].encode())
    for source in (path, path.read_bytes()):
        pd.testing.assert_frame_equal(read_table(source), CLEAN, check_exact=True)


@pytest.mark.parametrize("seed", range(25))
def test_random_tables_in_random_spellings(seed):
    random = np.random.default_rng(seed)
    rows, columns = random.integers(3, 300), random.integers(2, 9)
    values = (random.normal(size=(rows, columns)) * 10.0 ** random.integers(0, 6, columns)).round(2)
    values[random.integers(rows), random.integers(columns)] = np.nan
    separator, thousands, decimal = [",,.", ";.,", "\t ,", "\t,.", ", ,"][seed % 5]
    marks, gap = str.maketrans(",.", thousands + decimal), random.choice(["", "NA", "-", "n/a"])
    cells = pd.DataFrame(values).map(lambda v: gap if v != v else f"{v:,.2f}".translate(marks))
    text = cells.add_prefix("x").to_csv(sep=separator, index=False)
    encoding = random.choice(["utf-8", "utf-8-sig", "utf-16"])
    table = read_table(("A title\n" * (seed % 3) + text).encode(encoding))
    np.testing.assert_array_equal(table.to_numpy(float), values)


@pytest.mark.parametrize(
    ("encoding", "header"),
    [
        ("utf-8", "Température (°C);Débit (m³/h);Größe"),
        ("utf-8-sig", "温度;流量;η"),
        ("utf-16", "Температура;Витрата;Потужність"),
        ("cp1252", "Größe;Außentemperatur °C;Wärme"),
        ("cp1254", "Sıcaklık (°C);Basınç;Güç çıkışı"),
        ("cp1251", "Температура;Витрата;Потужність"),
    ],
)
def test_encodings(encoding, header):
    raw = GERMAN.replace("load;flow;inlet", header).encode(encoding)
    assert list(read_table(raw)) == list(read_table(raw, encoding=encoding)) == header.split(";")


def test_encoding_can_be_named_and_is_shown():
    table = read_table("łąka;żółć\n1;2\n".encode("cp1250"), encoding="cp1250")
    assert list(table) == ["łąka", "żółć"]
    assert "encoding cp1250, semicolons" in describe(table)
    with pytest.raises(ValueError, match=r"'łąka', 'żółć'.*encoding"):
        find_column(table, "meadow")


def test_paths_uploads_open_files_and_gzip(tmp_path):
    raw, path = PLAIN.encode(), tmp_path / "мій log.CSV.gz"
    path.write_bytes(gzip.compress(raw))
    for source in (path, str(path), memoryview(raw), io.BytesIO(raw), io.StringIO(PLAIN)):
        pd.testing.assert_frame_equal(read_table(source), CLEAN)


def test_workbook_with_a_cover_a_title_dates_and_numbers_as_text():
    dates, book = pd.to_datetime(["2024-03-04 10:30"] * 4), io.BytesIO()
    sheet = CLEAN.assign(flow=["20", "11,5", "39,75", "0,5"], day=dates, exact=1.234, id="007")
    with pd.ExcelWriter(book) as writer:
        pd.DataFrame(["Read me"]).to_excel(writer, sheet_name="cover", index=False)
        sheet.to_excel(writer, sheet_name="log", index=False, startrow=2, startcol=1)
        CLEAN[:2].to_excel(writer, sheet_name="more", index=False)
    table = read_table(book.getvalue())
    pd.testing.assert_frame_equal(table[list(CLEAN)], CLEAN)
    assert table.iloc[0, 3:].tolist() == [dates[0], 1.234, "007"]
    assert "sheet 'log'" in describe(table) and "'more'" in describe(table)
    assert len(read_table(book.getvalue(), sheet="more")) == 2
    with pytest.raises(ValueError, match=r"no sheet 'x'.*'log'"):
        read_table(book.getvalue(), sheet="x")


def test_a_first_sheet_of_notes_is_not_read_unasked():
    book = io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        notes = pd.DataFrame({"Author": ["Date", "Rows"], "Engine room": ["May", 40]})
        notes.to_excel(writer, sheet_name="notes", index=False)
        pd.concat([CLEAN] * 10).to_excel(writer, sheet_name="log", index=False)
    with pytest.raises(ValueError, match=r"only 3 lines.*sheet='notes'.*sheet='log'"):
        read_table(book.getvalue())


@pytest.mark.parametrize("mark", ["", "NA", "n/a", "NaN", "null", "-", "?", "#N/A", " NA "])
def test_marks_of_a_missing_value(mark):
    flow = read(GERMAN.replace("11,5", mark))["flow"]
    np.testing.assert_array_equal(flow, [20, np.nan, 39.75, 0.5])


def test_the_caller_can_mark_a_number_as_missing():
    for text in (
        PLAIN.replace("250.25", "-999"),
        grouped(".", ",", ";").replace("250,25", "-999,0"),
    ):
        assert read(text, missing=[-999])["load"].isna().tolist() == [False, True, False, False]


@pytest.mark.parametrize(
    "spelling",
    [
        *("%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M:%S", "%Y/%m/%d %H:%M", "%d.%m.%Y %H:%M"),
        *("%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M %p", "%d-%m-%y %H:%M", "%d %b %Y %H:%M"),
        *("%d-%b-%y %H:%M", "%B %d, %Y %H:%M"),
    ],
)
def test_date_spellings(spelling):
    moments = pd.to_datetime(["2024-03-04 09:05", "2024-03-25 13:00", "2023-12-01 00:30"])
    text = "time;x\n" + "".join(f"{moment:{spelling}};1\n" for moment in moments)
    assert read(text)["time"].tolist() == moments.tolist()


def test_times_in_two_zones_keep_their_true_order():
    times = read("t,x\n2024-10-27T02:30+02:00,1\n2024-10-27T02:10+01:00,2\n")["t"]
    assert times[1] - times[0] == pd.Timedelta(minutes=40)
    (time,) = read("t,x\n2024-10-27T02:30:00.25Z,1\n")["t"]
    assert time == pd.Timestamp(2024, 10, 27, 2, 30, 0, 250_000, tz="UTC")


@pytest.mark.filterwarnings("error")
def test_a_thirteenth_month_does_not_swap_day_and_month():
    assert read("t,x\n2024-13-01,1\n2024-02-01,2\n")["t"].tolist() == ["2024-13-01", "2024-02-01"]


def test_an_ambiguous_date_names_its_column_and_the_argument():
    text = "when,x\n03/04/2024,1\n05/04/2024,2\n"
    with pytest.raises(ValueError, match=r"'when'.*03/04/2024.*dayfirst="):
        read(text)
    assert read(text, dayfirst=True)["when"][0] == pd.Timestamp(2024, 4, 3)
    assert read(text, dayfirst=False)["when"][0] == pd.Timestamp(2024, 3, 4)


@pytest.mark.parametrize(
    ("text", "point", "comma"),
    [
        ("id;load\n1;1,234\n2;950\n", 1234, 1.234),
        ('id,load\n1,"1,234"\n2,950\n', 1234, 1.234),
        ("id;load\n1;1.234\n2;2.500\n", 1.234, 1234),
        ("id\tload\n1\t1.234\n2\t950\n", 1.234, 1234),
    ],
)
def test_an_ambiguous_number_names_its_column_and_the_argument(text, point, comma):
    with pytest.raises(ValueError, match=r"'load'.*decimal="):
        read(text)
    assert [read(text, decimal=mark)["load"][0] for mark in ".,"] == [point, comma]


def test_other_cells_settle_a_doubtful_number_even_far_down():
    assert read("a;b\n1.234;0,5\n")["a"][0] == 1234
    assert read("a,b\n1.234,2\n")["a"][0] == 1.234
    assert read("a;b\n" + "1.234;0\n" * 500 + "2.500;0,5\n")["a"][0] == 1234


def test_codes_and_words_are_not_retyped():
    table = read("station,region,serial\n047401,NA,12345678901234567890\n47406,EU,\n")
    assert table.iloc[0].tolist() == ["047401", "NA", "12345678901234567890"]
    assert read("code,x\n" + "90210,1\n" * 500 + "01234,2\n")["code"].iloc[-1] == "01234"
    assert str(read("station,x\n47401,1\n\n47406,2\n")["station"][0]) == "47401"
    assert read("coating,x\nNone,1\n")["coating"][0] == "None"
    assert read("code,x\n1.10,1\n", text=["CODE"])["code"][0] == "1.10"


@pytest.mark.parametrize("rows_before", [0, 3, 1000])
def test_text_among_numbers_is_reported_with_its_row(rows_before):
    table = read("Log\na;b\n" + "1.234,5;2\n" * rows_before + "broken;3\n" + "7,5;4\n" * 2)
    line = rows_before + 3
    with pytest.raises(ValueError, match=rf"'a', row {rows_before} \(line {line} .*'broken'"):
        numbers(table, ["a"])
    assert numbers(table.drop(index=rows_before), ["a"]).sum() == 1234.5 * rows_before + 15


def test_a_row_of_totals_is_set_aside_aloud():
    with pytest.warns(UserWarning, match="total lines: 1, from line 10"):
        table = read("ship,fuel\n" + "a,1\nb,2\n" * 4 + "Total,12\n")
    assert table["fuel"].tolist() == [1, 2] * 4


def test_odd_headers():
    assert list(read("date,47401,47406\n2020-01-01,1.5,2.5\n2020-01-02,1,2\n"))[1] == "47401"
    assert list(read(",t,t\n0,1,2\n")) == ["column 1", "t (column 2)", "t (column 3)"]
    assert list(read("1990,2000\n1.5,2.5\n3,4\n")) == ["1990", "2000"]
    assert read("note,x\none\rcell,1\nb,2\n")["x"].tolist() == [1, 2]
    assert read("flow\n1,5\n2,25\n")["flow"].tolist() == [1.5, 2.25]
    assert read(BODY, header_line=0).to_numpy().tolist() == CLEAN.to_numpy().tolist()
    assert read("# made by hand\n" + PLAIN).attrs["comments"] == ["made by hand"]


@pytest.mark.parametrize(
    ("raw", "options", "message"),
    [
        (b"", {}, "empty"),
        (b" \n,,\n", {}, "empty"),
        (b"a,b\n", {}, "no rows"),
        (BODY.encode(), {}, "header_line=0"),
        (b"a,b\n1,2\n1,5,2\n3,4\n", {}, "Line 3 has more cells"),
        (b"T\na,b\n" + b"1,2\n" * 300 + b"1,5,2\n", {}, "Line 303 has more cells"),
        (b'a,b\n1,2\n3,4\n5,"6\n7,8\n', {}, "left open"),
        ("a,b\n1,2\n".encode("utf-16-le"), {}, "encoding='utf-16'"),
        (b"\x1f\x8b broken", {}, "damaged gzip"),
        (b"PK\x03\x04 broken", {}, "xlsx"),
        (b"a,b\n\xff,2\n", {"encoding": "utf-8"}, "as utf-8.*encoding="),
        (b"a,b\n1,2\n", {"encoding": "klingon"}, "as klingon.*encoding="),
        (b"a,b\n1,2\n", {"decimal": ";"}, "decimal must be"),
        (b"a,b\n1,2\n", {"header_line": 9}, "header line 9"),
        (b"a\n" + b"1\n" * 2_100_000, {}, "limit of 2,000,000 rows"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_get_a_cause(raw, options, message, tmp_path):
    (tmp_path / "bad.csv").write_bytes(raw)
    for source in (raw, tmp_path / "bad.csv"):
        with pytest.raises(ValueError, match=message):
            read_table(source, **options)


def test_absent_and_oversized_files_are_refused_unread(tmp_path, monkeypatch):
    with pytest.raises(ValueError, match="Cannot open"):
        read_table(tmp_path / "absent.csv")
    (tmp_path / "big.csv").write_text(PLAIN, encoding="utf-8")
    monkeypatch.setattr(sources, "MAX_BYTES", 10)
    monkeypatch.setattr(sources.Path, "open", None)
    with pytest.raises(ValueError, match="past the limit"):
        read_table(tmp_path / "big.csv")
