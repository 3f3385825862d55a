"""Excel workbooks in the .xlsx format: a grid for each visible sheet."""

import io
import re
import warnings
import zipfile
from typing import Any

import openpyxl
from openpyxl.worksheet.cell_range import CellRange

from reporter.sources import SourceError
from reporter.sources.grid import MAX_BYTES, Grid, check_size
from reporter.sources.sheet_cells import cell_text, check_merged, sheet_grid

MAX_UNPACKED = 4 * MAX_BYTES


def read_workbook(content: bytes) -> list[Grid]:
    try:
        _check_unpacked(content)
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions it drops
            book = openpyxl.load_workbook(io.BytesIO(content), data_only=True, keep_links=False)
    except SourceError:
        raise
    except Exception as error:  # openpyxl lets through whatever a damaged file sets off
        raise SourceError(
            f"it is no readable xlsx workbook ({error}). Save it again as xlsx or CSV."
        ) from None
    sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    cells = 0
    for sheet in sheets:
        cells += sheet.max_row * sheet.max_column
        check_size(rows=sheet.max_row, cells=cells)
    return [_grid(sheet) for sheet in sheets]


def _check_unpacked(content: bytes) -> None:
    """Refuse what would be slow to load, before loading it."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
            raise SourceError(f"it unpacks to more than the limit of {MAX_UNPACKED // 10**6} MB.")
        sizes = [
            CellRange(reference.decode()).size
            for name in archive.namelist()
            if "worksheets/" in name
            for reference in re.findall(rb'mergeCell ref="([^"]+)"', archive.read(name))
        ]
    check_merged(sum(size["rows"] * size["columns"] for size in sizes))


def _grid(sheet: Any) -> Grid:
    rows = [[cell_text(c.value, c.number_format) for c in row] for row in sheet.iter_rows()]
    merged = (
        (range(box.min_row - 1, box.max_row), range(box.min_col - 1, box.max_col))
        for box in sheet.merged_cells.ranges
    )
    return sheet_grid(sheet.title, rows, merged)
