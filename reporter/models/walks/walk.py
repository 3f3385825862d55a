"""One latent walk: its readings, and what happens to it between them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from reporter.models.inputs.design import Design
from reporter.models.inputs.houses import HousePrior
from reporter.models.inputs.outliers import outlier_variance
from reporter.models.settings import CAMPAIGN_DAYS, LogNormal, Settings

PERIOD_DAYS = 60  # each period, counted back from the newest poll, has a volatility of its own
IGNORED = 1e10  # the extra variance of a reading that is left out
_LEAST_NOISE = 1e-4  # keeps the likelihood's arithmetic sound, wherever a sampler strays
_SAME_DAY = 1e-6  # a variance that stands in for zero, which has no inverse
# Roughly the information that one reading gives on the log of the noise, and of the step
_NOISE_INFORMATION, _STEP_INFORMATION = 2.0, 0.3

# Values by name, with the sample as their last axis if there are many: the `SCALES`, `firm_noise`
# by house, `volatility` by period, and the `coefficients` of a walk's `regressors`.
Draws = dict[str, np.ndarray]


def month_number(day: np.ndarray) -> np.ndarray:
    return day.astype("datetime64[D]").astype("datetime64[M]").astype(int)


def _no_trend(day: np.ndarray) -> np.ndarray:
    return np.zeros((len(day), 0))


class Intervals(NamedTuple):
    """What happens to a walk on the way to each of some days from the one before."""

    restart: np.ndarray  # whether it forgets its past
    elapsed: np.ndarray  # days or months, with a day of a campaign counted as several
    breaks: np.ndarray  # how many
    shock: np.ndarray  # known variance, such as the prior's at a restart
    period: np.ndarray

    def variance(self, scales: Draws) -> np.ndarray:
        """The variance gained, by day and by sample if there are many."""
        gained = ((scales["step"] * scales["volatility"]) ** 2)[self.period].T
        gained *= self.elapsed.astype(gained.dtype)
        gained += self.shock.astype(gained.dtype)
        jumps = np.flatnonzero(self.breaks)
        gained[..., jumps] += np.multiply.outer(scales["jump"] ** 2, self.breaks[jumps])
        return gained.T


@dataclass(frozen=True)
class Events:
    """The known events of a walk. Days are day numbers."""

    origin: int  # the day of the first prior
    # The prior mean and standard deviation at first, and from each day on which it restarts.
    start: tuple[float, float]
    restarts: dict[int, tuple[float, float]] = field(default_factory=dict)
    breaks: tuple[int, ...] = ()
    elections: tuple[int, ...] = ()
    shocks: dict[int, float] = field(default_factory=dict)  # variance gained on a day
    # Columns that are added to the walk, each times a standard normal coefficient.
    trend: Callable[[np.ndarray], np.ndarray] = _no_trend

    def stretch(self, day: np.ndarray) -> np.ndarray:
        """The number of restarts by each day."""
        return np.searchsorted(sorted(self.restarts), day, side="right")

    def prior(self, day: np.ndarray) -> np.ndarray:
        """The mean and standard deviation from which the walk last started, in two rows."""
        priors = [self.start, *(self.restarts[when] for when in sorted(self.restarts))]
        return np.array(priors)[self.stretch(day)].T


@dataclass(frozen=True)
class Walk:
    """Arrays have an entry for each reading, which is one poll's figure for this walk."""

    name: str
    settings: Settings
    events: Events
    house_prior: HousePrior
    entry: np.ndarray  # the reading's place in the design
    day: np.ndarray
    house: np.ndarray
    period: np.ndarray
    y: np.ndarray  # less the prior mean
    respondent: np.ndarray  # the variance of one respondent
    size: np.ndarray
    extra_variance: np.ndarray  # of an outlier, or of a reading that is left out
    interpolation_variance: np.ndarray  # the part of a house's variance that its knots miss
    regressors: sparse.csr_array  # columns: the knots, then the trend

    @property
    def n_knots(self) -> int:
        return len(self.house_prior.core)

    @cached_property
    def days(self) -> np.ndarray:
        """The days that have a reading."""
        return np.unique(self.day)

    @cached_property
    def slot(self) -> np.ndarray:
        """Each reading's place among `days`."""
        return np.searchsorted(self.days, self.day)

    @cached_property
    def by_day(self) -> sparse.csr_array:
        """The matrix that adds up each day's readings."""
        n = len(self.day)
        return sparse.csr_array((np.ones(n, np.float32), (self.slot, np.arange(n))))

    def intervals(self, day: np.ndarray) -> Intervals:
        """For days that are in order."""
        events = self.events
        stretch = events.stretch(day)
        restart = np.diff(stretch, prepend=-1) > 0
        began = np.minimum(np.array([events.origin, *sorted(events.restarts)])[stretch], day)
        last = np.where(restart, began, np.roll(day, 1))

        def since(amounts: dict[int, float]) -> np.ndarray:
            total = np.cumsum([0.0, *(amounts[when] for when in sorted(amounts))])
            passed = np.searchsorted(sorted(amounts), [last, day], side="right")
            return total[passed[1]] - total[passed[0]]

        elapsed = month_number(day) - month_number(last) if self.settings.monthly else day - last
        campaign = {when - back for when in events.elections for back in range(CAMPAIGN_DAYS)}
        return Intervals(
            restart=restart,
            elapsed=elapsed + since(dict.fromkeys(campaign, self.settings.campaign - 1)),
            breaks=since(dict.fromkeys(events.breaks, 1.0)),
            shock=since(events.shocks) + restart * events.prior(day)[1] ** 2 + _SAME_DAY,
            period=self.period[np.minimum(np.searchsorted(self.day, day), len(self.day) - 1)],
        )

    def scatter(self, scales: Draws) -> np.ndarray:
        """Each reading's variance about its house's line, by sample if there are many."""
        return poll_variance(scales, scales["firm_noise"][self.house], self.respondent, self.size)

    def noise(self, scales: Draws) -> np.ndarray:
        """Each reading's whole variance about the walk and its regressors."""
        noise = self.scatter(scales)
        missed = self.interpolation_variance.astype(noise.dtype)
        noise += np.multiply.outer(missed, scales["house_sd"] ** 2)
        return (noise.T + self.extra_variance.astype(noise.dtype)).T

    def level(self, day: np.ndarray, path: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
        """The level by (day, sample), from the path about its prior mean and the trend."""
        level = path + self.events.prior(day)[0, :, None].astype(path.dtype)
        if len(trend := coefficients[self.n_knots :]):
            level += self.events.trend(day).astype(path.dtype) @ trend
        return level

    def at_medians(self) -> Draws:
        """The scales that the priors expect."""
        priors = vars(self.settings).items()
        return {name: np.array(p.median) for name, p in priors if isinstance(p, LogNormal)} | {
            "firm_noise": np.ones(self.house.max() + 1),
            "volatility": np.ones(self.period.max() + 1),
        }


def poll_variance(
    scales: Draws, firm_noise: np.ndarray, respondent: np.ndarray, size: np.ndarray
) -> np.ndarray:
    """A beta-binomial poll's variance, which no size shrinks to zero, times its multiples."""
    binomial = (respondent / size).astype(firm_noise.dtype)
    excess = (respondent - binomial).astype(firm_noise.dtype)
    sampling = (np.multiply.outer(excess, 1 / (1 + scales["concentration"])).T + binomial).T
    return sampling * (scales["noise"] * firm_noise) ** 2


def centring_weights(walks: list[Walk], n_houses: int) -> Draws:
    """Weights under which the log multiples of noise, and of step, each sum to a standard normal.

    This soft sum-to-zero constraint holds their average over readings at 1, about as tightly as
    the polls could tell it, so that the overall noise and step are not traded against them.
    """
    house = np.concatenate([walk.house for walk in walks])
    period = np.concatenate([walk.period for walk in walks])
    return {
        "firm_noise": np.bincount(house, minlength=n_houses)
        * np.sqrt(_NOISE_INFORMATION / len(house)),
        "volatility": np.bincount(period) * np.sqrt(_STEP_INFORMATION / len(period)),
    }


def make_walk(
    name: str,
    design: Design,
    settings: Settings,
    events: Events,
    y: np.ndarray,
    respondent: np.ndarray,
) -> Walk:
    """A walk read by those entries of the design for which `y` is not NaN."""
    entry = np.flatnonzero(~np.isnan(y))
    day, polled = design.day[entry], design.polled[entry]
    if not events.breaks:
        settings = replace(settings, jump=LogNormal(settings.jump.median))
    periods = -((design.day[-1] - design.day) // PERIOD_DAYS)
    regressors, trend = design.knot_weights[entry], events.trend(day)
    if trend.size:
        regressors = sparse.hstack([regressors, sparse.csr_array(trend)], format="csr")
    walk = Walk(
        name=name,
        settings=settings,
        events=events,
        house_prior=design.centred_on_core if polled.all() else design.centred_on_elections,
        entry=entry,
        day=day,
        house=design.house[entry],
        period=np.unique(periods, return_inverse=True)[1][entry],
        y=y[entry] - events.prior(day)[0],
        # An election has next to no error.
        respondent=np.where(polled, respondent[entry], 1.0),
        size=design.size[entry],
        extra_variance=np.where(design.counted[entry], _LEAST_NOISE, IGNORED),
        interpolation_variance=design.interpolation_variance[entry],
        regressors=regressors,
    )
    if settings.screen_outliers:
        walk.extra_variance[polled] += _outliers(walk, polled)
    return walk


def _outliers(walk: Walk, polled: np.ndarray) -> np.ndarray:
    between, expected = walk.intervals(walk.day), walk.at_medians()
    moved = np.cumsum(between.variance(expected))
    stretch = np.cumsum(between.restart + between.breaks)
    sampling = walk.scatter(expected | {"noise": np.array(1.0)})
    columns = [column[polled] for column in (walk.y, sampling, moved, walk.house, stretch)]
    return outlier_variance(*columns, house_sd=walk.settings.house_sd.median)
