"""Which of a source's tables holds its main run of polls, and in what language."""

import re
from collections import defaultdict

from reporter.polls.reading.columns import holds_shares, seats_shared_out
from reporter.polls.reading.dates import LONGEST_DATE, letter_runs, month_names, read_date
from reporter.polls.reading.layout import Roles
from reporter.polls.reading.reader import all_tables
from reporter.polls.reading.selection import topic
from reporter.polls.text import key, listing
from reporter.sources import SourceError
from reporter.sources.grid import Grid
from reporter.starter.doubts import Replies
from reporter.starter.profile import Profile
from reporter.starter.roles import find_roles, taken

# The languages whose month names are tried.
LANGUAGES = (
    "en", "fr", "de", "es", "it", "pt", "nl", "sv", "da", "nb", "fi", "pl", "cs", "sk", "hu", "ro",
    "hr", "sl", "et", "lv", "lt", "is", "ca", "el", "tr", "ru", "uk", "bg", "id",
)  # fmt: skip
# How much of each grid is looked at, and how many cells are tried in each language.
LANGUAGE_ROWS, LANGUAGE_CELLS = 200, 300


def main_table(grids: list[Grid]) -> tuple[Profile, str]:
    """The first table of the first large run of polls, and its section if there are others."""
    language = _language(grids)
    sheets = all_tables(grids, language)
    runs: dict[tuple[str, ...], list[Profile]] = defaultdict(list)
    seats = 0
    for sheet in sheets:
        profile = Profile(sheet, language)
        roles = find_roles(profile, Replies())
        if not roles or not (shares := share_columns(profile, roles)):
            continue
        if house := seats_shared_out(sheet, shares):
            seats = house
        else:
            runs[topic(sheet.grid.headings, language)].append(profile)
    if seats and not runs:
        raise SourceError(
            f"its figures add to {seats}, so they are seats. Give shares of the vote."
        )
    if not runs:
        largest = max(sheets, key=lambda sheet: len(sheet.rows))
        if not largest.rows:
            raise SourceError("it has a header but no polls. Try again once it has some.")
        raise not_understood(Profile(largest, language))
    sizes = {name: sum(len(profile.sheet.rows) for profile in run) for name, run in runs.items()}
    main = runs[next(name for name, size in sizes.items() if 3 * size >= max(sizes.values()))]
    # A heading with a number in it, such as a year, covers only part of the run.
    named = [heading for heading in main[0].sheet.grid.headings if not re.search(r"\d", heading)]
    shared = [h for h in named if all(h in other.sheet.grid.headings for other in main)]
    return main[0], shared[-1] if shared and (seats or len(runs) > 1) else ""


def share_columns(profile: Profile, roles: Roles) -> list[int]:
    """The columns that could hold shares of people."""
    used = taken(roles) | set(profile.dated)
    return [
        i for i in range(len(profile.cells)) if i not in used and holds_shares(profile.sheet, i)
    ]


def not_understood(profile: Profile) -> SourceError:
    labels = listing([profile.sheet.label(i) for i in range(len(profile.cells))])
    if find_roles(profile, Replies()):
        return SourceError(
            f"no answers' shares were found among {labels}. Give each share a cell of its own, "
            "in per cent or as a proportion."
        )
    return SourceError(
        f"no column of dates was found among {labels}. Give each poll a date such as 2026-05-31."
    )


def _language(grids: list[Grid]) -> str:
    """The language in which most of the cells that are no dates in English become dates."""
    rows = (row for grid in grids for row in grid.rows[:LANGUAGE_ROWS])
    cells = {cell for row in rows for cell in row if len(cell) < LONGEST_DATE}
    mixed = re.compile(r"\d.*[^\W\d]{3}|[^\W\d]{3}.*\d").search
    unread = sorted(cell for cell in cells if mixed(cell) and not read_date(cell))
    unread = unread[:: len(unread) // LANGUAGE_CELLS + 1]
    # Where dates are split over columns, the month's name stands alone.
    split = not any(read_date(cell) for cell in cells if not cell.isalnum())
    names = {key(cell) for cell in cells if split and len(cell) > 3 and cell.isalpha()}
    letters = {word for cell in unread for word in letter_runs(cell)}

    def understood(language: str) -> int:
        months = month_names(language)
        dates = (read_date(cell, language) for cell in unread)
        read = 0 if letters.isdisjoint(months) else sum(map(bool, dates))
        return read + len(names.intersection(months))

    return max(LANGUAGES, key=understood) if unread or names else "en"
