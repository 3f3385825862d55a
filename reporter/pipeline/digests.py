"""The digests by which a run tells, without fitting, whether anything has changed."""

import datetime as dt
import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict
from functools import cache
from importlib.metadata import version
from typing import TYPE_CHECKING, Any, NamedTuple

from reporter.config import Series, Tracker
from reporter.pipeline.decide import Order
from reporter.pipeline.session import Session
from reporter.store import facts
from reporter.store.polls import last_change, poll_days, source_states

if TYPE_CHECKING:
    from reporter.polls.table import Polls

# The columns that the models read. A poll's link or source can change without making news.
MODELLED = [
    "series", "answer", "house", "method", "leader", "start", "end", "sample_size", "fresh",
    "share",
]  # fmt: skip
# The settings of a series that only name things.
LABELS: dict[str, Any] = {"title": True, "breaks": {"__all__": {"label"}}}


class Digests(NamedTuple):
    inputs: str  # of the polls and settings that decide the figures. A change in it is news.
    listing: str  # of what else an edition lists: the unused polls, firms' names and reasons


@cache
def this_release() -> str:
    return version("reporter")


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


def present_digests(session: Session, date: dt.date) -> Digests:
    """The digests for an edition of `date`, from the store and config as they stand.

    Judging a long record takes seconds, so they are kept until something that they rest on changes.
    """
    tracker, db = session.tracker, session.db
    key = _key(session, date)
    if kept := json.loads(facts.get(db, "digests") or "{}").get(key):
        return Digests(*kept)
    digests = digests_of(tracker, session.polls(date), date)
    if key:
        with db:
            facts.put(db, "digests", json.dumps({key: digests}))
    return digests


def _key(session: Session, date: dt.date) -> str | None:
    """A digest of all that the digests rest on, or None if that cannot be told cheaply."""
    tracker, db = session.tracker, session.db
    # A new reading may reword a stored poll without revising it, but then its source's state
    # changes too. A source with a poll that ends in the future records no digest of its content.
    states = source_states(db)
    if not all(state.content for state in states.values()):
        return None
    return digest(
        this_release(),
        last_change(db),
        {name: asdict(state) for name, state in states.items()},
        tracker.model_dump_json(include={"sources", "polls", "series"}),
        # The date matters only through the settings and polls that it lets in.
        modelled_settings(tracker.series, date),
        [str(day) for name in states for day in poll_days(db, name) if day > date],
    )


def digests_of(tracker: Tracker, polls: "Polls", date: dt.date) -> Digests:
    used = polls["status"] == "used"
    settings = modelled_settings(tracker.series, date)
    inputs = digest(tracker.headline, settings, _lines(polls.loc[used, MODELLED]))
    unused = _lines(polls.loc[~used, [*MODELLED, "status"]])
    remarks = polls[["series", "house", "end", "pollster", "reason"]].drop_duplicates()
    return Digests(inputs, digest(unused, _lines(remarks)))


def _lines(table: "Polls") -> list[str]:
    """A table as plain text, which neither its order nor an upgrade of pandas will change."""
    numbers = table.astype(dict.fromkeys(table.select_dtypes("number"), float))
    text = numbers.to_csv(index=False, header=False, float_format="%.4f", date_format="%Y-%m-%d")
    return sorted(text.splitlines())


def modelled_settings(series: Mapping[str, Series], date: dt.date) -> dict[str, dict[str, Any]]:
    """The settings that decide the figures of `date`. A default counts as left out."""
    return {
        name: own.known_by(date).model_dump(mode="json", exclude=LABELS, exclude_defaults=True)
        for name, own in series.items()
    }


def basis_digest(tracker: Tracker, order: Order, digests: Digests) -> str:
    """A digest of all that an edition is built from, to tell whether a draft is still current."""
    neighbours = [entry and entry.id for entry in (order.previous, order.revises)]
    settings = [series.model_dump(mode="json") for series in tracker.series.values()]
    return digest(order.kind, order.note, neighbours, settings, digests)
