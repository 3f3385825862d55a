"""New polls that fit well only with two of their columns exchanged."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from reporter.analysis.doubts.case import Case, poll_names, predicted
from reporter.edition.doubt import Doubt
from reporter.polls.table import Polls

# Answers that stand closer than this change places all the time.
APART = 3.0
# In standard deviations of the polls' mean: how badly they fit as read, and how well exchanged.
MISFIT, FIT = 4.0, 2.5
# An exchange must give back the published lead to within this factor.
FACTOR = 2


class Column(NamedTuple):
    case: Case
    answer: str
    # Its new rows by poll, oldest first. A new firm is left out, since its lean is unknown.
    rows: Polls

    @property
    def published(self) -> float:
        return self.case.published_levels[self.answer]


def exchanged_columns(cases: Sequence[Case]) -> list[Doubt]:
    """Two answers of one fit, or one answer of two leaders rated side by side."""
    columns = [column for case in cases for column in _columns(case)]
    for one, other in combinations(columns, 2):
        if one.case is other.case or one.answer == other.answer:
            for run in _runs(one, other):
                if _fits_only_exchanged(one, other, run):
                    return [_doubt(one, other, run)]
    return []


def _columns(case: Case) -> Iterator[Column]:
    if case.disrupted or case.new_results:
        return
    rows = case.rows
    rows = rows[rows["new"] & rows["pollster"].isin(rows.loc[~rows["new"], "pollster"])]
    for answer, own in rows.groupby("answer", sort=False):
        if answer in case.published_levels:
            yield Column(case, str(answer), own.drop_duplicates("poll").set_index("poll"))


def _runs(one: Column, other: Column) -> Iterator[pd.Index]:
    """The latest polls, of all firms or of one, that have the two the other way round."""
    lead = one.published - other.published
    if abs(lead) < APART:
        return
    theirs = other.rows["share"].reindex(one.rows.index)
    turned = (np.sign(lead) * (theirs - one.rows["share"])).dropna()
    if (turned > 0).sum() < 2:
        return
    by_firm = (own for _, own in turned.groupby(one.rows["pollster"]))
    for polls in (turned, *by_firm):
        # The run starts where the sum from the newest poll backwards is greatest.
        run = polls[-1 - int(polls[::-1].cumsum().argmax()) :]
        # Most of it must be turned, or one wild poll could pass for a run with its neighbours.
        if (run > 0).sum() > max(1, len(run) / 2):
            yield run.index


def _fits_only_exchanged(one: Column, other: Column, run: pd.Index) -> bool:
    # After a gap, a real move that happens to mirror the old figures is as likely.
    if one.case.follows_gap(one.rows.loc[run[0], "day"]):
        return False
    first, second = (column.rows.loc[run, "share"].mean() for column in (one, other))
    lead = one.published - other.published
    if not _near(second - first, lead):
        return False
    ours, theirs = _expected(one, run), _expected(other, run)
    return (
        ours is not None
        and theirs is not None
        # In a steady slide, the polls just before the run have already closed the gap.
        and _near((ours - theirs).mean(), lead)
        and _deviations(first - second, ours - theirs) >= MISFIT
        and max(_deviations(second, ours), _deviations(first, theirs)) <= FIT
    )


def _near(lead: float, published: float) -> bool:
    return 1 / FACTOR <= lead / published <= FACTOR


def _expected(column: Column, run: pd.Index) -> np.ndarray | None:
    """Draws of these polls' mean, from all the other polls. A true move would be common to them."""
    if not (rest := column.case.without(run)):
        return None
    rows = column.case.rows[column.case.rows["poll"].isin(run)]
    return predicted(rest, rows)[:, (rows["answer"] == column.answer).to_numpy()].mean(axis=1)


def _deviations(value: float, draws: np.ndarray) -> float:
    return abs(value - draws.mean()) / draws.std()


def _doubt(one: Column, other: Column, run: pd.Index) -> Doubt:
    first, second = (column.case.label(column.answer) for column in (one, other))
    message = (
        f"{len(run)} new polls fit the earlier ones only if {first} and {second} are exchanged. "
        f"They stood at {one.published:.1f} and {other.published:.1f}, and the first is now read "
        f"from {poll_names(one.rows.loc[run])}. {one.case.leader_hint}Check the order of "
        "those columns in the source, then correct the rows or [sources.columns]. If opinion has "
        "truly turned, approve the draft."
    )
    return one.case.doubt("exchanged-columns", run.tolist(), message)
