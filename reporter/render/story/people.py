"""Several leaders rated side by side."""

import datetime as dt
from dataclasses import replace

from reporter.edition import SeriesReport
from reporter.render.charts.plot import Line, Plot, on_one_scale
from reporter.render.story import changes, charts, field, summaries, trends
from reporter.render.story.blocks import PANEL_HEIGHT, Figure
from reporter.render.story.cells import Cell, Column, TableBlock
from reporter.render.story.context import Context


def _lines(context: Context, series: SeriesReport, answer: str, since: dt.date) -> list[Line]:
    """One figure's line for each leader who has it."""
    lines = [
        replace(
            trends.trend_line(context, person, answer, since),
            label=person.person,
            colour=context.colour(person.person),
        )
        for person in series.people
        if answer in person.trend or answer in person.derived_trend
    ]
    return [line for line in lines if line.shown]


def _side_by_side(
    context: Context, series: SeriesReport, answer: str, since: dt.date, *, explain: bool
) -> list[Figure]:
    words, lines, net = context.words, _lines(context, series, answer, since), answer == "net"
    if not lines:
        return []
    marks = {mark for person in series.people for mark in trends.breaks(person, since)}
    plot = Plot(
        trends.told_apart(lines),
        breaks=sorted(marks),
        rule=0 if net else None,
        per_cent=not net,
        signed=net,
        readout=True,
    )
    ends = sorted(lines, key=lambda line: -line.end[1])
    note = words("people.net_note") if net else charts.legend(context, series, plot, whole=explain)
    facts = {"subject": context.measure(series, answer), "lines": ends}
    return [
        Figure(
            context.id(series, "net" if net else "trend"),
            words("people.chart", **facts),
            trends.subtitle(context, series, [plot], answer),
            words("people.alt", **facts),
            [plot],
            note,
            height=charts.height(plot),
            source=context.source(series),
        )
    ]


def _panels(context: Context, series: SeriesReport, since: dt.date) -> list[Figure]:
    """Each leader's answers, on one scale."""
    plots = {
        person.person: trends.plot(context, person, list(person.trend), since)
        for person in series.people
        if person.dates
    }
    panels = [replace(plot, title=name) for name, plot in plots.items() if plot.lines]
    if not panels:
        return []
    title = context.words("people.panels")
    return [
        Figure(
            context.id(series, "people"),
            title,
            trends.subtitle(context, series, panels),
            charts.alt(context, series, title),
            on_one_scale(panels),
            small=True,
            height=PANEL_HEIGHT,
            source=context.source(series),
        )
    ]


def figures(
    context: Context, series: SeriesReport, since: dt.date, *, explain: bool
) -> list[Figure]:
    return [
        *_side_by_side(context, series, series.answers[0], since, explain=explain),
        *_side_by_side(context, series, "net", since, explain=explain),
        *_panels(context, series, since),
    ]


def change(context: Context, series: SeriesReport) -> str:
    """Says so if nobody has clearly moved. Anyone who has is named at the top of the edition."""
    measured = any(map(changes.first_change, series.people))
    quiet = measured and not summaries.movers(context, series)
    return context.words("people.no_moves") if quiet else ""


def table(context: Context, series: SeriesReport) -> TableBlock:
    """Every leader, including any with too few polls for an estimate."""
    words, question = context.words, series.question
    shown = [
        figure
        for figure in (*question.answers, *question.derived)
        if any(figure in person.standings for person in series.people)
    ]
    moving = "net" if "net" in shown else shown[0]
    measured = any(map(changes.first_change, series.people))
    columns = [Column(words("terms.leader"), "text")]
    columns += [Column(context.label(series, a), detail=words("table.interval")) for a in shown]
    if measured:
        heading = words("people.change", label=context.label(series, moving))
        columns.append(Column(heading, detail=words("table.range")))

    def level(person: SeriesReport, figure: str) -> Cell:
        standing = person.standings.get(figure)
        return Cell(*context.figure(person, figure, standing.level)) if standing else Cell("–")

    rows = []
    for person in series.people:
        change = changes.first_change(person)
        detail = words(
            "people.detail",
            polls=len(person.used),
            day=person.day,
            since=change and change.since,
            year=context.edition.date.year,
        )
        row = [Cell(person.person, detail, colour=context.colour(person.person))]
        row += [level(person, figure) for figure in shown]
        if measured:
            standing = person.standings.get(moving)
            row.append(field.change_cell(context, standing) if standing else Cell("–"))
        rows.append(row)
    return TableBlock(words("people.table"), columns, rows, words("votes.note", changes=measured))
