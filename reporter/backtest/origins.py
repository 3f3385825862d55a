"""Predicting the month after each origin."""

import datetime as dt
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pandas as pd

from reporter.backtest.scores import crps
from reporter.config import Series
from reporter.errors import TooFewPolls
from reporter.models import cache
from reporter.models.fit import fit_rows
from reporter.models.inputs.selection import as_known, input_hash, prepare, select, used
from reporter.parallel import share_out
from reporter.polls.table import Polls

METHODS = ("model", "published", "average")
COLUMNS = [
    "series", "answer", "origin", "pollster", "date", "observed", "method", "predicted",
    "lower80", "upper80", "crps", "poll",
]  # fmt: skip
LEAST_POLLS = 5  # before an origin
AVERAGE_DAYS = 30
_BATCH = 12  # months, between reports of progress


def backtest(
    name: str,
    series: Series,
    polls: Polls,
    *,
    start: dt.date | None = None,
    end: dt.date | None = None,
    methods: Sequence[str] = METHODS,
    progress: Callable[[str], None] | None = None,
) -> pd.DataFrame:
    """A row for each poll, answer and method, from the month ends between `start` and `end`."""
    rows = used(name, series, polls)
    origin_of = rows["end"].dt.to_period("M").dt.start_time - pd.Timedelta(days=1)
    months = [
        (origin, later)
        for origin, later in rows.groupby(origin_of)
        if (start or dt.date.min) <= origin.date() <= (end or dt.date.max)
        and rows["poll"][rows["end"] <= origin].nunique() >= LEAST_POLLS
    ]

    tables: list[pd.DataFrame] = []
    for first in range(0, len(months), _BATCH):
        batch = months[first : first + _BATCH]
        tables += share_out(
            [
                partial(_predict, name, series, rows, *month, how)
                for month in batch
                for how in methods
            ]
        )
        if progress:
            progress(f"Backtesting {name}: {first + len(batch)} of {len(months)} months")
    if not tables:
        return pd.DataFrame(columns=COLUMNS)
    return pd.concat(tables, ignore_index=True).dropna(subset="predicted").reset_index(drop=True)


def _predict(
    name: str, series: Series, rows: Polls, origin: pd.Timestamp, later: Polls, method: str
) -> pd.DataFrame:
    later = later.sort_values(["end", "pollster", "poll", "answer"], ignore_index=True)
    if method == "average":
        predicted = _average(rows, origin, later)
    else:
        then = as_known(series, origin.date())
        if method == "published":
            then = then.model_copy(update={"preset": "published"})
        predicted = _modelled(name, then, rows, origin, later)
    table = later.assign(origin=origin, date=later["end"], observed=later["share"], method=method)
    return table.assign(**predicted).reindex(columns=COLUMNS)


def _average(rows: Polls, origin: pd.Timestamp, later: Polls) -> dict[str, np.ndarray]:
    """The plain mean of the last 30 days. It gives no interval, so its CRPS is its error."""
    age = (origin - rows["end"]).dt.days
    means = rows[age.between(0, AVERAGE_DAYS - 1)].groupby("answer")["share"].mean()
    predicted = means.reindex(later["answer"]).to_numpy()
    return {"predicted": predicted, "crps": np.abs(predicted - later["share"].to_numpy())}


def _modelled(
    name: str, series: Series, rows: Polls, origin: pd.Timestamp, later: Polls
) -> dict[str, np.ndarray]:
    try:
        known = select(name, series, rows, origin.date())
        later = prepare(series, later, known)
        key = ("backtest", name, input_hash(series, known), input_hash(series, later))
        return cache.cached(lambda: _refit_and_predict(name, series, known, later), *key)
    except TooFewPolls:
        return {"predicted": np.full(len(later), np.nan)}


def _refit_and_predict(
    name: str, series: Series, known: Polls, later: Polls
) -> dict[str, np.ndarray]:
    draws = fit_rows(name, series, known, "backtest").predict(later)
    lower, upper = np.quantile(draws, [0.1, 0.9], axis=0)
    return {
        "predicted": draws.mean(axis=0, dtype=float),
        "lower80": lower.astype(float),
        "upper80": upper.astype(float),
        "crps": crps(draws, later["share"].to_numpy()),
    }
