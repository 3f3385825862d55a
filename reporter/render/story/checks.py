"""The methods page's checks of one fit: how it was computed, and whether it predicts its polls."""

from collections.abc import Sequence

import numpy as np

from reporter.edition import Methods, Parameter, SeriesReport
from reporter.render.charts.plot import Dots, Line, Plot, days
from reporter.render.palette import DEFAULTS, GREY, INK
from reporter.render.story import trends
from reporter.render.story.blocks import Block, Figure, Text
from reporter.render.story.cells import Cell, Column, TableBlock
from reporter.render.story.context import Context
from reporter.render.story.houses import house_names

PREDICTED = DEFAULTS[3]  # an answer's own colour may be too dark to tell from the observed polls


def _summary(context: Context, parameters: Sequence[Parameter]) -> TableBlock:
    words, names = context.words, list(parameters[0].summary)

    def figure(name: str, value: float | None) -> Cell:
        if value is None:
            return Cell("–")
        return Cell(words.count(value) if name.startswith("ess") else words.number(value, 3))

    columns = [Column(words("methods.parameter"), "text"), *map(Column, names)]
    rows = [
        [Cell(p.name), *(figure(name, p.summary.get(name)) for name in names)] for p in parameters
    ]
    return TableBlock(words("methods.summary"), columns, rows)


def _effects(context: Context, series: SeriesReport, methods: Methods) -> list[TableBlock]:
    words, houses = context.words, house_names(context, series)
    firms = {house.house: house.pollster for house in series.houses}
    keys = ("methods.mean", "methods.sd", "table.range")
    tables = []
    for kind in dict.fromkeys(effect.kind for effect in methods.effects):
        rows = [
            [
                Cell(houses.get(effect.label, effect.label), firm=firms.get(effect.label, "")),
                Cell(words.signed(effect.mean)),
                Cell(words.number(effect.sd, 2)),
                Cell(words.signed_range(effect.lower, effect.upper)),
            ]
            for effect in methods.effects
            if effect.kind == kind
        ]
        columns = [Column(words(f"effects.{kind}"), "text"), *(Column(words(key)) for key in keys)]
        subject = context.measure(series, series.answers[0])
        tables.append(TableBlock(words(f"effects.{kind}_table", subject=subject), columns, rows))
    return tables


def _trace(context: Context, parameter: Parameter) -> Plot:
    lines = [
        Line(
            "",
            DEFAULTS[number % len(DEFAULTS)],
            np.arange(len(chain)),
            np.array(chain),
            weight="context",
            name=context.words("methods.chain", number=number + 1),
        )
        for number, chain in enumerate(parameter.chains)
    ]
    return Plot(lines, parameter.name, x_axis="count", per_cent=False)


def fitting(context: Context, series: SeriesReport, methods: Methods) -> list[Block]:
    """Which way of fitting ran, and how it was checked."""
    words, diagnostics = context.words, methods.diagnostics
    sampled = diagnostics.method == "nuts"
    text = words("methods.diagnostics" if sampled else "methods.fast", diagnostics=diagnostics)
    blocks: list[Block] = [Text(words("methods.sampling"), "heading"), Text(text)]
    if sampled and (plots := [_trace(context, p) for p in methods.parameters if p.chains]):
        title, subtitle = words("methods.traces"), words("methods.traces_subtitle")
        name, alt, source = context.id(series, "traces"), f"{title}. {text}", context.source(series)
        figure = Figure(name, title, subtitle, alt, plots, small=True, height=150, source=source)
        blocks.append(figure)
    if methods.parameters:
        blocks.append(_summary(context, methods.parameters))
    return blocks + _effects(context, series, methods)


def _replication(context: Context, series: SeriesReport, methods: Methods, alt: str) -> Figure:
    words, check = context.words, methods.replication
    x = np.repeat(check.edges, 2)[1:-1]
    lower, upper, observed = (
        np.repeat(c, 2).astype(float) for c in (check.lower, check.upper, check.observed)
    )
    lines = [
        Line("", GREY, x, lower, (lower, upper), weight="context", name=words("methods.fewest")),
        Line("", GREY, x, upper, weight="context", name=words("methods.most")),
        Line("", context.colour(series.answers[0]), x, observed, name=words("methods.observed")),
    ]
    inside = int(((lower <= observed) & (observed <= upper)).sum()) // 2
    title = words("methods.replication", inside=inside, bins=len(check.observed))
    return Figure(
        context.id(series, "replication"),
        title,
        words("methods.replication_subtitle"),
        f"{title}. {alt}",
        [Plot(lines, x_axis="count", x_label=words("methods.replication_axis"), per_cent=False)],
        height=230,
        source=context.source(series),
    )


def _predictions(context: Context, series: SeriesReport, methods: Methods) -> list[Figure]:
    """Each poll beside what the others predicted for it, over time."""
    words, polls, answer = context.words, methods.predictions, series.answers[0]
    if len(polls) < 2:
        return []
    x = days(poll.day for poll in polls)

    def dots(label: str, colour: str, figures: list[float]) -> Line:
        y = np.array(figures)
        return Line(words(label), colour, x, y, dots=Dots(x, y), weight="dots")

    lines = [
        dots("methods.observed", INK, [poll.observed for poll in polls]),
        dots("methods.predicted", PREDICTED, [poll.expected for poll in polls]),
    ]
    plot = Plot(lines, breaks=trends.breaks(series, polls[0].day))
    miss = float(np.mean([abs(poll.observed - poll.expected) for poll in polls]))
    title = words("methods.predictions", miss=miss)
    return [
        Figure(
            context.id(series, "predictions"),
            title,
            trends.subtitle(context, series, [plot], answer),
            f"{title}.",
            [plot],
            words("methods.predictions_note", polls=len(polls)),
            height=260,
            source=context.source(series),
        )
    ]


def predictive(context: Context, series: SeriesReport, methods: Methods) -> list[Block]:
    words = context.words
    each = [words("methods.covered", coverage=coverage) for coverage in methods.coverage]
    text = words("methods.coverage", subject=context.measure(series, series.answers[0]), each=each)
    return [
        Text(words("methods.predictive"), "heading"),
        Text(text),
        *_predictions(context, series, methods),
        _replication(context, series, methods, text),
    ]
