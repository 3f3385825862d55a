import datetime as dt
import io

import openpyxl
import pytest

from tests.polls.pages import table, tall, wide

CLEAN = "Date,Firm,n,Red,Blue\n3 May 2026,Crème,1200,52.5,47.5\n10–12 May 2026,Acme,1501,51,49\n"
SIZED = 'date = "Date"\npollster = "Firm"\nsample_size = "n"\ntpp.Red = "Red"\ntpp.Blue = "Blue"'
VOTES = """date = "Date"\npollster = "Firm"\nvotes.Red = "Red"\nvotes.Green = "Green"
votes.Blue = {}\nvotes.Others = {}"""
RATING = 'date = "Date"\npollster = "Firm"\npm.approve = "Pos."\npm.disapprove = "Neg."'
TERMS = 'terms = [{ leader = "Ash", start = 2024-01-01 }, { leader = "Birch", start = 2026-06-01 }]'


def csv(*dates):
    return "Date,Firm,Red,Blue\n" + "".join(f"{date},Acme,52,48\n" for date in dates)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace(",", ";").replace(".", ",").replace("1501", "1.501"),
        CLEAN.replace(",", "\t"),
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.encode("cp1252"),
        CLEAN.encode("utf-16"),
        "Our polls, by week\n\n" + CLEAN,
        "Exported,2026-06-01\nRows,2\n,,,,\n" + CLEAN,
        CLEAN.replace("\n", "\n\n,,,,\n"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("Date,Firm", " DATE , firm").replace("Red", "Red (%)"),
        CLEAN.replace("Blue\n", "Blue\n,,,%,%\n") + "Total,,2701,103.5,96.5\nSource: us\n",
        CLEAN.replace("52.5,47.5", "0.525,0.475").replace("51,49", "0.51,0.49"),
        "\n".join(",".join(line.split(",")[::-1]) for line in CLEAN.splitlines()),
        table(*CLEAN.replace(",", "|").splitlines()),
    ],
)
def test_a_table_however_saved_gives_the_same_polls(desk, content):
    polls = desk.read(content, SIZED).query("answer == 'Red'")
    assert polls[["pollster", "sample_size", "share", "status"]].to_numpy().tolist() == [
        ["Crème", 1200, 52.5, "used"],
        ["Acme", 1501, 51, "used"],
    ]
    assert desk.dates() == ["2026-05-03 2026-05-03", "2026-05-10 2026-05-12"]


def test_a_workbook_with_real_dates_per_cents_and_a_merged_header(desk):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.append(["Date", "Firm", "Contest", None])
    sheet.append([None, None, "Red", "Blue"])
    sheet.append([dt.datetime(2026, 5, 3), "Acme[13]", 0.525, 0.475])
    sheet.append(["10–12 May 2026", "Acme", 51, 49])
    sheet.merge_cells("C1:D1")
    sheet["C3"].number_format = sheet["D3"].number_format = "0.0%"
    book.save(saved := io.BytesIO())
    assert set(desk.read(saved.getvalue())["pollster"]) == {"Acme"}
    assert [poll["Red"] for poll in desk.used()] == [52.5, 51]


def test_the_year_comes_from_the_header(desk):
    desk.read(csv("3–7 May").replace("Date", "Date / 2026"))
    assert desk.dates() == ["2026-05-03 2026-05-07"]


def test_the_year_comes_from_each_heading(desk):
    head = "Date|Firm|Red|Blue"
    new, old = table(head, "29 Dec – 4 Jan|A|52|48"), table(head, "3 Mar|A|51|49")
    desk.read(f"<h1>The 2028 polls</h1><h2>Polls</h2><h3>2026</h3>{new}<h3>2025</h3>{old}")
    assert desk.dates() == ["2025-03-03 2025-03-03", "2025-12-29 2026-01-04"]


@pytest.mark.parametrize(
    "rows",
    [
        [wide("2026", 4), "9 Jan|A|52|48", wide("2025", 4), "5 Dec|A|51|49"],
        ["9 Jan|A|52|48", wide("2026", 4), "5 Dec|A|51|49", "1 Nov 2025|Election|50|50"],
    ],
)
def test_year_rows_above_or_below_their_polls(desk, rows):
    desk.read(table("Date|Firm|Red|Blue", *rows))
    assert desk.dates() == ["2025-12-05 2025-12-05", "2026-01-09 2026-01-09"]


def test_a_year_that_nothing_gives_is_asked_for(desk):
    content = csv("3 May", "4 May", "5 May")
    assert "set year" in desk.refusal(content)
    desk.read(content, source="year = 2025")
    assert desk.dates()[0] == "2025-05-03 2025-05-03"


@pytest.mark.parametrize(
    ("dates", "first"),
    [
        (("01/02/2024", "13/02/2024"), "2024-02-01"),
        (("01/02/24", "2/13/24"), "2024-01-02"),
        (("01.02.2024", "03.04.2024"), "2024-02-01"),
        (("17.04.02–17.04.05", "17.04.12"), "2017-04-02"),
        (("28-Nov-20", "Oct-20", "30-Jan-21"), "2020-10-01"),
    ],
)
def test_the_whole_column_settles_the_order(desk, dates, first):
    desk.read(csv(*dates))
    assert desk.dates()[0].startswith(first)


def test_one_year_is_not_given_to_rows_that_pass_new_year(desk):
    assert "New Year" in desk.refusal(csv("9 Feb", "5 Jan", "12 Dec"), source="year = 2026")


@pytest.mark.parametrize(
    "dates", [("01/02/2024", "03/04/2024"), ("13/02/2024", "02/14/2024"), ("17.04.20", "17.05.13")]
)
def test_an_order_that_it_cannot_settle_is_asked_for(desk, dates):
    assert "date_order" in desk.refusal(csv(*dates))


def test_the_config_settles_the_order(desk):
    desk.read(csv("01/02/2024"), source='date_order = "month-first"')
    assert desk.dates() == ["2024-01-02 2024-01-02"]


@pytest.mark.parametrize(
    ("cells", "blue", "others"),
    [
        (f"20|4|4|{wide(12)}", 28, 12),
        ('<td colspan="3;">28</td>|<td colspan="2;">12</td>', 28, 12),
        ("20|4|4|6|6", 28, 12),
    ],
)
def test_a_spanning_cell_counts_once_and_equal_cells_twice(desk, cells, blue, others):
    page = table("Date|Firm|Red|Green|LIB|LNP|NAT|IND|OTH", f"3 May 2026|A|45|15|{cells}")
    desk.read(page, VOTES.format('["LIB", "LNP", "NAT"]', '["IND", "OTH"]'))
    assert desk.used("votes") == [{"Red": 45, "Blue": blue, "Green": 15, "Others": others}]


def test_a_cell_that_spans_a_party_and_others_is_others(desk):
    page = table("Date|Firm|Red|Blue|Green|Oth", f"3 May 2026|A|45|35|{wide(20)}")
    desk.read(page, VOTES.format('"Blue"', '"Oth"'))
    assert desk.used("votes") == [{"Red": 45, "Blue": 35, "Others": 20}]


def test_a_label_under_two_headings_goes_with_its_fellows(desk):
    page = table(
        f"{tall('Date', 'Firm')}|{wide('Primary vote', 4)}|{wide('2PP vote', 3)}",
        "Red|Blue|Green|Oth|Red|Blue|Gold",
        f"{tall('3 May 2026', 'A', 40, 35, 15, 10)}|55|N/A|45",
        "53|47|<span style='display: none'>0</span>",
    )
    desk.read(
        page, VOTES.format('"Blue"', '"Oth"') + '\ntpp.Red = "2PP Red"\ntpp.Blue = "2PP Blue"'
    )
    assert desk.used() == [{"Red": 53, "Blue": 47}]
    assert desk.used("votes") == [{"Red": 40, "Blue": 35, "Green": 15, "Others": 10}]
    assert desk.polls()["poll"].nunique() == 1


def test_a_label_that_stays_ambiguous_is_refused(desk):
    assert '"column 3"' in desk.refusal("Date,Firm,Red,Blue,Red\n3 May 2026,A,40,47,53\n")


def test_events_results_and_repeated_headers_are_no_polls(desk):
    head = "Date|Firm|Red|Blue"
    rows = [
        f"9 May 2026|{wide('The 3 parties meet', 3)}",
        "8 May 2026|Forschung Wahlen|52|48",
        head,
        "3 May 2026|2026 general election|50|50",
        "2 May 2026|Election Research|51|49",
    ]
    polls = desk.read(table(head, *rows, head))
    assert list(polls["pollster"].unique()) == ["Election Research", "Forschung Wahlen"]
    assert "2026 general election" in desk.reports[0].notes[0]


def test_a_new_header_part_way_down_is_obeyed(desk):
    desk.read(csv("3 May 2026") + "Date,Firm,Blue,Red\n4 May 2026,Acme,45,55\n")
    assert [poll["Red"] for poll in desk.used()] == [52, 55]


def test_tables_stacked_in_one_sheet_go_by_their_titles(desk):
    titles = ["National 2026", "National 2025", "The North 2025"]
    desk.read("\n".join(f"{title}\n{csv(f'{i + 1} May')}" for i, title in enumerate(titles)))
    assert desk.dates() == ["2025-05-02 2025-05-02", "2026-05-01 2026-05-01"]


def page_of_sections():
    def polls(red):
        return table("Date|Firm|Red|Blue", f"3 May 2026|A|{red}|{100 - red}")

    return f"<h2>National</h2>{polls(52)}<h3>If X led</h3>{polls(60)}<h2>North</h2>{polls(70)}"


@pytest.mark.parametrize(("source", "red"), [("", 52), ('section = "north"', 70)])
def test_look_alike_tables_are_not_mixed_in(desk, source, red):
    polls = desk.read(page_of_sections(), source=source)
    assert list(polls["share"]) == [red, 100 - red]


def test_a_missing_section_is_refused(desk):
    assert "Did you mean 'North'" in desk.refusal(page_of_sections(), source='section = "Norths"')


def test_a_party_renamed_in_the_newest_table_is_refused(desk):
    def year(number, green):
        return f"<h2>{number}</h2>" + table(
            f"Date|Firm|Red|Blue|{green}|Oth", "3 May|A|40|35|15|10"
        )

    error = desk.refusal(year(2026, "Eco") + year(2025, "Green"), VOTES.format('"Blue"', '"Oth"'))
    assert "no column 'Green'" in error


SCOPES = "Date,Firm,Scope,Red,Blue\n3 May 2026,A,National,52,48\n4 May 2026,A,European,60,40\n"


@pytest.mark.parametrize(("source", "red"), [("", 52), ('where = { scope = "european" }', 60)])
def test_rows_are_filtered(desk, source, red):
    desk.read(SCOPES, source=source)
    assert [poll["Red"] for poll in desk.used()] == [red]


def test_a_filter_that_keeps_nothing_is_refused(desk):
    assert "'National', 'European'" in desk.refusal(SCOPES, source='where = { Scope = "x" }')


def test_the_long_layout(desk):
    rows = ["2PP,Red,53", "First,Red,40", "First,Blue,35", "2PP,Blue,47", "First,Green,15"]
    content = "Date,Firm,Kind,Party,Share\n" + "".join(f"3 May 2026,A,{row}\n" for row in rows)
    columns = [
        'date = "Date"\npollster = "Firm"\nanswer = ["Kind", "Party"]\nshare = "Share"',
        'tpp.Red = "2PP / Red"\ntpp.Blue = "2PP / Blue"',
        'votes.Red = "First / Red"\nvotes.Blue = "First / Blue"\nvotes.Green = "Green"',
    ]
    desk.read(content, "\n".join(columns))
    assert desk.used() == [{"Red": 53, "Blue": 47}]
    assert desk.used("votes") == [{"Red": 40, "Blue": 35, "Green": 15, "Others": 10}]


@pytest.mark.parametrize(
    ("numbers", "lines", "used"),
    [
        ("1212", "Gold,42 Red,53 Blue,40 Blue,47", [{"Red": 53, "Blue": 47}]),
        ("1111", "Gold,52 Blue,48 Red,53 Blue,47", [{"Red": 53, "Blue": 47}]),
        ("1111", "Gold,42 Red,53 Blue,40 Blue,45", []),
    ],
)
def test_match_ups_in_the_long_layout_never_mix(desk, numbers, lines, used):
    rows = zip(numbers, lines.split(), strict=True)
    content = "Date,Firm,Q,Party,Share\n" + "".join(f"3 May 2026,A,{q},{row}\n" for q, row in rows)
    columns = 'date = "Date"\npollster = "Firm"\nanswer = "Party"\nshare = "Share"'
    desk.read(content, columns + '\ntpp.Red = "Red"\ntpp.Blue = "Blue"')
    assert desk.used() == used


def test_an_unlabelled_date_column_and_a_single_firm(desk):
    columns = 'date = ""\npm.approve = "Good"'
    polls = desk.read(",Good\n2026-05-03,41\n", columns, source='pollster = "Acme"')
    assert polls[["pollster", "answer", "share"]].to_numpy().tolist() == [["Acme", "approve", 41]]


def leaders(*names, unsure=False):
    kinds = ["Pos.", "Neg.", *["Don't know"] * unsure, "Net"]
    top = "|".join(wide(name, len(kinds)) for name in names)
    return f"{tall('Date', 'Firm')}|{top}", "|".join(kinds * len(names))


def test_only_the_columns_of_the_leader_in_office_are_read(desk):
    new = table(
        *leaders("Ada Ash", "Bo Birch", unsure=True),
        "9 Jun|A|30|60|10|−30|55|25|20|+30",
        "9 May|A|35|55|10|−20|45|35|20|+10",
    )
    old = table(*leaders("Cedar", "Ash"), "9 May|A|20|70|-50|48|40|+8")
    polls = desk.read(f"<h2>2026</h2>{new}<h2>2025</h2>{old}", RATING, pm=TERMS)
    assert polls[["leader", "share"]].to_numpy().tolist() == [
        ["Ash", 48], ["Ash", 40], ["Ash", 35], ["Ash", 55], ["Birch", 55], ["Birch", 25],
    ]  # fmt: skip


def test_a_table_without_the_leader_in_office_is_held(desk):
    page = table(*leaders("Ash", "Cedar"), "9 Jun 2026|A|30|60|-30|55|25|30")
    desk.read(page, RATING, pm=TERMS)
    assert desk.used("pm") == []
    assert "no column for Birch" in desk.reasons()[0]


def test_leaders_who_change_places_under_a_partial_header_are_refused(desk):
    rows = ["9 Jun 2026|A|30|60|-30|55|25|30"] * 2
    page = table(*leaders("Birch", "Ash"), *rows, f"||{wide('Ash', 3)}|{wide('Cedar', 3)}", *rows)
    assert "header changes above row 6" in desk.refusal(page, RATING, pm=TERMS)


def test_another_persons_columns_are_never_taken_for_the_leaders(desk):
    page = table(*leaders("Cedar"), "9 Jun 2026|A|30|60|-30")
    desk.read(page, RATING, pm=TERMS)
    assert desk.used("pm") == []


def test_a_poll_keeps_its_citation(desk):
    firm = 'Acme<sup class="reference"><a href="#cite_note-1">[1]</a></sup>'
    notes = (
        '<ol><li id="cite_note-1"><a href="#up">^</a> <a href="https://example.org/p">P</a></ol>'
    )
    polls = desk.read(table("Date|Firm|Red|Blue", f"3 May 2026|{firm}|52|48") + notes)
    assert set(polls["link"]) == {"https://example.org/p"}


def test_a_link_is_a_web_address_or_nothing(desk):
    content = "Date,Firm,n,Red,Blue,URL\n3 May 2026,A,900,52,48,javascript:x\n"
    assert set(desk.read(content, SIZED + '\nlink = "URL"')["link"]) == {""}


FIELD = 'date = "Date"\npollster = "Firm"\nvotes.Red = "Red"\nvotes.Blue = "Blue"'


@pytest.mark.parametrize(
    ("header", "row", "red"),
    [
        ("Red,DK,Blue,Gold,Oth", "40,20,30,5,5", 40),
        ("Red,Blue,Change UK,Oth", "40,30,20,10", 40),
        ("Red,Blue,Oth,DK", "40,30,10,20", 50),
        ("Red,Blue,DK,Oth", "40,30,20,10", 50),
        ("Asked,Red,Blue,Oth", "1.900,40,30,10", 50),
    ],
)
def test_an_unmapped_column_is_judged_by_its_place_and_cells(desk, header, row, red):
    desk.read(f"Date,Firm,{header}\n3 May 2026,A,{row}\n", FIELD + '\nvotes.Others = "Oth"')
    assert desk.used("votes")[0]["Red"] == red


def test_seats_are_refused_but_two_questions_side_by_side_are_not(desk):
    def content(rest):
        rows = (f"{day} May 2026,A,{30 + day},{30 - day},{rest}\n" for day in range(1, 7))
        return "Date,Firm,Red,Blue,C,D,E,F\n" + "".join(rows)

    assert "add to 120, so they are seats" in desk.refusal(content("25,(2.1%),20,15"), FIELD)
    assert desk.refusal(content("20,12,8,44"), FIELD) == ""


@pytest.mark.parametrize(
    "name",
    [
        "2019 general election (GB only)", "Final result (official)", "Election of 2019", "GE2019",
        "Federal election, 21 May 2022", "Election day", "Exit poll (Acme)", "Folketingsvalg 2022",
        "Acme exit poll 2024", "Acme Average", "Poll of polls", "Weighted average (7 days)",
        "Promedio de encuestas",
    ],
)  # fmt: skip
def test_results_under_any_name_are_no_polls(desk, name):
    firms = [name, "Election Maps", "2024 Election Study"]
    rows = "".join(f'3 May 2026,"{firm}",52,48\n' for firm in firms)
    assert set(desk.read(f"Date,Firm,Red,Blue\n{rows}")["pollster"]) == set(firms[1:])


def test_several_electorates_are_never_pooled(desk):
    content = "Date,Firm,State,Red,Blue\n3 May 2026,A,North,52,48\n4 May 2026,A,South,60,40\n"
    assert "where = { 'State' = ['North'] }" in desk.refusal(content)
    desk.read(content, source="where = { 'State' = ['North'] }")
    assert desk.used() == [{"Red": 52, "Blue": 48}]


def test_the_year_comes_from_its_own_column(desk):
    desk.read("Year,Date,Firm,Red,Blue\n2024,3 May,A,52,48\n,9 Dec,A,52,48\n2025,3 May,A,52,48\n")
    assert [dates[:10] for dates in desk.dates()] == ["2024-05-03", "2024-12-09", "2025-05-03"]


@pytest.mark.parametrize(("firm", "held"), [("A", 1), ("B", 0)])
def test_a_headings_year_stops_at_new_year(desk, firm, held):
    rows = ["20 Feb|A|52|48", "8 Jan|A|52|48", f"18 Dec|{firm}|51|49"]
    desk.read("<h2>2025</h2>" + table("Date|Firm|Red|Blue", *rows))
    assert desk.reasons() == ["'18 Dec' has no year; it may not be of 2025"] * held


@pytest.mark.parametrize(
    ("between", "polls"),
    [
        ("<p><b>The north</b></p>", 1),
        ("<p>Since <b>May</b> there are more.</p>", 2),
        ("<dl><dt>Colour key:</dt></dl>", 2),
        ("<h3>2026 (post-election)</h3>", 2),
    ],
)
def test_what_sets_a_table_apart(desk, between, polls):
    first, second = (table("Date|Firm|Red|Blue", f"{day} May 2026|A|52|48") for day in (3, 9))
    desk.read(f"<h2>Polls</h2>{first}{between}{second}")
    assert len(desk.used()) == polls


def test_aggregators_logos_seats_and_notes_on_links(desk):
    averages = table("Poll aggregator|Date|Red|Blue", "B|3 May 2026|60|40")
    logo = '<th><a title="Red Party (North)"><img alt="Red"></a></th>'
    firms = ["A Archived 3 May 2025 at the Wayback Machine", "A (PDF)[dead link]"]
    rows = [f"{day} May 2026|{firm}|40<br>9|30|?<br>2" for day, firm in enumerate(firms, 1)]
    page = averages + table(f"Date|Firm|{logo}|Blue|Green", *rows)
    assert set(desk.read(page, FIELD + '\nvotes.Green = "Green"')["pollster"]) == {"A"}
    assert desk.used("votes") == [{"Red": 40, "Blue": 30, "Others": 30}] * 2


@pytest.mark.parametrize("date", ["May-03-26", "03MAY26", "May 3 26", "10:00:00 3 May 2026"])
def test_a_short_year_or_a_time_is_no_day(desk, date):
    desk.read(f"Date,Firm,Red,Blue\n{date},A,52,48\n")
    assert desk.dates() == ["2026-05-03 2026-05-03"]


def test_seats_with_a_share_in_brackets_and_a_zero_for_others_are_held(desk):
    rows = ["1 May 2026,A,45,40,15", "2 May 2026,A,45,40,0", "3 May 2026,A,45 (30%),40,15"]
    desk.read("\n".join(["Date,Firm,Red,Blue,Oth", *rows]), FIELD + '\nvotes.Others = "Oth"')
    zero, seats = desk.reasons()
    assert "Others 0" in zero and "either figure" in seats


def test_a_per_cent_sign_that_a_workbook_only_prints(desk):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Date", "Firm", "Red", "Blue"])
    book.active.append(["3 May 2026", "A", 52, 48])
    book.active["C2"].number_format, book.active["D2"].number_format = '0"%"', r"0\%"
    book.save(saved)
    desk.read(saved.getvalue())
    assert desk.used() == [{"Red": 52, "Blue": 48}]


def test_text_in_an_unmarked_wide_encoding_is_refused(desk):
    assert "not text in UTF-8" in desk.refusal(CLEAN.encode("utf-16-le"))


@pytest.mark.parametrize(
    ("sample", "used", "held"),
    [("Volby do PS", 1, 0), ("Matokeo 2026", 1, 1), ("not stated", 2, 0), ("LV", 2, 0)],
)
def test_words_for_a_sample_may_mark_a_result(desk, sample, used, held):
    text = f"Date,n,Red,Blue\n2026-05-03,1200,52,48\n2026-05-13,{sample},51,49\n"
    desk.read(text, SIZED.replace('pollster = "Firm"\n', ""), source='pollster = "Acme"')
    assert (len(desk.used()), len(desk.reasons())) == (used, held)


def test_a_second_figure_that_completes_the_row_holds_it(desk):
    text = 'Date,Firm,Red,Blue,Green,Others\n2026-05-03,Acme,38,36,14,"9%\n3%"\n'
    desk.read(text, VOTES.format('"Blue"', '"Others"'))
    assert "two shares" in desk.reasons()[0]


def test_a_misspelt_answer_holds_its_poll(desk):
    rows = [
        f"2026-05-{day},Acme,{answer},{share}\n"
        for day, green in ((13, "Green"), (23, "Gren"))
        for answer, share in {"Red": 38, "Blue": 36, green: 14, "Others": 12}.items()
    ]
    columns = VOTES.format('"Blue"', '"Others"') + '\nanswer = "Party"\nshare = "Share"'
    desk.read("Date,Firm,Party,Share\n" + "".join(rows), columns)
    assert len(desk.used("votes")) == 1
    assert "'Gren' may be Green misspelt" in desk.reasons()[0]
