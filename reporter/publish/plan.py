"""What is queued, sent and given up. Plain functions, with no clock, store or network."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from reporter.publish.channel import Channel, NotSent, Unavailable
from reporter.store.outbox import Delivery, State, Topic

LONGEST_WAIT = timedelta(days=1)  # To wait longer for a page or a rate limit is a fault.
MOST_NUMBERS = 5  # of deliveries, to ask anyone to type where `--all` would do
HEADINGS = {"pending": "Not yet sent", "unknown": "Perhaps sent", "failed": "Refused"}
REMEDIES = {
    "pending": "The next run tries again.",
    "unknown": "Find out whether it arrived, then run `reporter resolve {ids} --sent` or --retry.",
    "failed": "Mend that and run `reporter resolve {ids} --retry`, or give it up with --skip.",
}


def plan_queueing(
    last: Delivery | None, revision: int, *, news: bool
) -> Literal["add", "revive"] | None:
    """What a destination needs for this revision, given its `last` delivery of the edition.

    News goes to every destination. Anything else goes only to those who have an earlier revision
    or are waiting for one, so nobody is sent the back catalogue.
    """
    if last and last.revision >= revision:
        return "revive" if news and last.state in ("failed", "dropped") else None
    reached = last and (last.progress or last.state not in ("skipped", "dropped"))
    return "add" if news or reached else None


def plan_closing(
    row: Delivery, channels: Sequence[Channel], latest: str, now: datetime
) -> tuple[State, str] | None:
    """The state and reason that end an open delivery, if it should not go out after all.

    `latest` is the date of the newest edition that was queued for its destination.
    """
    if row.state == "unknown":
        return None
    channel = next((each for each in channels if serves(each, row)), None)
    if channel is None:
        detail = "It is no longer in reporter.toml."
        if row.topic == "edition":
            detail += " If it was only respelt, `reporter send` sends the latest edition."
        return "dropped", detail
    # What was begun is finished, since it may be out already; so is the correction of a post.
    stale = row.topic == "edition" and not row.progress and latest > row.name
    if stale and now - row.queued_at >= channel.shelf_life:
        return "skipped", f"The edition of {latest} has overtaken it."
    return None


def plan_sending(
    rows: Iterable[Delivery], channel: Channel, topic: Topic, now: datetime
) -> list[Delivery]:
    """What a channel should send now, oldest edition first. A rate limit holds up all of it."""
    own = [
        row for row in rows if (row.state, row.topic) == ("pending", topic) and serves(channel, row)
    ]
    if any(row.not_before and row.not_before > now for row in own):
        return []
    return sorted(own, key=lambda row: (row.name, row.id))


def serves(channel: Channel, row: Delivery) -> bool:
    """Whether this delivery is the channel's to send."""
    event = row.name.partition(":")[0] if row.topic == "fault" else row.topic
    return channel.kind == row.kind and channel.carries(event) and row.target in channel.targets()


def end_of_rate_limit(error: NotSent, now: datetime) -> datetime | None:
    if isinstance(error, Unavailable) and error.wait > 0:
        return now + timedelta(seconds=min(error.wait, LONGEST_WAIT.total_seconds()))
    return None


@dataclass(frozen=True)
class OpenGroup:
    """Open deliveries that fared alike, and so share one line for the user."""

    topic: Topic
    # Groups with the same key share a notice. There is one key for each channel that is down, and
    # one for each edition that needs a decision.
    key: str
    is_fault: bool
    text: str


def group_open(rows: Iterable[Delivery], now: datetime) -> list[OpenGroup]:
    """What to tell the user of these open deliveries."""
    groups = defaultdict(list)
    for row in sorted(rows, key=lambda row: row.id):
        groups[row.state, row.kind, row.what, row.detail].append(row)
    alone = sum(state != "pending" for state, *_ in groups) == 1
    return [_describe(group, now, alone) for group in groups.values()]


def _describe(rows: list[Delivery], now: datetime, alone: bool) -> OpenGroup:
    """`alone` says that only one group waits for a decision."""
    ids = "--all" if alone and len(rows) > MOST_NUMBERS else " ".join(str(row.id) for row in rows)
    first, waiting = rows[0], rows[0].state == "pending"
    others = f" and {len(rows) - 1} more" if rows[1:] else ""
    parts = (
        f"{HEADINGS[first.state]}: {first.what} to {first.label}{others}.",
        first.detail,
        REMEDIES[first.state].format(ids=ids),
    )
    return OpenGroup(
        first.topic,
        key=f"{first.state} {first.kind} {'' if waiting else first.what}",
        is_fault=not waiting or first.attempts > 0 or now - first.queued_at > LONGEST_WAIT,
        text=" ".join(filter(None, parts)),
    )
