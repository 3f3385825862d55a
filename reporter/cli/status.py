"""`reporter status`. It reads only the store, and must start quickly."""

import datetime as dt
from contextlib import closing

import typer

from reporter.cli.terminal import terminal

SHOWN = 10  # of the latest runs, and of the latest deliveries


def status(context: typer.Context) -> None:
    """Show the latest edition, faults, drafts, runs and deliveries."""
    from reporter.config import load_tracker
    from reporter.pipeline.copies import restored_warning
    from reporter.pipeline.faults import why_unsettled
    from reporter.pipeline.session import is_running, pages_of
    from reporter.publish.notices import unrecorded
    from reporter.schedule.plan import plan_next
    from reporter.store import editions, faults, outbox, runs
    from reporter.store.database import STORE, connect, why_read_only

    tracker = load_tracker()
    with closing(connect(tracker.folder)) as db:
        archive, drafts, history = editions.current(db), editions.drafts(db), runs.history(db)
        open_rows = outbox.deliveries(db, open_only=True)
        recent = [row for row in outbox.deliveries(db, limit=SHOWN) if row not in open_rows]
        read_only = why_read_only(tracker.folder)
        standing = [
            read_only or unrecorded(tracker.folder / STORE, "run"),
            *faults.standing(db, "run").values(),
            *faults.standing(db, "source").values(),
            why_unsettled(tracker),
            restored_warning(db, lambda: context.obj.load_channels(tracker)),
        ]
    now, zone = context.obj.clock(), tracker.zone
    plan = plan_next(tracker.schedule, zone, history, now)
    running = bool(history) and history[0].interrupted and not read_only and is_running(tracker)

    def when(moment: dt.datetime) -> str:
        return f"{moment.astimezone(zone):%Y-%m-%d %H:%M}"

    def outcome(run: runs.Run) -> str:
        if not run.interrupted:
            return run.outcome
        return "running" if running and run is history[0] else "interrupted"

    terminal.out(tracker.title)
    latest = f"{archive[-1]} ({len(archive)} in the archive)" if archive else "none yet"
    terminal.out(f"Latest edition: {latest}")
    if not running:
        upcoming = f"{plan.reason}, due now" if plan.at <= now else plan.describe(zone)
        terminal.out(f"Next, if `reporter run` or `run --due` is at work: {upcoming}")
    for text in filter(None, standing):
        terminal.out(f"\nNeeds attention: {text}")
    for draft in drafts:
        page = pages_of(tracker, draft) / "index.html"
        reasons = draft.held.splitlines() or ["Made by a dry run."]
        terminal.out("\n  ".join([f"\nDraft {draft.id}, for {draft}: {page}", *reasons]))
    if history:
        terminal.out("")
        terminal.table(
            ("Started", "Run", "Outcome", "Detail"),
            [(when(r.started), r.command, outcome(r), r.message) for r in history[:SHOWN]],
        )
    if deliveries := [*open_rows, *recent]:
        terminal.out("")
        terminal.table(
            ("Delivery", "Updated", "What", "To", "State", "Detail"),
            [(d.id, when(d.updated_at), d.what, d.label, d.state, d.detail) for d in deliveries],
        )
    if any(row.state in ("unknown", "failed") for row in open_rows):
        terminal.out("\nDecide each with `reporter resolve ID --sent`, `--retry` or `--skip`.")
