"""What site/ holds, and how that differs from what the store has published. It writes nothing."""

import sqlite3
from collections.abc import Sequence

from pydantic import BaseModel

from reporter.config import Tracker
from reporter.errors import ReporterError
from reporter.pipeline.files import file_sizes
from reporter.pipeline.session import pages_of
from reporter.store import editions
from reporter.store.database import STORE
from reporter.store.editions import Entry

MANIFEST = ".reporter-site"  # It is also the sign that the folder is ours.
FORMAT = 2  # Raising it has the top of every site drawn again.


class Manifest(BaseModel):
    """What a site holds. Its top is all that lies outside the dated folders."""

    format: int = 0  # 0 if it is absent or damaged, so that nothing can be relied on
    look: str = ""  # the digest of the styling that the top was drawn with
    editions: dict[str, list[str]] = {}  # by date, the drawn folder that each revision came from
    files: dict[str, bool] = {}  # each file of the top, and whether it had any content


def read_manifest(tracker: Tracker) -> Manifest:
    try:
        return Manifest.model_validate_json((tracker.site / MANIFEST).read_bytes())
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return Manifest()


def check_site(tracker: Tracker, published: Sequence[Entry]) -> None:
    """Refuse a site/ that is someone else's, or that is ahead of the store."""
    site = tracker.site
    empty = not any(site.iterdir()) if site.is_dir() else not (site.exists() or site.is_symlink())
    shown = _last_revisions(tracker)
    if not (empty or shown or (site / MANIFEST).is_file()):
        raise ReporterError(
            f"{site} was not made by reporter, so it will not be replaced. "
            "Move it away, or keep the tracker in another folder."
        )
    if unknown := shown - {(str(entry.date), entry.revision) for entry in published}:
        raise ReporterError(
            f"{site} holds an edition of {max(unknown)[0]} that {STORE} does not know, so readers "
            "could be sent it twice. Restore a newer backup, or move site/ away to go on without."
        )


def _last_revisions(tracker: Tracker) -> set[tuple[str, int]]:
    """The date and revision of each edition in site/, by its manifest or else by its folders."""
    if listed := read_manifest(tracker).editions:
        return {(date, len(drawn)) for date, drawn in listed.items()}
    folders = (file.parent for file in tracker.site.glob("????-??-??/edition.json"))
    return {(folder.name, 1 + len(list(folder.glob("revision-*")))) for folder in folders}


def is_whole(tracker: Tracker, db: sqlite3.Connection) -> bool:
    """Whether site/ has every file that it should, in whatever style."""
    revisions, found = by_date(editions.published(db)), read_manifest(tracker)
    return not revisions or (
        top_is_whole(tracker, found) and not stale_dates(tracker, revisions, found)
    )


def by_date(published: Sequence[Entry]) -> dict[str, list[Entry]]:
    revisions: dict[str, list[Entry]] = {}
    for entry in published:
        revisions.setdefault(str(entry.date), []).append(entry)
    return revisions


def subfolders(revisions: list[Entry]) -> dict[str, Entry]:
    """Where each revision stands inside its date's folder."""
    return {"": revisions[-1]} | {f"revision-{e.revision}/": e for e in revisions[:-1]}


def stale_dates(tracker: Tracker, revisions: dict[str, list[Entry]], found: Manifest) -> list[str]:
    """The dates whose folders are out of date, or have lost files."""
    return [
        date
        for date, entries in revisions.items()
        if found.editions.get(date) != [entry.pages for entry in entries]
        or _has_lost_files(tracker, date, entries)
    ]


def _has_lost_files(tracker: Tracker, date: str, revisions: list[Entry]) -> bool:
    """Judge by sizes alone, since reading a long archive would slow every run."""
    present = file_sizes(tracker.site / date)
    for subfolder, entry in subfolders(revisions).items():
        # The page must be there even if the drawn folder has itself been lost.
        for name, size in (file_sizes(pages_of(tracker, entry)) | {"index.html": 1}).items():
            found = present.get(subfolder + name, 0)
            # JSON is read back, so it must be whole. A page may grow by a notice when superseded.
            if size and (not found or (name.endswith(".json") and found != size)):
                return True
    return False


def top_is_whole(tracker: Tracker, found: Manifest) -> bool:
    """Whether no file outside the dated folders is missing or has been emptied."""
    files = ((tracker.site / name, filled) for name, filled in found.files.items())
    return found.format == FORMAT and all(
        file.is_file() and (file.stat().st_size or not filled) for file, filled in files
    )
