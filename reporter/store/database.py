"""Opening the store and bringing it up to date."""

import logging
import os
import sqlite3
from collections.abc import Callable, Iterator
from pathlib import Path

from reporter.errors import ReporterError
from reporter.store.upgrade_editions import find_last_changes
from reporter.store.upgrade_polls import type_reasons

SCHEMA = Path(__file__).parent / "schema"
VERSION = 2
# A step is the SQL in schema/N/, then these functions. Never edit a released step.
PYTHON_STEPS: dict[int, tuple[Callable[[sqlite3.Connection], None], ...]] = {
    2: (type_reasons, find_last_changes),
}
STATE = Path(".reporter")  # in a tracker's folder
STORE = STATE / "store.sqlite"
EDITIONS = STATE / "editions"


def connect(folder: Path, *, upgrade: bool = True) -> sqlite3.Connection:
    """Open the store of the tracker in `folder`. Write inside `with db:`, which is atomic.

    Without `upgrade`, an earlier release's store is left as it is, and is fit only to be copied.
    """
    path = folder / STORE
    path.parent.mkdir(exist_ok=True)
    # SQLite would take it for a new store, and every reader would be sent everything again.
    if not (path.is_file() and path.stat().st_size) and any((folder / EDITIONS).glob("*")):
        raise ReporterError(
            f"The store, {STORE}, is empty or missing, though the tracker has made editions. "
            f"It is damaged: restore it from a backup. To start afresh, move {STATE} away."
        )
    db = sqlite3.connect(path, timeout=30)
    try:
        db.row_factory = sqlite3.Row
        db.execute("PRAGMA foreign_keys = ON")
        if _version(db) > VERSION:
            raise ReporterError(
                f"{path} was written by a newer reporter. Upgrade reporter to open it."
            )
        if not _version(db) or (upgrade and is_outdated(db)):
            _upgrade(db)
    except BaseException:
        db.close()
        raise
    return db


def is_outdated(db: sqlite3.Connection) -> bool:
    return _version(db) < VERSION


def why_read_only(folder: Path) -> str:
    """What keeps this user from recording a run, or "" if nothing does."""
    for path in (folder / STATE, folder / STORE, folder / EDITIONS):
        if path.exists() and not os.access(path, os.W_OK):
            return (
                f"The tracker is read-only: this user may not write {path}. "
                "Mend its owner or permissions, or mount its disk for writing."
            )
    return ""


def _version(db: sqlite3.Connection) -> int:
    return db.execute("PRAGMA user_version").fetchone()[0]


def _upgrade(db: sqlite3.Connection) -> None:
    """Take every step in one transaction, so that a failure leaves the store as it was."""
    with db:
        db.execute("BEGIN IMMEDIATE")
        # Read under the lock, since another process may have got here first.
        found = _version(db)
        for version in range(found + 1, VERSION + 1):
            for file in sorted(SCHEMA.glob(f"{version}/*.sql")):
                for statement in _statements(file.read_text(encoding="utf-8")):
                    db.execute(statement)
            for step in PYTHON_STEPS.get(version, ()):
                step(db)
            db.execute(f"PRAGMA user_version = {version}")
    if 0 < found < VERSION:
        # Any command may be the first, as may the Python API. This reaches standard error in both.
        logging.getLogger("reporter").warning(
            "%s has been upgraded, and earlier releases can no longer open it.", STORE
        )


def _statements(script: str) -> Iterator[str]:
    """One at a time, because `executescript` would commit the transaction."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
