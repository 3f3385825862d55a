"""From draws to printed figures that agree with each other."""

import math
from collections.abc import Mapping
from typing import SupportsFloat

import numpy as np
import pandas as pd

from reporter.edition import Band, Curve, Level
from reporter.models import mean_and_interval
from reporter.parliament import apportion


def rounded(value: SupportsFloat, digits: int) -> float:
    """Adding zero turns minus zero, which would print with its sign, into zero."""
    return round(float(value), digits) + 0.0


def tenths(value: SupportsFloat) -> float:
    return rounded(value, 1)


def level(draws: np.ndarray, shown: float | None = None) -> Level:
    """The mean and 95% interval. `shown` is the mean as it must print to agree with others."""
    mean = tenths(draws.mean() if shown is None else shown)
    lower, upper = np.quantile(draws, [0.025, 0.975])
    return Level(mean=mean, lower=min(tenths(lower), mean), upper=max(tenths(upper), mean))


def levels_of_whole(draws: Mapping[str, np.ndarray]) -> dict[str, Level]:
    """The levels of shares of a whole, printed so that they add to 100."""
    shown = to_hundred({answer: values.mean() for answer, values in draws.items()}) if draws else {}
    return {answer: level(draws[answer], shown[answer]) for answer in draws}


def to_hundred(shares: Mapping[str, float]) -> dict[str, float]:
    """Round shares of a whole to one decimal by largest remainder, so that they add to 100."""
    per_thousand = apportion(np.array([list(shares.values())]), 1000, "hare")[0]
    return dict(zip(shares, (per_thousand / 10).tolist(), strict=True))


def chance(happens: np.ndarray) -> int:
    """In whole per cent. No fit is sure enough of anything to print 0 or 100."""
    return int(np.clip(round(100 * happens.mean()), 1, 99))


def curve(values: np.ndarray | pd.Series) -> Curve:
    hundredths = np.asarray(values, float).round(2).tolist()
    return tuple(None if math.isnan(value) else value for value in hundredths)


def band(draws: np.ndarray) -> Band:
    """The mean and 95% interval on each date, from draws by (sample, date)."""
    mean, lower, upper = map(curve, mean_and_interval(draws))
    return Band(mean=mean, lower=lower, upper=upper)
