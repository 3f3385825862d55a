"""The gate that a draft must pass, and the one commit that publishes it."""

from reporter.config import Tracker
from reporter.edition import Edition
from reporter.errors import ReporterError
from reporter.pipeline import pages
from reporter.pipeline.copies import hold_if_restored, refuse_if_stale
from reporter.pipeline.decide import APPROVAL, reasons_to_hold
from reporter.pipeline.faults import why_unsettled
from reporter.pipeline.files import flush
from reporter.pipeline.session import Session, pages_of
from reporter.publish.queue import enqueue
from reporter.render.pdf import finish_pdf
from reporter.store import editions, outbox, runs
from reporter.store.editions import Entry


def refuse_if_unsettled(tracker: Tracker) -> None:
    if reason := why_unsettled(tracker):
        raise ReporterError(reason)


def gate(session: Session, draft: Entry, edition: Edition, broken: list[str]) -> None:
    """Publish a draft, or hold it and say why. `broken` names the sources that failed."""
    doubts = [doubt.message for doubt in edition.doubts]
    approval = session.tracker.require_approval and not session.dry
    reasons = reasons_to_hold(doubts, broken, approval=approval)
    if not session.dry:
        if not reasons:
            publish(session, draft, session.run)
            return
        with session.db:
            editions.update(session.db, draft, held="\n".join(reasons), run=session.run)
            # A doubt may pass as the source mends or new polls come, so that slot stays open.
            if reasons == [APPROVAL] and draft.kind == "new":
                runs.serve(session.db, session.run)
    if reasons:
        text = "\n  ".join([f"The edition of {draft} stays a draft.", *reasons])
        session.fault(text, retry=False)
    session.console.say(f"Draft {draft.id}: {pages_of(session.tracker, draft) / 'index.html'}")
    session.console.say(how_to_release(draft))


def publish(session: Session, draft: Entry, run: int) -> None:
    """Publish a draft, and settle the slots up to the `run` that last found it up to date."""
    refuse_if_unsettled(session.tracker)
    refuse_if_stale(session)
    folder = pages.drawn_folder(session, draft)
    finish_pdf(folder)
    flush(folder)
    db = session.db
    overtaken = any(entry.date > draft.date for entry in editions.published(db))
    news = draft.kind == "new" and not overtaken
    with db:
        editions.update(db, draft, state="published")
        if draft.kind != "archive":
            last_before = outbox.last_id(db)
            enqueue(
                db, session.channels, str(draft.date), draft.revision, session.clock(), news=news
            )
            hold_if_restored(db, since=last_before)
        if draft.kind == "new":
            runs.serve(db, run)


def how_to_release(draft: Entry) -> str:
    return (
        f"Read it with `reporter preview`. `reporter approve {draft.id}` publishes it as it "
        "stands, so after mending anything, run again for a new draft."
    )
