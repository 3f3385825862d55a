"""How every run ends: what the store holds is released to the site and the channels."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from reporter.config import Tracker
from reporter.pipeline import pages
from reporter.pipeline.copies import refuse_if_stale, restored_warning
from reporter.pipeline.faults import EXPECTED, explain
from reporter.pipeline.gate import how_to_release
from reporter.pipeline.manifest import check_site
from reporter.pipeline.session import Busy, Console, Session, open_session
from reporter.pipeline.site import update_site
from reporter.pipeline.stages import Stages
from reporter.publish import notices
from reporter.publish.deliver import deliver, send_notices
from reporter.publish.secrets import redact
from reporter.render.pdf import PDF
from reporter.render.post import Post
from reporter.store import editions, outbox, runs
from reporter.store.database import STORE


@contextmanager
def logged_run(session: Session, command: str) -> Iterator[None]:
    """Log a run. Unless it is a dry one, end it, however it went, by finishing whatever is owed.

    Publishing is one commit. The site and the deliveries follow from the store alone, so this
    also completes the work of an earlier run that died after that commit.
    """
    already = editions.published(session.db)
    try:
        session.run = runs.start(session.db, runs.DRY if session.dry else command, session.clock())
        if not session.dry:
            check_site(session.tracker, already)
        yield
        pages.sweep(session)
        if not session.dry:
            update_site(session)
            _show_new(session, {entry.id for entry in already})
            notices.set_standing(session.db, session.channels, "run", {}, session.clock())
            _deliver(session)
            warning = restored_warning(session.db, lambda: session.channels)
            if warning and not session.faults:
                session.console.warn(warning)
    except Exception as error:
        message = explain(error)
        with suppress(*EXPECTED):  # The store may be the very thing that failed.
            runs.finish(session.db, session.run, "failed", message)
        if not session.dry:
            _finish_after_failure(session, message)
        raise
    pending = "Deliveries are pending." if session.outcome == "unfinished" else ""
    message = redact("\n".join(session.faults)) or pending
    runs.finish(session.db, session.run, session.outcome, message)


def _show_new(session: Session, already: set[int]) -> None:
    for entry in editions.current(session.db):
        if entry.id not in already:
            folder = session.tracker.site / str(entry.date)
            verb = "Archived" if entry.kind == "archive" else "Published"
            session.console.say(f"{verb} the edition of {entry}:")
            for file in (folder / "index.html", folder / PDF):
                if file.is_file():
                    session.console.say(f"  {file}")


def _deliver(session: Session) -> None:
    def post_for(date: str, revision: int) -> Post:
        entries = editions.published(session.db)
        entry = next(e for e in entries if (str(e.date), e.revision) == (date, revision))
        return session.stages.load_post(pages.drawn_folder(session, entry))

    waiting = {
        str(draft.id): f"The edition of {draft} is waiting as a draft.\n{draft.held}\n"
        + how_to_release(draft)
        for draft in editions.drafts(session.db)
        if draft.held
    }
    notices.set_standing(session.db, session.channels, "draft", waiting, session.clock())
    if outbox.has_pending(session.db):
        session.console.step("Delivering")
        refuse_if_stale(session)
    session.sending = True
    try:
        outcome = deliver(
            session.db, session.tracker, session.channels, post_for,
            now=session.clock, stop=session.stop,
        )  # fmt: skip
    finally:
        session.sending = False
    for line in (*outcome.sent, *outcome.notes):
        session.console.say(line)
    for line in outcome.faults:
        session.fault(line, retry=False)
    if outcome.retry:  # A post that only waits for its page is no fault, but is tried again.
        session.outcome = "failed" if outcome.faults else "unfinished"


def _finish_after_failure(session: Session, message: str) -> None:
    """After a failed run, tell the owner. Editions go out too, but only if the site is right."""
    notify_failure(session, f"The run failed. {message}")
    with suppress(*EXPECTED):
        update_site(session)
        _deliver(session)


def notify_failure(session: Session, text: str) -> None:
    """Send one notice, and no other until a run has succeeded."""
    with suppress(*EXPECTED):
        notices.notify(session.db, session.channels, "run", "failed", text, session.clock())
        send_notices(session.db, session.channels, session.clock)


def notify_stoppage(tracker: Tracker, console: Console, stages: Stages, text: str) -> None:
    """Send one notice of a fault that kept a run from starting, which may be in the store."""
    try:
        with open_session(tracker, console, stages) as session:
            notify_failure(session, text)
    except Busy:
        return  # The run that holds the tracker will tell of whatever it meets.
    except EXPECTED:
        with suppress(*EXPECTED):
            channels = stages.load_channels(tracker)
            notices.send_unrecorded(tracker.folder / STORE, channels, "run", text)
