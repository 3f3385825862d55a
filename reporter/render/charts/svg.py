"""A canvas as SVG that is small, can be inlined many times, and can be recoloured by CSS."""

from collections.abc import Mapping

import numpy as np
from markupsafe import Markup, escape
from matplotlib.path import Path

from reporter.render.charts.canvas import Canvas, Label, Shape
from reporter.render.charts.labels import text_width
from reporter.render.palette import PAPER
from reporter.render.wording import printable

PAGE_FONT = "Report Sans, sans-serif"
FILE_FONT = "Source Sans Pro, Source Sans 3, Helvetica, Arial, sans-serif"
ANCHORS = {"center": "middle", "right": "end"}
STRAIGHT = 8  # points, below which a line is not worth simplifying


def _attributes(values: Mapping[str, object]) -> str:
    return "".join(f' {name}="{value}"' for name, value in values.items() if value is not None)


def _path(shape: Shape, height: float) -> str:
    """Path data in steps, to a tenth of a pixel."""
    points = shape.points
    if shape.kind != "dots" and len(points) > STRAIGHT:
        points = np.asarray(Path(points).cleaned(simplify=True).vertices)[:-1]  # less a stop mark
    tenths = np.rint((points * (1, -1) + (0, height)) * 10)
    steps = tenths.copy()
    steps[1:] -= tenths[:-1]
    if shape.kind == "dots":
        # A dot is a round stroke a tenth of a pixel long: a tenth of the bytes of a circle.
        steps[1:, 0] -= 1
        pattern = "m%g %gh.1" * len(steps)
    else:
        pattern = "m%g %gl" + " ".join(["%g %g"] * (len(steps) - 1))
    if shape.kind == "area":
        pattern += "z"
    return (pattern % tuple((steps / 10 + 0.0).ravel().tolist())).replace(" -", "-")


def _shape(shape: Shape, height: float) -> str:
    values: dict[str, object] = {"d": _path(shape, height), "data-line": shape.group}
    if shape.kind == "area":
        values |= {"fill": shape.colour, "fill-opacity": shape.alpha}
    else:
        values |= {"fill": "none", "stroke": shape.colour, "stroke-width": f"{shape.width:.3g}"}
        if shape.alpha < 1:
            values["stroke-opacity"] = shape.alpha
        if shape.dashes:
            values["stroke-dasharray"] = ",".join(map(str, shape.dashes))
        else:
            values["stroke-linecap"] = "round"
    return f"<path{_attributes(values)}/>"


def _label(label: Label, height: float, alone: bool) -> str:
    x, y = label.points[0]
    values = {
        "x": f"{x:.1f}",
        "y": f"{height - y:.1f}",
        "fill": label.colour,
        "font-size": f"{label.size:g}",
        "font-weight": 700 if label.bold else None,
        "text-anchor": ANCHORS.get(label.align),
        "data-line": label.group,
    }
    if alone:
        # A reader who lacks our typeface gets another, which is made to take the same room.
        width = text_width(label.text, label.size, label.bold)
        values |= {"textLength": f"{width:.1f}", "lengthAdjust": "spacingAndGlyphs"}
    return f"<text{_attributes(values)}>{escape(label.text)}</text>"


def _svg(canvas: Canvas, alt: str, attributes: Mapping[str, object], alone: bool) -> str:
    width, height = f"{canvas.width:g}", f"{canvas.height:g}"
    size = {"viewBox": f"0 0 {width} {height}", "width": width, "height": height}
    root = _attributes({**size, "role": "img", "stroke-linejoin": "round", **attributes})
    paper = f'<rect width="{width}" height="{height}" fill="{PAPER}"/>' if alone else ""
    marks = "".join(
        _shape(mark, canvas.height)
        if isinstance(mark, Shape)
        else _label(mark, canvas.height, alone)
        for mark in canvas.marks
    )
    return f"<svg{root}><title>{escape(printable(alt))}</title>{paper}{marks}</svg>"


def inline_svg(canvas: Canvas, alt: str, attributes: Mapping[str, object]) -> Markup:
    """For a page, which gives it its paper and typeface."""
    return Markup(_svg(canvas, alt, {"font-family": PAGE_FONT, **attributes}, alone=False))


def svg_file(canvas: Canvas, alt: str) -> str:
    attributes = {"xmlns": "http://www.w3.org/2000/svg", "font-family": FILE_FONT}
    return _svg(canvas, alt, attributes, alone=True)
