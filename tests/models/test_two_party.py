import re

import numpy as np
import pytest

from reporter.errors import ConfigError, ReporterError, TooFewPolls
from reporter.models import fit_series
from tests.models.simulate import (
    TWO_PARTY,
    against,
    changed,
    date,
    level,
    refit,
    sides,
    simulate,
    steady,
    table,
)


def fit(polls, **settings):
    return fit_series("s", changed(TWO_PARTY, **settings), table(polls))


@pytest.fixture(scope="module")
def simulated():
    polls, truth, leans = simulate(TWO_PARTY, seed=1)
    return fit(polls), polls, truth, leans


def test_it_recovers_the_truth(simulated):
    fitted, _, truth, leans = simulated
    scored = against(fitted, truth)
    assert fitted.diagnostics.passed
    assert len(scored) == truth.size
    assert scored["error"].abs().mean() < 0.6
    assert scored["holds"].mean() > 0.88
    effects = fitted.house_effect.mean("sample").to_pandas()
    assert (effects - leans).abs().max(axis=None) < 0.8


def test_shares_add_to_100_and_house_effects_to_zero(simulated):
    fitted = simulated[0]
    assert np.allclose(fitted.support.sum("answer"), 100, atol=1e-3)
    assert np.allclose(fitted.house_effect.sum("house"), 0, atol=1e-4)


def test_the_order_of_sides_or_of_rows_changes_nothing(simulated):
    fitted, polls, *_ = simulated
    swapped = fit_series("s", changed(TWO_PARTY, answers=["Blue", "Red"]), table(polls)[::-1])
    assert np.array_equal(swapped.support.sel(answer="Red"), fitted.support.sel(answer="Red"))


def test_another_seed_gives_other_draws_and_the_same_answer(simulated):
    first, second = level(simulated[0], "Red"), level(fit(simulated[1], seed=2), "Red")
    assert not np.array_equal(first, second)
    assert first.mean() == pytest.approx(second.mean(), abs=0.1)


def test_the_days_asked_for_do_not_change_the_answer(simulated):
    fitted = simulated[0]
    weekly = fitted.posterior.shares(fitted.days[::7]).T
    daily = fitted.support.to_numpy()[:, ::7]
    assert np.allclose(weekly.mean(axis=0), daily.mean(axis=0), atol=0.1)
    assert np.allclose(weekly.std(axis=0), daily.std(axis=0), rtol=0.1)


def test_leaving_out_a_poll_is_a_fit_that_never_saw_it_with_checks_of_its_own(simulated):
    fitted, polls, *_ = simulated
    without = fitted.without([fitted.polls["poll"].iloc[-1]])
    never = level(fit(polls[:-1]), "Red")
    assert level(without, "Red", polls[-2][0]).mean() == pytest.approx(never.mean(), abs=0.05)
    assert without.diagnostics.passed
    assert not without.diagnostics.summary.equals(fitted.diagnostics.summary)


def test_leaving_out_a_poll_that_was_not_fitted_is_an_error(simulated):
    fitted = simulated[0]
    with pytest.raises(ReporterError, match="has no poll 'misspelt'"):
        fitted.without([fitted.polls["poll"].iloc[0], "misspelt"])
    assert fitted.without([]) is fitted


def test_a_fit_prints_as_one_short_line(simulated):
    assert re.fullmatch(r"<Fit of s: \d+ polls, .{20,60}, checks passed>", repr(simulated[0]))


def test_a_prediction_needs_only_a_firm_a_date_and_an_answer(simulated):
    fitted, whole = simulated[0], table([(400, "Firm 0", sides(50)), (400, "New", sides(50))])
    bare = whole[["pollster", "end", "answer"]].astype(str)
    assert np.array_equal(fitted.predict(bare), fitted.predict(whole))
    with pytest.raises(ReporterError, match="give their pollster and end"):
        fitted.predict(bare[["answer"]])


def test_leaving_out_a_firm_keeps_the_same_dates(simulated):
    fitted = simulated[0]
    firm = fitted.firm_influence("Red").abs().idxmax()
    without = fitted.without(fitted.polls["poll"][fitted.polls["pollster"] == firm])
    assert firm not in without.house_effect["house"]
    assert without.support["date"].equals(fitted.support["date"])
    moved = level(without, "Red").mean() - level(fitted, "Red").mean()
    assert moved == pytest.approx(fitted.firm_influence("Red")[firm], abs=0.25)


def test_one_day_has_the_same_draws_alone_as_among_all(simulated):
    fitted = refit(TWO_PARTY, simulated[1])
    alone, mean = fitted.at(date(350)), fitted.mean()
    assert np.allclose(alone, fitted.support.sel(date=str(date(350))), atol=1e-3)
    assert np.allclose(mean, fitted.support.mean("sample"), atol=0.08)


def test_several_days_drawn_in_one_pass_have_the_same_draws_too(simulated):
    fitted, days = refit(TWO_PARTY, simulated[1]), [date(300), date(100), date(300), date(350)]
    together = fitted.at_each(days)
    assert np.allclose(together, [fitted.support.sel(date=str(day)) for day in days], atol=1e-3)


def test_two_series_share_no_random_numbers(simulated):
    polls = table(simulated[1])
    other = fit_series("t", TWO_PARTY, polls.assign(series="t"))
    assert abs(np.corrcoef(level(simulated[0], "Red"), level(other, "Red"))[0, 1]) < 0.06


def test_residuals_and_predictions_have_the_polls_own_scatter(simulated):
    fitted = simulated[0]
    assert fitted.residuals()["z"].std() == pytest.approx(1, abs=0.15)
    ahead = fitted.predict(table([(400, "Firm 0", sides(50)), (400, "New", sides(50))]))
    far = fitted.predict(table([(800, "Firm 0", sides(50))]))
    assert np.allclose(ahead[:, 0] + ahead[:, 1], 100, atol=1e-3)
    assert 1.4 < ahead[:, 0].std() < ahead[:, 2].std() < far[:, 0].std()


def test_house_effects_sum_to_zero_over_the_core():
    polls = steady() + [(day, "Loud", sides(57)) for day in range(0, 200, 20)]
    fitted = fit(polls, core=["A", "b"])
    effects = fitted.house_effect.sel(answer="Red")
    assert np.allclose(effects.sel(house=["A", "B"]).sum("house"), 0, atol=1e-4)
    assert effects.sel(house="Loud").mean() > 3.5


@pytest.mark.parametrize("core", [["Alpha", "Bravvo"], ["Nobody"]])
def test_a_misspelt_core_is_refused(core):
    polls = [(day, {"A": "Alpha"}.get(firm, "Bravo"), shares) for day, firm, shares in steady()]
    with pytest.raises(ConfigError, match=f"core: the series has no poll by '{core[-1]}'"):
        fit(polls, core=core)


def test_a_typo_does_not_drag_down_what_is_expected_of_it():
    calm = steady(days=20)
    residuals = fit([*calm, (20, "A", sides(65))]).residuals()
    typo = residuals.query("share == 65").iloc[0]
    assert typo["expected"] == pytest.approx(np.mean([s["Red"] for *_, s in calm]), abs=1)
    assert typo["z"] > 5


def test_a_one_off_firm_does_not_shift_the_level():
    fitted = fit([*steady(), (20, "Once", sides(55.5))])
    assert "Once" not in fitted.settings["core"]
    assert level(fitted, "Red").mean() == pytest.approx(level(fit(steady()), "Red").mean(), abs=0.1)


@pytest.mark.parametrize("share", [42, 48, 60])
def test_a_firm_that_arrives_with_a_flood_moves_neither_the_level_nor_its_change(share):
    wobble = np.random.default_rng(1).normal(0, 1.5, 30)
    flood = [(167 + n, "Flood", sides(share + wobble[n])) for n in range(30)]
    calm, flooded = (refit(TWO_PARTY, steady() + more).mean()["Red"] for more in ([], flood))
    assert flooded.iloc[-1] == pytest.approx(calm.iloc[-1], abs=0.4)
    assert flooded.diff(30).iloc[-1] == pytest.approx(calm.diff(30).iloc[-1], abs=0.4)


def test_a_houses_lean_is_followed_as_it_drifts():
    drifting = [(day, "D", sides(49 + day / 100)) for day in range(0, 600, 10)]
    fitted = refit(TWO_PARTY, steady(days=600) + drifting)
    first, last = fitted.house_path("D", [date(0), date(590)]).sel(answer="Red").mean("sample")
    assert last - first > 3
    assert fitted.houses.loc["D", "core"] == pytest.approx(0.25)


def test_opinion_moves_faster_before_an_election_that_has_been_called():
    series = changed(TWO_PARTY, elections=[{"date": date(200)}])
    moves = refit(series, steady(), date(199)).support.sel(answer="Red").diff("date").std("sample")
    assert moves[-20:].mean() > 2 * moves[-80:-40].mean()


def test_one_wild_poll_is_resisted_and_a_confirmed_move_is_followed():
    calm = level(fit(steady()), "Red").mean()
    wild = fit([*steady(), (199, "A", sides(64))])
    assert level(wild, "Red").mean() - calm < 0.5
    assert wild.residuals()["z"].max() > 6
    moved = fit(steady() + [(200 + 3 * n, "ABC"[n % 3], sides(60)) for n in range(8)])
    assert level(moved, "Red").mean() > 58


def test_a_fixed_step_is_not_learned():
    stiff, loose = fit(steady(), step=0.0001), fit(steady(), step=0.01)
    assert "step" not in stiff.parameters
    assert np.diff(stiff.support.sel(answer="Red")).std() == pytest.approx(0.01, rel=0.1)
    assert np.diff(loose.support.sel(answer="Red")).std() == pytest.approx(1, rel=0.15)


@pytest.mark.parametrize("preset", ["default", "published"])
def test_breaks_may_fall_on_any_day(preset):
    polls = [(day, firm, sides(s["Red"] + 6 * (day >= 100))) for day, firm, s in steady()]
    fitted = fit(polls, breaks=[date(0), date(100), date(196), date(300)], preset=preset)
    assert fitted.diagnostics.passed
    assert (level(fitted, "Red", 100) - level(fitted, "Red", 99)).mean() > 3.5
    assert level(fitted, "Red", 196).std() > 1.25 * level(fitted, "Red", 195).std()
    assert fitted.support["date"][-1] == np.datetime64(date(196))


def test_an_anchor_pins_the_level_and_shows_the_firms_shared_lean():
    elections = [{"date": date(0), "result": {"Red": 49}}]
    fitted = fit(steady()[1:], elections=elections, anchor=True)
    assert level(fitted, "Red", 0).mean() == pytest.approx(49, abs=0.05)
    assert level(fitted, "Red", 0).std() < 0.1
    assert fitted.house_effect.sel(answer="Red").mean() > 1
    assert list(fitted.house_effect["house"]) == ["A", "B", "C"]


def test_an_election_just_after_the_last_poll_anchors_it():
    series = changed(TWO_PARTY, elections=[{"date": date(198), "result": sides(49)}], anchor=True)
    fitted = refit(series, steady())
    assert level(fitted, "Red").mean() == pytest.approx(49, abs=0.4)
    assert fitted.house_effect.sel(answer="Red").mean() == pytest.approx(3, abs=0.7)
    assert level(refit(series, steady(), date(197)), "Red").mean() > 51


def test_a_result_that_leaves_out_other_parties_is_scaled_as_the_polls_are():
    elections = [{"date": date(0), "result": {"Red": 48, "Blue": 46}}]
    fitted = refit(changed(TWO_PARTY, elections=elections, anchor=True), steady()[1:])
    assert level(fitted, "Red", 0).mean() == pytest.approx(4800 / 94, abs=0.05)


@pytest.mark.parametrize(
    "polls",
    [
        [(0, "A", sides(52))],
        [(0, "A", sides(53)), (0, "B", sides(51))],
        [(day, "A", shares) for day, _, shares in steady()],
        steady(days=40) + [(day + 2000, firm, shares) for day, firm, shares in steady(days=40)],
        [(day, f"Firm {n}", s) for n, (day, _, s) in enumerate(steady(days=300, every=1))],
    ],
    ids=["one poll", "one day", "one firm", "a long gap", "300 firms"],
)
def test_thin_or_odd_polling_gives_a_sound_fit(polls):
    fitted = fit(polls)
    estimates = fitted.estimates().query("answer == 'Red'")
    assert fitted.diagnostics.passed
    assert estimates["mean"].between(50, 54).all()
    assert (estimates["upper"] - estimates["lower"] > 0.5).all()
    assert fitted.residuals()["z"].abs().max() < 4
    assert fitted.firm_influence("Red").notna().all()


def test_no_poll_is_too_little_to_go_on():
    with pytest.raises(TooFewPolls, match="too little to go on"):
        fit_series("s", TWO_PARTY, table(steady()), as_of=date(-1))


def test_arviz_reads_the_draws(simulated):
    import arviz

    summary = arviz.summary(simulated[0].to_arviz(), var_names=["step", "house_effect"])
    assert len(summary) == 11
    assert summary["r_hat"].astype(float).max() < 1.02
