from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reporter.analysis import leads
from reporter.analysis import standings as analysis
from reporter.analysis.draws import levels_on
from reporter.analysis.estimates import derived_trend, estimates, trend
from reporter.analysis.figures import to_hundred
from reporter.analysis.leaders import terms
from reporter.analysis.previous import Previous
from reporter.config import Series
from tests.analysis.inputs import DAY, PRIMARY, TWO_PARTY, ago, as_table, drawn

NO_POLLS = as_table("tpp", [])
CHOICE = {"model": "choice", "answers": ["Yes", "No"]}


def standings(fit, cutoff, previous):
    return analysis.standings(fit, trend(fit, NO_POLLS), cutoff, previous)


def order(fit):
    return leads.order(fit, NO_POLLS)


def red(before, now, previous=None, cutoff=DAY, **spread):
    levels = {60: (before, 100 - before), 20: (before, 100 - before), 0: (now, 100 - now)}
    return standings(drawn(TWO_PARTY, levels, **spread), cutoff, previous)["Red"]


def last_edition(days_ago, day, series=TWO_PARTY):
    """An edition that printed 52.4 for the first answer."""
    question = Series(**series).question
    printed = {question.answers[0]: SimpleNamespace(level=SimpleNamespace(mean=52.4))}
    report = SimpleNamespace(day=ago(day), question=question, standings=printed)
    return Previous(ago(days_ago), report, None)


def leaders(*starts):
    return {
        "model": "popularity",
        "terms": [{"leader": f"L{n}", "start": ago(start)} for n, start in enumerate(starts)],
    }


@pytest.mark.parametrize(
    ("now", "verdict"),
    [(51.2, "up"), (50.8, "probably-up"), (50.4, "unclear"), (50, "unclear"),
     (49.2, "probably-down"), (48.8, "down")],
)  # fmt: skip
def test_the_verdict_follows_the_chance_of_a_rise(now, verdict):
    assert red(50, now).verdict == verdict


def test_a_change_can_be_clear_though_the_levels_overlap():
    standing = red(50, 51.2, sd=3)
    assert standing.level.lower < 46
    assert (standing.change.points.lower, standing.change.points.upper) == (0.2, 2.2)
    assert standing.change.chance_up == 99


def test_a_change_is_the_difference_of_the_printed_levels():
    standing = red(50.04, 50.26)
    assert (standing.change.before, standing.level.mean) == (50.0, 50.3)
    assert standing.change.points.mean == 0.3


def test_a_sure_change_too_small_to_print_has_no_direction():
    standing = red(50.01, 50.04, walk=0.001)
    assert (standing.verdict, str(standing.change.points.mean)) == ("unclear", "0.0")


def test_a_monthly_edition_measures_from_where_the_last_one_ended():
    standing = red(52, 53, last_edition(31, 35))
    assert standing.change.since == standing.revised.day == ago(35)
    assert (standing.revised.printed, standing.revised.now) == (52.4, 52.0)


def test_a_weekly_edition_still_gives_the_change_over_a_month():
    standing = red(52, 53, last_edition(7, 10))
    assert (standing.change.since, standing.revised.day) == (ago(30), ago(10))
    assert standing.revised.now == 52.5


@pytest.mark.parametrize("cutoff", [ago(-30), ago(-100)])
def test_no_poll_since_the_last_edition_is_not_no_change(cutoff):
    standing = red(52, 52, last_edition(0, 0), cutoff)
    assert (standing.verdict, standing.change) == ("unpolled", None)


def test_less_than_a_month_of_polls_has_no_change():
    standing = standings(drawn(TWO_PARTY, {9: (50, 50), 0: (55, 45)}), DAY, None)["Red"]
    assert (standing.verdict, standing.change) == ("too-soon", None)


def test_another_contest_is_not_compared_with_the_last_edition():
    fit = drawn(TWO_PARTY | {"answers": ["Red", "Orange"]}, {60: (50, 50), 0: (55, 45)})
    assert standings(fit, DAY, last_edition(31, 35))["Red"].revised is None


def test_a_new_leader_is_never_up_on_the_last():
    fit = drawn(leaders(400, 12), {60: (30, 60), 14: (30, 60), 10: (50, 30), 0: (50, 30)})
    found = standings(fit, DAY, last_edition(31, 35, leaders(400)))
    assert {(s.verdict, s.change, s.revised) for s in found.values()} == {
        ("new-leader", None, None)
    }
    assert levels_on(fit, ago(11)) == {}


def test_net_and_no_answer_follow_from_the_printed_figures():
    levels = levels_on(drawn(leaders(400), {0: (41.26, 49.44)}), DAY)
    means = {answer: level.mean for answer, level in levels.items()}
    assert means == {"approve": 41.3, "disapprove": 49.4, "net": -8.1, "no_answer": 9.3}


def test_approval_alone_has_no_net():
    fit = drawn(leaders(400), {0: (41,)})
    assert (list(levels_on(fit, DAY)), order(fit)) == (["approve"], [])


def test_terms_are_compared_after_the_same_time_in_office():
    fit = drawn(leaders(400, 100), {400: (60, 30), 300: (50, 40), 101: (30, 60), 0: (45, 35)})
    first, second = terms(fit.polled([300, 0]))
    # Three months and eleven days are 102 days of the first term, which fell 0.1 a day.
    assert (first.same_month.mean, second.same_month.mean) == (49.8, 45)
    assert first.months == tuple(range(10))
    assert (first.approve[3], second.approve[-1], second.months[-1]) == (49.8, 45, 3)


@given(st.lists(st.floats(0.001, 1), min_size=2, max_size=12))
def test_rounded_shares_add_to_100_and_stay_close(weights):
    shares = 100 * np.array(weights) / sum(weights)
    rounded = np.array(list(to_hundred(dict(enumerate(shares))).values()))
    assert round(rounded.sum(), 6) == 100
    assert np.abs(rounded - shares).max() < 0.1001


def test_swings_are_from_the_last_result_and_add_to_nothing():
    elections = [
        {"date": ago(2000), "result": {"Red": 20, "Blue": 20, "Green": 20}},
        {"date": ago(400), "result": {"Red": 34.56, "Blue": 31.82, "Green": 12.2}},
    ]
    found = standings(drawn(PRIMARY | {"elections": elections}, {0: (33, 35, 12, 20)}), DAY, None)
    assert [s.result for s in found.values()] == [34.6, 31.8, 12.2, 21.4]
    assert [s.swing for s in found.values()] == [-1.6, 3.2, -0.2, -1.4]


def test_the_remainder_does_not_fall_when_a_party_is_first_counted_apart():
    levels = {60: (35, 35, np.nan, 30), 10: (35, 35, 12, 18), 0: (35, 35, 12, 18)}
    found = standings(drawn(PRIMARY, levels), DAY, None)
    assert [s.verdict for s in found.values()] == ["unclear", "unclear", "too-soon", "too-soon"]


def test_the_order_leaves_out_the_remainder_and_admits_a_tie():
    gaps = order(drawn(PRIMARY, {0: (24.99, 25.01, 10, 40)}))
    assert [(g.ahead, g.behind, g.points.mean, g.verdict) for g in gaps] == [
        ("Blue", "Red", 0.0, "too-close"),
        ("Red", "Green", 15.0, "clear"),
    ]
    assert 48 <= gaps[0].chance <= 52
    assert (gaps[0].close, gaps[1].close) == (("Red",), ())
    assert gaps[1].chance == 99


def test_a_swing_is_not_measured_from_an_election_after_the_polls():
    elections = [{"date": ago(back), "result": {"Red": x}} for back, x in ((400, 50), (-3, 58))]
    fit = drawn(TWO_PARTY | {"elections": elections}, {30: (52, 48), 0: (52, 48)})
    assert standings(fit, ago(-5), None)["Red"].swing == 2


def test_a_lead_that_an_ordinary_miss_would_erase_is_not_called():
    fit = drawn(TWO_PARTY, {30: (51.5, 48.5), 0: (51.5, 48.5)}, sd=0.3, walk=0.1)
    (gap,) = order(fit)
    assert (gap.points.mean, gap.in_polls.clear_of_zero, gap.verdict) == (3, True, "too-close")
    red = standings(fit, DAY, None)["Red"]
    assert red.vote.lower < 49 < 50.5 < red.level.lower
    tabled = estimates(fit, NO_POLLS).query("answer == 'Red'")["vote_upper"].iloc[-1]
    assert red.vote.upper == pytest.approx(tabled, abs=0.055)


def test_a_change_after_a_gap_is_measured_from_the_last_polled_day():
    levels = {240: (54, 46), 210: (54, 46), 30: (46, 54), 0: (45, 55)}
    fit = drawn(TWO_PARTY, levels).polled([240, 210, 12, 8, 0])
    for previous in (None, last_edition(205, 210)):
        found = standings(fit, DAY, previous)["Red"]
        assert (found.change.since, found.change.points.mean) == (ago(210), -9)


def test_a_gap_is_spanned_even_if_polling_resumed_over_a_month_ago():
    fit = drawn(TWO_PARTY, {210: (54, 46), 40: (45, 55), 0: (45, 55)}).polled([210, 40, 20, 0])
    assert standings(fit, DAY, last_edition(205, 210))["Red"].change.since == ago(210)
    assert standings(fit, DAY, last_edition(35, 40))["Red"].change.since == ago(40)


def test_a_choice_is_kept_as_printed_beside_no_answer_and_the_split():
    fit = drawn(CHOICE, {30: (27, 55), 0: (27.04, 54.96)})
    found = standings(fit, DAY, None)
    means = {answer: standing.level.mean for answer, standing in found.items()}
    assert means == {"Yes": 27, "No": 55, "no_answer": 18}
    assert {a: level.mean for a, level in analysis.decided(fit).items()} == {"Yes": 33, "No": 67}
    assert derived_trend(fit)["no_answer"].mean == (18, 18)
    (gap,) = order(fit)
    assert (gap.ahead, gap.verdict, gap.in_polls, found["Yes"].vote) == ("No", "clear", None, None)


def test_an_answer_that_left_has_an_end_and_no_standing():
    fit = drawn(PRIMARY, {60: (35, 35, 12, 18), 20: (35, 35, 11, 19), 0: (38, 37, np.nan, 25)})
    (left,) = analysis.ended(fit, trend(fit, NO_POLLS), None)
    assert (left.answer, left.day, left.level.mean) == ("Green", ago(20), 11)
    found = standings(fit, DAY, None)
    assert (list(found), found["Others"].change) == (["Red", "Blue", "Others"], None)


def test_a_two_sided_result_is_scaled_as_its_polls_are():
    elections = [{"date": ago(400), "result": {"Red": 48, "Blue": 46}}]
    found = standings(drawn(TWO_PARTY | {"elections": elections}, {0: (51.1, 48.9)}), DAY, None)
    assert [(s.result, s.swing) for s in found.values()] == [(51.1, 0), (48.9, 0)]


def test_a_result_that_omits_a_party_gives_it_and_the_remainder_no_swing():
    elections = [{"date": ago(400), "result": {"Red": 40, "Blue": 38, "Others": 22}}]
    found = standings(drawn(PRIMARY | {"elections": elections}, {0: (40, 38, 8, 14)}), DAY, None)
    assert [s.swing for s in found.values()] == [0, 0, None, None]
