"""The methods page's views of the raw polls."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress

import numpy as np

from reporter.edition import Deviation, Methods, SeriesReport
from reporter.render.charts.plot import Dots, Line, Plot, days, on_one_scale
from reporter.render.palette import GREY
from reporter.render.story import trends
from reporter.render.story.blocks import Block, Figure, Text
from reporter.render.story.cells import Bar, BarScale, Cell, Column, TableBlock
from reporter.render.story.context import Context

MOST_ROWS, MOST_METHODS = 40, 6


def _table(
    context: Context, title: str, columns: list[Column], rows: list[list[Cell]], note: str = ""
) -> list[TableBlock]:
    """The table with its first rows, or none if it has no rows."""
    if len(rows) > MOST_ROWS:
        note = f"{note} {context.words('methods.more', more=len(rows) - MOST_ROWS)}".strip()
    return [TableBlock(title, columns, rows[:MOST_ROWS], note)] if rows else []


def _counts(context: Context, methods: Methods) -> list[TableBlock]:
    words, counts = context.words, sorted(methods.counts, key=lambda count: -count.polls)
    scale = BarScale(count.polls for count in counts)
    columns = [
        Column(words("table.firm"), "text"),
        Column(words("methods.method"), "text"),
        Column(words("table.polls")),
        Column(words("table.chart"), "bar"),
    ]
    rows = [
        [
            Cell(count.pollster, firm=count.pollster),
            Cell(count.method or words("methods.unknown")),
            Cell(words.count(count.polls)),
            Cell(bar=Bar(scale(0), scale(0), scale(count.polls), GREY)),
        ]
        for count in counts
    ]
    return _table(context, words("methods.counts"), columns, rows)


def _by_method(context: Context, series: SeriesReport) -> list[Figure]:
    """Each method's polls about the same trend, so that one which runs high or low shows."""
    words, answer = context.words, series.answers[0]
    counts = Counter(poll.method for poll in series.used if poll.shares.get(answer) is not None)
    if len(counts.keys() - {""}) < 2 or answer not in series.trend:
        return []
    trend = trends.trend_line(context, series, answer, series.dates[0])
    grey = Line("", GREY, trend.x, trend.y, weight="context", name=words("averages.model"))
    cuts = trends.cuts(series, series.dates[0])
    plots = []
    for method, _ in counts.most_common(MOST_METHODS):
        own = np.array([poll.method == method for poll in trend.dots.polls])
        polls = list(compress(trend.dots.polls, own))
        dots = Dots(trend.dots.x[own], trend.dots.y[own], polls=polls, answer=answer)
        line = Line("", trend.colour, dots.x, dots.y, dots=dots, weight="dots")
        if polls:
            plots.append(Plot([grey, line], method or words("methods.unknown"), cuts))
    title = words("methods.raw_by_method")
    return [
        Figure(
            context.id(series, "methods"),
            title,
            trends.subtitle(context, series, plots, answer),
            words("methods.raw_by_method_alt", counts=[c for c in counts.most_common() if c[0]]),
            on_one_scale(plots),
            words("methods.raw_by_method_note"),
            small=True,
            height=170,
            source=context.source(series),
        )
    ]


def _spread(context: Context, series: SeriesReport, methods: Methods) -> list[Figure]:
    if not methods.months:
        return []
    words = context.words
    x, sd = days(month.month for month in methods.months), np.array([m.sd for m in methods.months])
    typical = float(np.median(sd))
    colour, name = context.colour(series.answers[0]), words("methods.sd")
    line = Line("", colour, x, sd, dots=Dots(x, sd), weight="thin", name=name)
    plot = Plot([line], rule=typical, y_limits=(0, max(sd.max(), 1)), per_cent=False)
    title, subtitle = words("methods.spread", typical=typical), words("methods.spread_subtitle")
    return [
        Figure(
            context.id(series, "spread"),
            title,
            subtitle,
            f"{title}. {subtitle}.",
            [plot],
            height=210,
            source=context.source(series),
        )
    ]


def _deviations(
    context: Context, colour: str, deviations: Sequence[Deviation], by: str
) -> list[TableBlock]:
    words = context.words
    ranked = sorted(deviations, key=lambda deviation: -deviation.polls)
    scale = BarScale(value for deviation in ranked[:MOST_ROWS] for value in deviation.quantiles)
    rows = []
    for deviation in ranked:
        low, lower, middle, upper, high = map(scale, deviation.quantiles)
        rows.append([
            Cell(deviation.name, firm=deviation.name if by == "firm" else ""),
            Cell(words.count(deviation.polls)),
            Cell(words.signed(deviation.mean)),
            Cell(words.signed_range(deviation.quantiles[1], deviation.quantiles[3])),
            Cell(bar=Bar(scale(0), low, high, colour, middle, (lower, upper))),
        ])  # fmt: skip
    columns = [
        Column(words("table.firm" if by == "firm" else "methods.method"), "text"),
        *(Column(words(key)) for key in ("table.polls", "methods.mean", "methods.middle_half")),
        Column(words("table.chart"), "bar"),
    ]
    return _table(
        context, words(f"methods.by_{by}"), columns, rows, words("methods.deviation_note")
    )


def _scatter(context: Context, methods: Methods) -> list[TableBlock]:
    words = context.words
    keys = ("table.polls", "methods.scatter", "methods.sampling_error", "methods.ratio")
    columns = [Column(words("table.firm"), "text"), *(Column(words(key)) for key in keys)]
    columns.append(Column(words("methods.verdict"), "text"))
    rows = [
        [
            Cell(firm.pollster, firm=firm.pollster),
            Cell(words.count(firm.polls)),
            Cell(words.number(firm.observed)),
            Cell(words.number(firm.sampling) + ("*" if firm.sizes_assumed else "")),
            Cell(words.number(firm.ratio, 2)),
            # A guessed sample size is no ground for saying that a firm's polls are too alike.
            Cell(words("methods.assumed"))
            if firm.sizes_assumed and firm.verdict != "too-few"
            else Cell(
                words(f"methods.{firm.verdict}"), strong=firm.verdict in ("tighter", "wider")
            ),
        ]
        for firm in sorted(methods.scatter, key=lambda firm: -firm.polls)
    ]
    note = words(
        "methods.scatter_note", assumed=any(firm.sizes_assumed for firm in methods.scatter)
    )
    return _table(context, words("methods.scatter_table"), columns, rows, note)


def raw_views(context: Context, series: SeriesReport, methods: Methods) -> list[Block]:
    words, answer = context.words, series.answers[0]
    return [
        Text(words("methods.raw"), "heading"),
        Text(words("methods.raw_text", subject=context.measure(series, answer))),
        *_counts(context, methods),
        *_by_method(context, series),
        *_spread(context, series, methods),
        *_deviations(context, context.colour(answer), methods.by_firm, "firm"),
        *_deviations(context, context.colour(answer), methods.by_method, "method"),
        *_scatter(context, methods),
    ]
