"""Working through the outbox."""

import sqlite3
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache, partial
from threading import Event

from reporter.config.tracker import Tracker
from reporter.errors import ReporterError
from reporter.publish import notices, queue
from reporter.publish.channel import Channel, Job, NotSent, Unavailable, Uncertain
from reporter.publish.plan import end_of_rate_limit, group_open, plan_sending
from reporter.publish.secrets import redact
from reporter.render.post import Post
from reporter.store import outbox
from reporter.store.outbox import Delivery, Topic

DEPLOYMENT_SECONDS = 600  # GitHub Pages gives up a deployment after ten minutes.
SECONDS_BETWEEN_LOOKS = 15
LONGEST_DETAIL = 500  # characters of a service's answer that are kept


@dataclass
class Outcome:
    """Lines for the user."""

    sent: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    retry: bool = False  # whether a later run may finish something


def deliver(
    db: sqlite3.Connection,
    tracker: Tracker,
    channels: Sequence[Channel],
    post_for: Callable[[str, int], Post],
    *,
    now: Callable[[], datetime],
    stop: Event | None = None,
) -> Outcome:
    """Send all that is pending. The caller holds the tracker's lock, and site/ is in place."""

    @cache
    def load_post(date: str, revision: int) -> Post:
        post = post_for(date, revision)
        # The url may have been given or mended since the edition was rendered.
        return replace(post, url=f"{tracker.url}/{date}/") if tracker.url else post

    sender = _Sender(db, channels, now, load_post, stop or Event())
    outcome = Outcome(sender.sent)
    with db:
        queue.enqueue_site(db, channels, tracker.site, now())
        outcome.notes += queue.prune(db, channels, now())
    sender.send_all("site")
    if sender.sent:  # The site has just been pushed, so its pages are worth waiting for.
        sender.page_deadline = time.monotonic() + DEPLOYMENT_SECONDS
    sender.send_all("edition")

    groups = group_open(outbox.deliveries(db, open_only=True), now())
    faults = {each.key: each.text for each in groups if each.is_fault and each.topic != "fault"}
    notices.set_standing(db, channels, "delivery", faults, now())
    sender.send_all("fault")

    for each in group_open(outbox.deliveries(db, open_only=True), now()):
        (outcome.faults if each.is_fault else outcome.notes).append(each.text)
    outcome.retry = outbox.has_pending(db)
    return outcome


def send_notices(
    db: sqlite3.Connection, channels: Sequence[Channel], now: Callable[[], datetime]
) -> None:
    """Send only the notices about faults, for when site/ is not fit to be announced."""
    _Sender(db, channels, now).send_all("fault")


def check(channels: Sequence[Channel]) -> list[tuple[str, bool, str]]:
    """Each channel's label, whether its credentials work, and what was found. Posts nothing."""
    results = []
    for channel in channels:
        try:
            with closing(channel):
                results.append((channel.label, True, _one_line(channel.check())))
        except Exception as error:
            results.append((channel.label, False, _explain(error)))
    return results


@dataclass
class _Sender:
    db: sqlite3.Connection
    channels: Sequence[Channel]
    now: Callable[[], datetime]
    load_post: Callable[[str, int], Post] | None = None
    stop: Event = field(default_factory=Event)
    page_deadline: float = 0
    sent: list[str] = field(default_factory=list)

    def send_all(self, topic: Topic) -> None:
        # The channels that may have to wait for the page go last.
        for channel in sorted(self.channels, key=lambda channel: channel.links_to_page):
            waiting = outbox.deliveries(self.db, open_only=True)
            with closing(channel):
                self._send_each(channel, plan_sending(waiting, channel, topic, self.now()))

    def _send_each(self, channel: Channel, rows: list[Delivery]) -> None:
        """Send in order. A failure is also recorded for the later rows that it holds up.

        So each target gets its editions in order, and a dead server costs one time-out only.
        """
        behind: dict[str, NotSent] = {}
        outage: NotSent | None = None
        for row in rows:
            if self.stop.is_set():
                return
            if earlier := outage or behind.get(row.target):
                self._record_failure(row, earlier)
            elif error := self._attempt(channel, row):
                self._record_failure(row, error)
                if isinstance(error, Unavailable):
                    outage = error
                elif error.state == "pending":
                    behind[row.target] = error

    def _attempt(self, channel: Channel, row: Delivery) -> NotSent | None:
        in_doubt = False

        def record(**columns: object) -> None:
            nonlocal in_doubt
            in_doubt |= columns.get("state") == "unknown"
            self._record(row, **columns)

        try:
            if channel.links_to_page and (reason := self._wait_for_page(channel.tracker, row.name)):
                self._record(row, detail=_one_line(f"Waiting for the page: {reason}."))
                return None
            post = self.load_post and partial(self.load_post, row.name, row.revision)
            address = _one_line(channel.send(Job(row.target, dict(row.progress), record, post)))
        except sqlite3.Error:
            raise  # Nothing more may go out while nothing can be recorded.
        except NotSent as error:
            return error
        except Exception as error:  # A surprise in one channel must not hold up the others.
            return (Uncertain if in_doubt else NotSent)(_explain(error))
        self._record(row, state="sent", detail=address, attempts=row.attempts + 1)
        self.sent.append(f"Sent {row.what} to {row.label}" + (address and f": {address}"))
        return None

    def _wait_for_page(self, tracker: Tracker, edition: str) -> str:
        """Why readers still cannot see the page at the deadline, or "" as soon as they can."""
        from reporter.publish.page import why_unpublished  # It imports requests.

        while reason := why_unpublished(tracker, edition):
            if time.monotonic() >= self.page_deadline or self.stop.wait(SECONDS_BETWEEN_LOOKS):
                break
        return reason

    def _record_failure(self, row: Delivery, error: NotSent) -> None:
        self._record(
            row,
            state=error.state,
            detail=_explain(error),
            attempts=row.attempts + 1,
            not_before=end_of_rate_limit(error, self.now()),
        )

    def _record(self, row: Delivery, **columns: object) -> None:
        with self.db:
            outbox.update(self.db, row.id, self.now(), **columns)


def _explain(error: Exception) -> str:
    if isinstance(error, ReporterError):
        return _one_line(str(error))
    return _one_line(f"Unexpected {type(error).__name__}: {error}.")


def _one_line(text: str) -> str:
    """A service's words, fit for the store and a terminal. Cutting first could split a secret."""
    printable = "".join(char if char.isprintable() else " " for char in redact(text))
    return " ".join(printable.split())[:LONGEST_DETAIL]
