"""Fitting one series of an edition, and judging what it would report."""

import datetime as dt
from dataclasses import dataclass
from functools import partial

from reporter.analysis.doubts import find_doubts
from reporter.analysis.fits import Part, fit_all, rows_of
from reporter.analysis.previous import Previous
from reporter.analysis.report import fitted_report, side_by_side, unfitted_report
from reporter.config import Tracker
from reporter.edition import Doubt, SeriesReport
from reporter.edition.inputs import Published
from reporter.errors import TooFewPolls
from reporter.models import Fit
from reporter.parallel import share_out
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
    tracker, series = known.tracker, known.tracker.series[name]
    found = fit_all(tracker, known.polls, known.date, [name])
    reports = share_out([partial(_report, known, part, fit) for part, fit in found.items()])
    report = side_by_side(series, reports) if series.question.leaders else reports[0]
    fits = {part.leader: fit for part, fit in found.items() if isinstance(fit, Fit)}
    if not fits:
        too_few = [error for error in found.values() if isinstance(error, TooFewPolls)]
        return Analysed(report, [], too_few=too_few[-1])
    previous, revises = (
        each.edition.series.get(name) if each else None for each in (known.previous, known.revises)
    )
    doubts = find_doubts(report, fits, rows_of(known.polls, name), tracker.polls, previous, revises)
    return Analysed(report, doubts, fits.get(reports[0].person))


def _report(known: Known, part: Part, fit: Fit | TooFewPolls) -> SeriesReport:
    series = known.tracker.series[part.series].alone()
    table, earlier = rows_of(known.polls, *part), Previous.find(known.previous, *part)
    report = unfitted_report(part, series, table, known.date, earlier)
    if isinstance(fit, TooFewPolls):
        return report
    return fitted_report(report, fit, known.tracker, table, known.date, earlier)
