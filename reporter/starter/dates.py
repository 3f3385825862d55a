"""Which columns date a poll."""

import re
from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise

from reporter.polls.reading.columns import mostly
from reporter.polls.reading.dates import Span, month_names
from reporter.polls.reading.headers import GLANCE
from reporter.polls.reading.layout import Roles
from reporter.polls.text import key
from reporter.polls.vocabulary import says
from reporter.starter import hints
from reporter.starter.profile import Profile

# Two unlabelled columns of dates are a first and last day if usually no further apart than this.
USUAL_FIELDWORK_DAYS = 31


def date_roles(profile: Profile) -> Roles:
    """The roles that give the fieldwork. It is empty for a table with no dates."""
    return _split_dates(profile) or _whole_dates(profile)


def year_columns(profile: Profile) -> list[int]:
    years = profile.holding(re.compile(r"(19[3-9]|20[0-4])\d(\.0)?$").match, 0.95)
    return [i for i in years if not says(hints.NOT_FIELDWORK, profile.sheet.label(i))]


def _split_dates(profile: Profile) -> Roles:
    """A date in columns of year, month and day, unless another column has it whole."""
    if any(
        _dates_mostly(profile, i, lambda span: span.has_year and span.last.day)
        for i in profile.dated
    ):
        return {}
    everything = range(len(profile.cells))
    small = profile.holding(re.compile(r"\d\d?(\.0?|\s*[-–]\s*\d\d?\.?)?$").match)
    named = profile.holding(lambda cell: key(cell) in month_names(profile.language))
    years = profile.labelled(hints.YEAR, everything) or year_columns(profile)
    months = profile.labelled(hints.MONTH, small) or named
    days = profile.labelled(hints.DAY, small)
    if years and not months:
        months, days = _month_and_day(profile, years, small)
    if not years or not months:
        return {}
    roles: Roles = {}
    for last, first, columns in (
        ("year", "start_year", years),
        ("month", "start_month", months),
        ("end" if profile.labelled(hints.START, days[:-1]) else "date", "start", days),
    ):
        starts = profile.labelled(hints.START, columns) if len(columns) > 1 else []
        roles |= {first: starts[:1], last: [i for i in columns if i not in starts][:1]}
    return {role: columns for role, columns in roles.items() if columns}


def _month_and_day(
    profile: Profile, years: list[int], small: list[int]
) -> tuple[list[int], list[int]]:
    """Under unknown labels, the month stands beside the year, and the day beside the month."""

    def largest(column: int) -> int:
        cells = profile.cells[column] if column in small else ["99"]
        return max(int(digits) for cell in cells for digits in re.findall(r"\d+", cell))

    for step in (1, -1):
        months, days = ([year + distance * step for year in years] for distance in (1, 2))
        if max(map(largest, months)) <= 12 < max(map(largest, days)) <= 31:
            return months, days
    return [], []


def _dates_mostly(
    profile: Profile, column: int, test: Callable[[Span], object], part: float = 0.5
) -> bool:
    return mostly(profile.cells[column], lambda c: (span := profile.span(c)) and test(span), part)


def _whole_dates(profile: Profile) -> Roles:
    columns = [i for i in profile.dated if not says(hints.NOT_FIELDWORK, profile.sheet.label(i))]
    # One date all the way down is that of the election, or of the export.
    columns = [i for i in columns if len(profile.values(i)) > 1] or columns or list(profile.dated)
    # Days come before whole months, and then fieldwork before the day of release.
    columns.sort(key=lambda i: says(hints.RELEASE, profile.sheet.label(i)))
    columns.sort(key=lambda i: not _dates_mostly(profile, i, lambda span: span.last.day))
    ranges = [
        i for i in columns if _dates_mostly(profile, i, lambda s: s.first[1:] != s.last[1:], 0.3)
    ]
    # Fieldwork as it was printed is more trustworthy than the dates that a scraper made of it.
    if whole := [i for i in ranges if _dates_mostly(profile, i, lambda span: span.has_year, 0.9)]:
        return {"date": whole[:1]}
    starts = profile.labelled(hints.START, columns)
    ends = [i for i in profile.labelled(hints.END, columns) if i not in starts]
    if starts and ends:
        spare = [i for i in columns if i not in (*starts, *ends)]
        fuller = any(len(profile.cells[i]) > len(profile.cells[ends[0]]) for i in spare)
        return {"start": starts[:1], "end": ends[:1]} | ({"date": spare} if fuller else {})
    if not ranges and (pair := _first_and_last(profile, columns)):
        return {"start": pair[:1], "end": pair[1:]}
    best = ranges or ends or profile.labelled(hints.FIELDWORK, columns) or columns
    return {"date": best[:1]} if best else {}


def _first_and_last(profile: Profile, columns: list[int]) -> list[int]:
    """Two neighbouring columns of dates, of which the second follows shortly on the first."""
    unreleased = sorted(set(columns) - set(profile.labelled(hints.RELEASE, columns)))
    for first, last in pairwise(unreleased):
        gaps = []
        for row in profile.sheet.rows[:GLANCE]:
            with suppress(ValueError):
                if (start := profile.span(row[first])) and (end := profile.span(row[last])):
                    gaps.append((end.dates()[1] - start.dates()[0]).days)
        if last == first + 1 and mostly(gaps, lambda days: 0 <= days <= USUAL_FIELDWORK_DAYS, 0.9):
            return [first, last]
    return []
