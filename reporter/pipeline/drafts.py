"""Making a draft. Every edition is one first, and is published just as it was drawn."""

import datetime as dt
from dataclasses import replace

from reporter.config import Tracker
from reporter.config.seats import check_recounts
from reporter.edition import Edition
from reporter.edition.inputs import Inputs
from reporter.errors import ConfigError
from reporter.pipeline import pages
from reporter.pipeline.across_releases import comparable
from reporter.pipeline.decide import Order
from reporter.pipeline.digests import basis_digest, digest, present_digests, this_release
from reporter.pipeline.session import Session, pages_of
from reporter.render.pdf import finish_pdf
from reporter.store import editions
from reporter.store.editions import Entry, Kind
from reporter.store.polls import last_change

Draft = tuple[Entry, Edition]


def read_commentary(tracker: Tracker, date: dt.date) -> str:
    """The author's Markdown for an edition: that of its day, or else that of its month."""
    folder = tracker.folder / tracker.report.commentary
    files = (folder / f"{date}.md", folder / f"{date:%Y-%m}.md")
    file = next((file for file in files if file.is_file()), None)
    try:
        return file.read_text(encoding="utf-8-sig").strip() if file else ""
    except UnicodeDecodeError:
        raise ConfigError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None


def authored(tracker: Tracker, date: dt.date) -> dict[str, str]:
    """The fields of an edition that its author writes, as they now stand. They need no refit."""
    commentary = read_commentary(tracker, date)
    return {"title": tracker.title, "author": tracker.author, "commentary": commentary}


def rewritten(tracker: Tracker, edition: Edition) -> list[str]:
    """The names of the fields that the author has changed since the edition was made."""
    fields = authored(tracker, edition.date)
    return [name for name, text in fields.items() if getattr(edition, name) != text]


def fitted_draft(session: Session, order: Order, *, still_held: bool) -> Draft:
    """The draft for `order`. One that was built from the same things is not fitted again.

    A held draft keeps its date for as long as it waits, so that the one being read stays the one
    to approve. `still_held` says that something outside its own figures still holds it.
    """
    tracker, digests = session.tracker, present_digests(session, order.date)
    basis = basis_digest(tracker, order, digests)
    for waiting in competing_drafts(session, order.date, order.kind):
        draft = comparable(session, waiting)
        if draft.basis == basis:
            edition = pages.load(session, draft)
            if draft.date == order.date or (draft.held and (still_held or edition.doubts)):
                return _refresh(session, draft, edition)
    edition = _build(session, order)
    entry = Entry(
        date=order.date,
        revision=edition.revision,
        kind=order.kind,
        inputs=digests.inputs,
        basis=basis,
        release=this_release(),
        last_change=last_change(session.db),
    )
    inputs = Inputs.of(tracker, session.polls(order.date)).to_json()
    return _draw_and_store(session, entry, edition, inputs)


def reworded_draft(session: Session, published: Entry, note: str) -> Draft:
    """The next revision of an edition, with a note and the present words, and no refit."""
    changes = {"revision": published.revision + 1, "correction": note, "made": session.clock()}
    # Whatever was doubted in these figures has already been let through.
    edition = pages.load(session, published).model_copy(update=changes | {"doubts": ()})
    basis = digest(published.id, note)
    entry = replace(published, revision=edition.revision, kind="correction", basis=basis)
    return _draw_again(session, published, entry, edition)


def competing_drafts(session: Session, date: dt.date, kind: Kind) -> list[Entry]:
    return [draft for draft in editions.drafts(session.db) if draft.competes_with(date, kind)]


def _build(session: Session, order: Order) -> Edition:
    tracker = session.tracker
    check_recounts(tracker.series, tracker.folder)
    session.console.step("Loading the models")
    from reporter.polls.credits import credits

    previous = pages.load_published(session, order.previous) if order.previous else None
    revises = pages.load_published(session, order.revises) if order.revises else None
    retrospective = order.kind == "archive"
    if revises and order.kind != "new":
        retrospective = revises.edition.retrospective
    return session.stages.build_edition(
        tracker,
        session.polls(order.date, whole=True),
        date=order.date,
        made=session.clock().astimezone(tracker.zone),
        previous=previous,
        revises=revises,
        correction=order.note,
        retrospective=retrospective,
        commentary=read_commentary(tracker, order.date),
        credits=credits(tracker, session.db),
        progress=session.console.step,
    )


def _refresh(session: Session, draft: Entry, edition: Edition) -> Draft:
    """A draft whose figures stand. It is drawn again only if its words or its look have changed."""
    tracker, folder = session.tracker, pages_of(session.tracker, draft)
    same = draft.look == pages.look_digest(tracker) and not rewritten(tracker, edition)
    if same and pages.is_drawn(folder):
        finish_pdf(folder)
        return draft, edition
    return _draw_again(session, draft, draft, edition)


def _draw_again(session: Session, earlier: Entry, entry: Entry, edition: Edition) -> Draft:
    """A draft like `entry`, with the figures of one that was drawn `earlier`."""
    pdf_later = pages.pdf_can_wait(session, earlier)
    draft = _draw_and_store(session, entry, edition, pages.inputs_json(session, earlier), pdf_later)
    if pdf_later:
        session.console.say("The PDF is made when you open it in the preview, or publish.")
    return draft


def _draw_and_store(
    session: Session, entry: Entry, edition: Edition, inputs_json: str, pdf_later: bool = False
) -> Draft:
    """Store `edition` as a new draft like `entry`, in the place of those that it competes with."""
    tracker = session.tracker
    edition = edition.model_copy(update=authored(tracker, edition.date))
    replaced = competing_drafts(session, entry.date, entry.kind)
    # Whoever read the earlier draft must not approve this one in the belief that it is the same.
    unread = any(draft.review or not session.attended for draft in replaced)
    entry = replace(
        entry,
        look=pages.look_digest(tracker),
        pages=pages.draw(session, edition, pdf_later),
        run=session.run,
        state="draft",
        held="",
        review="changed" if unread else "",
    )
    with session.db:
        for draft in replaced:
            editions.discard(session.db, draft)
        return editions.add(session.db, entry, edition.to_json(), inputs_json), edition
