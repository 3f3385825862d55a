"""How hard NUTS works, and what a run of it gives back."""

import os
from typing import NamedTuple, Self

from reporter.models.walks.walk import Draws

CHAINS = 4
CORES = min(os.cpu_count() or 1, CHAINS)
START_RADIUS = 0.5  # chains start within this of zero, near which every parameter is centred


class Effort(NamedTuple):
    """The sampler's settings. Short trajectories do best, as the targets are nearly normal."""

    warmup: int = 250
    draws: int = 1000  # in each chain
    acceptance: float = 0.8
    depth: int = 4  # a trajectory has at most 2 ** depth steps

    def doubled(self) -> Self:
        """Twice the draws, by smaller steps along longer trajectories."""
        return type(self)(
            2 * self.warmup, 2 * self.draws, (1 + self.acceptance) / 2, self.depth + 2
        )


class Run(NamedTuple):
    draws: list[Draws]  # by walk, with the chains end to end
    divergences: int
    sampler: str
