"""Tables as CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

FORMULA_STARTS = ("=", "+", "-", "@")


def _inert(cell: Any) -> Any:
    """Text that a spreadsheet would run starts with `'`."""
    if isinstance(cell, str) and cell.lstrip().startswith(FORMULA_STARTS):
        return "'" + cell
    return cell


def safe_csv(table: "pd.DataFrame") -> str:
    """CSV with ISO dates and inert text."""
    text = [name for name in table if table[name].dtype.kind == "O"]
    safe = table.assign(**{name: table[name].map(_inert) for name in text})
    return safe.to_csv(index=False, lineterminator="\n", date_format="%Y-%m-%d")


def _written(cells: Sequence[Any]) -> Iterator[str]:
    """A column as text. Its dates, names and rounded figures recur, so each is written once."""
    texts = {cell: "" if cell is None else str(_inert(cell)) for cell in set(cells)}
    return map(texts.__getitem__, cells)


def to_csv(header: Sequence[str], rows: Iterable[Iterable[Any]]) -> str:
    """CSV with inert text. It takes a fraction of the time of a DataFrame."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(zip(*map(_written, zip(*rows, strict=True)), strict=True))
    return text.getvalue()


def records_csv(records: Iterable[Mapping[str, Any]], header: Sequence[str] = ()) -> str:
    """CSV of records with the same keys. `header` stands for their keys when there are none."""
    rows = list(records)
    return to_csv(list(rows[0] if rows else header), (row.values() for row in rows))
