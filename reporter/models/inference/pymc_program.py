"""The popularity model's PyMC program, for one walk. docs/methods.md has the equations.

Its data are symbols, named as in stan/walks.stan, so one compiled program serves every series.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from reporter.models.engines.published import LEAST_CONCENTRATION, HalfNormal, ShiftedExponential
from reporter.models.inference import pymc_runner
from reporter.models.inference.effort import Effort, Run
from reporter.models.inference.program_data import Data, basis_data, reading_data, shared_data
from reporter.models.inference.pymc_runner import Compiled, Program, pm, pt
from reporter.models.inference.pymc_walk import walk_logp
from reporter.models.settings import SCALES, LogNormal
from reporter.models.walks.walk import Walk

_INDICES = ("house", "period", "before", "after")
_VECTORS = (
    "y", "respondent", "sample_size", "extra_variance", "interpolation_variance", "elapsed",
    "breaks", "shock", "restart", "along", "basis_precision", "basis_information",
    "firm_noise_weights", "volatility_weights",
)  # fmt: skip
_MATRICES = ("trend_columns", "basis")
_SCALARS = ("firm_noise_spread", "volatility_spread")
# A scale under each family of prior, from its name and the prior's two numbers
_FAMILIES: dict[type, Callable[..., Any]] = {
    LogNormal: lambda name, median, spread: median * pt.exp(spread * pm.Normal(f"{name}_z")),
    HalfNormal: lambda name, sd, _: sd * pm.HalfNormal(f"{name}_z"),
    ShiftedExponential: lambda name, *_: LEAST_CONCENTRATION + pm.Exponential(f"{name}_z", 1),
}
_compiled: dict[tuple[type, ...], Compiled] = {}


def program(families: tuple[type, ...]) -> Program:
    """`families` are those of the priors of the `SCALES`."""
    data = {name: pt.lvector(name) for name in _INDICES}
    data |= {name: pt.dvector(name) for name in (*_VECTORS, *(f"{s}_prior" for s in SCALES))}
    data |= {name: pt.dmatrix(name) for name in _MATRICES}
    data |= {name: pt.dscalar(name) for name in _SCALARS}

    def multiples(name: str) -> Any:
        weights = data[f"{name}_weights"]
        logs = data[f"{name}_spread"] * pm.Normal(f"{name}_z", size=weights.size)
        total = (weights * logs).sum()
        pm.Potential(f"{name}_centred", -0.5 * total**2)
        return pt.exp(logs - total / weights.sum())

    with pm.Model(check_bounds=False) as model:
        scales = {
            name: _FAMILIES[family](name, data[f"{name}_prior"][0], data[f"{name}_prior"][1])
            for name, family in zip(SCALES, families, strict=True)
        }
        step, noise, house_sd, jump, concentration = scales.values()
        firm_noise, volatility = multiples("firm_noise"), multiples("volatility")
        # The baseline, and the effect of time in office
        trend = pm.Normal("trend", size=data["trend_columns"].shape[1])

        # House effects, sampled as in stan/walks.stan
        width = 1 / pt.sqrt(data["basis_precision"] + house_sd**-2)
        amount = width * (
            pm.Flat("basis_z", size=data["basis_precision"].size)
            + width * data["basis_information"]
        )
        prior = pm.logp(pm.Normal.dist(0, house_sd), amount)
        pm.Potential("house_effects", (prior + pt.log(width)).sum())
        # Products are summed, since `dot` is slower to compile and makes numba warn.
        knots, along = (data["basis"] * amount).sum(axis=1), data["along"]
        lean = (1 - along) * knots[data["before"]] + along * knots[data["after"]]

        size = data["sample_size"]
        sampling = data["respondent"] * (size + concentration) / (size * (1 + concentration))
        scatter = ((noise * firm_noise) ** 2)[data["house"]] * sampling
        moves = ((step * volatility) ** 2)[data["period"]] * data["elapsed"]
        polls = walk_logp(
            data["y"] - lean - (data["trend_columns"] * trend).sum(axis=1),
            scatter + house_sd**2 * data["interpolation_variance"] + data["extra_variance"],
            moves + jump**2 * data["breaks"] + data["shock"],
            data["restart"],
        )
        pm.Potential("polls", polls)

    kept = {"volatility": volatility, "firm_noise": firm_noise, "knots": knots, "trend": trend}
    return Program(model, data, scales | kept)


def pymc_data(walk: Walk, n_houses: int) -> Data:
    return shared_data([walk], n_houses) | reading_data(walk) | basis_data([walk], n_houses)[0]


def sample(walks: list[Walk], n_houses: int, effort: Effort, seed: int) -> Run:
    """Sample a group of walks, which for a rating is just one."""
    (walk,) = walks
    data = pymc_data(walk, n_houses)
    families = tuple(type(getattr(walk.settings, name)) for name in SCALES)
    if families not in _compiled:
        _compiled[families] = pymc_runner.compile_program(program(families), data)
    draws, divergences = _compiled[families].sample(data, effort, seed)
    draws["coefficients"] = np.vstack([draws.pop("knots"), draws.pop("trend")])
    return Run([draws], divergences, pymc_runner.SAMPLER)
