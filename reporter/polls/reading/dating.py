"""Each row's fieldwork, from the cells, columns and headings that its table spreads it over."""

import datetime as dt
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import TypeVar

from reporter.config.sources import DateOrder
from reporter.polls.reading.columns import MOST
from reporter.polls.reading.dates import (
    MONTHS,
    ORDERS,
    from_serial,
    full_year,
    month_names,
    read_date,
)
from reporter.polls.reading.fieldwork import Dates, nearest, new_years, possible, read_column
from reporter.polls.reading.layout import DATE_ROLES, Layout
from reporter.polls.reading.sheets import YEAR, Sheet
from reporter.polls.text import clean, key, quoted
from reporter.polls.vocabulary import YEARS, says
from reporter.sources import SourceError

# A poll's other dates, such as that of its release, lie this close to its fieldwork.
SAME_POLL_DAYS = 60
# A row is far out of order at this distance, as a slip in its year or month puts it.
STRAY_DAYS = 150
# A table is in date order if no more than one step in this many goes far the wrong way.
STEPS_PER_STRAY = 20

T = TypeVar("T")


def date_cells(layout: Layout, language: str) -> list[tuple[str, str]]:
    """The texts that give each row's first and last day."""
    cells = []
    for start, end, date in zip(*map(layout.cells, ("start", "end", "date")), strict=True):
        either = date or start or end
        cells.append((from_serial(start or either), from_serial(end or either)))
    if layout.details.keys().isdisjoint(("month", "start_month", "start_year")):
        return cells
    months, years, start_months, start_years = (
        _where_it_changes(layout.cells(role))
        for role in ("month", "year", "start_month", "start_year")
    )
    return [
        (
            _joined(start, start_month or month, start_year or ("" if start else year), language),
            _joined(end, month, "" if end else year, language),
        )
        for (start, end), month, year, start_month, start_year in zip(
            cells, months, years, start_months, start_years, strict=True
        )
    ]


def _where_it_changes(cells: list[str]) -> list[str]:
    """A column with its blanks filled from above, if it is written only where it changes."""
    repeats = any(cell and cell == below for cell, below in pairwise(cells))
    return cells if repeats else _filled_down(cells, "")


def _filled_down(values: list[T], first: T) -> list[T]:
    filled = [first]
    for value in values:
        filled.append(value or filled[-1])
    return filled[1:]


def _joined(day: str, month: str, year: str, language: str) -> str:
    """A date from its parts. A day's cell that names its own month keeps it."""
    day, month = (re.sub(r"[.,]0+$", "", clean(part)) for part in (day, month))
    if re.fullmatch(r"(\d\d?\.?( ?[-–] ?\d\d?\.?)?)?", day):
        number = int(month) if month.isdecimal() else month_names(language).get(key(month), 0)
        day = f"{day} {MONTHS[number - 1] if 1 <= number <= 12 else month}".strip()
    return f"{day} {_year(year) or ''}".strip() if day else ""


def _year(cell: str) -> int | None:
    found = re.fullmatch(r"((?:19|20)?\d\d)([.,]0+)?", clean(cell))
    return full_year(found[1]) if found else None


def read_fieldwork(
    layout: Layout, cells: list[tuple[str, str]], year: int | None, language: str, order: DateOrder
) -> list[Dates | str]:
    """Each row's first and last day, or else why it has none. `year` is the config's."""
    table = layout.table
    texts = {text for pair in cells for text in pair}
    lacking = {t for t in texts if (span := read_date(t, language, order)) and not span.has_year}
    bare = {row for row, pair in enumerate(cells) if lacking.issuperset(pair)}
    near = _dates_beside(table, {row: cells[row][1] for row in bare}, language, order)
    stated = _stated_year(table, [i for role in DATE_ROLES for i in layout.details.get(role, ())])
    years = _year_column(layout, stated or year)
    fieldwork = read_column(
        cells, years or _divided_years(table, stated or year), near, language, order
    )
    yearless = bare - near.keys()
    if years or not (yearless and (stated or year)):
        return fieldwork
    firms = layout.cells("pollster")
    # A table that is sorted by firm starts the year again for each.
    leaps = [
        row
        for row in new_years(fieldwork)
        if {row - 1, row} & yearless and not set(firms[:row]).isdisjoint(firms[row:])
    ]
    if len(leaps) > bool(stated):
        raise SourceError(
            f"its rows seem to run past New Year, so not all are of {stated or year}. "
            "Write the year into its dates, or into a column headed Year."
        )
    for leap in leaps:  # a heading speaks for most of its table
        shorter = range(leap) if 2 * leap < len(cells) else range(leap, len(cells))
        for row in yearless.intersection(shorter):
            fieldwork[row] = f"{quoted(cells[row][1])} has no year; it may not be of {stated}"
    return fieldwork


def _dates_beside(
    table: Sheet, yearless: dict[int, str], language: str, order: DateOrder
) -> dict[int, dt.date]:
    """By row, the full dates of the first column that keeps close to these yearless ones."""
    for column in range(len(table.header) if yearless else 0):
        cells = table.cells(column)
        for its_order in dict.fromkeys((order, *ORDERS)):
            spans = {
                row: read_date(from_serial(cells[row]), language, its_order) for row in yearless
            }
            days = {
                row: found[1]
                for row, s in spans.items()
                if s and s.has_year and (found := possible(s))
            }
            close = {
                row: day
                for row, day in days.items()
                if nearest(read_date(yearless[row], language, order), day, SAME_POLL_DAYS)
            }
            if close and len(close) >= MOST * len(days):
                return close
    return {}


def _stated_year(table: Sheet, date_columns: Sequence[int]) -> int | None:
    """The year in the dates' header, or in the nearest title or heading that is about one year."""
    texts = [*table.grid.headings, *table.titles, *map(table.label, date_columns)]
    for text in reversed(texts):
        years = set(YEAR.findall(text))
        if len(years) > 1:
            return None
        # An election's year, or the date of an export, says nothing of when the polls were taken.
        other = re.search(r"\d[-/.]\d|[eé]lec|wahl|since|after|before|export", text, re.IGNORECASE)
        if years and (not other or re.match(r"\d{4} \(", text)):
            return int(years.pop())
    return None


def _year_column(layout: Layout, first: int | None) -> list[int | None]:
    """Each row's year by a column of them, which is often filled only where it changes."""
    table = layout.table
    labelled = [i for i in range(len(table.header)) if says(YEARS, table.label(i))]
    for column in layout.details.get("year") or [i for i in labelled if i not in layout.shares]:
        years = [_year(cell) for cell in table.cells(column)]
        if any(years):
            return _filled_down(years, first)
    return []


def _divided_years(table: Sheet, year: int | None) -> list[int | None]:
    """Each row's year, going by `year` and by any rows that hold only a year."""
    dividers = [_divider(row) for row in table.rows]
    first = next(filter(None, dividers), None)
    if first and not dividers[0] and year in (None, first):
        # These may stand below their polls. Full dates, or the first row, must tell.
        return [year, *[None] * (len(dividers) - 1)]
    return _filled_down(dividers, year)


def _divider(row: list[str]) -> int | None:
    """The year in a row that holds nothing else."""
    if len(set(row)) > 2:
        return None
    texts = {clean(cell) for cell in row} - {""}
    return int(text) if len(texts) == 1 and YEAR.fullmatch(text := texts.pop()) else None


def strays(days: Sequence[dt.date]) -> list[int]:
    """The places of days that stand far out of a table's order, if it has one."""
    steps = [(later - day).days for day, later in pairwise(days)]
    onward = 1 if sum(step > 0 for step in steps) >= sum(step < 0 for step in steps) else -1

    def back(one: int, other: int) -> bool:
        inside = one >= 0 and other < len(days)
        return inside and (days[other] - days[one]).days * onward < -STRAY_DAYS

    breaks = [i for i in range(len(steps)) if back(i, i + 1)]
    if len(days) < 4 or len(breaks) > max(1, sum(map(bool, steps)) // STEPS_PER_STRAY):
        return []
    # A stray is a row without which there is order. Where a table starts over, there is none.
    return sorted({i for at in breaks for i in (at, at + 1) if not back(i - 1, i + 1)})
