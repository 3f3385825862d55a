"""Writing a page at its address, with its charts and their downloads."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from reporter.edition import SeriesReport
from reporter.edition.edition import STALE_DAYS
from reporter.render.addresses import to_top
from reporter.render.artwork import artwork, write_downloads
from reporter.render.look import Look, write
from reporter.render.shared import shared_values
from reporter.render.story.blocks import Section
from reporter.render.story.context import Context
from reporter.render.story.report import figures


def polled(context: Context) -> list[SeriesReport]:
    """The series that the site speaks of: a question that nobody has yet asked stays silent."""
    return [series for series in context.edition.series.values() if series.used]


class Pages:
    def __init__(self, look: Look, context: Context, out: Path) -> None:
        self.look, self.context, self.out = look, context, out
        self.shared: dict[str, Any] = shared_values(context) | {
            "all_series": polled(context),
            "stale_days": STALE_DAYS,
        }

    def values(self, address: str) -> dict[str, Any]:
        """What every template is given."""
        url, top, edition = self.look.tracker.url, to_top(address), self.context.edition
        return self.shared | {
            "here": address,
            "root": top,
            "top": top,
            "address": url and f"{url}/{address.removesuffix('index.html')}",
            "card": f"{url}/card.png" if url else f"{top}card.png",
            "card_alt": edition.title,
        }

    def render(self, address: str, template: str, **values: Any) -> str:
        html, top = self.look.render(template, **self.values(address) | values), to_top(address)
        # Templates, a tracker's own among them, name these as an edition's page does.
        html = re.sub(r' (href|src)="assets/', rf' \1="{top}assets/', html)
        estimates = f"{top}{self.context.edition.date}/estimates.csv"
        return html.replace(' href="estimates.csv"', f' href="{estimates}"')

    def write(
        self, address: str, template: str, sections: Sequence[Section] = (), **values: Any
    ) -> dict[str, Any]:
        """Write a page with the downloads of its figures, and return its artwork."""
        shown, file = figures(sections), self.out / address
        drawn = artwork(self.context, shown)
        write(file, self.render(address, template, sections=sections, **drawn | values))
        write_downloads(self.context, shown, self.shared | drawn, file.parent)
        return drawn
