"""Whether a fit can be trusted, whichever way it was made."""

from dataclasses import dataclass
from math import nan
from typing import Literal

import numpy as np
import pandas as pd

# These two are the limits of Vehtari and others (2021), for four chains.
MOST_RHAT = 1.01
LEAST_ESS = 400
MOST_DIVERGENT = 0.001  # of all draws
MOST_LEVEL_ERROR = 0.1  # points
MOST_WIDTH_ERROR = 10.0  # per cent
_CONSTANT = 1e-4  # points: a quantity that varies less, such as a lone house's effect, has no R-hat


@dataclass(frozen=True)
class Diagnostics:
    method: Literal["fast", "nuts"]
    summary: pd.DataFrame  # a row for each learned scale
    problems: tuple[str, ...]
    # NUTS: the worst R-hat and the least bulk effective sample size among the scales, the house
    # effects and the latent shares
    rhat: float = nan
    ess: float = nan
    divergences: int = 0
    attempts: int = 1
    fell_back: bool = False  # it ran because the fast fit could not vouch for itself
    # The fast fit: its estimate of its own error, in the latest level and that interval's width
    level_error: float = nan
    width_error: float = nan

    @property
    def passed(self) -> bool:
        return not self.problems


def check_fast(
    scales: dict[str, np.ndarray], level_error: float, width_error: float
) -> Diagnostics:
    problems = []
    if not level_error < MOST_LEVEL_ERROR:
        problems.append(f"The latest level may be out by {level_error:.2f} points.")
    if not width_error < MOST_WIDTH_ERROR:
        problems.append(f"The latest interval's width may be out by {width_error:.0f}%.")
    return Diagnostics(
        "fast", _summary(scales), tuple(problems), level_error=level_error, width_error=width_error
    )


def check_nuts(scales: dict[str, np.ndarray], others: np.ndarray, divergences: int) -> Diagnostics:
    """Check scales by (chain, draw), and further quantities by (quantity, chain, draw)."""
    from arviz_stats.base import array_stats as arviz

    shown = np.array(list(scales.values())).reshape(-1, *others.shape[1:])
    varying = others[np.ptp(others, axis=(1, 2)) > _CONSTANT]
    every = np.concatenate([shown, varying]).astype(float)
    rhats, sizes = arviz.rhat(every), arviz.ess(every, method="bulk")
    rhat, ess = float(rhats.max()), float(sizes.min())

    problems = []
    if not rhat < MOST_RHAT:
        problems.append(f"The chains disagree: R-hat is {rhat:.3f}, and must be under {MOST_RHAT}.")
    if not ess >= LEAST_ESS:
        problems.append(f"There are only {ess:.0f} effective draws, and {LEAST_ESS} are needed.")
    if divergences > MOST_DIVERGENT * every[0].size:
        problems.append(f"{divergences} of {every[0].size} draws diverged.")

    summary = _summary(scales).assign(
        ess_bulk=sizes[: len(shown)],
        ess_tail=[float(arviz.ess(x, method="tail", prob=(0.05, 0.95))) for x in shown],
        r_hat=rhats[: len(shown)],
    )
    return Diagnostics("nuts", summary, tuple(problems), rhat, ess, divergences)


def _summary(scales: dict[str, np.ndarray]) -> pd.DataFrame:
    """ArviZ's own summary is not used, since loading it takes longer than most fast fits."""
    rows = [(x.mean(), x.std(), *np.quantile(x, [0.025, 0.975])) for x in scales.values()]
    return pd.DataFrame(rows, list(scales), ["mean", "sd", "lower", "upper"], dtype=float)
