"""A canvas as PNG, with its shapes painted by matplotlib and its text by Pillow."""

import io
import zlib
from functools import lru_cache

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from PIL import Image, ImageDraw

from reporter.render.charts.canvas import Canvas, Label, Shape
from reporter.render.charts.labels import font, text_width

POINTS_PER_INCH = 72  # so that at a scale of 1 a point is a pixel
ALIGNMENT = {"left": 0, "center": 0.5, "right": 1}


def _paint(renderer: RendererAgg, shape: Shape, scale: float) -> None:
    pen, zoom = renderer.new_gc(), Affine2D().scale(scale)
    colour = to_rgba(shape.colour, shape.alpha)
    pen.set_snap(False)
    pen.set_foreground(colour, isRGBA=True)
    pen.set_linewidth(shape.width if shape.kind == "line" else 0)
    if shape.kind == "dots":
        size = Affine2D().scale(scale * shape.width / 2)
        renderer.draw_markers(pen, Path.unit_circle(), size, Path(shape.points), zoom, colour)
    elif shape.kind == "area":
        renderer.draw_path(pen, Path(shape.points), zoom, colour)
    else:
        pen.set_joinstyle("round")
        pen.set_capstyle("butt" if shape.dashes else "round")
        pen.set_dashes(0, shape.dashes or None)
        renderer.draw_path(pen, Path(shape.points), zoom)


@lru_cache(maxsize=1024)
def _stencil(text: str, size: float, bold: bool, serif: bool) -> tuple[Image.Image, float, float]:
    """The ink of a text, and its corner's offset from the baseline. Most recur on many charts."""
    face = font(text, size, bold, serif)
    left, top, right, bottom = face.getbbox(text, anchor="ls")
    ink = Image.new("L", (int(right - left), int(bottom - top)))
    ImageDraw.Draw(ink).text((-left, -top), text, 255, face, anchor="ls")
    return ink, left, top


def _write(image: Image.Image, label: Label, scale: float) -> None:
    x, y = label.points[0]
    x -= ALIGNMENT[label.align] * text_width(label.text, label.size, label.bold, label.serif)
    ink, left, top = _stencil(label.text, label.size * scale, label.bold, label.serif)
    image.paste(label.colour, (round(x * scale + left), round(image.height - y * scale + top)), ink)


def to_png(canvas: Canvas, scale: float) -> bytes:
    width, height = round(canvas.width * scale), round(canvas.height * scale)
    renderer, marks = RendererAgg(width, height, POINTS_PER_INCH * scale), canvas.marks
    np.asarray(renderer.buffer_rgba()).fill(255)  # white paper
    for shape in marks:
        if isinstance(shape, Shape):
            _paint(renderer, shape, scale)
    image = Image.frombytes("RGB", (width, height), renderer.buffer_rgba(), "raw", "RGBX")
    for label in marks:
        if isinstance(label, Label):
            _write(image, label, scale)
    # Flat colours pack as well by their runs alone, which is the quickest way.
    saved = io.BytesIO()
    image.save(saved, "PNG", compress_type=zlib.Z_RLE)
    return saved.getvalue()
