"""Sources that can be read but no longer feed the tracker: all is held, or nothing comes."""

import datetime as dt
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise

from reporter.config import Tracker
from reporter.polls.judging.verdict import Verdict
from reporter.polls.judging.verdicts import judge_source
from reporter.polls.stored import polls_by_source, states_by_source
from reporter.polls.text import listing
from reporter.store.polls import Stored

# A source is quiet after this many times its longest recent wait, and never within so many days.
QUIET_FACTOR, QUIET_DAYS = 2, 30
# Its habit is judged by its last year, so that a campaign's daily polls do not set it, and by at
# least this many days with polls.
HABIT_POLLS = 5


@dataclass(frozen=True)
class Stall:
    """A series whose newest rows in one source are all held."""

    source: str
    series: str
    polls: int
    # The commonest reason.
    reason: str
    # The columns that they fill and no answer maps.
    unmapped: tuple[str, ...] = ()

    @classmethod
    def of(cls, source: str, series: str, held: list[Verdict]) -> "Stall":
        (reason, _), *_ = Counter(verdict.reason for verdict in held).most_common()
        labels = (label for v in held for label in v.row.record.unmapped.get(series, ()))
        return cls(source, series, len(held), reason, tuple(dict.fromkeys(labels)))

    def __str__(self) -> str:
        rows = f"All {self.polls:,} new rows" if self.polls > 1 else "The one new row"
        renamed = (
            f" No answer maps {listing(self.unmapped, 4)}: if one has a new name, list both of its "
            "labels under [sources.columns]."
        )
        return (
            f"{rows} of {self.source} for {self.series} {'are' if self.polls > 1 else 'is'} held: "
            f"{self.reason}.{renamed if self.unmapped else ''} See `reporter polls`, then mend the "
            "source or reporter.toml, or accept or exclude the polls under [polls]."
        )


@dataclass(frozen=True)
class Quiet:
    """A remote source that has had no new poll for far longer than usual."""

    source: str
    since: dt.date
    # Its longest recent wait between polls, in days.
    habit: int

    def __str__(self) -> str:
        return (
            f"{self.source} has had no new poll since {self.since}, though it used to wait no more "
            f"than {self.habit} day{'' if self.habit == 1 else 's'}. Check whether it has moved or "
            "is no longer kept, and add another source if so."
        )


def _all_held(
    verdicts: Iterable[Verdict], ids: Mapping[str, Iterable[int]]
) -> dict[str, list[Verdict]]:
    """The held ones of these polls, for each series that uses none of them."""
    wanted = {(series, poll) for series, polls in ids.items() for poll in polls}
    held: dict[str, list[Verdict]] = defaultdict(list)
    fed = set()
    for verdict in verdicts:
        if (verdict.series, verdict.row.id) in wanted:
            if verdict.status == "held":
                held[verdict.series].append(verdict)
            elif verdict.status == "used":
                fed.add(verdict.series)
    return {series: own for series, own in held.items() if series not in fed}


def still_held(
    verdicts: list[Verdict], before: Mapping[str, list[int]], new: list[Stored]
) -> dict[str, list[int]]:
    """By series, the held polls that have arrived since the last usable one."""
    arrived = [poll.id for poll in new]
    waiting = {name: [*before.get(name, ()), *arrived] for name in {v.series for v in verdicts}}
    return {name: [v.row.id for v in own] for name, own in _all_held(verdicts, waiting).items()}


def stalls(tracker: Tracker, db: sqlite3.Connection) -> dict[str, tuple[Stall, ...]]:
    """By source. The rows are judged again, since a rule in the config may have settled them."""
    held = {name: state.held for name, state in states_by_source(tracker, db).items() if state.held}
    polls = polls_by_source(tracker, db) if held else {}
    found = {
        name: tuple(
            Stall.of(name, series, own)
            for series, own in _all_held(judge_source(tracker, polls[name]), ids).items()
        )
        for name, ids in held.items()
    }
    return {name: own for name, own in found.items() if own}


def quiet(source: str, days: list[dt.date], today: dt.date) -> Quiet | None:
    """`days` are those on which the source's polls ended, oldest first."""
    days = [day for day in days if day <= today]
    if len(days) < HABIT_POLLS:
        return None
    year = sum((days[-1] - day).days <= 365 for day in days)
    habit = max((later - day).days for day, later in pairwise(days[-max(year, HABIT_POLLS) :]))
    silent = (today - days[-1]).days > max(QUIET_FACTOR * habit, QUIET_DAYS)
    return Quiet(source, days[-1], habit) if silent else None
