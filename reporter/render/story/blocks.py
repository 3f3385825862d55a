"""The parts that a story is made of. Their text is plain, and templates escape it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, TypeAlias

from reporter.render.charts.plot import Diagram, Plot
from reporter.render.story.cells import TableBlock

PANEL_HEIGHT = 190  # pixels, for each of several small multiples


@dataclass(frozen=True)
class Text:
    kind: ClassVar[str] = "text"
    text: str
    role: Literal["body", "heading", "aside", "note"] = "body"
    title: str = ""  # of an aside


def joined(*sentences: str) -> str:
    """The sentences in a row, without any that are empty."""
    return " ".join(filter(None, sentences))


def paragraph(*sentences: str) -> Text:
    return Text(joined(*sentences))


@dataclass(frozen=True)
class Tile:
    label: str
    value: str
    details: tuple[str, ...]
    colour: str


@dataclass(frozen=True)
class Tiles:
    """The large figures that open a section."""

    kind: ClassVar[str] = "tiles"
    tiles: Sequence[Tile]


@dataclass(frozen=True)
class Figure:
    kind: ClassVar[str] = "figure"
    name: str  # of its file: lower-case letters, digits and hyphens
    title: str
    subtitle: str
    alt: str
    plots: Sequence[Plot | Diagram]
    note: str = ""
    small: bool = False  # small multiples, each a column wide
    height: int = 330
    source: str = ""  # the credit for the polls that it shows


Block: TypeAlias = Text | Tiles | Figure | TableBlock


@dataclass(frozen=True)
class Section:
    id: str
    title: str
    blocks: Sequence[Block]
    series: str = ""  # the name of the series whose page it links to
