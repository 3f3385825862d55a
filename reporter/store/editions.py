"""Drafts and published editions. Nothing here commits: call the writers inside `with db:`."""

import datetime as dt
import json
import sqlite3
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from reporter.store import facts

# A "new" edition is announced. An "archive" one was made for a past date, with --as-of.
Kind = Literal["new", "archive", "correction"]


@dataclass(frozen=True)
class Entry:
    """One revision of an edition, without its content. The schema explains each field."""

    date: dt.date
    revision: int
    kind: Kind
    inputs: str
    basis: str
    release: str
    last_change: int
    look: str = ""
    pages: str = ""
    run: int = 0
    state: Literal["draft", "published"] = "draft"
    held: str = ""
    review: Literal["", "previewed", "changed"] = ""
    id: int = 0

    def __str__(self) -> str:
        return f"{self.date}, revision {self.revision}" if self.revision > 1 else str(self.date)

    def competes_with(self, date: dt.date, kind: Kind) -> bool:
        """Whether a new draft replaces this one. Only one waits for each date, and one as news."""
        return self.date == date or self.kind == kind == "new"


def published(db: sqlite3.Connection) -> list[Entry]:
    """Every published revision, oldest first."""
    return _entries(db, "published")


def current(db: sqlite3.Connection) -> list[Entry]:
    """The last revision of each published edition, oldest first."""
    return list({entry.date: entry for entry in published(db)}.values())


def drafts(db: sqlite3.Connection) -> list[Entry]:
    return _entries(db, "draft")


def every(db: sqlite3.Connection) -> list[Entry]:
    return [*published(db), *drafts(db)]


def proofs(db: sqlite3.Connection) -> list[Entry]:
    """The proof, if any, under the number 0. It lapses when its edition is revised or redrawn."""
    drawn = json.loads(facts.get(db, "proof") or "{}")
    return [replace(e, pages=drawn[e.pages], id=0) for e in current(db) if drawn.get(e.pages)]


def set_proof(db: sqlite3.Connection, published: Entry, pages: str | None) -> None:
    facts.put(db, "proof", json.dumps({published.pages: pages}))


def text(db: sqlite3.Connection, entry: Entry) -> str:
    """The edition's JSON."""
    return db.execute("SELECT json FROM edition_texts WHERE id = ?", (entry.id,)).fetchone()[0]


def inputs_text(db: sqlite3.Connection, entry: Entry) -> str | None:
    """The JSON of what its fits were made from, which editions of format 1 lack."""
    return db.execute("SELECT inputs FROM edition_texts WHERE id = ?", (entry.id,)).fetchone()[0]


def add(db: sqlite3.Connection, entry: Entry, edition_json: str, inputs_json: str) -> Entry:
    values = asdict(entry) | {"date": entry.date.isoformat(), "id": None}
    row = db.execute(
        f"INSERT INTO editions ({', '.join(values)}) VALUES (:{', :'.join(values)})", values
    ).lastrowid
    assert row is not None
    db.execute("INSERT INTO edition_texts VALUES (?, ?, ?)", (row, edition_json, inputs_json))
    return replace(entry, id=row)


def discard(db: sqlite3.Connection, draft: Entry) -> None:
    db.execute("DELETE FROM editions WHERE id = ? AND state = 'draft'", (draft.id,))


def mark_previewed(db: sqlite3.Connection, number: int) -> None:
    db.execute("UPDATE editions SET review = 'previewed' WHERE id = ?", (number,))


def update(db: sqlite3.Connection, entry: Entry, **columns: Any) -> Entry:
    assignments = ", ".join(f"{column} = :{column}" for column in columns)
    db.execute(f"UPDATE editions SET {assignments} WHERE id = :id", columns | {"id": entry.id})
    return replace(entry, **columns)


def _entries(db: sqlite3.Connection, state: str) -> list[Entry]:
    rows = db.execute("SELECT * FROM editions WHERE state = ? ORDER BY date, revision", (state,))
    return [replace(Entry(**row), date=dt.date.fromisoformat(row["date"])) for row in rows]
