"""Two charts of seats: the chamber itself, and blocs against the majority line."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from matplotlib.transforms import Bbox

from reporter.edition.seats import SeatRange
from reporter.render.charts import labels
from reporter.render.charts.canvas import Canvas
from reporter.render.charts.plot import NARROW_HEIGHT
from reporter.render.palette import GRID, INK, MUTED, PAPER
from reporter.render.wording import Words

WELL = 0.42  # the radius of the front row, as a part of the back row's
SEAT_SIZE = 0.84  # as a part of the distance between two seats
ARC_HEIGHT = 190
KEY_ROW, RANGE_ROW = 19, 46  # pixels for each row of the key, and for each bloc


class Bench(NamedTuple):
    """One party's seats."""

    party: str
    colour: str
    seats: int


def seating(total: int) -> tuple[np.ndarray, np.ndarray, float]:
    """Seats from left to right in a half circle of radius 1: x, y, and the gap between two."""
    for rows in range(1, total + 1):
        gap = (1 - WELL) / rows
        radii = 1 - gap * (np.arange(rows) + 0.5)
        if (np.pi * radii / gap).sum() >= total:
            break
    ends = (total * radii.cumsum() / radii.sum()).round().astype(int)
    counts = np.diff(ends, prepend=0)
    angle = np.concatenate([np.pi * (np.arange(count) + 0.5) / count for count in counts])
    order = np.argsort(angle, kind="stable")
    angle, radius = angle[order], radii.repeat(counts)[order]
    return -radius * np.cos(angle), radius * np.sin(angle), gap


@dataclass(frozen=True)
class Chamber:
    """A dot for each seat, over a key in the same order."""

    benches: Sequence[Bench]
    middle: tuple[str, str]  # a large figure and a caption, in the well of the chamber
    title: str = ""

    @property
    def height(self) -> int:
        return ARC_HEIGHT + 16 + KEY_ROW * ceil(len(self.benches) / 2)

    def rows(self) -> list[dict[str, Any]]:
        return [{"party": bench.party, "seats": bench.seats} for bench in self.benches]

    def draw(self, canvas: Canvas, box: Bbox, words: Words) -> None:
        key_rows = ceil(len(self.benches) / 2)
        floor, centre = box.y0 + KEY_ROW * key_rows + 12, box.x0 + box.width / 2
        radius = min(box.width / 2, box.y1 - floor - 6)
        x, y, gap = seating(sum(bench.seats for bench in self.benches))
        first = 0
        for bench in self.benches:
            own, first = slice(first, first + bench.seats), first + bench.seats
            size = SEAT_SIZE * gap * radius
            canvas.dots(centre + radius * x[own], floor + radius * y[own], bench.colour, size, 1)
        half_way = [floor + WELL * radius - 4, floor + radius + 5]
        canvas.line([centre] * 2, half_way, INK, 1.2, layer=3)
        canvas.text(centre, floor + 32, self.middle[0], INK, 24, bold=True, align="center")
        canvas.text(centre, floor + 10, self.middle[1], align="center")

        width = min(box.width, 2 * radius + 24) / 2
        counts = [words.count(bench.seats) for bench in self.benches]
        digits = max(labels.text_width(count, canvas.size, bold=True) for count in counts)
        for number, bench in enumerate(self.benches):
            column, row = divmod(number, key_rows)
            left, middle = centre - width + column * (width + 8), floor - 21 - row * KEY_ROW
            # The count stands by its own dot. At the column's end it would pass for the next one's.
            canvas.dots([left + 5], [middle], bench.colour, 9, 1)
            canvas.text(left + 14 + digits, middle, counts[number], INK, bold=True, align="right")
            name = labels.shorten(bench.party, width - 28 - digits, canvas.size, bold=False)
            canvas.text(left + 20 + digits, middle, name, INK)


class Span(NamedTuple):
    """One bloc's seats, and those that it won last time."""

    bloc: str
    colour: str
    seats: SeatRange
    last: int | None


@dataclass(frozen=True)
class Majorities:
    """Each bloc's seats and their range, against the line that makes a majority."""

    spans: Sequence[Span]
    majority: int
    label: str  # of that line
    title: str = ""

    @property
    def height(self) -> int:
        return round((RANGE_ROW * len(self.spans) + 46) / NARROW_HEIGHT)

    def rows(self) -> list[dict[str, Any]]:
        return [
            {"bloc": span.bloc, **dict(span.seats), "last": span.last, "majority": self.majority}
            for span in self.spans
        ]

    def draw(self, canvas: Canvas, box: Bbox, words: Words) -> None:
        shown = [
            seats
            for span in self.spans
            for seats in (span.seats.lower, span.seats.upper, span.last)
            if seats is not None
        ]
        # The line stands in the middle, so that a lead and a shortfall look alike.
        reach = 1.06 * max(2, *(abs(seats - self.majority) for seats in shown))
        centre, top, bottom = box.x0 + box.width / 2, box.y1 - 22, box.y0 + 22

        def place(seats: float) -> float:
            return centre + (seats - self.majority) / reach * (box.width / 2 - 10)

        low, high = max(0, self.majority - reach), self.majority + reach
        for tick in labels.value_ticks(low, high, int(box.width / 60), whole=True):
            if low <= tick <= high:
                canvas.line([place(tick)] * 2, [bottom, top], GRID, layer=0)
                canvas.text(place(tick), bottom - 12, words.count(tick), align="center")
        canvas.line([centre] * 2, [bottom, top + 3], INK, 1.2, layer=0.5)
        canvas.text(centre, top + 12, self.label, INK, bold=True, align="center")

        step = (top - bottom) / len(self.spans)
        for number, span in enumerate(self.spans):
            middle, seats = top - (number + 0.68) * step, span.seats
            left, right = place(seats.lower) - 1, place(seats.upper) + 1
            canvas.rectangle(Bbox([[left, middle - 7], [right, middle + 7]]), span.colour, 0.35)
            canvas.dots([place(seats.seats)], [middle], span.colour, 13, 1, layer=4)
            if span.last is not None:
                canvas.diamond(place(span.last), middle, 5, MUTED, layer=5)
            name = labels.shorten(span.bloc, box.width - 44, canvas.size)
            text = words("seats.span", name=name, seats=seats.seats)
            half = labels.text_width(text, canvas.size, bold=True) / 2 + 2
            at = float(np.clip(place(seats.seats), box.x0 + half, box.x1 - half))
            behind = Bbox.from_bounds(at - half, middle + 17 - canvas.row / 2, 2 * half, canvas.row)
            canvas.rectangle(behind, PAPER)
            canvas.text(at, middle + 17, text, INK, bold=True, align="center")
