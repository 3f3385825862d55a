"""Fitting one series of an edition, and judging what it would report."""

import datetime as dt
from dataclasses import dataclass

from reporter.analysis.doubts import find_doubts
from reporter.analysis.fits import fit_all, rows_of
from reporter.analysis.previous import Previous
from reporter.analysis.report import fitted_report, side_by_side, unfitted_report
from reporter.config import Tracker
from reporter.edition import Doubt, SeriesReport
from reporter.edition.inputs import Published
from reporter.errors import TooFewPolls
from reporter.models import Fit
from reporter.polls.table import Polls


@dataclass(frozen=True)
class Known:
    """What an edition is made from, and follows."""

    tracker: Tracker
    polls: Polls
    date: dt.date
    previous: Published | None
    revises: Published | None


@dataclass(frozen=True)
class Analysed:
    """One series' report and doubts."""

    report: SeriesReport
    doubts: list[Doubt]
    fit: Fit | None = None  # of leaders side by side, the first's
    too_few: TooFewPolls | None = None  # why nothing of it could be fitted, if nothing could


def analyse(known: Known, name: str) -> Analysed:
    tracker, series, date = known.tracker, known.tracker.series[name], known.date
    reports, fits, too_few = [], {}, None
    for part, fit in fit_all(tracker, known.polls, date, [name]).items():
        table, earlier = rows_of(known.polls, *part), Previous.find(known.previous, *part)
        report = unfitted_report(part, series.alone(), table, date, earlier)
        if isinstance(fit, TooFewPolls):
            too_few = fit
        else:
            report = fitted_report(report, fit, tracker, table, date, earlier)
            fits[part.leader] = fit
        reports.append(report)
    report = side_by_side(series, reports) if series.question.leaders else reports[0]
    if not fits:
        return Analysed(report, [], too_few=too_few)
    previous, revises = (
        each.edition.series.get(name) if each else None for each in (known.previous, known.revises)
    )
    doubts = find_doubts(report, fits, rows_of(known.polls, name), tracker.polls, previous, revises)
    return Analysed(report, doubts, fits.get(reports[0].person))
