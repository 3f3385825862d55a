"""Bringing the store up to date with each source, or leaving it untouched and saying why."""

import datetime as dt
import hashlib
import shlex
import sqlite3
from collections.abc import Collection
from dataclasses import asdict, dataclass, replace

from reporter.config import Tracker
from reporter.config.base import nearest
from reporter.config.sources import Source, named
from reporter.errors import ConfigError
from reporter.polls import health
from reporter.polls.changes import FEW, Changes, compare, cut_short, describe, too_much
from reporter.polls.fetching import fetch_source, read_source
from reporter.polls.judging.rules import Rules
from reporter.polls.judging.verdict import Verdict
from reporter.polls.judging.verdicts import judge_source
from reporter.polls.memory import collector_paused
from reporter.polls.reading.reader import Reading
from reporter.polls.reports import Change, SourceReport, held_changes
from reporter.polls.saving import save_changes
from reporter.polls.stored import configured, polls_by_source, stored_names
from reporter.sources import SourceError
from reporter.store import polls as store
from reporter.store.polls import Record, SourceState, Stored

# A poll this many days older than all that changed has no bearing on their verdicts.
NEAR_DAYS = 365


def ingest(
    tracker: Tracker,
    db: sqlite3.Connection,
    *,
    today: dt.date,
    offline: bool = False,
    accept: Collection[str] = (),
) -> list[SourceReport]:
    """Read every source. A broken one keeps its stored polls and has an error in its report."""
    sources = named(tracker.sources)
    for wanted in accept:
        if not any(wanted in (name, source.location) for name, source in sources.items()):
            hint = nearest(wanted, sources) or f" The sources are {', '.join(map(repr, sources))}."
            raise ConfigError(f"--accept: there is no source {wanted!r}.{hint}")
    with db:
        store.rename_sources(db, stored_names(tracker, store.source_states(db)))
    reports = []
    for name, source in sources.items():
        report = SourceReport(name, source.series, skipped=offline and source.remote)
        try:
            if not report.skipped:
                accepted = name in accept or source.location in accept
                report = _update(_Job(tracker, db, name, source, today, accepted))
        except SourceError as error:
            report = replace(report, error=f"{name}: {error}")
        quiet = health.quiet(name, store.poll_days(db, name), today) if source.remote else None
        reports.append(replace(report, polls=store.count_listed(db, name), quiet=quiet))
    if reports and (idle := _idle_rules(tracker, db)):
        reports[-1] = replace(reports[-1], notes=(*reports[-1].notes, *idle))
    stalls = health.stalls(tracker, db)
    return [replace(report, stalled=stalls.get(report.source, ())) for report in reports]


@collector_paused()
def check_source(tracker: Tracker, source: Source, *, today: dt.date) -> SourceReport:
    """Read a source as if for the first time, and store nothing."""
    report = SourceReport(source.name, source.series)
    try:
        document = fetch_source(tracker, source, {})
        assert document  # only a conditional request can come back empty
        reading = read_source(tracker, source, document, today)
    except SourceError as error:
        return replace(report, error=f"{source.name}: {error}")
    rows = [Stored(record, source.name) for record in reading.records]
    return replace(
        report,
        revision=document.origin.revision,
        polls=len(rows),
        added=tuple(map(Change.of, reading.records)),
        held=held_changes(judge_source(tracker, rows), rows),
        notes=tuple(reading.notes),
    )


@dataclass(frozen=True)
class _Job:
    """One source's turn."""

    tracker: Tracker
    db: sqlite3.Connection
    name: str
    source: Source
    today: dt.date
    # Whether the user has vouched for a change that would otherwise be refused.
    accepted: bool

    def refuse_unless_accepted(self, cause: str) -> None:
        if not self.accepted:
            command = f"reporter ingest --accept {shlex.quote(self.name)}"
            raise SourceError(f"{cause} If that is meant, run: {command}")


@collector_paused()
def _update(job: _Job) -> SourceReport:
    """Fetch a source, and read it unless neither it nor its settings have changed."""
    tracker, source = job.tracker, job.source
    now = configured(tracker, source)
    last = store.source_states(job.db).get(job.name, SourceState())
    same_config = bool(last.content) and (last.address, last.settings) == (
        now.address,
        now.settings,
    )
    document = fetch_source(tracker, source, last.conditions if same_config else {})
    if document is None:
        return SourceReport(job.name, source.series, revision=last.revision)
    page_id = document.origin.page_id
    if last.page_id and page_id not in (None, last.page_id):
        job.refuse_unless_accepted(
            f"it is now another article (page {page_id}, not {last.page_id}), as happens "
            "when a title passes to the next election. Give the old article's new title."
        )
    content = hashlib.sha256(document.content).hexdigest()
    unchanged = same_config and last.content == content
    state = replace(
        last if unchanged else now,
        content=content,
        conditions=document.conditions,
        closed=document.closed,
        **asdict(document.origin),
    )
    if not unchanged:
        reading = read_source(tracker, source, document, job.today)
        return _store_reading(job, state, reading, measured=document.measured)
    if state != last:
        with job.db:
            store.save_source(job.db, job.name, state)
    return SourceReport(job.name, source.series, revision=state.revision)


def _store_reading(
    job: _Job, state: SourceState, reading: Reading, *, measured: bool
) -> SourceReport:
    """Store what a reading changes, unless that is too much to believe."""
    db, name, records = job.db, job.name, reading.records
    states = store.source_states(db)
    former = name if name in states else _former_name(job, states, records) or name
    last = states.get(former, state)
    changes = _believable_changes(
        job, store.stored_polls(db, former), records, last, state, measured
    )
    if any(record.end and record.end > job.today for record in records):
        state.content = ""  # the same bytes will read otherwise on a later day
    with db:
        store.rename_sources(db, {name: former})
        new, corrected = save_changes(db, name, state, changes, job.today)
        touched = [*new, *corrected]
        verdicts = _judge_touched(job.tracker, touched, changes, last)
        state.held = health.still_held(verdicts, last.held, new) if touched else last.held
        pairs = [*changes.unchanged, *((poll, poll.record) for poll in touched)]
        state.last_poll = next((poll.id for poll, record in pairs if record is records[-1]), 0)
        store.save_source(db, name, state)
    notes = reading.notes or ([] if records else ["It lists no polls yet."])
    return SourceReport(
        name,
        job.source.series,
        revision=state.revision,
        added=tuple(Change.of(poll.record) for poll in new),
        corrected=tuple(Change.of(r, describe(old.record, r)) for old, r in changes.corrected),
        withdrawn=tuple(Change.of(poll.record) for poll in changes.withdrawn),
        held=held_changes(verdicts, touched),
        notes=(*notes, *_rolling_advice(job.source, changes)),
    )


def _judge_touched(
    tracker: Tracker, touched: list[Stored], changes: Changes, last: SourceState
) -> list[Verdict]:
    """Verdicts on the polls that changed or were waiting, which only those of their time affect."""
    if not touched:
        return []
    waiting = {poll for polls in last.held.values() for poll in polls}
    first = min((poll.record.end for poll in touched if poll.record.end), default=dt.date.max)
    near = [
        poll
        for poll, record in changes.unchanged
        if poll.id in waiting or (record.end and (first - record.end).days < NEAR_DAYS)
    ]
    return judge_source(tracker, [*near, *touched])


def _believable_changes(
    job: _Job,
    stored: list[Stored],
    records: list[Record],
    last: SourceState,
    state: SourceState,
    measured: bool,
) -> Changes:
    """What a reading changes. Raises SourceError where that looks like a broken source."""
    source = job.source

    def refuse(cause: str) -> None:
        advice = _rolling_advice(source, changes)
        job.refuse_unless_accepted(" ".join([f"{cause}, so nothing was taken from it.", *advice]))

    # Where the config has chosen other rows, those that are gone were meant to go.
    same_rows = last.selection == state.selection
    changes = compare(stored, records, rolling=source.rolls and same_rows)
    if source.name == source.host and last.address != state.address and not changes.unchanged:
        changes = compare(stored, records)  # it shares nothing with the last file but its host
    listed = [poll.id for poll in stored if poll.listed]
    doubt = too_much(changes, len(listed), same_settings=last.settings == state.settings)
    if doubt and (same_rows or not records):
        refuse(doubt)
    # A person may well delete a few of a file's last rows.
    suspect = source.remote or len(changes.withdrawn) > FEW
    if suspect and same_rows and listed and records:
        # A store from release 0.1 did not note its last row.
        before = replace(last, last_poll=last.last_poll or listed[-1])
        if cut_short(changes, records[-1], before, closed=state.closed, measured=measured):
            refuse("it ends sooner than it did, as a copy or a download that is cut short does")
    return changes


def _rolling_advice(source: Source, changes: Changes) -> list[str]:
    """Advice where a file has lost its oldest polls, and may be one that rolls."""
    oldest = min((record.end for _, record in changes.unchanged if record.end), default=dt.date.min)
    gone = [poll.record.end for poll in changes.withdrawn if poll.record.end]
    if source.path and source.rolling is None and gone and max(gone) < oldest:
        return ["If old polls drop out of it and should still count, set rolling = true for it."]
    return []


def _former_name(job: _Job, states: dict[str, SourceState], records: list[Record]) -> str | None:
    """The stored source, no longer in the config, that this one carries on from a new address."""
    for name in sorted(states.keys() - named(job.tracker.sources).keys()):
        stored = store.stored_polls(job.db, name)
        changes = compare(stored, records)
        if 2 * (len(changes.unchanged) + len(changes.corrected)) > sum(p.listed for p in stored):
            return name
    return None


def _idle_rules(tracker: Tracker, db: sqlite3.Connection) -> list[str]:
    """A mistyped exclusion would leave its poll in without a word."""
    kinds = {"exclude": tracker.polls.exclude, "accept": tracker.polls.accept}
    if not any(kinds.values()):
        return []
    rows = [row for own in polls_by_source(tracker, db).values() for row in own]
    rules = Rules(tracker, rows)
    return [
        f"polls.{kind} names {Change(rule.pollster, None, rule.date)}, which is no stored poll."
        for kind, listed in kinds.items()
        for rule in listed
        if rows and not any(rules.picks(rule, row) for row in rows)
    ]
