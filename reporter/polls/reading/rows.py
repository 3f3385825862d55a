"""From the rows of one table, whose columns are known, to records of polls."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from reporter.polls.judging.identity import population_key, term_on
from reporter.polls.reading.fieldwork import LONGEST_FIELDWORK, Dates
from reporter.polls.reading.figures import ImpossibleShare, SeriesColumns, read_figures
from reporter.polls.reading.layout import Layout
from reporter.polls.reading.numbers import figure, is_number, read_size
from reporter.polls.reading.results import is_words, marked_results, result_name
from reporter.polls.text import clean, listing, quoted
from reporter.polls.vocabulary import MISSING, POPULATIONS, says
from reporter.reasons import Reason
from reporter.sources.grid import Cell
from reporter.store.polls import Record

LONGEST_NAME = 120
# Above the largest, a figure is more likely the number of votes cast at an election.
SMALLEST_SAMPLE, LARGEST_SAMPLE = 20, 500_000
# A short row is compared with this many rows on each side, and may differ by this many points.
NEIGHBOURS, LEEWAY = 5, 5


class Details(NamedTuple):
    """The cells that describe one row's poll, each named as its key in the config is."""

    pollster: str
    sample_size: str
    method: str
    population: str
    leader: str
    link: str


def read_rows(
    layout: Layout, fieldwork: list[Dates | str], only_firm: str, today: dt.date, notes: list[str]
) -> Iterator[Record]:
    """`only_firm` is the source's own, where no column names one. `notes` is added to."""
    table, marked = layout.table, marked_results(layout)
    details = list(map(Details, *map(layout.cells, Details._fields)))
    # The firms that are known to poll, since some row of theirs has a sample.
    polling = {own.pollster for own in details if own.pollster and own.sample_size[:1].isdigit()}
    results = []
    for index, (row, own, dates) in enumerate(zip(table.rows, details, fieldwork, strict=True)):
        firm, number = own.pollster or only_firm, table.numbers[index]
        dated = not isinstance(dates, str)
        width = table.odd_widths.get(number, table.width)
        shifted = width != table.width and _may_be_shifted(layout, index, width)
        if not _has_figures(layout, row, firm, dated, shifted):
            continue
        record = Record(clean(firm)[:LONGEST_NAME], None, None, place=table.grid.place(number))
        if shifted:
            text = f"its row has {width} fields where the header has {table.width}"
            record.doubt = Reason("unreadable", text)
        if not firm:
            record.faults[""] = Reason("no_pollster", "it names no pollster")
        record.method, record.population = clean(own.method), clean(own.population)
        record.link = _link(row, own)
        remark = _read_sample(record, own.sample_size, fractional=layout.fractional_samples)
        if name := result_name(firm, row, marked.get(index, ""), record.sample_size, dated=dated):
            results.append(name)
            continue
        if remark and is_words(own.sample_size) and firm not in polling:
            # In a language that the reader does not know, this is how a result is marked.
            text = f"its sample is {quoted(own.sample_size)}, so it may be an election result"
            record.doubt = record.doubt or Reason("unreadable", text)
        elif remark:
            notes.append(remark)
        _read_dates(record, dates, today)
        records = _read_answers(record, layout, row, clean(own.leader))
        if shifted and width < table.width:  # what was cut off is not known
            record.figures = {series: {} for series in layout.series} | record.figures
        yield from (each for each in records if each.figures)
    if results:
        notes.insert(0, f"Left out as no polls: the rows of {listing(results, 6)}.")


def _may_be_shifted(layout: Layout, index: int, width: int) -> bool:
    """Whether a row that came with an odd `width` may have its cells under the wrong labels."""
    table, row = layout.table, layout.table.rows[index]
    if table.grid.lines:  # whatever writes a text file gives every row all its fields
        return True
    if width > table.width:
        return any(row[table.width :])
    # A page shows missing cells as blank at the row's end, which is right if the rest line up.
    near = [
        table.rows[i]
        for i in range(max(index - NEIGHBOURS, 0), min(index + NEIGHBOURS + 1, len(table.rows)))
        if table.odd_widths.get(table.numbers[i], table.width) >= table.width
    ]
    for column in (i for i in layout.shares if is_number(row[i])):
        usual = [figure(other[column]) for other in near if is_number(other[column])]
        if usual and not min(usual) - LEEWAY <= figure(row[column]) <= max(usual) + LEEWAY:
            return True
    return False


def _has_figures(layout: Layout, row: list[str], firm: str, dated: bool, shifted: bool) -> bool:
    """As against an event, a note or a row of units. Spoilt figures count, to be held."""
    if any(is_number(row[i]) for i in layout.shares):
        return len(set(row) - {""}) > 1
    texts = {row[i] for i in layout.shares if not says(MISSING, row[i])}
    if not (dated and firm) or firm in texts:
        return False
    spoilt = any(not isinstance(text, Cell) for text in texts)
    return spoilt or (shifted and any(map(is_number, row)))


def _read_sample(record: Record, cell: str, *, fractional: bool) -> str:
    """Fill in the sample and any population named beside it. Return a note if it is unreadable."""
    try:
        size, who = read_size(cell, fractional=fractional)
    except ValueError as error:
        return f"{record.place}: {error}, so the size is taken as unknown."
    if size is not None and SMALLEST_SAMPLE <= size <= LARGEST_SAMPLE:
        record.sample_size = round(size)
    elif size is not None and not record.doubt:
        record.doubt = Reason("sample", f"a sample of {size:.10g} is not credible", number=size)
    if who and not record.population and population_key(who) in POPULATIONS:
        record.population = who
    return ""


def _link(row: list[str], details: Details) -> str:
    """The address in the column of links, or else the one that the firm or any cell cites."""
    cells = (details.link, details.pollster, *row)
    for link in (details.link.strip(), *[cell.link for cell in cells if type(cell) is Cell]):
        if link.startswith(("http://", "https://")):
            return link
    return ""


def _read_dates(record: Record, dates: Dates | str, today: dt.date) -> None:
    if isinstance(dates, str):
        record.faults[""] = Reason("dates", dates)
        return
    record.start, record.end = dates
    if record.end < record.start:
        record.faults[""] = Reason("dates", "its fieldwork ends before it starts")
    elif record.end > today:
        text = f"its date, {record.end}, is in the future"
        record.faults[""] = Reason("future", text, day=record.end)
    elif (record.end - record.start).days > LONGEST_FIELDWORK and not record.doubt:
        record.doubt = Reason("long", "its fieldwork lasts more than six months")


def _read_answers(record: Record, layout: Layout, row: list[str], named: str) -> list[Record]:
    """Fill in a row's figures. Each leader who is rated beside others gets a record apart.

    `named` is whom the row itself says that it rates.
    """
    records = [record]
    for name, by_leader in layout.series.items():
        series = next(iter(by_leader.values())).series
        if series.leaders:
            for leader, columns in by_leader.items():
                faults = {"": record.faults[""]} if "" in record.faults else {}
                own = replace(record, figures={}, leaders={}, faults=faults, unmapped={})
                alone = series.leaders[0] if len(series.leaders) == 1 else ""
                _read_series(own, name, columns, row, leader or named or alone)
                records.append(own)
        elif "" in by_leader and len(by_leader) == 1:
            _read_series(record, name, by_leader[""], row, named)
        elif term := (term_on(series, record.midpoint) if record.end else series.terms[-1]):
            # Only the columns of whoever was in office count.
            in_office = by_leader.get(term.leader) or by_leader.get("")
            _read_term(record, name, in_office, row, term.leader)
    return records


def _read_term(
    record: Record, name: str, columns: SeriesColumns | None, row: list[str], leader: str
) -> None:
    """A leader whom the source does not map has no polls in it; one whom a table lacks is held."""
    if columns and columns.columns:
        _read_series(record, name, columns, row, leader)
    elif columns:
        text = f"its table has no column for {leader}; check the terms and labels"
        record.figures[name], record.faults[name] = {}, Reason("unreadable", text)
        record.leaders[name] = leader


def _read_series(
    record: Record, name: str, columns: SeriesColumns, row: list[str], leader: str
) -> None:
    try:
        figures = read_figures(columns, row)
        if not figures:
            return
        record.figures[name] = figures
        if columns.unmapped and (unmapped := columns.unmapped_shares(row)):
            record.unmapped[name] = unmapped
    except ImpossibleShare as error:
        record.figures[name] = {}
        record.faults[name] = Reason("share", str(error), number=error.share)
    except ValueError as error:
        record.figures[name], record.faults[name] = {}, Reason("unreadable", str(error))
    if leader and columns.question.rates:
        record.leaders[name] = leader
