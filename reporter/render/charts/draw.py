"""Drawing one plot at one size."""

from dataclasses import replace

import numpy as np
from matplotlib import rcParams
from matplotlib.colors import to_hex
from matplotlib.transforms import Bbox

from reporter.render.charts import annotate, labels, thin
from reporter.render.charts.canvas import Canvas, Frame
from reporter.render.charts.plot import Diagram, Line, Plot, Point, extent, span
from reporter.render.palette import GREY, INK, MUTED, PAPER
from reporter.render.wording import Words

DASHES: tuple[tuple[float, ...], ...] = ((), (7, 2.5), (2, 2.2), (9, 2, 2, 2), (4, 4))
WEIGHTS = {"main": 1.0, "thin": 0.62, "context": 0.48}
LAYERS = {"main": 5, "thin": 4, "context": 3}
LEAST_SPAN = 6  # points, of the scale for a share of 50%
LEAST_DAYS = 6  # that an axis of dates spans
WIDE_FRAME = 400  # pixels. In a narrower one, lines and dots are NARROW_MARKS times as large.
NARROW_MARKS = 0.85
BAND_OPACITY = 0.15
AT_END = 0.06  # a line that ends within this part of the axis' end is named in the margin
MARGIN_WIDTH = 160  # pixels, at most, for those names
FEW_LABELS = 4  # each of more takes one row if it can, or they would push each other far away
CROWDED = 1.2  # dots for each pixel of width, above which they are smaller and fainter
DOTS_PER_PIXEL = 2.4  # of width, for one line; each of several gets fewer


def drawn_dots(frame: Frame, plot: Plot, line: Line) -> np.ndarray:
    """The indices of the line's polls that get a dot."""
    dotted = max(1, sum(len(other.dots.x) > 0 for other in plot.lines))
    most = int(frame.width * DOTS_PER_PIXEL * plot.detail / dotted**0.5)
    return thin.distinct(frame.x(line.dots.x), frame.y(line.dots.y), most)


def _mark_size(frame: Frame) -> float:
    """How large lines and dots are, over their size in the style."""
    return 1 if frame.width > WIDE_FRAME else NARROW_MARKS


def _draw_line(canvas: Canvas, frame: Frame, plot: Plot, line: Line) -> None:
    width = rcParams["lines.linewidth"] * WEIGHTS[line.weight] * _mark_size(frame)
    pixels_per_point = 3 if line.weight == "context" else 2
    most = int(frame.width * plot.detail / pixels_per_point)
    for part in thin.stretches(line, [position for position, _ in plot.breaks], most):
        x, y = frame.x(line.x[part]), frame.y(line.y[part])
        if len(part) == 1:
            x, y, part = x + np.array([-2, 2]), y.repeat(2), part.repeat(2)
        if line.band:
            lower, upper = (frame.y(side[part]) for side in line.band)
            canvas.area(np.r_[x, x[::-1]], np.r_[lower, upper[::-1]], line.colour, BAND_OPACITY)
        canvas.line(x, y, line.colour, width, LAYERS[line.weight], DASHES[line.dash % len(DASHES)])
    if (line.label or line.value) and line.shown:
        x, y = line.end
        size = 5.5 if line.weight == "main" else 3
        canvas.dots([frame.x(x)], [frame.y(y)], line.colour, size, layer=6)


def _draw_dots(canvas: Canvas, frame: Frame, plot: Plot, line: Line) -> None:
    kept = drawn_dots(frame, plot, line)
    x, y = frame.x(line.dots.x[kept]), frame.y(line.dots.y[kept])
    crowded = sum(len(other.dots.x) for other in plot.lines) > frame.width * CROWDED
    size = rcParams["lines.markersize"] * (0.72 if crowded else _mark_size(frame))
    if line.dots.bold:
        canvas.dots(x, y, line.colour, size * 1.25, 0.4 if crowded else 0.85)
    else:
        canvas.dots(x, y, line.colour, size, 0.26 if crowded else 0.38)


def _draw_point(canvas: Canvas, frame: Frame, point: Point) -> None:
    x, y = frame.x(point.x), frame.y(point.y)
    if point.shape == "ring":
        turn = np.linspace(0, 2 * np.pi, 25)
        canvas.line(x + 5.5 * np.cos(turn), y + 5.5 * np.sin(turn), point.colour, 1.5, layer=7)
        return
    canvas.diamond(x, y, 5.6, PAPER, layer=7)  # a rim that lifts it off the lines beneath
    canvas.diamond(x, y, 4.4, point.colour, layer=7)


def _draw_levels(canvas: Canvas, frame: Frame, plot: Plot) -> None:
    across = [frame.left, frame.right]
    if plot.rule is not None and frame.low <= plot.rule <= frame.high:
        canvas.line(across, [frame.y(plot.rule)] * 2, MUTED, layer=1.5)
    for level, _ in plot.levels:
        if frame.low <= level <= frame.high:
            canvas.line(across, [frame.y(level)] * 2, INK, layer=5.6, dashes=DASHES[4])


def _draw_axes(canvas: Canvas, frame: Frame, plot: Plot, words: Words) -> None:
    most = max(3, int(frame.width / 52))
    if plot.x_axis == "date":
        ticks = labels.date_ticks(frame.first, frame.last, most, words)
    else:
        values = labels.value_ticks(frame.first, frame.last, most, whole=True)
        ticks = [(x, [words.count(x)]) for x in values if frame.first <= x <= frame.last]
    canvas.line([frame.left, frame.right], [frame.bottom] * 2, GREY)
    for position, rows in ticks:
        x = frame.x(position)
        canvas.line([x, x], [frame.bottom, frame.bottom - 4], GREY)
        for number, row in enumerate(rows):
            canvas.text(x, frame.bottom - 13 - number * (canvas.row - 1), row, align="center")
    if plot.x_label:
        canvas.text((frame.left + frame.right) / 2, frame.bottom - 29, plot.x_label, align="center")


def _value_scale(plot: Plot, height: float, words: Words) -> tuple[float, float, dict[float, str]]:
    """The lowest and highest values of the frame, and its gridlines with their labels."""
    low, high = plot.y_limits or extent([plot])
    if plot.rule is not None and low - (high - low) < plot.rule < high + (high - low):
        low, high = min(low, plot.rule), max(high, plot.rule)
    for level, _ in plot.levels:
        if low - max(high - low, level) < level < high + max(high - low, level):
            low, high = min(low, level), max(high, level)
    # A narrow scale would make a wobble look like a swing. Polls of a small share wobble less,
    # by the root of the share.
    if plot.per_cent:
        least = LEAST_SPAN * np.sqrt(np.clip(high, 1, 50) / 50)
    else:
        least = LEAST_SPAN if plot.signed else abs(high) * 1e-3 + 1e-9
    margin = max((high - low) * 0.04, (least - (high - low)) / 2)
    low, high = max(low - margin, 0 if low >= 0 and not plot.signed else -np.inf), high + margin
    values = labels.value_ticks(
        low, high, max(4, int(height / 33)), whole=plot.per_cent and high - low > 2.5
    )
    digits = max(0, -int(np.floor(np.log10(values[1] - values[0]) + 1e-6)))
    write = words.signed if plot.signed else words.per_cent if plot.per_cent else words.number
    return low, high, {value: write(value, digits) for value in values if low <= value <= high}


def _time_scale(plot: Plot, width: float) -> tuple[float, float]:
    """The first and last positions of the frame."""
    first, last = span(plot)
    if plot.x_axis == "date":
        first = min(first, last - LEAST_DAYS)
    last = max(last, first + 1)
    if any(point.x == first for point in plot.points):
        first -= (last - first) * 5 / width  # clear of the scale's labels
    return first, last


def _named_lines(plot: Plot, last: float, low: float, high: float) -> list[Line]:
    """A level is named in the margin as a line is, since lines crowd the levels that matter."""
    lines = [line for line in plot.lines if line.shown and (line.label or line.value)]
    return lines + [
        Line(label, INK, np.array([last]), np.array([level]), weight="thin")
        for level, label in plot.levels
        if label and low <= level <= high
    ]


def _margin_labels(canvas: Canvas, box: Bbox, lines: list[Line]) -> list[tuple[Line, list[str]]]:
    """Each line with the rows of its label."""
    most = max(1, int((box.height - 30) / canvas.row / max(1, len(lines))))
    if len(lines) > FEW_LABELS:
        most = min(most, 2)
    room = min(box.width * (0.29 if most > 2 else 0.36), MARGIN_WIDTH)
    return [(line, annotate.label_rows(line, room, canvas.size, most)) for line in lines]


def _draw_grid(canvas: Canvas, frame: Frame, grid: dict[float, str]) -> None:
    colour, width = to_hex(rcParams["grid.color"]), rcParams["grid.linewidth"]
    for value, text in grid.items():
        y = frame.y(value)
        canvas.line([frame.left, frame.right], [y, y], colour, width, layer=0)
        canvas.text(frame.left - 6, y, text, align="right")


def _draw_breaks(canvas: Canvas, frame: Frame, breaks: list[annotate.BreakLabel]) -> None:
    for position, row, left, text in breaks:
        y = frame.top + row * canvas.row
        canvas.line([frame.x(position)] * 2, [frame.bottom, y + 2], GREY, dashes=DASHES[2])
        if text:
            canvas.text(left, y + 10, text)


def _draw_data(canvas: Canvas, frame: Frame, plot: Plot) -> None:
    for number, line in enumerate(plot.lines):
        canvas.group = number
        _draw_dots(canvas, frame, plot, line)
        if line.weight != "dots":
            _draw_line(canvas, frame, plot, line)
    by_colour = {line.colour: number for number, line in enumerate(plot.lines)}
    for point in plot.points:
        canvas.group = by_colour.get(point.colour)
        _draw_point(canvas, frame, point)


def draw(canvas: Canvas, box: Bbox, plot: Plot | Diagram, words: Words) -> Frame | None:
    """Draw `plot` within `box`, and say where its axes stand if it has any."""
    if not isinstance(plot, Plot):
        plot.draw(canvas, box, words)
        return None
    low, high, grid = _value_scale(plot, box.height, words)
    first, last = _time_scale(plot, box.width)
    named, near_end = _named_lines(plot, last, low, high), last - AT_END * (last - first)
    in_margin = _margin_labels(canvas, box, [line for line in named if line.end[0] >= near_end])

    # The frame is what the labels on each side leave of the box.
    widths = [labels.text_width(row, canvas.size, True) for _, rows in in_margin for row in rows]
    left = box.x0 + max(labels.text_width(text, canvas.size) for text in grid.values()) + 7
    right = box.x1 - max(widths, default=4) - 13
    top = box.y1 - 8 - (canvas.row + 6 if plot.title else 0)
    frame = Frame(left, right, box.y0 + 37, top, first, last, low, high)
    breaks = annotate.break_labels(canvas, frame, plot, box.x1)
    rows_above = max((label.row + 1 for label in breaks if label.text), default=0)
    frame = replace(frame, top=top - rows_above * canvas.row)

    if plot.title:
        title = labels.shorten(plot.title, box.width, canvas.size + 1)
        canvas.text(box.x0, box.y1 - 9, title, INK, canvas.size + 1, bold=True)
    _draw_grid(canvas, frame, grid)
    _draw_levels(canvas, frame, plot)
    _draw_axes(canvas, frame, plot, words)
    _draw_breaks(canvas, frame, breaks)
    _draw_data(canvas, frame, plot)
    taken = annotate.in_margin(canvas, frame, plot, in_margin)
    early = [line for line in named if line.end[0] < near_end]
    annotate.inside(canvas, frame, plot, early, box.x1, taken)
    canvas.group = None
    return frame
