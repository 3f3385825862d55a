"""The stored polls as the tidy table that the models read."""

import datetime as dt
import sqlite3
from collections.abc import Sequence

import numpy as np
import pandas as pd

from reporter.config import Tracker
from reporter.polls.judging.verdict import Verdict
from reporter.polls.judging.verdicts import judge, start_of
from reporter.polls.memory import collector_paused
from reporter.polls.stored import polls_by_source
from reporter.polls.table import COLUMNS, Polls

EPOCH = dt.date(1970, 1, 1).toordinal()


def load_polls(
    tracker: Tracker, db: sqlite3.Connection, as_of: dt.date | None = None, *, whole: bool = False
) -> Polls:
    """Every poll known by `as_of`, with its status. `whole` keeps those before a series' start."""
    with collector_paused():
        polls = _table(_verdicts(tracker, db, as_of or dt.date.max), tracker)
    return polls if whole else since_start(tracker, polls)


def since_start(tracker: Tracker, polls: Polls) -> Polls:
    """The polls that did not end before their series' start."""
    early = pd.Series(False, polls.index)
    days = polls["end"].to_numpy("datetime64[D]")
    for name in tracker.series:
        early |= (polls["series"] == name) & (days < np.datetime64(start_of(tracker, name)))
    return polls[~early].reset_index(drop=True) if early.any() else polls


def _verdicts(tracker: Tracker, db: sqlite3.Connection, as_of: dt.date) -> list[Verdict]:
    sources = []
    for source, rows in zip(tracker.sources, polls_by_source(tracker, db).values(), strict=True):
        mapped = set(source.series)
        for row in rows:  # a series may have left the source since it was read
            for series in row.record.figures.keys() - mapped:
                del row.record.figures[series]
        sources.append([row for row in rows if not row.record.end or row.record.end <= as_of])
    return judge(tracker, sources)


def _table(verdicts: Sequence[Verdict], tracker: Tracker) -> Polls:
    """Each poll's details are gathered once, and then repeated for its answers."""
    polls = _details(verdicts)
    figures = _figures(verdicts, tracker)
    table = polls.take(figures.pop("verdict")).reset_index(drop=True).join(figures)
    return table[list(COLUMNS)]


def _details(verdicts: Sequence[Verdict]) -> pd.DataFrame:
    texts = {
        "series": [v.series for v in verdicts],
        "poll": [v.poll for v in verdicts],
        "pollster": [v.pollster for v in verdicts],
        "house": [v.house for v in verdicts],
        "method": [v.method for v in verdicts],
        "population": [v.row.record.population for v in verdicts],
        "leader": [v.leader for v in verdicts],
        "status": [v.status for v in verdicts],
        "reason": [v.reason for v in verdicts],
        "source": [v.row.source for v in verdicts],
        "revision": [v.row.revision for v in verdicts],
        "link": [v.row.record.link for v in verdicts],
    }
    sizes = [v.row.record.sample_size or v.reference.sample_size for v in verdicts]
    return pd.DataFrame(texts, dtype="str").assign(
        start=_dates([v.reference.start for v in verdicts]),
        end=_dates([v.reference.end for v in verdicts]),
        house_since=_dates([v.house_since for v in verdicts]),
        sample_size=np.array(sizes, float),
        fresh=np.array([v.fresh for v in verdicts], float),
        cause=pd.Series([v.cause for v in verdicts], dtype=object),
    )


def _dates(days: list[dt.date | None]) -> np.ndarray:
    """By way of day numbers, which NumPy converts many times faster than dates."""
    numbers = np.array([day and day.toordinal() - EPOCH for day in days], float)
    return numbers.astype("datetime64[D]").astype("datetime64[ns]")


def _figures(verdicts: Sequence[Verdict], tracker: Tracker) -> pd.DataFrame:
    """A row for each answer, with the position of its `verdict`."""
    questions = {name: series.question for name, series in tracker.series.items()}
    positions: list[int] = []
    answers: list[str] = []
    shares: list[float | None] = []
    printed: list[float | None] = []
    unmapped: dict[int, dict[str, float]] = {}
    for position, verdict in enumerate(verdicts):
        question, figures = questions[verdict.series], verdict.printed
        shown = (
            list(verdict.shares)
            or [answer for answer in question.answers if figures.get(answer) is not None]
            or question.answers[:1]
        )
        own = verdict.row.record.unmapped.get(verdict.series)
        if own and question.remainder and question.remainder in shown:
            unmapped[len(answers) + shown.index(question.remainder)] = own
        positions += [position] * len(shown)
        answers += shown
        printed += map(figures.get, shown)
        # Nothing of a held poll is modelled, so it shows what was read.
        shares += map((figures if verdict.status == "held" else verdict.shares).get, shown)
    return pd.DataFrame(
        {
            "verdict": np.array(positions, int),
            "answer": pd.Series(answers, dtype="str"),
            "share": np.array(shares, float).round(10),
            "printed": np.array(printed, float),
            "unmapped": pd.Series(map(unmapped.get, range(len(answers))), dtype=object),
        }
    )
