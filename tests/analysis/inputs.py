"""Simulated polls for real fits, and hand-made draws for exact arithmetic."""

import datetime as dt
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from reporter.analysis import build_edition
from reporter.config import Series, Tracker
from reporter.edition import Poll
from reporter.edition.inputs import Inputs, Published
from reporter.polls.table import COLUMNS

DAY = dt.date(2026, 5, 28)
TWO_PARTY = {"model": "two-party", "answers": ["Red", "Blue"]}
PRIMARY = {"model": "primary", "answers": ["Red", "Blue", "Green", "Others"]}


def ago(days):
    return DAY - dt.timedelta(days)


def poll(days_ago, firm, shares, **fields):
    """A one-day poll. A bare number is Red's share against Blue."""
    if not isinstance(shares, dict):
        shares = {"Red": shares, "Blue": 100 - shares}
    day = ago(days_ago)
    fields = {"id": f"{firm} {day}", "start": day, "end": day, "sample_size": 1500} | fields
    return Poll(pollster=firm, shares=shares, **fields)


def steady(days=100, red=52):
    """Four firms in turn, a poll every third day, up to DAY."""
    noise = np.random.default_rng(1)
    return [
        poll(back, "ABCD"[back // 3 % 4], round(red + noise.normal(0, 1)))
        for back in range(days // 3 * 3, -1, -3)
    ]


def as_table(name, polls):
    """Polls as the table that a model reads."""
    rows = [
        dict(poll)
        | {"series": name, "answer": answer, "share": share, "printed": share, "poll": poll.id}
        | {"house": poll.house or poll.pollster, "revision": ""}
        for poll in polls
        for answer, share in poll.shares.items()
    ]
    dates = dict.fromkeys(("start", "end", "house_since"), "datetime64[ns]")
    table = pd.DataFrame(rows, columns=COLUMNS).assign(unmapped=None)
    return table.astype(dates | {"sample_size": float, "printed": float})


def published(polls, date=DAY, series=TWO_PARTY, **options):
    """A real edition with its inputs: of one series, or of a dict of them with `polls` by name."""
    if "model" in series:
        series, polls = {"tpp": series}, {"tpp": polls}
    tracker = Tracker.model_construct(
        folder=Path(), title="Polls", series={name: Series(**s) for name, s in series.items()}
    )
    table = pd.concat([as_table(name, own) for name, own in polls.items()], ignore_index=True)
    table = table[~(table["end"] > pd.Timestamp(date))]
    made = dt.datetime.combine(date, dt.time(9), dt.UTC)
    built = build_edition(tracker, table, date=date, made=made, **options)
    return Published(built, Inputs.from_json(Inputs.of(tracker, table).to_json()))


def edition(*arguments, **options):
    return published(*arguments, **options).edition


def drawn(series, levels, sd=1.0, walk=0.5):
    """A stand-in for a fit, whose draws have exactly the given means and a known spread.

    `levels` maps days before DAY to shares. The first answer and the second move against each
    other: by `sd` on every day alike, and by `walk` more on the last day.
    """
    series = Series(**series)
    noise = np.random.default_rng(1).normal(size=(2, 4000))
    noise = (noise - noise.mean(axis=1, keepdims=True)) / noise.std(axis=1, keepdims=True)
    days = sorted(levels, reverse=True)
    means = np.array([levels[day] for day in days], float)
    moves = sd * noise[0, :, None] + walk * noise[1, :, None] * (np.array(days) == days[-1])
    signs = np.array([1, -1, *[0] * 10])[: means.shape[1]]
    support = xr.DataArray(
        means + moves[:, :, None] * signs,
        dims=("sample", "date", "answer"),
        coords={
            "date": pd.DatetimeIndex([ago(day) for day in days]),
            "answer": list(series.answers[: means.shape[1]]),
        },
    )
    return Drawn(series, support)


class Drawn:
    """What the analysis reads of a fit. Every day of the last 60 was polled, unless a test says."""

    name = "tpp"

    def __init__(self, series, support):
        self.series, self.support, self.dates = series, support, support.indexes["date"]
        self.polled(day for day in range(61) if ago(day) >= self.dates[0].date())

    def polled(self, days_ago):
        ends = pd.to_datetime([ago(day) for day in days_ago])
        self.polls = pd.DataFrame({"poll": ends.astype(str), "day": ends, "end": ends})
        return self

    def rng(self, purpose):
        return np.random.default_rng(list(f"{self.name}/{purpose}".encode()))

    def at(self, day):
        return self.support.sel(date=pd.Timestamp(day), method="ffill")

    def at_each(self, days):
        return [self.at(day) for day in days]

    def mean(self):
        return self.support.mean("sample").to_pandas()

    def estimates(self):
        lower, upper = self.support.quantile([0.025, 0.975], "sample", skipna=False)
        curves = {"mean": self.support.mean("sample"), "lower": lower, "upper": upper}
        table = pd.DataFrame({name: values.to_series() for name, values in curves.items()})
        return table.dropna().reset_index().assign(series=self.name, leader="")
