"""What a new reading of a source changes, and whether that is too much to believe."""

import datetime as dt
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

from reporter.polls.judging.identity import FEW_FIGURES, LOOK_BACK, row_key
from reporter.polls.text import key
from reporter.reasons import Reason
from reporter.store.polls import Record, SourceState, Stored

# One reading may withdraw or correct a fifth of a source's polls, and these many at least and most.
FEW, MANY = 3, 50
# How many days a date may have been mended by. A short row's figures recur, so it is allowed fewer.
REDATED_DAYS, REDATED_DAYS_IF_SHORT = 6, 2

Pair = tuple[Stored, Record]


@dataclass
class Changes:
    added: list[Record] = field(default_factory=list)
    # Withdrawn polls that are listed again.
    restored: list[Pair] = field(default_factory=list)
    corrected: list[Pair] = field(default_factory=list)
    unchanged: list[Pair] = field(default_factory=list)
    withdrawn: list[Stored] = field(default_factory=list)
    # Gone from a rolling feed for their age alone. They still count.
    aged: list[Stored] = field(default_factory=list)


def compare(stored: list[Stored], records: list[Record], *, rolling: bool = False) -> Changes:
    """With `rolling`, a poll that is gone still counts if it is older than all that are left."""
    old, new = sorted(stored, key=lambda poll: poll.withdrawn), records
    changes = Changes()
    # From the surest sign of one poll to the least: one thing at a time may have been mended.
    signs: tuple[Callable[[Record], Hashable], ...] = (
        lambda r: (row_key(r), r.sample_size, _printed(r)),
        lambda r: (row_key(r), r.sample_size),
        row_key,
        lambda r: (key(r.pollster), r.end, key(r.population)),
        lambda r: (key(r.pollster), r.start, key(r.population)),
        lambda r: (r.start, r.end, r.sample_size, _printed(r)),
        lambda r: (key(r.pollster), r.sample_size, _printed(r)),
    )
    for sign in signs:
        if old and new:
            pairs, old, new = _pair(old, new, sign)
            for poll, record in pairs:
                if poll.withdrawn:
                    changes.restored.append((poll, record))
                elif describe(poll.record, record):
                    changes.corrected.append((poll, record))
                else:
                    changes.unchanged.append((poll, record))
    changes.added = new
    oldest = min(
        (record.end for record in records if record.end and not record.faults and not record.doubt),
        default=dt.date.min,
    )
    for poll in old:
        if poll.listed:
            aged = rolling and poll.record.end is not None and poll.record.end < oldest
            (changes.aged if aged else changes.withdrawn).append(poll)
    return changes


def _printed(record: Record) -> Hashable:
    return frozenset(_flat(record).items())


def _flat(record: Record) -> dict[str, float | None]:
    return {f"{s}.{a}": share for s, own in record.figures.items() for a, share in own.items()}


def _pair(
    old: list[Stored], new: list[Record], sign: Callable[[Record], Hashable]
) -> tuple[list[Pair], list[Stored], list[Record]]:
    """The pairs that have the same sign, then the old and the new that are left over."""
    waiting: dict[Hashable, deque[Stored]] = defaultdict(deque)
    for poll in old:
        waiting[sign(poll.record)].append(poll)
    pairs, unpaired = [], []
    for record in new:
        queue = waiting.get(sign(record), deque())
        for place in range(min(len(queue), LOOK_BACK)):
            if _could_be_redated(queue[place].record, record):
                pairs.append((queue[place], record))
                del queue[place]
                break
        else:
            unpaired.append(record)
    paired = {id(poll) for poll, _ in pairs}
    return pairs, [poll for poll in old if id(poll) not in paired], unpaired


def _could_be_redated(old: Record, new: Record) -> bool:
    """A firm often repeats its figures, so only a slip of a few days or of a year is one poll."""
    if not old.end or not new.end or old.start == new.start:
        return True
    same_day = (old.end.month, old.end.day) == (new.end.month, new.end.day)
    most = REDATED_DAYS if len(_flat(new)) > FEW_FIGURES else REDATED_DAYS_IF_SHORT
    return same_day or abs((old.end - new.end).days) <= most


def describe(old: Record, new: Record) -> str:
    """What differs between two versions of a poll; "" if nothing that matters does."""
    if old == new:
        return ""
    before, after = _facts(old), _facts(new)
    return ", ".join(
        f"{name} {_show(before.get(name))} → {_show(after.get(name))}"
        for name in before | after
        if _comparable(before.get(name)) != _comparable(after.get(name))
    )


def _facts(record: Record) -> dict[str, object]:
    details = ("pollster", "start", "end", "sample_size", "method", "population", "doubt")
    return (
        {name: getattr(record, name) for name in details}
        | _flat(record)
        | {f"{name} leader": leader for name, leader in record.leaders.items()}
        | {f"{name} fault".strip(): fault for name, fault in record.faults.items()}
    )


def _comparable(value: object) -> object:
    if isinstance(value, Reason):  # its wording may change from release to release
        return value.code
    return (key(value) or None) if isinstance(value, str) else value


def _show(value: object) -> str:
    if value in (None, ""):
        return "none"
    return f"{value:g}" if isinstance(value, float) else str(value)


def cut_short(
    changes: Changes, last_row: Record, before: SourceState, *, closed: bool, measured: bool
) -> bool:
    """Whether a source seems to have stopped before its end.

    `closed` says that its last row has an ending, and `measured` that its server gave its length.
    A measured one may still have been cut before it reached the server, but takes more proof.
    """
    changed = any(record is last_row for _, record in changes.corrected)
    if before.closed and not closed and (changed or not measured):
        return True
    gone = changes.withdrawn if measured else [*changes.withdrawn, *changes.aged]
    if before.last_poll not in {poll.id for poll in gone}:
        return False
    # A new poll in the last row has taken the old one's place, unless the row is a fragment.
    new = any(record is last_row for record in changes.added)
    if new and not (last_row.doubt or last_row.faults):
        return False
    # A rolling feed that lists the newest first loses its last rows as it gains others.
    rolled = not changes.withdrawn and len(changes.added) >= len(changes.aged)
    return len(gone) > 1 if measured else not rolled


def too_much(changes: Changes, listed: int, *, same_settings: bool) -> str:
    """Why a change looks more like a broken source than like news, or ""."""
    limit = max(FEW, min(listed // 5, MANY))
    kept = len(changes.unchanged) + len(changes.corrected)
    now = kept + len(changes.added) + len(changes.restored)
    gone = len(changes.withdrawn) + len(changes.aged)
    # A rolling feed gains about as many polls as it drops.
    shrunk = listed - now > max(FEW, listed // 3)
    if len(changes.withdrawn) > limit or shrunk or (listed and not now):
        return f"{gone:,} of its {listed:,} polls are gone"
    if not same_settings:
        return ""
    lost = Counter(
        name
        for poll, record in changes.corrected
        for name, share in _flat(poll.record).items()
        if share is not None and _flat(record).get(name) is None
    )
    for name, count in lost.most_common(1):
        if count > FEW:
            return f"{count:,} of its polls have lost their figure for {name}"
    if len(changes.corrected) > max(limit, 2 * FEW):
        poll, record = changes.corrected[0]
        example = describe(poll.record, record)
        return f"{len(changes.corrected):,} of its {listed:,} polls have changed ({example}, …)"
    return ""
