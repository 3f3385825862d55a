"""The model beside the moving averages, and its scorecard."""

from dataclasses import replace

import numpy as np

from reporter.edition import Scorecard, SeriesReport
from reporter.render.charts.plot import Line, Plot, on_one_scale
from reporter.render.palette import GREY, INK
from reporter.render.story import trends
from reporter.render.story.blocks import Block, Figure, Section, paragraph
from reporter.render.story.cells import Bar, BarScale, Cell, Column, TableBlock
from reporter.render.story.context import Context

APART = 0.5  # points between the model and the plain average, beyond which a reader asks why


def _why_apart(context: Context, series: SeriesReport, average: float | None) -> str:
    """The lean of the firms that happened to poll is named only if it explains much of the gap."""
    gap = (average or 0) - series.standings[series.main_answer].level.mean
    if average is None or abs(gap) < APART:
        return ""
    if series.recent_lean and series.recent_lean / gap >= 0.5:
        return context.words("averages.lean", lean=series.recent_lean)
    return context.words("averages.weights")


def _averages(context: Context, series: SeriesReport) -> list[Block]:
    words, answer = context.words, series.main_answer
    if answer not in series.standings:
        return []
    since = series.dates[-1] - trends.YEAR
    model = trends.estimate_line(context, series, answer, since)
    model = replace(model, label=words("averages.model"), weight="thin")
    breaks = [cut for cut in trends.cuts(series, since) if cut[0] > model.x[0]]
    plots, latest = [], {}
    for method, curve in series.averages.items():
        x, y = trends.values(series, curve, since)
        if np.isfinite(y[-1]):
            latest[method] = round(float(y[-1]), 1)
        if np.isfinite(y).any():
            value = words.per_cent(latest[method]) if method in latest else ""
            line = Line(words("averages.line"), INK, x, y, value=value, weight="thin", dash=2)
            plots.append(Plot([model, line], words(f"averages.{method}"), breaks))
    if not latest:
        return []
    text = words(
        "averages.text",
        subject=context.subject(series, answer),
        level=series.standings[answer].level.mean,
        low=min(latest.values()),
        high=max(latest.values()),
    )
    figure = Figure(
        "averages",
        words("averages.chart"),
        trends.subtitle(context, series, plots, answer),
        text,
        on_one_scale(plots),
        words("averages.note"),
        small=True,
        height=172,
        source=context.source(series),
    )
    return [paragraph(text, _why_apart(context, series, latest.get("average"))), figure]


def _scorecard(context: Context, card: Scorecard) -> list[Block]:
    words, series = context.words, context.headline
    model = next(score for score in card.scores if score.method == "model")
    rival = next((score for score in card.scores if score.method != "model"), model)
    name = words(f"averages.{rival.method}_phrase")
    text = paragraph(
        words("scorecard.method", card=card),
        words(f"scorecard.{card.verdict}", model=model, rival=rival, name=name),
        "" if card.clear or card.verdict == "tied" else words("scorecard.luck"),
        words("scorecard.coverage", card=card),
    )
    scale = BarScale(score.error for score in card.scores)
    colour = context.colour(series.main_answer)
    rows = [
        [
            Cell(words(f"averages.{score.method}"), strong=score is model),
            Cell(words.number(score.error, 2), strong=score is model),
            Cell("–" if score.ratio is None else words.number(score.ratio, 2)),
            Cell(
                bar=Bar(scale(0), scale(0), scale(score.error), colour if score is model else GREY)
            ),
        ]
        for score in card.scores
    ]
    columns = [
        Column(words("scorecard.column"), "text"),
        Column(words("scorecard.error"), detail=words("table.points")),
        Column(words("scorecard.ratio"), detail=words("scorecard.ratio_detail")),
        Column(words("table.chart"), "bar"),
    ]
    note = words(
        "scorecard.note", card=card, answers=[context.measure(series, a) for a in card.answers]
    )
    return [text, TableBlock(words("scorecard.table"), columns, rows, note)]


def averages(context: Context) -> Section | None:
    words, card = context.words, context.edition.scorecard
    blocks = _averages(context, context.headline) + (_scorecard(context, card) if card else [])
    return Section("averages", words("averages.title"), blocks) if blocks else None
