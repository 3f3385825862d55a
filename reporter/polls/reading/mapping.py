"""Which columns of a table give each answer of a series."""

from collections.abc import Collection, Iterable
from statistics import median

from reporter.config import Series
from reporter.config.sources import Labelled, people_of
from reporter.polls import vocabulary
from reporter.polls.reading.columns import scale, total
from reporter.polls.reading.numbers import figure
from reporter.polls.reading.selection import ambiguous
from reporter.polls.reading.sheets import Sheet
from reporter.polls.text import key, same_person
from reporter.polls.vocabulary import says

Answers = dict[str, tuple[int, ...]]


def map_answers(table: Sheet, labelled: Labelled, leader: str = "") -> Answers:
    """The columns of each answer; with `leader`, only those headed by that person's name."""
    options = {
        label: [m for m in table.find(label) if not leader or _names(table, m[0], leader)]
        for labels in labelled.values()
        for label in labels
    }
    # A label that stands in two groups means the group of the series' other columns.
    groups = {group(table, found[0][0]) for found in options.values() if len(found) == 1}
    for label, found in options.items():
        if len(found) > 1:
            options[label] = [m for m in found if group(table, m[0]) in groups]
            if len(options[label]) != 1:
                raise ambiguous(table, label, found)
    return {
        answer: tuple(dict.fromkeys(i for label in labels for m in options[label] for i in m))
        for answer, labels in labelled.items()
    }


def group(table: Sheet, column: int) -> str:
    """The name over a column and its fellows, or "" if it stands alone."""
    parts = table.header[column]
    spans = parts and sum(other[:1] == parts[:1] for other in table.header) > 1
    return key(parts[0]) if spans and len(parts) > 1 else ""


def _names(table: Sheet, column: int, leader: str) -> bool:
    """Whether a column's header, or else its table's own heading, names this person."""
    parts = table.header[column][:-1] or table.grid.headings[-2:]
    return any(same_person(part, leader) for part in parts)


def leaders_named(tables: Iterable[Sheet], series: Series, labelled: Labelled) -> bool:
    """Whether a source heads its ratings with a person: a leader, or someone else to avoid."""

    def someone(table: Sheet, column: int, label: str) -> bool:
        heading = group(table, column)
        unasked = heading not in key(label) and not says(vocabulary.OFFICE, table.header[column][0])
        return bool(heading) and unasked

    return any(
        _names(table, column, leader) or someone(table, column, label)
        for table in tables
        for label in labelled.get("approve", ())
        for column, *_ in table.find(label)
        for leader in people_of(series)
    )


def no_answer_column(table: Sheet, rating: Collection[int]) -> tuple[int, ...]:
    """The column of don't-knows that brings a rating to 100, by which its rows can be checked."""
    if not rating:
        return ()
    factor = scale(table, rating)
    # It stands among the rating's columns, or in one of the next two.
    for column in range(min(rating), min(max(rating) + 3, len(table.header))):
        if column not in rating and says(vocabulary.UNDECIDED, table.label(column)):
            rows = [row for row in table.sample() if figure(row[column])]
            gaps = [abs(100 - factor * total(row, [*rating, column])) for row in rows]
            if gaps and median(gaps) <= 1:
                return (column,)
    return ()
