"""What a column holds, judged by its cells and its neighbours, since a label can mislead."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from itertools import filterfalse, islice, takewhile
from math import ceil
from statistics import median
from typing import TypeVar

from reporter.polls.judging.screening import HIGHEST_TOTAL
from reporter.polls.reading.numbers import figure, is_number
from reporter.polls.reading.sheets import Sheet
from reporter.polls.text import key
from reporter.polls.vocabulary import (
    ALSO_A_PARTY,
    NO_ANSWER,
    OTHERS,
    UNDECIDED,
    says,
)
from reporter.sources.grid import distinct

# Fewer parties or polls than this may add to one number by chance.
ENOUGH_FOR_SEATS = 5
# A rule about a column holds if this part of its rows keep it, since real files have slips.
MOST = 0.8

T = TypeVar("T")


def mostly(cells: list[T], test: Callable[[T], object], part: float = 0.7) -> bool:
    """Whether there are cells, and at least this part of them pass a test."""
    allowed = len(cells) - ceil(part * len(cells))
    # Most columns fail most tests, so counting stops at the first failure too many.
    return bool(cells) and not list(islice(filterfalse(test, cells), allowed, allowed + 1))


def total(row: list[str], columns: Iterable[int]) -> float:
    """What a row has in these columns, with a figure that spans several counted once."""
    return sum(map(figure, distinct([row[i] for i in columns])))


def scale(table: Sheet, columns: Collection[int]) -> int:
    """100 where these columns hold proportions, else 1."""
    rows = ([figure(row[i]) for i in columns if "%" not in row[i]] for row in table.sample())
    largest = [max(shares) for shares in rows if any(shares)]
    return 100 if largest and median(largest) <= 1 else 1


def usual_total(table: Sheet, columns: Collection[int]) -> float:
    """What these columns add to in a typical row, in per cent."""
    totals = [share for row in table.sample() if (share := total(row, columns))]
    return scale(table, columns) * median(totals) if totals else 0


def holds_shares(table: Sheet, column: int) -> bool:
    """Whether a column gives shares of people, as against sizes, leads or words."""

    def is_share(cell: str) -> bool:
        return is_number(cell) and 0 <= figure(cell) <= 100

    cells = table.filled(column)
    return (
        not is_no_answer(table, column)
        and mostly([cell for cell in cells if re.search(r"\d", cell)], is_share, MOST)
        # Words such as "Did not stand" may fill the greater part of a party's column.
        and mostly(cells, is_share, 0.3)
    )


def is_no_answer(table: Sheet, column: int) -> bool:
    """Whether a column has no label, or holds a count, a lead, a margin or the like."""
    parts = table.header[column]
    if not key("".join(parts)) or "#" in parts[-1] or _holds_thousands(table, column):
        return True
    return says(NO_ANSWER, parts[-1]) and not is_party(table, column)


def _holds_thousands(table: Sheet, column: int) -> bool:
    """Whether 1,200 is a count here. It is a share only where larger ones have three decimals."""
    if not mostly(table.filled(column), re.compile(r"[1-9][.,]\d{3}$|\d{3,}$").match):
        return False
    precise = re.compile(r"[1-9]\d[.,]\d{3}$").match
    return not mostly(table.sample(100), lambda row: any(map(precise, row)))


def is_undecided(table: Sheet, column: int) -> bool:
    """Whether a column holds people who name no party, alone or mixed with others."""
    return says(UNDECIDED, table.label(column)) and not is_party(table, column)


def is_party(table: Sheet, column: int) -> bool:
    """Whether a label that usually means something else, such as DK, is a party's name here."""
    if not table.header[column] or not says(ALSO_A_PARTY, table.header[column][-1]):
        return False

    def plain(i: int) -> bool:
        named = any(says(kind, table.label(i)) for kind in (OTHERS, UNDECIDED, ALSO_A_PARTY))
        return not named and (holds_shares(table, i) or not table.filled(i))

    before = [i for i in _beside(table, column, -1, plain) if table.filled(i)]
    after = _beside(table, column, 1, plain)
    beyond = range(max([column, *after]) + 1, len(table.header))[:1]
    closed = any(says(OTHERS, table.label(i)) for i in beyond)
    if says(UNDECIDED, table.label(column)):
        # The undecided come after the parties, though a new party may be added after them.
        among = bool(before) and len(after) + closed >= 2
    else:
        among = len(before) + len(after) >= 2
    return among and usual_total(table, [*before, column, *after[:2]]) <= HIGHEST_TOTAL


def _beside(table: Sheet, column: int, step: int, test: Callable[[int], bool]) -> list[int]:
    """The unbroken run of columns that pass `test`, on one side of a column."""
    return list(takewhile(test, range(column + step, len(table.header) if step > 0 else -1, step)))


def seats_shared_out(table: Sheet, columns: Collection[int]) -> int:
    """The size of the house, where these columns are among those that share out its seats."""
    first, table = min(columns), replace(table, rows=table.sample(50))
    rows = [row for row in table.rows if total(row, columns)]
    if len(rows) < ENOUGH_FOR_SEATS or mostly(table.filled(first), lambda cell: "%" in cell):
        return 0
    before, after = (
        _beside(table, first, s, lambda i: not is_no_answer(table, i)) for s in (-1, 1)
    )
    run = [i for i in sorted([*before, first, *after]) if any(figure(row[i]) for row in rows)]

    def whole_question(part: list[int]) -> bool:
        return mostly(rows, lambda row: abs(total(row, part) - 100) <= 1, MOST)

    for size in range(len(run), ENOUGH_FOR_SEATS - 1, -1):
        seats, count = Counter(total(row, run[:size]) for row in rows).most_common(1)[0]
        varied = any(len({figure(row[i]) for row in rows}) > 1 for i in run[:size])
        if seats > HIGHEST_TOTAL and seats % 1 == 0 and count >= MOST * len(rows) and varied:
            # Two questions side by side also add to one number.
            parts = [part for cut in range(1, size) for part in (run[:cut], run[cut:size])]
            return 0 if seats % 100 == 0 or any(map(whole_question, parts)) else int(seats)
    return 0
