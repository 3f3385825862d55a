"""Fitting a tracker's series."""

import datetime as dt
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeAlias

from reporter.config import Series, Tracker
from reporter.errors import TooFewPolls
from reporter.models import Fit, fit_series
from reporter.polls.table import Polls

Progress: TypeAlias = Callable[[str], None] | None


class Part(NamedTuple):
    """What one fit is of: a series, or one of the leaders that it rates side by side."""

    series: str
    leader: str = ""

    def __str__(self) -> str:
        return f"{self.series} ({self.leader})" if self.leader else self.series


def parts_of(name: str, series: Series) -> list[Part]:
    return [Part(name, leader) for leader in series.question.leaders or ("",)]


def rows_of(polls: Polls, name: str, leader: str = "") -> Polls:
    rows = polls[polls["series"] == name]
    return rows[rows["leader"] == leader] if leader else rows


def fit_part(tracker: Tracker, part: Part, polls: Polls, as_of: dt.date | None = None) -> Fit:
    try:
        series = tracker.series[part.series].alone()
        return fit_series(part.series, series, rows_of(polls, *part), as_of)
    except TooFewPolls as error:
        if part.leader:
            raise TooFewPolls(f"For {part.leader}: {error}") from None
        raise


def fit_all(
    tracker: Tracker,
    polls: Polls,
    as_of: dt.date | None = None,
    names: Iterable[str] | None = None,
    progress: Progress = None,
) -> dict[Part, Fit | TooFewPolls]:
    """Fit the named series, or all of them. One with too little to go on spoils no other."""

    def fit(part: Part) -> Fit | TooFewPolls:
        if progress:
            progress(f"Fitting {part}")
        try:
            return fit_part(tracker, part, polls, as_of)
        except TooFewPolls as error:
            return error

    chosen = names or tracker.series
    return {part: fit(part) for name in chosen for part in parts_of(name, tracker.series[name])}


def refit_without(fit: Fit, poll_ids: Iterable[str]) -> Fit | None:
    """The fit without some polls, or None if too few would be left."""
    try:
        return fit.without(list(poll_ids))
    except TooFewPolls:
        return None
