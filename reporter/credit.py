"""A source that a report must name."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Credit:
    source: str
    text: str
    # For a wiki's article, the permanent link to the revision that was read.
    url: str
    licence: str
    licence_url: str
    revision: str
    series: tuple[str, ...]
