"""Writing a reading's changes to the store."""

import datetime as dt
import sqlite3
from dataclasses import replace
from typing import Any

from reporter.polls.changes import Changes, Pair
from reporter.store import polls as store
from reporter.store.polls import Record, SourceState, Stored


def save_changes(
    db: sqlite3.Connection, name: str, state: SourceState, changes: Changes, today: dt.date
) -> tuple[list[Stored], list[Stored]]:
    """Store the changes, and return the polls that are new and those that are corrected."""
    source_id = store.save_source(db, name, state)

    def revise(pairs: list[Pair], change: str) -> list[Stored]:
        gone = change == "withdrawn"
        polls = [
            replace(
                poll, record=record, source=name, revision=state.revision, listed=not gone,
                withdrawn=gone,
            )
            for poll, record in pairs
        ]  # fmt: skip
        store.revise_polls(db, polls, change, today)
        return polls

    new = [Stored(record, name, revision=state.revision) for record in changes.added]
    store.add_polls(db, source_id, new, today)
    new += revise(changes.restored, "added")
    corrected = revise(changes.corrected, "corrected")
    revise([(poll, poll.record) for poll in changes.withdrawn], "withdrawn")
    refreshed = [
        replace(poll, record=replace(poll.record, **_incidentals(record)), listed=True)
        for poll, record in changes.unchanged
        if not poll.listed or _incidentals(poll.record) != _incidentals(record)
    ]
    store.refresh(db, refreshed)
    store.save_listing(db, [*refreshed, *(replace(poll, listed=False) for poll in changes.aged)])
    return new, corrected


def _incidentals(record: Record) -> dict[str, Any]:
    """What may differ in a poll that counts as unchanged, and is kept up to date all the same."""
    return {name: getattr(record, name) for name in ("link", "unmapped", "faults", "doubt")}
