"""The kinds of run. Each takes a session, and leaves its outcome there."""

import datetime as dt
from collections.abc import Collection, Sequence

from reporter.errors import ConfigError, ReporterError
from reporter.pipeline import copies, drafts, pages
from reporter.pipeline.across_releases import comparable
from reporter.pipeline.decide import Order, baseline, is_news, mended_polls, order_for
from reporter.pipeline.digests import present_digests
from reporter.pipeline.gate import gate, publish, refuse_if_unsettled
from reporter.pipeline.proofs import update_proof
from reporter.pipeline.release import logged_run
from reporter.pipeline.session import Session
from reporter.pipeline.sources import describe, update_polls
from reporter.polls.ingest import ingest
from reporter.publish.queue import enqueue
from reporter.render.pdf import PDF, can_make_pdf
from reporter.store import editions, outbox, runs
from reporter.store.editions import Entry

DATES_OFFERED = 5  # when the one asked for has no edition


def report(session: Session, *, as_of: dt.date | None = None, offline: bool = False) -> None:
    """Ingest and, if anything is new, make an edition and send it through the gate."""
    if as_of and as_of > session.today:
        raise ConfigError(f"--as-of {as_of} is after today, {session.today}. Give a past date.")
    date = as_of or session.today
    session.tracker.require_started(session.tracker.headline, date)
    with logged_run(session, f"as of {as_of}" if as_of else runs.REPORT):
        if not session.dry:
            refuse_if_unsettled(session.tracker)  # The gate does too, but only after the fits.
        broken = update_polls(session, offline=offline)
        archive = editions.current(session.db)
        order = order_for("archive" if as_of else "new", date, archive)
        if last := baseline(order, archive):
            last = comparable(session, last)
        if is_news(order, present_digests(session, date).inputs, last):
            _make(session, order, broken)
        elif last:
            _settle_without_news(session, order)
            _say_nothing_new(session, order, last)
            if session.dry:
                update_proof(session, last)
        if not session.dry:
            _restyle_latest(session)


def check_polls(session: Session, *, offline: bool = False) -> None:
    """Between reports: ingest, and finish deliveries."""
    with logged_run(session, "check"):
        update_polls(session, offline=offline)


def correct(
    session: Session, date: dt.date, note: str, *, refit: bool = True, offline: bool = False
) -> None:
    """Make the next revision of a published edition, with a note that readers see."""
    archive = editions.current(session.db)
    order = order_for("correction", date, archive, note.strip())
    if order.revises is None:
        dates = ", ".join(str(entry.date) for entry in archive[-DATES_OFFERED:]) or "none"
        raise ConfigError(f"No edition is dated {date}. The latest published: {dates}.")
    if not order.note:
        raise ConfigError("--note is empty. Tell readers what was wrong.")
    with logged_run(session, f"correct {date}"):
        last = comparable(session, order.revises)
        broken = update_polls(session, offline=offline) if refit else []
        same_figures = not refit or present_digests(session, date).inputs == last.inputs
        edition = pages.load(session, last)
        reworded = drafts.rewritten(session.tracker, edition)
        # Repeating the command, as one does after a crash, must not correct it twice.
        if same_figures and edition.correction == order.note and not reworded:
            session.console.say(f"The edition of {last} already is this correction.")
        elif refit:
            _make(session, order, broken)
        else:
            gate(session, *drafts.reworded_draft(session, last, order.note), broken)


def approve(session: Session, number: int | None = None) -> None:
    """Publish a draft exactly as it was drawn, whatever held it."""
    done = any(entry.id == number for entry in editions.published(session.db))
    draft = None if done else _choose_draft(editions.drafts(session.db), number)
    if draft:
        _refuse_if_mended(session, draft)
    # With nothing to publish, the run still finishes an approval that was cut short.
    with logged_run(session, "approve"):
        if draft:
            publish(session, draft, draft.run)
        else:
            session.console.say(f"Draft {number} is published." if done else "No draft is waiting.")


def restyle(session: Session) -> None:
    """Draw every edition again in the present style."""
    with logged_run(session, "restyle"):
        pages.check_style(session)
        can_make_pdf()  # It loads WeasyPrint here, once, and not in each edition's forked worker.
        archive = editions.current(session.db)
        for entry in reversed(archive):
            pages.redraw(session, entry)
        session.console.say(f"Editions redrawn: {len(archive)}. Nothing is announced.")


def send(session: Session) -> None:
    """Give the latest edition to the channels and recipients that have not had it."""
    archive = editions.current(session.db)
    if not archive:
        raise ReporterError("Nothing is published yet. Make an edition with `reporter run --now`.")
    latest = archive[-1]
    with logged_run(session, "send"), session.db:
        day, now = str(latest.date), session.clock()
        if not enqueue(session.db, session.channels, day, latest.revision, now, news=True):
            session.console.say(f"No channel or recipient is new to the edition of {latest}.")


def resolve(session: Session, numbers: Collection[int], decision: outbox.Decision) -> None:
    """Settle these deliveries, or with no numbers all that wait for a person, and send again."""
    waiting = outbox.deliveries(session.db, open_only=True)
    numbers = numbers or [row.id for row in waiting if row.state != "pending"]
    for delivery in outbox.resolve(session.db, numbers, decision, session.clock()):
        session.console.say(f"Delivery {delivery.id} ({delivery.label}) is now {delivery.state}.")
    if not numbers:
        session.console.say("No delivery is waiting for a decision.")
    copies.note_decisions(session.db, numbers)
    with logged_run(session, "resolve"):
        pass  # The end of a run sends what is pending.


def _make(session: Session, order: Order, broken: list[str]) -> None:
    pages.check_style(session)  # A faulty template should not wait for the fits to be found.
    still_held = bool(broken) or session.tracker.require_approval
    gate(session, *drafts.fitted_draft(session, order, still_held=still_held), broken)


def _settle_without_news(session: Session, order: Order) -> None:
    """Discard any draft whose news has since been undone, and settle the slot."""
    with session.db:
        for draft in drafts.competing_drafts(session, order.date, order.kind):
            if draft.kind == order.kind:
                editions.discard(session.db, draft)
        # While a source is broken or its new rows are held, the slot stays open.
        if order.kind == "new" and not session.dry and not session.faults:
            runs.serve(session.db, session.run)


def _say_nothing_new(session: Session, order: Order, last: Entry) -> None:
    page = session.tracker.site / str(last.date) / "index.html"
    session.console.say(f"Nothing new since the edition of {last}: {page}")
    if changed := drafts.rewritten(session.tracker, pages.load(session, last)):
        session.console.say(
            f"A published edition is frozen, so the new {' and '.join(changed)} will be in the "
            f"next. To revise this one, run `reporter correct {last.date} --text-only --note TEXT`."
        )
    if (order.kind, last.kind) == ("new", "archive") and session.channels:
        session.console.say("It was made with --as-of, so only `reporter send` announces it.")


def _restyle_latest(session: Session) -> None:
    """Redraw the latest edition if the look has changed, or if it can now have its PDF."""
    archive = editions.current(session.db)
    if not archive:
        return
    latest = archive[-1]
    if latest.look != pages.look_digest(session.tracker):
        pages.check_style(session)
        pages.redraw(session, latest)
        rest = " `reporter restyle` does the same for the older ones." if len(archive) > 1 else ""
        session.console.say(f"Applied the new look to the index and the latest edition.{rest}")
    elif not (pages.drawn_folder(session, latest) / PDF).is_file() and can_make_pdf():
        pages.redraw(session, latest)
        session.console.say("Added the latest edition's PDF, now that Pango is installed.")


def _refuse_if_mended(session: Session, draft: Entry) -> None:
    """Whoever mends a typo and then approves means to publish the mended figure."""
    edition = pages.load(session, draft)
    if not any(doubt.polls for doubt in edition.doubts):
        return
    for source in ingest(session.tracker, session.db, today=session.today, offline=True):
        if source.added or source.corrected or source.withdrawn or source.held:
            session.console.say(describe(source))
    if mended := mended_polls(edition, session.polls(draft.date)):
        raise ReporterError(
            f"Draft {draft.id} still rests on the doubted figures of {mended[0]}, which you have "
            "since corrected or left out. Make the edition again, as with `reporter run --now`."
        )


def _choose_draft(waiting: Sequence[Entry], number: int | None) -> Entry | None:
    listed = "; ".join(f"{draft.id} for {draft}" for draft in waiting) or "none"
    if number is not None:
        if draft := next((draft for draft in waiting if draft.id == number), None):
            return draft
        raise ReporterError(
            f"Draft {number} is not waiting: it may have been replaced. Drafts waiting: {listed}."
        )
    if len(waiting) > 1:
        raise ConfigError(f"Say which draft, as in `reporter approve {waiting[0].id}`: {listed}.")
    if waiting and waiting[0].review == "changed":
        raise ReporterError(
            "The draft has changed since you may have read it. Read it with `reporter preview` "
            f"and approve again, or publish it unread with `reporter approve {waiting[0].id}`."
        )
    return waiting[0] if waiting else None
