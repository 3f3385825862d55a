"""Rows that give an election's result or an average, and are no polls."""

import re

from reporter.polls.reading.layout import DATE_ROLES, Layout
from reporter.polls.reading.sheets import YEAR, Sheet
from reporter.polls.text import words
from reporter.polls.vocabulary import (
    ABOUT_AN_ELECTION,
    ELECTION,
    ELECTION_WORD,
    RESULT,
    SUMMARY,
    says,
)

# A firm may have "election" in its name, but then gives a sample of a poll's size.
USUAL_SAMPLES = range(100, 100_000)
# A longer text is a note, which may well speak of an election.
LABEL_WORDS, LABEL_CHARACTERS = 5, 80


def result_name(firm: str, row: list[str], mark: str, sample: int | None, *, dated: bool) -> str:
    """What a row calls itself if it is no poll, or "". `mark` is from `marked_results`."""
    # Results often stand under the firm's name, or in place of a date.
    name = firm if dated or _names_election(firm) else row[0] or firm
    if says(SUMMARY, name) or says(RESULT, name):
        return name
    if mark and says(RESULT, mark):
        return mark
    if sample is not None and sample in USUAL_SAMPLES:
        return ""
    return name if _names_election(name) else mark


def _names_election(name: str) -> bool:
    return says(ELECTION, name) or ("(" in name and says(ELECTION, name.partition("(")[0]))


def marked_results(layout: Layout) -> dict[int, str]:
    """The rows that are labelled as an election in some other cell than the firm's, by index."""
    table = layout.table
    firms = layout.details.get("pollster", ())
    # Nothing but a result has words in place of its sample or its dates.
    sure = [i for role in (*DATE_ROLES, "sample_size") for i in layout.details.get(role, ())]
    marks: dict[int, tuple[int, str]] = {}
    for column in dict.fromkeys([*marking_columns(table), *sure]):
        if column in layout.shares or column in firms:
            continue
        cells = table.cells(column)
        labels = set(filter(_mentions_election if column in sure else _is_label, set(cells)))
        rows = {row: (column, cell) for row, cell in enumerate(cells) if cell in labels}
        if column in sure:
            marks |= rows
        # Where most rows have one, the column says which election the polls are for.
        elif 2 * len(rows) < len(cells):
            marks = rows | marks
    if not marks:
        return {}
    names = layout.cells("pollster")
    polling = {name for row, name in enumerate(names) if name and row not in marks}
    return {
        row: mark
        for row, (column, mark) in marks.items()
        if column in sure or names[row] not in polling
    }


def marking_columns(table: Sheet) -> list[int]:
    """The columns in which some cell names an election."""
    return [i for i in range(len(table.header)) if any(map(_is_label, set(table.cells(i))))]


def _mentions_election(cell: str) -> bool:
    plain = is_words(cell) and says(ELECTION_WORD, cell) and not says(ABOUT_AN_ELECTION, cell)
    return plain or _is_label(cell)


def is_words(cell: str) -> bool:
    """Whether a cell holds words, and no number but a year."""
    return any(map(str.isalpha, cell)) and not any(map(str.isdigit, YEAR.sub("", cell)))


def _is_label(cell: str) -> bool:
    """Whether a cell is the name of an election. The quick tests come first."""
    return (
        len(cell) <= LABEL_CHARACTERS
        and bool(re.search(r"[^\W\d]{4}|GE", cell))
        and len(words(cell)) <= LABEL_WORDS
        and _names_election(cell)
        and not says(ABOUT_AN_ELECTION, cell)
    )
