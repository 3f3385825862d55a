"""What ingesting tells its caller about each source."""

import datetime as dt
from dataclasses import dataclass

from reporter.polls.health import Quiet, Stall
from reporter.polls.judging.verdict import Verdict
from reporter.store.polls import Record, Stored


@dataclass(frozen=True, slots=True)
class Change:
    pollster: str
    start: dt.date | None
    end: dt.date | None
    detail: str = ""

    @classmethod
    def of(cls, record: Record, detail: str = "") -> "Change":
        return cls(record.pollster, record.start, record.end, detail)

    def __str__(self) -> str:
        days = " to ".join(str(day) for day in dict.fromkeys((self.start, self.end)) if day)
        poll = ", ".join(filter(None, (self.pollster, days)))
        return ": ".join(filter(None, (poll, self.detail)))


@dataclass(frozen=True)
class SourceReport:
    source: str
    # The series that depend on it.
    series: tuple[str, ...]
    error: str = ""
    skipped: bool = False
    revision: str = ""
    polls: int = 0
    added: tuple[Change, ...] = ()
    corrected: tuple[Change, ...] = ()
    withdrawn: tuple[Change, ...] = ()
    # Those of the added and corrected polls that are held.
    held: tuple[Change, ...] = ()
    notes: tuple[str, ...] = ()
    # These two last from run to run, until their cause is gone.
    stalled: tuple[Stall, ...] = ()
    quiet: Quiet | None = None

    @property
    def changed(self) -> bool:
        return bool(self.added or self.corrected or self.withdrawn)


def held_changes(verdicts: list[Verdict], rows: list[Stored]) -> tuple[Change, ...]:
    """Those of these rows that are held, each with its reasons and the series that they touch."""
    reasons: dict[int, dict[str, list[str]]] = {}
    for verdict in verdicts:
        if verdict.status == "held":
            own = reasons.setdefault(id(verdict.row), {})
            own.setdefault(verdict.reason, []).append(verdict.series)
    changes = []
    for row in rows:
        if held := reasons.get(id(row)):
            why = "; ".join(f"{', '.join(series)}: {reason}" for reason, series in held.items())
            changes.append(Change.of(row.record, f"{why} ({row.record.place})"))
    return tuple(changes)
