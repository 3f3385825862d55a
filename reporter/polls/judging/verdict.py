"""What is decided about one poll in one series."""

import datetime as dt
from dataclasses import dataclass

from reporter.reasons import Reason
from reporter.store.polls import Figures, Record, Stored


@dataclass(slots=True)
class Verdict:
    series: str
    row: Stored
    # The row whose dates and sample the poll goes by: the last source's, of those that list it.
    reference: Record
    # The poll's id.
    poll: str
    pollster: str
    house_since: dt.date | None
    method: str
    leader: str
    printed: Figures
    shares: dict[str, float]
    status: str = "used"
    cause: Reason | None = None
    # The part of its sample that the firm's earlier polls did not cover.
    fresh: float = 1.0
    # Whether an `accept` rule vouches for it.
    accepted: bool = False

    @property
    def house(self) -> str:
        return f"{self.pollster} ({self.house_since}–)" if self.house_since else self.pollster

    @property
    def reason(self) -> str:
        return self.cause.text if self.cause else ""

    def set_aside(self, status: str, cause: Reason) -> None:
        self.status, self.cause = status, cause
