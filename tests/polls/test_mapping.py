"""Slips in a config that was written or edited by hand."""

import datetime as dt

import pytest

from reporter.polls.load import load_polls, since_start

POLLS = """Date,Firm,n,Red,Blue,Green,Gold
3 May 2026,Acme,1014,44,40,12,2
3 May 2026,Acme,1050,41,43,13,
"""


def configure(desk, answers, more="", **columns):
    mapped = "".join(f"votes.{answer} = {labels!r}\n" for answer, labels in columns.items())
    desk.write_config(
        f'title = "T"\n[series.votes]\nmodel = "primary"\nanswers = {answers.split()}\n{more}\n'
        '[[sources]]\npath = "polls.csv"\n[sources.columns]\ndate = "Date"\npollster = "Firm"\n'
        f'sample_size = "n"\nvotes.Red = "Red"\nvotes.Blue = "Blue"\n{mapped}'
    )


def test_a_party_that_is_listed_last_takes_in_no_other(desk):
    configure(desk, "Red Blue Green", Green="Green")
    assert "take in 'Gold'. If it is a party, add \"Others\"" in desk.ingest(POLLS).error


def test_a_party_that_is_listed_last_is_remarked_on(desk):
    configure(desk, "Red Blue Green Gold", Green="Green", Gold="Gold")
    assert "votes.Gold is the last answer" in desk.ingest(POLLS).notes[0]


@pytest.mark.parametrize("rest", [{"Minor": "Green"}, {"Wengine": ["Green", "Gold"]}])
def test_a_remainder_may_have_any_name(desk, rest):
    configure(desk, f"Red Blue {next(iter(rest))}", **rest)
    assert desk.ingest(POLLS).error == ""
    assert list(desk.used("votes", "printed")[-1].values()) == [44, 40, 14]


def test_an_answer_whose_column_was_not_mapped_is_refused(desk):
    configure(desk, "Red Blue Green Gold Others", Green="Green")
    assert "add votes.'Gold' = 'Gold'" in desk.ingest(POLLS).error


def test_an_answer_that_has_no_column_is_remarked_on(desk):
    configure(desk, "Red Blue Green Teal Others", Green="Green")
    assert "No source maps votes.Teal, so it has no polls." in desk.ingest(POLLS).notes


def test_samples_that_were_not_mapped_are_remarked_on(desk):
    desk.read("Date,Firm,n,Red,Blue\n3 May 2026,Acme,900,52,48\n")
    assert "If 'n' has them" in desk.reports[0].notes[0]


def test_two_sides_that_fall_short_ask_for_the_undecided(desk):
    desk.read("Date,Firm,Red,Blue,Unsure\n3 May 2026,Acme,32,35,33\n")
    assert "map their column as undecided" in desk.reasons()[0]


def test_two_samples_are_no_scenarios_for_a_small_party_that_one_omits(desk):
    configure(desk, "Red Blue Green Others", Green="Green")
    desk.ingest(POLLS)
    assert len(desk.used("votes")) == 2


def test_the_polls_since_a_start_can_be_taken_from_the_whole(desk):
    configure(desk, "Red Blue Green Others", "start = 2026-05-03", Green="Green")
    desk.ingest(POLLS.replace("3 May", "2 May", 1) + "soon,Acme,900,41,43,13,\n")
    recent = since_start(desk.tracker, load_polls(desk.tracker, desk.db, whole=True))
    assert recent.equals(desk.polls())
    assert set(recent["status"]) == {"used", "held"}
    assert set(recent["end"].dropna().dt.date) == {dt.date(2026, 5, 3)}


def test_a_margin_of_error_is_no_part_of_the_remainder(desk):
    configure(desk, "Red Blue Others", Others="Outros")
    desk.ingest("Date,Firm,n,Red,Blue,Outros,Indecisos,Margem\n3 May 2026,Acme,900,40,34,6,20,2\n")
    assert desk.used("votes", "printed") == [{"Red": 40, "Blue": 34, "Others": 6}]
