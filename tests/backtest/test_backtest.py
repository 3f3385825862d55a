import numpy as np
import pandas as pd
import pytest

from reporter.backtest import backtest, origins, score
from reporter.backtest.scores import crps
from tests.models.simulate import TWO_PARTY, changed, date, sides, simulate, table

PREDICTIONS = ["origin", "poll", "answer", "method", "predicted", "lower80", "upper80"]


@pytest.fixture(scope="module")
def polls():
    return simulate(TWO_PARTY, seed=4, days=150, polls=60, lean=0.08)[0]


@pytest.fixture(scope="module")
def result(polls):
    return backtest("s", TWO_PARTY, table(polls))


def test_every_later_poll_is_predicted_by_each_method(polls, result):
    assert result["origin"].dt.is_month_end.all()
    assert (result["date"] - result["origin"]).dt.days.between(1, 31).all()
    assert len(result) == 3 * 2 * sum(day >= 31 for day, *_ in polls)


def test_the_average_is_the_plain_mean_of_thirty_days(polls, result):
    march = result.query("method == 'average' and answer == 'Red' and origin == '2020-02-29'")
    recent = [shares["Red"] for day, _, shares in polls if 29 < day <= 59]
    assert march["predicted"].to_numpy() == pytest.approx(np.mean(recent))


def test_knowing_house_effects_beats_the_average(result):
    scores = score(result).query("answer == 'Red'").set_index("method")
    assert scores.loc["model", "ratio"] < 0.9
    assert 65 < scores.loc["model", "coverage"] < 95
    assert scores.loc["average", "ratio"] == 1


def test_nothing_later_can_change_an_earlier_prediction(polls, result, tmp_path, monkeypatch):
    monkeypatch.setenv("REPORTER_CACHE_DIR", str(tmp_path))  # so that it is really fitted again
    altered = [(day, firm, sides(30) if day > 59 else shares) for day, firm, shares in polls]
    altered += [(day, "Newcomer", sides(70)) for day in range(95, 150, 5)]
    election = {"date": date(90), "result": {"Red": 20}}
    series = changed(TWO_PARTY, breaks=[date(65)], elections=[election], anchor=True)
    again = backtest("s", series, table(altered), end=date(59))
    earlier = result[result["origin"] <= pd.Timestamp(date(59))]
    assert len(earlier) > 100
    pd.testing.assert_frame_equal(again[PREDICTIONS], earlier[PREDICTIONS])


def test_a_rerun_fits_only_the_new_month(polls, result, monkeypatch, tmp_path):
    log, fit_rows = tmp_path / "fitted", origins.fit_rows

    def logged(name, series, *arguments, **options):
        with log.open("a") as file:  # a file, since months are fitted in other processes
            print(series.preset, file=file)
        return fit_rows(name, series, *arguments, **options)

    monkeypatch.setattr(origins, "fit_rows", logged)
    longer = backtest("s", TWO_PARTY, table([*polls, (160, "Firm 0", sides(50))]))
    assert len(longer) == len(result) + 6
    assert sorted(log.read_text().split()) == ["default", "published"]


def test_crps_of_a_normal_forecast():
    draws = np.random.default_rng(0).normal(size=(200_000, 2))
    assert crps(draws, np.array([0, 2])) == pytest.approx([0.2337, 1.4528], abs=0.005)


def test_too_short_a_series_has_an_empty_backtest(polls):
    assert score(backtest("s", TWO_PARTY, table(polls[:3]))).empty
