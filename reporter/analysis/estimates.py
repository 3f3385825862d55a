"""A fit's estimates on every day: as a table, and as the lines of an edition's charts."""

import numpy as np
import pandas as pd

from reporter.analysis.draws import derive
from reporter.analysis.figures import band, curve
from reporter.backtest.shared_error import vote_estimates
from reporter.edition import Band
from reporter.edition.series import ESTIMATE_COLUMNS
from reporter.models import Fit
from reporter.polls.table import Polls


def estimates(fit: Fit, polls: Polls) -> pd.DataFrame:
    """The table that `reporter fit --csv` prints. `polls` includes those before the `start`."""
    table = vote_estimates(fit, polls) if fit.series.question.electoral else fit.estimates()
    return table.reindex(columns=ESTIMATE_COLUMNS)


def trend(fit: Fit, polls: Polls) -> dict[str, Band]:
    curves = ["mean", "lower", "upper"]
    if fit.series.question.electoral:
        curves += ["vote_lower", "vote_upper"]
    bands = {}
    for answer, rows in estimates(fit, polls).groupby("answer", sort=False):
        rows = rows.set_index(pd.DatetimeIndex(rows["date"])).reindex(fit.dates)
        bands[answer] = Band(**{name: curve(rows[name]) for name in curves})
    return bands


def derived_trend(fit: Fit) -> dict[str, Band]:
    question, answers = fit.series.question, fit.support.indexes["answer"]
    if not question.derived:
        return {}
    draws = dict(zip(answers, np.moveaxis(fit.support.values, -1, 0), strict=True))
    return {name: band(values) for name, values in derive(question, draws).items()}
