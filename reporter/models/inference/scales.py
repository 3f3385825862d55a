"""The posterior of the scales of walks that are fitted together, with all else summed out.

This is the density of the Stan and PyMC programs, integrated over their house effects.
tests/models/test_densities.py holds the three to each other.
"""

from functools import cached_property

import numpy as np

from reporter.models.settings import SCALES
from reporter.models.walks.gaussian import Gaussian, Regression
from reporter.models.walks.walk import Draws, Walk, centring_weights


class Scales:
    """The free scales as one vector `z`, in which the log of every scale is linear.

    It holds the shared volatilities from the newest back, each walk's own scales, and then the
    shared multiples of noise.
    """

    def __init__(self, walks: list[Walk], n_houses: int) -> None:
        self.regressions = [Regression(walk) for walk in walks]
        weights = centring_weights(walks, n_houses)
        self.n_houses = n_houses
        spreads = {name: getattr(walks[0].settings, name) for name in weights}
        n_periods, n_firms = (
            len(weights[name]) if spreads[name] else 0 for name in ("volatility", "firm_noise")
        )
        free = [
            (k, row, prior)
            for row, name in enumerate(SCALES)
            for k, walk in enumerate(walks)
            if (prior := getattr(walk.settings, name)).spread
        ]
        self.size = n_periods + len(free) + n_firms
        self.n_periods = n_periods
        self.priors = {n_periods + place: prior for place, (_, _, prior) in enumerate(free)}

        # `own` maps z to the logs of each walk's scales, and `shared` to those of the multiples.
        self.medians = np.log(
            [[getattr(w.settings, name).median for name in SCALES] for w in walks]
        )
        self.own = np.zeros((len(walks), len(SCALES), self.size))
        for place, (k, row, prior) in zip(self.priors, free, strict=True):
            self.own[k, row, place] = prior.spread
        places = {
            "firm_noise": np.arange(self.size - n_firms, self.size),
            "volatility": np.arange(n_periods)[::-1],
        }
        self.shared_precision = np.zeros((self.size, self.size))  # of the multiples' prior
        shared = []
        for name, weight in weights.items():
            shared.append(np.zeros((len(weight), self.size)))
            if spread := spreads[name]:
                own, identity = places[name], np.eye(len(weight))
                shared[-1][:, own] = spread * (identity - weight / weight.sum())
                centring = spread**2 * np.outer(weight, weight)
                self.shared_precision[np.ix_(own, own)] = identity + centring
        self.shared = np.vstack(shared)

    def values(self, z: np.ndarray) -> list[Draws]:
        """Each walk's scales, by sample if `z` has a column for each."""
        firm_noise, volatility = np.split(np.exp(self.shared @ z), [self.n_houses])
        shared = {"firm_noise": firm_noise, "volatility": volatility}
        return [
            shared | dict(zip(SCALES, np.exp(medians + (own @ z).T).T, strict=True))
            for medians, own in zip(self.medians, self.own, strict=True)
        ]


class Point:
    """The posterior at one value of the scales."""

    def __init__(self, scales: Scales, z: np.ndarray) -> None:
        self.scales, self.z = scales, z
        self.walks = [
            Gaussian(regression, values)
            for regression, values in zip(scales.regressions, scales.values(z), strict=True)
        ]
        # The prior's log density, slope and precision in each walk's own scales
        self._prior = np.zeros((3, scales.size))
        for place, prior in scales.priors.items():
            self._prior[:, place] = prior.log_density(z[place])

    @cached_property
    def log_density(self) -> float:
        prior = self._prior[0].sum() - self.z @ self.scales.shared_precision @ self.z / 2
        return float(prior + sum(walk.log_likelihood() for walk in self.walks))

    @cached_property
    def gradient(self) -> np.ndarray:
        scales, slopes = self.scales, np.array([walk.gradient for walk in self.walks])
        own, shared = np.split(slopes, [len(SCALES)], axis=1)
        likelihood = np.tensordot(own, scales.own) + shared.sum(axis=0) @ scales.shared
        return likelihood + self._prior[1] - scales.shared_precision @ self.z

    def precision(self) -> np.ndarray:
        """A positive definite estimate of minus the Hessian."""
        scales, n = self.scales, len(SCALES)
        precision = scales.shared_precision + np.diag(self._prior[2])
        among_shared = np.zeros((len(scales.shared),) * 2)
        for own, walk in zip(scales.own, self.walks, strict=True):
            information = walk.information()
            # Where the polls would have a scale smaller, the likelihood falls off exponentially in
            # its log. The average information misses that curvature.
            information[range(n), range(n)] += 2 * np.maximum(-walk.gradient[:n], 0)
            crossed = own.T @ (information[:n, n:] @ scales.shared)
            precision += own.T @ information[:n, :n] @ own + crossed + crossed.T
            among_shared += information[n:, n:]
        return precision + scales.shared.T @ among_shared @ scales.shared

    def latest(self) -> np.ndarray:
        """The mean and variance (rows) of each walk's latest level (columns)."""
        return np.array([walk.latest() for walk in self.walks]).T
