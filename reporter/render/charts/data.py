"""The lines, dots and marks of a chart as a table, for its "Data" link."""

from collections.abc import Iterator, Sequence
from itertools import chain, repeat
from typing import Any

import numpy as np

from reporter.render.charts.plot import Diagram, Plot
from reporter.render.spreadsheet import records_csv, to_csv

COLUMNS = ("panel", "line", "kind", "date", "value", "lower", "upper", "pollster", "printed")


def _figures(values: Any) -> list[float | None]:
    rounded = np.round(np.asarray(values, dtype=float), 3)
    return [value if value == value else None for value in rounded.tolist()]


def _rows(plot: Plot, name: str, kind: str, x: Any, y: Any, **more: Any) -> Iterator[tuple]:
    dated = plot.x_axis == "date"
    places = np.rint(x).astype("datetime64[D]").astype(str).tolist() if dated else _figures(x)
    facts = map(repeat, (plot.title, name, kind))
    rest = (more.get(column, repeat(None)) for column in COLUMNS[5:])
    return zip(*facts, places, _figures(y), *rest, strict=False)


def _parts(plot: Plot) -> Iterator[Iterator[tuple]]:
    names = [plot.name(line) for line in plot.lines]
    # Lines that have no name of their own, such as a sampler's chains, are told apart by number.
    names = [
        name if name and names.count(name) == 1 else f"{name} {number}".strip()
        for number, name in enumerate(names, 1)
    ]
    for line, name in zip(plot.lines, names, strict=True):
        if line.weight != "dots":
            known = np.isfinite(line.y)
            sides = zip(("lower", "upper"), line.band or (), strict=False)
            band = {side: _figures(values[known]) for side, values in sides}
            yield _rows(plot, name, "line", line.x[known], line.y[known], **band)
        dots = line.dots
        if dots.polls:
            firms, printed = [p.pollster for p in dots.polls], _figures(dots.printed())
            yield _rows(plot, name, "poll", dots.x, dots.y, pollster=firms, printed=printed)
        else:
            yield _rows(plot, name, "dot", dots.x, dots.y)
    by_colour = {line.colour: name for line, name in zip(plot.lines, names, strict=True)}
    for point in plot.points:
        name = point.label or by_colour.get(point.colour, "")
        kind = "result" if point.shape == "diamond" else "marked"
        yield _rows(plot, name, kind, [point.x], [point.y])


def chart_csv(plots: Sequence[Plot | Diagram]) -> str:
    """Every point of every line and every poll, however few of them there was room to draw."""
    with_axes = [plot for plot in plots if isinstance(plot, Plot)]
    if not with_axes:
        return records_csv(row for p in plots if not isinstance(p, Plot) for row in p.rows())
    header = ["x" if c == "date" and with_axes[0].x_axis != "date" else c for c in COLUMNS]
    return to_csv(header, chain.from_iterable(part for p in with_axes for part in _parts(p)))
