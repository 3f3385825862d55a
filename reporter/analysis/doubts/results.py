"""An election result in the config that the polls of its time contradict."""

import pandas as pd

from reporter.analysis.doubts.case import GAP, Case
from reporter.edition import Election
from reporter.edition.doubt import Doubt

# In points. A slipped digit or two exchanged parties go this far, and polls hardly ever do.
IMPLAUSIBLE_MISS = 15.0
NEAREST_POLLS = 5


def doubtful_results(case: Case) -> list[Doubt]:
    """Swings and seats are measured from a result, so each is checked when it is first given."""
    if not case.report.question.electoral:
        return []
    passed = case.published.elections if case.published else ()
    doubts = (_judge(case, each) for each in case.report.elections if each not in passed)
    return [doubt for doubt in doubts if doubt]


def _judge(case: Case, election: Election) -> Doubt | None:
    rows = case.rows[case.rows["answer"].isin(case.report.question.named)]
    rows = rows.assign(apart=(rows["day"] - pd.Timestamp(election.date)).abs())
    nearest = rows[rows["apart"] <= GAP].sort_values("apart").groupby("answer").head(NEAREST_POLLS)
    polled = nearest.groupby("answer")["share"].median()
    misses = (polled - pd.Series(election.result, dtype=float)).abs().dropna()
    if not (misses >= IMPLAUSIBLE_MISS).any():
        return None
    answer = misses.idxmax()
    message = (
        f"The election of {election.date} gives {case.label(answer)} "
        f"{election.result[answer]:.1f}, but the polls of that time have {polled[answer]:.1f}. "
        f"Check the result in series.{case.report.name}.elections, or approve the draft."
    )
    return case.doubt("election-result", (), message)
