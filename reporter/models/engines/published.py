"""The `published` preset: each engine as its article has it. docs/methods.md lists what differs."""

from dataclasses import replace

import numpy as np
import pandas as pd

from reporter.config.series import Prior
from reporter.models.engines.model import FIRST_POLLS, POINTS_PER_LOGIT, Model
from reporter.models.engines.ratings import Ratings
from reporter.models.engines.shares import Shares
from reporter.models.engines.sides import Sides
from reporter.models.inputs.selection import day_number
from reporter.models.links import LINEAR, LOGIT
from reporter.models.settings import LogNormal, Settings
from reporter.models.walks.walk import Events, Walk, make_walk, month_number

LEAST_CONCENTRATION = 10
_USUAL_CONCENTRATION = 160  # where the popularity article's prior leaves it
_MONTHS_AHEAD = 2  # for which a backtest may ask
_SIDE_SD = 3.33  # of the two-party article's priors
_EFFECT_SD = POINTS_PER_LOGIT * 0.15  # of the articles' effects on the logit scale

# What the three have in common: nothing drifts, and no noise is learned.
_COMMON = Settings(
    noise=LogNormal(1.0),
    drifting=0.0,
    firm_noise=0.0,
    volatility=0.0,
    campaign=1.0,
    concentration=LogNormal(1e12),  # which is binomial
    restart_at_breaks=True,
    screen_outliers=False,
    established=1,
)


class HalfNormal(LogNormal):
    """A scale that is half-normal, with `median` as its standard deviation and a spread of 1."""

    def log_density(self, z: float) -> tuple[float, float, float]:
        square = float(np.exp(2 * z))
        return z - square / 2, 1 - square, 2 * square


class ShiftedExponential(LogNormal):
    """A concentration that is its least plus Exponential(1). The search starts from `median`."""

    def log_density(self, z: float) -> tuple[float, float, float]:
        value = self.median * float(np.exp(z))
        return z - value, 1 - value, value


def _restarting(
    model: Model, start: tuple[float, float], restarts: dict[int, tuple[float, float]]
) -> Events:
    """The events of a vote, which starts with the series and forgets its past at each break."""
    first = model.design.day[0]
    origin = int(min(first, day_number(model.series.start)) if model.series.start else first)
    return Events(origin, start, {day: prior for day, prior in restarts.items() if day >= origin})


class PublishedSides(Sides):
    link = LINEAR

    def choose_settings(self) -> Settings:
        first = self.series.first_prior
        return replace(
            _COMMON,
            step=LogNormal(0.15),
            house_sd=LogNormal(2.5),
            start_sd=first.sd if first else _SIDE_SD,
            pseudo_sample=1000,
        )

    def side(self) -> str:
        """The article's priors are for the second side."""
        return self.series.answers[1]

    def events(self, y: np.ndarray, shocks: dict[int, float] | None = None) -> Events:
        def prior(given: Prior | None, day: int) -> tuple[float, float]:
            """As given, or else about the first polls from this day, or the last before it."""
            if given:
                return given.mean - 50, given.sd
            later = y[self.design.day >= day][:FIRST_POLLS]
            return float((later if len(later) else y[-FIRST_POLLS:]).mean()), _SIDE_SD

        restarts = {day: prior(self.series.break_prior, day) for day in self.break_days}
        return _restarting(self, prior(self.series.first_prior, self.design.day[0]), restarts)


class PublishedShares(Shares):
    def choose_settings(self) -> Settings:
        return replace(
            _COMMON,
            step=LogNormal(POINTS_PER_LOGIT * 0.009),
            house_sd=LogNormal(1.5),
            start_sd=_EFFECT_SD,
            pseudo_sample=1000,
        )

    def build_walks(self) -> np.ndarray:
        """The article's named parties walk apart, but multinomial errors are correlated.

        Along the principal axes of that covariance both are independent, so those are the walks.
        """
        design, field = self.design, self.field
        self.centre = field.shares.mean(axis=0)
        multinomial = 100 * np.diag(self.centre) - np.outer(self.centre, self.centre)
        self.variances, self.directions = np.linalg.eigh(multinomial)
        y = (field.shares - self.centre) @ self.directions
        guessed = field.guess_variance @ self.directions**2
        respondent = np.maximum(self.variances + guessed * design.size[:, None], 1)
        prior = 0.0, self.settings.start_sd
        events = _restarting(self, prior, dict.fromkeys(self.break_days, prior))
        events = replace(events, shocks=field.changes)
        self.walks = [
            make_walk(f"axis {k + 1}", design, self.settings, events, y[:, k], respondent[:, k])
            for k in range(len(self.named))
        ]
        return np.vstack([self.directions, -self.directions.sum(axis=0)])

    def respondent(self, walk: int, level: np.ndarray) -> np.ndarray:
        return np.full(len(level), self.variances[walk])

    def parts_of(self, levels: np.ndarray, standing: np.ndarray) -> np.ndarray:
        named = self.centre[:, None, None] + np.tensordot(self.directions, levels, 1)
        shares = np.maximum(np.concatenate([named, 100 - named.sum(axis=0, keepdims=True)]), 0)
        return (100 * shares / shares.sum(axis=0)).astype(levels.dtype)


class PublishedRatings(Ratings):
    link = LOGIT
    defaults = replace(
        _COMMON,
        step=HalfNormal(POINTS_PER_LOGIT * 0.2, 1.0),
        house_sd=LogNormal(_EFFECT_SD),
        start_sd=_EFFECT_SD,
        jump=LogNormal(15.0),
        concentration=ShiftedExponential(_USUAL_CONCENTRATION, 1.0),
        monthly=True,
    )

    def walk(self, number: int, name: str, share: np.ndarray) -> Walk:
        design, y = self.design, self.link.forward(share)
        # A variance taken from a poll's own figure would skew it, so month and house means serve.
        readings = pd.Series(y)
        month = [self.term(design.day), month_number(design.day)]
        level = readings.groupby(month).transform("mean")
        expected = (level + (readings - level).groupby(design.house).transform("mean")).to_numpy()
        respondent = self.link.variance(self.link.back(expected))
        # The logit of a beta-binomial poll errs away from 50%, by half its variance at most.
        y -= np.tanh(y / 50) * respondent * (1 / design.size + 1 / _USUAL_CONCENTRATION) / 50
        return make_walk(name, design, self.settings, self.by_term(0.0), y, respondent)

    @property
    def clock_starts(self) -> np.ndarray:
        return self.first_days

    def _months_in_office(self, day: np.ndarray) -> np.ndarray:
        """Calendar months since the term's first poll, whether or not each was polled."""
        return month_number(day) - month_number(self.clock_starts[self.term(day)])

    def trend(self, day: np.ndarray) -> np.ndarray:
        """A baseline, and an effect for each month of a term, with room to predict ahead."""
        n_months = self._months_in_office(self.design.day).max() + 1 + _MONTHS_AHEAD
        month = self._months_in_office(day)[:, None] == np.arange(n_months)
        return np.column_stack([np.full(len(day), POINTS_PER_LOGIT), _EFFECT_SD * month])

    def dated(self, day: np.ndarray) -> np.ndarray:
        return np.diff(month_number(day), append=-1) != 0
