"""A proposed tracker, before it is written as TOML."""

import datetime as dt
from dataclasses import dataclass, field
from typing import Any

from reporter.starter.doubts import Doubt

# The labels of each answer's columns, under the keys that follow the series' name.
Mapped = dict[tuple[str, ...], list[str]]


@dataclass
class Proposal:
    """One series."""

    model: str
    title: str
    answers: list[str]
    labels: Mapped
    # The heading over its columns, which tells it from another series of its kind.
    heading: str = ""
    leaders: list[str] = field(default_factory=list)
    terms: dict[str, dt.date] = field(default_factory=dict)
    start: dt.date | None = None
    # How its shares are read, where a person might have chosen otherwise.
    remark: str = ""
    doubts: list[Doubt] = field(default_factory=list)

    @property
    def all_labels(self) -> list[str]:
        return [label for own in self.labels.values() for label in own]


@dataclass
class Draft:
    """A whole tracker, with one source."""

    title: str
    contact: str
    series: dict[str, Proposal]
    # The keys of the source, and the labels of the columns that describe a poll.
    source: dict[str, Any]
    details: dict[str, list[str]]
    doubts: list[Doubt]
    # The labels of the columns of figures that no series uses.
    unused: list[str]
