"""Trying a tracker without changing anything."""

from collections.abc import Iterator
from contextlib import closing

from reporter.config import Series, Tracker
from reporter.config.base import FILE
from reporter.config.seats import Seats, check_recounts, misplaced, recount
from reporter.config.sources import named
from reporter.errors import ReporterError
from reporter.pipeline.faults import why_unsettled
from reporter.pipeline.manifest import check_site
from reporter.pipeline.session import Console, local_date
from reporter.pipeline.sources import LISTED
from reporter.pipeline.stages import Stages
from reporter.polls.ingest import check_source
from reporter.publish.deliver import check
from reporter.render.look import check_look
from reporter.store import editions
from reporter.store.database import connect, why_read_only


def why_contact(tracker: Tracker) -> str:
    """Why the tracker needs a `contact` that it lacks, or ""."""
    if tracker.contact or not any(source.on_wikimedia for source in tracker.sources):
        return ""
    return (
        f'Add contact = "you@example.org" at the top of {FILE}. It is sent to Wikimedia, which '
        "slows or refuses programs that give no way to reach their owner."
    )


def _describe_rule(rule: Seats) -> str:
    parts = [f"{rule.total} seats by {rule.method}"] if rule.total else []
    if rule.first_divisor:
        parts.append(f"first divisor {rule.first_divisor:g}")
    parts.append(f"threshold {rule.threshold:g}%" if rule.threshold else "no general threshold")
    parts += [f"{threshold:g}% for {party}" for party, threshold in rule.thresholds.items()]
    parts += [f"{party} exempt" for party in rule.exempt]
    return ", ".join(parts)


def _describe_recounts(series: Series, total: int) -> list[str]:
    """How well the series' rule gives the seats that were really won."""
    lines = [
        f"on the result of {election.date}, the rule misplaces "
        f"{misplaced(recount(series, election), election.seats)} of {total} seats"
        for election in series.elections
        if election.seats
    ]
    return lines or ["the rule is untried. Give a past election its `seats` to try it"]


def check_tracker(
    tracker: Tracker, console: Console, stages: Stages, *, offline: bool = False
) -> Iterator[tuple[str, bool, str]]:
    """For each part: its name, whether it works, and what was found. Bad config raises."""
    check_recounts(tracker.series, tracker.folder)
    channels = stages.load_channels(tracker)
    for warning in filter(None, (*check_look(tracker), why_contact(tracker))):
        console.warn(warning)
    today = local_date(tracker, stages.clock())
    unsettled = why_unsettled(tracker)
    summary = f"series {', '.join(tracker.series)}; time zone {tracker.zone}"
    yield FILE, not unsettled, unsettled or summary
    for name, series in tracker.series.items():
        if rule := series.seats:
            recounts = _describe_recounts(series, rule.total) if rule.total else []
            yield f"seats of {name}", True, "\n".join([_describe_rule(rule), *recounts])

    try:
        if reason := why_read_only(tracker.folder):
            raise ReporterError(reason)
        with closing(connect(tracker.folder)) as db:
            check_site(tracker, editions.published(db))
        yield "site/", True, "reporter may write it"
    except ReporterError as error:
        yield "site/", False, str(error)

    for name, source in named(tracker.sources).items():
        if offline and source.remote:
            yield name, True, "skipped, offline"
            continue
        console.step(f"Reading {name}")
        report = check_source(tracker, source, today=today)
        held = [f"held: {change}" for change in report.held[-LISTED:]]
        found = [f"{report.polls:,} polls listed, {len(report.held):,} held", *held, *report.notes]
        yield name, not report.error, report.error or "\n".join(found)

    if channels:
        console.step("Trying the channels")
        yield from check(channels)
