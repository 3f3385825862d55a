"""Counting seats in every draw of an election, beside those of the last real one."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from reporter.analysis.record import last_result
from reporter.backtest.shared_error import DRAWS, generator
from reporter.config import Series
from reporter.config.seats import Seats, recount
from reporter.edition.seats import SeatRange
from reporter.models import Fit

# A result that lists less of the vote than this may lack a party that won seats.
WHOLE_RESULT = 97


@dataclass(frozen=True)
class LastElection:
    date: dt.date | None = None
    result: Mapping[str, float] = field(default_factory=dict)
    seats: Mapping[str, int] = field(default_factory=dict)  # the real ones, or else the rule's
    counted: Mapping[str, int] = field(default_factory=dict)  # the rule's, beside real ones

    def seats_of(self, parties: Sequence[str]) -> int | None:
        return sum(self.seats.get(party, 0) for party in parties) if self.seats else None


def last_election(series: Series, day: dt.date) -> LastElection:
    if not (election := last_result(series, day)):
        return LastElection()
    result = election.result
    whole = sum(result.values()) >= WHOLE_RESULT or result.keys() >= set(series.question.named)
    if not (series.seats and series.seats.total and (whole or election.seats)):
        return LastElection(election.date, result)
    counted = recount(series, election)
    if election.seats:
        return LastElection(election.date, result, election.seats, counted)
    return LastElection(election.date, result, counted)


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
        assert rule.majority
        self.rule, self.majority = rule, rule.majority
        # Where districts favour some parties, a national count is unsure by as much as it was wrong
        # last time. Each draw weights the votes by a standard normal multiple of these log ratios.
        self._log_ratios = {
            party: np.log(last.seats[party] / counted)
            for party, counted in last.counted.items()
            if counted and last.seats.get(party)
        }
        self._multiples = generator(fit, "districts").standard_normal(DRAWS)
        self.means, self.central = means, rule.count(means)
        self.seats = self.apportion(votes)

    def apportion(self, votes: pd.DataFrame) -> pd.DataFrame:
        parties, shares = list(votes.columns), votes.to_numpy()
        log_ratios = [self._log_ratios.get(party, 0) for party in parties]
        weights = np.exp(np.outer(np.resize(self._multiples, len(votes)), log_ratios))
        weights *= self.rule.clears(shares, parties)
        return pd.DataFrame(self.rule.divide(shares * weights, parties), columns=parties)

    def wins(self, seats: pd.DataFrame, parties: Sequence[str]) -> np.ndarray:
        """Whether the parties together have a majority, in each draw."""
        return seats.filter(parties).to_numpy().sum(axis=1) >= self.majority

    def range(self, parties: Sequence[str]) -> SeatRange:
        middle = sum(self.central[party] for party in parties)
        total = self.seats[list(parties)].to_numpy().sum(axis=1)
        lower, upper = np.quantile(total, [0.025, 0.975], method="inverted_cdf")
        return SeatRange(seats=middle, lower=min(lower, middle), upper=max(upper, middle))
