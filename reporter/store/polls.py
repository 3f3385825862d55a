"""Every poll as its source gave it, with every revision."""

import datetime as dt
import hashlib
import json
import sqlite3
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, fields
from typing import Any

from reporter.reasons import Reason

# Per cent by answer. A mapped answer that was left blank has None.
Figures = dict[str, float | None]

# Joins each source to its polls, and each poll to its version in force.
IN_FORCE = """sources s JOIN polls p ON p.source = s.id JOIN poll_revisions r
              ON r.id = (SELECT max(id) FROM poll_revisions WHERE poll = p.id)"""


@dataclass(slots=True)
class Record:
    """One poll as printed. Nothing in it depends on any other poll or on the `[polls]` rules."""

    pollster: str
    start: dt.date | None
    end: dt.date | None
    sample_size: int | None = None
    method: str = ""
    population: str = ""
    # By series.
    figures: dict[str, Figures] = field(default_factory=dict)
    # Whom each popularity series rates, where the source says.
    leaders: dict[str, str] = field(default_factory=dict)
    # What cannot be read or cannot be so, by series; under "" for the whole row.
    faults: dict[str, Reason] = field(default_factory=dict)
    # What is suspect about the row, but for a person to overrule.
    doubt: Reason | None = None
    # A change to the next three fields is no correction, so they are not compared.
    # By series and label, the shares of parties or candidates in columns that no answer maps.
    unmapped: dict[str, dict[str, float]] = field(default_factory=dict, compare=False)
    link: str = field(default="", compare=False)
    place: str = field(default="", compare=False)

    @property
    def midpoint(self) -> dt.date:
        """The middle of its fieldwork, or the earliest date there is if it has none."""
        if not self.start or not self.end:
            return dt.date.min
        return self.start + (self.end - self.start) // 2


@dataclass(slots=True)
class Stored:
    """A poll's version in force."""

    record: Record
    source: str
    # Its row in the store, and the id under which it is published.
    id: int = 0
    tag: str = ""
    # The source's revision in which this version was first seen.
    revision: str = ""
    # A poll that has rolled off its source is no longer listed, but is not withdrawn.
    listed: bool = True
    withdrawn: bool = False
    # The firm's other spellings in this poll's earlier versions.
    former: tuple[str, ...] = ()


@dataclass
class SourceState:
    """What is remembered of a source's last good reading."""

    # Digests: of where it is, all that it is read with, what chooses its rows, and its bytes.
    address: str = ""
    settings: str = ""
    selection: str = ""
    content: str = ""
    conditions: dict[str, str] = field(default_factory=dict)
    revision: str = ""
    # What it says of itself, as a wiki's article does.
    page_id: int | None = None
    title: str = ""
    link: str = ""
    licence: str = ""
    licence_url: str = ""
    # How it ended, by which a download that is cut short is known: the poll in its last row, and
    # whether that row was closed.
    last_poll: int = 0
    closed: bool = False
    # By series, the polls that have arrived since the last usable one.
    held: dict[str, list[int]] = field(default_factory=dict)


def last_change(db: sqlite3.Connection) -> int:
    """A number that grows with every addition, correction and withdrawal."""
    return db.execute("SELECT coalesce(max(id), 0) FROM poll_revisions").fetchone()[0]


def source_states(db: sqlite3.Connection) -> dict[str, SourceState]:
    rows = db.execute("SELECT name, state FROM sources")
    return {name: SourceState(**json.loads(state)) for name, state in rows}


def count_listed(db: sqlite3.Connection, source: str) -> int:
    query = "SELECT count(*) FROM polls JOIN sources s ON s.id = source WHERE name = ? AND listed"
    return db.execute(query, (source,)).fetchone()[0]


def poll_days(db: sqlite3.Connection, source: str) -> list[dt.date]:
    """The days on which a source's polls ended, oldest first."""
    rows = db.execute(
        f"""SELECT DISTINCT json_extract(record, '$.end') AS day FROM {IN_FORCE}
           WHERE s.name = ? AND change != 'withdrawn' AND day NOTNULL ORDER BY day""",
        (source,),
    )
    return [dt.date.fromisoformat(day) for (day,) in rows]


def stored_polls(db: sqlite3.Connection, source: str) -> list[Stored]:
    """A source's polls as they now stand, in the order that they were first seen."""
    rows = db.execute(
        f"""SELECT p.id, tag, link, listed, change, source_revision, record FROM {IN_FORCE}
           WHERE s.name = ? ORDER BY p.id""",
        (source,),
    )
    polls = {
        number: Stored(
            _parse(text, link), source, number, tag, revision, bool(listed), last == "withdrawn"
        )
        for number, tag, link, listed, last, revision, text in rows
    }
    spellings = db.execute(
        """SELECT DISTINCT poll, json_extract(record, '$.pollster') FROM poll_revisions
           WHERE poll IN (SELECT poll FROM poll_revisions WHERE change != 'added')"""
    )
    for number, pollster in spellings:
        if pollster and number in polls and pollster != polls[number].record.pollster:
            polls[number].former += (pollster,)
    return list(polls.values())


def rename_sources(db: sqlite3.Connection, names: dict[str, str]) -> None:
    """Give sources new names, which two may exchange. `names` holds the old one under each new."""
    ids = dict(db.execute("SELECT name, id FROM sources").fetchall())
    for new, old in names.items():
        if new != old and old in ids:
            db.execute("UPDATE sources SET name = name || ' #' || id WHERE name = ?", (new,))
            db.execute("UPDATE sources SET name = ? WHERE id = ?", (new, ids[old]))


def save_source(db: sqlite3.Connection, name: str, state: SourceState) -> int:
    query = """INSERT INTO sources (name, state) VALUES (?, ?)
               ON CONFLICT (name) DO UPDATE SET state = excluded.state"""
    db.execute(query, (name, json.dumps(asdict(state))))
    return db.execute("SELECT id FROM sources WHERE name = ?", (name,)).fetchone()[0]


def add_polls(db: sqlite3.Connection, source_id: int, polls: list[Stored], today: dt.date) -> None:
    """Store polls that are seen for the first time, and give each its id and tag."""
    last = db.execute("SELECT coalesce(max(id), 0) FROM polls").fetchone()[0]
    texts = [_serialise(poll.record) for poll in polls]
    for number, (poll, text) in enumerate(zip(polls, texts, strict=True), last + 1):
        # A poll may be corrected and its first version then return as another poll.
        seed = f"{source_id} {poll.revision} {poll.record.place} {text}"
        poll.id, poll.tag = number, hashlib.sha256(seed.encode()).hexdigest()[:12]
    db.executemany(
        "INSERT INTO polls (id, source, tag, link, listed) VALUES (?, ?, ?, ?, 1)",
        ((poll.id, source_id, poll.tag, poll.record.link) for poll in polls),
    )
    _add_versions(db, polls, texts, "added", today)


def revise_polls(db: sqlite3.Connection, polls: list[Stored], change: str, today: dt.date) -> None:
    """Store a new version of each of these polls."""
    save_listing(db, polls)
    _add_versions(db, polls, [_serialise(poll.record) for poll in polls], change, today)


def _add_versions(
    db: sqlite3.Connection, polls: list[Stored], texts: list[str], change: str, today: dt.date
) -> None:
    day = today.isoformat()
    db.executemany(
        """INSERT INTO poll_revisions (poll, change, recorded, source_revision, record)
           VALUES (?, ?, ?, ?, ?)""",
        ((p.id, change, day, p.revision, text) for p, text in zip(polls, texts, strict=True)),
    )


def save_listing(db: sqlite3.Connection, polls: Iterable[Stored]) -> None:
    """Update what may change without a revision."""
    db.executemany(
        "UPDATE polls SET link = ?, listed = ? WHERE id = ?",
        ((poll.record.link, poll.listed, poll.id) for poll in polls),
    )


def refresh(db: sqlite3.Connection, polls: Iterable[Stored]) -> None:
    """Rewrite the versions in force, where what differs is no correction."""
    db.executemany(
        """UPDATE poll_revisions SET record = ?
           WHERE id = (SELECT max(id) FROM poll_revisions WHERE poll = ?)""",
        ((_serialise(poll.record), poll.id) for poll in polls),
    )


def _plain(value: Reason | dt.date) -> object:
    """A reason or a date as JSON can hold it."""
    return vars(value) if isinstance(value, Reason) else value.isoformat()


ENCODER = json.JSONEncoder(default=_plain, check_circular=False)
# A link has a column of its own, and a place is only for messages.
KEPT = [each.name for each in fields(Record) if each.name not in ("link", "place")]


def _serialise(record: Record) -> str:
    return ENCODER.encode({name: value for name in KEPT if (value := getattr(record, name))})


def _parse(text: str, link: str) -> Record:
    values = json.loads(text)
    for name in ("start", "end"):
        values[name] = dt.date.fromisoformat(values[name]) if name in values else None
    if "faults" in values:
        values["faults"] = {name: _reason(fault) for name, fault in values["faults"].items()}
    if "doubt" in values:
        values["doubt"] = _reason(values["doubt"])
    return Record(values.pop("pollster", ""), link=link, **values)


def _reason(values: dict[str, Any]) -> Reason:
    day = values.pop("day")
    return Reason(**values, day=dt.date.fromisoformat(day) if day else None)
