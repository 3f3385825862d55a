"""Whole editions, on real fits of simulated polls."""

import datetime as dt

import pytest

from reporter.analysis import Part, build, fit_all
from reporter.config import load_tracker
from reporter.errors import ConfigError, TooFewPolls
from reporter.polls.ingest import ingest
from reporter.polls.load import load_polls
from reporter.starter import init_builtin
from reporter.store.database import connect
from tests.analysis.inputs import DAY, PRIMARY, TWO_PARTY, ago, edition, poll, published, steady

LATER = ago(-30)
NEW = [poll(-10, "A", 54), poll(-18, "B", 55), poll(-25, "C", 54)]


@pytest.fixture(scope="module")
def first():
    held = poll(3, "E", 345, status="held", reason="impossible", start=None, end=None)
    return published([held, *steady(), *NEW])


@pytest.fixture
def unscored(monkeypatch):
    """Skip the refits that a test does not look at."""
    monkeypatch.setattr(build, "backtests", lambda *_: [])
    monkeypatch.setattr(build, "without_firm", lambda *_: None)


def parts(moved):
    found = (moved.corrections, moved.new_polls, moved.settings, moved.recalculation)
    assert round(moved.printed + sum(found), 1) == moved.now
    return found


def test_a_first_edition_has_every_part_and_nothing_from_later(first):
    first = first.edition
    series = first.headline
    assert (series.day, first.newest, first.polls, first.firms) == (DAY, DAY, 34, 4)
    assert series.standings["Red"].level.lower < 52 < series.standings["Red"].level.upper
    assert len(series.new_polls) == 11
    assert all(abs(each.distance("Red")) < 4 for each in series.new_polls)
    assert [each.reason for each in series.set_aside] == ["impossible"]
    assert {house.house: house.polls for house in series.houses} == {"A": 9, "B": 9, "C": 8, "D": 8}
    assert {len(curve) for curve in series.averages.values()} == {len(series.dates)}
    assert series.methods.diagnostics.method == "fast"
    assert len(series.methods.predictions) == 34
    assert {len(h.path["Red"].mean) == len(h.dates) > 1 for h in series.houses} == {True}
    assert (first.scorecard.months, len(first.scorecard.scores)) == (2, 5)
    assert first.influence.firm.polls in (8, 9)
    assert (first.movement, first.doubts) == ({}, ())


def test_new_polls_alone_explain_a_routine_move(first, unscored):
    second = edition([*steady(), *NEW], LATER, previous=first)
    moved = second.movement["Red"]
    assert parts(moved) == (0, moved.total, 0, 0)
    assert (moved.total > 0.5, moved.polls_added) == (True, 3)
    assert parts(second.movement["Blue"])[1] == -moved.total
    assert [each.id for each in second.headline.new_polls] == [each.id for each in NEW[::-1]]


def test_corrections_new_polls_and_settings_add_up(first, unscored):
    polls = steady()
    polls[-2:] = [poll(3, "B", 48), polls[-1].model_copy(update={"status": "withdrawn"})]
    series = TWO_PARTY | {"step": 0.004, "title": "Not a setting of the model"}
    second = edition([*polls, *NEW], LATER, series, previous=first)
    moved = second.movement["Red"]
    corrections, new_polls, settings, recalculation = parts(moved)
    assert corrections < 0 < min(new_polls, settings)
    assert (recalculation, moved.polls_corrected, moved.polls_removed) == (0, 1, 1)
    assert moved.settings_changed == ("step",)
    assert second.headline.new_polls[-1].news == "corrected"


def test_a_firm_split_at_a_change_of_method_is_a_setting(first, unscored):
    polls = [
        each.model_copy(update={"house": "A, online"})
        if each.pollster == "A" and each.end > ago(20)
        else each
        for each in steady()
    ]
    moved = edition(polls, ago(-1), previous=first).movement["Red"]
    assert (moved.settings_changed, moved.polls_corrected) == (("polls.split",), 0)
    assert parts(moved) == (0, 0, moved.total, 0)


def test_an_ordinary_outlier_is_singled_out_and_published(first, unscored):
    second = edition([*steady(), poll(-2, "A", 56.5)], ago(-3), previous=first)
    singled = second.influence.poll
    assert (singled.pollster, singled.end, singled.verdict) == ("A", ago(-2), "unusual")
    level = second.headline.standings["Red"].level
    assert singled.shift == round(singled.levels["Red"].mean - level.mean, 1) < 0
    assert second.doubts == ()


def test_a_first_edition_doubts_only_its_last_month(unscored):
    polls = [poll(70, "A", 65), *steady(), poll(1, "B", 39)]
    assert [doubt.polls for doubt in edition(polls).doubts] == [(polls[-1].id,)]


def test_a_series_without_polls_and_a_fresh_break_are_stated(unscored):
    series = {"votes": PRIMARY, "tpp": TWO_PARTY | {"breaks": [ago(-1), ago(-9)]}}
    found = edition({"tpp": steady()}, ago(-2), series)
    assert (found.headline.state, found.influence.poll) == ("too-few-polls", None)
    assert [(each.date, each.polled) for each in found.series["tpp"].breaks] == [(ago(-1), False)]


def test_a_primary_headline_names_the_party_that_surprised(unscored):
    def votes(days_ago, green):
        shares = {"Red": 36, "Blue": 38, "Green": green, "Others": 26 - green}
        return poll(days_ago, "ABC"[days_ago % 3], shares)

    found = edition(
        [votes(back, 15 if back == 4 else 12) for back in range(60, -1, -4)], DAY, PRIMARY
    )
    assert round(sum(s.level.mean for s in found.headline.standings.values()), 1) == 100
    assert (found.influence.poll.end, found.influence.poll.answer) == (ago(4), "Green")
    assert found.headline.averages["average"][-1] == 38  # the largest party, though listed second


def test_a_new_leader_has_no_estimate_until_polled(unscored):
    terms = [{"leader": "Archer", "start": ago(90)}, {"leader": "Brook", "start": ago(-2)}]
    polls = [
        poll(back, "AB"[back % 2], {"approve": 40 + back % 3, "disapprove": 50}, leader="Archer")
        for back in range(70, -1, -5)
    ]
    found = edition(polls, ago(-5), {"model": "popularity", "terms": terms})
    series = found.headline
    assert (series.state, series.leader, series.standings) == ("unpolled-leader", "Brook", {})
    assert [(term.polls, term.same_month) for term in series.terms] == [(15, None), (0, None)]
    assert series.trend["approve"].mean[-1] < series.trend["disapprove"].mean[-1]
    assert (found.influence.poll, found.influence.firm) == (None, None)


def test_failed_diagnostics_make_a_draft(unscored, monkeypatch):
    monkeypatch.setattr("reporter.models.inference.diagnostics.LEAST_ESS", 10**6)
    found = edition(steady(12))
    assert [(doubt.kind, doubt.series) for doubt in found.doubts] == [("diagnostics", "tpp")]
    assert "effective draws" in found.doubts[0].message


def test_one_poll_gives_an_estimate_and_nothing_more():
    found = edition([poll(0, "A", 52)])
    assert found.headline.standings["Red"].verdict == "too-soon"
    assert (found.influence.firm, found.scorecard, found.doubts) == (None, None, ())
    assert found.influence.poll is None


def test_no_polls_at_all_is_an_error():
    with pytest.raises(TooFewPolls):
        edition(steady(), ago(500))


def test_the_ipsos_poll_of_august_2018_is_singled_out(tmp_path, unscored):
    day = dt.date(2018, 8, 18)
    tracker = load_tracker(init_builtin("australia", tmp_path, live=False).parent)
    tpp = tracker.series["tpp"].model_copy(update={"start": dt.date(2016, 7, 2)})
    tracker = tracker.model_copy(update={"series": tracker.series | {"tpp": tpp}})
    db = connect(tmp_path)
    ingest(tracker, db, today=dt.date(2027, 1, 1), offline=True)
    polls = load_polls(tracker, db, day)
    tracker = tracker.model_copy(update={"series": {"tpp": tpp}})
    found = build.build_edition(tracker, polls, date=day, made=dt.datetime.now(dt.UTC))

    singled = found.influence.poll
    assert (singled.pollster, singled.end) == ("Ipsos", dt.date(2018, 8, 17))
    assert (singled.share, singled.shift < 0, found.doubts) == (55, True, ())
    printed = fit_all(tracker, polls, day)[Part("tpp")].estimates().round({"mean": 2})
    assert [row["mean"] for row in found.estimate_rows()] == printed["mean"].tolist()


def test_a_named_poll_is_left_out_of_the_implied_figure_too(unscored, two_cores):
    def votes(each):
        red = each.shares["Red"] - 16
        shares = {"Red": red, "Blue": 76 - red, "Green": 12, "Others": 12}
        return each.model_copy(update={"shares": shares})

    polls = [*steady(), poll(1, "C", 56)]
    elections = [{"date": ago(900), "flows": {"Green": 80, "Others": 50}}]
    series = {
        "tpp": TWO_PARTY | {"without": [{"pollster": "c", "date": ago(1)}]},
        "votes": PRIMARY | {"elections": elections},
    }
    (named,) = edition({"tpp": polls, "votes": map(votes, polls)}, DAY, series).influence.named
    assert (named.id, named.implied.side) == (polls[-1].id, "Red")
    assert max(named.shift, named.implied.shift) < 0


def test_a_named_poll_that_does_not_exist_is_an_error(unscored):
    with pytest.raises(ConfigError, match="Z has no poll in the field"):
        edition(steady(), DAY, TWO_PARTY | {"without": [{"pollster": "Z", "date": ago(9)}]})


def test_a_verdict_that_one_poll_turned_names_that_poll(unscored):
    before = published(steady(red=52.5), DAY)
    swapped = poll(-6, "A", 48)
    after = edition([*steady(red=52.5), swapped], ago(-7), previous=before)
    verdicts = [each.headline.order[0].verdict for each in (before.edition, after)]
    assert verdicts == ["probable", "too-close"]
    assert (after.influence.hinge.id, after.influence.hinge.verdict) == (swapped.id, "lead")
