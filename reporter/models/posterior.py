"""A model with its draws: the latent shares and house effects of all its walks together."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from reporter.models.engines.model import Model
from reporter.models.walks.paths import CHUNK, draw_levels
from reporter.models.walks.walk import Draws


def mean_and_interval(draws: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The mean and the two ends of the 95% interval on each date, from draws by (sample, date)."""
    # Sorting is many times faster than NumPy's quantile, which selects twice.
    ordered = np.sort(np.ascontiguousarray(draws.T))
    tail = round(0.025 * (len(draws) - 1))
    lower, upper = ordered[:, tail].astype(float), ordered[:, -1 - tail].astype(float)
    return ordered.mean(axis=1, dtype=float), lower, upper


@dataclass(frozen=True)
class Posterior:
    model: Model
    draws: list[Draws]  # by walk, in single precision

    @property
    def size(self) -> int:
        return len(self.draws[0]["step"])

    def thinned(self, most: int) -> Self:
        if most >= self.size:
            return self
        kept = np.arange(most) * self.size // most
        draws = [{name: v.take(kept, axis=-1) for name, v in own.items()} for own in self.draws]
        return type(self)(self.model, draws)

    @cached_property
    def means(self) -> list[Draws]:
        """By walk, the posterior mean of everything drawn."""
        return [{name: v.mean(axis=-1, dtype=float) for name, v in d.items()} for d in self.draws]

    def levels(self, day: np.ndarray) -> np.ndarray:
        """Draws by (walk, day, sample), for days in any order."""
        levels = np.empty((len(self.draws), len(day), self.size), np.float32)
        self._fill(levels, day, np.unique(day))
        return levels

    def _fill(self, levels: np.ndarray, day: np.ndarray, timeline: np.ndarray) -> None:
        wanted = slice(None) if np.array_equal(timeline, day) else np.searchsorted(timeline, day)
        for k, (walk, draws) in enumerate(zip(self.model.walks, self.draws, strict=True)):
            levels[k] = draw_levels(walk, draws, timeline, self.model.rng("path", k))[wanted]

    def shares(self, day: np.ndarray, timeline: np.ndarray | None = None) -> np.ndarray:
        """Draws of the latent shares by (answer, day, sample), for distinct days in order.

        Paths run through a `timeline` that holds these days. A day has the same draws whenever
        that is the same from the day on.
        """
        n_walks, n_answers = len(self.model.walks), len(self.model.answers)
        # Shares overwrite levels, since a long series' draws are most of a run's memory.
        values = np.empty((max(n_walks, n_answers), len(day), self.size), np.float32)
        self._fill(values, day, day if timeline is None else timeline)
        length = max(CHUNK // self.size, 1)
        for first in range(0, len(day), length):
            part = slice(first, first + length)
            values[:n_answers, part] = self.model.shares(values[:n_walks, part], day[part])
        return values[:n_answers]

    def house_effects(self, weights: np.ndarray) -> np.ndarray:
        """Draws by (answer, row, sample) of weighted means of the knots, in points."""
        by_walk = [
            # Taking off the core's sum removes only the trace of it that the prior leaves.
            (weights - walk.house_prior.core).astype("f4") @ draws["coefficients"][: walk.n_knots]
            for walk, draws in zip(self.model.walks, self.draws, strict=True)
        ]
        return np.tensordot(self.model.slopes.astype(np.float32), by_walk, 1)
