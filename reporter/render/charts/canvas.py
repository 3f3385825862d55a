"""A list of marks in pixels, which is drawn once and then written as SVG, as PNG, or both.

Matplotlib's figures, axes and layout engines would cost many times as much as the drawing itself,
so only its style, typefaces, ticks and rasteriser are used.
"""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from matplotlib import rcParams
from matplotlib.colors import to_hex
from matplotlib.transforms import Bbox

from reporter.render.wording import printable

TEXT_LAYER = 9
BASELINE = 0.33  # how far a text's baseline lies below its middle, over its size


@dataclass(frozen=True)
class Frame:
    """Where the data stand on the figure, in pixels from its bottom left."""

    left: float
    right: float
    bottom: float
    top: float
    first: float
    last: float
    low: float
    high: float

    @property
    def width(self) -> float:
        return self.right - self.left

    def x(self, value: Any) -> Any:
        return self.left + (value - self.first) / (self.last - self.first) * self.width

    def y(self, value: Any) -> Any:
        return self.bottom + (value - self.low) / (self.high - self.low) * (self.top - self.bottom)


@dataclass(frozen=True)
class Shape:
    kind: Literal["line", "area", "dots"]
    points: np.ndarray  # a row of x and y for each
    colour: str
    layer: float  # higher ones are painted later
    group: int | None  # the line of the plot that it belongs to, which a reader can hide
    width: float = 0  # of a line or a dot
    alpha: float = 1
    dashes: tuple[float, ...] = ()


@dataclass(frozen=True)
class Label:
    text: str
    points: np.ndarray  # one row: where its baseline is anchored
    colour: str
    layer: float
    group: int | None
    size: float
    bold: bool
    align: Literal["left", "center", "right"]
    serif: bool


def _pairs(x: Any, y: Any) -> np.ndarray:
    return np.array([x, y], dtype=float).T


class Canvas:
    def __init__(self, width: float, height: float) -> None:
        self.width, self.height = width, height
        self.size = float(rcParams["font.size"])
        self.row = self.size + 2  # the height of a row of text
        self.group: int | None = None  # given to each mark that is added
        self._marks: list[Shape | Label] = []
        self._text_colour = to_hex(rcParams["text.color"])

    @property
    def marks(self) -> list[Shape | Label]:
        """In the order of painting."""
        return sorted(self._marks, key=lambda mark: mark.layer)

    def text(
        self,
        x: float,
        middle: float,
        text: str,
        colour: str = "",
        size: float = 0,
        bold: bool = False,
        align: Literal["left", "center", "right"] = "left",
        serif: bool = False,
    ) -> None:
        size, colour = size or self.size, colour or self._text_colour
        baseline = _pairs([x], [middle - BASELINE * size])
        self._marks.append(
            Label(
                printable(text), baseline, colour, TEXT_LAYER, self.group, size, bold, align, serif
            )
        )

    def line(
        self,
        x: Any,
        y: Any,
        colour: str,
        width: float = 1,
        layer: float = 2,
        dashes: tuple[float, ...] = (),
    ) -> None:
        self._marks.append(Shape("line", _pairs(x, y), colour, layer, self.group, width, 1, dashes))

    def area(self, x: Any, y: Any, colour: str, alpha: float, layer: float = 1) -> None:
        self._marks.append(Shape("area", _pairs(x, y), colour, layer, self.group, alpha=alpha))

    def rectangle(self, box: Bbox, colour: str, alpha: float = 1, layer: float = 1) -> None:
        x, y = [box.x0, box.x1, box.x1, box.x0], [box.y0, box.y0, box.y1, box.y1]
        self.area(x, y, colour, alpha, layer)

    def diamond(self, x: float, y: float, radius: float, colour: str, layer: float) -> None:
        self.area([x - radius, x, x + radius, x], [y, y + radius, y, y - radius], colour, 1, layer)

    def dots(
        self, x: Any, y: Any, colour: str, size: float, alpha: float = 1, layer: float = 2
    ) -> None:
        if len(x):
            self._marks.append(Shape("dots", _pairs(x, y), colour, layer, self.group, size, alpha))

    def place(self, other: "Canvas", left: float, bottom: float) -> None:
        """Copy the marks of `other`, with its bottom left corner at the given place."""
        corner = np.array([left, bottom])
        self._marks += [replace(mark, points=mark.points + corner) for mark in other._marks]
