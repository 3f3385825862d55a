"""Ingesting, and telling the user what it changed."""

from collections.abc import Collection

from reporter.pipeline.session import Session
from reporter.polls.ingest import SourceReport, ingest
from reporter.publish import notices
from reporter.store import faults

LISTED = 10  # changes of each kind; `reporter polls` has the rest


def update_polls(session: Session, *, offline: bool, accept: Collection[str] = ()) -> list[str]:
    """Ingest every source, and return the names of those that are broken."""
    session.console.step("Reading the sources")
    db = session.db
    reports = ingest(session.tracker, db, today=session.today, offline=offline, accept=accept)
    # A fault's key is its source's name, with a second line for what is not the whole source's.
    earlier, found = faults.standing(db, "source"), {}
    for report in reports:
        name = report.source
        if report.error:
            found[name] = describe(report)
            session.fault(found[name], retry=True)
        else:
            session.console.say(describe(report))
        for stall in report.stalled:
            found[f"{name}\nheld {stall.series}"] = str(stall)
            if session.dry:
                session.console.warn(str(stall))
            else:
                session.fault(str(stall), retry=False)
        if quiet := report.quiet:
            found[f"{name}\nquiet"] = str(quiet)
            session.console.warn(str(quiet))
        if report.skipped or report.error:  # Nothing has been learnt to end its other faults.
            found = {k: text for k, text in earlier.items() if k.split("\n")[0] == name} | found
    notices.set_standing(
        db, () if session.dry else session.channels, "source", found, session.clock()
    )
    return [report.source for report in reports if report.error]


def describe(report: SourceReport) -> str:
    if report.error:
        return f"The source {report.source} is broken, and its stored polls stand. {report.error}"
    if report.skipped:
        return f"{report.source}: skipped, offline."
    kinds = {
        "new": report.added,
        "corrected": report.corrected,
        "withdrawn": report.withdrawn,
        "held": report.held,
    }
    counts = ", ".join(f"{len(changes):,} {kind}" for kind, changes in kinds.items() if changes)
    lines = [f"{report.source}: {counts or 'no change'} ({report.polls:,} listed)."]
    for kind, changes in kinds.items():
        if kind != "new" or len(changes) <= LISTED:  # A first load is not worth listing.
            lines += [f"{kind}: {change}" for change in changes[-LISTED:]]
            if len(changes) > LISTED:
                lines.append(f"{kind}: {len(changes) - LISTED:,} more; see `reporter polls`")
    return "\n  ".join([*lines, *report.notes])
