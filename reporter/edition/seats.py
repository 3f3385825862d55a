"""What an election held on a series' `day` would mean: thresholds, blocs, seats and majorities.

Every range and chance here allows for the error that all polls share.
"""

import datetime as dt
from collections.abc import Iterator
from typing import Any, Literal, TypeAlias

from reporter.edition.figures import Band, Chance, Fact, Level

SEAT_COLUMNS = ("series", "name", "kind", "seats", "lower", "upper", "chance")

Verdict: TypeAlias = Literal["clear", "probable", "too-close", "probably-not", "clearly-not"]


class Odds(Fact):
    chance: Chance

    @property
    def rounded(self) -> int:
        """As readers are told it: to the nearest five, where 0 and 100 stand for nearly so."""
        return 5 * round(self.chance / 5)

    @property
    def verdict(self) -> Verdict:
        if self.rounded >= 90:
            return "clear" if self.rounded == 100 else "probable"
        if self.rounded <= 10:
            return "clearly-not" if self.rounded == 0 else "probably-not"
        return "too-close"


class SeatRange(Fact):
    """The count at the central estimate, and the 95% range."""

    seats: int
    lower: int
    upper: int


class Stake(Fact):
    """How a bloc would do if one party reached its threshold, and then if it failed to."""

    bloc: str
    seats: tuple[int, int]
    majority: tuple[Odds, Odds]

    @property
    def size(self) -> int:
        """How far apart the two chances are, as readers are told them."""
        return abs(self.majority[0].rounded - self.majority[1].rounded)


class Near(Fact):
    """What hangs on a party that is near its threshold, or has fallen under it."""

    # The share of the vote that would win half of the seats: with the party in, and then out.
    needed: tuple[float, float]
    stake: Stake | None  # of the bloc whose chance it changes most


class PartySeats(Fact):
    name: str
    threshold: float  # 0 where it faces none
    clears: Odds | None  # None where it faces none
    cleared: bool | None  # or won seats anyway, at the last election; None where that is not known
    near: Near | None
    seats: SeatRange | None  # None without a total
    last: int | None  # its seats at the last election


class Bloc(Fact):
    name: str
    parties: tuple[str, ...]  # those with an estimate
    level: Level  # exactly the sum of their levels, with the polls' own interval
    vote: Level  # the same, with the range for an election
    result: float | None  # at the last election
    trend: Band | None  # on the series' dates; only for a named bloc
    seats: SeatRange | None  # None without a total
    last: int | None
    majority: Odds | None
    chances: tuple[int, ...]  # of a majority, on the parliament's `dates`, as now estimated


class Parliament(Fact):
    """Of a series with `seats` or `blocs`. With blocs alone, it has no parties."""

    total: int | None
    majority: int | None
    method: str | None
    threshold: float  # for parties that have none of their own
    parties: tuple[PartySeats, ...]  # largest first, without the remainder
    # The tracker's blocs, in its order, or else the smallest combinations that could win.
    blocs: tuple[Bloc, ...]
    named: bool
    no_majority: Odds | None  # that none of the named blocs has one
    dates: tuple[dt.date, ...]
    election: dt.date | None  # the last one
    recounted: bool  # whether its seats come from the rule, since the tracker does not give them
    misplaced: int | None  # how many of its real seats the rule gets wrong
    weighted: bool = False  # whether votes are weighted to make up for that
    local: tuple[str, ...] = ()  # the parties that keep seats which they won under the threshold

    def rows(self, series: str) -> Iterator[dict[str, Any]]:
        """The table that `reporter seats --csv` prints."""
        entries = [
            *(
                (p.name, "party", p.seats, p.clears.chance if p.clears else 100)
                for p in self.parties
            ),
            *((b.name, "bloc", b.seats, b.majority and b.majority.chance) for b in self.blocs),
        ]
        for name, kind, won, chance in entries:
            seats = (won.seats, won.lower, won.upper) if won else (None, None, None)
            yield dict(zip(SEAT_COLUMNS, (series, name, kind, *seats, chance), strict=True))
