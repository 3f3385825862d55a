"""A page for each series and period, with its embed and its data."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from posixpath import dirname
from typing import NamedTuple

from reporter.edition import Edition, SeriesReport
from reporter.parallel import Task
from reporter.render.addresses import series_page
from reporter.render.charts.plot import Plot
from reporter.render.lasting.pages import Pages
from reporter.render.look import write
from reporter.render.shared import credits_of, data_names, write_data
from reporter.render.story import findings, houses, ranges, record, terms
from reporter.render.story.blocks import Figure, Section
from reporter.render.story.context import Context
from reporter.render.story.sections import trend_figures
from reporter.render.story.summaries import digest

DAYS = {"5-years": 1826, "1-year": 365, "3-months": 92}
WHOLE = "whole"
# A period is offered where the record is this many times as long, so that its chart differs.
LONGER = 1.25
LEAST_DAYS = 30


class Period(NamedTuple):
    name: str
    since: dt.date
    page: str  # addresses from the top of the site
    embed: str


def periods(series: SeriesReport) -> dict[str, Period]:
    """The periods that a reader can choose, from the whole record down. None without a trend."""
    dated = [part.dates for part in series.parts if part.dates]
    if not dated:
        return {}
    first, last = min(dates[0] for dates in dated), max(dates[-1] for dates in dated)
    starts = {name: last - dt.timedelta(days) for name, days in DAYS.items()}
    if series.last_election:
        starts["since-election"] = series.last_election.date
    if series.terms:
        starts["this-term"] = series.terms[-1].start
    page = series_page(series.name)
    folder = dirname(page)
    return {WHOLE: Period(WHOLE, first, page, f"{folder}/embed.html")} | {
        name: Period(name, since, f"{folder}/{name}.html", f"{folder}/embed-{name}.html")
        for name, since in sorted(starts.items(), key=lambda start: start[1])
        if LEAST_DAYS <= (last - since).days <= (last - first).days / LONGER
    }


def period_figures(context: Context, series: SeriesReport, period: Period) -> list[Figure]:
    """The periods' downloads share a folder, so each figure is named for its period."""
    if not any(part.dates and part.dates[-1] >= period.since for part in series.parts):
        return []
    found = trend_figures(context, series, period.since, explain=True)
    return [replace(figure, name=f"{figure.name}-{period.name}") for figure in found]


def background(context: Context, series: SeriesReport) -> list[Section]:
    """What changes too slowly to be an edition's news."""
    words, found = context.words, []
    if series.state == "estimated":
        found.append(Section("ranges", words("guide.title"), [ranges.explanation(context, series)]))
    if blocks := [*terms.comparison(context, series), *terms.panels(context, series)]:
        found.append(Section("terms", words("terms.title"), blocks))
    if blocks := [block for part in series.parts for block in houses.leans(context, part)]:
        found.append(Section("houses", words("houses.title"), blocks))
    return [*found, *filter(None, [record.section(context, series)])]


def _choices(figure: Figure) -> list[tuple[int, str, str]]:
    """The number, name and colour of each line that a reader can hide."""
    plot = figure.plots[0]
    if figure.small or not isinstance(plot, Plot):
        return []
    named = [(n, plot.name(line), line.colour) for n, line in enumerate(plot.lines) if line.shown]
    return named if len(named) > 1 else []


def _alone(pages: Pages, series: SeriesReport) -> Edition:
    """The edition with only this series, from which its data files are made."""
    return pages.context.edition.model_copy(update={"series": {series.name: series}})


def _write_period(pages: Pages, series: SeriesReport, period: Period | None) -> None:
    context, words = pages.context, pages.context.words
    shown = period_figures(context, series, period) if period else []
    whole = not period or period.name == WHOLE
    sections = [Section("trend", words("series_page.trend"), shown)] if shown else []
    # The rest does not depend on the period, and is on the series' first page alone.
    sections += background(context, series) if whole and series.used else []
    title = context.title(series)
    summary = digest(context, series) if series.used else words("series_page.unpolled")
    polled_as = series.primaries or series.name
    address = period.page if period else series_page(series.name)
    drawn = pages.write(
        address,
        "series.html",
        sections,
        series=series,
        summary=summary,
        opening=findings.standing(context, series) if series.used else [],
        periods=periods(series),
        period=period,
        whole=whole,
        charted=bool(shown),
        data_files=data_names(_alone(pages, series)),
        choices=_choices(shown[0]) if shown else [],
        credits=credits_of(c for c in context.edition.credits if polled_as in c.series),
    )
    embed = period.embed if period else f"{dirname(address)}/embed.html"
    lead = shown[0] if shown else None
    url = pages.values(address)["address"]
    story = {"title": lead.title if lead else title, "summary": summary}
    html = pages.render(embed, "embed.html", figure=lead, story=story, url=url, **drawn)
    write(pages.out / embed, html)


def series_pages(pages: Pages) -> Iterator[Task]:
    """The tasks that write every series' pages."""
    for series in pages.context.edition.series.values():
        folder = pages.out / dirname(series_page(series.name))
        yield partial(write_data, _alone(pages, series), folder)
        for period in periods(series).values() or [None]:
            yield partial(_write_period, pages, series, period)
