"""One process's hold on a tracker: its lock, its store, its clock and what it has to report."""

import datetime as dt
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from reporter.config import Tracker
from reporter.errors import ReporterError
from reporter.pipeline.stages import Stages
from reporter.store.database import EDITIONS, STATE, connect, why_read_only
from reporter.store.editions import Entry
from reporter.store.polls import last_change
from reporter.store.runs import Outcome

if TYPE_CHECKING:
    from reporter.polls.table import Polls
    from reporter.publish.channel import Channel


class Busy(ReporterError):
    """Another run holds the tracker."""


class Console(Protocol):
    """Where messages for the user go. All text is plain."""

    def step(self, text: str) -> None:
        """Say what is being worked on."""

    def say(self, text: str) -> None: ...

    def warn(self, text: str) -> None: ...


def local_date(tracker: Tracker, moment: dt.datetime) -> dt.date:
    return moment.astimezone(tracker.zone).date()


def pages_of(tracker: Tracker, entry: Entry) -> Path:
    """The folder that holds an edition as it was drawn."""
    return tracker.folder / EDITIONS / entry.pages


@dataclass
class Session:
    tracker: Tracker
    db: sqlite3.Connection
    channels: "list[Channel]"
    console: Console
    stages: Stages
    dry: bool = False  # It may make a draft, but publishes and sends nothing.
    attended: bool = True  # A person started it, and not the schedule.
    run: int = 0  # its number in the log of runs
    outcome: Outcome = "done"
    faults: list[str] = field(default_factory=list)
    # While sending, a request to stop waits for the delivery in hand. At any other time the
    # process may simply die.
    sending: bool = False
    stop: threading.Event = field(default_factory=threading.Event)
    asked_services: bool = False  # whether they have editions that the store does not know
    warned: set[str] = field(default_factory=set)
    judged: "dict[tuple[dt.date, int], Polls]" = field(default_factory=dict)

    def polls(self, date: dt.date, *, whole: bool = False) -> "Polls":
        """The polls known by `date`, which are judged once for each state of the store.

        `whole` keeps those before a series' start.
        """
        from reporter.polls.load import load_polls, since_start

        key = (date, last_change(self.db))
        if key not in self.judged:
            self.judged[key] = load_polls(self.tracker, self.db, date, whole=True)
        return self.judged[key] if whole else since_start(self.tracker, self.judged[key])

    def clock(self) -> dt.datetime:
        return self.stages.clock()

    @property
    def today(self) -> dt.date:
        return local_date(self.tracker, self.clock())

    def warn_once(self, text: str) -> None:
        if text not in self.warned:
            self.warned.add(text)
            self.console.warn(text)

    def fault(self, text: str, *, retry: bool) -> None:
        """Report something that failed and may pass (`retry`), or that only a person can settle."""
        self.console.warn(text)
        self.faults.append(text)
        if self.outcome != "failed":
            self.outcome = "failed" if retry else "waiting"


@contextmanager
def open_session(
    tracker: Tracker, console: Console, stages: Stages, *, dry: bool = False, attended: bool = True
) -> Iterator[Session]:
    channels = stages.load_channels(tracker)
    with locked(tracker), closing(connect(tracker.folder)) as db:
        yield Session(tracker, db, channels, console, stages, dry, attended)


@contextmanager
def locked(tracker: Tracker, timeout: float = 1) -> Iterator[None]:
    """Hold the tracker. The system frees the lock when a process dies, so none goes stale."""
    import filelock

    if reason := why_read_only(tracker.folder):
        raise ReporterError(reason)
    lock = filelock.FileLock(tracker.folder / STATE / "run.lock")
    try:
        lock.acquire(timeout=timeout)
    except filelock.Timeout:
        raise Busy("Another run is working on this tracker. Try again when it ends.") from None
    try:
        yield
    finally:
        lock.release()


def is_running(tracker: Tracker) -> bool:
    try:
        with locked(tracker, timeout=0):
            return False
    except Busy:
        return True
