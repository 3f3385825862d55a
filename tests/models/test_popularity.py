import numpy as np
import pandas as pd
import pytest

from reporter.errors import ConfigError
from reporter.models import fit_series
from tests.models.simulate import POPULARITY, against, changed, date, level, refit, simulate, table

TERMS = [{"leader": "Ash", "start": date(0)}, {"leader": "Elm", "start": date(200)}]
TWO_TERMS = changed(POPULARITY, terms=TERMS)


def flat(days, approve, **more):
    return [
        (day, "AB"[n % 2], {"approve": approve + n % 3 - 1} | more) for n, day in enumerate(days)
    ]


def test_it_recovers_the_truth():
    polls, truth, leans = simulate(POPULARITY, seed=1, step=0.012, lean=0.08)
    fitted = fit_series("s", POPULARITY, table(polls))
    scored = against(fitted, truth)
    assert fitted.diagnostics.passed
    assert scored["error"].abs().mean() < 0.9
    assert scored["holds"].mean() > 0.88
    assert (fitted.house_effect.mean("sample").to_pandas() - leans).abs().max(axis=None) < 1
    assert np.allclose(fitted.house_effect.sum("house"), 0, atol=1e-4)


def test_a_poll_that_the_next_takes_back_leaves_no_spike_though_an_old_one_was_near_it():
    falling = [(day, "ABC"[n % 3], {"approve": 60}) for n, day in enumerate(range(0, 300, 20))]
    later = [(300 + 20 * n, "ABC"[n % 3], {"approve": max(58 - 4 * n, 50)}) for n in range(8)]
    odd = (285, "A", {"approve": 47})
    calm, shaken = (refit(POPULARITY, falling + later + more) for more in ([], [odd]))
    assert level(shaken, "approve", 285).mean() == pytest.approx(
        level(calm, "approve", 285).mean(), abs=1
    )


def test_approval_and_disapproval_never_pass_100():
    polls = table(flat(range(0, 100, 5), 50, disapprove=50))
    support = refit(POPULARITY, polls).support
    assert 99 < support.sum("answer").max() <= 100.001


def test_each_term_has_its_own_walk_and_approval_may_stand_alone():
    polls = table(flat(range(0, 200, 10), 30) + flat(range(210, 300, 10), 60))
    fitted = refit(TWO_TERMS, polls)
    assert list(fitted.support["answer"]) == ["approve"]
    assert level(fitted, "approve", 199).mean() == pytest.approx(30, abs=1.5)
    assert level(fitted, "approve", 210).mean() == pytest.approx(60, abs=1.5)
    new = fitted.support.sel(date=fitted.support["leader"] == "Elm")
    assert new["date"][0] == np.datetime64(date(210))


def test_leaders_and_time_in_office_have_effects_of_their_own():
    def honeymoon(start, approve):
        days = range(0, 200, 5)
        return [
            (start + d, "AB"[d % 2], {"approve": approve + 12 * np.exp(-d / 180)}) for d in days
        ]

    fitted = refit(TWO_TERMS, honeymoon(0, 30) + honeymoon(200, 50))
    leaders = fitted.leader_effect().mean("sample").to_pandas()
    assert leaders["Elm"] - leaders["Ash"] == pytest.approx(20, abs=2)
    first, sixth = fitted.office_effect([0, 6]).mean("sample")
    assert first - sixth == pytest.approx(7.6, abs=2)
    assert not refit(POPULARITY, honeymoon(0, 30)).office_effect([0, 6]).size


def test_a_leader_with_no_poll_has_no_estimate():
    fitted = refit(TWO_TERMS, flat(range(0, 200, 10), 30))
    assert set(fitted.support["leader"].to_numpy()) == {"Ash"}
    assert np.isnan(fitted.predict(table(flat([220], 60)))).all()


def test_a_poll_across_a_handover_goes_to_the_leader_whom_it_names():
    polls = table(flat(range(0, 190, 10), 30) + flat([201], 30) + flat(range(210, 300, 10), 60))
    across = polls["end"] == pd.Timestamp(date(201))
    polls.loc[across, "leader"] = "Ash"
    fitted = refit(TWO_TERMS, polls)
    assert fitted.polls["day"][fitted.polls["leader"] == "Ash"].item().date() == date(199)


def test_two_leaders_at_once_need_terms():
    polls = table(flat(range(0, 200, 10), 30))
    polls["leader"] = polls["pollster"].map({"A": "Ash", "B": "Elm"})
    with pytest.raises(ConfigError, match="Ash and Elm at the same time"):
        fit_series("s", POPULARITY, polls)


def test_a_firms_methods_are_separate_houses():
    polls = table([(day, "A", {"approve": 40 + 6 * (day % 2)}) for day in range(0, 200, 5)])
    polls["method"] = np.where(polls["share"] > 43, "phone", "online")
    fitted = refit(POPULARITY, polls)
    assert fitted.houses.loc["A (phone)", ["pollster", "method"]].tolist() == ["A", "phone"]
    effects = fitted.house_effect.mean("sample").to_pandas()
    assert effects["approve"].to_dict() == pytest.approx(
        {"A (online)": -3, "A (phone)": 3}, abs=0.4
    )


def test_the_published_preset_counts_months_that_have_no_poll():
    polls = table(flat(range(0, 60, 5), 50) + flat(range(245, 300, 5), 40))
    fitted = refit(changed(POPULARITY, preset="published"), polls)
    estimates = fitted.estimates()
    assert estimates["date"].dt.month.tolist() == list(range(1, 11))
    assert (estimates["upper"] - estimates["lower"]).idxmax() in range(2, 8)


def test_a_prediction_is_for_the_method_given_or_else_the_firms_latest():
    polls = table([(day, "A", {"approve": 40 + 10 * (day % 2)}) for day in range(0, 100, 3)])
    polls["method"] = np.where(polls["share"] > 45, "web", "phone")
    fitted = fit_series("s", POPULARITY, polls, refit=True)
    asked = polls.iloc[-2:][["pollster", "end", "answer", "method"]]
    assert fitted.predict(asked).mean(axis=0) == pytest.approx([40, 50], abs=1)
    assert fitted.predict(asked.drop(columns="method")).mean(axis=0) == pytest.approx(50, abs=1)
