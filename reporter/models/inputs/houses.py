"""House effects: which houses set the level, and the knots between which each effect drifts."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

DRIFT_DAYS = 300  # the time over which a house forgets where its effect had strayed to
KNOT_DAYS = 60  # the least time between a house's knots
MOST_KNOTS = 400  # for one walk; past this they are spread out, since they cost their square
TENURE_DAYS = 365  # of polling, after which a house can count fully in the core
_TENURE_PART = 0.6  # or this part of the longest record, in a short series
_TENURE_POWER = 4  # so that a house weighs little until it is near the end of that time
_THINNING, _MORE_THINNING = 0.05, 1.3  # the least gap between knots, over their age; its growth
_JITTER = 1e-6  # the variance left to the core's sum, so that the covariance has an inverse


def core_weights(house: np.ndarray, day: np.ndarray, established: int) -> np.ndarray:
    """By house, its weight in the level, which it earns with both polls and time.

    So a one-off firm leaves the level alone, and one that arrives with a flood of polls does not
    jolt it. `day` is in order.
    """
    counts = np.bincount(house)
    if established <= 1 or counts.max() == 1:
        return np.minimum(counts, 1.0)
    first, last = np.zeros((2, len(counts)))
    first[house[::-1]], last[house] = day[::-1], day
    record = last - first + 1
    tenure = np.minimum(record / min(TENURE_DAYS, _TENURE_PART * record.max()), 1)
    return np.clip((counts - 1) / (established - 1), 0, 1) * tenure**_TENURE_POWER


@dataclass(frozen=True)
class Knots:
    """Days on which a house's effect has a value of its own, house by house and in time order."""

    house: np.ndarray
    day: np.ndarray
    drifting: float  # the part of a house effect's variance that is not permanent

    def correlation(self, house: np.ndarray, day: np.ndarray) -> np.ndarray:
        """Between the effects of these houses on these days (rows) and the knots (columns)."""
        row, column = np.nonzero(house[:, None] == self.house)
        correlation = np.zeros((len(house), len(self.day)))
        correlation[row, column] = 1 - self._lost(day[row] - self.day[column])
        return correlation

    def _lost(self, days: np.ndarray) -> np.ndarray:
        """The correlation that a house's effect loses with itself, over this many days."""
        return self.drifting * (1 - np.exp(-np.abs(days) / DRIFT_DAYS))

    def interpolation_variance(self, house: np.ndarray, day: np.ndarray) -> np.ndarray:
        """The part of each poll's house variance that the straight line between knots misses."""
        before, after, along = self.locate(house, day)
        first, last = self.day[before], self.day[after]
        ends = (1 - along) * self._lost(day - first) + along * self._lost(day - last)
        return np.maximum(2 * (ends - along * (1 - along) * self._lost(last - first)), 0)

    def locate(self, house: np.ndarray, day: np.ndarray) -> tuple[np.ndarray, ...]:
        """The knots before and after each poll, or the nearest, and how far along it is."""
        # With the houses laid end to end on one line, one interpolation serves them all.
        apart = 10**6  # days, which is more than any series spans
        place = np.interp(
            house * apart + day, self.house * apart + self.day, np.arange(len(self.day))
        )
        first = np.searchsorted(self.house, house)
        last = np.maximum(np.searchsorted(self.house, house, side="right") - 1, first)
        place = np.clip(place, first, last)
        return np.floor(place).astype(int), np.ceil(place).astype(int), place % 1

    def weights(self, house: np.ndarray, day: np.ndarray) -> sparse.csr_array:
        """`locate` as a matrix, from knots (columns) to polls (rows)."""
        before, after, along = self.locate(house, day)
        places = np.tile(np.arange(len(house)), 2), np.concatenate([before, after])
        shape = len(house), len(self.day)
        return sparse.csr_array((np.concatenate([1 - along, along]), places), shape)


def place_knots(
    house: np.ndarray, day: np.ndarray, drifts: np.ndarray, drifting: float, n_walks: int
) -> Knots:
    """Put knots on each house's own poll days, counting back from its latest.

    They thin out in the distant past. A house that never `drifts` has just one.
    """
    polls = sorted(set(zip(house.tolist(), day.tolist(), drifts.tolist(), strict=True)))[::-1]
    ages, thinning = day.max() - np.array([when for _, when, _ in polls]), _THINNING
    while True:
        knots: list[tuple[int, int]] = []
        least_gaps = np.maximum(KNOT_DAYS, thinning * ages).tolist()
        for (each, when, moves), gap in zip(polls, least_gaps, strict=True):
            if not knots or knots[-1][0] != each or (moves and knots[-1][1] - when >= gap):
                knots.append((each, when))
        if n_walks * len(knots) ** 2 <= MOST_KNOTS**2 or thinning > 1:
            houses, days = np.array(knots[::-1]).T
            return Knots(houses, days, drifting)
        thinning *= _MORE_THINNING


@dataclass(frozen=True)
class HousePrior:
    """The prior of the effects at the knots, for a `house_sd` of 1, centred on the core.

    This is the one place where effects are centred: every draw from it sums to zero already.
    """

    knots: Knots
    core: np.ndarray  # weights on the knots, adding to 1
    # By knot: further variance in the permanent effect of a house that is far from all the others
    outlying: np.ndarray | float = 0.0

    def _uncentred(self, house: np.ndarray, day: np.ndarray) -> np.ndarray:
        own = house[:, None] == self.knots.house
        return self.knots.correlation(house, day) + own * self.outlying

    def _with_knots(self, house: np.ndarray, day: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The covariance of these centred effects with those at the knots, and their variance."""
        uncentred = self._uncentred(house, day)
        with_core = uncentred @ self.core
        of_core = self._core_with_knots @ self.core + _JITTER
        covariance = uncentred - with_core[:, None] - self._core_with_knots + of_core
        own = ((house[:, None] == self.knots.house) * self.outlying).max(axis=1)
        return covariance, 1 + own - 2 * with_core + of_core

    @cached_property
    def _core_with_knots(self) -> np.ndarray:
        return self.core @ self._uncentred(self.knots.house, self.knots.day)

    @cached_property
    def covariance(self) -> np.ndarray:
        return self._with_knots(self.knots.house, self.knots.day)[0]

    @cached_property
    def precision(self) -> np.ndarray:
        return np.linalg.inv(self.covariance)

    def extend(self, house: np.ndarray, day: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Weights on the knots for polls of any house and day, and the variance left over."""
        knots = self.knots
        weights = knots.weights(house, day).toarray()
        left = knots.interpolation_variance(house, day)
        outside = (house < 0) | (day > knots.day[knots.locate(house, day)[1]])
        covariance, variance = self._with_knots(house[outside], day[outside])
        weights[outside] = covariance @ self.precision
        left[outside] = np.maximum(variance - (weights[outside] * covariance).sum(axis=1), 0)
        return weights, left
