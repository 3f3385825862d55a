"""A walk as the Stan and PyMC programs take it, in coordinates that are easy to sample.

Houses that drift together look like a move of the walk, so their knots are strongly correlated.
The samplers work in a basis in which the knots are independent a priori, and nearly so given the
polls. A poor choice of basis can cost speed but not accuracy.
"""

from typing import Any

import numpy as np

from reporter.models.inference.fast import find_mode
from reporter.models.inference.scales import Point, Scales
from reporter.models.settings import SCALES
from reporter.models.walks.gaussian import Gaussian
from reporter.models.walks.walk import Walk, centring_weights

Data = dict[str, Any]  # named as in stan/walks.stan, but with indices that count from zero


def shared_data(walks: list[Walk], n_houses: int) -> Data:
    """The priors of walks that are sampled together."""
    settings = walks[0].settings
    data: Data = {f"{name}_prior": np.array(getattr(settings, name), float) for name in SCALES}
    for name, weights in centring_weights(walks, n_houses).items():
        data |= {f"{name}_weights": weights, f"{name}_spread": getattr(settings, name)}
    return data


def reading_data(walk: Walk) -> Data:
    """The arrays that have an entry for each of a walk's readings."""
    before, after, along = walk.house_prior.knots.locate(walk.house, walk.day)
    between = walk.intervals(walk.day)
    return between._asdict() | {
        "restart": between.restart.astype(float),
        "y": walk.y,
        "house": walk.house,
        "respondent": walk.respondent,
        "sample_size": walk.size,
        "extra_variance": walk.extra_variance,
        "interpolation_variance": walk.interpolation_variance,
        "before": before,
        "after": after,
        "along": along,
        "trend_columns": walk.events.trend(walk.day),
    }


def basis_data(walks: list[Walk], n_houses: int) -> list[Data]:
    """Each walk's basis, and what the polls say of its coefficients at the likeliest scales."""
    scales = Scales(walks, n_houses)
    return [_basis(gaussian) for gaussian in Point(scales, find_mode(scales)[0]).walks]


def _basis(gaussian: Gaussian) -> Data:
    walk, n_knots = gaussian.walk, gaussian.walk.n_knots
    prior_root = np.linalg.cholesky(walk.house_prior.covariance)
    whitened = prior_root.T @ gaussian.root[:n_knots]
    precision, axes = np.linalg.eigh(whitened @ whitened.T)
    mean = np.linalg.solve(prior_root, gaussian.mean.coefficients[:n_knots]) @ axes
    return {
        "basis": prior_root @ axes,
        "basis_precision": np.maximum(precision - gaussian.scales["house_sd"] ** -2.0, 0),
        "basis_information": precision * mean,
    }
