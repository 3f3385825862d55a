"""The charts of one series: every answer together, each alone, and those who gave no answer."""

import datetime as dt
from dataclasses import replace
from typing import Any

import numpy as np

from reporter.edition import SeriesReport
from reporter.render.charts.plot import Line, Plot, to_date
from reporter.render.story import changes, summaries, titles, trends
from reporter.render.story.blocks import PANEL_HEIGHT, Figure, joined
from reporter.render.story.context import Context, followed, is_field, ranked

SHORTEST_MOVE = 45  # days that a chart must span before its title speaks of a move
EASY_LINES, MOST_LINES = 4, 8  # on one chart
SMALL = 0.2  # of the largest share. Beside that, a smaller share's movement is too flat to see.


def trend_title(context: Context, series: SeriesReport, since: dt.date) -> str:
    """A chart's title: the sharpest move from a high or a low, if it is clear of the noise."""
    # A new leader is not up or down on the last one.
    since = max([since, *(term.start for term in series.terms)])
    if (series.dates[-1] - since).days < SHORTEST_MOVE:
        return titles.finding(context, series)
    moves = []
    answers = ranked(series)[:MOST_LINES] if is_field(series) else []
    for answer in answers or [series.main_answer]:
        now = series.standings[answer].level
        x, mean, (lower, upper) = trends.banded(series, series.trend[answer], since)
        for at in (np.nanargmax(mean), np.nanargmin(mean)):
            clear = lower[at] > now.upper or upper[at] < now.lower
            # A walk strays with the root of time, so this ranks a recent move above an old drift.
            pace = abs(mean[at] - now.mean) / np.sqrt(x[-1] - x[at] + SHORTEST_MOVE)
            # Near the start of its line, a high or a low may be only where the chart begins.
            turn = x[at] - x[np.isfinite(mean)][0] > SHORTEST_MOVE
            moves.append((clear, pace, answer, float(mean[at]), to_date(x[at]), turn))
    clear, _, answer, then, day, turn = max(moves)
    if clear:
        subject, level = context.subject(series, answer), series.standings[answer].level.mean
        facts = {"subject": subject, "level": level, "then": then, "day": day, "turn": turn}
        return context.words("trend.moved", **facts)
    line = trends.estimate_line(context, series, series.main_answer, since)
    subject = context.subject(series, series.main_answer)
    return context.words("trend.range", subject=subject, **_bounds(line))


def _bounds(line: Line) -> dict[str, Any]:
    """A line's lowest and highest values, and the day that it starts."""
    known = np.isfinite(line.y)
    low, high = (round(float(pick(line.y[known])), 1) for pick in (np.min, np.max))
    return {"low": low, "high": high, "day": to_date(line.x[known][0])}


def legend(context: Context, series: SeriesReport, plot: Plot, *, whole: bool) -> str:
    """How to read a trend chart. Unless `whole`, only what the edition's first chart lacks."""
    words, first = context.words, context.edition.headline
    found = [words("trend.note", results=bool(plot.points), others=False)] if whole else []
    if not whole and plot.points and not first.last_election:
        found.append(words("trend.results"))
    if plot.breaks:
        found.append(words("trend.cut", leaders=bool(series.terms)))
    return " ".join(found)


def alt(context: Context, series: SeriesReport, title: str) -> str:
    """What a trend chart shows, for a reader who cannot see it."""
    if series.state != "estimated":
        return context.words("trend.alt_before", leader=series.leader)
    return context.words("trend.alt", course=title, digest=summaries.digest(context, series))


def height(plot: Plot) -> int:
    """Of a main chart, in pixels. Many lines need more room for their labels."""
    return 320 if len(plot.lines) <= EASY_LINES else 390


def together(context: Context, series: SeriesReport, since: dt.date, *, explain: bool) -> Figure:
    words, answers = context.words, followed(series)
    # Those who have left the field take the room that the rest leave, the largest first.
    ended = sorted(series.ended, key=lambda each: -each.level.mean)
    gone = [each for each in ended if each.day >= since]
    answers = [answer for answer in answers if answer not in {each.answer for each in ended}]
    answers += [each.answer for each in gone]
    drawn = answers[:MOST_LINES]
    if series.question.competing and "no_answer" in series.derived_trend:
        drawn.append("no_answer")
    plot = trends.plot(context, series, drawn, since)
    if series.state == "estimated":
        title = trend_title(context, series, since)
    else:
        title = words("trend.before", leader=series.leader)
    notes = [legend(context, series, plot, whole=explain)]
    notes.append(changes.who_left(context, series, (each for each in gone if not each.news)))
    if len(answers) > MOST_LINES:
        notes.append(words("trend.left_off", count=len(answers) - MOST_LINES))
    return Figure(
        context.id(series, "trend"),
        title,
        trends.subtitle(context, series, [plot]),
        alt(context, series, title),
        [plot],
        joined(*notes),
        height=height(plot),
        source=context.source(series),
    )


def _as_panel(plot: Plot, title: str) -> Plot:
    """A plot among small multiples, which has its name above it and no room for others."""
    lines = [replace(line, label="", name=plot.name(line)) for line in plot.lines]
    breaks = [(position, "") for position, _ in plot.breaks]
    return replace(plot, lines=lines, title=title, breaks=breaks)


def apart(context: Context, series: SeriesReport, since: dt.date) -> list[Figure]:
    """A panel for each of a field, on its own scale, where one chart is crowded or too flat."""
    levels = [series.standings[answer].level.mean for answer in ranked(series)]
    if not is_field(series) or not levels:
        return []
    plots = {answer: trends.plot(context, series, [answer], since) for answer in followed(series)}
    panels = [_as_panel(plot, answer) for answer, plot in plots.items() if plot.lines]
    if len(panels) <= EASY_LINES and min(levels) > SMALL * max(levels):
        return []
    title = context.words("trend.panels")
    return [
        Figure(
            context.id(series, "parties"),
            title,
            trends.subtitle(context, series, panels),
            alt(context, series, title),
            panels,
            small=True,
            height=PANEL_HEIGHT,
            source=context.source(series),
        )
    ]


def no_answer(context: Context, series: SeriesReport, since: dt.date) -> list[Figure]:
    """How many would not rate the leader. A choice has this line on its main chart."""
    if series.question.competing or "no_answer" not in series.derived_trend:
        return []
    plot = trends.plot(context, series, ["no_answer"], since)
    if not plot.lines:
        return []
    title = context.words("trend.no_answer", **_bounds(plot.lines[0]))
    subtitle = trends.subtitle(context, series, [plot], "no_answer")
    name, source = context.id(series, "no-answer"), context.source(series)
    return [Figure(name, title, subtitle, f"{title}.", [plot], height=200, source=source)]
