"""The Bayesian models. `fit_series` turns a series' polls into a `Fit`."""

from reporter.models.fit import Fit, fit_series
from reporter.models.inference.cmdstan import precompile
from reporter.models.inputs.selection import day_number, terms_of
from reporter.models.posterior import mean_and_interval

__all__ = ["Fit", "day_number", "fit_series", "mean_and_interval", "precompile", "terms_of"]
