"""Finding the header and the body of each table in a grid."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, zip_longest

from reporter.polls.reading.dates import from_serial, read_date
from reporter.polls.reading.numbers import is_number
from reporter.polls.reading.sheets import YEAR, Sheet
from reporter.polls.text import clean, key
from reporter.polls.vocabulary import MISSING, says
from reporter.sources.grid import Cell, Grid, check_size, distinct, same_cell

MAX_HEADER_ROWS = 5
# How many rows are enough to see what a table's columns hold.
GLANCE = 100

# The words that polls hold, each with its column.
Values = set[tuple[int, str]]


def find_tables(grid: Grid, language: str) -> Iterator[Sheet]:
    """A grid's tables: more than one where a different header starts part of the way down."""
    grid = _upright(grid, language)
    rows = grid.rows
    first_poll = next((i for i, row in enumerate(rows) if _is_poll(row, language)), len(rows))
    labels = {i for i in range(min(first_poll, GLANCE)) if _is_labels(rows[i], language)}
    polls = [
        row
        for row in rows[min(first_poll, max(labels, default=0) + 1) :][:GLANCE]
        if any(map(_is_figure, row))
    ]
    # The row of a poll that has no figures is all words too, but repeats those of other polls.
    values = {(i, cell) for row in polls for i, cell in enumerate(row) if _is_word(cell)}
    labels = {i for i in labels if not _repeats(rows[i], values)} or labels
    if not labels:
        return
    # The header is the fullest row of labels, with those that adjoin it.
    top = bottom = max(sorted(labels), key=lambda i: len(_filled(rows[i])))
    while top - 1 in labels:
        top -= 1
    while bottom + 1 < first_poll and (
        not any(rows[bottom + 1])
        or (bottom + 1 in labels and _adds_to(rows[bottom], rows[bottom + 1], polls, language))
    ):
        bottom += 1
    head = [row for row in rows[top : bottom + 1] if any(row)][-MAX_HEADER_ROWS:]
    titles = tuple(cells[0] for row in rows[:top] if len(cells := _filled(row)) == 1)
    table = Sheet(grid, _header(head), [], [], titles)
    yield from map(_padded, _split(table, head, bottom + 1, values, language))


def _upright(grid: Grid, language: str) -> Grid:
    """A grid with a row for each poll, which it lacks if its dates run across and never down."""

    def across(row: list[str], test: Callable[[str], bool]) -> bool:
        """Whether most of the cells after a row's label pass a test."""
        filled = len(_filled(row[1:]))
        return filled > 1 and sum(map(test, row[1:])) > 0.6 * filled

    def is_date(cell: str) -> bool:
        return bool(read_date(from_serial(cell), language))

    rows = [
        row for row in grid.rows[:GLANCE] if row and not _is_figure(row[0]) and not is_date(row[0])
    ]
    figures = [row for row in rows if across(row, _is_figure) and not any(map(is_date, row))]
    if not figures or not any(across(row, is_date) and not _is_poll(row, language) for row in rows):
        return grid
    turned = [list(column) for column in zip_longest(*grid.rows, fillvalue="")]
    check_size(rows=len(turned), columns=len(grid.rows))
    return Grid(turned, grid.headings, turned=True)


def _is_word(cell: str) -> bool:
    return not is_number(cell) and not says(MISSING, cell)


def _repeats(row: list[str], values: Values) -> bool:
    """Whether a row shares words with the polls, and not just a label that one of them holds."""
    shared = len(values.intersection(enumerate(row)))
    return shared > 0 and 4 * shared >= len(_filled(row))


def _adds_to(above: list[str], row: list[str], polls: list[list[str]], language: str) -> bool:
    """Whether a row of words continues a header: it labels figures, dates or part of a group."""

    def continues(column: int) -> bool:
        spans_down = any(same_cell(row[column], cell) for cell in above)
        in_group = any(
            same_cell(*pair) for pair in pairwise(above[max(column - 1, 0) : column + 2])
        )
        below = (poll[column] for poll in polls if column < len(poll))
        return (
            spans_down
            or in_group
            or any(_is_figure(cell) or read_date(cell, language) for cell in below)
        )

    labels = [i for i, cell in enumerate(row) if not says(MISSING, cell) or cell.strip() == "%"]
    return not polls or any(map(continues, labels))


def _split(
    table: Sheet, head: list[list[str]], number: int, values: Values, language: str
) -> Iterator[Sheet]:
    """Fill a table with the rows from `number` on, starting another at each new header."""
    grid, rows = table.grid, table.grid.rows
    known = {cell for row in head for cell in row if key(cell)}
    while number < len(rows):
        end = number
        while end < len(rows) and _is_header(rows[end], known, values, language):
            end += 1
        if end == number:
            if any(map(str.strip, rows[number])):
                table.rows.append(rows[number])
                table.numbers.append(number)
            number += 1
            continue
        repeated = all(row in head for row in rows[number:end])
        head = head if repeated else rows[number:end][-MAX_HEADER_ROWS:]
        known |= {cell for row in head for cell in row if key(cell)}
        if title := _closing_title(table):
            del table.rows[-1], table.numbers[-1]
            yield _under(table, *table.titles[-1:])
            table = _under(Sheet(grid, _header(head), [], []), title)
        elif not repeated:
            yield table
            table = Sheet(table.grid, _header(head), [], [], table.titles)
        number = end
    yield table


def _padded(table: Sheet) -> Sheet:
    """The table with a cell under every label, and a note of the rows that had too few or many."""
    columns, width = len(table.header), _usual_width(table)
    check_size(cells=columns * len(table.rows))
    widths = zip(table.numbers, map(len, table.rows), strict=True)
    odd = {number: own for number, own in widths if own != width}
    rows = [row if len(row) >= columns else row + [""] * (columns - len(row)) for row in table.rows]
    return replace(table, rows=rows, width=width, odd_widths=odd)


def _usual_width(table: Sheet) -> int:
    """The header's, unless only the header or only the rows end in a separator."""
    width, rows = len(table.header), table.rows[:GLANCE]
    if rows and all(len(row) > width and not any(row[width:]) for row in rows):
        return len(rows[0])
    while width and not table.header[width - 1] and all(len(row) < width for row in rows):
        width -= 1
    return width


def _is_header(row: list[str], known: set[str], values: Values, language: str) -> bool:
    """Whether a row part of the way down is of labels, some of which are `known` from above."""
    if known.isdisjoint(row) or len(_filled(row)) < 2:
        return False
    return _is_labels(row, language) and not _repeats(row, values)


def _closing_title(table: Sheet) -> str:
    """The lone cell, set off by an empty row, with which a sheet starts its next table."""
    if len(table.rows) < 2 or table.numbers[-1] == table.numbers[-2] + 1:
        return ""
    cells = _filled(table.rows[-1])
    return cells[0] if len(cells) == 1 else ""


def _under(table: Sheet, *titles: str) -> Sheet:
    return replace(table, grid=replace(table.grid, headings=(*table.grid.headings, *titles)))


def _filled(row: Sequence[str]) -> list[str]:
    return [cell for cell in distinct(row) if cell.strip()]


def _is_figure(cell: str) -> bool:
    return is_number(cell) and not YEAR.fullmatch(clean(cell))


def _is_poll(row: list[str], language: str) -> bool:
    return any(map(_is_figure, row)) and any(read_date(cell, language) for cell in row)


def _is_labels(row: list[str], language: str) -> bool:
    """Whether a row could be part of a header, as against a title, an event or a poll."""
    cells = _filled(row)
    if not cells or (len(cells) == 1 and row[0].strip()):
        return False
    return not any(_is_figure(cell) or read_date(cell, language) for cell in cells)


def _header(rows: list[list[str]]) -> list[tuple[str, ...]]:
    # A row of units, such as %, labels nothing.
    rows = [row for row in rows if any(map(key, row)) or len(set(_filled(row))) > 1] or rows
    width = max(map(len, rows))
    rows = [[*row, *[""] * (width - len(row))] for row in rows]
    # Text files have no spans: a group's name stands over its first column, and blanks follow.
    if not any(isinstance(cell, Cell) and cell for row in rows for cell in row):
        for upper, lower in reversed(list(pairwise(rows))):
            for i in range(1, width):
                if key(lower[i - 1]) and key(lower[i]) and key(upper[i - 1]) and not key(upper[i]):
                    name = upper[i - 1]
                    upper[i - 1] = upper[i] = name if isinstance(name, Cell) else Cell(name)
    return [
        tuple(cell for cell in distinct(row[i] for row in rows) if cell.strip())
        for i in range(width)
    ]
