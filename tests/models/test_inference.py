"""Which way a series is fitted, and that both ways agree."""

import numpy as np
import pytest

from reporter.models import fit_series
from reporter.models.inference import choose, diagnostics, fast
from reporter.models.inference.effort import Effort
from tests.models.simulate import (
    POPULARITY,
    PRIMARY,
    TWO_PARTY,
    changed,
    date,
    refit,
    simulate,
    steady,
    table,
)


@pytest.mark.parametrize("series", [TWO_PARTY, PRIMARY], ids=lambda series: series.model)
def test_the_fast_fit_agrees_with_nuts(series):
    series, polls = changed(series, breaks=[date(150)]), simulate(series, 1, days=200, polls=60)[0]
    quick, nuts = (
        fit_series("s", changed(series, sampler=s), table(polls)) for s in ("auto", "nuts")
    )
    assert (quick.diagnostics.method, nuts.diagnostics.method) == ("fast", "nuts")
    assert quick.diagnostics.passed and nuts.diagnostics.passed
    for name in ("support", "house_effect"):
        ours, theirs = getattr(quick, name), getattr(nuts, name)
        assert abs(ours.mean("sample") - theirs.mean("sample")).max() < 0.1
        assert abs(ours.std("sample") / theirs.std("sample") - 1).max() < 0.1


@pytest.mark.parametrize(
    ("series", "polls"),
    [(TWO_PARTY, steady(days=20)), (changed(TWO_PARTY, preset="published"), steady())],
)
def test_nuts_serves_a_small_fit_and_the_preset_but_not_their_refits(series, polls):
    fitted = fit_series("s", series, table(polls))
    assert (fitted.diagnostics.method, fitted.diagnostics.fell_back) == ("nuts", False)
    assert fitted.without(fitted.polls["poll"][:1]).diagnostics.method == "fast"


@pytest.mark.parametrize("others", [[], [(50, "B", {"approve": 45})]], ids=["alone", "nearly"])
def test_one_firms_rating_and_what_is_compared_with_it_are_sampled_without_pymc(others):
    polls = [(day, "A", {"approve": s["Red"] - 7}) for day, _, s in steady(days=100)] + others
    fitted = fit_series("s", POPULARITY, table(polls))
    for each in (fitted, fitted.without(fitted.polls["poll"][:1])):
        assert (each.diagnostics.method, each.diagnostics.passed) == ("nuts", True)
        assert "PyMC" not in each.sampler
        assert each.mean()["approve"].between(44, 46).all()
    assert refit(POPULARITY, polls).diagnostics.method == "fast"


def test_nuts_takes_over_where_the_fast_fit_cannot_vouch_for_itself(monkeypatch):
    monkeypatch.setattr(diagnostics, "MOST_LEVEL_ERROR", 0)
    found = refit(TWO_PARTY, steady()).diagnostics
    assert (found.method, found.fell_back, found.passed) == ("nuts", True, True)


def test_the_check_notices_an_approximation_that_is_wrong(monkeypatch):
    def astray(scales):
        return np.full(scales.size, -2.0), 4 * np.eye(scales.size)

    monkeypatch.setattr(fast, "find_mode", astray)
    monkeypatch.setattr(fast, "_MOST_ROUNDS", 1)
    assert refit(TWO_PARTY, simulate(TWO_PARTY, seed=1, polls=60)[0]).diagnostics.fell_back


def test_a_failed_run_is_made_once_more_and_then_says_why(monkeypatch):
    monkeypatch.setattr(choose, "EFFORT", Effort(warmup=20, draws=20))
    found = fit_series("s", changed(TWO_PARTY, sampler="nuts"), table(steady())).diagnostics
    assert (found.passed, found.attempts) == (False, 2)
    assert "effective draws" in " ".join(found.problems)
