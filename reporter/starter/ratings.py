"""The columns that rate a person, or several."""

import datetime as dt
import re
from collections import Counter, defaultdict

from reporter.polls.judging.screening import HIGHEST_TOTAL
from reporter.polls.text import listing, words
from reporter.polls.vocabulary import says
from reporter.starter import hints
from reporter.starter.arithmetic import adds_to_100
from reporter.starter.columns import Column, answer_name, labels_of, median_total, with_meaning
from reporter.starter.doubts import Doubt, Meaning, what_are
from reporter.starter.draft import Mapped, Proposal
from reporter.store.polls import Record

SIDES = {"approve": Meaning.APPROVE, "disapprove": Meaning.DISAPPROVE}
MOST_LEADERS = 10
# A leader is still being rated if the last poll is this close to the newest of all.
STILL_RATED = dt.timedelta(days=365)


def propose_rating(columns: list[Column]) -> Proposal | None:
    people: dict[str, list[Column]] = defaultdict(list)
    for column in with_meaning(columns, *SIDES.values()):
        people[_subject(column)].append(column)
    rated = {who: own for who, own in people.items() if with_meaning(own, Meaning.APPROVE)}
    rated = {who: own for who, own in rated.items() if not says(hints.BOUND, who)}
    if not rated:
        return None
    # Beside a plain rating, one with more words is a variant of it, such as an adjusted one.
    rated = {"": rated[""]} if "" in rated else rated
    chosen = {who: _counted_once(own) for who, own in list(rated.items())[:MOST_LEADERS]}
    several = len(chosen) > 1
    labels: Mapped = {
        ((who, answer) if several else (answer,)): labels_of(side)
        for who, own in chosen.items()
        for answer, meaning in SIDES.items()
        if (side := with_meaning(own, meaning))
    }
    doubts = [] if several else _scale_doubts(next(iter(chosen.values())), columns)
    leaders = list(chosen) if several else []
    return Proposal("popularity", "Approval", [], labels, leaders=leaders, doubts=doubts)


def _subject(column: Column) -> str:
    """Whom a column rates: its heading, or the words of its label that are not the rating."""
    yes_or_no = any(says(side, column.name) for side in (hints.FOR, hints.AGAINST))
    plain = column.confirmed or (yes_or_no and len(words(column.name)) == 1)
    rating = (hints.APPROVE, hints.DISAPPROVE, hints.DEGREE, hints.NOT_A_NAME, hints.RATING_TOPIC)
    parts = re.split(r"[\s_.]+", column.heading or ("" if plain else column.header))
    rest = [part for part in parts if words(part) and not any(says(k, part) for k in rating)]
    return answer_name(" ".join(rest)) if rest else ""


def _counted_once(own: list[Column]) -> list[Column]:
    """The degrees of a rating are added up, unless the table has done so itself."""
    degrees = with_meaning(own, Meaning.DISAPPROVE) or any(says(hints.DEGREE, c.name) for c in own)
    if all(column.confirmed for column in own) or (degrees and median_total(own) <= HIGHEST_TOTAL):
        return own

    def plainest(side: list[Column]) -> list[Column]:
        graded = [c for c in side if says(hints.DEGREE, c.name) and "total" not in words(c.name)]
        return [column for column in side if column not in graded][:1] or side

    return [column for meaning in SIDES.values() for column in plainest(with_meaning(own, meaning))]


def _scale_doubts(rating: list[Column], columns: list[Column]) -> list[Doubt]:
    """Columns that complete a rating to 100 may be more of its degrees, under unknown words."""
    first, last = columns.index(rating[0]), columns.index(rating[-1])
    around = columns[max(min(first, last) - 2, 0) : max(first, last) + 4]
    around = [c for c in around if c.heading == rating[0].heading and c.meaning != Meaning.OTHERS]
    runs = [around[i:j] for i in range(len(around)) for j in range(len(around), i, -1)]
    whole = next((run for run in runs if set(rating) <= set(run) and adds_to_100(run, 3)), [])
    extra = [c for c in whole if c not in rating and c.meaning is not Meaning.UNDECIDED]
    unknown = [c for c in extra if not c.confirmed and not says(hints.NEUTRAL, c.name)]
    counts = {len(with_meaning(rating, meaning)) for meaning in SIDES.values()}
    lopsided = len(counts) > 1 and 0 not in counts and not all(c.confirmed for c in extra)
    # One unknown column after the rating is the undecided, and one amid it is the neutral.
    if not (lopsided or len(unknown) > 2 or any(c.index < rating[0].index for c in unknown)):
        return []
    labels = labels_of(extra)
    finding = (
        f"{listing(labels)} may be more degrees of the rating in {listing(labels_of(rating))}, "
        "since all of them add to 100."
    )
    remedy = (
        "Under [sources.columns], list every column of approval and of disapproval, as in "
        'approval.approve = ["Very good", "Good"].'
    )
    return [Doubt("scale", finding, remedy, what_are(labels), tuple(labels_of(rating)))]


def whom_rated(name: str, records: list[Record]) -> tuple[dict[str, dt.date], list[str]]:
    """The terms of leaders who follow one another, or else the leaders rated side by side."""
    days: dict[str, list[dt.date]] = defaultdict(list)
    for record in sorted(records, key=lambda record: record.midpoint):
        if name in record.leaders and not record.faults:
            who = record.leaders[name]
            days[who.title() if who.islower() else who].append(record.midpoint)
    terms: dict[str, dt.date] = {}
    until = dt.date.min
    for leader, own in days.items():
        # A successor's first few polls may overlap the last of the leader before.
        if own[len(own) // 10] > until and own[0] not in terms.values():
            terms[leader], until = own[0], own[-1]
    alongside = sum(len(own) for leader, own in days.items() if leader not in terms)
    if 10 * alongside <= sum(map(len, days.values())):
        return terms, []
    newest = max(own[-1] for own in days.values())
    counts = Counter({who: len(own) for who, own in days.items() if newest - own[-1] < STILL_RATED})
    return {}, [leader for leader, _ in counts.most_common(MOST_LEADERS)]
