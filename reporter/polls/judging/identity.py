"""When two rows are one poll, and whose term a poll falls in."""

import bisect
import datetime as dt
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache

from reporter.config.series import Series, Term
from reporter.config.sources import UNDECIDED
from reporter.polls.text import key, same_person
from reporter.polls.vocabulary import POPULATIONS, says
from reporter.store.polls import Figures, Record, Stored

# How many like rows a row is compared with, which keeps the work linear in any file.
LOOK_BACK = 8
# A further answer with this many points makes another question. Firms list or omit smaller ones.
REAL_RIVAL = 5
# Two polls with no more figures than this often have the same ones by chance.
FEW_FIGURES = 3
# Two sources may date one poll differently: one by a release this many days after the fieldwork,
# or with midpoints this many days apart.
RELEASE_DAYS, MIDPOINT_DAYS = 3, 2


def term_on(series: Series, day: dt.date) -> Term | None:
    return next((term for term in reversed(series.terms) if term.start <= day), None)


@lru_cache(maxsize=2**10)
def population_key(text: str) -> str:
    return next((name for name, kind in POPULATIONS.items() if says(kind, text)), key(text))


def row_key(record: Record) -> tuple[object, ...]:
    """What tells one row of a source from another, apart from its figures."""
    return (*_sample_key(record), *map(key, record.leaders.values()))


def _sample_key(record: Record) -> tuple[object, ...]:
    return (
        record.start,
        record.end,
        key(record.pollster),
        key(record.method),
        key(record.population),
    )


def merge_rows(records: list[Record]) -> list[Record]:
    """One record for a poll that is repeated, or that takes a row for each contest."""
    merged: list[Record] = []
    alike: dict[tuple[object, ...], list[Record]] = defaultdict(list)
    for record in records:
        rows = alike[_sample_key(record)]
        first = next((row for row in rows[-LOOK_BACK:] if _agree(row, record)), None)
        if first is None:
            rows.append(record)
            merged.append(record)
            continue
        first.sample_size = first.sample_size or record.sample_size
        first.link = first.link or record.link
        first.leaders |= record.leaders
        first.faults |= record.faults
        first.unmapped = record.unmapped | first.unmapped
        for name, figures in record.figures.items():
            if name not in first.figures or (
                _one_side(first.figures[name]) and not _one_side(figures)
            ):
                first.figures[name] = figures
    return merged


def _one_side(figures: Figures) -> bool:
    """Whether these are what another contest's row shows of this one."""
    sides = [share for answer, share in figures.items() if answer != UNDECIDED]
    return len(sides) == 2 and sides.count(None) == 1


def _agree(one: Record, other: Record) -> bool:
    """Whether two rows of one firm and dates contradict each other in nothing."""
    if one.sample_size and other.sample_size and one.sample_size != other.sample_size:
        return False
    if (one.doubt, one.faults.get("")) != (other.doubt, other.faults.get("")):
        return False
    return all(
        (one.faults.get(name), one.leaders.get(name))
        == (other.faults.get(name), other.leaders.get(name))
        and (figures == other.figures[name] or _one_side(figures) or _one_side(other.figures[name]))
        for name, figures in one.figures.items()
        if name in other.figures
    )


def field_of(record: Record, series: str, least: float = 0) -> set[str]:
    """Whom a row offers for a series: its answers, and the unmapped who have at least `least`.

    Rows with other fields are scenarios.
    """
    given = {answer for answer, share in record.figures[series].items() if share is not None}
    unmapped = {who for who, share in record.unmapped.get(series, {}).items() if share >= least}
    return (given - {UNDECIDED}) | unmapped


def _rate_others(one: Record, other: Record, series: str) -> bool:
    ours, theirs = one.leaders.get(series), other.leaders.get(series)
    return bool(ours and theirs and ours != theirs and not same_person(ours, theirs))


def distance(one: Record, other: Record) -> float | None:
    """The widest gap between two rows' figures, in points; None if they share no answer."""
    gaps = [
        abs(share - theirs)
        for name, figures in one.figures.items()
        if not _rate_others(one, other, name)
        for answer, share in figures.items()
        if share is not None and (theirs := other.figures.get(name, {}).get(answer)) is not None
    ]
    return max(gaps, default=None)


def group_polls(sources: Sequence[list[Stored]], firm: Callable[[str], str]) -> list[list[Stored]]:
    """All sources' rows, a list for each poll, with the later source's rows first."""
    by_firm: dict[str, list[list[Stored]]] = defaultdict(list)
    alone = []
    for rows in sources:
        own: dict[str, list[Stored]] = defaultdict(list)
        for row in rows:
            if row.withdrawn or "" in row.record.faults:
                alone.append([row])
            else:
                own[firm(row.record.pollster)].append(row)
        for name, listed in own.items():
            by_firm[name] = _join(by_firm[name], _within_source(listed))
    return [poll for polls in by_firm.values() for poll in polls] + alone


def _within_source(rows: list[Stored]) -> list[list[Stored]]:
    """One firm's rows with the same dates and method are one poll, unless their samples differ."""
    polls: list[list[Stored]] = []
    alike: dict[tuple[object, ...], list[list[Stored]]] = defaultdict(list)
    for row in rows:
        record = row.record
        near = alike[record.start, record.end, key(record.method)]
        for poll in near[-LOOK_BACK:]:
            if not any(_other_sample(record, member.record) for member in poll[:LOOK_BACK]):
                poll.append(row)
                break
        else:
            near.append([row])
            polls.append(near[-1])
    return polls


def _other_sample(one: Record, other: Record) -> bool:
    """Whether two rows put one question to one population, but with other sizes and figures."""
    return (
        population_key(one.population) == population_key(other.population)
        and bool(one.sample_size and other.sample_size)
        and one.sample_size != other.sample_size
        and bool(distance(one, other))
        # Each scenario of one poll may give the number who chose a candidate in it.
        and all(
            field_of(one, name, REAL_RIVAL) == field_of(other, name, REAL_RIVAL)
            for name in one.figures.keys() & other.figures
        )
    )


def _join(earlier: list[list[Stored]], later: list[list[Stored]]) -> list[list[Stored]]:
    """Pair off two sources' polls by one firm, the most alike first."""
    if not earlier:
        return later
    earlier = sorted(earlier, key=lambda poll: poll[0].record.midpoint)
    days = [poll[0].record.midpoint for poll in earlier]
    pairs = []
    for j, poll in enumerate(later):
        at = bisect.bisect_left(days, poll[0].record.midpoint)
        for i in range(max(at - LOOK_BACK, 0), min(at + LOOK_BACK, len(earlier))):
            if (unlikeness := _unlikeness(earlier[i][0].record, poll[0].record)) is not None:
                pairs.append((unlikeness, i, j))
    partners: dict[int, int] = {}
    paired: set[int] = set()
    for _, i, j in sorted(pairs):
        if i not in paired and j not in partners:
            partners[j] = i
            paired.add(i)
    joined = [
        poll + (earlier[partners[j]] if j in partners else []) for j, poll in enumerate(later)
    ]
    return [poll for i, poll in enumerate(earlier) if i not in paired] + joined


def _unlikeness(one: Record, other: Record) -> float | None:
    """Days plus points between two sources' rows, or None if they cannot be one poll."""
    assert one.start and one.end and other.start and other.end
    apart = abs((one.midpoint - other.midpoint).days)
    gap = (max(one.start, other.start) - min(one.end, other.end)).days  # negative for an overlap
    if gap > RELEASE_DAYS:
        return None
    points = distance(one, other)
    # A lone date may be any day of the fieldwork or, where the figures agree, the day of release.
    if one.start == one.end or other.start == other.end:
        same = gap <= 0 or points == 0
    else:
        same = (gap < 0 and apart <= MIDPOINT_DAYS) or (gap <= 0 and points == 0)
    return apart + (points or 0) if same else None
