"""The charts of one page: drawn within its weight, and written as files to download."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from reporter.render.charts.data import chart_csv
from reporter.render.charts.figures import Drawing, drawings, titled
from reporter.render.charts.plot import DETAILS
from reporter.render.charts.png import to_png
from reporter.render.charts.svg import svg_file
from reporter.render.look import write
from reporter.render.story.blocks import Figure
from reporter.render.story.context import Context

CHART_BYTES = 680_000  # leaves room in a megabyte for the text, typefaces and a logo
DOWNLOADS = "downloads"  # the folder beside a page
DOWNLOAD_SCALE = 1.7  # which makes a picture just over 1,200 pixels wide


def _draw(context: Context, figures: Sequence[Figure]) -> dict[str, list[Drawing]]:
    """In as much detail as a page's weight allows. The heaviest charts give way first."""

    def draw(figure: Figure, detail: float) -> list[Drawing]:
        return drawings(
            figure.plots, figure.alt, figure.height, figure.small, context.words, detail
        )

    drawn = {figure.name: draw(figure, DETAILS[0]) for figure in figures}
    sizes = {name: sum(drawing.size for drawing in each) for name, each in drawn.items()}
    for detail in DETAILS[1:]:
        for figure in sorted(figures, key=lambda figure: -sizes[figure.name]):
            if sum(sizes.values()) < CHART_BYTES:
                return drawn
            drawn[figure.name] = draw(figure, detail)
            sizes[figure.name] = sum(drawing.size for drawing in drawn[figure.name])
    return drawn


def artwork(context: Context, figures: Sequence[Figure]) -> dict[str, Any]:
    """The values that a page's template needs to show `figures`."""
    drawn = _draw(context, figures)
    used = {mark.colour for each in drawn.values() for d in each for mark in d.canvas.marks}
    return {
        "drawings": drawn,
        "chart_colours": sorted({*context.colours.values(), *used}),
        # Each figure's files, from the page and without their endings.
        "downloads": {name: f"{DOWNLOADS}/{name}" for name in drawn},
    }


def write_downloads(
    context: Context, figures: Sequence[Figure], page: dict[str, Any], folder: Path
) -> None:
    """Write the files that the page in `folder` offers for each of its `figures`."""
    edition = context.edition
    dated = context.words("page.picture_footer", site=edition.title, date=edition.date)
    for figure in figures:
        footer = [figure.note, f"{figure.source or page['source']} {dated}"]
        sheet = titled(page["drawings"][figure.name], figure.title, figure.subtitle, footer)
        stem = folder / page["downloads"][figure.name]
        write(stem.with_suffix(".png"), to_png(sheet, DOWNLOAD_SCALE))
        write(stem.with_suffix(".svg"), svg_file(sheet, figure.alt))
        write(stem.with_suffix(".csv"), chart_csv(figure.plots))
