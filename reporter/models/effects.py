"""The effects of each leader and of time in office on approval, in points at its average."""

import numpy as np
import xarray as xr

from reporter.models.engines.ratings import Ratings
from reporter.models.posterior import Posterior

_DAYS_A_MONTH = 365.25 / 12


def leader_effect(model: Ratings, posterior: Posterior) -> xr.DataArray:
    """Where each polled term began, against the baseline and time in office, by (sample, term)."""
    walk, draws = model.walks[0], posterior.draws[0]
    day = model.first_days[model.has_polls]
    shared = walk.level(day, np.zeros((len(day), posterior.size)), draws["coefficients"])
    effects = model.slopes[0, 0] * (posterior.levels(day)[0] - shared)
    return xr.DataArray(effects.T, {"term": model.names[model.has_polls]}, ("sample", "term"))


def office_effect(model: Ratings, posterior: Posterior, months: list[int]) -> xr.DataArray:
    """The effect of so many months in office, against its average, by (sample, month)."""
    months = months if model.in_office else []
    day = model.clock_starts[-1] + np.ceil(_DAYS_A_MONTH * np.array(months)).astype(int)
    columns = model.trend(day) - model.trend(model.design.day).mean(axis=0)
    effects = columns @ posterior.draws[0]["coefficients"][model.walks[0].n_knots :]
    return xr.DataArray(model.slopes[0, 0] * effects.T, {"month": months}, ("sample", "month"))
