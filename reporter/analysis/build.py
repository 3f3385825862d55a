"""Building an edition: the fits, then every figure that follows from them."""

import datetime as dt
import platform
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from typing import Any

import pandas as pd

from reporter.analysis.fits import Progress, parts_of, rows_of
from reporter.analysis.hinge import hinge
from reporter.analysis.influence import named_polls, with_implied, without_firm, without_poll
from reporter.analysis.movement import movement
from reporter.analysis.previous import Previous
from reporter.analysis.scorecard import backtests, scorecard
from reporter.analysis.series import Analysed, Known, analyse
from reporter.config import Tracker
from reporter.edition import FORMAT, Credit, Edition, Influence, Movement
from reporter.edition.inputs import Published
from reporter.parallel import share_out
from reporter.polls.table import Polls

LIBRARIES = ("reporter", "pymc", "nutpie", "arviz", "numpy", "pandas")


def build_edition(
    tracker: Tracker,
    polls: Polls,
    *,
    date: dt.date,
    made: dt.datetime,
    previous: Published | None = None,
    revises: Published | None = None,
    correction: str = "",
    retrospective: bool = False,
    commentary: str = "",
    credits: Iterable[Credit] = (),
    progress: Progress = None,
) -> Edition:
    """The edition of `date`, from what was known by then.

    `previous` is the last edition published before that date, and `revises` one published on it.
    Raises TooFewPolls if no series at all can be fitted.
    """
    # A held row may have no date, and is kept.
    polls = polls[~(polls["end"] > pd.Timestamp(date))]
    known, headline = Known(tracker, polls, date, previous, revises), tracker.headline
    # A fit is too large to send between processes, so one task makes all that the headline's
    # refits need: its own, and that of each primary vote that implies a two-party figure.
    together = [
        name
        for name, series in tracker.series.items()
        if name == headline or any(election.flows for election in series.elections)
    ]
    apart = [partial(_report_only, known, name) for name in tracker.series if name not in together]
    scored = parts_of(headline, tracker.series[headline])[0]
    months = backtests(headline, tracker.series[headline].alone(), rows_of(polls, *scored))
    if progress:
        progress(f"Fitting {', '.join(tracker.series)}, and refitting {scored} for the report")
    tasks: list[Any] = [partial(_with_refits, known, together), *apart, *months]
    (with_fits, influence, moved), *results = share_out(tasks)
    without_fits, predictions = results[: len(apart)], results[len(apart) :]

    by_name = {own.report.name: own for own in (*with_fits, *without_fits)}
    analysed = [by_name[name] for name in tracker.series]
    if all(own.too_few for own in analysed):
        raise by_name[headline].too_few
    fit = by_name[headline].fit
    return Edition(
        format=FORMAT,
        date=date,
        revision=revises.edition.revision + 1 if revises else 1,
        correction=correction,
        made=made,
        retrospective=retrospective,
        previous=previous.edition.date if previous else None,
        title=tracker.title,
        author=tracker.author,
        commentary=commentary,
        series={own.report.name: own.report for own in analysed},
        movement=moved,
        influence=influence,
        scorecard=scorecard(fit, predictions) if fit else None,
        credits=credits,
        versions={name: version(name) for name in LIBRARIES}
        | {"python": platform.python_version()},
        doubts=[doubt for own in analysed for doubt in own.doubts],
    )


def _report_only(known: Known, name: str) -> Analysed:
    return replace(analyse(known, name), fit=None)


def _with_refits(
    known: Known, names: Sequence[str]
) -> tuple[list[Analysed], Influence, dict[str, Movement]]:
    analysed = [analyse(known, name) for name in names]
    return analysed, *_refits(known, analysed)


def _refits(known: Known, analysed: Sequence[Analysed]) -> tuple[Influence, dict[str, Movement]]:
    """What is worked out for the headline alone, which is the first of `analysed`."""
    report, fit = analysed[0].report.parts[0], analysed[0].fit
    if not fit:
        return Influence(poll=None, firm=None), {}
    table = rows_of(known.polls, report.name, report.person)
    earlier = Previous.find(known.previous, report.name, report.person)
    primaries = [(own.fit, own.report) for own in analysed if own.fit and own.report.implied]
    surprise = without_poll(fit, report)
    named = named_polls(fit, report, known.tracker.polls.aliases)
    influence = Influence(
        poll=with_implied(surprise, primaries) if surprise else None,
        firm=without_firm(fit, report),
        named=[with_implied(poll, primaries) for poll in named],
        hinge=hinge(fit, report, table, earlier),
    )
    series = known.tracker.series[report.name].alone()
    return influence, movement(report, series, table, known.date, earlier)
