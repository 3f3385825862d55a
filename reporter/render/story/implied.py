"""The two-party figures that primary votes imply, by each election's preference flows."""

from dataclasses import replace

from reporter.edition import Implied, SeriesReport
from reporter.render.charts.plot import Line, Plot
from reporter.render.palette import INK, MUTED
from reporter.render.story import contests, trends
from reporter.render.story.blocks import Block, Figure, Text, paragraph
from reporter.render.story.cells import Cell, Column, TableBlock
from reporter.render.story.context import Context

CHARTED_FLOWS = 3


def _figure(
    context: Context, series: SeriesReport, implied: Implied, contest: SeriesReport | None, alt: str
) -> Figure:
    words, since, lines = context.words, trends.recent(series), []
    if contest:
        polled = trends.estimate_line(context, contest, implied.side, since)
        lines.append(replace(polled, label=words("implied.published_label")))
    for age, by in enumerate(reversed(implied.by_election[-CHARTED_FLOWS:])):
        label, value = words("implied.flows_label", day=by.election), words.per_cent(by.level.mean)
        x, y = trends.values(series, by.trend, since)
        y[-1] = by.level.mean
        lines.append(Line(label, MUTED if age else INK, x, y, value=value, weight="thin", dash=age))
    lines = [line for line in lines if line.shown]
    plot = Plot(lines, breaks=trends.breaks(series, since), rule=50, readout=True)
    latest = implied.by_election[-1]
    return Figure(
        context.id(series, "implied"),
        words("implied.chart", side=implied.side, level=latest.level, day=latest.election),
        words("implied.subtitle", side=implied.side, period=trends.period(context, plot)),
        alt,
        [plot],
        words("implied.chart_note") if contest else "",
        height=280,
        source=context.source(*filter(None, (series, contest))),
    )


def _table(context: Context, implied: Implied, contest: SeriesReport | None) -> TableBlock:
    words, answers = context.words, [shift.answer for shift in implied.shifts]
    columns = [Column(words("implied.basis"), "text")]
    columns += [Column(answer, detail=words("implied.flow")) for answer in answers]
    columns.append(Column(implied.side, detail=words("implied.result")))
    bases = [
        (words("implied.flows_label", day=by.election), by.flows, by.level)
        for by in reversed(implied.by_election)
    ]
    if contest:
        bases.insert(0, (words("implied.published"), {}, contest.standings[implied.side].level))
    rows = [
        [
            Cell(basis),
            *(Cell(words.per_cent(flows[a]) if a in flows else "–") for a in answers),
            Cell(words.per_cent(level.mean), words.interval(level), strong=True),
        ]
        for basis, flows, level in bases
    ]
    title, note = (words(f"implied.{part}", side=implied.side) for part in ("table", "note"))
    return TableBlock(title, columns, rows, note)


def implied(context: Context, series: SeriesReport) -> list[Block]:
    words, implied = context.words, series.implied
    if not implied:
        return []
    contest = context.edition.series.get(implied.contest or "")
    if contest and (implied.side not in contest.standings or contest.primaries):
        contest = None
    *earlier, latest = implied.by_election
    derived = contests.derived_from(context, series)
    # That series is fitted to each poll's own figure, so it need not end where these do.
    differs = derived and derived.standings[implied.side].level.mean != latest.level.mean
    ends_apart = contest and context.edition.stale(contest) and contest.day != series.day
    text = words(
        "implied.text",
        side=implied.side,
        latest=latest,
        earlier=sorted(by.level.mean for by in earlier),
        published=contest and contest.standings[implied.side].level,
        published_day=contest.day if contest and ends_apart else None,
        derived=derived.standings[implied.side].level.mean if derived and differs else None,
    )
    shifts = (words("implied.shift", side=implied.side, shift=s) for s in implied.shifts[:1])
    return [
        Text(words("implied.title"), "heading"),
        paragraph(text, *shifts),
        _figure(context, series, implied, contest, text),
        *_table(context, implied, contest).in_parts(),
    ]
