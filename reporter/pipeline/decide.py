"""Is anything new, and may it go out? Plain functions, with no clock, store or network."""

import datetime as dt
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from reporter.edition import Edition, Poll
from reporter.errors import ReporterError
from reporter.store.editions import Entry, Kind

if TYPE_CHECKING:
    from reporter.polls.table import Polls

APPROVAL = "This tracker requires approval for every edition."
# An edition may keep a share to one decimal, so a smaller difference, in points, is no change.
ROUNDING = 0.06


@dataclass(frozen=True)
class Order:
    """An edition to make, and its place in the archive."""

    kind: Kind
    date: dt.date
    previous: Entry | None  # the edition that it is compared with
    revises: Entry | None  # the edition of the same date, which it takes the place of
    note: str = ""


def order_for(kind: Kind, date: dt.date, archive: Sequence[Entry], note: str = "") -> Order:
    """`archive` is the current revision of each edition, oldest first."""
    previous = next((entry for entry in reversed(archive) if entry.date < date), None)
    revises = next((entry for entry in archive if entry.date == date), None)
    return Order(kind, date, previous, revises, note)


def baseline(order: Order, archive: Sequence[Entry]) -> Entry | None:
    """The edition from which the ordered one must differ to be worth making."""
    return archive[-1] if archive and order.kind == "new" else order.revises


def is_news(order: Order, inputs: str, last: Entry | None) -> bool:
    """Whether the digest of these `inputs` differs from that of the baseline, `last`."""
    if last and last.inputs == inputs:
        return False
    if last and last.date > order.date:
        raise ReporterError(
            f"The latest edition is dated {last.date}, but today is {order.date}. "
            "Check this machine's clock and the tracker's timezone."
        )
    return True


def reasons_to_hold(doubts: Sequence[str], broken: Sequence[str], *, approval: bool) -> list[str]:
    """Why an edition stays a draft. With no reason, it goes out."""
    sources = [f"The source {name} is broken, so polls may be missing." for name in broken]
    return [*doubts, *sources, *([APPROVAL] if approval else [])]


def mended_polls(draft: Edition, polls: "Polls") -> list[str]:
    """The draft's doubted polls that have since been corrected, excluded or withdrawn."""
    doubted = {(doubt.series, poll) for doubt in draft.doubts for poll in doubt.polls}
    shares = {
        (row.series, row.poll, row.leader, row.answer): row.share
        for row in polls[polls["status"] == "used"].itertuples()
    }

    def is_unchanged(name: str, poll: Poll) -> bool:
        return all(
            abs(shares.get((name, poll.id, poll.leader, answer), math.inf) - (then or 0))
            <= ROUNDING
            for answer, then in poll.shares.items()
        )

    return [
        f"{poll.pollster}'s poll ending {poll.end}"
        for name, series in draft.series.items()
        for part in series.parts
        for poll in part.used
        if (name, poll.id) in doubted and not is_unchanged(name, poll)
    ]
