"""The share card: a picture that carries its own title and source."""

from collections.abc import Sequence

from matplotlib.transforms import Bbox

from reporter.render.charts import labels
from reporter.render.charts.canvas import Canvas
from reporter.render.charts.draw import draw
from reporter.render.charts.plot import Diagram, Plot
from reporter.render.charts.png import to_png
from reporter.render.palette import INK
from reporter.render.wording import Words

SIZE = 1200, 630
SCALE = 1.875  # so that it is laid out 640 pixels wide, about as a page's charts are
SERIF_WIDTH = 1.08  # over that of the sans, in which text is measured
MARGIN = 22


def card(
    masthead: str,
    title: str,
    subtitle: str,
    footer: Sequence[str],
    plot: Plot | Diagram | None,
    accent: str,
    words: Words,
) -> bytes:
    width, height = SIZE[0] / SCALE, SIZE[1] / SCALE
    canvas, room = Canvas(width, height), width - 2 * MARGIN
    canvas.rectangle(Bbox.from_extents(0, height - 5, width, height), accent)

    def write(
        text: str, y: float, size: float, rows: int = 1, colour: str = "", serif: bool = False
    ) -> float:
        """Write downwards from `y`, and return where the text ends. Coloured text is bold."""
        fit = room / SERIF_WIDTH if serif else room
        for row in labels.wrap(text, fit, size, rows, bool(colour)):
            canvas.text(MARGIN, y - size / 2, row, colour, size, bool(colour), serif=serif)
            y -= size * labels.LEADING
        return y

    y = write(masthead, height - 16, 13, colour=accent)
    y = write(title, y - 2, 22, rows=2, colour=INK, serif=True)
    y = write(subtitle, y - 1, 13, rows=1 if plot else 4)
    foot = 8 + 13 * len(footer)
    for number, text in enumerate(footer):
        write(text, foot - 13 * number, 10.5)
    if plot:
        draw(canvas, Bbox.from_extents(MARGIN, foot, width - MARGIN + 4, y - 2), plot, words)
    return to_png(canvas, SCALE)
