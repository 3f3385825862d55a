"""Room for a house that stands far from all the others.

Under one normal prior, such a house would make every house's effect look large and quick to
drift, and part of its lean would be read as a move in opinion when it arrived. Until it has a
record, its polls also say little about change, however many they are.
"""

from dataclasses import replace

import numpy as np

from reporter.models.inputs.design import Design
from reporter.models.inputs.houses import core_weights
from reporter.models.walks.gaussian import Gaussian, Regression
from reporter.models.walks.walk import Walk

TOLERATED = 3.0  # standard deviations of a house effect, from the middle house
_LEAST_HOUSES = 3  # with fewer, none is the odd one out
_MAD_TO_SD = 1.4826  # for a normal distribution
_DISTRUST = 0.5  # of its distance: the further error of each of a newcomer's polls
_ROOM = 10  # times its squared excess, which leaves its permanent effect all but free


def allow_for_outlying_houses(walk: Walk, design: Design) -> Walk:
    polling = np.unique(walk.house[design.polled[walk.entry]])
    if len(polling) < _LEAST_HOUSES:
        return walk
    knots = Gaussian(Regression(walk), walk.at_medians()).mean.coefficients[: walk.n_knots]
    effects = design.average[polling] @ knots
    distance = np.zeros(design.n_houses)
    distance[polling] = np.abs(effects - np.median(effects))
    usual = max(walk.settings.house_sd.median, _MAD_TO_SD * np.median(distance[polling]))
    excess = np.maximum(distance / usual - TOLERATED, 0)
    if not excess.any():
        return walk
    room = walk.house_prior.outlying + _ROOM * excess[design.knots.house] ** 2
    prior = replace(walk.house_prior, outlying=room)
    newness = 1 - core_weights(design.house, design.day, walk.settings.established)
    extra = (excess > 0) * newness * (_DISTRUST * distance) ** 2
    return replace(walk, house_prior=prior, extra_variance=walk.extra_variance + extra[walk.house])
