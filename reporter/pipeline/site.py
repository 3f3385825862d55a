"""Bringing site/ into line with the published editions.

Only what differs is written, so a run's cost does not grow with the archive, and files that the
user put there stay. Everything is made aside and renamed into place, editions before the pages that
link to them. The manifest goes last, so after a crash the next run does the same work again.
"""

import filecmp
import sqlite3
from contextlib import suppress
from pathlib import Path

from reporter.config import Tracker
from reporter.pipeline import pages
from reporter.pipeline.copies import refuse_if_stale
from reporter.pipeline.files import copy_folder, file_sizes, flush, remove, replace_folder
from reporter.pipeline.manifest import (
    FORMAT,
    MANIFEST,
    Manifest,
    by_date,
    check_site,
    read_manifest,
    stale_dates,
    subfolders,
    top_is_whole,
)
from reporter.pipeline.session import Session
from reporter.store import editions, facts
from reporter.store.editions import Entry

STAGING = ".incoming"  # It is inside the site, which may be a mount or a link to another disk.
# These lead readers to the rest, so they go into place last.
ENTRY_POINTS = ("latest.json", "feed.xml", "index.html")


def feed_id(db: sqlite3.Connection, tracker: Tracker) -> str:
    """The feed's id, which is fixed when it is first asked for."""
    if not (found := facts.get(db, "feed_id")):
        from reporter.render.feed import first_feed_id

        with db:
            facts.put(db, "feed_id", found := first_feed_id(tracker, tracker.site))
    return found


def update_site(session: Session) -> None:
    tracker, published = session.tracker, editions.published(session.db)
    check_site(tracker, published)
    if not published:
        return
    site, revisions = tracker.site, by_date(published)
    found, staging = read_manifest(tracker), site / STAGING
    drawn = {date: [entry.pages for entry in entries] for date, entries in revisions.items()}
    wanted = Manifest(format=FORMAT, look=pages.look_digest(tracker), editions=drawn)
    stale = stale_dates(tracker, revisions, found)
    remove(staging)
    up_to_date = (found.look, found.editions) == (wanted.look, wanted.editions)
    if up_to_date and not stale and top_is_whole(tracker, found):
        return

    if not found.format:  # This may be a fresh checkout, whose site would replace a newer one.
        refuse_if_stale(session)
    session.console.step("Updating the site")
    site.mkdir(exist_ok=True)
    (site / MANIFEST).touch()
    staging.mkdir()
    try:
        for date in stale:
            _stage_edition(session, revisions[date], staging / date)
            replace_folder(staging / date, site / date)
        session.stages.render_index(tracker, site, staging, feed_id(session.db, tracker))
        _place_top(session, found, wanted)
    finally:
        remove(staging)


def _stage_edition(session: Session, revisions: list[Entry], folder: Path) -> None:
    for subfolder, entry in subfolders(revisions).items():
        copy_folder(pages.drawn_folder(session, entry), folder / subfolder)
        if subfolder:
            session.stages.mark_superseded(folder / subfolder, session.tracker)
    flush(folder)


def _place_top(session: Session, found: Manifest, wanted: Manifest) -> None:
    """Move what was drawn outside the dated folders into place, and remove what no longer is."""
    site, staging = session.tracker.site, session.tracker.site / STAGING
    wanted.files = {name: size > 0 for name, size in sorted(file_sizes(staging).items())}
    changed = []
    for name in sorted(wanted.files, key=lambda name: (name in ENTRY_POINTS, name == "index.html")):
        target = site / name
        if target.is_file() and filecmp.cmp(staging / name, target, shallow=False):
            (staging / name).unlink()
            continue
        changed.append(name)
        is_users = found.format and name not in found.files and target.is_file()
        if is_users and name.endswith("/index.html"):
            kept = target.rename(target.with_name(f"index-{session.run}.html"))
            session.console.warn(
                f"reporter now writes {target}. The page that was there is {kept}."
            )
    (staging / MANIFEST).write_text(wanted.model_dump_json(indent=1), "utf-8")
    flush(staging)
    for name in changed:
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (staging / name).replace(site / name)
    _remove_retired(site, found.files.keys() - wanted.files.keys())
    (staging / MANIFEST).replace(site / MANIFEST)


def _remove_retired(site: Path, names: set[str]) -> None:
    for name in names:
        # A manifest may come with a checkout, so it is not trusted to stay inside the site.
        if (site / name).resolve().is_relative_to(site.resolve()):
            (site / name).unlink(missing_ok=True)
            with suppress(OSError):  # The folder still holds other files.
                (site / name).parent.rmdir()
