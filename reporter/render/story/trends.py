"""Trend charts: a series' estimates with their band, polls, breaks and election results."""

import datetime as dt
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reporter.edition import Band, Curve, Level, Poll, SeriesReport
from reporter.render.charts.plot import Dots, Line, Plot, Point, days, span, to_date
from reporter.render.story import rescaling, seats_news
from reporter.render.story.context import Context

YEAR = dt.timedelta(days=365)


def values(series: SeriesReport, curve: Curve, since: dt.date) -> tuple[np.ndarray, np.ndarray]:
    """The positions and values of a curve on the series' dates, from `since`."""
    start = bisect_left(series.dates, since)
    return days(series.dates[start:]), np.array(curve[start:], dtype=float)


def banded(
    series: SeriesReport, band: Band, since: dt.date, end: Level | None = None
) -> tuple[np.ndarray, np.ndarray, tuple[np.ndarray, np.ndarray]]:
    """The positions, the means and the two sides of a band, from `since`.

    Printed levels are rounded to add up. With `end`, the band ends on those same figures.
    """
    x, mean = values(series, band.mean, since)
    lower, upper = (np.array(s[len(s) - len(x) :], dtype=float) for s in (band.lower, band.upper))
    if end and len(x):
        mean[-1], lower[-1], upper[-1] = end.mean, end.lower, end.upper
    return x, mean, (lower, upper)


def _figure_of(series: SeriesReport, poll: Poll, answer: str) -> float | None:
    """A poll's share for an answer, or a figure derived from all its shares."""
    if answer not in series.question.derived:
        return poll.shares.get(answer)
    shares = [share for each in series.answers if (share := poll.shares.get(each)) is not None]
    if len(shares) < len(series.answers):
        return None
    return shares[0] - shares[1] if answer == "net" else 100 - sum(shares)


def dots(series: SeriesReport, answer: str, since: dt.date, until: dt.date = dt.date.max) -> Dots:
    """The polls from `since` to the day before `until`."""
    found = [
        (day, figure, poll)
        for poll in series.used
        if poll.end and poll.end >= since  # which is quicker to ask than its middle day
        if (day := poll.day) and since <= day < until
        if (figure := _figure_of(series, poll, answer)) is not None
    ]
    found.sort(key=lambda dot: dot[0])
    x, y = days(dot[0] for dot in found), np.array([dot[1] for dot in found])
    return Dots(x, y, polls=[dot[2] for dot in found], answer=answer)


def estimate_line(context: Context, series: SeriesReport, answer: str, since: dt.date) -> Line:
    """An answer's estimates with their band, and no polls."""
    band = series.trend.get(answer) or series.derived_trend[answer]
    standing = series.standings.get(answer)
    x, mean, sides = banded(series, band, since, standing.level if standing else None)
    value = context.figure(series, answer, standing.level)[0] if standing and len(x) else ""
    return Line(context.label(series, answer), context.colour(answer), x, mean, sides, value=value)


def trend_line(context: Context, series: SeriesReport, answer: str, since: dt.date) -> Line:
    """An answer's estimates with their band and its polls."""
    return replace(estimate_line(context, series, answer, since), dots=dots(series, answer, since))


def breaks(series: SeriesReport, since: dt.date) -> list[tuple[float, str]]:
    """Where lines are cut. Each leader is named at the start of their stretch of the chart."""
    since = next((date for date in series.dates if date >= since), since)
    marks = {each.date: each.label for each in series.breaks if each.date >= since}
    for term in series.terms:
        if term.polls and (term.end is None or term.end > since):
            marks[max(term.start, since)] = term.leader
    if list(marks) == [since]:
        return []  # one leader throughout needs no mark
    return list(zip(days(marks), marks.values(), strict=True))


def cuts(series: SeriesReport, since: dt.date) -> list[tuple[float, str]]:
    """The breaks without their labels, for which a small panel has no room."""
    return [(position, "") for position, _ in breaks(series, since)]


def recent(series: SeriesReport) -> dt.date:
    """Where the main chart starts, so that a long record does not crush the latest movement."""
    dates = [part.dates for part in series.parts if part.dates]
    first, last = min(each[0] for each in dates), max(each[-1] for each in dates)
    if polled := [term for term in series.terms if term.polls]:
        return max(first, min(polled[-1].start, last - YEAR))
    return last - 4 * YEAR if last - first > 5 * YEAR else first


def _results(context: Context, series: SeriesReport, answer: str, since: dt.date) -> list[Point]:
    # Polling resumes some weeks after an election, and its result belongs on the chart.
    return [
        Point(days([election.date])[0], election.result[answer], context.colour(answer))
        for election in series.elections
        if answer in election.result and since - YEAR / 4 <= election.date <= series.dates[-1]
    ]


def told_apart(lines: Sequence[Line]) -> list[Line]:
    """Give lines that cross different dashes, so that they can be followed without colour."""

    def cross(one: Line, other: Line) -> bool:
        apart = one.y - np.interp(one.x, other.x, other.y, left=np.nan, right=np.nan)
        return bool((apart > 0).any() and (apart < 0).any())

    done: list[Line] = []
    for line in lines:
        crossed = {other.dash for other in done if cross(line, other)}
        done.append(replace(line, dash=min(set(range(len(lines))) - crossed)))
    return done


def plot(context: Context, series: SeriesReport, answers: Sequence[str], since: dt.date) -> Plot:
    lines = (trend_line(context, series, answer, since) for answer in answers)
    return Plot(
        told_apart([line for line in lines if line.shown]),
        breaks=breaks(series, since),
        points=[point for answer in answers for point in _results(context, series, answer, since)],
        rule=50 if series.question.two_sided else None,
        levels=seats_news.levels(context, series, answers),
        readout=True,
    )


def period(context: Context, *plots: Plot) -> str:
    ends = [end for each in plots for end in span(each)]
    return context.words.span(to_date(min(ends)), to_date(max(ends)), "yMMMM")


def subtitle(
    context: Context, series: SeriesReport, plots: Sequence[Plot], answer: str = ""
) -> str:
    """What a chart measures, and when. `answer` is given where it shows only that one."""
    return context.words(
        "trend.subtitle_one" if answer else "trend.subtitle",
        series=context.title(series),
        answer=context.label(series, answer),
        period=period(context, *plots),
        decided=rescaling.among_decided(series),
        signed=plots[0].signed,
    )
