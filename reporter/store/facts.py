"""Single values that the tracker remembers. Nothing here commits."""

import sqlite3
from typing import Literal

Name = Literal[
    "feed_id",  # the Atom feed's id, which never changes
    "digests",  # of the polls and settings, as JSON, under a digest of all that they rest on
    "proof",  # a published edition's folder, and that of its trial in a new look or words, as JSON
    "restored",  # while nothing may be sent: the last delivery that the store knew when restored
    "seen_outside",  # the newest edition that readers have and the store lacks, as JSON
    "given_up",  # the last such edition that the user chose to go on without
    "unchecked_pages",  # set while editions drawn by release 0.1 have not been checked for leaks
]


def get(db: sqlite3.Connection, name: Name) -> str | None:
    row = db.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
    return row and row[0]


def put(db: sqlite3.Connection, name: Name, value: str) -> None:
    db.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", (name, value))


def forget(db: sqlite3.Connection, name: Name) -> None:
    db.execute("DELETE FROM facts WHERE name = ?", (name,))
