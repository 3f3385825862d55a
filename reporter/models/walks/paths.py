"""Draws of a walk's path, given draws of its scales and coefficients.

Both ways of fitting sum the path out. It is drawn here exactly, on whichever days are asked for,
by filtering forwards and sampling backwards. Arrays have a row for each day and a column for each
draw, so that each turn of a loop serves every draw.
"""

import numpy as np

from reporter.models.walks.walk import Draws, Walk, poll_variance

CHUNK = 50_000  # days times draws that are worked on at a time, to stay in the processor's cache
_UNLINKED = 1e20  # the variance of a move after which a level says nothing of the one before


def centred_normals(rng: np.random.Generator, rows: int, size: int) -> np.ndarray:
    """Standard normals whose rows average zero, so that means carry no simulation error."""
    normals = rng.standard_normal((rows, size), dtype=np.float32)
    normals -= normals.mean(axis=1, keepdims=True)
    normals *= np.sqrt(size / (size - 1), dtype=np.float32)
    return normals


def kalman_filter(
    walk: Walk, timeline: np.ndarray, step: np.ndarray, y: np.ndarray, weight: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The path's mean and variance on each day of the timeline, given the readings until then."""
    precision, information = walk.by_day @ weight, walk.by_day @ (weight * y)
    slots = np.full(len(timeline), -1)
    slots[np.searchsorted(timeline, walk.days)] = np.arange(len(walk.days))
    restarts = walk.intervals(timeline).restart.tolist()
    means, variances = np.zeros((2, len(timeline), precision.shape[1]), precision.dtype)
    variances[:] = step
    for t, slot in enumerate(slots.tolist()):
        mean, variance = means[t], variances[t]
        if not restarts[t]:
            mean += means[t - 1]
            variance += variances[t - 1]
        if slot >= 0:
            shrinkage = variance * precision[slot]
            shrinkage += 1
            mean += variance * information[slot]
            mean /= shrinkage
            variance /= shrinkage
    return means, variances


def draw_levels(walk: Walk, draws: Draws, days: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The level on these days, which are distinct and in order.

    Random numbers are spent from the newest day back, so asking for earlier days as well does not
    change the draws of later ones.
    """
    timeline = np.union1d(walk.days, days)
    between = walk.intervals(timeline)
    step = between.variance(draws)
    y = walk.regressors.astype(np.float32) @ -draws["coefficients"]
    y += walk.y[:, None].astype(np.float32)
    path, variance = kalman_filter(walk, timeline, step, y, 1 / walk.noise(draws))

    # Each day leans towards the draw of the next. A restart breaks that link. The first day is
    # one, so the last day, which has no next, is given the first.
    step[between.restart] = _UNLINKED
    onward = np.roll(np.arange(len(timeline)), -1)
    first, length = np.searchsorted(timeline, days[0]), max(CHUNK // path.shape[1], 1)
    for end in range(len(timeline), first, -length):
        start = max(end - length, first)
        own, next_step = variance[start:end], step[onward[start:end]]
        gain = own / (own + next_step)
        path[start:end] *= 1 - gain
        path[start:end] += np.sqrt(gain * next_step) * centred_normals(rng, *own.shape)[::-1]
        for t in reversed(range(start, end)):
            path[t] += gain[t - start] * path[onward[t]]
    path = path[first:]
    if len(path) > len(days):
        path = path[np.searchsorted(timeline[first:], days)]
    return walk.level(days, path, draws["coefficients"])


def draw_errors(
    walk: Walk,
    draws: Draws,
    house: np.ndarray,
    day: np.ndarray,
    respondent: np.ndarray,
    size: np.ndarray,
    rng: np.random.Generator,
) -> np.ndarray:
    """The house effect and the noise of polls. A house of -1 has not been seen."""
    weights, unexplained = walk.house_prior.extend(house, day)
    firm_noise, n_draws = draws["firm_noise"][house], len(draws["step"])
    firm_noise[house < 0] = rng.lognormal(0, walk.settings.firm_noise, n_draws)
    variance = poll_variance(draws, firm_noise, respondent, size)
    variance += np.outer(unexplained.astype(np.float32), draws["house_sd"] ** 2)
    lean = weights.astype(np.float32) @ draws["coefficients"][: walk.n_knots]
    return lean + np.sqrt(variance) * centred_normals(rng, len(day), n_draws)
