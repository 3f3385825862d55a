"""A figure's plots, drawn for wide pages, narrow pages, email and downloads."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple, dataclass, replace
from functools import cache
from math import ceil
from pathlib import Path
from typing import Any

from markupsafe import Markup
from matplotlib import font_manager, style
from matplotlib.transforms import Bbox

from reporter.render.charts import labels
from reporter.render.charts.canvas import Canvas, Frame
from reporter.render.charts.draw import draw
from reporter.render.charts.plot import NARROW_HEIGHT, Diagram, Plot
from reporter.render.charts.png import to_png
from reporter.render.charts.readout import readout
from reporter.render.charts.svg import inline_svg
from reporter.render.fonts import FACES
from reporter.render.palette import INK
from reporter.render.wording import Words

WIDE, NARROW = 680, 328  # the text column, and a 360-pixel phone less its margins
GUTTER = WIDE - 2 * NARROW
EMAIL_WIDTH = 560
PNG_SCALE = 1.75  # for email, sharp on a dense screen
ROW_GAP, MARGIN = 8, 18


@dataclass(frozen=True)
class Drawing:
    """One plot as SVG. Without `narrow`, `wide` is narrow enough for any page."""

    canvas: Canvas  # of `wide`
    wide: Markup
    narrow: Markup | None
    readout: dict[str, Any] | None

    @property
    def size(self) -> int:
        """About how many bytes it adds to a page."""
        data = json.dumps(self.readout, separators=(",", ":"))
        return len(self.wide) + len(self.narrow or "") + len(data)


@cache
def _add_fonts() -> None:
    for face in FACES:
        font_manager.fontManager.addfont(face.source)


@contextmanager
def chart_style(*style_sheets: Path) -> Iterator[None]:
    """Draw within this. A user's own matplotlib settings neither reach a chart nor are changed."""
    _add_fonts()
    with style.context(["default", *style_sheets]):
        yield


def _drawn(
    plot: Plot | Diagram, width: int, height: int, words: Words
) -> tuple[Canvas, Frame | None]:
    canvas = Canvas(width, height)
    return canvas, draw(canvas, Bbox.from_bounds(0, 0, width, height), plot, words)


def _svg(canvas: Canvas, frame: Frame | None, alt: str, size: str) -> Markup:
    place = frame and " ".join(f"{value:.7g}" for value in astuple(frame))
    return inline_svg(canvas, alt, {"class": size, "data-frame": place})


def drawings(
    plots: Sequence[Plot | Diagram],
    alt: str,
    height: int,
    small: bool,
    words: Words,
    detail: float = 1,
) -> list[Drawing]:
    found = []
    for plot in plots:
        plot = replace(plot, detail=detail) if isinstance(plot, Plot) else plot
        text = f"{plot.title}. {alt}" if plot.title else alt
        canvas, frame = _drawn(plot, NARROW if small else WIDE, height, words)
        wide, narrow = _svg(canvas, frame, text, "panel" if small else "wide"), None
        if not small:
            on_phone = _drawn(plot, NARROW, round(height * NARROW_HEIGHT), words)
            narrow = _svg(*on_phone, text, "narrow")
        data = None
        if isinstance(plot, Plot) and frame and plot.readout:
            data = readout(plot, frame, words)
        found.append(Drawing(canvas, wide, narrow, data))
    return found


def _sheet(canvases: Sequence[Canvas], margin: float, above: float = 0, below: float = 0) -> Canvas:
    """The canvases in rows, as a wide page sets them, with room left above and below."""
    width, height = canvases[0].width, canvases[0].height
    across = 2 if width == NARROW else 1
    down = ceil(len(canvases) / across)
    sheet = Canvas(
        across * (width + GUTTER) - GUTTER + 2 * margin,
        down * (height + ROW_GAP) - ROW_GAP + 2 * margin + above + below,
    )
    for number, canvas in enumerate(canvases):
        row, column = divmod(number, across)
        top = sheet.height - margin - above - row * (height + ROW_GAP)
        sheet.place(canvas, margin + column * (width + GUTTER), top - height)
    return sheet


def picture(
    plots: Sequence[Plot | Diagram], height: int, small: bool, words: Words
) -> tuple[bytes, int, int]:
    """The plots as one PNG without a title, with its width and height in pixels."""
    width = NARROW if small else EMAIL_WIDTH
    sheet = _sheet([_drawn(plot, width, height, words)[0] for plot in plots], ROW_GAP)
    return to_png(sheet, PNG_SCALE), round(sheet.width * PNG_SCALE), round(sheet.height * PNG_SCALE)


def titled(drawn: Sequence[Drawing], title: str, subtitle: str, footer: Sequence[str]) -> Canvas:
    """A figure that can stand alone, under its title and over its notes."""

    def rows(text: str, size: float, bold: bool = False) -> list[tuple[str, float, bool]]:
        return [(row, size, bold) for row in labels.wrap(text, WIDE, size, rows=6, bold=bold)]

    head = [*rows(title, 19, bold=True), *rows(subtitle, 14)]
    foot = [row for text in footer for row in rows(text, 12)]
    above, below = (sum(size * labels.LEADING for _, size, _ in part) + 6 for part in (head, foot))
    sheet = _sheet([drawing.canvas for drawing in drawn], MARGIN, above, below)
    for part, y in ((head, sheet.height - MARGIN), (foot, MARGIN + below - 6)):
        for text, size, bold in part:
            sheet.text(MARGIN, y - size / 2, text, INK if bold else "", size, bold)
            y -= size * labels.LEADING
    return sheet
