"""`reporter preview`: the site on loopback, with drafts laid over it and never written into it."""

import signal
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from reporter.cli.terminal import terminal
from reporter.errors import ReporterError


def preview(
    context: typer.Context,
    port: Annotated[
        int | None,
        typer.Option(
            min=0, max=65535, help="The port: 8000 by default, or any other that is free."
        ),
    ] = None,
) -> None:
    """Serve the site and any drafts, to this machine only."""
    from reporter.cli.server import Draft, open_server
    from reporter.config import load_tracker
    from reporter.pipeline.session import pages_of
    from reporter.render.feed import first_feed_id
    from reporter.store import editions
    from reporter.store.database import connect

    tracker = load_tracker()
    site, scratch = tracker.site, TemporaryDirectory(prefix="reporter-preview-")

    def find_drafts() -> dict[int, Draft]:
        with closing(connect(tracker.folder)) as db:
            unpublished = (*editions.proofs(db), *editions.drafts(db))
        return {entry.id: Draft(str(entry.date), pages_of(tracker, entry)) for entry in unpublished}

    def draw_top(draft: Draft) -> Path:
        """The pages outside the dated folders, as they will be once the draft is published."""
        top = Path(scratch.name, draft.pages.name)
        if not top.is_dir():
            with TemporaryDirectory(dir=scratch.name) as folder:
                now, out = load_tracker(tracker.folder), Path(folder, "top")
                out.mkdir()
                context.obj.render_index(now, site, out, first_feed_id(now, site), draft.pages)
                out.rename(top)
        return top

    def note_read(number: int) -> None:
        with closing(connect(tracker.folder)) as db, db:
            editions.mark_previewed(db, number)

    with closing(connect(tracker.folder)) as db:
        drafts, proofs = editions.drafts(db), editions.proofs(db)
    if not drafts and not site.is_dir():
        raise ReporterError("There is nothing to show. Make a draft: `reporter run --dry-run`.")
    server = open_server(site, find_drafts, draw_top, note_read, port)
    for draft in drafts:
        note_read(draft.id)

    with scratch, server, suppress(KeyboardInterrupt):
        address = f"http://127.0.0.1:{server.server_port}/"
        terminal.say(f"Serving {address}  (Ctrl-C stops it)")
        for draft in drafts:
            terminal.say(f"Draft {draft.id}, for {draft}: {address}draft-{draft.id}/")
        for proof in proofs:
            terminal.say(f"Proof of {proof}, with your changes: {address}draft-{proof.id}/")
        # Stopped either way, it removes its scratch folder.
        before = signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            server.serve_forever()
        finally:
            signal.signal(signal.SIGTERM, before)
