"""Built-in trackers set up in scratch folders, reading local files only."""

import datetime as dt
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import pandas as pd

from reporter.config import Tracker, load_tracker
from reporter.polls.ingest import ingest
from reporter.polls.load import load_polls
from reporter.starter import init_builtin
from reporter.store.database import connect

# The day before the fieldwork of the newest bundled poll ends.
BEFORE_NEWEST = "2026-11-20"


def builtin(name: str, folder: Path, local: Path | None = None, start: str = "keep") -> Path:
    """Write a tracker, with `local` in place of its address and `start` for its series' own."""
    folder.mkdir(parents=True, exist_ok=True)
    init_builtin(name, folder, live=False)
    return point_at(folder, local, start)


def point_at(folder: Path, local: Path | None, start: str) -> Path:
    config = folder / "reporter.toml"
    text = config.read_text("utf-8")
    if local:
        source = r'(?m)^(url|wikipedia) = ".*'
        text = re.sub(source, f'path = "{local.as_posix()}"', text)
    if start != "keep":
        text = re.sub(r"(?m)^start = \d.*", f"start = {start}" if start else "", text)
    config.write_text(text, "utf-8")
    return folder


@contextmanager
def without_newest_poll(folder: Path) -> Iterator[None]:
    """Hold back the last row of the bundled polls, so that it arrives as news afterwards."""
    polls = next(folder.glob("*.csv"))
    lines = polls.read_text("utf-8").splitlines(keepends=True)
    polls.write_text("".join(lines[:-1]), "utf-8")
    yield
    polls.write_text("".join(lines), "utf-8")


def load(folder: Path) -> tuple[Tracker, pd.DataFrame]:
    tracker = load_tracker(folder)
    with closing(connect(folder)) as db:
        for report in ingest(tracker, db, today=dt.date.today(), offline=True):
            if report.error:
                raise SystemExit(report.error)
        return tracker, load_polls(tracker, db)
