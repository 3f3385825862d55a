"""The grid of cells that every kind of source becomes, and the limits on its size."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import product

from reporter.sources import SourceError

MAX_BYTES = 50_000_000
MAX_ROWS = 500_000
MAX_COLUMNS = 500
MAX_CELLS = 10_000_000
MAX_ROWSPAN = 5_000

# A cell's text, and how many rows and columns it spans.
Spanning = tuple[str, int, int]


class Cell(str):
    """Text with an identity: a cell that spans is one object, in every place that it covers."""

    link = ""


def same_cell(one: str, other: str) -> bool:
    # Python may share equal plain strings, so only a Cell's identity means anything.
    return one is other and isinstance(one, Cell)


def reaches(cell: str, row: Sequence[str], columns: Iterable[int]) -> bool:
    """Whether a cell also covers any of these columns of its row."""
    return isinstance(cell, Cell) and any(cell is row[i] for i in columns)


def spans(row: Sequence[str], column: int) -> bool:
    """Whether a row's cell covers a column beside this one too."""
    return reaches(row[column], row, (i for i in (column - 1, column + 1) if 0 <= i < len(row)))


def distinct(cells: Iterable[str]) -> list[str]:
    """The cells with each spanning one once."""
    seen: set[int] = set()
    once = []
    for cell in cells:
        if not isinstance(cell, Cell) or id(cell) not in seen:
            seen.add(id(cell))
            once.append(cell)
    return once


@dataclass
class Grid:
    rows: list[list[str]]
    # The headings above it, outermost first; a sheet's name; a caption.
    headings: tuple[str, ...] = ()
    # Each row's line in a text file; empty where rows are simply counted.
    lines: list[int] = field(default_factory=list)
    # Whether rows and columns have been exchanged, for a table that has a column for each poll.
    turned: bool = False
    # Whether an answer has a column only while some poll lists it.
    sparse: bool = False
    # Whether it was read as Windows-1252 for want of a declared encoding, so accents may be wrong.
    encoding_assumed: bool = False

    def place(self, row: int) -> str:
        """Where a person would look for a row."""
        if self.lines:
            return f"line {self.lines[row]}"
        place = f"{'column' if self.turned else 'row'} {row + 1}"
        return place + (f" under {self.headings[-1]!r}" if self.headings else "")


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise SourceError(f"it is past the limit of {MAX_BYTES // 10**6} MB.")


def check_size(*, rows: int = 0, columns: int = 0, cells: int = 0) -> None:
    for count, limit, what in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (cells, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise SourceError(f"it is past the limit of {limit:,} {what}. Keep only the polls.")


def lay_out(rows: Sequence[Sequence[Spanning]], spent: int = 0) -> list[list[str]]:
    """Place cells as a browser would. The source's earlier tables took up `spent` cells."""
    grid = []
    # By row and column, the places that are taken in rows still to be finished.
    taken: dict[int, dict[int, str]] = defaultdict(dict)
    for top, row in enumerate(rows):
        left = 0
        for text, height, width in row:
            while left in taken[top]:
                left += 1
            if height > MAX_ROWSPAN:
                raise SourceError(f"a cell spans more than the limit of {MAX_ROWSPAN:,} rows.")
            if height == width == 1:
                taken[top][left] = text
                spent += 1
            else:
                covered = range(top, min(top + height, len(rows)))
                spent += len(covered) * width
                check_size(rows=len(rows), columns=left + width, cells=spent)
                cell = text if isinstance(text, Cell) else Cell(text)
                for below, column in product(covered, range(left, left + width)):
                    taken[below].setdefault(column, cell)
            left += width
        cells = taken.pop(top, {})
        grid.append([cells.get(i, "") for i in range(max(cells, default=-1) + 1)])
        check_size(rows=len(rows), columns=len(grid[-1]), cells=spent)
    return grid
