"""Guarding readers against a copy of the store that does not know all that was sent."""

import json
import sqlite3
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress

from reporter.errors import ReporterError
from reporter.pipeline.session import Session
from reporter.publish.channel import Channel, Shown
from reporter.store import editions, facts, outbox
from reporter.store.database import STORE

IN_DOUBT = "This tracker was restored from a backup, and may have sent it since that was made."
RESTORED = (
    "This tracker was restored from a backup, so its next edition will wait for your word before "
    "it is sent. If no other copy is running, and none has sent newer polls, run `reporter resume`."
)


def mark_restored(db: sqlite3.Connection) -> None:
    """Have this store send no edition until the user says so. The caller commits."""
    facts.put(db, "restored", str(outbox.last_id(db)))
    hold_if_restored(db)


def _is_restored(db: sqlite3.Connection) -> bool:
    return facts.get(db, "restored") is not None


def restored_warning(db: sqlite3.Connection, channels: Callable[[], Iterable[Channel]]) -> str:
    """What to tell the user of a restored tracker, or "" if there is nothing to hold back."""
    held = _is_restored(db) and any(channel.carries("edition") for channel in channels())
    return RESTORED if held else ""


def hold_if_restored(db: sqlite3.Connection, since: int = 0) -> None:
    """Put the pending deliveries after number `since` in doubt. The caller commits."""
    if _is_restored(db):
        outbox.doubt_pending(db, IN_DOUBT, since)


def note_decisions(db: sqlite3.Connection, deliveries: Collection[int]) -> None:
    """Once the user has decided about an edition made since the restoring, later ones are new."""
    last_known = facts.get(db, "restored")
    if last_known is not None and max(deliveries, default=0) > int(last_known):
        with db:
            facts.forget(db, "restored")


def resume(db: sqlite3.Connection) -> str:
    """Take the user's word that this copy is the one to go on with, and say what follows."""
    with db:
        if lost := _newest_unknown(db, [_edition_fact(db, "seen_outside")]):
            facts.put(db, "given_up", json.dumps(lost))
            mark_restored(db)
            return (
                f"The tracker goes on without the edition of {lost[0]}. The next one may repeat "
                "it, so that will wait for `reporter resolve` before it is sent."
            )
        if not _is_restored(db):
            return "Nothing was holding this tracker back."
        facts.forget(db, "restored")
    return "Editions made from now on will be sent."


def refuse_if_stale(session: Session) -> None:
    """Stop if readers already have an edition that the store does not know.

    It asks the live site and each channel that can tell, once in a session.
    """
    db = session.db
    senders = [c for c in session.channels if c.carries("edition") or c.carries("site")]
    if senders and not session.asked_services:
        from reporter.publish.page import latest_shown  # It imports requests.

        session.asked_services = True
        answers = [_ask(channel.latest_shown) for channel in senders]
        answers.append(_ask(lambda: latest_shown(session.tracker)))
        if found := _newest_unknown(db, answers):
            with db:
                facts.put(db, "seen_outside", json.dumps(found))
    if found := _newest_unknown(db, [_edition_fact(db, "seen_outside")]):
        raise ReporterError(
            f"Readers already have revision {found[1]} of an edition of {found[0]}, which {STORE} "
            "does not know. This copy of the tracker is out of date, and could send it twice. "
            "Fetch the newer store, or run `reporter resume` to go on without that edition."
        )


def _ask(question: Callable[[], Shown | None]) -> Shown | None:
    # A service that is down, or answers with something else, cannot tell. Sending will say why.
    with suppress(ReporterError, OSError, ValueError, LookupError, TypeError):
        return question()
    return None


def _newest_unknown(db: sqlite3.Connection, seen: Iterable[Shown | None]) -> Shown | None:
    """The newest of these that the store lacks, and that the user has not given up."""
    known = {(str(entry.date), entry.revision) for entry in editions.published(db)}
    given_up = _edition_fact(db, "given_up") or ("", 0)
    return max((one for one in seen if one and one not in known and one > given_up), default=None)


def _edition_fact(db: sqlite3.Connection, name: facts.Name) -> Shown | None:
    text = facts.get(db, name)
    return tuple(json.loads(text)) if text else None
