"""How the model and each moving average predicted the next month's polls over the last year."""

from collections.abc import Callable, Sequence
from functools import partial

import pandas as pd
from scipy.special import stdtrit

from reporter.analysis.averages import AVERAGES, WINDOW
from reporter.analysis.terms import handovers, term_numbers
from reporter.backtest import backtest
from reporter.config import Series
from reporter.edition import Score, Scorecard
from reporter.models import Fit
from reporter.polls.table import Polls

MONTHS = 12
# Twelve refits of a long history would cost more than the rest of an edition. This much of it
# teaches the model its scales and each firm's lean.
LEAST_YEARS, LEAST_POLLS = 1, 300


def backtests(name: str, series: Series, table: Polls) -> list[Callable[[], pd.DataFrame]]:
    """The backtest of each of the twelve month ends before the newest fieldwork, yet to be run."""
    newest = table.loc[table["status"] == "used", "end"].max()
    if pd.isna(newest):
        return []
    months = pd.period_range(end=pd.Period(newest, "M") - 1, periods=MONTHS)
    polls = recent_polls(table, months[0].start_time)
    return [
        partial(backtest, name, series, polls, start=end, end=end, methods=("model", "average"))
        for end in months.end_time.date
    ]


def scorecard(fit: Fit, months: Sequence[pd.DataFrame]) -> Scorecard | None:
    predicted = [rows for rows in months if len(rows)]
    return score_rows(pd.concat(predicted, ignore_index=True), fit) if predicted else None


def recent_polls(table: Polls, first_origin: pd.Timestamp) -> Polls:
    """The polls from the start of a year, so that later editions find the same refits cached."""
    ends = table[table["status"] == "used"].drop_duplicates("poll")["end"]
    earlier = ends[ends < first_origin].sort_values()
    if len(earlier) < LEAST_POLLS:
        return table
    year = min(earlier.iloc[-LEAST_POLLS].year, first_origin.year - LEAST_YEARS)
    return table[table["end"].dt.year >= year]


def score_rows(rows: pd.DataFrame, fit: Fit) -> Scorecard | None:
    """Add the other averages to a backtest's rows, and score the figures that all predicted."""
    keys = ["origin", "poll", "answer"]
    rows = rows[rows["answer"].isin(fit.series.question.named)].dropna(subset="predicted")
    plain = rows.loc[rows["method"] == "average", [*keys, "predicted"]]
    scored = rows[rows["method"] == "model"].rename(columns={"predicted": "model"})
    scored = scored.merge(plain.rename(columns={"predicted": "average"}), on=keys)
    # An average of one leader's polls is no fair prediction of another's.
    starts = handovers(fit)
    window = pd.DatetimeIndex(scored["origin"]) - pd.Timedelta(days=WINDOW)
    scored = scored[term_numbers(starts, window) == term_numbers(starts, scored["date"])]
    if scored.empty:
        return None
    scored = scored.merge(_other_averages(scored, fit), on=["origin", "answer"])

    errors = scored[["model", *AVERAGES]].sub(scored["observed"], axis=0).abs()
    shown = errors.mean().sort_values(kind="stable").round(2)
    rival = shown.drop("model").idxmin()
    lead = shown[rival] - shown["model"]
    inside = scored["observed"].between(scored["lower80"], scored["upper80"])
    origins = pd.DatetimeIndex(scored["origin"].unique())
    return Scorecard(
        first=origins.min().date(),
        last=origins.max().date(),
        months=len(origins),
        polls=scored["poll"].nunique(),
        answers=[answer for answer in fit.series.answers if answer in set(scored["answer"])],
        scores=[
            Score(
                method=method,
                error=error,
                ratio=round(error / shown["average"], 2) if shown["average"] else None,
            )
            for method, error in shown.items()
        ],
        verdict="best" if lead > 0 else "beaten" if lead < 0 else "tied",
        clear=bool(lead) and beyond_chance(errors[rival] - errors["model"], scored["origin"]),
        coverage=round(100 * inside.mean()),
    )


def beyond_chance(margins: pd.Series, origins: pd.Series) -> bool:
    """A t-test at 5% of the mean margin. A month's polls share one prediction, so count as one."""
    months = origins.nunique()
    if months < 2:
        return False
    totals = (margins - margins.mean()).groupby(origins).sum()
    error = totals.std() * months**0.5 / len(margins)
    return bool(abs(margins.mean()) > stdtrit(months - 1, 0.975) * error)


def _other_averages(scored: pd.DataFrame, fit: Fit) -> pd.DataFrame:
    """Each average's last value at each origin, from that leader's polls as known by then."""
    polls = fit.polls.sort_values("day", kind="stable")
    starts, rows = handovers(fit), []
    others = [name for name in AVERAGES if name != "average"]
    for origin, answer in scored[["origin", "answer"]].drop_duplicates().itertuples(index=False):
        at = pd.DatetimeIndex([origin])
        known = polls[(polls["answer"] == answer) & (polls["end"] <= at[0])]
        known = known[term_numbers(starts, known["day"]) == term_numbers(starts, at)]
        if len(known):
            shares = known.set_index("day")["share"]
            values = {name: AVERAGES[name](shares, at)[0] for name in others}
            rows.append({"origin": origin, "answer": answer} | values)
    return pd.DataFrame(rows)
