"""Ingesting, and telling the user what it changed."""

from collections.abc import Collection

from reporter.pipeline.session import Session
from reporter.polls.ingest import SourceReport, ingest
from reporter.publish import notices
from reporter.store import faults

LISTED = 10  # changes of each kind; `reporter polls` has the rest


def update_polls(
    session: Session, *, offline: bool, accept: Collection[str] = (), notify: bool = True
) -> list[str]:
    """Ingest every source, and return the names of those that are broken."""
    session.voice.step("Reading the sources")
    db = session.db
    reports = ingest(session.tracker, db, today=session.today, offline=offline, accept=accept)
    earlier, found = faults.standing(db, "source"), {}
    for report in reports:
        name = report.source
        if report.error:
            found[name] = describe(report)
            session.fault(found[name], retry=True)
        else:
            session.voice.say(describe(report))
        for stall in report.stalled:
            found[f"{name}\nheld {stall.series}"] = str(stall)
            if notify:
                session.fault(str(stall), retry=False)
            else:
                session.voice.warn(str(stall))
        if quiet := report.quiet:
            found[f"{name}\nquiet"] = str(quiet)
            session.voice.warn(str(quiet))
        if report.skipped or report.error:  # nothing has been learnt to end its other faults
            found = {k: text for k, text in earlier.items() if k.split("\n")[0] == name} | found
    notices.set_standing(db, session.channels if notify else (), "source", found, session.clock())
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
        if kind != "new" or len(changes) <= LISTED:  # a first load is no news
            lines += [f"{kind}: {change}" for change in changes[-LISTED:]]
            if len(changes) > LISTED:
                lines.append(f"{kind}: {len(changes) - LISTED:,} more; see `reporter polls`")
    return "\n  ".join([*lines, *report.notes])
