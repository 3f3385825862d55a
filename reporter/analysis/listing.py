"""A series' polls as an edition lists them, and what is new among them."""

import datetime as dt
from typing import Any

import pandas as pd

from reporter.analysis.draws import MONTH
from reporter.analysis.figures import tenths
from reporter.analysis.previous import Previous
from reporter.config import Series
from reporter.edition import Poll
from reporter.polls.table import Polls

DATES = ("start", "end", "house_since")
COPIED = (
    *DATES, "pollster", "status", "reason", "cause", "method", "population", "leader", "source",
    "link",
)  # fmt: skip


def list_polls(table: Polls, series: Series, previous: Previous | None) -> list[Poll]:
    """One series' rows as polls, oldest first, marked where they are news."""
    table = since_start(table, series).sort_values("end", kind="stable", na_position="first")
    table = table.assign(**{name: table[name].dt.date for name in DATES}).astype(object)
    gathered: dict[tuple[str, ...], dict[str, Any]] = {}
    for row in table.where(table.notna(), None).itertuples():
        key = (row.poll, row.status, row.reason, row.population)
        if key not in gathered:
            gathered[key] = {column: getattr(row, column) for column in COPIED} | {
                "id": str(row.poll),
                "sample_size": None if row.sample_size is None else round(row.sample_size),
                "house": "" if row.house == row.pollster else row.house,
                "fresh": row.fresh or 1.0,
                "shares": {},
                "printed": {},
            }
        gathered[key]["shares"][row.answer] = row.share
        if row.printed != row.share:
            gathered[key]["printed"][row.answer] = row.printed
    return _mark_news([Poll(**fields) for fields in gathered.values()], previous)


def since_start(table: Polls, series: Series) -> Polls:
    """The rows from a series' `start` and first term on, with any undated held ones."""
    for start in filter(None, (series.start, *(term.start for term in series.terms[:1]))):
        table = table[~(table["end"] < pd.Timestamp(start))]
    return table


def in_last_month(poll: Poll, day: dt.date) -> bool:
    return poll.end is not None and poll.end >= day - MONTH


def with_expectations(polls: list[Poll], residuals: pd.DataFrame, day: dt.date) -> list[Poll]:
    """Add what the model expected to the new, corrected and last month's polls."""
    wanted = {p.id for p in polls if p.status == "used" and (p.news or in_last_month(p, day))}
    found: dict[str, dict[str, dict[str, float]]] = {}
    rows = residuals[residuals["poll"].isin(wanted)].dropna(subset=["expected", "z"])
    for row in rows.itertuples():
        fields = found.setdefault(row.poll, {"expected": {}, "z": {}})
        fields["expected"][row.answer] = tenths(row.expected)
        fields["z"][row.answer] = tenths(row.z)
    return [
        poll.model_copy(update=found[poll.id])
        if poll.status == "used" and poll.id in found
        else poll
        for poll in polls
    ]


def _figures(poll: Poll) -> tuple[Any, ...]:
    """What a correction changes."""
    return poll.shares, poll.start, poll.end, poll.sample_size, poll.method


def _mark_news(polls: list[Poll], previous: Previous | None) -> list[Poll]:
    if previous:
        known = {(poll.id, poll.status): poll for poll in previous.report.polls}
        start = previous.series.start
        news = [_news(poll, known.get((poll.id, poll.status)), start) for poll in polls]
    else:
        newest = max((p.end for p in polls if p.status == "used" and p.end), default=None)
        news = ["new" if newest and in_last_month(poll, newest) else "" for poll in polls]
    return [
        poll.model_copy(update={"news": mark}) if mark else poll
        for poll, mark in zip(polls, news, strict=True)
    ]


def _news(poll: Poll, old: Poll | None, old_start: dt.date | None) -> str:
    """`old` is the poll as the last edition listed it, in a series that began on `old_start`."""
    if old:
        return "corrected" if poll.status == "used" and _figures(old) != _figures(poll) else ""
    # An old poll that an earlier `start` lets in is a change of settings, not news.
    return "" if old_start and poll.end and poll.end < old_start else "new"
