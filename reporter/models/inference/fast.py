"""The fast fit: a normal approximation for the scales, and exact Gaussian draws for the rest.

1. Newton's method finds the mode of the scales and the curvature there, as Laplace's method does.
2. Their posterior is skewed, so the normal is moved until the exact gradient averages zero over it.
3. A balanced set of scales is taken from it, and the coefficients are drawn exactly for each.
4. The exact gradients at those scales tell how far the approximation is out. If it is near its
   limits, it is moved again by those gradients, and tried with twice as many.
"""

from typing import NamedTuple

import numpy as np

from reporter.models.inference.diagnostics import MOST_LEVEL_ERROR, MOST_WIDTH_ERROR
from reporter.models.inference.scales import Point, Scales
from reporter.models.walks.paths import centred_normals
from reporter.models.walks.walk import Draws, Walk

NAME = "Laplace approximation"
_MOST_STEPS, _MOST_HALVINGS = 60, 8
_LONGEST_STEP = 1.5  # in prior standard deviations
_STALE = 0.4  # the move after which the curvature is measured again
_CLOSE = 0.15  # the log density that Newton's method may leave to the second stage
_CENTRING_POINTS = 8  # a fit with no more than these is centred only if its check asks for it
_MOST_ROUNDS = 3
_LEAST_EACH = 16  # draws at each point
_POINTS_TO_WEIGH, _LEAST_TO_WEIGH = 4, 128  # for each scale, and in all
_LEAST_CURVATURE = 0.1  # as a part of the normal's; a noisy estimate may be zero or less
_TINY = 1e-30  # makes 0 / 0 into 1, where no scale moves a level
_LEADING_PERIODS = 3  # the newest, whose volatility bears on the latest level


class _Evaluated(NamedTuple):
    """What the exact posterior says at each of some values of the scales."""

    log_density: np.ndarray
    gradient: np.ndarray
    latest: np.ndarray  # by point, then as `Point.latest`
    coefficients: list[np.ndarray]  # draws by walk, point after point


class Approximation(NamedTuple):
    draws: list[Draws]  # by walk
    level_error: float  # points: the largest estimated error in a walk's latest mean
    width_error: float  # per cent: the same for its standard deviation


def approximate(
    walks: list[Walk], n_houses: int, n_points: int, n_draws: int, rng: np.random.Generator
) -> Approximation:
    """Fit walks that share their multiples. `n_points` is even, and divides `n_draws`."""
    scales = Scales(walks, n_houses)
    design_rng, order_rng, *walk_rngs = rng.spawn(2 + len(walks))
    centre, precision = find_mode(scales)
    covariance = np.linalg.inv(precision)
    # A few points can be balanced in only a few directions, so those that matter come first.
    order = np.argsort(~_leading(scales), kind="stable")
    root = np.linalg.cholesky(covariance[np.ix_(order, order)])[np.argsort(order)]

    shift = np.zeros(scales.size)
    if n_points > _CENTRING_POINTS:
        offsets = _balanced(design_rng, _CENTRING_POINTS, scales.size) @ root.T
        shift = covariance @ np.mean([Point(scales, centre + z).gradient for z in offsets], axis=0)
    n_points = n_points if scales.size else 2  # with no scale to learn, all points are the same
    for _ in range(_MOST_ROUNDS):
        centre = centre + shift
        offsets = _balanced(design_rng, n_points, scales.size) @ root.T
        exact = _evaluate(scales, centre + offsets, n_draws, walk_rngs)
        shift = covariance @ exact.gradient.mean(axis=0)
        errors = _errors(scales, centre, shift, precision, offsets, exact)
        if errors[0] < MOST_LEVEL_ERROR / 2 and errors[1] < MOST_WIDTH_ERROR / 2:
            break
        n_points = min(2 * n_points, n_draws // _LEAST_EACH)

    # In random order, any part of the draws is a fair sample.
    shuffled = order_rng.permutation(n_draws)
    point = shuffled * len(offsets) // n_draws
    draws = [
        {name: values[..., point] for name, values in own.items()}
        | {"coefficients": drawn[:, shuffled]}
        for own, drawn in zip(scales.values((centre + offsets).T), exact.coefficients, strict=True)
    ]
    return Approximation(draws, *errors)


def _evaluate(
    scales: Scales, points: np.ndarray, n_draws: int, rngs: list[np.random.Generator]
) -> _Evaluated:
    found = []
    coefficients: list[list[np.ndarray]] = [[] for _ in rngs]
    for z in points:
        point = Point(scales, z)
        found.append((point.log_density, point.gradient, point.latest()))
        for drawn, gaussian, rng in zip(coefficients, point.walks, rngs, strict=True):
            normals = centred_normals(rng, len(gaussian.root), n_draws // len(points))
            drawn.append(gaussian.draw(normals))
    log_density, gradient, latest = map(np.array, zip(*found, strict=True))
    return _Evaluated(log_density, gradient, latest, [np.hstack(drawn) for drawn in coefficients])


def find_mode(scales: Scales) -> tuple[np.ndarray, np.ndarray]:
    """The mode and the precision there, by Newton's method with halved steps.

    SciPy's L-BFGS is no quicker, and the precision would still have to be found.
    """
    point = Point(scales, np.zeros(scales.size))
    precision, measured_at = point.precision(), point.z
    for _ in range(_MOST_STEPS):
        step = np.linalg.solve(precision, point.gradient)
        if step @ point.gradient / 2 < _CLOSE:
            return point.z + step, precision
        step /= max(np.abs(step).max() / _LONGEST_STEP, 1)
        for halvings in range(_MOST_HALVINGS):
            trial = Point(scales, point.z + step / 2**halvings)
            if trial.log_density > point.log_density:
                break
        point = trial
        if halvings or np.abs(point.z - measured_at).max() > _STALE:
            precision, measured_at = point.precision(), point.z
    return point.z, precision


def _leading(scales: Scales) -> np.ndarray:
    """Which of the scales bear most on the latest level."""
    place = np.arange(scales.size)
    return (place < min(_LEADING_PERIODS, scales.n_periods)) | np.isin(place, list(scales.priors))


def _balanced(rng: np.random.Generator, n_points: int, size: int) -> np.ndarray:
    """Standard normal points in opposite pairs, with as many uncorrelated columns as pairs."""
    pairs = n_points // 2
    blocks = []
    for first in range(0, max(size, 1), pairs):
        axes, triangle = np.linalg.qr(rng.standard_normal((pairs, pairs))[:, : size - first])
        blocks.append(axes * np.sign(triangle.diagonal()) * np.sqrt(pairs))
    return np.vstack([np.hstack(blocks), -np.hstack(blocks)])


def _errors(
    scales: Scales,
    centre: np.ndarray,
    shift: np.ndarray,
    precision: np.ndarray,
    offsets: np.ndarray,
    exact: _Evaluated,
) -> tuple[float, float]:
    """How far the latest levels and their spreads are from the exact posterior's.

    Under the exact posterior the gradient averages zero, and its covariance with the scales is
    minus the identity (Stein's identities). A breach of the first says how far the centre is out.
    A breach of the second, along the direction that moves a level, says how far the spread is.
    Where there are several points for each scale, importance weights also show a tail that the
    normal lacks. With fewer, they would be mostly noise.
    """
    means, variances = exact.latest[:, 0], exact.latest[:, 1]
    between = means.var(axis=0)
    total = between + variances.mean(axis=0)
    moved = Point(scales, centre + shift).latest() - Point(scales, centre).latest()

    direction = offsets.T @ (means - means.mean(axis=0))
    along = offsets @ precision @ direction
    assumed = (along**2).sum(axis=0) + _TINY
    curvature = (_TINY - (along * (exact.gradient @ direction)).sum(axis=0)) / assumed
    variance_error = moved[1] + between * (1 / np.maximum(curvature, _LEAST_CURVATURE) - 1)
    level_error = np.abs(moved[0]).max()
    if len(offsets) >= max(_POINTS_TO_WEIGH * scales.size, _LEAST_TO_WEIGH):
        log_weight = exact.log_density + ((offsets @ precision) * offsets).sum(axis=1) / 2
        weighted = np.average(means, axis=0, weights=np.exp(log_weight - log_weight.max()))
        level_error = max(level_error, np.abs(weighted - means.mean(axis=0)).max())
    # A standard deviation is out by half as many per cent as its variance.
    return float(level_error), float(100 * np.abs(variance_error / total).max() / 2)
