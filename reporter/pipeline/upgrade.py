"""What a tracker of release 0.1 needs once, beyond the store's own steps."""

import json
import secrets
from contextlib import suppress

from reporter.edition.upgrades import upgrade_edition
from reporter.pipeline import pages
from reporter.pipeline.copies import mark_restored
from reporter.pipeline.session import Session, pages_of
from reporter.pipeline.site import feed_id
from reporter.store import editions, facts


def finish_upgrade(session: Session) -> None:
    tracker, db = session.tracker, session.db
    _keep_feed_id(session)
    leaking = [entry for entry in editions.every(db) if _shows_an_address(editions.text(db, entry))]
    with db:
        # Under a name that no folder has, an edition is drawn again before it is copied or sent,
        # its copy in site/ is replaced, and its old folder is swept away.
        renamed = [
            editions.update(db, entry, pages=f"{entry.pages}-{secrets.token_hex(2)}")
            for entry in leaking
        ]
        # That release did not mark its backups. They have no site/, nor has a git checkout.
        bare = not (tracker.site.exists() or (tracker.folder / ".git").exists())
        if bare and editions.published(db):
            mark_restored(db)
        facts.forget(db, "unchecked_pages")
    if leaking:
        session.console.warn(
            "Earlier editions showed part of a source's address, so the next run draws "
            "them again without it. If that address is a private link, replace it: what was "
            "already sent, posted or pushed still shows it."
        )
    for entry in renamed:
        if entry.state == "draft":
            pages.drawn_folder(session, entry)


def _shows_an_address(edition: str) -> bool:
    """Whether its credits hold something that upgrading the edition takes out."""
    return json.loads(edition)["credits"] != upgrade_edition(json.loads(edition))["credits"]


def _keep_feed_id(session: Session) -> None:
    """With no site/, the feed's id follows from the address that was last drawn, not today's."""
    tracker = session.tracker
    with suppress(IndexError, OSError, ValueError):
        latest = editions.current(session.db)[-1]
        post = json.loads((pages_of(tracker, latest) / "post.json").read_bytes())
        url = post["url"] and post["url"].removesuffix(f"/{latest.date}/")
        tracker = tracker.model_copy(update={"url": url})
    if editions.published(session.db):
        feed_id(session.db, tracker)
