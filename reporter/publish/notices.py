"""Telling the user about a fault once, however many runs meet it."""

import hashlib
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from reporter.errors import ReporterError
from reporter.paths import cache_dir
from reporter.publish.channel import Channel, Job
from reporter.publish.queue import destinations
from reporter.publish.secrets import redact
from reporter.store import faults, outbox
from reporter.store.faults import Event


def notify(
    db: sqlite3.Connection,
    channels: Sequence[Channel],
    event: Event,
    key: str,
    text: str,
    now: datetime,
) -> None:
    """Record a fault and queue one notice of it, and no other until it has ended."""
    name, notice = faults.name_of(event, redact(key)), _notice(event, text)
    try:
        with db:
            faults.record(db, name, notice["text"])
            for kind, target in destinations(channels, event):
                outbox.add(db, "fault", name, 1, kind, target, notice, now)
    except sqlite3.DatabaseError:
        send_unrecorded(_store_path(db), channels, event, text)


def set_standing(
    db: sqlite3.Connection,
    channels: Sequence[Channel],
    event: Event,
    texts: Mapping[str, str],
    now: datetime,
) -> None:
    """Notify each of these faults, given by key, and end all others of their kind."""
    for key, text in texts.items():
        notify(db, channels, event, key, text, now)
    with db:
        for key in faults.standing(db, event).keys() - map(redact, texts):
            faults.forget(db, faults.name_of(event, key))
    if not texts:
        for marker in _marker_files(_store_path(db), event):
            marker.unlink(missing_ok=True)


def send_unrecorded(store: Path, channels: Sequence[Channel], event: Event, text: str) -> None:
    """Send a notice without the store, since a full disk or damage must not silence the bot."""
    if any(marker.exists() for marker in _marker_files(store, event)):
        return
    takers = [channel for channel in channels if channel.carries(event)]
    told = not takers
    for channel in takers:
        with suppress(ReporterError, OSError):
            channel.send(Job("", _notice(event, text), lambda **_: None))
            told = True
    if told:
        for marker in _marker_files(store, event):
            # On a full disk the file stays empty, which needs no space and serves as well.
            with suppress(OSError):
                marker.write_text(redact(text), encoding="utf-8")


def unrecorded(store: Path, event: Event) -> str:
    """The text of a fault that the store could not record, if one stands."""
    markers = filter(Path.exists, _marker_files(store, event))
    return max((marker.read_text("utf-8", "replace") for marker in markers), key=len, default="")


def _marker_files(store: Path, event: Event) -> Iterator[Path]:
    """The files that record a fault when the store cannot.

    One lies beside the store. That folder may be read-only, so there is a second in the cache.
    """
    beside = Path(f"{store}.{event}-notice")
    yield beside
    with suppress(ReporterError):
        yield cache_dir("notices", hashlib.sha256(bytes(beside.resolve())).hexdigest()[:24])


def _store_path(db: sqlite3.Connection) -> Path:
    return Path(db.execute("PRAGMA database_list").fetchone()[2])


def _notice(event: Event, text: str) -> dict[str, str]:
    return {"event": event, "text": redact(text)}
