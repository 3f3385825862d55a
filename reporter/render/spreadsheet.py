"""Tables as CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

FORMULA_STARTS = ("=", "+", "-", "@")


def inert(cell: Any) -> Any:
    """Text that a spreadsheet would run starts with `'`."""
    if isinstance(cell, str) and cell.lstrip().startswith(FORMULA_STARTS):
        return "'" + cell
    return cell


def safe_csv(table: "pd.DataFrame") -> str:
    """CSV with ISO dates and inert text."""
    text = [name for name in table if table[name].dtype.kind == "O"]
    safe = table.assign(**{name: table[name].map(inert) for name in text})
    return safe.to_csv(index=False, lineterminator="\n", date_format="%Y-%m-%d")


def to_csv(header: Sequence[str], rows: Iterable[Iterable[Any]]) -> str:
    """CSV of rows whose text is inert already. It takes a fraction of the time of a DataFrame."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(rows)
    return text.getvalue()


def records_csv(records: Iterable[Mapping[str, Any]], header: Sequence[str] = ()) -> str:
    """CSV of records with the same keys. `header` stands for their keys when there are none."""
    rows = list(records)
    columns = zip(*(row.values() for row in rows), strict=True)
    # Most columns are numbers, and looking into each of their cells would double the time.
    safe = (map(inert, cells) if str in set(map(type, cells)) else cells for cells in columns)
    return to_csv(list(rows[0] if rows else header), zip(*safe, strict=True))
