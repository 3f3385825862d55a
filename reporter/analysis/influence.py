"""The headline without its most surprising recent poll, a named poll, or its weightiest firm."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from reporter.analysis.draws import draws_on, last_day, levels_on
from reporter.analysis.figures import curve, tenths
from reporter.analysis.fits import refit_without
from reporter.analysis.flows import implied_level
from reporter.analysis.listing import in_last_month
from reporter.config.base import config_error
from reporter.edition import UNUSUAL, ImpliedWithout, Poll, SeriesReport, WithoutFirm, WithoutPoll
from reporter.models import Fit
from reporter.polls.judging.rules import in_fieldwork
from reporter.polls.text import key

VISIBLE = 0.4  # points: a smaller shift barely parts two lines on a chart
# Per cent. Below it, rounding to a whole number makes an ordinary figure look far out.
SIZEABLE = 3


def without_poll(fit: Fit, report: SeriesReport) -> WithoutPoll | None:
    if not report.standings or report.standings[report.main_answer].verdict == "unpolled":
        return None
    return _single_out(fit, report, [p for p in report.used if in_last_month(p, last_day(fit))])


def named_polls(fit: Fit, report: SeriesReport, aliases: Mapping[str, str]) -> list[WithoutPoll]:
    """The estimate without each poll that the series names. One that is not used has no effect."""
    firms = {key(alias): key(name) for alias, name in aliases.items()}
    found = []
    for number, named in enumerate(fit.series.without):
        firm = firms.get(key(named.pollster), key(named.pollster))
        own = [poll for poll in report.polls if key(poll.pollster) == firm]
        picked = [poll for poll in own if in_fieldwork(named.date, poll.start, poll.end)]
        # An edition for a day in the middle of its fieldwork does not know the poll yet.
        if not picked and named.date < last_day(fit):
            raise config_error(
                ("series", report.name, "without", number),
                f"{named.pollster} has no poll in the field on {named.date}. "
                "Copy its firm and a day of its fieldwork from `reporter polls`",
            )
        used = [poll for poll in picked if poll.status == "used"]
        if report.standings and (singled := _single_out(fit, report, used)):
            found.append(singled)
    return found


def _single_out(fit: Fit, report: SeriesReport, polls: Sequence[Poll]) -> WithoutPoll | None:
    """The estimate without the least expected of these polls."""
    residuals, by_id = fit.residuals(), {poll.id: poll for poll in polls}
    if report.terms:
        residuals = residuals[residuals["day"] >= pd.Timestamp(report.terms[-1].start)]
    if residuals["poll"].nunique() < 2:  # nothing but the prior to be surprised against
        return None
    answers = [answer for answer in report.question.named if answer in report.standings]
    answers = [a for a in answers if report.standings[a].level.mean >= SIZEABLE] or answers
    rows = residuals[residuals["poll"].isin(by_id) & residuals["answer"].isin(answers)]
    rows = rows.dropna(subset=["expected", "z"])
    if rows.empty:
        return None
    row = rows.iloc[rows["z"].abs().argmax()]
    poll, z = by_id[row["poll"]], tenths(row["z"])
    if not (estimate := _without(fit, report, [poll.id], row["answer"])):
        return None
    return WithoutPoll(
        id=poll.id,
        pollster=poll.pollster,
        start=poll.start,
        end=poll.end,
        share=tenths(row["share"]),
        expected=tenths(row["expected"]),
        z=z,
        verdict="unusual" if abs(z) >= UNUSUAL else "ordinary",
        **estimate,
    )


def with_implied(poll: WithoutPoll, primaries: Sequence[tuple[Fit, SeriesReport]]) -> WithoutPoll:
    """Add the implied two-party figure without the poll, if it also gave primary votes."""
    for fit, report in primaries:
        if not (report.implied and any(each.id == poll.id for each in report.used)):
            continue
        latest, rest = report.implied.by_election[-1], trusted_without(fit, [poll.id])
        draws = draws_on(rest, last_day(fit)) if rest else {}
        if draws and draws.keys() <= latest.flows.keys():
            share = implied_level(draws, latest.flows)
            implied = ImpliedWithout(
                series=report.name,
                side=report.implied.side,
                level=share,
                shift=tenths(share.mean - latest.level.mean),
            )
            return poll.model_copy(update={"implied": implied})
    return poll


def without_firm(fit: Fit, report: SeriesReport) -> WithoutFirm | None:
    if not report.standings or report.firms < 2:
        return None
    firm = fit.firm_influence(report.main_answer).abs().fillna(0).idxmax()
    ids = [poll.id for poll in report.used if poll.pollster == firm]
    estimate = _without(fit, report, ids, report.main_answer)
    return WithoutFirm(pollster=firm, polls=len(ids), **estimate) if estimate else None


def trusted_without(fit: Fit, ids: Sequence[str]) -> Fit | None:
    """The fit without some polls, unless too few are left or its draws cannot be trusted."""
    rest = refit_without(fit, ids)
    return None if rest and fit.diagnostics.passed and not rest.diagnostics.passed else rest


def _without(fit: Fit, report: SeriesReport, ids: list[str], answer: str) -> dict[str, Any]:
    """The fields of a `Without`, or none where there is no refit to trust."""
    if not (rest := trusted_without(fit, ids)):
        return {}
    day = last_day(fit)
    levels = levels_on(rest, day)
    if answer not in levels:
        return {"answer": answer, "levels": {}, "shift": None, "trend": None}
    shift = tenths(levels[answer].mean - report.standings[answer].level.mean)
    trend = None
    if abs(shift) >= max(VISIBLE, draws_on(fit, day)[answer].std() / 2):
        trend = curve(rest.mean()[answer])
    return {"answer": answer, "levels": levels, "shift": shift, "trend": trend}
