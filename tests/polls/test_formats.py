"""Each format gives the polls of the same plain table."""

import datetime as dt
import io
import json

import openpyxl
import pytest
import xlwt
from hypothesis import given
from hypothesis import strategies as st

from reporter.polls.credits import credits
from reporter.polls.reading.dates import from_serial

COLUMNS = 'date = "Date"\npollster = "Firm"\nsample_size = "n"\ntpp.Red = "Red"\ntpp.Blue = "Blue"'
HEADER = ["Date", "Firm", "n", "Red", "Blue"]
ROWS = [
    ["2026-05-03", "Crème", 1200, 52.5, 47.5],
    ["2026-05-12", "Acme", 1501, 51, 49],
    ["2026-05-20", "Acme", 990, 50, 50],
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def lines(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def page(rows, head=""):
    return head + "<table>" + "".join(f"<tr><td>{'<td>'.join(map(str, r))}" for r in rows)


def dated(*dates):
    return lines([HEADER, *([date, *row[1:]] for date, row in zip(dates, ROWS, strict=True))])


def xls():
    book = xlwt.Workbook()
    hidden, sheet = book.add_sheet("Working"), book.add_sheet("Polls")
    hidden.visibility = 1
    for column, text in enumerate(HEADER):
        hidden.write(0, column, text)
        hidden.write(1, column, ["2026-01-01", "Draft", 1000, 60, 40][column])
        sheet.write(1, column, text)
    sheet.write_merge(0, 0, 3, 4, "Contest")
    day, per_cent = (xlwt.easyxf(num_format_str=style) for style in ("d-mmm", "0.0%"))
    for number, (date, firm, size, red, blue) in enumerate(ROWS, 2):
        sheet.write(number, 0, dt.date.fromisoformat(date), day)
        sheet.write(number, 1, firm)
        sheet.write(number, 2, size)
        sheet.write(number, 3, red / 100, per_cent)
        sheet.write(number, 4, blue)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def check(desk):
    polls = desk.polls().query("answer == 'Red' and status == 'used'")
    found = [[f"{p.end:%F}", p.pollster, p.sample_size, p.share] for p in polls.itertuples()]
    assert found == [row[:4] for row in ROWS]


NESTED = [{"Date": d, "Firm": f, "n": n, "votes": {"Red": r, "Blue": b}} for d, f, n, r, b in ROWS]
FORMATS = {
    "xls": xls(),
    "records": json.dumps(RECORDS),
    "records as text": json.dumps([{k: str(v) for k, v in r.items()} for r in RECORDS]),
    "wrapped": json.dumps({"meta": {"count": 3}, "data": {"polls": RECORDS}}, indent=2),
    "by id": json.dumps(dict(zip("abc", RECORDS, strict=True))),
    "nested": json.dumps([*NESTED, {"Date": "2026-06-01", "Firm": "Acme", "votes": None}]),
    "lines": "\r\n".join(map(json.dumps, RECORDS)) + "\r\n",
    "rows": json.dumps({"values": [HEADER, *ROWS]}),
    "records in UTF-16": json.dumps(RECORDS, ensure_ascii=False).encode("utf-16"),
    "records with a mark": json.dumps(RECORDS, ensure_ascii=False).encode("utf-8-sig"),
    "records in Windows-1252": json.dumps(RECORDS, ensure_ascii=False).encode("cp1252"),
    "day numbers": dated(46145, "46154.75", '"46,162"'),
    "grouped day numbers": dated("46.145", "46 154", "46\u00a0162"),
    "day numbers on their side": lines(
        zip(*(r.split(",") for r in dated(46145, 46154, 46162).split()), strict=True)
    ),
    "a bold first label": lines([HEADER, *ROWS]).replace("Date", "<b>Date</b>"),
    "lines with old endings": "\r".join(map(json.dumps, RECORDS)),
    "day numbers among dates": dated(46145, "12 May 2026", 46162),
    "Unix times": dated(1777766400000, 1778544000, 1779235200000),
    "slash and hyphen": dated("3/5-2026", "12/5-2026", "20/5-2026"),
    "page on its side": page(zip(HEADER, *ROWS, strict=True)),
    "file on its side": "Our polls\n" + lines(zip(HEADER, *ROWS, strict=True)),
    "fields of several lines": lines(
        [[*HEADER, "Text"], *([*row, '"a,b,c\nd,e,f,g,h,i,j,k\n<table>""x"""'] for row in ROWS)]
    ),
    "a very long field": lines([[*HEADER, "Text"], *([*row, "x" * 140_000] for row in ROWS)]),
}


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_gives_the_same_polls(desk, name):
    desk.read(FORMATS[name], COLUMNS)
    check(desk)


def test_records_with_a_list_of_answers_are_a_long_layout(desk):
    records = [
        {"Date": d, "Firm": f, "n": n, "answers": [{"choice": c, "pct": p} for c, p in shares]}
        for d, f, n, red, blue in ROWS
        for shares in [(("Red", red), ("Blue", blue))]
    ]
    desk.read(json.dumps(records), COLUMNS + '\nanswer = "choice"\nshare = "pct"')
    check(desk)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (json.dumps(RECORDS)[:-9], "not valid JSON"),
        ("[" * 5000, "not valid JSON"),
        (xls()[:700], "no readable xls"),
        ("From: <Saved by Blink>\n", "HTML only"),
    ],
    ids=["cut", "deep", "xls", "archive"],
)
def test_a_damaged_file_is_refused(desk, content, cause):
    assert cause in desk.refusal(content, COLUMNS)


@pytest.mark.parametrize(
    ("declared", "saved", "firm"),
    [
        ("windows-1250", "cp1250", "Průzkum"),
        ("shift_jis", "shift_jis", "朝日"),
        ("iso-8859-1", "cp1252", "Crème"),
        ("iso-8859-2", "utf-8", "Průzkum"),
    ],
)
def test_a_pages_declared_charset_is_honoured(desk, declared, saved, firm):
    days = "3–7" if saved == "cp1252" else "3-7"
    text = page([HEADER, [f"{days} May 2026", firm, 900, 52, 48]], f'<meta charset="{declared}">')
    assert set(desk.read(text.encode(saved), COLUMNS)["pollster"]) == {firm}
    assert desk.dates() == ["2026-05-03 2026-05-07"]


@pytest.mark.parametrize(("saved", "noted"), [("cp1250", True), ("utf-8", False)])
def test_accents_in_an_unlabelled_code_page_are_shown_for_checking(desk, saved, noted):
    desk.read(lines([HEADER, ["2026-05-03", "Průzkum", 900, 52, 48]]).encode(saved), COLUMNS)
    assert any("gives 'Prùzkum'. If those" in note for note in desk.reports[0].notes) == noted


@given(st.dates(dt.date(1955, 1, 1), dt.date(2060, 1, 1)))
def test_a_day_number_is_the_spreadsheets_own_date(day):
    assert from_serial(str(openpyxl.utils.datetime.to_excel(day))) == day.isoformat()


SPLIT = COLUMNS.replace('"Date"', '"d"\nmonth = "m"\nyear = "y"')


@pytest.mark.parametrize(
    "dates",
    [
        ["2026,5,3", "2026,5,12", "2026,5,20"],
        ["2026.0,5.0,3.0", "26,05,12", "2026,may,20"],
        ["2026,May,1-3", ",,10–12", ",,20"],
    ],
)
def test_dates_that_are_split_over_columns(desk, dates):
    desk.read(dated(*dates).replace("Date", "y,m,d"), SPLIT)
    check(desk)


def test_a_month_that_is_merely_missing_is_not_taken_from_above(desk):
    desk.read(dated("2026,5,3", "2026,5,12", "2026,,20").replace("Date", "y,m,d"), SPLIT)
    assert desk.reasons() == ["'20' is not a date"]


def test_a_start_and_an_end_that_are_each_split(desk):
    keys = ("start_year", "start_month", "start", "year", "month", "end")
    columns = COLUMNS.replace('date = "Date"', "\n".join(f'{k} = "{k}"' for k in keys))
    desk.read(lines([[*keys, *HEADER[1:]], [2025, 12, 29, 2026, 1, 3, *ROWS[0][1:]]]), columns)
    assert desk.dates() == ["2025-12-29 2026-01-03"]


def test_a_year_and_a_month_alone_are_that_month(desk):
    columns = SPLIT.replace('date = "d"\n', "")
    desk.read(lines([["y", "m", *HEADER[1:]], [2026, 2, *ROWS[0][1:]]]), columns)
    assert desk.dates() == ["2026-02-01 2026-02-28"]


def test_yearless_fieldwork_takes_the_year_of_its_release(desk):
    rows = [
        ["01.06.2019", "08.01.2026", "29.12.–07.01."],
        ["01.06.2019", "02.01.2026", "27.12.–30.12."],
        ["01.06.2019", "20.06.2024", "15.06.–19.06."],
    ]
    content = [["Joined", "Released", *HEADER], *([*row, *ROWS[0][1:]] for row in rows)]
    desk.read(lines(content), COLUMNS)
    assert desk.dates() == [
        "2024-06-15 2024-06-19", "2025-12-27 2025-12-30", "2025-12-29 2026-01-07",
    ]  # fmt: skip


def test_a_row_of_words_is_not_taken_for_a_header(desk):
    lost = ["", "Acme", "", "", "", "Its figures were lost"]
    rows = [[*HEADER, ""], lost, [*ROWS[0], ""], lost, *([*row, ""] for row in ROWS[1:])]
    desk.read(lines(rows).replace("Acme", "Zenith", 1), COLUMNS)
    check(desk)


def survey(day, parliament, results):
    return {
        "Date": f"2026-05-{day + 1}",
        "Survey_Period": {"Date_Start": f"2026-05-{day - 2}", "Date_End": f"2026-05-{day}"},
        "Surveyed_Persons": "1200",
        "Parliament_ID": parliament,
        "Institute_ID": "1",
        "Tasker_ID": "1",
        "Method_ID": "1",
        "Results": results,
    }


def test_dawums_feed_gives_one_parliament_and_its_licence(desk):
    parties = dict(enumerate(["Sonstige", "Rot", "Blau", "Grün", "Gold"]))
    feed = {
        "Database": {
            "License": {"Shortcut": "ODC-ODbL", "Link": "https://example.org/odbl/"},
            "Publisher": "dawum.de",
            "Author": "An Author",
            "Last_Update": "2026-05-21T09:00:00+02:00",
        },
        "Parliaments": {"0": {"Shortcut": "Süd"}, "1": {"Shortcut": "Nord"}},
        "Institutes": {"1": {"Name": "Acme"}},
        "Taskers": {"1": {"Name": "Post"}},
        "Methods": {"1": {"Name": "Online"}},
        "Parties": {number: {"Shortcut": name} for number, name in parties.items()},
        "Surveys": {
            "2": survey(20, "1", {1: 50, 2: 30, 3: 15, 0: 5}),
            "1": survey(14, "0", {1: 40, 2: 35, 3: 15, 4: 3.5, 0: 6.5}),
        },
    }
    columns = """start = "Start"\nend = "End"\npollster = "Institute"\nsample_size = "Sample size"
votes.Red = "Rot"\nvotes.Blue = "Blau"\nvotes.Green = "Grün"\nvotes.Others = "Sonstige"\n"""
    desk.read(json.dumps(feed), columns, source='where = { Parliament = "Süd" }')
    assert desk.used("votes") == [{"Red": 40, "Blue": 35, "Green": 15, "Others": 10}]
    assert desk.dates() == ["2026-05-12 2026-05-14"]
    (credit,) = credits(desk.tracker, desk.db)
    assert (credit.text, credit.licence) == ("dawum.de, An Author", "ODC-ODbL")
    assert "'Nord', 'Süd'" in desk.refusal(json.dumps(feed), columns)
    where = 'where = { Parliament = "Süd" }'
    assert "Did you mean 'Blau'" in desk.refusal(
        json.dumps(feed), columns.replace("Blau", "Blaue"), where
    )
    desk.read(json.dumps(feed), columns.replace('"Blau"', '["Blau", "Gold", "Neu"]'), where)
    assert "None of its polls lists 'Neu'." in desk.reports[0].notes


def test_a_real_copy_of_dawums_feed(desk, shared):
    columns = """start = "Start"\nend = "End"\npollster = "Institute"
votes.Red = "SPD"\nvotes.Blue = "CSU"\nvotes.Green = "Grüne"\nvotes.Others = "Sonstige"\n"""
    content = (shared / "outside/de-dawum/2023-09-28.json").read_bytes()
    polls = desk.read(content, columns, source='where = { Parliament = "Bayern" }')
    assert set(polls["status"]) == {"used"}
    assert {round(sum(poll.values())) for poll in desk.used("votes", "printed")} <= {99, 100, 101}
