"""Comparing with an edition that another release made.

A release may judge the same polls differently, and an upgrade alone is no news. So the digests that
another release took are taken again, by today's rules, of the polls as they stood then.
"""

import datetime as dt
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

from reporter.config import Series
from reporter.config.sources import PollRules
from reporter.edition import Edition
from reporter.pipeline import pages
from reporter.pipeline.decide import order_for
from reporter.pipeline.digests import basis_digest, digests_of, modelled_settings, this_release
from reporter.pipeline.session import Session
from reporter.store import editions
from reporter.store.editions import Entry

if TYPE_CHECKING:
    from reporter.polls.table import Polls


def comparable(session: Session, entry: Entry) -> Entry:
    """`entry`, with digests that differ from today's only if the polls or the config changed."""
    if entry.release == this_release():
        return entry
    from reporter.polls.load import load_polls

    tracker, db = session.tracker, session.db
    then = pages.load_published(session, entry)
    with _polls_as_after(db, entry.last_change):
        polls = load_polls(tracker, db, entry.date)
    if not (
        _same_settings(then.inputs.series, tracker.series, entry.date)
        and _same_rules(then.edition, tracker.polls, polls)
    ):
        return entry  # The user's own change is news, and they may yet undo it.
    digests = digests_of(tracker, polls, entry.date)
    order = order_for(entry.kind, entry.date, editions.current(db), then.edition.correction)
    basis = basis_digest(tracker, order, digests) if entry.state == "draft" else entry.basis
    with db:
        return editions.update(
            db, entry, release=this_release(), inputs=digests.inputs, basis=basis
        )


@contextmanager
def _polls_as_after(db: sqlite3.Connection, change: int) -> Iterator[None]:
    """Hide the later changes from this connection. A temporary view shadows a table of its name."""
    db.execute(
        "CREATE TEMP VIEW poll_revisions AS"
        f" SELECT * FROM main.poll_revisions WHERE id <= {change:d}"
    )
    try:
        yield
    finally:
        db.execute("DROP VIEW temp.poll_revisions")


def _same_settings(then: Mapping[str, Series], now: Mapping[str, Series], date: dt.date) -> bool:
    """Whether these series would give an edition of `date` the same figures."""
    before, after = modelled_settings(then, date), modelled_settings(now, date)
    # Release 0.1 had defaults for these, and recorded neither where the config repeated them.
    for name, settings in after.items():
        for key in {"first_prior", "break_prior"} - before.get(name, {}).keys():
            settings.pop(key, None)
    return before == after and next(iter(then)) == next(iter(now))


def _same_rules(edition: Edition, rules: PollRules, polls: "Polls") -> bool:
    """Whether the edition was made under these rules, which give `polls` from what it had.

    A release may carry a rule over to other spellings of a firm. So a poll that now fares
    differently shows a change of rules only where a rule names its firm as the edition spelt it.
    """

    def named(names: Iterable[str]) -> set[str]:
        return {name.casefold() for name in names}

    excluded = named(rule.pollster for rule in rules.exclude)
    accepted = named(rule.pollster for rule in rules.accept)
    renamed = named(rules.aliases) - named(rules.aliases.values())
    now = {(row.series, row.poll): row for row in polls.itertuples()}
    houses = set()
    for name, series in edition.series.items():
        for poll in series.polls:
            if not (row := now.get((name, poll.id))):
                continue
            firm = poll.pollster.casefold()
            if firm in renamed:
                return False
            match poll.status, row.status:
                case "used", "excluded" if firm in excluded and row.cause.code == "author":
                    return False
                case "excluded", "used" if poll.cause and poll.cause.code == "author":
                    return False
                case "held", "used" if firm in accepted:
                    return False
                case "used", "used" if poll.pollster == row.pollster:
                    houses.add((poll.house or poll.pollster, row.house))
    # A split that was added or removed shows as a change in the houses.
    return {before for before, _ in houses} == {after for _, after in houses}
