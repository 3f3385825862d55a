"""Each firm's last poll before an election, and how far they missed together."""

import pandas as pd

from reporter.config import Series
from reporter.config.series import Election
from reporter.models.inputs.selection import counted_rows
from reporter.polls.table import Polls

FINAL_DAYS = 14


def final_polls(name: str, polls: Polls, election: Election) -> Polls:
    """The rows of each firm's last used poll in the fortnight before the election.

    A poll that ends on the day itself is left out, since it may be an exit poll.
    """
    day = pd.Timestamp(election.date)
    rows = polls[polls["end"].between(day - pd.Timedelta(days=FINAL_DAYS), day, inclusive="left")]
    if rows.empty:
        return rows
    rows = counted_rows(name, rows)
    last = rows.sort_values(["end", "start", "poll"]).drop_duplicates("pollster", keep="last")
    return rows[rows["poll"].isin(last["poll"])]


def final_misses(series: Series, final: Polls, election: Election) -> dict[str, float]:
    """By answer, the mean of the final polls less the result, or the tracker's own `miss`.

    A remainder is left out, because firms differ in whom they count in it.
    """
    means, result = final.groupby("answer")["share"].mean(), series.result_of(election)
    misses = {
        answer: float(means[answer] - result[answer])
        for answer in series.question.named
        if answer in means and answer in result
    }
    return misses if election.miss is None else misses | {series.answers[0]: election.miss}
