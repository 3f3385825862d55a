"""The fast fit, the Stan program and the PyMC program are one model, which plain algebra gives."""

import numpy as np
import pytest
import stanli
from scipy.stats import multivariate_normal

from reporter.models.inference import stan
from reporter.models.inference.scales import Point, Scales
from reporter.models.settings import SCALES, LogNormal
from reporter.paths import asset
from tests.models.simulate import POPULARITY, PRIMARY, changed, date, refit, simulate

TERMS = [{"leader": "Ash", "start": date(0)}, {"leader": "Elm", "start": date(120)}]
RATING = changed(POPULARITY, terms=TERMS, breaks=[date(60)])
VOTE = changed(PRIMARY, breaks=[date(60)], elections=[{"date": date(100)}])


def posterior_of(series):
    model = refit(series, simulate(series, seed=1, days=200, polls=30, firms=3)[0]).model
    scales = Scales(model.groups()[0], model.design.n_houses)
    return model, scales, np.random.default_rng(0).normal(0, 0.7, (3, scales.size))


def covariance(gaussian):
    """Of the readings, with nothing summed out cleverly."""
    walk, scales = gaussian.walk, gaussian.scales
    between = walk.intervals(walk.days)
    stretch = np.cumsum(between.restart)
    reaches = np.tril(stretch[:, None] == stretch)[walk.slot]
    prior = np.eye(walk.regressors.shape[1])
    prior[: walk.n_knots, : walk.n_knots] = walk.house_prior.covariance * scales["house_sd"] ** 2
    columns = walk.regressors.toarray()
    shared = (reaches * between.variance(scales)) @ reaches.T + columns @ prior @ columns.T
    return shared + np.diag(walk.noise(scales))


def summed_out(density, scales, n_gaussian):
    """A program's log density of its scales. It is quadratic in the rest, which come last."""
    origin = np.append(scales, np.zeros(n_gaussian))
    value, slope = density(origin)
    slope = slope[-n_gaussian:]
    steps = np.eye(len(origin))[-n_gaussian:]
    precision = np.array([slope - density(origin + step)[1][-n_gaussian:] for step in steps])
    return value + (slope @ np.linalg.solve(precision, slope) - np.linalg.slogdet(precision)[1]) / 2


def in_the_programs_order(scales, z):
    """Each walk's own scales, the multiples of noise, and the volatilities from the oldest."""
    return np.append(z[scales.n_periods :], z[: scales.n_periods][::-1])


@pytest.mark.parametrize("series", [VOTE, RATING], ids=["vote", "rating"])
def test_the_likelihood_and_left_out_readings_are_those_of_plain_algebra(series):
    _, scales, places = posterior_of(series)
    gaps = []
    for z in places:
        gaussian = Point(scales, z).walks[0]
        walk, dense = gaussian.walk, covariance(gaussian)
        gaps.append(gaussian.log_likelihood() - multivariate_normal(cov=dense).logpdf(walk.y))
        precision = np.linalg.inv(dense)
        expected, variance = gaussian.left_out()
        error = precision @ walk.y / precision.diagonal()
        assert expected == pytest.approx(walk.y + walk.events.prior(walk.day)[0] - error, abs=1e-4)
        assert variance == pytest.approx(1 / precision.diagonal() - walk.extra_variance, rel=1e-4)
    assert np.ptp(gaps) < 1e-5


@pytest.mark.parametrize("series", [VOTE, RATING, changed(RATING, preset="published")])
def test_the_gradient_is_the_slope_of_the_density(series):
    _, scales, (z, *_) = posterior_of(series)
    nudges = 1e-3 * np.eye(scales.size)
    rises = [Point(scales, z + d).log_density - Point(scales, z - d).log_density for d in nudges]
    assert Point(scales, z).gradient == pytest.approx(np.array(rises) / 2e-3, abs=2e-3)


@pytest.mark.parametrize("series", [VOTE, RATING], ids=["vote", "rating"])
def test_stans_program_is_the_same_posterior(series):
    model, scales, places = posterior_of(series)
    program = stan.embedded(stan.stan_data(model.groups()[0], model.design.n_houses))
    n_gaussian = program.n_unconstrained - scales.size
    gaps = [
        summed_out(program.log_prob_grad, in_the_programs_order(scales, z), n_gaussian)
        - Point(scales, z).log_density
        for z in places
    ]
    assert np.ptp(gaps) < 1e-3


def test_pymcs_program_is_the_same_posterior():
    """It is interpreted here, which is far quicker. test_published.py compiles and samples it."""
    from reporter.models.inference.pymc_program import program, pymc_data
    from reporter.models.inference.pymc_runner import Compiled

    model, scales, places = posterior_of(RATING)
    interpreted = Compiled(program((LogNormal,) * len(SCALES)), mode="FAST_COMPILE")
    size, function = interpreted.bind(pymc_data(model.walks[0], model.design.n_houses))
    gaps = []
    for z in places:
        # The concentration, which is last of the scales, has a parameter there that does nothing.
        theirs = np.insert(in_the_programs_order(scales, z), len(SCALES) - 1, 0)
        density = summed_out(lambda x: function(x)[:2], theirs, size - len(theirs))
        gaps.append(density - Point(scales, z).log_density)
    assert np.ptp(gaps) < 1e-3


@pytest.mark.parametrize("n", [1, 2, 3, 8, 21])
def test_stans_cyclic_reduction_sums_out_a_walk_of_any_length(n):
    rng = np.random.default_rng(n)
    restart = np.append(1.0, rng.random(n - 1) < 0.2)
    step = np.where(restart, 9.0, rng.choice([1e-6, 0.1, 2.0], n))
    y, noise, stretch = rng.normal(0, 2, n), rng.uniform(0.5, 3, n), np.cumsum(restart)
    reaches = np.tril(stretch[:, None] == stretch)
    dense = (reaches * step) @ reaches.T + np.diag(noise)
    code = """
        functions {
          #include functions/walk.stan
        }
        data { int n; vector[n] noise; vector[n] step; vector[n] restart; }
        parameters { vector[n] y; }
        model { target += walk_lpdf(y | noise, step, restart); }
    """
    data = {"n": n, "noise": noise, "step": step, "restart": restart}
    model = stanli.Model(stan_code=code, data=data, include_paths=[asset("stan")])
    density, gradient = model.log_prob_grad(y)
    exact = multivariate_normal(cov=dense).logpdf(y) + n / 2 * np.log(2 * np.pi)
    assert density == pytest.approx(exact)
    assert gradient == pytest.approx(-np.linalg.solve(dense, y))
