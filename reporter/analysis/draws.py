"""A fit's draws on one day, with the figures that the question derives from them."""

import datetime as dt
from typing import TypeAlias

import numpy as np
import pandas as pd

from reporter.analysis.figures import level, levels_of_whole
from reporter.analysis.terms import new_leader_since
from reporter.edition import Level
from reporter.models import Fit
from reporter.questions import Question

Draws: TypeAlias = dict[str, np.ndarray]  # by answer, one value for each joint draw

MONTH = dt.timedelta(days=30)


def last_day(fit: Fit) -> dt.date:
    return fit.dates[-1].date()


def draws_on(fit: Fit, day: dt.date) -> Draws:
    """The draws of each answer that has an estimate on `day`, and of those derived from them.

    A day between two steps of a coarse model is interpolated, unless a new leader lies between.
    """
    dates, moment = fit.dates, pd.Timestamp(day)
    if not dates[0] <= moment <= dates[-1]:
        return {}
    place = int(dates.searchsorted(moment))
    after = fit.at(dates[place])
    values = after.to_numpy().astype(float)
    if dates[place] != moment:
        before = dates[place - 1]
        if new_leader_since(fit, before.date(), dates[place].date()):
            return {}
        weight = (moment - before) / (dates[place] - before)
        values = weight * values + (1 - weight) * fit.at(before).to_numpy()
    draws = {
        str(answer): column
        for answer, column in zip(after.indexes["answer"], values.T, strict=True)
        if not np.isnan(column).any()
    }
    return draws | derive(fit.series.question, draws)


def derive(question: Question, shares: Draws) -> Draws:
    """The question's derived figures, from draws or printed means of its answers."""
    given = [shares[answer] for answer in question.answers if answer in shares]
    if not question.derived or len(given) < 2:
        return {}
    # An answer with no estimate on some date is among those that were not given.
    unknown = np.isnan(given).all(axis=0)
    rest = np.where(unknown, np.nan, np.maximum(100 - np.nansum(given, axis=0), 0))
    figures = {"net": given[0] - given[1], "no_answer": rest}
    return {name: figures[name] for name in question.derived}


def levels_on(fit: Fit, day: dt.date) -> dict[str, Level]:
    """What is printed for `day`: shares that add to 100, and a net that follows from them."""
    question, draws = fit.series.question, draws_on(fit, day)
    own = {answer: draws[answer] for answer in question.answers if answer in draws}
    if question.scaled:
        return levels_of_whole(own)
    shown = {answer: values.mean().round(1) for answer, values in own.items()}
    shown |= derive(question, shown)
    return {answer: level(draws[answer], float(shown[answer])) for answer in draws}
