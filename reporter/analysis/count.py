"""Counting seats in every draw of an election, beside those of the last real one."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from reporter.analysis.record import last_result
from reporter.backtest.shared_error import DRAWS
from reporter.config import Series
from reporter.config.seats import Seats, misplaced, recount
from reporter.edition.seats import SeatRange
from reporter.models import Fit

# A result that lists less of the vote than this may lack a party that won seats.
WHOLE_RESULT = 97
# Rounding or an overhang can misplace up to this part of the seats. Any more comes from the
# districts, and will happen again.
INCIDENTAL = 0.02


@dataclass(frozen=True)
class LastElection:
    date: dt.date | None = None
    result: Mapping[str, float] = field(default_factory=dict)
    seats: Mapping[str, int] = field(default_factory=dict)  # the real ones, or else the rule's
    counted: Mapping[str, int] = field(default_factory=dict)  # the rule's, beside real ones
    local: Mapping[str, int] = field(default_factory=dict)  # won in districts, under the threshold

    @property
    def misplaced(self) -> int | None:
        return misplaced(self.counted, self.seats) if self.counted else None

    def seats_of(self, parties: Sequence[str]) -> int | None:
        return sum(self.seats.get(party, 0) for party in parties) if self.seats else None


def last_election(series: Series, day: dt.date) -> LastElection:
    if not (election := last_result(series, day)):
        return LastElection()
    result, rule = election.result, series.seats
    whole = sum(result.values()) >= WHOLE_RESULT or result.keys() >= set(series.question.named)
    if not (rule and rule.total and (whole or election.seats)):
        return LastElection(election.date, result)
    if not election.seats:
        return LastElection(election.date, result, recount(series, election))
    local = {
        party: seats
        for party in series.question.named
        if (seats := election.seats.get(party)) and 0 < result[party] < rule.threshold_of(party)
    }
    rest = series.model_copy(update={"seats": _without(rule, sum(local.values()))})
    counted = recount(rest, election) | local
    return LastElection(election.date, result, election.seats, counted, local)


def _without(rule: Seats, seats: int) -> Seats:
    """The rule for the rest of the house, once some seats are taken."""
    assert rule.total
    return rule.model_copy(update={"total": rule.total - seats})


class Count:
    """The seats of each draw of `votes`, which holds the parties' shares by (sample, party)."""

    def __init__(
        self,
        fit: Fit,
        rule: Seats,
        votes: pd.DataFrame,
        means: Mapping[str, float],
        last: LastElection,
    ) -> None:
        assert rule.total and rule.majority
        self.rule, self.majority, self._last = rule, rule.majority, last
        # Each party's votes are weighted by a power of its real seats over its counted ones.
        self._ratios = {
            party: last.seats[party] / counted
            for party, counted in last.counted.items()
            if counted and last.seats.get(party)
        }
        # Where districts favour some parties, the power is about 1, so that the same votes would
        # win the same seats again. Elsewhere it is about 0, and only widens the ranges.
        self.weighted = (last.misplaced or 0) > INCIDENTAL * rule.total
        self._power, spread = (1, 0.5) if self.weighted else (0, 1)
        self._powers = fit.rng("districts").normal(self._power, spread, DRAWS)
        self.means, self.central = means, self.at_centre(means)
        self.seats = self.apportion(votes)

    def at_centre(self, shares: Mapping[str, float]) -> dict[str, int]:
        """The seats of one election, with no allowance for error."""
        return self._divide(pd.DataFrame([shares]), np.array([self._power])).iloc[0].to_dict()

    def apportion(self, votes: pd.DataFrame) -> pd.DataFrame:
        return self._divide(votes, np.resize(self._powers, len(votes)))

    def _divide(self, votes: pd.DataFrame, powers: np.ndarray) -> pd.DataFrame:
        parties, shares = list(votes.columns), votes.to_numpy()
        ratios = np.array([self._ratios.get(party, 1.0) for party in parties])
        clears = self.rule.clears(shares, parties)
        weighted = np.where(clears, shares, 0) * ratios ** powers[:, None]
        seats = np.where(clears, 0, self._local_seats(votes))
        taken = seats.sum(axis=1)
        for number in np.unique(taken).tolist():
            rows = taken == number
            seats[rows] += _without(self.rule, number).divide(weighted[rows], parties)
        return pd.DataFrame(seats, columns=parties)

    def _local_seats(self, votes: pd.DataFrame) -> np.ndarray:
        """Seats won under the threshold last time are kept, so far as the vote has held up."""
        kept = pd.DataFrame(0, votes.index, votes.columns)
        for party in kept.columns.intersection(list(self._last.local)):
            held_up = (votes[party].fillna(0) / self._last.result[party]).clip(upper=1)
            kept[party] = (self._last.local[party] * held_up).round().astype(int)
        return kept.to_numpy()

    def wins(self, seats: pd.DataFrame, parties: Sequence[str]) -> np.ndarray:
        """Whether the parties together have a majority, in each draw."""
        return seats.filter(parties).to_numpy().sum(axis=1) >= self.majority

    def range(self, parties: Sequence[str]) -> SeatRange:
        middle = sum(self.central[party] for party in parties)
        total = self.seats[list(parties)].to_numpy().sum(axis=1)
        lower, upper = np.quantile(total, [0.025, 0.975], method="inverted_cdf")
        return SeatRange(seats=middle, lower=min(lower, middle), upper=max(upper, middle))
