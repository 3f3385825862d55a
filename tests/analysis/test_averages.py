from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reporter.analysis import averages
from reporter.analysis.scorecard import beyond_chance, recent_polls, score_rows
from reporter.config import Series
from reporter.polls.table import middle
from tests.analysis.inputs import TWO_PARTY, ago, as_table, drawn, poll, steady


def days(*numbers):
    return pd.Timestamp("2026-01-01") + pd.to_timedelta(numbers, unit="D")


def test_the_plain_average_holds_thirty_days_and_no_more():
    found = averages.average(pd.Series([50.0, 54.0], days(0, 10)), days(0, 29, 30, 40))
    np.testing.assert_array_equal(found, [50, 52, 54, np.nan])


def test_a_polls_weight_halves_in_fourteen_days():
    found = averages.exponential(pd.Series([50.0, 53.0], days(0, 14)), days(13, 14, 90))
    assert found == pytest.approx([50, 52, 52])


def test_hendersons_weights_are_the_published_ones():
    weights = averages.henderson_weights(13)
    assert weights[:7].round(3).tolist() == [-0.019, -0.028, 0, 0.065, 0.147, 0.214, 0.24]
    last = averages.end_weights(weights, 7)
    assert last.round(3).tolist() == [-0.092, -0.058, 0.012, 0.12, 0.244, 0.353, 0.421]


def test_lowess_follows_a_line_past_an_outlier():
    numbers = np.arange(0, 300, 5)
    shares = pd.Series(40 + numbers / 30 + 0.2 * (-1) ** numbers, days(*numbers))
    shares.iloc[30] += 20
    assert averages.lowess(shares, days(150, 295)) == pytest.approx([45, 49.83], abs=0.1)


def test_lowess_agrees_with_statsmodels():
    """The figures are from its version 0.15, with `frac=0.5` and `it=2`."""
    dates = days(0, 9, 21, 26, 44, 60, 63, 85, 101, 118, 140, 147, 170, 196, 210, 240)
    shares = [50, 52, 49, 51, 53, 61, 52, 54, 51, 50, 48, 49, 47, 48, 46, 47]
    smooth = averages.lowess(pd.Series(shares, dates, float), dates[::5])
    assert smooth == pytest.approx([50.253, 52.459, 48.848, 46.576], abs=0.001)


@given(st.lists(st.tuples(st.integers(0, 400), st.integers(45, 55)), min_size=1, max_size=30))
def test_any_polls_give_a_sane_last_value(polls):
    numbers, shares = zip(*sorted(polls), strict=True)
    for smooth in averages.AVERAGES.values():
        (last,) = smooth(pd.Series(shares, days(*numbers), float), days(numbers[-1]))
        assert 35 < last < 65


def test_averages_start_afresh_with_each_leader():
    terms = [{"leader": "A", "start": ago(99)}, {"leader": "B", "start": ago(6)}]
    fit = drawn({"model": "popularity", "terms": terms}, dict.fromkeys((10, 6, 0), (40, 40)))
    polls = pd.DataFrame({"day": pd.to_datetime([ago(10), ago(5)]), "share": [30.0, 60.0]})
    fit.polls = polls.assign(answer="approve")
    assert set(averages.moving_averages(fit, "approve").values()) == {(30, None, 60)}


def score(polls, model):
    row = {"origin": pd.Timestamp(ago(20)), "poll": "next", "answer": "Red", "observed": 54.0}
    row["date"] = pd.Timestamp(ago(5))
    rows = pd.DataFrame([
        row | {"method": "model", "predicted": model, "lower80": model - 1, "upper80": model + 1},
        row | {"method": "average", "predicted": 52.0},
        row | {"method": "model", "predicted": 0.0, "poll": "no average to compare with"},
    ])  # fmt: skip
    table = as_table("tpp", polls)
    fit = SimpleNamespace(series=Series(**TWO_PARTY), polls=table.assign(day=middle(table)))
    return score_rows(rows, fit)


def test_the_scorecard_says_when_the_model_loses():
    flat = [poll(back, "A", 52) for back in range(20, 200, 7)]
    cards = [score(flat, model) for model in (53.5, 52.0, 50.0)]
    assert [card.verdict for card in cards] == ["best", "tied", "beaten"]
    assert [card.coverage for card in cards] == [100, 0, 0]
    last = cards[2].scores[-1]
    assert (last.method, last.error, last.ratio, cards[2].polls) == ("model", 4, 2, 1)


def test_no_average_sees_a_poll_that_ended_after_the_origin():
    known = [each for each in steady() if each.end <= ago(20)]
    later = [poll(0, "A", 90), poll(19, "B", 90, start=ago(30))]
    assert score([*known, *later], 53) == score(known, 53)


def test_a_margin_is_judged_by_months_and_not_by_polls():
    origins = pd.Series([1, 2, 3, 4]).repeat(50).reset_index(drop=True)
    steady, lucky = ({1: 0.4, 2: 0.5, 3: 0.6, 4: last} for last in (0.5, -0.5))
    assert beyond_chance(origins.map(steady), origins)
    assert not beyond_chance(origins.map(lucky), origins)
    assert not beyond_chance(origins.map(steady)[:50], origins[:50])


def test_the_scorecard_cuts_only_a_long_history_and_only_at_a_new_year():
    def first_year(days, origin):
        kept = recent_polls(as_table("tpp", steady(days)), pd.Timestamp(origin))
        return kept["end"].min().date()

    assert first_year(900, "2025-05-01") == ago(900)
    early, late = first_year(3000, "2025-02-01"), first_year(3000, "2025-05-01")
    assert early == late
    assert (late.year, late.month) == (2022, 1)
