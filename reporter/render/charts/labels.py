"""Measuring, shortening and spacing the text of a chart so that none of it collides."""

import datetime as dt
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise
from math import ceil
from unicodedata import east_asian_width

import numpy as np
from matplotlib import rcParams
from matplotlib.dates import DAILY, MONTHLY, AutoDateLocator, num2date
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox
from PIL import ImageFont

from reporter.render.charts.plot import EPOCH, to_date
from reporter.render.wording import Words

SERIF = "Source Serif Pro"
MEASURED_AT = 200  # a size so large that fitting letters to pixels does not show
NARROWEST_LETTER = 0.25  # its width, over the text's size
LEADING = 1.2  # from one row of text to the next, over its size


@cache
def _face(family: str, bold: bool) -> tuple[str, frozenset[int]]:
    """A typeface's file, and the letters that it has."""
    file = findfont(FontProperties(family=[family], weight="bold" if bold else "normal"))
    return file, frozenset(get_font(file).get_charmap())


@lru_cache(maxsize=64)
def _sized(file: str, size: float) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(file, size)


def font(text: str, size: float, bold: bool, serif: bool = False) -> ImageFont.FreeTypeFont:
    """The first of the style's typefaces that has the most of the letters of `text`."""
    families = [SERIF, *rcParams["font.family"]] if serif else rcParams["font.family"]
    letters = set(map(ord, text))
    faces = (_face(family, bold) for family in families)
    return _sized(min(faces, key=lambda face: len(letters - face[1]))[0], size)


@lru_cache(maxsize=8192)
def text_width(text: str, size: float, bold: bool = False, serif: bool = False) -> float:
    # East Asian letters, which our typefaces lack, are square in any other.
    rest = "".join(letter for letter in text if east_asian_width(letter) not in "WF")
    width = font(rest, MEASURED_AT, bold, serif).getlength(rest) / MEASURED_AT
    return size * (width + len(text) - len(rest))


def wrap(text: str, room: float, size: float, rows: int = 1, bold: bool = True) -> list[str]:
    """`text` in at most `rows` rows that fit `room`, cut short with an ellipsis if need be."""
    lines: list[str] = []
    for word in filter(None, text.replace("\n", " ").split(" ")):
        if lines and (len(lines) == rows or text_width(f"{lines[-1]} {word}", size, bold) <= room):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    for row, line in enumerate(lines):
        line = line[: int(room / (size * NARROWEST_LETTER))]  # so that a long text is cut quickly
        while len(line) > 2 and text_width(line, size, bold) > room:
            line = line[:-2].rstrip() + "…"
        lines[row] = line
    return lines


def shorten(text: str, room: float, size: float, bold: bool = True) -> str:
    """`text` in one row that fits `room`."""
    return "".join(wrap(text, room, size, 1, bold))


def spread(
    wanted: Sequence[float], heights: Sequence[float], low: float, high: float
) -> np.ndarray:
    """Centres for labels, as near as can be to those wanted, in order and without overlap."""
    order = np.argsort(wanted, kind="stable")
    tall = np.asarray(heights)[order]
    below = np.cumsum(tall) - tall / 2
    # Labels clear each other if these offsets never fall. The mean of pushing them up and pushing
    # them down is the rising sequence that moves any one of them least.
    offsets = np.asarray(wanted)[order] - below
    rising = (np.maximum.accumulate(offsets) + np.minimum.accumulate(offsets[::-1])[::-1]) / 2
    centres = np.empty(len(order))
    centres[order] = np.clip(rising, low, max(low, high - tall.sum())) + below
    return centres


def beside(
    x: float,
    y: float,
    width: float,
    height: float,
    within: Bbox,
    taken: Sequence[Bbox],
    ink: np.ndarray,
) -> Bbox | None:
    """The best place near a point for a label: clear of others, and over the least `ink`."""
    places = [(x + 8, y), (x - 8 - width, y)]
    for rise in (1, -1, 2, -2, 3, -3):
        places += [(left, y + rise * height) for left in (x + 4, x - width / 2, x - width - 4)]
    boxes = (Bbox.from_bounds(left, middle - height / 2, width, height) for left, middle in places)
    free = [
        box
        for box in boxes
        if within.count_contains(box.corners()) == 4 and not box.count_overlaps(list(taken))
    ]
    return min(
        free,
        key=lambda box: box.count_contains(ink) + abs(box.y0 + height / 2 - y) / 6,
        default=None,
    )


def value_ticks(low: float, high: float, most: int, whole: bool) -> np.ndarray:
    """Round values that enclose `low` and `high`."""
    return np.asarray(MaxNLocator(most, steps=[1, 2, 5, 10], integer=whole).tick_values(low, high))


@lru_cache(maxsize=64)  # a figure's panels share theirs
def date_ticks(first: float, last: float, most: int, words: Words) -> list[tuple[float, list[str]]]:
    """At most `most` round dates, each with its rows of text. The year stands where it changes."""
    locator = AutoDateLocator(dt.UTC, minticks=max(2, most // 3), maxticks=most + 1)
    # Steps that divide a month or a year evenly, and a last one that always fits.
    locator.intervald |= {DAILY: [1, 2, 7, 14, 31], MONTHLY: [1, 2, 3, 6, 12]}
    ends = (dt.datetime.combine(to_date(end), dt.time(), dt.UTC) for end in (first, last))
    dates = [moment.date() for moment in num2date(locator.tick_values(*ends), dt.UTC)]
    # The 29th or 31st would crowd the first of the next month.
    dates = [day for day in dates if day.day < 29 or last - first < most]
    dates = [day for day in dates if first <= (day - EPOCH).days <= last]
    dates = dates[:: ceil(len(dates) / most)] if dates else [to_date(first)]
    fields = "MMMd" if any(day.day > 1 for day in dates) else "MMM"
    yearly = len(dates) > 1 and all((day.month, day.day) == (1, 1) for day in dates)
    ticks = []
    for before, day in pairwise([dt.date.min, *dates]):
        rows = [] if yearly else [words.skeleton(day, fields)]
        year = [] if before.year == day.year else [str(day.year)]
        ticks.append((float((day - EPOCH).days), rows + year))
    return ticks
