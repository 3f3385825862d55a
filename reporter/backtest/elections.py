"""What the model would have said on the eve of each past election."""

import datetime as dt
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from reporter.backtest.final_polls import FINAL_DAYS, final_polls
from reporter.backtest.shared_error import election_draws
from reporter.config import Series
from reporter.config.series import Election
from reporter.edition.inputs import MODEL_COLUMNS
from reporter.errors import TooFewPolls
from reporter.models import Fit, cache, fit_series
from reporter.models.inputs.selection import counted_rows
from reporter.polls.table import Polls

# Older polls barely move the estimate, and a fixed span keeps each past fit small and unchanging.
HISTORY = dt.timedelta(days=365)

COLUMNS = [
    "series", "election", "answer", "result", "estimate", "vote_lower", "vote_upper", "lower80",
    "upper80", "final_polls", "firms",
]  # fmt: skip


class ElectionScore(NamedTuple):
    results: int
    inside95: int
    inside80: int
    half_width: float  # of the 95% ranges, on average
    # The mean size of a miss, in points, on the same results.
    miss: float
    final_polls_miss: float


def fit_on_eve(name: str, series: Series, polls: Polls, election: Election) -> Fit | None:
    """The fit of the day before, or None where no firm had a final poll or the fit is unsound."""
    if final_polls(name, polls, election).empty:
        return None
    eve = election.date - dt.timedelta(days=1)
    start = eve - HISTORY
    if series.start and series.start <= eve:
        start = max(start, series.start)
    earlier = [each.date for each in series.known_by(eve).elections if each.result]
    if series.anchor and earlier:
        start = min(start, max(earlier))
    polled = counted_rows(name, polls[polls["end"].between(pd.Timestamp(start), pd.Timestamp(eve))])
    # Today's core firms may not have been polling then.
    firms = {firm.casefold() for firm in polled["pollster"].unique()}
    core = tuple(firm for firm in series.core if firm.casefold() in firms)
    then = series.model_copy(update={"start": start, "core": core})
    try:
        fit = fit_series(name, then, polled, eve, refit=True)
    except TooFewPolls:
        return None
    return fit if fit.diagnostics.passed else None


def backtest_elections(
    every: Mapping[str, Series],
    polls: Polls,
    *,
    start: dt.date | None = None,
    end: dt.date | None = None,
    progress: Callable[[str], None] | None = None,
) -> pd.DataFrame:
    """A row for each answer at each election between `start` and `end` that had final polls.

    Neither an election's own result nor anything later informs its estimate or its ranges.
    """
    wanted = [
        (name, series, election)
        for name, series in every.items()
        for election in sorted(series.elections, key=lambda each: each.date)
        if series.question.electoral and election.result
        if (start or dt.date.min) <= election.date <= (end or dt.date.max)
    ]
    tables = []
    for name, series, election in wanted:
        table = on_eve(name, series, polls, election)
        step = f"Backtesting {name}: the election of {election.date}"
        if table.empty:
            step += ", passed over for want of final polls or a sound fit"
        else:
            tables.append(table)
        if progress:
            progress(step)
    if not tables:
        raise TooFewPolls(
            "There is no election to test. Give a vote series' elections a date and a result, and "
            f"store polls from the {FINAL_DAYS} days before one."
        )
    return pd.concat(tables, ignore_index=True)


def on_eve(name: str, series: Series, polls: Polls, election: Election) -> pd.DataFrame:
    """`beside_result` for the eve's fit, or no rows. It is cached, as every edition asks again."""

    def compute() -> cache.Arrays:
        fit = fit_on_eve(name, series, polls, election)
        table = beside_result(fit, polls, election) if fit else pd.DataFrame(columns=COLUMNS)
        return {column: np.array(table[column].tolist()) for column in COLUMNS[2:]}

    rows = counted_rows(name, polls[polls["end"] < pd.Timestamp(election.date)])
    figures = pd.util.hash_pandas_object(rows[list(MODEL_COLUMNS)], index=False).to_numpy()
    settings = series.known_by(election.date).model_dump_json()
    found = pd.DataFrame(cache.cached(compute, "eve", name, election.date, settings, figures))
    return found.assign(series=name, election=pd.Timestamp(election.date))[COLUMNS]


def beside_result(fit: Fit, polls: Polls, election: Election) -> pd.DataFrame:
    """The last estimates of the fit of an election's eve, with the result and the final polls."""
    result, means = fit.series.result_of(election), fit.at(election.date).mean("sample").to_series()
    draws = election_draws(fit, polls, election.date)
    final = final_polls(fit.name, polls, election)
    rows = []
    for answer in fit.series.question.rivals:
        if answer in draws and answer in result:
            ranges = np.quantile(draws[answer], [0.025, 0.975, 0.1, 0.9])
            shares = final["share"][final["answer"] == answer]
            known = (fit.name, pd.Timestamp(election.date), answer, result[answer])
            rows.append((*known, float(means[answer]), *ranges, shares.mean(), len(shares)))
    return pd.DataFrame(rows, columns=COLUMNS)


def score_elections(table: pd.DataFrame) -> ElectionScore:
    """How the rows of `backtest_elections` did."""
    result, compared = table["result"], table.dropna(subset="final_polls")
    return ElectionScore(
        results=len(table),
        inside95=int(result.between(table["vote_lower"], table["vote_upper"]).sum()),
        inside80=int(result.between(table["lower80"], table["upper80"]).sum()),
        half_width=(table["vote_upper"] - table["vote_lower"]).mean() / 2,
        miss=(compared["estimate"] - compared["result"]).abs().mean(),
        final_polls_miss=(compared["final_polls"] - compared["result"]).abs().mean(),
    )
