"""Blocs: their votes over time, their seats against a majority, and their chances."""

import datetime as dt
from itertools import chain, compress, cycle

import numpy as np

from reporter.edition import SeriesReport
from reporter.edition.seats import Bloc, Parliament, SeatRange
from reporter.render import palette
from reporter.render.charts.parliament import Majorities, Span
from reporter.render.charts.plot import Dots, Line, Plot, days
from reporter.render.story import trends
from reporter.render.story.blocks import Figure
from reporter.render.story.cells import Cell, Column, TableBlock
from reporter.render.story.context import Context
from reporter.render.story.seats_news import odds, supposing

MOST_LINES = 4


def _colours(context: Context, parliament: Parliament) -> dict[str, str]:
    """The tracker's colour for each bloc, or else a member's that no other bloc has taken."""
    taken: dict[str, str] = {}
    spare = cycle(palette.DEFAULTS)
    for bloc in parliament.blocs:
        own = (context.colours[n] for n in (bloc.name, *bloc.parties) if n in context.colours)
        taken[bloc.name] = next(chain((c for c in own if c not in taken.values()), spare))
    return taken


def seats_cell(context: Context, seats: SeatRange) -> Cell:
    words = context.words
    return Cell(words.count(seats.seats), words("seats.range", seats=seats), strong=True)


def table(context: Context, parliament: Parliament) -> TableBlock:
    words, spread = context.words, context.words("seats.election_range")
    columns = [
        Column(words("blocs.bloc" if parliament.named else "blocs.combination"), "text"),
        Column(words("blocs.vote"), detail=spread),
    ]
    results = not parliament.total and any(bloc.result is not None for bloc in parliament.blocs)
    if parliament.total:
        columns += [Column(words("seats.seats"), detail=spread), Column(words("blocs.chance"))]
    elif results:
        columns.append(Column(words("seats.last", day=parliament.election)))
    rows = []
    for bloc in parliament.blocs:
        row = [
            Cell(bloc.name),
            Cell(words.per_cent(bloc.vote.mean), words.interval(bloc.vote)),
        ]
        if bloc.seats and bloc.majority:
            row += [seats_cell(context, bloc.seats), Cell(odds(context, bloc.majority))]
        elif results:
            row.append(Cell("–" if bloc.result is None else words.per_cent(bloc.result)))
        rows.append(row)
    if parliament.no_majority:
        none = odds(context, parliament.no_majority)
        rows.append([Cell(words("blocs.none", blocs=len(rows))), Cell(), Cell(), Cell(none)])
    title = words("blocs.table" if parliament.named else "blocs.combinations")
    unexplained = [b for b in parliament.blocs if not all(party in b.name for party in b.parties)]
    shut_out = bool(parliament.total and parliament.threshold)
    note = words("blocs.note", blocs=unexplained, shut_out=shut_out, local=parliament.local)
    return TableBlock(title, columns, rows, note)


def against_majority(
    context: Context, series: SeriesReport, parliament: Parliament
) -> list[Figure]:
    words, colours = context.words, _colours(context, parliament)
    spans = [Span(b.name, colours[b.name], b.seats, b.last) for b in parliament.blocs if b.seats]
    if not (spans and parliament.majority):
        return []
    chart = Majorities(spans, parliament.majority, words("blocs.line", seats=parliament.majority))
    day = parliament.election if any(span.last is not None for span in spans) else None
    return [
        Figure(
            context.id(series, "majority"),
            words("blocs.against", seats=parliament.majority),
            words("seats.subtitle", supposing=supposing(context, series)),
            words("blocs.against_alt", spans=spans, seats=parliament.majority),
            [chart],
            words("blocs.against_note", day=day, recounted=parliament.recounted),
            height=chart.height,
            source=context.source(series),
        )
    ]


def chances(context: Context, series: SeriesReport, parliament: Parliament) -> list[Figure]:
    """The chance of a majority over time, for the blocs whose chance has varied most.

    Of combinations that nobody named, those of the fewest parties come first.
    """

    def rank(bloc: Bloc) -> tuple[int, float]:
        return 0 if parliament.named else len(bloc.parties), -np.ptp(bloc.chances)

    colours, blocs = _colours(context, parliament), sorted(parliament.blocs, key=rank)[:MOST_LINES]
    if not blocs or len(parliament.dates) < 2:
        return []
    lines = [
        Line(
            bloc.name,
            colours[bloc.name],
            days(parliament.dates),
            np.array(bloc.chances, float),
            value=odds(context, bloc.majority),
            dash=number,
        )
        for number, bloc in enumerate(blocs)
        if bloc.majority
    ]
    return [_over_time(context, series, "chances", Plot(lines, rule=50, y_limits=(0, 100)))]


def _over_time(context: Context, series: SeriesReport, what: str, plot: Plot) -> Figure:
    words = context.words
    return Figure(
        context.id(series, f"bloc-{what}"),
        words(f"blocs.{what}"),
        words(f"blocs.{what}_subtitle", period=trends.period(context, plot)),
        words(f"blocs.{what}_alt", lines=plot.lines),
        [plot],
        words(f"blocs.{what}_note"),
        height=210 + 35 * len(plot.lines),
        source=context.source(series),
    )


def _dots(series: SeriesReport, bloc: Bloc, since: dt.date) -> Dots:
    """The polls that list every one of the bloc's parties."""
    first = trends.dots(series, bloc.parties[0], since)
    shares = [[poll.shares.get(party) for party in bloc.parties] for poll in first.polls]
    totals = np.array(shares, float).reshape(-1, len(bloc.parties)).sum(axis=1)
    whole = np.isfinite(totals)
    return Dots(
        first.x[whole], totals[whole], polls=[*compress(first.polls, whole)], answer=bloc.name
    )


def votes(context: Context, series: SeriesReport, parliament: Parliament) -> list[Figure]:
    words, colours, since = context.words, _colours(context, parliament), trends.recent(series)
    lines = []
    for bloc in parliament.blocs:
        if not bloc.trend:
            continue
        x, mean, band = trends.banded(series, bloc.trend, since, bloc.level)
        value, dots = words.per_cent(bloc.level.mean), _dots(series, bloc, since)
        lines.append(Line(bloc.name, colours[bloc.name], x, mean, band, dots, value))
    if not lines:
        return []
    plot = Plot(lines, breaks=trends.breaks(series, since), readout=True)
    return [_over_time(context, series, "votes", plot)]
