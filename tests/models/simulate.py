"""Polls drawn from a known truth, in ways that the models do not assume exactly."""

import datetime as dt

import numpy as np
import pandas as pd

from reporter.config import Series
from reporter.models.fit import fit_rows
from reporter.models.inputs.selection import as_known, select

FIRST = dt.date(2020, 1, 1)
TWO_PARTY = Series(model="two-party", answers=("Red", "Blue"))
PRIMARY = Series(model="primary", answers=("Red", "Blue", "Green", "Others"))
POPULARITY = Series(model="popularity")
STARTS = {"two-party": (52, 48), "primary": (38, 40, 9, 13), "popularity": (45, 43, 12)}


def date(day):
    return FIRST + dt.timedelta(days=int(day))


def changed(series, **settings):
    return Series.model_validate(series.model_dump(by_alias=True) | settings)


def table(polls):
    """The tidy table of (day, pollster, {answer: share}) polls, each of 1,000 people."""
    rows = [
        {"poll": f"{pollster} {day} {n}", "pollster": pollster, "house": pollster}
        | {"start": pd.Timestamp(date(day)), "end": pd.Timestamp(date(day))}
        | {"answer": answer, "share": float(share)}
        for n, (day, pollster, shares) in enumerate(polls)
        for answer, share in shares.items()
    ]
    fixed = {"series": "s", "status": "used", "method": "", "leader": ""}
    return pd.DataFrame(rows).assign(**fixed, sample_size=1000.0, fresh=1.0, house_since=pd.NaT)


def refit(series, polls, as_of=None):
    """The fast fit of a table or of (day, pollster, shares) polls, however few they are."""
    series, polls = as_known(series, as_of), table(polls) if isinstance(polls, list) else polls
    return fit_rows("s", series, select("s", series, polls, as_of), "backtest")


def simulate(series, seed, *, days=400, polls=120, firms=5, step=0.006, lean=0.04, start=None):
    """Multinomial polls of a walk on the log scale, as (day, pollster, shares).

    Also gives the truth by date and answer, which is what the average firm would show, and each
    firm's effect in points.
    """
    rng = np.random.default_rng(seed)
    start = start or STARTS[series.model]
    logs = np.log(start) + rng.normal(0, step, (days, len(start))).cumsum(axis=0)
    seen = np.exp(logs + rng.normal(0, lean, (firms, 1, len(start))))
    seen *= 100 / seen.sum(axis=-1, keepdims=True)
    answers = list(series.answers)
    names = [f"Firm {n}" for n in range(firms)]
    when = np.sort(np.append(rng.integers(0, days, polls - 2), [0, days - 1]))
    drawn = []
    for n, day in enumerate(when):
        shares = rng.multinomial(1000, seen[n % firms, day] / 100) / 10
        drawn.append((day, names[n % firms], dict(zip(answers, shares, strict=False))))
    seen = seen[..., : len(answers)]
    truth = pd.DataFrame(seen.mean(axis=0), pd.date_range(FIRST, periods=days), answers)
    return drawn, truth, pd.DataFrame((seen - seen.mean(axis=0)).mean(axis=1), names, answers)


def against(fit, truth):
    """The fit's estimates, with their `error` and whether the interval `holds` the truth."""
    estimates = fit.estimates()
    true = truth.stack().reindex(list(zip(estimates["date"], estimates["answer"], strict=True)))
    true = true.to_numpy()
    holds = (estimates["lower"] <= true) & (true <= estimates["upper"])
    return estimates.assign(error=estimates["mean"] - true, holds=holds)


def level(fit, answer, day=None):
    draws = fit.support.isel(date=-1) if day is None else fit.at(date(day))
    return draws.sel(answer=answer).to_numpy()


def steady(share=52, days=200, every=4):
    """Two-party polls by three firms that wobble about one level."""
    wobble = np.random.default_rng(0).normal(0, 1.2, days)
    return [
        (day, "ABC"[n % 3], sides(share + wobble[day]))
        for n, day in enumerate(range(0, days, every))
    ]


def sides(red):
    return {"Red": red, "Blue": 100 - red}


def rolling(seed, *, window=7, days=300, daily=150, firms=0, dated=True):
    """A daily tracker that averages its last `window` days, beside weekly firms, and the truth."""
    rng = np.random.default_rng(seed)
    red = 52 + rng.normal(0, 0.15, days).cumsum()
    asked = 100 * rng.binomial(daily, red / 100) / daily
    polls = [
        (day, "Tracker", sides(asked[day - window + 1 : day + 1].mean().round(1)))
        for day in range(window - 1, days)
    ]
    for n in range(firms):
        polls += [
            (day, f"Firm {n}", sides(rng.binomial(1000, red[day] / 100) / 10))
            for day in range(2 * n, days, 7)
        ]
    polls = table(polls)
    tracker = polls["pollster"] == "Tracker"
    polls.loc[tracker, "sample_size"] = window * daily
    if dated:
        polls.loc[tracker, "start"] -= pd.Timedelta(days=window - 1)
    return polls, pd.DataFrame(sides(red), pd.date_range(FIRST, periods=days))


BLOCS = Series(model="primary", answers=("Red", "Green", "Blue", "Gold", "Others"))
# The points that each party gains for a point of a move, where Red and Green are one bloc
INSIDE = np.array([[1, -1, 0, 0, 0], [0, 0, 1, -1, 0]])
BETWEEN = np.array([[0.6, 0.4, -0.6, -0.4, 0]])


def blocs(seed, moves, leans, *, days=500, polls=200, firms=5):
    """Polls whose opinion moves along `moves`, and whose firms differ along `leans`; the truth."""
    rng = np.random.default_rng(seed)
    start = np.array([28, 18, 29, 17, 8.0])
    truth = start + (rng.normal(0, 0.2, (days, len(moves))) @ moves).cumsum(axis=0)
    lean = rng.normal(0, 1.5, (firms, len(leans))) @ leans
    lean -= lean.mean(axis=0)
    drawn = []
    for n, day in enumerate(np.linspace(0, days - 1, polls).astype(int)):
        shares = rng.multinomial(1000, (truth[day] + lean[n % firms]) / 100) / 10
        drawn.append((day, f"Firm {n % firms}", dict(zip(BLOCS.answers, shares, strict=True))))
    return drawn, pd.DataFrame(truth, pd.date_range(FIRST, periods=days), BLOCS.answers)


def folded(shares, party):
    rest = {answer: share for answer, share in shares.items() if answer != party}
    return rest | {"Others": shares["Others"] + shares[party]}
