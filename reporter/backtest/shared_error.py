"""The error that all polls share, which no number of further polls would reveal.

It behaves like the sampling error of one poll that every firm has copied: smaller for a small
party, adding to nothing over all parties, and the same for a bloc as for one party of its size.
Sizes are points for a share of 50%, which is a constant on the arcsine scale.
"""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from reporter.backtest.final_polls import final_misses, final_polls
from reporter.models import Fit
from reporter.models.links import ARCSINE
from reporter.polls.table import Polls

# The standard deviation before a tracker has a record. docs/elections.md gives its grounds.
USUAL_SIZE = 2.0
# That figure weighs as much as this many of a tracker's own results. Results of one election count
# for less than their number, since a bad year is bad for every party.
USUAL_WEIGHT = 12
# The degrees of freedom of Student's t: now and then the polls are much further out than usual.
TAILS = 8
_T_SCALE = np.sqrt((TAILS - 2) / TAILS)
# A lone poll's own error, from sampling and its firm's lean, which the trend's range already holds.
POLL_ERROR = 1.5
DRAWS = 4000


@dataclass(frozen=True)
class SharedError:
    size: float  # its standard deviation
    elections: int  # how many of the tracker's own have informed it


def shared_error(fit: Fit, polls: Polls) -> SharedError:
    """The usual size, updated by how far the final polls missed at the elections known to the fit.

    `polls` is the polls table, or this series' rows of it, including those before its `start`.
    """
    series, squares, weights = fit.series, [], []
    for election in series.elections:
        final = final_polls(fit.name, polls, election)
        if misses := final_misses(series, final, election):
            result = series.result_of(election)
            # A `miss` may be given without a result, and is then taken to be at 50%.
            shares = np.array([result.get(answer, 50) for answer in misses])
            errors = ARCSINE.forward(shares + list(misses.values())) - ARCSINE.forward(shares)
            firms = final["pollster"].nunique() if election.miss is None else np.inf
            squares.append(max(np.mean(errors**2) - POLL_ERROR**2 / firms, 0))
            weights.append(np.sqrt(len(misses)))
    variance = np.average([USUAL_SIZE**2, *squares], weights=[USUAL_WEIGHT, *weights])
    return SharedError(float(np.sqrt(variance)), len(squares))


def election_draws(fit: Fit, polls: Polls, day: dt.date) -> dict[str, np.ndarray]:
    """Joint draws of the result of an election held on `day`, for each answer with an estimate."""
    estimated = fit.at(day).dropna("answer").indexes["answer"]
    shares = elections_on(fit, polls, [day], DRAWS)
    return {answer: shares[answer].to_numpy() for answer in estimated}


def elections_on(fit: Fit, polls: Polls, days: Sequence[dt.date], draws: int) -> pd.DataFrame:
    """`draws` rows of results for each day in turn. An answer with no estimate gets no votes.

    Every day has the same errors, so that a trend in what follows from them is smooth.
    """
    found = fit.at_each(days)
    answers, samples = list(found[0].indexes["answer"]), np.arange(draws) * len(found[0]) // draws
    shares = np.array([support.to_numpy()[samples] for support in found], float)
    errors = _standard_errors(fit, answers, draws) * shared_error(fit, polls).size / 100
    # The square roots of shares lie on a sphere. A step along it keeps their total at 100.
    roots, steps = np.sqrt(np.nan_to_num(shares) / 100), errors * np.isfinite(shares)
    moved = (roots + steps - roots * (roots * steps).sum(axis=-1, keepdims=True)) ** 2
    moved *= 100 / moved.sum(axis=-1, keepdims=True)
    return pd.DataFrame(moved.reshape(-1, len(answers)), columns=answers)


def vote_estimates(fit: Fit, polls: Polls) -> pd.DataFrame:
    """`fit.estimates()` with `vote_lower` and `vote_upper`: the 95% range for an election.

    Adding the two errors in quadrature matches `election_draws`, and costs nothing on a long trend.
    """
    table = fit.estimates()
    shared = shared_error(fit, polls).size * _T_SCALE * stdtrit(TAILS, 0.975)
    mean = ARCSINE.forward(table["mean"].to_numpy())
    for side, sign in (("lower", -1), ("upper", 1)):
        own = ARCSINE.forward(table[side].to_numpy()) - mean
        table[f"vote_{side}"] = ARCSINE.back(mean + sign * np.hypot(own, shared))
    return table


def _standard_errors(fit: Fit, answers: list[str], draws: int) -> np.ndarray:
    """Draws by (sample, answer) with a variance of one, whatever the order of the answers.

    Each is followed by its opposite, and their covariance is made exact, so that the luck of the
    draw tilts no chance.
    """
    rng = fit.rng("shared error")
    half = rng.standard_normal((draws // 2, len(answers)))
    half /= np.sqrt(rng.chisquare(TAILS, (draws // 2, 1)))
    half = np.linalg.solve(np.linalg.cholesky(half.T @ half / len(half)), half.T).T
    by_name = [sorted(answers).index(answer) for answer in answers]
    return np.stack([half, -half], axis=1).reshape(draws, -1)[:, by_name]
