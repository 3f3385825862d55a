"""The one reader: from any source's grids to its polls, as printed."""

import datetime as dt
from dataclasses import dataclass

from reporter.config import Tracker
from reporter.config.sources import Source
from reporter.polls import vocabulary
from reporter.polls.judging.identity import merge_rows
from reporter.polls.judging.rules import lookalikes
from reporter.polls.reading.checks import (
    check_answers,
    check_forgotten,
    check_remainder,
    check_whole,
)
from reporter.polls.reading.contests import drop_other_contests
from reporter.polls.reading.dating import date_cells, read_fieldwork
from reporter.polls.reading.fieldwork import settle_order
from reporter.polls.reading.headers import find_tables
from reporter.polls.reading.layout import find_details, find_layout
from reporter.polls.reading.long_layout import widen
from reporter.polls.reading.mapping import leaders_named
from reporter.polls.reading.notes import (
    encoding_notes,
    remainder_notes,
    sample_notes,
    stray_notes,
    unread_figure_notes,
)
from reporter.polls.reading.results import marking_columns
from reporter.polls.reading.rows import read_rows
from reporter.polls.reading.selection import choose_tables, filter_rows, no_column
from reporter.polls.reading.sheets import Sheet
from reporter.polls.text import listing
from reporter.polls.vocabulary import says
from reporter.sources import SourceError
from reporter.sources.grid import Grid
from reporter.store.polls import Record

# How many notes of each kind are kept.
MOST_NOTES = 10


@dataclass
class Reading:
    records: list[Record]
    # What was decided on the user's behalf.
    notes: list[str]


def all_tables(grids: list[Grid], language: str) -> list[Sheet]:
    tables = [table for grid in grids for table in find_tables(grid, language)]
    if not tables:
        start = [" ".join(row) for grid in grids[:1] for row in grid.rows[:1]]
        raise SourceError(
            f"it has no table with a header row; it starts {listing(start) or 'empty'}. "
            "Check that it holds the polls, with a label over each column."
        )
    # Other people's averages are no polls, though they head the page under the same labels.
    return [t for t in tables if not says(vocabulary.AGGREGATOR, t.label(0))] or tables


def read_polls(grids: list[Grid], source: Source, tracker: Tracker, today: dt.date) -> Reading:
    """A source's polls. A bad row is kept with its fault; a bad source raises SourceError."""
    notes: list[str] = []
    language = source.language or tracker.language
    tables = _poll_tables(grids, source, tracker, language, notes)
    headed = [
        name
        for name, labelled in source.columns.series.items()
        if leaders_named(tables, tracker.series[name], labelled)
    ]
    layouts = [find_layout(table, source, tracker, headed) for table in tables]
    cells = [date_cells(layout, language) for layout in layouts]
    texts = {text for column in cells for pair in column for text in pair}
    order = source.date_order or settle_order(texts, language)
    read = []
    row_notes: list[str] = []
    for layout, column in zip(layouts, cells, strict=True):
        fieldwork = read_fieldwork(layout, column, source.year, language, order)
        read.append((layout, list(read_rows(layout, fieldwork, source.pollster, today, row_notes))))
    for name in source.series:
        question = tracker.series[name].question
        if question.competing:
            notes += drop_other_contests(read, name, question, source)
        if question.remainder:
            notes += check_remainder(layouts, source, name, tracker)
            notes += check_forgotten(tables, name, tracker)
    read = [(layout, [record for record in own if record.figures]) for layout, own in read]
    records = merge_rows([record for _, own in read for record in own])
    check_whole(records, tracker)
    kinds = (
        notes,
        [note for layout, own in read if own for note in remainder_notes(layout)],
        [note for _, own in read for note in stray_notes(own)],
        unread_figure_notes(layouts),
        row_notes,
        sample_notes(layouts),
        encoding_notes(grids),
        lookalikes(tracker, records),
    )
    return Reading(
        records, [note for kind in kinds for note in [*dict.fromkeys(kind)][:MOST_NOTES]]
    )


def _poll_tables(
    grids: list[Grid], source: Source, tracker: Tracker, language: str, notes: list[str]
) -> list[Sheet]:
    """The chosen tables and rows, with a row for each poll and every mapped label present."""
    tables = choose_tables(all_tables(grids, language), source, language, notes)
    for labels in source.columns.details().values():
        if not any(table.columns(labels) for table in tables):
            raise no_column(labels[0], tables)
    tables = filter_rows(tables, source, notes)
    if source.columns.share:
        tables = [_widened(table, source) for table in tables if table.rows]
    if tables:
        notes += check_answers(tables, source, tracker)
    return [table for table in tables if table.rows]


def _widened(table: Sheet, source: Source) -> Sheet:
    found = find_details(table, source)
    names, share = found.pop("answer"), found.pop("share")
    if not share or len(names) < len(source.columns.answer):
        missing = [x for x in (*source.columns.share, *source.columns.answer) if not table.find(x)]
        raise no_column(missing[0], [table])
    details = {i for own in found.values() for i in own}
    marks = set(marking_columns(table)) - {*details, *names, *share}
    varying = [*found.get("sample_size", ()), *found.get("link", ()), *marks]
    return widen(table, sorted(details | marks), names, share[0], varying)
