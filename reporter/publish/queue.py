"""Putting deliveries into the outbox, and closing those that are no longer worth sending."""

import hashlib
import sqlite3
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path

from reporter.paths import files_under
from reporter.publish.channel import Channel
from reporter.publish.plan import plan_closing, plan_queueing
from reporter.store import outbox


def destinations(channels: Sequence[Channel], event: str) -> list[tuple[str, str]]:
    """The kind and target of all who take this event, each once."""
    takers = (channel for channel in channels if channel.carries(event))
    return list(dict.fromkeys((each.kind, target) for each in takers for target in each.targets()))


def enqueue(
    db: sqlite3.Connection,
    channels: Sequence[Channel],
    edition: str,
    revision: int,
    now: datetime,
    *,
    news: bool,
) -> int:
    """Queue a revision, inside the transaction that publishes it, and count its new deliveries."""
    count = 0
    for kind, target in destinations(channels, "edition"):
        last = outbox.newest(db, "edition", kind, target, edition)
        action = plan_queueing(last, revision, news=news)
        if last and action == "revive":
            outbox.update(db, last.id, now, state="pending", detail="", attempts=0)
            count += 1
        elif action == "add":
            if last and last.state in outbox.OPEN:
                doubt = "May have gone out, and is" if last.state == "unknown" else "Is"
                detail = f"{doubt} replaced by revision {revision}."
                outbox.update(db, last.id, now, state="skipped", detail=detail)
            # With the earlier progress, the channel finds that post and corrects it.
            progress = last.progress if last else {}
            outbox.add(db, "edition", edition, revision, kind, target, progress, now)
            count += 1
    return count


def enqueue_site(
    db: sqlite3.Connection, channels: Sequence[Channel], site: Path, now: datetime
) -> None:
    """Queue the site for each of its mirrors that has not seen it as it is now."""
    mirrors = destinations(channels, "site")
    if not mirrors or not (site / "index.html").is_file():
        return
    progress = {"stamp": _stamp(site)}
    for kind, target in mirrors:
        last = outbox.newest(db, "site", kind, target)
        if last is None:
            outbox.add(db, "site", "site", 1, kind, target, progress, now)
        elif last.progress != progress or last.state == "dropped":
            fresh = {"state": "pending", "detail": "", "attempts": 0, "queued_at": now}
            outbox.update(db, last.id, now, progress=progress, **fresh)


def prune(db: sqlite3.Connection, channels: Sequence[Channel], now: datetime) -> Iterator[str]:
    """Close the deliveries that should not go out after all, and say why."""
    for row in reversed(outbox.deliveries(db, open_only=True)):
        latest = outbox.newest(db, "edition", row.kind, row.target)
        if closing := plan_closing(row, channels, latest.name if latest else "", now):
            state, detail = closing
            outbox.update(db, row.id, now, state=state, detail=detail)
            yield f"Not sending {row.what} to {row.label}. {detail}"


def _stamp(site: Path) -> str:
    """A digest that changes whenever the site does. It is taken without reading any file."""
    listing = sorted((name, at.st_size, at.st_mtime_ns) for name, at in files_under(site).items())
    return hashlib.sha256(repr(listing).encode()).hexdigest()
