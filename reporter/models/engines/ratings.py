"""Ratings of a person: a walk in each term for approval, and one for "no answer"."""

from dataclasses import replace
from typing import Any, Literal

import numpy as np

from reporter.models.engines.model import Model
from reporter.models.inputs.selection import asks_for_nuts, day_number, terms_of
from reporter.models.links import ARCSINE
from reporter.models.settings import LogNormal, Settings
from reporter.models.walks.walk import Events, Walk, make_walk

_FADE_DAYS = np.array([180.0, 900.0])  # days over which the effects of time in office fade
_TREND_SD = 6.0  # of the baseline, and of each effect of time in office
_DAILY_FOR = 400  # estimates are daily for this many days back, and weekly before
# "No answer" depends far more on who asks, and how, than on when.
_NO_ANSWER: dict[str, Any] = {
    "volatility": 0.4,
    "step": LogNormal(0.13),
    "noise": LogNormal(1.3, 0.25),
    "house_sd": LogNormal(5.0, 0.5),
}


class Ratings(Model):
    link = ARCSINE
    defaults = Settings(
        step=LogNormal(0.3, 0.7),
        house_sd=LogNormal(3.0, 0.5),
        jump=LogNormal(3.0, 0.6),
        firm_noise=0.1,
        volatility=0.6,
        campaign=1.0,
        start_sd=10.0,
    )

    @property
    def program(self) -> Literal["stan", "pymc"]:
        """PyMC takes some twenty seconds to load and compile, so it runs only when asked for."""
        return "pymc" if asks_for_nuts(self.series) else "stan"

    def build(self) -> None:
        day = self.design.day
        terms = terms_of(self.series, self.rows)
        self.names = np.array([term.leader for term in terms])
        self.starts = day_number([term.start for term in terms])
        # Whether each term has a poll, and the day of its first, or else of its start
        first = np.searchsorted(day, self.starts)
        self.has_polls = first < np.append(first[1:], len(day))
        self.first_days = np.where(
            self.has_polls, day[np.minimum(first, len(day) - 1)], self.starts
        )
        # Someone's first poll is not the day when they took office, unless they followed another.
        self.in_office = bool(self.series.terms) or len(terms) > 1

        # Disapproval is what is left. It mirrors approval, while "no answer" keeps its own pace.
        given = self.design.shares
        shares = {self.series.answers[0]: given[:, 0]}
        if not np.isnan(given[:, 1:]).all():
            shares["no answer"] = np.maximum(100 - given.sum(axis=1), 0)
        self.answers = list(self.series.answers[: len(shares)])
        self.walks = [self.walk(k, name, share) for k, (name, share) in enumerate(shares.items())]
        slopes = [self.link.slope(np.nanmean(share)) for share in shares.values()]
        self.slopes = np.array([[1, 0], [-1, -1]])[: len(slopes), : len(slopes)] * slopes

    def walk(self, number: int, name: str, share: np.ndarray) -> Walk:
        settings = replace(self.settings, **_NO_ANSWER) if number else self.settings
        y = self.link.forward(share)
        events = self.by_term(float(np.nanmean(y)))
        return make_walk(name, self.design, settings, events, y, self.link.variance(share))

    def by_term(self, mean: float) -> Events:
        """The events of a walk that starts afresh about `mean` in each term."""
        prior = mean, self.settings.start_sd
        restarts = {int(start): prior for start in self.starts}
        return Events(int(self.design.day[0]), prior, restarts, self.break_days, trend=self.trend)

    def groups(self) -> list[list[Walk]]:
        return [[walk] for walk in self.walks]

    def term(self, day: np.ndarray) -> np.ndarray:
        return np.maximum(np.searchsorted(self.starts, day, side="right") - 1, 0)

    @property
    def clock_starts(self) -> np.ndarray:
        """The days from which each term's time in office is counted."""
        return self.starts

    def trend(self, day: np.ndarray) -> np.ndarray:
        """A baseline, and then the effect of time in office that all terms share, centred."""

        def fades(days: np.ndarray) -> np.ndarray:
            return np.exp(-(days - self.clock_starts[self.term(days)])[:, None] / _FADE_DAYS)

        columns = [np.ones(len(day))]
        if self.in_office:
            columns.append(fades(day) - fades(self.design.day).mean(axis=0))
        return _TREND_SD * np.column_stack(columns)

    def grid(self) -> np.ndarray:
        day = super().grid()
        term = self.term(day)
        keep = self.dated(day) | (np.diff(term, append=-1) != 0)
        return day[keep & self.has_polls[term] & (day >= self.first_days[term])]

    def dated(self, day: np.ndarray) -> np.ndarray:
        """Which of all the series' days get an estimate, besides the last of each term."""
        age = day[-1] - day
        keep = (age < _DAILY_FOR) | (age % 7 == 0) | np.isin(day, self.first_days)
        return keep | np.isin(day, self.break_days) | np.isin(day + 1, self.break_days)

    def respondent(self, walk: int, level: np.ndarray) -> np.ndarray:
        return self.link.variance(self.link.back(level))

    def leaders(self, day: np.ndarray) -> np.ndarray:
        return self.names[self.term(day)]

    def shares(self, levels: np.ndarray, day: np.ndarray) -> np.ndarray:
        shares = self.link.back(levels)
        if len(self.answers) == 2:
            shares[1] = np.maximum(100 - shares[0] - shares[1], 0)
        # A leader has no estimate for a question until it has been asked about them.
        for k, walk in enumerate(self.walks):
            shares[k:, ~np.isin(self.term(day), self.term(walk.day))] = np.nan
        return shares
