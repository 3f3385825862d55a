"""Each leader's term by month in office."""

import datetime as dt
from itertools import zip_longest

import numpy as np
import pandas as pd
from dateutil.relativedelta import relativedelta

from reporter.analysis.draws import last_day, levels_on
from reporter.analysis.figures import tenths
from reporter.analysis.terms import fitted_terms
from reporter.edition import Term
from reporter.models import Fit, day_number


def terms(fit: Fit) -> list[Term]:
    """The named terms that have polls, and the current one even if it has none."""
    known = fitted_terms(fit)
    if not any(term.leader for term in known):
        return []
    approval = fit.estimates().query("answer == 'approve'")
    dates, days = approval["date"].dt.date, fit.polls.drop_duplicates("poll")["day"].dt.date
    begun = last_day(fit) >= known[-1].start  # it has not, before the current leader's first poll
    served = relativedelta(last_day(fit), known[-1].start) if begun else relativedelta()
    found = []
    for term, following in zip_longest(known, known[1:]):
        end = following.start if following else dt.date.max
        polls = days.between(term.start, end, inclusive="left").sum()
        if following and not polls:
            continue
        # Every month is read as far into it as the current term has got, so that the chart passes
        # through the figures that the text quotes.
        own = approval[dates.between(term.start, end, inclusive="left")]
        monthly = _by_month(own, term.start, served.days)
        same = term.start + served
        same_month = levels_on(fit, same).get("approve") if begun and same < end else None
        if same_month:
            monthly[12 * served.years + served.months] = same_month.mean
        found.append(
            Term(
                leader=term.leader,
                start=term.start,
                end=end if following else None,
                polls=polls,
                months=sorted(monthly),
                approve=[monthly[month] for month in sorted(monthly)],
                same_month=same_month,
            )
        )
    return found


def _by_month(estimates: pd.DataFrame, start: dt.date, days: int) -> dict[int, float]:
    """The estimate after each whole number of months and `days` more, where there is one."""
    if estimates.empty:
        return {}
    known = day_number(estimates["date"])
    months = range((known[-1] - int(day_number(start))) // 28 + 1)
    wanted = day_number([start + relativedelta(months=month, days=days) for month in months])
    means = np.interp(wanted, known, estimates["mean"], left=np.nan, right=np.nan)
    return {month: tenths(means[month]) for month in months if not np.isnan(means[month])}
