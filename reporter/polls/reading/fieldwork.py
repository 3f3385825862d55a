"""What only a whole column of dates can settle: day or month first, and the missing years."""

import datetime as dt
import re
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

from reporter.config.sources import DateOrder
from reporter.polls.reading.dates import LEAP_YEAR, ORDERS, Day, Span, month_names, read_date
from reporter.polls.text import clean, key, quoted
from reporter.polls.vocabulary import MISSING, says
from reporter.sources import SourceError

FIRST_YEAR, LAST_YEAR = 1930, 2200
# Six months, in days.
LONGEST_FIELDWORK = 184
# How far from the next row a date may lie and still take its year from it.
NEIGHBOURLY_DAYS = 120
# A column mixes two orders if the dates that need one are this part of those that need the other.
MIXED_ORDERS = 0.2

Dates = tuple[dt.date, dt.date]


def settle_order(texts: Collection[str], language: str) -> DateOrder:
    """The one order of day and month that a source's dates allow."""
    readings = {
        order: {text: possible(read_date(text, language, order)) for text in texts}
        for order in ORDERS
    }
    valid = {order: {text for text in texts if found[text]} for order, found in readings.items()}
    best = max(valid, key=lambda order: len(valid[order]))
    for rival in [order for order in ORDERS if order != best]:
        only_best, only_rival = valid[best] - valid[rival], valid[rival] - valid[best]
        differ = sorted(
            t for t in valid[best] & valid[rival] if readings[best][t] != readings[rival][t]
        )
        # A few dates in another order are slips, and only their own rows are held.
        mixed = only_rival and len(only_rival) >= MIXED_ORDERS * len(only_best)
        if mixed and "year-first" not in (best, rival):
            raise SourceError(
                f"its dates mix two orders, as in {quoted(min(only_best))} and "
                f"{quoted(min(only_rival))}. Write them one way, or set date_order."
            )
        if differ and len(only_best) == len(only_rival) and _plausible(rival, readings, differ):
            raise SourceError(
                f"its dates, such as {quoted(differ[0])}, could be {best} or {rival}. "
                f'Add date_order = "{best}" or "{rival}" under [[sources]].'
            )
    return best


def possible(span: Span | None) -> Dates | None:
    """A span's first and last day, if a poll could have been in the field for them."""
    dates = _in_year(span) if span else None
    return dates if dates and 0 <= (dates[1] - dates[0]).days <= LONGEST_FIELDWORK else None


def _plausible(
    order: DateOrder, readings: dict[DateOrder, dict[str, Dates | None]], texts: list[str]
) -> bool:
    """Whether anyone might have meant these dates in an order that the calendar allows."""
    if order == "month-first":
        return not all("." in text for text in texts)  # nobody writes those with dots

    def reach(candidate: DateOrder) -> dt.timedelta:
        ends = [dates[1] for text in texts if (dates := readings[candidate][text])]
        return max(ends) - min(ends) if ends else dt.timedelta.max

    # Two-digit years nearly always allow year-first. Days read as years scatter the polls.
    return reach(order) < min(reach("day-first"), reach("month-first"))


def read_column(
    cells: Sequence[tuple[str, str]],
    years: Sequence[int | None],
    near: Mapping[int, dt.date],
    language: str,
    order: DateOrder,
) -> list[Dates | str]:
    """Each row's fieldwork from its start and end cells, or else why it has none.

    `years` holds the year that a column or heading gives each row, and `near` a full date that
    stands in the same row.
    """
    spans = [_span(start, end, language, order) for start, end in cells]
    if sum(1 for span in spans if span and span.has_year) * 2 > len(spans):
        spans = [s or _excel_month(cell[1], language) for s, cell in zip(spans, cells, strict=True)]
    found: list[Dates | str | None] = []
    for row, (span, year) in enumerate(zip(spans, years, strict=True)):
        if span is None:
            found.append(
                _why_no_date(next(t for t in cells[row] if not read_date(t, language, order)))
            )
        elif span.has_year:
            found.append(_checked(span, LEAP_YEAR, cells[row]))
        elif row in near:
            found.append(nearest(span, near[row]))
        else:
            found.append(_checked(span, year + _spills(spans, row), cells[row]) if year else None)
    if None in found:
        _take_years_from_neighbours(spans, found)
    return [
        dates or f"{quoted(cells[row][1])} has no year; write it in, or set year under [[sources]]"
        for row, dates in enumerate(found)
    ]


def new_years(fieldwork: Sequence[Dates | str]) -> list[int]:
    """The rows at which a table that is otherwise in order leaps most of a year the other way."""
    ends = [(row, dates[1]) for row, dates in enumerate(fieldwork) if not isinstance(dates, str)]
    steps = {row: (day - before).days for (_, before), (row, day) in pairwise(ends)}
    onward = sum(1 if s > 0 else -1 for s in steps.values() if 0 < abs(s) <= NEIGHBOURLY_DAYS)
    return [
        row
        for row, step in steps.items()
        if 365 - NEIGHBOURLY_DAYS < abs(step) < 366 and step * onward < 0
    ]


def _why_no_date(text: str) -> str:
    if says(MISSING, text):
        return "it has no date"
    return f"{quoted(text)} is not a date"


@lru_cache(maxsize=2**16)
def _span(start: str, end: str, language: str, order: DateOrder) -> Span | None:
    first, last = read_date(start, language, order), read_date(end, language, order)
    if not first or not last:
        return None
    return first if start == end else Span(_with_year(first).first, _with_year(last).last)


def _with_year(span: Span) -> Span:
    dates = possible(span) if span.has_year else None
    return Span(*(Day(day.year, day.month, day.day) for day in dates)) if dates else span


def _excel_month(text: str, language: str) -> Span | None:
    """Among dates that have years, Dec-20 is how a spreadsheet shows December 2020."""
    found = re.fullmatch(r"([^\W\d]+)-(\d\d)", clean(text))
    if not found or key(found[1]) not in month_names(language):
        return None
    return read_date(f"{found[1]} '{found[2]}", language)


def _spills(spans: Sequence[Span | None], row: int) -> bool:
    """Whether a poll across New Year was filed under the year that it began in."""
    span = spans[row]
    if not span or span.first.month <= span.last.month:
        return False
    # It was, if the polls around it are all of the last quarter.
    near = [other for other in spans[max(row - 3, 0) : row + 4] if other]
    months = [other.last.month for other in near if other.first.month <= other.last.month]
    return len(months) > 1 and min(months) > 9


def _checked(span: Span, year: int, texts: tuple[str, str]) -> Dates | str:
    if dates := _in_year(span, year):
        return dates
    return f"{' to '.join(map(quoted, dict.fromkeys(texts)))} is an impossible date"


def _in_year(span: Span, year: int = LEAP_YEAR) -> Dates | None:
    """A span's days, in `year` unless it has its own, if the calendar has them."""
    try:
        start, end = span.dates(year)
    except ValueError:
        return None
    known = FIRST_YEAR <= start.year <= LAST_YEAR and FIRST_YEAR <= end.year <= LAST_YEAR
    return (start, end) if known else None


def _take_years_from_neighbours(
    spans: Sequence[Span | None], found: list[Dates | str | None]
) -> None:
    """Carry the year from fully dated rows, down the table and up it, while dates stay close."""
    guesses: list[set[Dates]] = [set() for _ in spans]
    for rows in (range(len(spans)), reversed(range(len(spans)))):
        last: dt.date | None = None
        for row in rows:
            span, known = spans[row], found[row]
            if isinstance(known, tuple):
                last = known[1]
            elif known is None and span and last and (dates := nearest(span, last)):
                guesses[row].add(dates)
                last = dates[1]
    for row, options in enumerate(guesses):
        if len(options) == 1:
            found[row] = options.pop()


def nearest(span: Span | None, day: dt.date, within: int = NEIGHBOURLY_DAYS) -> Dates | None:
    """Yearless dates in the year that puts them close to `day`, if any does."""
    if span is None:
        return None
    for year in (day.year, day.year - 1, day.year + 1):
        dates = _in_year(span, year)
        if dates and abs((dates[1] - day).days) <= within:
            return dates
    return None
