"""Doubtful files: the doubt is named, and an answer or its remedy settles it."""

import datetime as dt
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest

from reporter.cli.app import execute
from reporter.config import load_tracker

CASES = Path(__file__).parent / "cases"


class Person:
    """Picks, for each query in turn, the first option that holds the next of some words."""

    def __init__(self, *replies):
        self.replies = list(replies)

    def show(self, sheet, doubt):
        pass

    def choose(self, query):
        reply = self.replies.pop(0)
        return reply and next(told for text, told in query.options.items() if reply in text)

    def name_firm(self, guess):
        return "Dune"


def regions(number, day, firm, size, red, *rest):
    swing = 9 if number % 2 else -9
    return [[day, firm, size, ("Sul", "Norte")[number % 2], red + swing, rest[0] - swing, rest[1]]]


def races(number, day, firm, size, *shares):
    return [[day, firm, size, ("Sul", "Norte")[number % 2], *shares]]


def leaders(_, day, firm, size, approve, disapprove):
    return [[day, firm, size, "Ash", approve, disapprove], [day, firm, size, "Birch", 25, 60]]


def clients(number, day, firm, size, *shares):
    return [[day, ("Post", "Star")[number % 2], firm, size, *shares]]


# A table's header, shares and other settings; words of the doubt; replies; the answers after them.
KINDS = {
    "an unknown word for blank votes": (
        "Silva,Souza,VBN", [51, 41, 8], {}, "leave of 100", ["undecided"], {"Silva", "Souza"},
    ),
    "an unknown word for the others, out of the order of size": (
        "Red,Blue,Green,Gold,Wengine", [38, 30, 16, 5, 11], {}, "leave of 100", ["all the other"],
        {"Red", "Blue", "Green", "Gold", "Others"},
    ),
    "an unknown word after the others": (
        "Red,Blue,Green,Others,Hajui", [38, 30, 16, 5, 11], {}, "after the others", ["undecided"],
        {"Red", "Blue", "Green", "Others"},
    ),
    "several races": (
        "race_id,Red,Blue,Others", [45, 45, 10], {"row": races}, "different questions or elec",
        ["Norte"], {"Red", "Blue", "Others"},
    ),
    "an unknown degree of a rating": (
        "Superb,Good,Bad,Dire,Unsure", [20, 27, 16, 31, 6], {}, "more degrees",
        ["approval, or", "disapproval, or"], {"approve", "disapprove"},
    ),
    "a scale in an unknown language": (
        "Labai gerai,Gana gerai,Gana blogai,Labai blogai", [20, 27, 20, 33], {}, "like the degrees",
        ["approval, or"] * 2 + ["disapproval, or"] * 2, {"approve", "disapprove"},
    ),
    "a scale of amounts": (
        "A lot,Some,Not much,None at all", [20, 30, 30, 20], {}, "like the degrees",
        ["approval, or"] * 2 + ["disapproval, or"], {"approve", "disapprove"},
    ),
    "a lone column": ("Ash", [46], {}, "only column", ["approval"], {"approve"}),
    "too few of the answers": (
        "Red,Blue,Green", [25, 20, 10], {}, "usually add to 55", ["a party"] * 3,
        {"Red", "Blue", "Green", "Others or undecided"},
    ),
    "initials that may be a party's": (
        "Red,Blue,Green,DK,Others", [40, 35, 12, 6, 7], {}, "stands among the parties",
        ["a party"], {"Red", "Blue", "Green", "DK", "Others"},
    ),
    "regions under an unknown label": (
        "Zona,Red,Blue,Others", [45, 45, 10], {"row": regions}, "different questions or elec",
        ["Norte"], {"Red", "Blue", "Others"},
    ),
    "leaders under an unknown label": (
        "Kto,Approve,Disapprove", [45, 45], {"row": leaders}, "different questions or elec",
        ["people"], {"approve", "disapprove"},
    ),
    "two columns that could name the firm": (
        "Red,Blue", [52, 48], {"details": "Kelt,Lap,Kutato,Minta", "row": clients},
        "could name the polling firm", ["Kutato"], {"Red", "Blue"},
    ),
}  # fmt: skip


@pytest.mark.parametrize("kind", KINDS)
def test_with_nobody_to_ask_the_doubt_is_written_down(propose, table, kind):
    header, shares, more, doubt, *_ = KINDS[kind]
    proposed = propose(table(header, shares, **more))
    assert doubt in " ".join(proposed.tracker.unsettled)
    assert "# unsure" in proposed.config.read_text(encoding="utf-8")


@pytest.mark.parametrize("kind", KINDS)
def test_an_answer_settles_the_doubt(propose, table, kind):
    header, shares, more, _, replies, answers = KINDS[kind]
    person = Person(*replies)
    proposed = propose(table(header, shares, **more), person=person)
    assert (proposed.tracker.unsettled, person.replies) == ((), [])
    assert set(proposed.used["answer"]) == answers
    assert set(proposed.used["pollster"]) == {"Acme", "Borealis", "Corvid"}


def test_a_doubt_that_is_put_off_stays_in_the_config(propose):
    assert propose(CASES / "regions-as-parties.csv", person=Person(None)).tracker.unsettled


@pytest.mark.parametrize(
    ("date", "reply", "day"),
    [("03/05/2026", "month-first", "2026-03-05"), ("3 May", "2025", "2025-05-03")],
)
def test_dates_that_need_a_setting_are_asked_about(propose, date, reply, day):
    proposed = propose(f"Date,Red,Blue\n{date},52,48\n", person=Person(reply))
    assert not proposed.doubts
    assert {(f"{poll.end:%F}", poll.pollster) for poll in proposed.used.itertuples()} == {
        (day, "Dune")
    }


def test_no_answer_makes_a_reading_sound_while_it_holds_most_rows(propose, table):
    future = table("Red,Blue", [52, 48]).replace("2026-", "2028-")
    assert "24 held" in propose(future, person=Person("a party", "a party")).doubts


def test_questions_that_nothing_tells_apart_scatter_too_much(propose, table):
    def unlabelled(*cells):
        return [row[:3] + row[4:] for row in regions(*cells)]

    assert "usually moves" in propose(table("Red,Blue,Others", [45, 45, 10], row=unlabelled)).doubts


@pytest.mark.parametrize(
    ("header", "cells", "doubt"),
    [
        ("Men,Women", lambda n, red: [red, red + 2], "rise and fall together"),
        ("Red,Blue,Green,Gold", lambda n, red: [63, 49, 22 + n % 2, 15], "stand beside others"),
        ("Red,Blue", lambda n, red: [50 + n * 0.31, 50 - n * 0.31], "as an average's do"),
        ("A,B,C,D,E", lambda n, red: [33 + n % 3, 28 - n % 3, 20, 12, 8], "as seats would"),
        ("A,B,C,D,E", lambda n, red: [33 + n % 3, 28 - n % 3, 20, 12, 7], "as seats would"),
    ],
    ids=["groups", "seats", "a weekly average", "a house of 101", "a house of 100"],
)
def test_figures_that_add_up_by_chance_are_doubted(propose, table, header, cells, doubt):
    def row(number, day, firm, size, red):
        return [[day, *(round(cell, 2) for cell in cells(number, red))]]

    assert doubt in propose(table(header, [49], details="Date", row=row)).doubts


def test_an_empty_column_of_firms_is_doubted(propose):
    text = "Date,Pollster,Red,Blue\n3 May 2026,,52,48\n4 May 2026,,51,49\n"
    assert "The column 'Pollster' is empty" in propose(text).doubts


def test_a_partner_that_few_polls_give_apart_is_doubted(propose, table):
    def row(number, day, firm, size, red, pink, *rest):
        parts = [red, pink] if number % 4 == 0 else [round(red + pink, 1), 0]
        return [[day, firm, size, *parts, *rest]]

    text = table("Red,Pink,Blue,Green,Others", [33, 5, 30, 19, 13], polls=8, row=row)
    assert "the two were added up" in propose(text).doubts


def test_a_partner_is_told_by_the_others_where_its_senior_is_noisy(propose):
    shares = [(33, 4, 38), (41, "", 34), (30, 4, 41), (36, 4, 35), (34, "", 41), (32, 4, 39)] * 2
    rows = (
        f"2026-03-{13 + day},Acme,1000,{red},{pink},{blue},15,10\n"
        for day, (red, pink, blue) in enumerate(shares)
    )
    proposed = propose("Date,Firm,Sample,Red,Pink,Blue,Green,Others\n" + "".join(rows))
    assert "the two were added up" in proposed.doubts
    assert "not 100" not in proposed.doubts
    assert proposed.shares()["votes.Red/Pink"] == 36


@pytest.mark.parametrize("shares", [[44, 33, 16, 7], [40, 30, 13, 5]])
def test_the_last_answers_are_doubted_in_a_language_that_is_not_known(propose, table, shares):
    text = table("Nyekundu,Bluu,Kijani,Wengine", shares, details="Tarehe,Kampuni,Sampuli")
    assert "'Wengine' were taken for a party's" in propose(text).doubts


def test_a_weekly_average_in_whole_numbers_is_doubted(propose):
    reds = [38, 38, 39, 39, 38, 37, 37, 37, 38, 39, 40, 40, 39, 39, 39, 38]
    days = (dt.date(2026, 1, 4) + dt.timedelta(weeks=week) for week in range(len(reds)))
    rows = (f"{day},Trend,{red},{72 - red},16,12\n" for day, red in zip(days, reds, strict=True))
    proposed = propose("Date,Source,Red,Blue,Green,Others\n" + "".join(rows))
    assert "as an average's do" in proposed.doubts


def test_daily_figures_that_nobody_rounded_are_an_average(propose):
    rows = (f"2026-03-{day},{46 + day % 5 / 0.7},{44 - day % 3 / 0.7}\n" for day in range(13, 25))
    assert "as an average's do" in propose("Date,Ash,Birch\n" + "".join(rows)).doubts


@pytest.mark.parametrize(
    ("header", "shares", "edits", "answers"),
    [
        (
            "Silva,Souza,VBN", [51, 41, 8],
            {'"primary"': '"two-party"', ', "VBN", "Others"': "", "votes.VBN": "#"},
            {"Silva", "Souza"},
        ),
        (
            "Ash", [46],
            {'model = "two-party"': 'model = "popularity"', "answers =": "#", "p.Ash": "p.approve"},
            {"approve"},
        ),
    ],
)  # fmt: skip
def test_the_remedy_that_a_doubt_names_works(propose, table, header, shares, edits, answers):
    proposed = propose(table(header, shares))
    text = proposed.config.read_text(encoding="utf-8")
    for before, after in edits.items():
        text = text.replace(before, after)
    proposed.config.write_text(text, encoding="utf-8")
    assert (set(proposed.used["answer"]), proposed.used["poll"].nunique()) == (answers, 24)


def test_an_unsure_init_exits_1_and_no_run_publishes(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert execute(["init", "--from", str(CASES / "regions-as-parties.csv")]) == 1
    said = capsys.readouterr().err
    assert "'North' was taken" in said
    assert "reporter run" not in said
    assert execute(["ingest"]) == 0
    assert execute(["run", "--now"]) == 1
    assert not (tmp_path / "site").exists()


def at_a_terminal(folder, typed, *arguments):
    ours, theirs = pty.openpty()
    os.write(ours, typed.encode())
    command = [sys.executable, "-m", "reporter", "init", *arguments, str(folder)]
    status = subprocess.call(command, stdin=theirs, stdout=theirs, stderr=theirs, timeout=60)
    screen = os.read(ours, 100_000).decode()
    os.close(ours)
    os.close(theirs)
    return status, screen


def test_at_a_terminal_it_shows_rows_and_asks(tmp_path):
    file = str(CASES / "regions-as-parties.csv")
    status, screen = at_a_terminal(tmp_path, "nine\n3\n", "--from", file)
    assert status == 0
    assert "2026-01-08" in screen
    assert "3. East" in screen
    assert load_tracker(tmp_path).sources[0].columns.share == ("East",)


def test_at_a_terminal_a_tracker_on_wikipedia_asks_for_a_contact(tmp_path):
    assert at_a_terminal(tmp_path, "me@example.org\n", "uk")[0] == 0
    assert load_tracker(tmp_path).contact == "me@example.org"


@pytest.mark.parametrize(
    ("arguments", "words", "said"),
    [
        (["uk"], "contact =", True),
        (["uk", "--contact", "me@example.org"], "contact =", False),
        (["sweden"], "contact =", False),
        (["france"], "June 2022", True),
    ],
)
def test_what_a_built_in_tracker_says(tmp_path, monkeypatch, capsys, arguments, words, said):
    monkeypatch.chdir(tmp_path)
    assert execute(["init", *arguments]) == 0
    assert (words in capsys.readouterr().err) == said
