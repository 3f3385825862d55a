"""Colours: one for each answer, kept readable on light and dark paper."""

import colorsys
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import cycle
from math import dist

PAPER, INK, MUTED, GREY, GRID = "#ffffff", "#1b1e23", "#59606b", "#a3a9b3", "#e3e5e9"
DARK = {PAPER: "#15181d", INK: "#eceef1", MUTED: "#a9b0bb", GREY: "#6d7581", GRID: "#2d323a"}
APPROVAL = {"approve": "#0d7d74", "disapprove": "#b5482a"}
REMAINDER = "#7b818c"
DEFAULTS = (
    "#1f62a8", "#d0452f", "#2c8a57", "#d98a00", "#7d4fa8", "#0f97ab",
    "#c2478f", "#8a6337", "#7a8c12", "#414f9c", "#9c2743", "#3d6b6b",
)  # fmt: skip
TEXT_CONTRAST = 4.6  # a little over what WCAG AA asks of small text
DARK_CONTRAST = 5.5  # more, since on dark paper a colour also stands on tinted boxes
LINE_CONTRAST = 2.2  # enough that a pale colour, such as yellow, does not vanish as a line
ALIKE = 0.18  # the distance between two colours' channels, under which they pass for one


def _channels(colour: str) -> list[float]:
    return [channel / 255 for channel in bytes.fromhex(colour[1:])]


def _luminance(colour: str) -> float:
    """Relative luminance, as WCAG 2 defines it."""
    red, green, blue = (
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4
        for part in _channels(colour)
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(one: str, other: str) -> float:
    """The WCAG contrast ratio."""
    low, high = sorted((_luminance(one), _luminance(other)))
    return (high + 0.05) / (low + 0.05)


@lru_cache(maxsize=1024)  # every page asks for the same few
def readable(colour: str, paper: str = PAPER, ratio: float = TEXT_CONTRAST) -> str:
    """`colour`, darkened or lightened just enough to stand out from `paper`."""
    hue, light, saturation = colorsys.rgb_to_hls(*_channels(colour))
    towards = 0 if _luminance(paper) > 0.5 else 1
    for step in range(41):
        moved = colorsys.hls_to_rgb(hue, light + (towards - light) * step / 40, saturation)
        colour = "#" + bytes(round(255 * part) for part in moved).hex()
        if contrast(colour, paper) >= ratio:
            break
    return colour


def in_dark(colour: str) -> str:
    """What stands for `colour` on dark paper."""
    return DARK.get(colour) or readable(colour, DARK[PAPER], DARK_CONTRAST)


def assign(answers: Iterable[str], chosen: Mapping[str, str]) -> dict[str, str]:
    """A colour for each answer: the tracker's choice, or else the next of the defaults."""

    def likeness(colour: str) -> float:
        """0, unless it would pass for a chosen colour. Such defaults come last."""
        distances = (dist(_channels(colour), _channels(other)) for other in chosen.values())
        return max(0, ALIKE - min(distances, default=ALIKE))

    colours, spare = APPROVAL | dict(chosen), cycle(sorted(DEFAULTS, key=likeness))
    for answer in answers:
        if answer not in colours:
            colours[answer] = next(spare)
    return {answer: readable(colour, ratio=LINE_CONTRAST) for answer, colour in colours.items()}
