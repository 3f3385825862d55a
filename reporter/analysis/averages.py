"""The moving averages that the model is set beside.

Each takes one answer's polls as a series of shares indexed by day, oldest first, and gives its
value on each of `dates`.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

from reporter.analysis.figures import curve
from reporter.analysis.terms import handovers, term_numbers
from reporter.edition import Curve
from reporter.models import Fit, day_number

WINDOW = 30  # days
HALF_LIFE = pd.Timedelta(days=14)
HENDERSON_WEEKS = 13
# The ratio of noise to trend that the X-11 method assumes for a 13-term average.
NOISE_TO_TREND = 3.5
LOWESS_DAYS, LOWESS_POLLS, LOWESS_REWEIGHTINGS = 120, 8, 2


def average(shares: pd.Series, dates: pd.DatetimeIndex) -> np.ndarray:
    """The plain mean of the last 30 days, or NaN where they hold no poll."""
    days, at = day_number(shares.index), day_number(dates)
    first, last = days.searchsorted(at - WINDOW, "right"), days.searchsorted(at, "right")
    totals = np.append(0, shares.to_numpy().cumsum())
    return (totals[last] - totals[first]) / np.where(last > first, last - first, np.nan)


def exponential(shares: pd.Series, dates: pd.DatetimeIndex) -> np.ndarray:
    """The mean of all earlier polls, whose weight halves every 14 days."""
    means = shares.ewm(halflife=HALF_LIFE, times=shares.index).mean()
    polls_so_far = day_number(shares.index).searchsorted(day_number(dates), "right")
    return np.append(np.nan, means)[polls_so_far]


def henderson(shares: pd.Series, dates: pd.DatetimeIndex) -> np.ndarray:
    """A 13-term Henderson average of weekly means, with Musgrave's weights at the ends."""
    days = day_number(shares.index)
    # Count weeks back from the newest poll, so that the last is a whole one.
    weekly = shares.groupby(-((days[-1] - days) // 7)).mean()
    weeks = np.arange(weekly.index[0], 1)
    values = np.interp(weeks, weekly.index, weekly)
    # A short series takes the longest average, of an odd number of terms, that fits inside it.
    half = (min(HENDERSON_WEEKS, len(values)) - 1) // 2
    weights = henderson_weights(2 * half + 1)
    smooth = np.convolve(values, weights, "same")
    for n in range(half):
        ends = end_weights(weights, half + 1 + n)
        smooth[-1 - n], smooth[n] = ends @ values[-len(ends) :], ends[::-1] @ values[: len(ends)]
    midweeks = days[-1] - 3 + 7 * weeks
    return np.interp(day_number(dates), midweeks, smooth)


def henderson_weights(terms: int) -> np.ndarray:
    """Henderson's formula, which leaves a cubic unchanged."""
    n, j = terms // 2 + 2, np.arange(terms) - terms // 2
    weights = ((n - 1) ** 2 - j**2) * (n**2 - j**2) * ((n + 1) ** 2 - j**2)
    weights = weights * (3 * n**2 - 16 - 11 * j**2)
    return weights / weights.sum()


def end_weights(weights: np.ndarray, kept: int) -> np.ndarray:
    """Musgrave's stand-in for `weights` when only the first `kept` values exist."""
    ratio = 4 / (np.pi * NOISE_TO_TREND**2)
    offsets = np.arange(len(weights)) - (kept - 1) / 2
    tilt = ratio / (1 + ratio * kept * (kept**2 - 1) / 12) * (offsets[kept:] @ weights[kept:])
    return weights[:kept] + weights[kept:].sum() / kept + offsets[:kept] * tilt


def lowess(shares: pd.Series, dates: pd.DatetimeIndex) -> np.ndarray:
    """A robust local line through as many polls as 120 days usually hold, and at least 8."""
    daily = shares.groupby(day_number(shares.index)).mean()  # tied days would leave no line to fit
    days = daily.index.to_numpy(float)
    fitted = daily.to_numpy()
    if len(daily) > 2:
        part = min(1, max(LOWESS_DAYS / np.ptp(days), LOWESS_POLLS / len(daily)))
        fitted = _robust_local_lines(days, fitted, int(part * len(days) + 1e-9))
    return np.interp(day_number(dates), days, fitted)


def _robust_local_lines(x: np.ndarray, y: np.ndarray, span: int) -> np.ndarray:
    """Cleveland's (1979) LOWESS at each of the ascending `x`, from its `span` nearest points."""
    first = ((x[:-span] + x[span:]) / 2).searchsorted(x)
    near = first[:, None] + np.arange(span)
    offsets = x[near] - x[:, None]
    tricube = (1 - (np.abs(offsets) / np.abs(offsets).max(axis=1, keepdims=True)) ** 3) ** 3
    robustness = np.ones_like(y)
    for _ in range(1 + LOWESS_REWEIGHTINGS):
        weights = tricube * robustness[near]
        total, first_moment, second_moment = ((weights * offsets**n).sum(axis=1) for n in range(3))
        level, slope = ((weights * offsets**n * y[near]).sum(axis=1) for n in range(2))
        # With under two points of any weight there is no line, and the point stands for itself.
        fitted = np.divide(
            second_moment * level - first_moment * slope,
            total * second_moment - first_moment**2,
            out=y.copy(),
            where=(weights > 1e-12).sum(axis=1) > 1,
        )
        # Tukey's bisquare gives no weight to a point over six median residuals away.
        residuals = np.abs(y - fitted)
        robustness = (1 - np.minimum(residuals / max(6 * np.median(residuals), 1e-9), 1) ** 2) ** 2
    return fitted


AVERAGES: dict[str, Callable[[pd.Series, pd.DatetimeIndex], np.ndarray]] = {
    "average": average,
    "exponential": exponential,
    "henderson": henderson,
    "lowess": lowess,
}


def moving_averages(fit: Fit, answer: str) -> dict[str, Curve]:
    """Each average of one answer on the fit's dates, starting afresh with each leader."""
    polls = fit.polls[fit.polls["answer"] == answer]
    shares = polls.set_index("day")["share"].sort_index(kind="stable")
    dates = fit.dates
    starts = handovers(fit)
    curves = {name: np.full(len(dates), np.nan) for name in AVERAGES}
    for term, own in shares.groupby(term_numbers(starts, shares.index)):
        within = (term_numbers(starts, dates) == term) & (dates >= own.index[0])
        for name, smooth in AVERAGES.items():
            curves[name][within] = smooth(own, dates[within])
    return {name: curve(values) for name, values in curves.items()}
