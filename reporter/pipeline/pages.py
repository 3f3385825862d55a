"""Each edition's rendered folder, kept beside the store. site/ and the channels are fed from it."""

import hashlib
import secrets
from pathlib import Path

from reporter.config import Tracker
from reporter.edition import Edition
from reporter.edition.inputs import Inputs, Published
from reporter.pipeline.digests import digest
from reporter.pipeline.files import file_sizes, flush, remove, replace_folder
from reporter.pipeline.session import Session, pages_of
from reporter.render.look import check_look, look_files
from reporter.render.pdf import has_pdf
from reporter.store import editions
from reporter.store.database import EDITIONS
from reporter.store.editions import Entry


def look_digest(tracker: Tracker) -> str:
    """A digest of the user's styling. Ours is left out: an upgrade redraws nothing by itself."""
    files = {
        file.name + hashlib.sha256(file.read_bytes()).hexdigest() for file in look_files(tracker)
    }
    report = tracker.report.model_dump(mode="json", exclude={"commentary"}, exclude_defaults=True)
    names = (tracker.title, tracker.author, tracker.contact, tracker.url, tracker.language)
    return digest(names, report, sorted(files))


def check_style(session: Session) -> None:
    """Stop for a template or phrase that does not parse, and pass on any warnings."""
    for warning in check_look(session.tracker):
        session.warn_once(warning)


def load(session: Session, entry: Entry) -> Edition:
    return Edition.from_json(editions.text(session.db, entry))


def inputs_json(session: Session, entry: Entry) -> str:
    """What the edition's fits were made from. Release 0.1 kept that only inside the edition."""
    stored = editions.inputs_text(session.db, entry)
    return stored or Inputs.of_format_1(editions.text(session.db, entry)).to_json()


def load_inputs(session: Session, entry: Entry) -> Inputs:
    return Inputs.from_json(inputs_json(session, entry))


def load_published(session: Session, entry: Entry) -> Published:
    return Published(load(session, entry), load_inputs(session, entry))


def draw(session: Session, edition: Edition, pdf_later: bool = False) -> str:
    """Render an edition into a new folder, and return its name for the store to take up."""
    session.console.step(f"Drawing the edition of {edition.date}")
    name = f"{edition.date}-r{edition.revision}-{secrets.token_hex(4)}"
    folder = session.tracker.folder / EDITIONS / name
    folder.parent.mkdir(exist_ok=True)
    try:
        warnings = session.stages.render_edition(edition, session.tracker, folder, pdf_later)
        flush(folder)
    except BaseException:
        remove(folder)  # On a full disk, this leaves room to record the fault.
        raise
    for warning in warnings:
        session.warn_once(warning)
    return name


def pdf_can_wait(session: Session, earlier: Entry) -> bool:
    """Whether to leave the PDF, which takes most of the time, until it is opened or published.

    An author who is editing wants the page quickly. The earlier drawing shows that one can be made.
    """
    return session.dry and has_pdf(pages_of(session.tracker, earlier))


def redraw(session: Session, entry: Entry) -> None:
    """Draw a stored edition again in the present style. Nothing is fitted."""
    look = look_digest(session.tracker)
    pages = draw(session, load(session, entry))
    with session.db:
        editions.update(session.db, entry, look=look, pages=pages)


def is_drawn(folder: Path) -> bool:
    sizes = file_sizes(folder)
    # Only an asset can be empty, such as a style sheet to which the user has added nothing.
    filled = (size for name, size in sizes.items() if not name.startswith("assets/"))
    return {"index.html", "edition.json"} <= sizes.keys() and all(filled)


def drawn_folder(session: Session, entry: Entry) -> Path:
    """An edition's folder, which is drawn again from the store if it was deleted or emptied."""
    folder = pages_of(session.tracker, entry)
    if not is_drawn(folder):
        replace_folder(folder.with_name(draw(session, load(session, entry))), folder)
    return folder


def sweep(session: Session) -> None:
    """Delete the folders of replaced drafts and proofs, of earlier styles and of runs that died."""
    kept = {entry.pages for entry in (*editions.every(session.db), *editions.proofs(session.db))}
    for folder in (session.tracker.folder / EDITIONS).glob("????-??-??-r*"):
        if folder.name not in kept:
            remove(folder)
