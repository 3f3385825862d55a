"""JSON: a grid for each list of records."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from reporter.sources import SourceError, dawum
from reporter.sources.grid import Cell, Grid, check_size

# The keys that lead to a value, outermost first.
Keys = tuple[str, ...]
MAX_DEPTH = 4


def read_json(text: str) -> list[Grid]:
    data = _load(text)
    if dawum.is_feed(data) and (surveys := dawum.records(data)):
        return [replace(_grid(surveys, ()), sparse=True)]
    grids = [_grid(records, path[-1:]) for path, records in _lists(data, ())]
    if not grids:
        raise SourceError("it is JSON with no list of records, perhaps an error message.")
    return grids


def _load(text: str) -> Any:
    # Numbers stay as they were written.
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda _: None)
    try:
        try:
            return decoder.decode(text)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
            return [decoder.decode(line) for line in re.split("[\r\n]", text) if line.strip()]
    except (ValueError, RecursionError) as error:
        raise SourceError(
            f"it is not valid JSON ({error}), and may be cut short. Save or export it again."
        ) from None


def _lists(data: Any, path: Keys) -> Iterator[tuple[Keys, list[Any]]]:
    """The lists of records or of rows, however they are wrapped."""
    if isinstance(data, list):
        if _list_of(data, dict) or _list_of(data, list):
            yield path, data
    elif isinstance(data, dict) and len(path) < MAX_DEPTH:
        values = list(data.values())
        # Records may be filed under their ids, and then have their fields in common.
        if (
            len(values) > 1
            and _list_of(values, dict)
            and len(values[0].keys() & values[1].keys()) > 2
        ):
            yield path, [{"id": name} | record for name, record in data.items()]
        else:
            for name, value in data.items():
                yield from _lists(value, (*path, name))


def _list_of(values: Any, kind: type) -> bool:
    return isinstance(values, list) and bool(values) and all(isinstance(v, kind) for v in values)


def _grid(records: list[Any], headings: tuple[str, ...]) -> Grid:
    if isinstance(records[0], list):
        check_size(rows=len(records), columns=max(map(len, records)), cells=sum(map(len, records)))
        return Grid([list(map(_text, row)) for row in records], headings)
    rows: list[dict[Keys, str]] = []
    paths: dict[Keys, None] = {}
    for record in records:
        for row in _rows(record, ()):
            rows.append(row)
            paths.update(dict.fromkeys(row))
            check_size(rows=len(rows), columns=len(paths), cells=len(rows) * len(paths))
    # The fields of one object stand together, under one cell that spans them.
    places = {name: place for place, name in enumerate(dict.fromkeys(path[0] for path in paths))}
    # A null may stand where other records have an object.
    parents = {path[:depth] for path in paths for depth in range(len(path))}
    columns = sorted((path for path in paths if path not in parents), key=lambda p: places[p[0]])
    cells = {path[: i + 1]: Cell(name) for path in columns for i, name in enumerate(path)}
    header: list[list[str]] = [
        [cells[path[: depth + 1]] for path in columns]
        for depth in range(max(map(len, columns), default=0))
    ]
    return Grid([*header, *([row.get(path, "") for path in columns] for row in rows)], headings)


def _rows(record: dict[str, Any], path: Keys) -> Iterator[dict[Keys, str]]:
    """A record's row or, where it holds lists of records such as answers, a row for each."""
    own: dict[Keys, str] = {}
    inner: list[tuple[Keys, Any]] = []
    fields = [((*path, name), value) for name, value in record.items()]
    for place, value in fields:
        if isinstance(value, dict) and len(place) < MAX_DEPTH:
            fields += [((*place, name), part) for name, part in value.items()]
        elif _list_of(value, dict) and len(place) < MAX_DEPTH:
            inner += [(place, item) for item in value]
        else:
            own[place] = _text(value)
    if not inner:
        yield own
    for place, item in inner:
        for row in _rows(item, place):
            yield own | row


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(item for item in value if isinstance(item, str))
    return "" if value is None or isinstance(value, dict) else str(value)
