"""Which stored source each source of the config carries on, whatever it was called before."""

import hashlib
import sqlite3
from collections.abc import Callable
from dataclasses import replace

from reporter.config import Tracker
from reporter.config.sources import Source, named
from reporter.store.polls import SourceState, Stored, source_states, stored_polls

# The keys of a source that say where it is, and those that have no bearing on how it is read.
PLACES = {"path", "url", "wikipedia", "wiki"}
NOT_FOR_READING = {"credit", "credit_url", "label", "rolling", "optional"}
# The keys of [sources.columns] that release 0.1 did not have.
LATER_COLUMNS = {"year", "month", "start_year", "start_month", "people"}
# A new value has every unchanged source read again, which may correct polls and so make an edition.
READER = "0.1.0"


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def _identity(source: Source) -> SourceState:
    """Where a source is, and which of its rows are chosen. Stored digests must keep matching."""
    choice = source.model_dump(include={"section", "where", "year", "date_order"})
    columns = source.columns
    return SourceState(
        address=_digest(source.model_dump(include=PLACES)),
        selection=_digest(choice, source.series, columns.date, columns.start, columns.end),
    )


def configured(tracker: Tracker, source: Source) -> SourceState:
    """Everything besides its content that decides how a source is read."""
    series = [tracker.series[name] for name in source.series]
    options = source.model_dump(exclude=PLACES | NOT_FOR_READING)
    # Keys that came after the digest count only where they are set, so that it stays the same.
    columns = options["columns"]
    columns["people"] = {name: own for name, own in columns["people"].items() if own}
    options["columns"] = {k: v for k, v in columns.items() if v or k not in LATER_COLUMNS}
    settings = _digest(
        READER,
        options,
        tracker.language,
        [(one.question.kind, one.answers, one.terms, *one.leaders) for one in series],
    )
    return replace(_identity(source), settings=settings)


def stored_names(tracker: Tracker, states: dict[str, SourceState]) -> dict[str, str]:
    """The name in the store of each source that has been read.

    A default name is numbered by its place in the config, so an address is the surer sign.
    """
    wanted = {name: _identity(source) for name, source in named(tracker.sources).items()}
    signs: tuple[Callable[[str, SourceState], object], ...] = (
        lambda name, state: (state.address, state.selection, name),
        lambda name, state: (state.address, state.selection),
        lambda name, state: (state.address, name),
        lambda name, state: state.address,
        lambda name, state: name,
    )
    found: dict[str, str] = {}
    for sign in signs:
        for name in [name for name in wanted if name not in found]:
            for old, state in states.items():
                if old not in found.values() and sign(old, state) == sign(name, wanted[name]):
                    found[name] = old
                    break
    return {name: found[name] for name in wanted if name in found}


def states_by_source(tracker: Tracker, db: sqlite3.Connection) -> dict[str, SourceState]:
    """What is remembered of each source that has been read, in the config's order."""
    states = source_states(db)
    return {name: states[old] for name, old in stored_names(tracker, states).items()}


def polls_by_source(tracker: Tracker, db: sqlite3.Connection) -> dict[str, list[Stored]]:
    """Each source's stored polls, in the config's order and under the config's names."""
    polls: dict[str, list[Stored]] = {name: [] for name in named(tracker.sources)}
    for name, old in stored_names(tracker, source_states(db)).items():
        polls[name] = stored_polls(db, old)
        for poll in polls[name]:
            poll.source = name
    return polls
