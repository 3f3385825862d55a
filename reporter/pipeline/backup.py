"""One zip file that holds all that a tracker cannot make again."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from reporter.config import Tracker
from reporter.config.base import FILE
from reporter.errors import ConfigError
from reporter.pipeline.copies import mark_restored
from reporter.pipeline.files import flush
from reporter.pipeline.session import Console, locked
from reporter.render.look import look_files
from reporter.store.database import EDITIONS, STORE, connect, is_outdated

COMPRESSED_ALREADY = (".png", ".pdf", ".woff2")


def back_up(tracker: Tracker, console: Console, target: Path) -> None:
    """Write the backup. Unzipped into an empty folder, it is the tracker again.

    An earlier release's store is not upgraded, since the backup may be meant as the way back.
    """
    if target.exists():
        raise ConfigError(f"{target} exists already. Give a new name, such as backup-2.zip.")
    if not target.parent.is_dir():
        raise ConfigError(f"There is no folder {target.parent}. Make it, or give another path.")
    with (
        locked(tracker),
        closing(connect(tracker.folder, upgrade=False)) as db,
        tempfile.TemporaryDirectory(dir=target.parent, prefix=".backup-") as name,
    ):
        store, archive = Path(name, "store"), Path(name, "archive")
        with closing(sqlite3.connect(store)) as copy:
            db.backup(copy)
            if not is_outdated(copy):  # Upgrading tells an older backup by its lack of a site.
                with copy:
                    mark_restored(copy)
        _write_zip(tracker, console, store, archive)
        flush(archive.parent)
        archive.rename(target)
    console.say(f"Backed up to {target}. To restore, unzip it into an empty folder.")


def _write_zip(tracker: Tracker, console: Console, store: Path, archive: Path) -> None:
    folder = tracker.folder
    # The least compression is three times as quick as the usual, and nearly as small.
    with ZipFile(archive, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as out:
        out.write(store, STORE)
        for file in sorted({Path(os.path.normpath(file)) for file in _files(tracker)}):
            if not file.is_relative_to(folder):
                console.warn(f"{file} is outside the tracker, so it is not in the backup.")
            elif file.is_file():
                method = ZIP_STORED if file.suffix in COMPRESSED_ALREADY else ZIP_DEFLATED
                out.write(file, file.relative_to(folder), method)


def _files(tracker: Tracker) -> Iterator[Path]:
    yield tracker.folder / FILE
    yield from (tracker.folder / source.path for source in tracker.sources if source.path)
    yield from look_files(tracker)
    yield from (tracker.folder / tracker.report.commentary).glob("*.md")
    yield from (tracker.folder / EDITIONS).rglob("*")
