"""What a chart shows, apart from how large it is drawn."""

import datetime as dt
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal, Protocol

import numpy as np

from reporter.edition import Poll
from reporter.render.wording import Words

if TYPE_CHECKING:
    from matplotlib.transforms import Bbox

    from reporter.render.charts.canvas import Canvas

EPOCH = dt.date(1970, 1, 1)  # position 0, as in NumPy's and matplotlib's dates
DETAILS = (1, 0.45, 0.15)  # the parts of its dots and points that a chart keeps, as pages fill up
NARROW_HEIGHT = 0.9  # of a chart on a phone, over its height on a wide page


def days(dates: Iterable[dt.date]) -> np.ndarray:
    """Dates as positions on a chart."""
    return np.fromiter(map(dt.date.toordinal, dates), float) - EPOCH.toordinal()


def to_date(position: float) -> dt.date:
    return EPOCH + dt.timedelta(days=round(position))


def printed(poll: Poll, answer: str) -> float | None:
    """The firm's own figure, or None where it gave none and ours is worked out from others."""
    return poll.printed.get(answer, poll.shares.get(answer))


def _empty() -> np.ndarray:
    return np.empty(0)


@dataclass(frozen=True)
class Dots:
    """Polls, oldest first."""

    x: np.ndarray = field(default_factory=_empty)
    y: np.ndarray = field(default_factory=_empty)
    polls: Sequence[Poll] = ()  # one for each dot, or none where the dots are not polls
    answer: str = ""  # whose share `y` is
    bold: bool = False  # they are the chart's subject, and not its background

    def printed(self) -> list[float | None]:
        return [printed(poll, self.answer) for poll in self.polls]


@dataclass(frozen=True)
class Line:
    label: str
    colour: str
    x: np.ndarray
    y: np.ndarray  # NaN where there is no estimate
    band: tuple[np.ndarray, np.ndarray] | None = None
    dots: Dots = field(default_factory=Dots)
    value: str = ""  # printed with the label
    weight: Literal["main", "thin", "context", "dots"] = "main"  # "dots" draws only the polls
    dash: int = 0  # 0 is solid
    name: str = ""  # what the read-out and the data call a line that has no label

    @property
    def shown(self) -> bool:
        """Whether there is a line or, for polls alone, a dot for its label to stand by."""
        return bool(np.isfinite(self.y).any() or (self.weight == "dots" and len(self.dots.x)))

    @property
    def end(self) -> tuple[float, float]:
        if self.weight == "dots" and len(self.dots.x):
            return self.dots.x[-1], self.dots.y[-1]
        last = np.flatnonzero(np.isfinite(self.y))[-1]
        return self.x[last], self.y[last]


@dataclass(frozen=True)
class Point:
    """An election result (a diamond), or a poll that the text singles out (a ring)."""

    x: float
    y: float
    colour: str
    shape: Literal["diamond", "ring"] = "diamond"
    label: str = ""


@dataclass(frozen=True)
class Plot:
    lines: Sequence[Line]
    title: str = ""  # of a panel among small multiples
    breaks: Sequence[tuple[float, str]] = ()  # lines are cut before each
    points: Sequence[Point] = ()
    rule: float | None = None  # a level to compare with, such as 50
    levels: Sequence[tuple[float, str]] = ()  # labelled levels, such as a threshold
    x_axis: Literal["date", "count"] = "date"
    x_label: str = ""
    y_limits: tuple[float, float] | None = None  # to share a scale between panels
    per_cent: bool = True
    signed: bool = False  # differences in points, such as a net rating
    readout: bool = False
    detail: float = 1  # one of DETAILS

    def name(self, line: Line) -> str:
        return line.name or line.label or self.title

    def number(self, line: Line) -> int | None:
        """Its place among the lines. The label of a level is not one of them."""
        return next((number for number, other in enumerate(self.lines) if other is line), None)


class Diagram(Protocol):
    """A chart that has no axes and draws itself, such as a parliament."""

    @property
    def title(self) -> str: ...

    def draw(self, canvas: "Canvas", box: "Bbox", words: Words) -> None: ...

    def rows(self) -> list[dict[str, Any]]:
        """What it shows, for the download of its data."""


def extent(plots: Iterable[Plot]) -> tuple[float, float]:
    """The lowest and highest values that the plots show."""
    values: list[np.ndarray] = []
    for plot in plots:
        values.append(np.array([point.y for point in plot.points]))
        for line in plot.lines:
            values += [line.y, line.dots.y, *(line.band or ())]
    every = np.concatenate(values)
    return float(np.nanmin(every)), float(np.nanmax(every))


def on_one_scale(plots: Sequence[Plot]) -> list[Plot]:
    limits = extent(plots)
    return [replace(plot, y_limits=limits) for plot in plots]


def span(plot: Plot) -> tuple[float, float]:
    """The first and last positions that the plot shows."""
    every = np.concatenate(
        [[point.x for point in plot.points], *(x for ln in plot.lines for x in (ln.x, ln.dots.x))]
    )
    return float(every.min()), float(every.max())
