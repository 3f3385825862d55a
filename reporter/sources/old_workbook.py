"""Excel workbooks in the .xls format: a grid for each visible sheet."""

import io
from typing import Any

import xlrd

from reporter.sources import SourceError
from reporter.sources.grid import Grid, check_size
from reporter.sources.sheet_cells import cell_text, check_merged, sheet_grid


def read_old_workbook(content: bytes) -> list[Grid]:
    try:
        book = xlrd.open_workbook(
            file_contents=content, formatting_info=True, on_demand=True, logfile=io.StringIO()
        )
        grids, cells = [], 0
        for sheet in book:
            cells += sheet.nrows * sheet.ncols
            check_size(rows=sheet.nrows, cells=cells)
            if not sheet.visibility:
                grids.append(_grid(book, sheet))
    except SourceError:
        raise
    except Exception as error:  # xlrd lets through whatever a damaged file sets off
        raise SourceError(
            f"it is no readable xls workbook ({error}). Save it again as xlsx or CSV, with no "
            "password."
        ) from None
    return grids


def _grid(book: Any, sheet: Any) -> Grid:
    merged = [(range(*box[:2]), range(*box[2:])) for box in sheet.merged_cells]
    check_merged(sum(len(down) * len(across) for down, across in merged))
    rows = [[_text(book, cell) for cell in row] for row in sheet.get_rows()]
    return sheet_grid(sheet.name, rows, merged)


def _text(book: Any, cell: Any) -> str:
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code[cell.value])
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return str(bool(cell.value))
    if cell.ctype == xlrd.XL_CELL_DATE:
        return cell_text(xlrd.xldate_as_datetime(cell.value, book.datemode), "")
    if cell.ctype == xlrd.XL_CELL_NUMBER:
        style = book.format_map[book.xf_list[cell.xf_index].format_key]
        return cell_text(cell.value, style.format_str or "")
    return str(cell.value)
