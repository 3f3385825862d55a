"""Everything that an edition says about one series."""

import datetime as dt
from collections.abc import Sequence
from typing import Any

from reporter.analysis.averages import moving_averages
from reporter.analysis.draws import last_day
from reporter.analysis.estimates import derived_trend, trend
from reporter.analysis.fits import Part
from reporter.analysis.flows import implied_share
from reporter.analysis.houses import house_effects, recent_lean
from reporter.analysis.leaders import terms
from reporter.analysis.leads import order
from reporter.analysis.listing import list_polls, with_expectations
from reporter.analysis.methods import methods
from reporter.analysis.previous import Previous
from reporter.analysis.record import record
from reporter.analysis.seats import parliament
from reporter.analysis.standings import decided, ended, standings
from reporter.config import Series, Tracker
from reporter.edition import Break, Election, SeriesReport
from reporter.models import Fit
from reporter.polls.table import Polls


def unfitted_report(
    part: Part, series: Series, table: Polls, cutoff: dt.date, previous: Previous | None
) -> SeriesReport:
    """What can be said of a series without a model. `table` holds its rows known by `cutoff`."""
    known, polls = series.known_by(cutoff), list_polls(table, series, previous)
    days = [poll.day for poll in polls if poll.status == "used" and poll.day]
    first, last = min(days, default=dt.date.min), max(days, default=dt.date.min)
    fields = {
        "person": part.leader,
        "polls": polls,
        "breaks": [
            Break(date=each.date, label=each.label, polled=each.date <= last)
            for each in sorted(known.breaks, key=lambda each: each.date)
            if each.date >= first
        ],
        "elections": [
            Election(date=each.date, result=series.result_of(each))
            for each in sorted(known.elections, key=lambda each: each.date)
        ],
        "misses": record(part.series, known, table),
    }
    return SeriesReport(**dict(_blank(part.series, series)) | fields)


def fitted_report(
    report: SeriesReport,
    fit: Fit,
    tracker: Tracker,
    table: Polls,
    cutoff: dt.date,
    previous: Previous | None,
) -> SeriesReport:
    """`report` with all that the fit shows."""
    day, bands = last_day(fit), trend(fit, table)
    # Those who are rated side by side hold no office that the tracker knows of.
    leaders = [] if report.person else terms(fit)
    fields: dict[str, Any] = {
        "state": "unpolled-leader",  # unless the current one has a poll, as below
        "polls": with_expectations(list(report.polls), fit.residuals(), day),
        "terms": leaders,
        "day": day,
        "implied": implied_share(fit, tracker.series),
        "dates": fit.dates.date.tolist(),
        "trend": bands,
        "derived_trend": derived_trend(fit),
        "houses": house_effects(fit),
        "methods": methods(fit),
    }
    if not leaders or leaders[-1].polls:
        fields |= {
            "state": "estimated",
            "standings": standings(fit, bands, cutoff, previous),
            "order": order(fit, table),
            "decided": decided(fit),
            "parliament": parliament(fit, table),
            "ended": ended(fit, bands, previous),
        }
    report = SeriesReport(**dict(report) | fields)
    answer = report.main_answer
    return report.model_copy(
        update={"averages": moving_averages(fit, answer), "recent_lean": recent_lean(fit, answer)}
    )


def side_by_side(series: Series, people: Sequence[SeriesReport]) -> SeriesReport:
    """The report of a series that rates several leaders, from each one's own."""
    days = [person.day for person in people if person.day]
    polls = [poll for person in people for poll in person.polls]
    polled_last = max(people, key=lambda person: person.day or dt.date.min)
    return _blank(people[0].name, series).model_copy(
        update={
            "state": "estimated" if days else "too-few-polls",
            "polls": tuple(sorted(polls, key=lambda poll: poll.end or dt.date.min)),
            "breaks": polled_last.breaks,
            "day": max(days, default=None),
            "people": tuple(people),
        }
    )


def _blank(name: str, series: Series) -> SeriesReport:
    return SeriesReport(
        name=name,
        model=series.model,
        question=series.question,
        title=series.title,
        answers=series.answers,
        config=series.model_dump(mode="json", by_alias=True, exclude_defaults=True),
        contest=series.contest,
        primaries=series.primaries,
        state="too-few-polls",
        polls=(),
        breaks=(),
        elections=(),
        misses=None,
        terms=(),
        day=None,
        standings={},
        order=(),
        implied=None,
        dates=(),
        trend={},
        averages={},
        houses=(),
        methods=None,
    )
