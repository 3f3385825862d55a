"""A proof shows a published edition in a look or words that are not yet published.

Only the preview serves it. Unlike a draft, it cannot be approved, and no run waits for it.
"""

from reporter.pipeline import pages
from reporter.pipeline.drafts import authored, rewritten
from reporter.pipeline.session import Session
from reporter.store import editions
from reporter.store.database import EDITIONS
from reporter.store.editions import Entry


def update_proof(session: Session, published: Entry) -> None:
    """Draw a proof if the edition would now look or read differently, or else drop the last."""
    tracker, edition = session.tracker, pages.load(session, published)
    name = None
    if published.look != pages.look_digest(tracker) or rewritten(tracker, edition):
        pages.check_style(session)
        edition = edition.model_copy(update=authored(tracker, edition.date))
        name = pages.draw(session, edition, pages.pdf_can_wait(session, published))
        page = tracker.folder / EDITIONS / name / "index.html"
        session.console.say(f"Proof of that edition with your changes: {page}")
        session.console.say("Read it with `reporter preview`. Readers do not see it.")
    with session.db:
        editions.set_proof(session.db, published, name)
