"""The front page: the latest edition's finding, every series at a glance, and the archive."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import replace
from posixpath import dirname
from typing import Any, NamedTuple

from markupsafe import Markup

from reporter.edition import SeriesReport
from reporter.render.addresses import series_page
from reporter.render.artwork import DOWNLOADS, artwork, write_downloads
from reporter.render.charts.plot import Plot
from reporter.render.lasting.pages import Pages, polled
from reporter.render.lasting.polls import PollTable
from reporter.render.lasting.series import WHOLE, period_figures, periods
from reporter.render.look import write
from reporter.render.story import findings
from reporter.render.story.blocks import Block, Figure
from reporter.render.story.context import Context
from reporter.render.story.report import tell_opening

NEWEST_POLLS = 8
CARD_PERIOD = "1-year"
CARD_HEIGHT, LINE_HEIGHT = 220, 32  # a card grows where its lines' labels need the room


class Card(NamedTuple):
    """One series at a glance."""

    series: SeriesReport
    standing: Sequence[Block]
    figure: Figure | None


def _small_chart(context: Context, series: SeriesReport) -> Figure | None:
    offered = periods(series)
    period = offered.get(CARD_PERIOD) or offered.get(WHOLE)
    if not period or not (shown := period_figures(context, series, period)):
        return None
    lines = sum(len(plot.lines) for plot in shown[0].plots if isinstance(plot, Plot))
    # The headline's chart, above, has the key.
    return replace(shown[0], small=True, height=max(CARD_HEIGHT, LINE_HEIGHT * lines), note="")


def write_front(pages: Pages, table: PollTable, summaries: Sequence[dict[str, Any]]) -> None:
    """Write the front page, and the embed of its chart."""
    context, story = pages.context, tell_opening(pages.context)
    headline = story.figures[:1]
    cards = [
        Card(series, findings.standing(context, series), _small_chart(context, series))
        for series in polled(context)
        if series is not context.edition.headline
    ]
    drawn = artwork(context, [*headline, *(card.figure for card in cards if card.figure)])
    # A card's chart is a small copy of one on its series' page, whose downloads serve for both.
    drawn["downloads"] |= {
        card.figure.name: f"{dirname(series_page(card.series.name))}/{DOWNLOADS}/{card.figure.name}"
        for card in cards
        if card.figure
    }
    write_downloads(context, headline, pages.shared | drawn, pages.out)

    def part(template: str, **values: Any) -> Markup:
        return Markup(pages.render("index.html", template, **drawn | values))

    # The headline's figures, with what they rest on and any caution.
    standing = findings.standing(context, context.edition.headline)
    lead = {
        "html": part("lead.html", blocks=[*standing, *headline]),
        "alt": headline[0].alt if headline else story.title,
        # A tracker's own index.html may use these too, as that of version 0.1 did.
        "styles": part("dark-charts.html"),
        "credits": part("credits.html"),
        "digests": story.digests,
        "dateline": story.dateline,
    }
    newest = [row for row in table.rows if row.status == "used"][:NEWEST_POLLS]
    editions = [summary | {"date": dt.date.fromisoformat(summary["date"])} for summary in summaries]
    front = part(
        "index.html",
        editions=editions,
        lead=lead,
        cards=cards,
        **table.values(newest),
    )
    write(pages.out / "index.html", front)
    url = pages.look.tracker.url
    embed = part(
        "embed.html",
        figure=headline[0] if headline else None,
        # The title is the published one, which a later release might word in another way.
        story=replace(story, title=summaries[0]["title"]),
        url=url and f"{url}/{context.edition.date}/",
    )
    write(pages.out / "embed.html", embed)
