"""Setting aside rows and tables in which someone else stands in the place of a series' answer."""

import datetime as dt
from collections import Counter
from statistics import median_low

from reporter.config.sources import UNDECIDED, Source
from reporter.polls.judging.identity import REAL_RIVAL
from reporter.polls.reading.layout import Layout
from reporter.polls.reading.selection import no_column
from reporter.polls.text import listing
from reporter.questions import Question
from reporter.store.polls import Record

# Someone who is listed beside all the answers in this part of the polls takes the place of none.
ALWAYS_LISTED = 0.75

# Each table, with the records that were read from it.
Read = list[tuple[Layout, list[Record]]]


def drop_other_contests(read: Read, name: str, question: Question, source: Source) -> list[str]:
    """Take a series' figures out of the records of other contests, and return a note on it.

    A stranger who was polled while an answer still was is a rival of another contest. One who
    comes only afterwards may be that answer under a new name, which a person must settle.
    """
    dated = [
        (layout, [record for record in records if record.end and name in record.figures])
        for layout, records in read
    ]
    if question.remainder:
        others = _in_other_tables(dated, name, question, source)
    else:
        others = _in_other_rows([r for _, records in dated for r in records], name, question)
    rivals = [rival for record in others for rival in record.unmapped.pop(name, ())]
    for record in others:
        del record.figures[name]
    if not others:
        return []
    return [f"{name}: left out {len(others):,} rows of other contests, with {listing(rivals, 6)}."]


def _day(record: Record) -> dt.date:
    return record.end or dt.date.min


def _in_other_rows(records: list[Record], name: str, question: Question) -> list[Record]:
    def lacking(record: Record) -> bool:
        return any(share is None for a, share in record.figures[name].items() if a != UNDECIDED)

    whole = [record for record in records if not lacking(record)]
    last = max(map(_day, whole), default=dt.date.min)
    beside = Counter(rival for record in whole for rival in record.unmapped.get(name, ()))
    rivals = {
        rival
        for record in records
        for rival in record.unmapped.get(name, ())
        if _day(record) <= last and beside[rival] < ALWAYS_LISTED * len(whole)
    }

    def other(record: Record) -> bool:
        shares = [share for who, share in record.unmapped.get(name, {}).items() if who in rivals]
        wider = not question.scaled and sum(shares) >= REAL_RIVAL
        return bool(shares) and (wider or lacking(record))

    return list(filter(other, records))


def _in_other_tables(read: Read, name: str, question: Question, source: Source) -> list[Record]:
    """Among many parties a blank is usual, so only a table with no column for one is suspect."""
    read = [(layout, records) for layout, records in read if records]
    others = []
    for layout, records in read:
        columns = layout.series[name][""]
        absent = [a for a in question.named if columns.answers.get(a) == ()]
        alone = sum(bool(columns.answers.get(a)) for a in question.named) < 2
        strangers = [columns.labels[i] for i in columns.unmapped]
        for answer in absent:
            having = [(at.table, own) for at, own in read if at.series[name][""].answers[answer]]
            days = [_day(record) for _, own in having for record in own]
            if not days or all(any(t.find(x) for t, _ in having) for x in strangers):
                continue
            usual = median_low(map(_day, records))
            if usual > max(days) and not alone:
                raise no_column(source.columns.series[name][answer][0], [layout.table])
            # Before a party was founded, the others' figures are still their own.
            if usual >= min(days) or alone:
                others += records
                break
    return others
