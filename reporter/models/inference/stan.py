"""Sampling the Stan program: through cmdstanpy where CmdStan is installed, else on stanli."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from reporter.models.inference import cmdstan
from reporter.models.inference.effort import CHAINS, CORES, START_RADIUS, Effort, Run
from reporter.models.inference.program_data import Data, basis_data, reading_data, shared_data
from reporter.models.walks.walk import Walk
from reporter.paths import asset

_OWN_SCALES = ("step", "noise", "house_sd", "jump")


def sample(walks: list[Walk], n_houses: int, effort: Effort, seed: int) -> Run:
    """Sample a group of walks together."""
    runner = cmdstan.run if cmdstan.find() else _run_embedded
    variable, divergences, sampler = runner(stan_data(walks, n_houses), effort, seed)
    size = CHAINS * effort.draws

    def draws(name: str) -> np.ndarray:
        return variable(name).reshape(size, -1).T

    shared = {name: draws(name) for name in ("firm_noise", "volatility")}
    shared["concentration"] = np.full(size, walks[0].settings.concentration.median)
    own = {name: draws(name) for name in _OWN_SCALES}
    own["coefficients"] = draws("coefficients").reshape(len(walks), -1, size)
    by_walk = [shared | {name: v[k] for name, v in own.items()} for k in range(len(walks))]
    return Run(by_walk, divergences, sampler)


def stan_data(walks: list[Walk], n_houses: int) -> Data:
    """The walks laid end to end, as stan/walks.stan describes."""
    n_knots, n_coefficients = walks[0].n_knots, walks[0].regressors.shape[1]
    shared, bases = shared_data(walks, n_houses), basis_data(walks, n_houses)
    readings = [reading_data(walk) for walk in walks]
    for k, own in enumerate(readings):
        own["before"] += k * n_coefficients
        own["after"] += k * n_coefficients
        own["walk"] = np.full(len(own["y"]), k)
    joined = {name: np.concatenate([own[name] for own in readings]) for name in readings[0]}
    return {
        # Whole numbers are indices, which Stan counts from 1.
        **{name: array + (array.dtype.kind == "i") for name, array in joined.items()},
        **{name: np.stack([own[name] for own in bases]) for name in bases[0]},
        **shared,
        "n_readings": len(joined["y"]),
        "n_walks": len(walks),
        "n_houses": n_houses,
        "n_periods": len(shared["volatility_weights"]),
        "n_knots": n_knots,
        "n_trends": n_coefficients - n_knots,
    }


@functools.cache
def _translated() -> str:
    import stanli

    source = asset("stan", cmdstan.PROGRAM).read_text("utf-8")
    return stanli.stan_to_mir(source, include_paths=[asset("stan")])


def embedded(data: Data) -> Any:
    """The program with its data, on stanli."""
    import stanli

    return stanli.Model(mir=_translated(), data=data)


def _run_embedded(
    data: Data, effort: Effort, seed: int
) -> tuple[Callable[[str], np.ndarray], int, str]:
    import stanli

    fit = embedded(data).sample(
        chains=CHAINS,
        # A lone chain runs on the caller's thread, and crashes unless that is the main one.
        parallel_chains=max(CORES, 2),
        warmup=effort.warmup,
        samples=effort.draws,
        delta=effort.acceptance,
        max_depth=effort.depth,
        init_radius=START_RADIUS,
        seed=seed,
        refresh=0,
    )
    return fit.draws, int(fit.divergences.sum()), f"stanli {stanli.__version__}"
