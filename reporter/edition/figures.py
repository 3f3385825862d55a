"""The kinds of figure that every part of an edition uses.

Shares are in per cent and differences in points. Whatever a sentence or table quotes is already
rounded to one decimal, in such a way that the printed figures agree with each other.
"""

import datetime as dt
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from reporter.reasons import Reason

UNUSUAL = 2.0  # standard deviations from what the other polls expect

Chance = Annotated[int, Field(ge=1, le=99)]  # in whole per cent
# One value for each date of a trend; None where there is no estimate.
Curve = tuple[float | None, ...]


class Fact(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Level(Fact):
    """An estimate with its 95% interval."""

    mean: float
    lower: float
    upper: float

    @property
    def clear_of_zero(self) -> bool:
        return self.lower > 0 or self.upper < 0


class Band(Fact):
    """An estimate and its 95% interval on each of a series' `dates`, to two decimals."""

    mean: Curve
    lower: Curve
    upper: Curve
    # For a vote: the 95% range for an election held that day, with the error that all polls share.
    vote_lower: Curve = ()
    vote_upper: Curve = ()


class Poll(Fact):
    """One poll's figures for one series. Only a held poll can lack dates or shares."""

    id: str
    pollster: str
    start: dt.date | None
    end: dt.date | None
    shares: dict[str, float | None]  # by answer, as modelled and unrounded
    printed: dict[str, float | None] = {}  # the source's own figures, where they differ
    sample_size: int | None = None
    status: Literal["used", "held", "excluded", "withdrawn"] = "used"
    reason: str = ""  # as whoever runs the tracker was told it; pages word the `cause`
    cause: Reason | None = None
    house: str = ""  # where a change of method splits the pollster
    house_since: dt.date | None = None  # the date of that change
    method: str = ""
    population: str = ""
    leader: str = ""
    fresh: float = 1.0  # the part of its sample that the firm's earlier polls do not share
    source: str = ""
    link: str = ""
    # Not in the last edition, or changed since. In a first edition, the last month's polls are new.
    news: Literal["", "new", "corrected"] = ""
    # Only for new, corrected and the last month's polls, once fitted: what all the other polls led
    # the model to expect from this firm, and the distance from it in standard deviations.
    expected: dict[str, float] = {}
    z: dict[str, float] = {}

    @property
    def day(self) -> dt.date | None:
        """The middle of fieldwork, where a chart puts the dot."""
        return self.start + (self.end - self.start) // 2 if self.start and self.end else None

    def distance(self, answer: str) -> float | None:
        """Points above what was expected, as the two figures are printed."""
        share, expected = self.shares.get(answer), self.expected.get(answer)
        return None if share is None or expected is None else round(round(share, 1) - expected, 1)
