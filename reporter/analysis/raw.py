"""Views of one answer's polls that owe nothing to the model."""

import pandas as pd

from reporter.analysis.figures import tenths
from reporter.edition import Deviation, Month, PollCount


def counts(polls: pd.DataFrame) -> list[PollCount]:
    return [
        PollCount(pollster=pollster, method=method, polls=count)
        for (pollster, method), count in polls.groupby(["pollster", "method"]).size().items()
    ]


def months(polls: pd.DataFrame) -> list[Month]:
    table = _by_month(polls.sort_values("day")).agg(["size", "mean", "std"])
    return [
        Month(month=month.start_time.date(), polls=size, mean=tenths(mean), sd=round(sd, 2))
        for (month, _), size, mean, sd in table[table["size"] > 1].itertuples()
    ]


def deviations(polls: pd.DataFrame, by: str) -> list[Deviation]:
    """Each firm's or method's distances from the month's mean, highest first."""
    monthly = _by_month(polls)
    # A poll alone in its month is its own mean, and says nothing.
    counted = (monthly.transform("size") > 1) & (polls[by] != "")
    distances = (polls["share"] - monthly.transform("mean"))[counted]
    found = [
        Deviation(
            name=name,
            polls=len(own),
            mean=tenths(own.mean()),
            quantiles=[tenths(x) for x in own.quantile([0.05, 0.25, 0.5, 0.75, 0.95])],
        )
        for name, own in distances.groupby(polls[by])
    ]
    return sorted(found, key=lambda each: -each.mean) if len(found) > 1 else []


def _by_month(polls: pd.DataFrame) -> pd.api.typing.SeriesGroupBy:
    return polls.groupby([polls["day"].dt.to_period("M"), "leader"], sort=False)["share"]
