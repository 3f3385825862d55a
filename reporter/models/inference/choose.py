"""Which way a model is fitted, and how the result is checked."""

from contextlib import suppress
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from reporter.models import cache
from reporter.models.engines.model import Model
from reporter.models.inference import cmdstan, fast, stan
from reporter.models.inference.diagnostics import Diagnostics, check_fast, check_nuts
from reporter.models.inference.effort import CHAINS, Effort, Run
from reporter.models.inputs.selection import asks_for_nuts
from reporter.models.posterior import Posterior
from reporter.models.settings import SCALES
from reporter.models.walks.walk import Draws

# Why a fit is made: to publish, to compare with one that is published, or as one of many backtests
Purpose = Literal["publish", "compare", "backtest"]

SMALL = 20  # a published fit of fewer polls is sampled by NUTS
# Where one house has nearly all the polls, its drift is hard to tell from opinion's. That gives the
# scales a shape that no normal has, and can put the fast fit's level half a point out.
SMALL_FOR_ONE_HOUSE, NEARLY_ALL = 200, 0.8
EFFORT = Effort()
MOST_DRAWS, LEAST_DRAWS = 4096, 1024
_MOST_VALUES = 3e7  # in any one array of draws, past which a series keeps fewer of them
_ARRAYS_BY_READING = 3  # which are held at once while a path is drawn
_CHECKED_DAYS = _CHECKED_HOUSES = 12


class _Budget(NamedTuple):
    """How many values of the scales the fast fit takes. A long series pins them, so needs few."""

    work: float  # values, times polled days, times knots
    least: int
    most: int


_FIT_BUDGET, _REFIT_BUDGET = _Budget(2e7, 32, 128), _Budget(2e6, 4, 16)


class Inference(NamedTuple):
    posterior: Posterior
    scales: dict[str, np.ndarray]  # those that are learned, by (walk, sample), before any thinning
    diagnostics: Diagnostics
    sampler: str


def infer(model: Model, purpose: Purpose) -> Inference:
    """Fit the fast way where that is sound. NUTS also runs wherever it cannot vouch for itself."""
    published = purpose == "publish"
    n_draws = _n_draws(model) if published else LEAST_DRAWS
    if _needs_nuts(model, purpose):
        return by_nuts(model, n_draws, EFFORT)
    # The approximation may reach scales too extreme to compute with.
    with suppress(np.linalg.LinAlgError):
        result = _fast(model, _FIT_BUDGET if published else _REFIT_BUDGET, n_draws)
        if result.diagnostics.passed:
            return result
    result = by_nuts(model, n_draws, EFFORT)
    return result._replace(diagnostics=replace(result.diagnostics, fell_back=True))


def _needs_nuts(model: Model, purpose: Purpose) -> bool:
    design = model.design
    by_house = np.bincount(design.house[design.polled & design.counted])
    n_polls = by_house.sum()
    if purpose == "publish" and (n_polls < SMALL or asks_for_nuts(model.series)):
        return True
    # A comparison would report the fast fit's error as the effect of a poll.
    one_house = by_house.max() >= NEARLY_ALL * n_polls and n_polls < SMALL_FOR_ONE_HOUSE
    return one_house and purpose != "backtest"


def _power_of_two(wanted: float, least: int, most: int) -> int:
    return int(np.clip(2 ** np.round(np.log2(wanted)), least, most))


def _n_draws(model: Model) -> int:
    values = max(len(model.days) * len(model.answers), _ARRAYS_BY_READING * len(model.design.day))
    return _power_of_two(_MOST_VALUES / values, LEAST_DRAWS, MOST_DRAWS)


def _fast(model: Model, budget: _Budget, n_draws: int) -> Inference:
    work = sum(len(walk.days) * walk.n_knots for walk in model.walks)
    n_points = _power_of_two(budget.work / work, budget.least, budget.most)
    found = [
        fast.approximate(walks, model.design.n_houses, n_points, n_draws, model.rng("scales", k))
        for k, walks in enumerate(model.groups())
    ]
    posterior = _posterior(model, [draws for group in found for draws in group.draws])
    errors = np.max([(group.level_error, group.width_error) for group in found], axis=0).tolist()
    scales = _learned(posterior)
    return Inference(posterior, scales, check_fast(_labelled(model, scales), *errors), fast.NAME)


def by_nuts(model: Model, n_draws: int, first: Effort) -> Inference:
    """A run that fails its checks is made once more, with twice the effort."""
    for attempt, effort in enumerate([first, first.doubled()], start=1):
        run = _sample(model, effort)
        posterior = _posterior(model, run.draws)
        scales = _learned(posterior)
        checked = check_nuts(_labelled(model, scales), _watched(posterior), run.divergences)
        diagnostics = replace(checked, attempts=attempt)
        if diagnostics.passed:
            break
    return Inference(posterior.thinned(n_draws), scales, diagnostics, run.sampler)


def _sample(model: Model, effort: Effort) -> Run:
    seed, n_houses = int(model.rng("nuts").integers(2**30)), model.design.n_houses

    def run() -> cache.Arrays:
        sample = stan.sample
        if model.program == "pymc":
            # Importing PyMC takes seconds, which a cached run has no need to spend.
            from reporter.models.inference import pymc_program

            sample = pymc_program.sample
        runs = [sample(walks, n_houses, effort, seed + k) for k, walks in enumerate(model.groups())]
        draws = _posterior(model, [own for each in runs for own in each.draws]).draws
        return {f"{name}.{k}": v for k, own in enumerate(draws) for name, v in own.items()} | {
            "divergences": np.array(sum(each.divergences for each in runs)),
            "sampler": np.array(runs[0].sampler),
        }

    arrays = cache.cached(run, model.input_hash, effort, seed, str(cmdstan.find()))
    names = (*SCALES, "firm_noise", "volatility", "coefficients")
    draws = [{name: arrays[f"{name}.{k}"] for name in names} for k in range(len(model.walks))]
    return Run(draws, int(arrays["divergences"]), str(arrays["sampler"]))


def _posterior(model: Model, draws: list[Draws]) -> Posterior:
    single = [{name: np.ascontiguousarray(v, "f4") for name, v in own.items()} for own in draws]
    return Posterior(model, single)


def _learned(posterior: Posterior) -> dict[str, np.ndarray]:
    walks = posterior.model.walks
    return {
        name: np.array([draws[name] for draws in posterior.draws], float)
        for name in SCALES
        if any(getattr(walk.settings, name).spread for walk in walks)
    }


def _labelled(model: Model, scales: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Each learned scale by (chain, draw), under ArviZ's label for it."""
    return {
        f"{name}[{walk.name}]": draws.reshape(CHAINS, -1)
        for name, by_walk in scales.items()
        for walk, draws in zip(model.walks, by_walk, strict=True)
        if getattr(walk.settings, name).spread
    }


def _watched(posterior: Posterior) -> np.ndarray:
    """Some shares and house effects, by (quantity, chain, draw).

    If all of several hundred were checked, one would fail by chance.
    """
    model, design = posterior.model, posterior.model.design
    days = np.unique(np.linspace(len(model.days) - 1, 0, _CHECKED_DAYS).astype(int))
    busiest = np.argsort(-np.bincount(design.house[design.polled]), kind="stable")[:_CHECKED_HOUSES]
    watched = [posterior.shares(model.days[days]), posterior.house_effects(design.average[busiest])]
    return np.concatenate(watched, axis=1).reshape(-1, CHAINS, posterior.size // CHAINS)
