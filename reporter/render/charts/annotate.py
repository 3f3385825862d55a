"""Naming lines, points and breaks on the chart itself, so that colour never stands alone."""

from typing import NamedTuple

import numpy as np
from matplotlib.transforms import Bbox

from reporter.render.charts import labels
from reporter.render.charts.canvas import Canvas, Frame
from reporter.render.charts.plot import Line, Plot
from reporter.render.palette import GREY, INK, MUTED, PAPER, readable

BREAK_ROWS = 3


class BreakLabel(NamedTuple):
    position: float  # of the break
    row: int  # counted upwards from the frame
    left: float
    text: str  # empty where there is no room


def label_rows(line: Line, room: float, size: float, most: int = 1) -> list[str]:
    """A line's name and value in at most `most` rows. Only the name is ever cut short."""
    if most > 2:
        return [*labels.wrap(line.label, room, size, rows=2), *filter(None, [line.value])]
    value = f" {line.value}" if line.value else ""
    beside = room - labels.text_width(value, size, True)
    if most == 1 or labels.text_width(line.label, size, True) <= beside:
        return [labels.shorten(line.label, beside, size) + value]
    first, *rest = labels.wrap(line.label, room, size, rows=2)
    return [first, (labels.shorten("".join(rest), beside, size) + value).strip()]


def break_labels(canvas: Canvas, frame: Frame, plot: Plot, edge: float) -> list[BreakLabel]:
    """A place above the frame for the label of each break. The newest get room first."""
    placed, free = [], [edge] * BREAK_ROWS  # how far to the right each row is still free
    for position, label in sorted(plot.breaks, reverse=True):
        if not frame.first <= position <= frame.last:
            continue
        text = labels.shorten(label, (edge - frame.left) * 0.6, canvas.size, bold=False)
        width = labels.text_width(text, canvas.size)
        left = min(frame.x(position) - 1, edge - width)
        row = next((n for n, limit in enumerate(free) if left + width <= limit), None)
        if row is None or not text:
            placed.append(BreakLabel(position, 0, left, ""))
        else:
            free[row] = left - 6
            placed.append(BreakLabel(position, row, left, text))
    return placed


def _text_colour(line: Line) -> str:
    return MUTED if line.colour == GREY else readable(line.colour)


def in_margin(
    canvas: Canvas, frame: Frame, plot: Plot, named: list[tuple[Line, list[str]]]
) -> list[Bbox]:
    """Label the lines that reach the right edge, and return the room that the labels take."""
    if not named:
        return []
    ends = [frame.y(line.end[1]) for line, _ in named]
    heights = [len(rows) * canvas.row + 3 * (len(rows) > 1) for _, rows in named]
    centres = labels.spread(ends, heights, frame.bottom - 4, frame.top + 6)
    taken = []
    for (line, rows), end, centre, height in zip(named, ends, centres, heights, strict=True):
        x, canvas.group = frame.x(line.end[0]), plot.number(line)
        if abs(centre - end) > height / 2 - 2 or x < frame.right - 4:
            canvas.line([x + 4, frame.right + 9], [end, centre], line.colour, 0.6)
        for number, row in enumerate(rows):
            y = centre + ((len(rows) - 1) / 2 - number) * canvas.row
            canvas.text(frame.right + 11, y, row, _text_colour(line), bold=line.weight == "main")
        taken.append(Bbox.from_bounds(frame.right, centre - height / 2, canvas.width, height))
    return taken


def _ink(frame: Frame, plot: Plot) -> np.ndarray:
    """Points along every line, a few pixels apart, which a label should not cover."""
    x = np.linspace(frame.first, frame.last, int(frame.width / 2))
    along = [np.interp(x, line.x, line.y, np.nan, np.nan) for line in plot.lines if len(line.x)]
    points = np.column_stack([np.tile(frame.x(x), len(along)), frame.y(np.ravel(along))])
    return points[np.isfinite(points[:, 1])]


def inside(
    canvas: Canvas, frame: Frame, plot: Plot, lines: list[Line], edge: float, taken: list[Bbox]
) -> None:
    """Label the plot's points, and `lines`, which stop short of the right edge."""
    room = frame.width * 0.7
    wanted: list[tuple[float, float, str, str, int | None]] = [
        (p.x, p.y, labels.shorten(p.label, room, canvas.size, bold=False), INK, None)
        for p in plot.points
        if p.label
    ]
    for line in lines:
        text = label_rows(line, room, canvas.size)[0]
        wanted.append((*line.end, text, _text_colour(line), plot.number(line)))
    if not wanted:
        return
    within = Bbox.from_extents(frame.left, frame.bottom, edge, frame.top + 8)
    ink = _ink(frame, plot)
    for position, value, text, colour, group in wanted:
        canvas.group = group
        x, y, width = frame.x(position), frame.y(value), labels.text_width(text, canvas.size)
        if box := labels.beside(x, y, width + 2, canvas.row, within, taken, ink):
            taken.append(box)
            middle = box.y0 + canvas.row / 2
            canvas.rectangle(box, PAPER, 0.7, layer=4.5)
            canvas.text(box.x0 + 1, middle, text, colour)
            if abs(middle - y) > canvas.row * 1.5:
                nearest = np.clip(x, box.x0 + 3, box.x1 - 3), np.clip(y, box.y0, box.y1)
                canvas.line([x, nearest[0]], [y, nearest[1]], colour, 0.7, layer=8)
