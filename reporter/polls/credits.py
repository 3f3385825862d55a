"""Whom a report must credit for its polls."""

import sqlite3
from urllib.parse import urlsplit

from reporter.config import Tracker
from reporter.config.sources import Source, named
from reporter.credit import Credit
from reporter.polls.stored import states_by_source
from reporter.sources.wikipedia import LICENCE, LICENCE_URL
from reporter.store.polls import SourceState


def credits(tracker: Tracker, db: sqlite3.Connection) -> list[Credit]:
    """A credit for each source that has been read. A source's own address may be private."""
    sources = named(tracker.sources)
    return [
        _credit(name, sources[name], state) for name, state in states_by_source(tracker, db).items()
    ]


def _credit(name: str, source: Source, state: SourceState) -> Credit:
    wiki = state.page_id is not None
    # A wiki's address is published only if it has no path, which might be a secret.
    link = "" if source.wikipedia and urlsplit(source.wiki).path.strip("/") else state.link
    return Credit(
        source=name,
        text=source.credit or (f"Wikipedia, “{state.title}”" if wiki else state.title or name),
        url=link or source.credit_url or "",
        licence=LICENCE if wiki else state.licence,
        licence_url=LICENCE_URL if wiki else state.licence_url,
        revision=state.revision,
        series=source.series,
    )
