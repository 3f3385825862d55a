"""Text with commas, semicolons, tabs or bars between its fields."""

import csv
import io
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import Any

from reporter.sources import SourceError
from reporter.sources.grid import MAX_BYTES, Grid, check_size

# On a tie the comma loses, since it may be a decimal mark.
SEPARATORS = "\t;|,"
SNIFFED_CHARACTERS, SNIFFED_ROWS = 100_000, 200


def read_delimited(text: str) -> list[Grid]:
    csv.field_size_limit(MAX_BYTES)
    # csv.Sniffer is misled by titles and decimal commas, so the separator is scored here.
    separator = max(SEPARATORS, key=lambda mark: _regularity(text[:SNIFFED_CHARACTERS], mark))
    lines = io.StringIO(text + "\n", newline=None).readlines()
    reader = _reader(lines, separator)
    grid, cells, consumed = Grid([]), 0, 0
    for row in reader:
        if reader.line_num > consumed + 1 or (row and row[-1].endswith("\n")):
            _check_quotes(lines[consumed : reader.line_num], separator, consumed + 1)
        cells += len(row)
        check_size(rows=len(grid.rows) + 1, columns=len(row), cells=cells)
        grid.rows.append(row)
        grid.lines.append(consumed + 1)
        consumed = reader.line_num
    return [grid]


def _reader(lines: Iterable[str], separator: str, *, strict: bool = False) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _check_quotes(lines: list[str], separator: str, line: int) -> None:
    """A field of several lines must be valid CSV, since a stray quote swallows whole rows."""
    try:
        next(_reader(lines, separator, strict=True))
    except csv.Error:
        raise SourceError(
            f'line {line} has a field that never ends. Close or remove its quote (").'
        ) from None


def _regularity(text: str, separator: str) -> tuple[bool, int]:
    """How many of the first rows this separator cuts into one same number of fields."""
    rows = islice(_reader(io.StringIO(text, newline=None), separator), SNIFFED_ROWS)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(((width > 2, count) for width, count in widths.items()), default=(False, 0))
