"""What workbooks of either age share: a cell's text, and merged cells."""

import datetime as dt
import re
from collections.abc import Iterable

from reporter.sources import SourceError
from reporter.sources.grid import Cell, Grid, check_size

MAX_MERGED = 1_000_000


def cell_text(value: object, number_format: str) -> str:
    if value is None:
        return ""
    if isinstance(value, dt.date):
        return value.isoformat()[:10]
    if isinstance(value, int | float) and not isinstance(value, bool):
        # A quoted or escaped per cent sign is only printed after the figure.
        scaled = "%" in re.sub(r'"[^"]*"|\\.', "", number_format)
        return f"{value * 100:.10g}%" if scaled else f"{value:.10g}"
    return str(value)


def check_merged(cells: int) -> None:
    if cells > MAX_MERGED:
        raise SourceError(f"it is past the limit of {MAX_MERGED:,} merged cells. Unmerge them.")


def sheet_grid(title: str, rows: list[list[str]], merged: Iterable[tuple[range, range]]) -> Grid:
    """`merged` holds the rows and the columns that each merged cell covers."""
    for down, across in merged:
        cell = Cell(rows[down[0]][across[0]])
        for row in down:
            rows[row][across.start : across.stop] = [cell] * len(across)
    width = max((i + 1 for row in rows for i, text in enumerate(row) if text), default=0)
    check_size(rows=len(rows), columns=width)
    return Grid([row[:width] for row in rows], (title,))
