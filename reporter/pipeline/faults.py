"""Faults that stop a run, put as a user can act on them."""

import errno
import sqlite3
from concurrent.futures import BrokenExecutor

from reporter.config import Tracker
from reporter.config.base import FILE
from reporter.errors import ReporterError
from reporter.publish.secrets import redact
from reporter.store.database import STORE

# Anything else is a bug of ours, and is shown with its traceback.
EXPECTED = (ReporterError, OSError, MemoryError, BrokenExecutor, sqlite3.DatabaseError)

DISK_FULL = "The disk is full. Nothing stored or published is lost: free some space and run again."
KILLED_REMEDY = (
    "The usual cause is too little memory: give the machine more, or long series a later start."
)


def why_unsettled(tracker: Tracker) -> str:
    """What `reporter init` was unsure of, which keeps everything from being published, or ""."""
    if not tracker.unsettled:
        return ""
    lines = (
        f"Nothing is published while {FILE} lists what `reporter init` was unsure of:",
        *tracker.unsettled,
        "Check each against your data, mend the config, then delete `unsettled`.",
    )
    return "\n  ".join(lines)


def explain(error: BaseException) -> str:
    return redact(_explain(error))


def _explain(error: BaseException) -> str:
    match error:
        case ReporterError():
            return str(error)
        case OSError(errno=errno.ENOSPC | errno.EDQUOT | errno.EFBIG):
            return DISK_FULL
        case OSError(errno=errno.EROFS):
            return f"{error.filename} is on a read-only disk. Mount it for writing, then run again."
        case OSError():
            place = f" {error.filename}" if error.filename else " a file"
            return (
                f"Could not use{place}: {error.strerror or error}. "
                "Check the path and its permissions, then run again."
            )
        case MemoryError() | BrokenExecutor():
            return f"A fit was stopped. {KILLED_REMEDY}"
        case sqlite3.Error():
            return _explain_store(error)
    return f"A bug in reporter stopped the run: {type(error).__name__}: {error}"


def _explain_store(error: sqlite3.Error) -> str:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:  # The higher bits only add detail.
        case sqlite3.SQLITE_FULL:
            return DISK_FULL
        case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
            remedy = "It is damaged: restore it from a backup"
        case sqlite3.SQLITE_READONLY:
            remedy = "The tracker is read-only: mend its owner or permissions, then run again"
        case sqlite3.SQLITE_BUSY:
            remedy = "Close the other program that has it open, then run again"
        case _:
            remedy = "Check that the disk is not full and that you may write there, then run again"
    return f"Could not use the store, {STORE}: {error}. {remedy}."
