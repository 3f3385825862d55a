"""One office over time: the present leader's term beside the earlier ones."""

import datetime as dt
from dataclasses import replace

from reporter.edition import Level, SeriesReport, Term
from reporter.render.charts.plot import Dots, Line, Plot, days, on_one_scale
from reporter.render.palette import GREY
from reporter.render.story import trends
from reporter.render.story.blocks import PANEL_HEIGHT, Block, Figure, Text
from reporter.render.story.cells import Bar, BarScale, Cell, Column, TableBlock
from reporter.render.story.context import Context

MOST_TERMS = 9
MONTH_DAYS = 365.25 / 12
LEAST_HORIZON = 24  # months


def _name(series: SeriesReport, term: Term) -> str:
    again = sum(other.leader == term.leader for other in series.terms) > 1
    return f"{term.leader} ({term.start.year})" if again else term.leader


def _polled(series: SeriesReport) -> list[Term]:
    return [term for term in series.terms if term.months]


def _by_month(context: Context, series: SeriesReport, term: Term) -> Line:
    """A term's stretch of the trend, by months in office, so that it ends where the trend does."""
    answer, end = series.answers[0], term.end or dt.date.max
    line = trends.estimate_line(context, series, answer, term.start)
    start, stop = days([term.start, end])
    own, polls = line.x < stop, trends.dots(series, answer, term.start, end)
    return replace(
        line,
        label=_name(series, term),
        x=(line.x[own] - start) / MONTH_DAYS,
        y=line.y[own],
        band=line.band and (line.band[0][own], line.band[1][own]),
        dots=replace(polls, x=(polls.x - start) / MONTH_DAYS),
        value="" if term.end else line.value,
    )


def _overlaid(context: Context, series: SeriesReport, terms: list[Term], alt: str) -> Figure:
    words = context.words
    *earlier, current = (
        replace(_by_month(context, series, term), band=None, dots=Dots()) for term in terms
    )
    # Far enough to show what came next for the others, and no further.
    horizon = max(current.x[-1] + 3, LEAST_HORIZON)
    lines = []
    for number, line in enumerate(earlier):
        x, y = line.x[line.x <= horizon], line.y[line.x <= horizon]
        lines.append(replace(line, x=x, y=y, colour=GREY, weight="thin", dash=number % 3))
    lines = [*(line for line in lines if line.shown), current]
    return Figure(
        context.id(series, "terms"),
        words("terms.chart", leader=terms[-1].leader),
        words("terms.subtitle"),
        alt,
        [Plot(lines, x_axis="count", x_label=words("terms.axis"))],
        height=300,
        source=context.source(series),
    )


def panels(context: Context, series: SeriesReport) -> list[Figure]:
    """Each term with its band and its polls, on one scale."""
    words = context.words
    lines = [_by_month(context, series, term) for term in _polled(series)]
    plots = [
        Plot([replace(line, label="")], line.label, x_axis="count", x_label=words("terms.axis"))
        for line in lines
        if line.shown
    ]
    if len(plots) < 2:
        return []
    ends = [(plot.title, plot.lines[0].end[1]) for plot in plots]
    return [
        Figure(
            context.id(series, "each-term"),
            words("terms.panels"),
            words("terms.subtitle"),
            words("terms.panels_alt", ends=ends),
            on_one_scale(plots),
            small=True,
            height=PANEL_HEIGHT,
            source=context.source(series),
        )
    ]


def _table(context: Context, levels: list[tuple[str, Level]], month: int) -> TableBlock:
    """`levels` begins with the present leader's."""
    words, now = context.words, levels[0][1]
    scale = BarScale(level.upper for _, level in levels)
    rows = []
    for name, level in sorted(levels, key=lambda row: -row[1].mean):
        colour = context.colour("approve") if level is now else GREY
        rows.append([
            Cell(name, strong=level is now),
            Cell(words.per_cent(level.mean), strong=level is now),
            Cell(words.interval(level)),
            Cell(bar=Bar(scale(0), scale(0), scale(level.mean), colour)),
        ])  # fmt: skip
    columns = [
        Column(words("terms.leader"), "text"),
        Column(words("ratings.approve")),
        Column(words("table.interval")),
        Column(words("table.chart"), "bar"),
    ]
    return TableBlock(words("terms.table", month=month), columns, rows)


def comparison(context: Context, series: SeriesReport) -> list[Block]:
    words, terms = context.words, _polled(series)[-MOST_TERMS:]
    if series.state != "estimated" or len(terms) < 2:
        return []
    current, now = terms[-1], series.standings[series.main_answer].level
    start, day = current.start, series.dates[-1]
    month = 12 * (day.year - start.year) + day.month - start.month - (day.day < start.day)
    facts = {"leader": current.leader, "again": series.re_elected, "month": month}
    alt = words("terms.alt", level=now.mean, **facts)
    earlier = [(_name(series, t), t.same_month) for t in reversed(terms[:-1]) if t.same_month]
    if not earlier:
        return [_overlaid(context, series, terms, alt)]
    # Only intervals that do not overlap count as higher or lower.
    higher = [name for name, level in earlier if level.lower > now.upper]
    lower = [name for name, level in earlier if level.upper < now.lower]
    alike = [name for name, _ in earlier if name not in higher + lower]
    text = words("terms.text", higher=higher, lower=lower, alike=alike, **facts)
    return [
        Text(text),
        _overlaid(context, series, terms, f"{alt} {text}"),
        _table(context, [(_name(series, current), now), *earlier], month),
    ]
