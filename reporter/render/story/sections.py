"""A series' part of an edition, laid out by what its question asks."""

import datetime as dt
from itertools import takewhile

from reporter.edition import SeriesReport
from reporter.render.story import (
    changes,
    charts,
    contests,
    field,
    findings,
    implied,
    people,
    ranges,
    terms,
    trends,
)
from reporter.render.story.blocks import Block, Figure, Section, Text, paragraph
from reporter.render.story.context import Context, is_field, ranked


def trend_figures(
    context: Context, series: SeriesReport, since: dt.date, *, explain: bool
) -> list[Figure]:
    """A series' trend charts from `since`, the main one first. `explain` gives that its key."""
    if series.people:
        return people.figures(context, series, since, explain=explain)
    return [
        charts.together(context, series, since, explain=explain),
        *charts.apart(context, series, since),
        *charts.no_answer(context, series, since),
    ]


def _earlier(context: Context, series: SeriesReport) -> list[SeriesReport]:
    """The estimated series that the reader has already met."""
    before = takewhile(lambda each: each is not series, context.edition.series.values())
    return [each for each in before if each.standings]


def _news(context: Context, series: SeriesReport) -> Text:
    """What has changed. Below the headline, the large figures suffice to say that nothing has."""
    said = []
    answers = ranked(series) or [series.main_answer]
    quiet = all(series.standings[answer].verdict == "unclear" for answer in answers)
    if series is context.headline or not quiet:
        said = [changes.change(context, series), changes.revised(context, series)]
    crossed = changes.break_crossed(context, series)
    if said and crossed not in (
        changes.break_crossed(context, s) for s in _earlier(context, series)
    ):
        said.append(crossed)
    left = changes.who_left(context, series, (each for each in series.ended if each.news))
    return paragraph(*said, left)


def _race(context: Context, series: SeriesReport) -> Text:
    """Who leads. A second measure of a contest adds nothing unless its verdict is another."""

    def verdict(each: SeriesReport) -> list[tuple[str, str, str]]:
        return [(gap.ahead, gap.behind, gap.verdict) for gap in each.order]

    measures = [s for s in _earlier(context, series) if set(s.answers) == set(series.answers)]
    if series.primaries and verdict(series) in map(verdict, measures):
        return paragraph()
    swing = "" if series.primaries and measures else changes.swing(context, series)
    return paragraph(findings.lead(context, series), findings.split(context, series), swing)


def _prose(context: Context, series: SeriesReport) -> list[Text]:
    """What is new comes first, and then where that leaves the race."""
    if series.state != "estimated":
        return []
    if series.people:
        paragraphs = [paragraph(people.change(context, series))]
    else:
        doubts = contests.other_way(context, series), contests.third_party(context, series)
        paragraphs = [_news(context, series), _race(context, series), paragraph(*doubts)]
    if ranges.is_first_of_its_kind(context, series):
        paragraphs.append(ranges.explanation(context, series))
    return [each for each in paragraphs if each.text]


def _table(context: Context, series: SeriesReport) -> list[Block]:
    if series.state != "estimated":
        return []
    if series.people:
        return [people.table(context, series)]
    return [field.shares(context, series)] if is_field(series) else []


def _detail(context: Context, series: SeriesReport, others: list[Figure]) -> list[Block]:
    """All that follows the main chart and table. `others` are the other trend charts."""
    blocks: list[Block] = [*others]
    if is_field(series) and series.standings:
        blocks = [*field.order(context, series), *others, *implied.implied(context, series)]
    return [*terms.comparison(context, series), *terms.panels(context, series), *blocks]


def _recent_figures(context: Context, series: SeriesReport) -> list[Figure]:
    if not any(part.dates for part in series.parts):
        return []
    drawn = [s for s in context.edition.series.values() if any(part.dates for part in s.parts)]
    return trend_figures(context, series, trends.recent(series), explain=series is drawn[0])


def headline(context: Context) -> tuple[Section, Section | None]:
    """The opening section, and the rest of that series, which waits until the news is told."""
    series = context.edition.headline
    drawn = _recent_figures(context, series)
    # The dateline has given its counts.
    blocks = [*findings.standing(context, series, counted=False), *drawn[:1]]
    blocks += [*_prose(context, series), *_table(context, series)]
    opening = Section("headline", context.title(series), blocks, series.name)
    detail = _detail(context, series, drawn[1:])
    title = context.words("terms.title" if series.terms[1:] else "votes.title")
    return opening, Section(context.id(series, "series"), title, detail) if detail else None


def further(context: Context, series: SeriesReport) -> Section:
    """Its text comes before its chart: on paper, text can fill the foot of a page."""
    drawn = _recent_figures(context, series)
    blocks = findings.standing(context, series, earlier=_earlier(context, series))
    blocks += [*_prose(context, series), *drawn[:1]]
    blocks += [*_table(context, series), *_detail(context, series, drawn[1:])]
    return Section(context.id(series, "series"), context.title(series), blocks, series.name)
