"""Ordinary files, which need no editing and raise no doubt."""

import datetime as dt
import re
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reporter.config import load_tracker
from reporter.errors import ReporterError
from reporter.starter.propose import init_from


@pytest.fixture
def newest(propose):
    def newest(content):
        proposed = propose(content)
        assert not proposed.doubts
        return proposed.shares()

    return newest


def test_an_ordinary_file_needs_no_editing(newest, tmp_path):
    header = "Fieldwork,Firm,n,Red,Blue,Green,Grey,Oth,Lead,2PP Red,2PP Blue,Satisfied,Dissatisfied"
    assert newest(f"{header}\n3–7 May 2026,Acme,1200,40,35,15,1,9,5,48,45,41,44\n") == {
        "tpp.Red": 51.6, "tpp.Blue": 48.4,
        "votes.Red": 40, "votes.Blue": 35, "votes.Green": 15, "votes.Others": 10,
        "approval.approve": 41, "approval.disapprove": 44,
    }  # fmt: skip
    tracker = load_tracker(tmp_path)
    assert (tracker.headline, tracker.sources[0].path) == ("tpp", "our polls.csv")


def test_every_side_of_every_contest_is_mapped(newest):
    content = "Date,Firm,tpp_red,tpp_blue,tpp_gold\n3 May 2026,A,53,47,\n4 May 2026,A,58,,42\n"
    assert newest(content) == {"tpp.RED": 53, "tpp.Blue": 47, "tpp2.RED": 58, "tpp2.Gold": 42}


def test_a_long_file_in_another_language_with_awkward_names(newest):
    rows = ['"Les ""Rouges""";52,5', "Bleus.fr\\;47,5"]
    content = "Date;Institut;Parti;Score\n" + "".join(f"3 août 2026;A;{row}\n" for row in rows)
    assert newest(content) == {'tpp.Les "Rouges"': 52.5, "tpp.Bleus.fr\\": 47.5}


@pytest.mark.parametrize(
    ("header", "row", "contest"),
    [
        ("Stay home,Red,Blue,Green,Oth,Left bloc", "22,40,35,15,10,55", {}),
        ("Red,Blue,Green,Oth,Red,Blue", "40,35,15,10,53,47", {"tpp.Red": 53, "tpp.Blue": 47}),
        ("Ruling,,Opposing,\n,,Red,Green,Blue,Oth", "40,15,35,10", {}),
    ],
)
def test_the_parties_are_the_columns_that_add_to_100(newest, header, row, contest):
    votes = {"votes.Red": 40, "votes.Blue": 35, "votes.Green": 15, "votes.Others": 10}
    assert newest(f"Date,Firm,{header}\n3 May 2026,A,{row}\n") == votes | contest


def test_leaders_become_terms(newest, tmp_path):
    newest("date,firm,president,approve\n2020-05-03,A,Ash,40\n2024-05-03,A,Birch,50\n")
    assert [t.leader for t in load_tracker(tmp_path).series["approval"].terms] == ["Ash", "Birch"]


def test_a_file_of_something_else_writes_nothing(newest, tmp_path):
    with pytest.raises(ReporterError, match="'Name', 'Town'"):
        newest("Name,Town\nAda,4\n")
    assert not (tmp_path / "reporter.toml").exists()


@pytest.mark.parametrize("party", ["DK", "TPP", "GOOD", "ID", "Change UK", "Smer-SD", "Max Good"])
def test_a_party_whose_name_usually_means_something_else(newest, party):
    shares = newest(f"Date,Firm,Red,Blue,{party},Green,Oth\n3 May 2026,A,40,30,15,10,5\n")
    named = {"Red": 40, "Blue": 30, party: 15, "Green": 10, "Others": 5}
    assert shares == {f"votes.{answer}": share for answer, share in named.items()}


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Firm,Date,Red,Blue,Gold", "A,3 May 2026,48,45,2"),
        ("Firm,Date,Red,Blue,Other / Undecided", "A,3 May 2026,48,45,7"),
        ("Firm,openness,seat,Date,Red,Blue", "A,7,2,3 May 2026,51.6,48.4"),
        ("Poll #,Week,Firm,Date,Red,Blue", "40,41,A,3 May 2026,51.6,48.4"),
        ("Election polls\nFirm,Date,Red,Blue", "A,3 May 2026,48,45"),
    ],
)
def test_the_two_sides_of_a_vote_are_a_contest_without_its_undecided(newest, header, row):
    assert newest(f"{header}\n{row}\n") == {"tpp.Red": 51.6, "tpp.Blue": 48.4}


@pytest.mark.parametrize(("header", "row"), [("", ""), ("Approve,Disapprove,", "42,53,")])
def test_the_degrees_of_a_rating_count_once(newest, header, row):
    header += "Strongly approve,Somewhat approve,Somewhat disapprove,Strongly disapprove"
    shares = newest(f"Date,Firm,{header}\n3 May 2026,A,{row}20,22,13,40\n")
    assert shares == {"approval.approve": 42, "approval.disapprove": 53}


def test_fieldwork_is_preferred_to_other_dates(newest, read):
    dates = "2026-05-09,10:00:00 30 Jun 2026,2026-05-03"
    newest(f"Published,timestamp,Survey date,Firm,Red,Blue\n{dates},A,52,48\n")
    assert set(read()[1]["end"].astype(str)) == {"2026-05-03"}


def test_shares_are_chosen_over_seats(newest):
    def section(title, red, rest):
        rows = ["Date,Firm,Red,Blue,Green,Gold,Grey"]
        rows += [f"{day} May 2026,A,{red + day},{30 - day},{rest}" for day in range(1, 7)]
        cells = "".join("<tr><td>" + row.replace(",", "<td>") for row in rows)
        return f"<h2>{title}</h2><table>{cells}</table>"

    seats = section("Projections", 50, "30,25,15")
    with pytest.raises(ReporterError, match="add to 150, so they are seats"):
        newest(seats)
    assert newest(seats + section("Votes", 30, "20,12,8"))["votes.Red"] == 36


VOTES = [38, 33, 14, 6, 9]
PARTIES = {"votes.Red", "votes.Blue", "votes.Green", "votes.Gold", "votes.Others"}


def test_columns_are_known_by_their_cells_in_an_unknown_language(propose, table):
    def row(number, day, firm, size, red, blue, *rest):
        margin, lead = round(98 / size**0.5, 1), round(abs(red - blue), 1)
        return [[number + 1, day, firm, size, margin, red, blue, *rest, lead]]

    details = "Sorsz,Kelt,Kutato,Minta,Hiba"
    proposed = propose(table("Red,Blue,Green,Gold,Others,Elony", VOTES, details=details, row=row))
    assert not proposed.doubts
    assert proposed.shares().keys() == PARTIES
    assert proposed.used["share"].between(3, 45).all()
    assert proposed.used["sample_size"].min() >= 600
    assert proposed.used["pollster"].nunique() == 3


def test_blocs_among_the_parties_are_no_parties_and_no_contest(propose, table):
    def row(_, day, firm, size, red, blue, green, gold, rest):
        left, right = round(red + green, 1), round(blue + gold, 1)
        return [[day, firm, size, red, green, left, blue, gold, right, rest]]

    proposed = propose(table("Red,Green,Left,Blue,Gold,Right,Others", VOTES, row=row))
    assert (proposed.doubts, proposed.shares().keys()) == ("", PARTIES)


def test_each_party_may_have_its_seats_beside_it(propose, table):
    def row(_, day, firm, size, *shares):
        paired = [cell for share in shares[:-1] for cell in (share, int(1.8 * share))]
        return [[day, firm, size, *paired, shares[-1]]]

    header = "Red,Red_m,Blue,Blue_m,Green,Green_m,Gold,Gold_m,Others"
    proposed = propose(table(header, VOTES, row=row))
    assert (proposed.doubts, proposed.shares().keys()) == ("", PARTIES)


def test_a_margin_of_error_is_no_party_even_without_samples(propose, table):
    def row(_, day, firm, size, *shares):
        return [[day, firm, round(98 / size**0.5, 1), *shares]]

    proposed = propose(table("Red,Blue,Green,Gold,Others", VOTES, details="Date,Firm,MdE", row=row))
    assert (proposed.doubts, proposed.shares().keys()) == ("", PARTIES)


def test_a_long_table_may_hold_several_questions_and_a_total_beside_regions(propose, table):
    def row(number, day, firm, size, *shares):
        votes = zip(["Red", "Blue", "Green", "Gold", "Others"], shares, strict=True)
        answers = [("vote", *each) for each in votes]
        answers += [("rating", "Approve", 40 + number % 4), ("rating", "Disapprove", 50)]
        return [[day, firm, size, *answer, answer[-1] + 1] for answer in answers]

    proposed = propose(table("Question,Answer,Total,North", VOTES, row=row))
    assert not proposed.doubts
    assert proposed.shares().keys() == PARTIES | {"approval.approve", "approval.disapprove"}
    assert proposed.shares()["approval.disapprove"] == 50


def test_a_party_that_has_just_arrived_is_followed(propose, table):
    def row(number, *cells):
        *before, gold, rest = cells
        return [cells if number > 19 else [*before, "", round(gold + rest, 1)]]

    proposed = propose(table("Red,Blue,Green,Gold,Others", VOTES, row=row))
    assert (proposed.doubts, proposed.shares().keys()) == ("", PARTIES)


def test_a_party_that_one_firm_counts_among_others_is_no_partner(propose, table):
    def row(number, *cells):
        *before, gold, rest = cells
        return [cells if number % 3 else [*before, "", round(gold + rest, 1)]]

    proposed = propose(table("Red,Blue,Green,Gold,Others", VOTES, row=row))
    assert (proposed.doubts, proposed.shares().keys()) == ("", PARTIES)


@pytest.mark.parametrize(
    ("header", "shares", "remainder"),
    [
        ("Red,Blue,Green", [38, 33, 14], "Others or undecided"),
        ("Red,Blue,Green,Others / undecided", [38, 33, 14, 15], "Others or undecided"),
        ("Red,Blue,Green,Muut,EOS", [38, 33, 14, 5, 10], "Others"),
    ],
)
def test_undecided_voters_are_never_called_others(propose, table, header, shares, remainder):
    proposed = propose(table(header, shares))
    assert proposed.tracker.series["votes"].answers == ("Red", "Blue", "Green", remainder)
    usual = proposed.used.groupby("answer")["share"].mean()[remainder]
    assert usual == pytest.approx(5.6 if remainder == "Others" else 15, abs=0.6)


def test_a_first_round_is_taken_from_among_rounds_and_scenarios(propose, table):
    def row(_, day, firm, size, *shares):
        fields = {
            (1, "With Gold"): dict(zip(["Red", "Blue", "Green", "Gold"], shares, strict=True)),
            (1, "Without"): {"Red": 45, "Blue": 37, "Green": 18},
            (2, "Red or Blue"): {"Red": 55, "Blue": 45},
        }
        return [[day, firm, size, *k, *x] for k, own in fields.items() for x in own.items()]

    proposed = propose(table("Turno,Cenario,Candidato,Pct", [40, 33, 17, 10], row=row))
    assert (proposed.doubts, proposed.shares().keys()) == ("", PARTIES)
    assert proposed.used.query("answer == 'Gold'")["poll"].nunique() == 24


def test_one_pair_is_taken_from_rows_of_several_match_ups(propose, table):
    def row(number, day, firm, size, red, blue):
        extra = [[day, firm, size, 58, "", 42]] if number % 2 else []
        return [[day, firm, size, red, blue, ""], *extra]

    proposed = propose(table("Red,Blue,Gold", [52, 48], row=row))
    assert (proposed.doubts, proposed.shares().keys()) == ("", {"tpp.Red", "tpp.Blue"})
    assert proposed.used["poll"].nunique() == 24


def test_spreadsheet_day_numbers_are_dates(propose):
    proposed = propose("Day,Firm,Red,Blue\n46030,A,52,48\n46037,B,51,49\n")
    assert set(proposed.used["end"].astype(str)) == {"2026-01-08", "2026-01-15"}


@pytest.mark.parametrize(
    ("name", "header", "shares", "answers"),
    [
        ("polls.csv", "Sì,No,Indecisi", [48, 47, 5], ("Sì", "No")),
        ("polls.csv", "Remain,Leave", [52, 48], ("Remain", "Leave")),
        ("polls.csv", "Approve,Reject,Unsure", [45, 48, 7], ("Approve", "Reject")),
        ("polls.csv", "Better,Same,Worse", [25, 35, 40], ("Better", "Same", "Worse")),
        ("polls.csv", "Elegedett,Nem elegedett", [44, 52], ("Elegedett", "Nem elegedett")),
        ("polls.csv", "Ash,Birch,Uncommitted", [50, 36, 14], ("Ash", "Birch")),
        ("polls.csv", "Ash,Birch,Unsure", [50, 44, 6], ("Ash", "Birch")),
        ("polls.csv", "Ash,Birch", [50, 46], ("Ash", "Birch")),
        ("best PM.csv", "Ash,Birch,Unsure", [50, 44, 6], ("Ash", "Birch")),
        ("preferred leader.csv", "Ash,Birch,Elm", [30, 25, 12], ("Ash", "Birch", "Elm")),
    ],
)
def test_a_choice_is_kept_as_printed(propose, table, name, header, shares, answers):
    proposed = propose(table(header, shares), name)
    assert (proposed.doubts, proposed.models) == ("", {"choice": "choice"})
    assert proposed.tracker.series["choice"].answers == answers
    assert list(proposed.used["share"]) == pytest.approx(list(proposed.used["printed"]), abs=0.1)


def test_one_table_may_hold_a_vote_a_preferred_leader_and_both_ratings(propose, table):
    def row(number, *cells):
        return [[*cells, 48 + number % 3, 36, 44 + number % 2, 50, 30, 52 - number % 4]]

    more = "ppm_ash,ppm_birch,ash_approve,ash_disapprove,birch_approve,birch_disapprove"
    proposed = propose(table(f"Red,Blue,Green,Gold,Others,{more}", VOTES, row=row))
    assert not proposed.doubts
    assert proposed.models == {"votes": "primary", "choice": "choice", "approval": "popularity"}
    ratings = proposed.used.query("series == 'approval'").groupby(["leader", "answer"])["share"]
    assert ratings.first().to_dict() == {
        ("ASH", "approve"): 44, ("ASH", "disapprove"): 50,
        ("Birch", "approve"): 30, ("Birch", "disapprove"): 52,
    }  # fmt: skip


def test_leaders_named_over_their_columns_stand_side_by_side(propose):
    header = "Date,Firm,Ash,,,Birch,,\n,,Pos.,Neg.,Net,Pos.,Neg.,Net\n"
    proposed = propose(f"{header}3 May 2026,A,44,50,-6,30,52,-22\n")
    approving = proposed.used.query("answer == 'approve'").set_index("leader")["share"]
    assert (proposed.doubts, approving.to_dict()) == ("", {"Ash": 44, "Birch": 30})


@pytest.mark.parametrize(
    "header",
    ["Ótimo,Bom,Regular,Ruim,Péssimo", "Zeer tevreden,Tevreden,Neutral,Ontevreden,Zeer ontevreden"],
)
def test_a_five_point_scale_leaves_out_its_middle(newest, header):
    shares = newest(f"Date,Firm,{header}\n3 May 2026,A,12,24,25,14,23\n")
    assert shares == {"approval.approve": 36, "approval.disapprove": 37}


LABELS = ["Red", "red", "Blue", "Others", "DK", "Yes", "No", "Approve", "net", "2PP", "Party", "n"]
LABELS += ["", "leader", "undecided", "Round", "State", 'a"b', "Year", "Month", "ppm", "share"]
CELLS = ["", "0", "1", "0.4", "12", "38", "50", "99", "1200", "2026", "A", "B", "May", "3 May", "-"]


@settings(max_examples=80)
@given(st.data())
def test_any_table_gives_a_valid_tracker_or_a_clear_refusal(data):
    labels = data.draw(st.lists(st.sampled_from(LABELS), min_size=1, max_size=7))
    usual = [data.draw(st.lists(st.sampled_from(CELLS), min_size=1, max_size=3)) for _ in labels]
    lines = [",".join(["Date", *labels])]
    for day in data.draw(st.lists(st.integers(13, 17), min_size=1, max_size=9)):
        cells = [data.draw(st.sampled_from(own)) for own in usual]
        lines.append(",".join([f"2026-05-{day}", *cells]))
    with tempfile.TemporaryDirectory() as name:
        file = Path(name, "polls.csv")
        file.write_text("\n".join(lines), encoding="utf-8")
        try:
            outcome = init_from(str(file), file.parent, today=dt.date(2027, 1, 5))
        except ReporterError:
            assert not (file.parent / "reporter.toml").exists()
        else:
            assert list(load_tracker(file.parent).unsettled) == outcome.doubts


@pytest.mark.parametrize(
    ("labels", "cells"),
    [
        ("vuosi,kk,pv", lambda day: [day.year, day.month, day.day]),
        ("d,m,y", lambda day: [day.day, day.month, day.year]),
        ("dia,mes,año", lambda day: [day.day, ("enero", "febrero")[day.month - 1], day.year]),
    ],
)
def test_split_dates_are_found_in_any_language(propose, table, labels, cells):
    def row(_, day, *rest):
        return [[*cells(day), *rest]]

    text = table("Red,Blue", [52, 48], details=f"{labels},Firm,Sample", polls=8, row=row)
    assert f"{propose(text).used['end'].max():%F}" == "2026-02-23"


def test_numbers_that_only_rise_are_no_samples(propose, table):
    def row(number, *cells):
        return [[1200 + 3 * number, *cells]]

    proposed = propose(table("Red,Blue", [52, 48], details="n,Date,Firm,Otos", row=row))
    assert proposed.tracker.sources[0].columns.sample_size == ("Otos",)


def test_of_several_columns_of_others_the_one_that_adds_up_is_read(propose, table):
    def row(number, *cells):
        return [[*cells[:-1], 9 + number % 4, cells[-1], cells[-1] + 2]]

    proposed = propose(table("Red,Blue,Green,oth_prev,Others,oth_adj", [38, 34, 16, 12], row=row))
    assert proposed.tracker.sources[0].columns.series["votes"]["Others"] == ("Others",)


def test_bounds_beside_each_share_raise_no_doubt(propose, table):
    def row(_, day, firm, size, *shares):
        return [[day, firm, size, *(round(x + gap, 1) for x in shares for gap in (0, -2, 2))]]

    header = ",".join(f"{name},{name}_lo,{name}_hi" for name in ("Red", "Blue", "Green"))
    proposed = propose(table(header, [45, 35, 20], row=row))
    assert (proposed.doubts, proposed.tracker.series["votes"].answers[0]) == ("", "Red")


def test_a_direction_is_no_vote_though_nearly_all_answer(propose, table):
    assert propose(table("Buen camino,Mal camino", [33, 61])).models == {"choice": "choice"}


def test_a_firm_that_no_column_names_is_not_guessed(propose):
    proposed = propose("Date,Red,Blue\n2026-03-15,52,48\n")
    assert set(proposed.used["pollster"]) == {"Unnamed pollster"}


def test_blank_ballots_make_a_pair_a_vote(propose, table):
    proposed = propose(table("Silva,Souza,Blanco,Nulo,Indeciso", [44, 38, 6, 5, 7]))
    assert proposed.models == {"tpp": "two-party"}


def test_samples_that_follow_a_method_are_no_firms(propose, table):
    def row(_, day, firm, size, *shares):
        return [[day, f"T • {size}", *shares]]

    used = propose(table("Rot,Blau", [52, 48], details="Datum,Befragte", row=row)).used
    assert used["pollster"].nunique() == 1
    assert used["sample_size"].between(600, 2500).all()


def test_a_row_of_totals_raises_no_doubt(propose, table):
    text = table("Red,Blue,Green,Others", [38, 34, 16, 12], polls=6) + "Total,,,228,204,96,72\n"
    assert not propose(text).doubts


def test_answers_of_a_long_table_are_not_dropped_unremarked_to_make_it_add_up(propose, table):
    def row(number, day, firm, size, *shares):
        votes = zip(["Red", "Blue", "Green", "Gold", "Others"], shares, strict=True)
        return [[day, firm, size, *answer] for answer in (*votes, ("Teal", 5), ("Plum", 3))]

    proposed = propose(table("Party,Share", VOTES, row=row))
    assert "The answers add to 108" in proposed.doubts


def test_a_table_of_two_columns_is_read(newest):
    assert newest("Date,Approve\n3 May 2026,41\n10 May 2026,43\n") == {"approval.approve": 43}


def test_the_newest_polls_choose_the_parties_though_their_years_stand_apart(propose):
    def rows(year, days, gold, green):
        dates = (dt.date(year, 1, 13) + dt.timedelta(3 * number) for number in range(days))
        return [f"{year},{day:%d %b},A,{40 + day.day % 3},35,{gold},{green},13" for day in dates]

    lines = [
        "Year,Date,Firm,Red,Blue,Gold,Green,Others",
        *rows(2025, 60, 11, ""),
        *rows(2026, 60, "", 11),
    ]
    answers = propose("\n".join(lines)).tracker.series["votes"].answers
    assert answers == ("Red", "Blue", "Green", "Others")


def test_a_last_party_that_may_be_the_others_is_remarked_on(propose, table):
    proposed = propose(table("Red,Blue,Green,Wengine", [44, 33, 16, 7]))
    assert not proposed.doubts
    assert "if 'Wengine' means the others" in proposed.summary


@pytest.mark.parametrize(("others", "sign"), [("Others", ""), ("Grey", "%")])
def test_whole_shares_that_a_firm_made_add_to_100_are_no_seats(propose, table, others, sign):
    def row(number, day, firm, *_):
        shares = [33 + number % 3, 28 - number % 3, 20, 12, 7]
        return [[day, firm, *(f"{share}{sign}" for share in shares)]]

    header = f"Red,Blue,Green,Gold,{others}"
    assert not propose(table(header, [49], details="Date,Firm", row=row)).doubts


def test_the_commented_settings_work_once_they_are_uncommented(propose, table, tmp_path):
    config = propose(table("Red,Blue,Green,Gold,Others", VOTES, polls=3)).config
    text = config.read_text(encoding="utf-8")
    config.write_text(re.sub(r"(?m)^# (?=seats|\[report|colours)", "", text), "utf-8")
    tracker = load_tracker(tmp_path)
    assert (tracker.series["votes"].seats.total, list(tracker.report.colours)) == (100, ["Red"])
