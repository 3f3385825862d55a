"""What the cells of a table's columns hold, before any has a role."""

import datetime as dt
from collections.abc import Callable, Collection
from contextlib import suppress

from reporter.config.sources import DateOrder
from reporter.polls.reading.columns import mostly
from reporter.polls.reading.dates import Span, from_serial, read_date
from reporter.polls.reading.dating import date_cells, read_fieldwork
from reporter.polls.reading.fieldwork import settle_order
from reporter.polls.reading.layout import Layout, Roles
from reporter.polls.reading.mapping import group
from reporter.polls.reading.numbers import is_number
from reporter.polls.reading.sheets import Sheet
from reporter.polls.text import clean, key
from reporter.polls.vocabulary import SUMMARY, says
from reporter.sources import SourceError


class Profile:
    """A table's columns, sorted by what their cells hold."""

    def __init__(self, sheet: Sheet, language: str) -> None:
        self.sheet, self.language = sheet, language
        self.cells = [sheet.filled(column) for column in range(len(sheet.header))]
        self.dated = self._dated()
        self.order = self._order()
        self.texts = [
            i
            for i, own in enumerate(self.cells)
            if i not in self.dated and mostly(own, lambda cell: not is_number(cell))
        ]

    def _dated(self) -> list[int]:
        written = self.holding(lambda cell: read_date(cell, self.language))
        return written or self.holding(lambda cell: from_serial(cell) != cell)

    def _order(self) -> DateOrder:
        with suppress(SourceError):  # the proof of the reading raises it again
            return settle_order({c for i in self.dated for c in self.cells[i]}, self.language)
        return "day-first"

    def holding(self, test: Callable[[str], object], part: float = 0.7) -> list[int]:
        """The columns whose cells mostly pass a test."""
        return [i for i, own in enumerate(self.cells) if mostly(own, test, part)]

    def labelled(self, pattern: str, columns: Collection[int]) -> list[int]:
        return [i for i in columns if says(pattern, self.sheet.label(i))]

    def span(self, cell: str) -> Span | None:
        return read_date(from_serial(cell), self.language, self.order)

    def values(self, column: int) -> set[str]:
        return set(map(key, self.cells[column]))

    def newest_first(self, sheet: Sheet, roles: Roles) -> Sheet:
        """Some of the table's rows in the reader's order of dates, without any row of totals."""
        layout = Layout(sheet, roles, set())
        cells = date_cells(layout, self.language)
        fieldwork = read_fieldwork(layout, cells, None, self.language, self.order)
        ends = {i: dates[1] for i, dates in enumerate(fieldwork) if not isinstance(dates, str)}
        polls = [i for i, row in enumerate(sheet.rows) if i in ends or not says(SUMMARY, row[0])]
        return sheet.only(sorted(polls, key=lambda i: ends.get(i, dt.date.min), reverse=True))


def label_of(sheet: Sheet, column: int, depth: int | None = None) -> str:
    """The shortest label that names this column alone, or the heading at `depth` over it."""
    parts = sheet.header[column][:depth]
    options = [parts[:1], parts[-1:], parts[:2], parts, (f"column {column + 1}",)]
    if depth is None and group(sheet, column):
        del options[:2]  # keep the group, which tells a reader what the figure is
    for option in options:
        label = " / ".join(map(clean, option))
        found = sheet.find(label)
        if len(found) == 1 and column in found[0] and (depth or len(found[0]) == 1):
            return label
    return label
