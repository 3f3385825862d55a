"""What a fitted model expects polls to show, and what it would say without some of them."""

import numpy as np
import pandas as pd

from reporter.models.engines.model import Model
from reporter.models.inputs.design import respondents
from reporter.models.inputs.selection import day_number, prepare
from reporter.models.posterior import Posterior
from reporter.models.walks.gaussian import Gaussian, Regression
from reporter.models.walks.paths import draw_errors, kalman_filter
from reporter.polls.table import Polls

_CHUNK = 500  # polls at a time, to bound memory
_SIGMA_POINTS = 32  # pairs of draws that carry each poll's expectation from walks to shares
_LEAST_SD = 0.1  # points; polls are printed no more finely


def predict(posterior: Posterior, rows: Polls) -> np.ndarray:
    """Draws of `share` by (sample, row); NaN for an answer that has no estimate."""
    model = posterior.model
    rows = prepare(model.series, rows, model.rows)
    polls = rows.drop_duplicates("poll")
    day = day_number(polls["day"])
    house = model.design.houses.index.get_indexer(polls["house"])
    size = respondents(model.settings, polls)

    levels = posterior.levels(day)
    for k, (walk, draws) in enumerate(zip(model.walks, posterior.draws, strict=True)):
        rng = model.rng("errors", k)
        for first in range(0, len(day), _CHUNK):
            part = slice(first, first + _CHUNK)
            respondent = model.respondent(k, levels[k, part].mean(axis=-1))
            poll = house[part], day[part], respondent, size[part]
            levels[k, part] += draw_errors(walk, draws, *poll, rng)
    poll = pd.Index(polls["poll"]).get_indexer(rows["poll"])
    return _by_row(model, model.shares(levels, day), poll, rows).T


def residuals(posterior: Posterior) -> pd.DataFrame:
    """Set each fitted row against what all the other polls expect of it, at the mean scales."""
    model, design, rows = posterior.model, posterior.model.design, posterior.model.rows
    n_walks, entries = len(model.walks), np.arange(len(design.day))
    normals = model.rng("residuals").standard_normal((max(_SIGMA_POINTS, n_walks), n_walks))
    # Made exactly uncorrelated, and paired with their opposites, so few draws serve.
    normals = np.linalg.qr(normals)[0].T * np.sqrt(len(normals))
    levels = []
    for walk, scales, normal in zip(model.walks, posterior.means, normals, strict=True):
        # Where a poll says nothing of a walk, the polls on either side stand in.
        mean, variance = (
            np.interp(entries, walk.entry, values)
            for values in Gaussian(Regression(walk), scales).left_out()
        )
        levels.append(mean[:, None] + np.outer(np.sqrt(variance), np.append(normal, -normal)))
    poll = np.flatnonzero(design.polled)[design.polls[design.polled].get_indexer(rows["poll"])]
    draws = _by_row(model, model.shares(np.array(levels), design.day), poll, rows)
    expected, sd = draws.mean(axis=1), draws.std(axis=1)
    z = (rows["share"] - expected) / np.maximum(sd, _LEAST_SD)
    return rows.assign(expected=expected, sd=sd, z=z)


def _by_row(model: Model, shares: np.ndarray, poll: np.ndarray, rows: Polls) -> np.ndarray:
    """Pick each row's draws out of those by (answer, poll, sample)."""
    answer = pd.Index(model.answers).get_indexer(rows["answer"])
    known = answer >= 0
    if remainder := model.series.question.remainder:
        unlisted = np.ones(shares.shape[:2], dtype=bool)
        unlisted[answer[known], poll[known]] = False
        rest = model.answers.index(remainder)
        for folded in np.flatnonzero(unlisted.any(axis=1) & (np.arange(len(shares)) != rest)):
            shares[rest, unlisted[folded]] += np.nan_to_num(shares[folded, unlisted[folded]])
        # What a poll gives to an answer that has no estimate, the model keeps in the remainder.
        apart = ~known | np.isnan(shares[answer, poll, 0])
        np.subtract.at(shares[rest], poll[apart], rows["share"].to_numpy()[apart, None])
    return np.where(known[:, None], shares[answer, poll], np.nan)


def firm_influence(posterior: Posterior, answer: int) -> pd.Series:
    """By pollster, the move in one answer's latest level without its polls or its core weight.

    Scales and house effects are held at their means, so this ranks firms but is no estimate.
    """
    model, design = posterior.model, posterior.model.design
    firm, firms = pd.factorize(design.houses["pollster"])
    # By house and then for elections: a column for each firm, and one that drops nothing
    kept = np.append(firm, -1)[:, None] != np.arange(len(firms) + 1)
    cores = design.houses["core"].to_numpy()[:, None] * kept[:-1]
    cores += 1e-9 * kept[:-1]  # where the firm was the whole core, the others share it
    cores /= np.maximum(cores.sum(axis=0), 1e-30)

    levels = []
    for walk, means in zip(model.walks, posterior.means, strict=True):
        step = walk.intervals(walk.days).variance(means)[:, None]
        y = (walk.y - walk.regressors @ means["coefficients"])[:, None]
        weight = kept[walk.house] / walk.noise(means)[:, None]
        level = kalman_filter(walk, walk.days, step, y, weight)[0][-1]
        if design.polled[walk.entry].all():
            level += design.average @ means["coefficients"][: walk.n_knots] @ cores
        levels.append(level[:-1] - level[-1])
    return pd.Series(model.slopes[answer] @ levels, index=pd.Index(firms, name="pollster"))
